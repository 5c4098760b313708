from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Setting
from gridplay.learners.base import Transition, learner
from gridplay.learners.explain import Line, waiting_line
from gridplay.learners.policy_gradient import Ascent, Chances, Critic, ascend, ascent_lines
from gridplay.learners.trail import Trail, append
from gridplay.policies.base import Policy

HELP = "After each episode, makes every action likelier in proportion to the return that followed."
BASELINE = Setting("Baseline", "Take a learned V(s) off each return, to calm it.", group="agent")


@learner("REINFORCE", HELP, td=False, learns="policy")
class Reinforce(NamedTuple):
    """h ← h + α γᵗ [G − V(s)] ∇ ln π(a|s), or without V (Sutton and Barto, 13.3 and 13.4)."""

    q: Array
    alpha: float
    gamma: float
    critic: Critic
    trail: Trail
    chances: Chances
    baseline: Annotated[bool, BASELINE] = True

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Ascent:
        trail, v = self.trail, self.critic.values
        steps, first = append(trail, step), Ascent(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        if not (step.terminated or step.truncated):
            return first

        returns = trail.rewards  # each is replaced by the return from there on
        g = v[step.next_state] if step.truncated and self.baseline else 0.0
        for t in range(steps - 1, -1, -1):
            g = returns[t] = returns[t] + self.gamma * g

        size = self.alpha
        for t in range(steps):
            s, a, g, baseline = trail.states[t], trail.actions[t], returns[t], 0.0
            if self.baseline:
                baseline = v[s]
                v[s] += self.critic.critic_alpha * (g - v[s])
            ascent = ascend(self.q[s], a, size, g, baseline, policy, self.chances)
            first, size = ascent if t == 0 else first, size * self.gamma
        return first

    def end_episode(self) -> None:
        self.trail.length[0] = 0

    def explain(self, step: Transition, update: Ascent) -> list[Line]:
        if not (step.terminated or step.truncated):
            return [waiting_line(self)]
        return ascent_lines(update, "G − V(s)" * self.baseline + "G" * (not self.baseline))

    def note(self) -> str:
        return "" if self.trail.length[0] else "Every step learns now; this is the first one's."
