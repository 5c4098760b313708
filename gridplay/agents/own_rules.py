"""A user's `choose` and `update` as a policy and a learner, for the one episode loop."""

import ctypes
import math
from typing import Any, NamedTuple, Protocol

from numpy.random import Generator

from gridplay.agents.schedules import Schedule, level_at
from gridplay.agents.table_actors import Training, row_of
from gridplay.arrays import Array
from gridplay.compiled import interface
from gridplay.learners.base import Transition, Update
from gridplay.learners.explain import Line, number_format, plain
from gridplay.learners.sarsa import UNDECIDED, as_decided
from gridplay.policies.base import ILLEGAL, Policy
from gridplay.worlds.base import Rules, State

# The places in `Shared.now`. The user's own settings follow them.
NOW = ("episode", "epsilon", "temperature", "alpha", "gamma")
EPISODE, EPSILON, TEMPERATURE = range(3)
# What `Shared.noted` says is going on, in its first place.
CHOOSING, UPDATING, BAD_ACTION, BAD_VALUE = range(1, 5)

_number, _flag = ctypes.c_int64, ctypes.c_bool
CHOOSE_CALLBACK = ctypes.CFUNCTYPE(_number, _number)
UPDATE_CALLBACK = ctypes.CFUNCTYPE(
    _flag, _number, _number, ctypes.c_double, _number, _flag, _flag, _number
)


class Shared(NamedTuple):
    """The arrays that the loop shares with the user's code."""

    q: Array
    q_values: Array  # a copy of one row, so that a `choose` that changes it harms nothing
    counts: Array  # no rows unless the code asks for them
    now: Array
    noted: Array  # the call under way, since compiled code cannot say where it failed


@interface
class Caller(Protocol):
    def call_choose(self, shared: Shared, state: int, rng: Generator) -> int: ...

    def call_update(
        self, shared: Shared, step: Transition, next_action: int, rng: Generator
    ) -> None: ...


class Callbacks(NamedTuple):
    """Calls out to plain Python, so that the world and the loop stay compiled around it."""

    to_choose: Any
    to_update: Any

    def call_choose(self, shared: Shared, state: int, rng: Generator) -> int:
        return self.to_choose(state)

    def call_update(
        self, shared: Shared, step: Transition, next_action: int, rng: Generator
    ) -> None:
        s, a, reward, s2, terminated, truncated = step
        if not self.to_update(s, a, reward, s2, terminated, truncated, next_action):
            raise ValueError


class OwnPolicy(NamedTuple):
    caller: Caller
    shared: Shared
    state: int

    def choose(self, q: Array, rng: Generator) -> int:
        noted = self.shared.noted
        for action in range(len(q)):
            self.shared.q_values[action] = q[action]
        noted[0], noted[1] = CHOOSING, self.state
        action = self.caller.call_choose(self.shared, self.state, rng)
        if not 0 <= action < len(q) or q[action] == ILLEGAL:
            noted[0], noted[2] = BAD_ACTION, action
            raise ValueError
        noted[0] = 0
        return action

    def chance(self, q: Array, chances: Array) -> None:
        for action in range(len(q)):
            chances[action] = math.nan  # only the code knows

    def in_state(self, state: int) -> "OwnPolicy":
        return OwnPolicy(self.caller, self.shared, state)

    def adapt(self, state: int, action: int, change: float, q: Array) -> None:
        pass

    def at_level(self, level: float) -> "OwnPolicy":
        return self


class OwnLearner(NamedTuple):
    q: Array
    caller: Caller
    shared: Shared
    looks_ahead: bool  # whether it asks for the next action, as SARSA does
    next_action: Array

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        q, noted, (s, a, reward, s2, terminated, truncated) = self.q, self.shared.noted, step
        old, a2 = q[s, a], UNDECIDED
        if self.looks_ahead:
            a2 = self.next_action[0] = policy.in_state(s2).choose(q[s2], rng)
        noted[0], noted[1], noted[2], noted[3], noted[4] = UPDATING, s, a, reward, s2
        noted[5], noted[6], noted[7] = terminated, truncated, a2
        self.caller.call_update(self.shared, step, a2, rng)
        if not math.isfinite(q[s, a]):
            noted[0], noted[8], q[s, a] = BAD_VALUE, q[s, a], old
            raise ValueError
        noted[0] = 0
        return Update(old, math.nan, math.nan, q[s, a])

    def action_in(self, state: int, policy: Policy, rng: Generator) -> int:
        return as_decided(self, state, policy, rng)

    def end_episode(self) -> None:
        self.next_action[0] = UNDECIDED

    def forget_plans(self) -> None:
        self.end_episode()

    def explain(self, step: Transition, update: Update) -> list[Line]:
        show = number_format(update.old, update.new)
        given = f"r = {plain(step.reward)}" + ", terminated" * bool(step.terminated)
        return [
            Line("your code was given", given),
            Line("Q(s, a) before", show(update.old)),
            Line("new Q(s, a), after your code", show(update.new)),
        ]


class OwnTraining(NamedTuple):
    """`Training`, which also keeps up what the user's code may ask for."""

    learner: Any
    policy: Any
    schedule: Schedule
    visits: Array
    width: tuple[int, ...]
    shared: Shared
    epsilon: Schedule
    temperature: Schedule

    def see(self, rules: Rules, state: State) -> int:
        return row_of(rules, state)

    def act(self, seen: int, rng: Generator) -> int:
        return Training(*self[:5]).act(seen, rng)

    def learn(self, step: Transition, rng: Generator) -> Update:
        if len(self.shared.counts):
            self.shared.counts[step.state, step.action] += 1
        return Training(*self[:5]).learn(step, rng)

    def in_episode(self, episode: int) -> "OwnTraining":
        now, training = self.shared.now, Training(*self[:5]).in_episode(episode)
        now[EPISODE], now[EPSILON] = episode, level_at(self.epsilon, episode)
        now[TEMPERATURE] = level_at(self.temperature, episode)
        return OwnTraining(*training[:5], *self[5:])
