from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory
from gridplay.learners.base import NO_UPDATE, StateValues, Transition, Update, learner
from gridplay.learners.explain import Line, n_step_lines
from gridplay.learners.trail import Trail, append, return_from
from gridplay.policies.base import Policy

HELP = "Estimates a fixed policy's V from the next n rewards and the estimate after them."


@learner("TD prediction", HELP, learns="v", alpha=0.05)
class TDPrediction(NamedTuple):
    """V(s) ← V(s) + α [r + γ V(s′) − V(s)], or with n rewards (Sutton and Barto, 6.1 and 7.1)."""

    q: Array  # it never changes, and the fixed policy chooses by it
    values: StateValues
    alpha: float
    gamma: float
    n_step: int
    trail: Trail
    updated: Annotated[Array, Memory(1, holds="counts", lasts="episode")]  # steps of the trail

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        v, trail = self.values, self.trail
        steps, update = append(trail, step), NO_UPDATE
        next_value = 0.0 if step.terminated else v[step.next_state]

        # A step is due once n rewards have followed it, or the episode is over.
        due = steps if step.terminated or step.truncated else steps - self.n_step + 1
        for t in range(self.updated[0], due):
            s = trail.states[t]
            old, g = v[s], return_from(trail, t, self.gamma, next_value)
            v[s] += self.alpha * (g - v[s])
            self.updated[0], update = t + 1, Update(old, next_value, g, v[s])
        return update

    def end_episode(self) -> None:
        self.trail.length[0] = self.updated[0] = 0

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return n_step_lines(self, step, update, "V(s′)", "V")
