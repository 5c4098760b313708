from typing import NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.learners.base import NO_UPDATE, StateValues, Transition, Update, learner
from gridplay.learners.explain import Line, return_lines
from gridplay.learners.trail import Trail, append
from gridplay.policies.base import Policy

HELP = "Estimates a fixed policy's V from the returns that really followed each visit."


@learner("Monte Carlo prediction", HELP, td=False, learns="v", alpha=0.01)
class MonteCarloPrediction(NamedTuple):
    """V(s) ← V(s) + α [G − V(s)] for every visit (Sutton and Barto, 5.1 and 6.1)."""

    q: Array  # it never changes, and the fixed policy chooses by it
    values: StateValues
    alpha: float
    gamma: float
    trail: Trail

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        v, trail = self.values, self.trail
        steps = append(trail, step)
        if not (step.terminated or step.truncated):
            return NO_UPDATE

        # An episode that was only cut off would have gone on, so an estimate stands for the rest.
        g = next_value = 0.0 if step.terminated else v[step.next_state]
        old, s = 0.0, 0
        for t in range(steps - 1, -1, -1):
            s, g = trail.states[t], trail.rewards[t] + self.gamma * g
            old = v[s]
            v[s] += self.alpha * (g - v[s])
        return Update(old, next_value, g, v[s])

    def end_episode(self) -> None:
        self.trail.length[0] = 0

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return return_lines(self, update, "V")
