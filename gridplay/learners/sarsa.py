from typing import Annotated, Any, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.declare import Memory
from gridplay.learners.base import Transition, Update, learner
from gridplay.learners.explain import Line, td_lines
from gridplay.learners.traces import Traces, cut, spread
from gridplay.policies.base import Policy

UNDECIDED = -1
NextAction = Annotated[Array, Memory(1, holds="actions", start=UNDECIDED, lasts="episode")]


@rule
def as_decided(sarsa: Any, state: int, policy: Policy, rng: Generator) -> int:
    """The a′ that it has just learned from, or a new choice at the start of an episode."""
    if sarsa.next_action[0] != UNDECIDED:
        return int(sarsa.next_action[0])
    return policy.in_state(state).choose(sarsa.q[state], rng)


@learner("SARSA", "Learns from the action that it really takes next, exploration and all.")
class Sarsa(NamedTuple):
    """Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)] (Sutton and Barto, 6.4)."""

    q: Array
    alpha: float
    gamma: float
    traces: Traces
    next_action: NextAction

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        q, s, a, s2 = self.q, step.state, step.action, step.next_state
        a2 = self.next_action[0] = policy.in_state(s2).choose(q[s2], rng)

        next_value = 0.0 if step.terminated else q[s2, a2]
        old, target = q[s, a], step.reward + self.gamma * next_value
        q[s, a] += self.alpha * (target - q[s, a])

        spread(self.traces, q, s, a, q[s, a] - old, self.gamma)
        return Update(old, next_value, target, q[s, a])

    def action_in(self, state: int, policy: Policy, rng: Generator) -> int:
        return as_decided(self, state, policy, rng)

    def end_episode(self) -> None:
        self.next_action[0] = UNDECIDED
        cut(self.traces)

    def forget_plans(self) -> None:
        """The policy has changed, so the next action is for the new one to draw."""
        self.next_action[0] = UNDECIDED

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return td_lines(self, step, update, "Q(s′,a′)")
