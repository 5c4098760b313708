from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory
from gridplay.learners.base import NO_UPDATE, Transition, Update, learner
from gridplay.learners.explain import Line, n_step_lines
from gridplay.learners.sarsa import UNDECIDED, NextAction, as_decided
from gridplay.learners.trail import Trail, append, return_from
from gridplay.policies.base import Policy


@learner("n-step SARSA", "SARSA that waits for n real rewards before it turns to Q.", td=False)
class NStepSarsa(NamedTuple):
    """G = r + γ r′ + … + γⁿ Q(sₙ, aₙ), and Q(s, a) ← Q(s, a) + α [G − Q(s, a)].

    Sutton and Barto, 7.2.
    """

    q: Array
    alpha: float
    gamma: float
    n_step: int
    trail: Trail
    updated: Annotated[Array, Memory(1, holds="counts", lasts="episode")]  # steps of the trail
    next_action: NextAction

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        q, trail, s2 = self.q, self.trail, step.next_state
        steps, update = append(trail, step), NO_UPDATE
        a2 = self.next_action[0] = policy.in_state(s2).choose(q[s2], rng)
        next_value = 0.0 if step.terminated else q[s2, a2]

        # A step is due once n rewards have followed it, or the episode is over.
        due = steps if step.terminated or step.truncated else steps - self.n_step + 1
        for t in range(self.updated[0], due):
            s, a = trail.states[t], trail.actions[t]
            old, g = q[s, a], return_from(trail, t, self.gamma, next_value)
            q[s, a] += self.alpha * (g - q[s, a])
            self.updated[0], update = t + 1, Update(old, next_value, g, q[s, a])
        return update

    def action_in(self, state: int, policy: Policy, rng: Generator) -> int:
        return as_decided(self, state, policy, rng)

    def forget_plans(self) -> None:
        self.next_action[0] = UNDECIDED

    def end_episode(self) -> None:
        self.trail.length[0] = self.updated[0] = 0
        self.next_action[0] = UNDECIDED

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return n_step_lines(self, step, update, "Q(s′,a′)")
