"""Gauges measure a run from between the agent and its world, so they work for any agent."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.compiled import interface, is_plain_python, rule
from gridplay.policies.base import best_value
from gridplay.worlds.base import Observation, Rules, State

RUN, POINT, TICKS, MOVED = range(4)


class Dial(NamedTuple):
    """Adds up a reading for each tick, a step or an episode, into the points of a curve."""

    sums: Array  # (runs, points + 1); the last takes whatever comes after the curve
    ends: Array  # the tick at which each point ends
    clock: Array

    @classmethod
    def empty(cls, runs: int, ends: Array) -> "Dial":
        never = np.iinfo(np.int64).max
        return cls(np.zeros((runs, len(ends) + 1)), np.append(ends, never), np.zeros(4, np.int64))


@rule
def tick(dial: Dial, reading: float) -> None:
    sums, ends, clock = dial
    sums[clock[RUN], clock[POINT]] += reading
    clock[TICKS] += 1
    clock[POINT] += clock[TICKS] == ends[clock[POINT]]


@interface
class Gauge(Protocol):
    def stepped(self, row: int, action: int, reward: float) -> None: ...

    def ended(self) -> None:
        """An episode is over, and the agent has learned from it."""


class Rewards(NamedTuple):
    dial: Dial

    def stepped(self, row: int, action: int, reward: float) -> None:
        tick(self.dial, reward)

    def ended(self) -> None:
        pass


class Optimal(NamedTuple):
    dial: Dial
    merits: Array  # (states, actions): the optimal actions have their row's highest

    def stepped(self, row: int, action: int, reward: float) -> None:
        tick(self.dial, 1.0 * (self.merits[row, action] == best_value(self.merits[row])))

    def ended(self) -> None:
        pass


class FirstMove(NamedTuple):
    dial: Dial
    action: int

    def stepped(self, row: int, action: int, reward: float) -> None:
        if not self.dial.clock[MOVED]:
            tick(self.dial, 1.0 * (action == self.action))
            self.dial.clock[MOVED] = 1

    def ended(self) -> None:
        self.dial.clock[MOVED] = 0


class Error(NamedTuple):
    """It is read only where a point ends, since it goes through the whole table."""

    dial: Dial
    estimates: Array  # (states, any): a state's value is its row's highest
    exact: Array  # NaN for a state that does not count

    def stepped(self, row: int, action: int, reward: float) -> None:
        pass

    def ended(self) -> None:
        clock, squares, counted = self.dial.clock, 0.0, 0
        if clock[TICKS] + 1 == self.dial.ends[clock[POINT]]:
            for s in range(len(self.exact)):
                if not math.isnan(self.exact[s]):
                    squares += (best_value(self.estimates[s]) - self.exact[s]) ** 2
                    counted += 1
        tick(self.dial, math.sqrt(squares / max(counted, 1)))


class Gauged(NamedTuple):
    """A world's rules with a gauge on them."""

    rules: Rules
    gauge: Gauge

    def start(self, rng: Generator) -> State:
        self.gauge.ended()  # the first episode began before the gauge was put on
        return self.rules.start(rng)

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        after, reward, outcome = self.rules.step(state, action, rng)
        self.gauge.stepped(self.rules.row(self.rules.observe(state)), action, reward)
        return after, reward, outcome

    def observe(self, state: State) -> Observation:
        return self.rules.observe(state)

    def row(self, observation: Observation) -> int:
        return self.rules.row(observation)

    @property
    def plain_python(self) -> bool:
        return is_plain_python(self.rules)
