from typing import NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.learners.base import NO_UPDATE, Transition, Update, learner
from gridplay.learners.explain import Line, return_lines
from gridplay.learners.trail import Trail, append
from gridplay.policies.base import Policy, best_value

HELP = "Waits for the episode to end, and learns from the returns that really followed."


@learner("Monte Carlo", HELP, td=False)
class MonteCarlo(NamedTuple):
    """Q(s, a) ← Q(s, a) + α [G − Q(s, a)] for every visit (Sutton and Barto, 5.4 and 6.1)."""

    q: Array
    alpha: float
    gamma: float
    trail: Trail

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        q, trail = self.q, self.trail
        steps = append(trail, step)
        if not (step.terminated or step.truncated):
            return NO_UPDATE

        # An episode that was only cut off would have gone on, so an estimate stands for the rest.
        g = next_value = 0.0 if step.terminated else best_value(q[step.next_state])
        old, s, a = 0.0, 0, 0
        for t in range(steps - 1, -1, -1):
            s, a, g = trail.states[t], trail.actions[t], trail.rewards[t] + self.gamma * g
            old = q[s, a]
            q[s, a] += self.alpha * (g - q[s, a])
        return Update(old, next_value, g, q[s, a])

    def end_episode(self) -> None:
        self.trail.length[0] = 0

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return return_lines(self, update)
