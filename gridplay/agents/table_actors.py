"""How a table takes part in the episode loop: learning, and being watched as it learns."""

from collections import deque
from typing import Any, NamedTuple

from numpy.random import Generator

from gridplay.agents.base import Decision
from gridplay.agents.schedules import Schedule, level_at
from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.learners.base import Learner, Transition, Update
from gridplay.policies.base import Policy, chances_of
from gridplay.worlds.base import Rules, State


@rule
def row_of(rules: Rules, state: State) -> int:
    row = rules.row(rules.observe(state))
    if row < 0:  # as an index, it would quietly count from the end
        raise IndexError("the world's `row` gave a negative number")
    return row


def width_of(q: Array) -> tuple[int, ...]:
    """A tuple as long as a row, if that is short. The compiler knows a tuple's length."""
    return (0,) * q.shape[1] if q.shape[1] <= 9 else ()


@rule
def check_width(q: Array, width: tuple[int, ...]) -> None:
    """It never fails, but after it the compiler can unroll every loop over the actions."""
    if len(width) and q.shape[1] != len(width):
        raise IndexError


class Training(NamedTuple):
    learner: Learner
    policy: Policy
    schedule: Schedule
    visits: Array
    width: tuple[int, ...]

    def see(self, rules: Rules, state: State) -> int:
        return row_of(rules, state)

    def act(self, seen: int, rng: Generator) -> int:
        action = self.learner.action_in(seen, self.policy, rng)
        if not 0 <= action < self.learner.q.shape[1]:
            raise IndexError("the policy's `choose` gave an action that does not exist")
        return action

    def learn(self, step: Transition, rng: Generator) -> Update:
        update = self.learner.update(step, self.policy, rng)
        change = update.new - update.old
        self.policy.adapt(step.state, step.action, change, self.learner.q[step.state])
        self.visits[step.state] += 1
        if step.terminated or step.truncated:
            self.learner.end_episode()
        return update

    def in_episode(self, episode: int) -> "Training":
        check_width(self.learner.q, self.width)
        policy = self.policy.at_level(level_at(self.schedule, episode))
        return Training(self.learner, policy, self.schedule, self.visits, self.width)


class Watched:
    """Training that keeps the numbers of its step. `choices` are those drawn and not yet taken."""

    def __init__(self, actor: Training, choices: deque[Decision]) -> None:
        noting: Any = _Noting(actor.policy, choices)
        self.actor, self.choices, self.see = actor._replace(policy=noting), choices, actor.see

    def act(self, seen: int, rng: Generator) -> int:
        action, q = self.actor.act(seen, rng), self.actor.learner.q[seen].copy()
        self.decision = (
            self.choices.popleft()
            if self.choices
            else Decision.settled(
                action, q, "This action was drawn a step ago, for the last update."
            )
        )
        return action

    def learn(self, step: Transition, rng: Generator) -> None:
        self.step, self.update = step, self.actor.learn(step, rng)


class _Noting:
    """A policy that notes what each choice was made from."""

    def __init__(self, policy: Any, choices: deque[Decision]) -> None:
        self._policy, self._choices = policy, choices

    def __getattr__(self, name: str) -> Any:
        return getattr(self._policy, name)

    def in_state(self, state: int) -> "_Noting":
        return _Noting(self._policy.in_state(state), self._choices)

    def choose(self, q: Array, rng: Generator) -> int:
        action = int(self._policy.choose(q, rng))
        self._choices.append(Decision(action, q.copy(), chances_of(self._policy, q)))
        return action
