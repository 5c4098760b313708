from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory, Setting
from gridplay.learners.base import Transition, Update, learner
from gridplay.learners.explain import Line, td_lines
from gridplay.policies.base import Policy

HELP = "Estimates what each arm pays, by sample averages or with a constant α."
AVERAGE = Setting(
    "Sample averages", "Step by 1/N, so that all pulls count alike. Off, step by α.", group="agent"
)


@learner("Action values", HELP, off_policy=True, only_for="bandit")
class ActionValues(NamedTuple):
    """Q(a) ← Q(a) + α [r − Q(a)]. With α = 1/N(a), Q is the mean (Sutton and Barto, 2.4)."""

    q: Array
    alpha: float
    pulls: Annotated[Array, Memory("states", "actions", holds="counts")]
    sample_average: Annotated[bool, AVERAGE] = True

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        q, s, a = self.q, step.state, step.action
        self.pulls[s, a] += 1
        alpha = 1 / self.pulls[s, a] if self.sample_average else self.alpha

        old = q[s, a]
        q[s, a] += alpha * (step.reward - q[s, a])
        return Update(old, 0.0, step.reward, q[s, a])

    def explain(self, step: Transition, update: Update) -> list[Line]:
        alpha = 1 / self.pulls[step.state, step.action] if self.sample_average else self.alpha
        pull = step._replace(terminated=True)
        return td_lines(self._replace(alpha=alpha), pull, update, "", of="(a)")

    def note(self) -> str:
        return "α is 1/N, where N counts this arm's pulls." * self.sample_average
