from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory
from gridplay.learners.base import Transition, learner
from gridplay.learners.explain import Line, number_format, target_line
from gridplay.learners.policy_gradient import Ascent, Chances, Critic, ascend, ascent_lines
from gridplay.policies.base import Policy

HELP = "A critic learns V by TD, and its error makes the action likelier or less likely."


@learner("Actor-critic", HELP, learns="policy")
class ActorCritic(NamedTuple):
    """δ = r + γ V(s′) − V(s), and h ← h + α γᵗ δ ∇ ln π(a|s) (Sutton and Barto, 13.5)."""

    q: Array
    alpha: float
    gamma: float
    critic: Critic
    chances: Chances
    discount: Annotated[Array, Memory(1, start=1, lasts="episode")]  # γᵗ
    next_value: Annotated[Array, Memory(1, lasts="step")]  # for the step panel

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Ascent:
        v, s, size = self.critic.values, step.state, self.alpha * self.discount[0]
        self.next_value[0] = 0.0 if step.terminated else v[step.next_state]
        target = step.reward + self.gamma * self.next_value[0]

        ascent = ascend(self.q[s], step.action, size, target, v[s], policy, self.chances)
        v[s] += self.critic.critic_alpha * (target - v[s])
        self.discount[0] *= self.gamma
        return ascent

    def end_episode(self) -> None:
        self.discount[0] = 1.0

    def explain(self, step: Transition, update: Ascent) -> list[Line]:
        show = number_format(update.target, update.baseline)
        target = target_line(self, step, "V(s′)", self.next_value[0], update.target, show)
        return [target, *ascent_lines(update, "target − V(s)")]

    def note(self) -> str:
        return "V(s) moves towards the target too."
