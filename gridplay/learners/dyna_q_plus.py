import math
from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory, Setting
from gridplay.learners.base import Transition, Update, learner
from gridplay.learners.dyna_q import TERMINAL, Model, q_learning, recall, remember, show
from gridplay.learners.explain import Line, td_lines
from gridplay.policies.base import ILLEGAL, Policy

HELP = "Dyna-Q that grows curious about actions which it has not tried for a long time."
KAPPA = Setting(
    "Bonus κ",
    "Planning adds κ√τ to a reward not seen for τ steps.",
    1e-7,
    1,
    log=True,
    group="agent",
)


@learner("Dyna-Q+", HELP, off_policy=True)
class DynaQPlus(NamedTuple):
    """Dyna-Q that plans with r + κ√τ, τ steps after it last tried (Sutton and Barto, 8.3)."""

    q: Array
    alpha: float
    gamma: float
    model: Model
    clock: Annotated[Array, Memory(1, holds="counts")]
    last_tried: Annotated[Array, Memory("states", "actions", holds="counts")]
    kappa: Annotated[float, KAPPA] = 1e-4

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        model, s, a = self.model, step.state, step.action
        s2 = TERMINAL if step.terminated else step.next_state
        update = q_learning(self, s, a, step.reward, s2)

        # Until it is tried, an action is taken to pay nothing and lead nowhere.
        for other in range(self.q.shape[1]):
            if not model.model_known[s, other] and self.q[s, other] != ILLEGAL:
                remember(model, s, other, 0.0, s)
        remember(model, s, a, step.reward, s2)
        now = self.clock[0] = self.last_tried[s, a] = self.clock[0] + 1

        for i in range(model.planning_steps):
            s, a, reward, s2 = recall(model, rng)
            bonus = self.kappa * math.sqrt(max(now - self.last_tried[s, a], 0))
            show(model, i, s, a, q_learning(self, s, a, reward + bonus, s2))
        return update

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return td_lines(self, step, update, "max Q(s′)")
