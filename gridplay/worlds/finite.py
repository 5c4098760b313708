"""A finite world is a few arrays. Maps, reward matrices and Gymnasium's tables all become one."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.settings.derived.traits import Traits
from gridplay.worlds.base import ARRIVED, CONTINUES, FAILED, GOAL, Observation, State, World
from gridplay.worlds.finite_traits import measured


class FiniteRules(NamedTuple):
    """Each action has a few branches, one of which happens.

    The first five arrays are shaped (states, actions, branches). A state is its number and the
    branch that led to it, so that a view can tell when a move slipped.
    """

    next_state: Array  # int64
    probability: Array  # float64, summing to 1 over the branches
    reward: Array  # float64
    outcome: Array  # int64
    noise: Array  # float64: the reward's standard deviation
    starts: Array  # int64: the states that an episode can start in
    start_cumulative: Array  # float64: the running total of their chances

    def start(self, rng: Generator) -> State:
        draw, low, high = rng.random(), 0, len(self.starts) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (
                (low, middle) if draw < self.start_cumulative[middle] else (middle + 1, high)
            )
        return int(self.starts[low]), 0

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        s, branch = state[0], 0
        if self.probability[s, action, 0] < 1:
            draw = rng.random()
            for option in range(self.probability.shape[2]):
                if draw >= 0 and self.probability[s, action, option] > 0:
                    branch = option
                draw -= self.probability[s, action, option]
        after = int(self.next_state[s, action, branch]), branch
        reward = self.reward[s, action, branch]
        if self.noise[s, action, branch] > 0:
            reward += self.noise[s, action, branch] * rng.standard_normal()
        return after, reward, self.outcome[s, action, branch]

    def observe(self, state: State) -> Observation:
        return (state[0],)

    def row(self, observation: Observation) -> int:
        return observation[0]


def finite_rules(
    next_state: Array,
    probability: Array,
    reward: Array,
    outcome: Array,
    start_chances: Array,
    noise: Array | float = 0.0,
) -> FiniteRules:
    """Rules with the exact array types that the kernels are compiled for."""
    starts = np.flatnonzero(start_chances)
    return FiniteRules(
        np.ascontiguousarray(next_state, np.int64),
        np.ascontiguousarray(probability, np.float64),
        np.ascontiguousarray(reward, np.float64),
        np.ascontiguousarray(outcome, np.int64),
        np.full(reward.shape, noise, np.float64),
        starts.astype(np.int64),
        np.cumsum(start_chances[starts] / start_chances.sum(), dtype=np.float64),
    )


class FiniteWorld(World):
    rules: FiniteRules
    discrete, solved_as = True, "table"
    # How the states are arranged in the world's picture: (rows, columns).
    picture: tuple[int, int]
    # Which states an episode can go on from: not walls, and not those that end it.
    habitable: Array
    # Which cells of the picture are no state at all.
    walls: Array | bool = False

    def allows(self, state: State) -> bool:
        return 0 <= state[0] < self.rows and bool(self.habitable[state[0]])

    @property
    def has_goal(self) -> bool:  # type: ignore[override]
        return bool(np.isin(self.rules.outcome, (GOAL, ARRIVED)).any())

    @property
    def returns_vary(self) -> bool:  # type: ignore[override]
        """Where only the goal pays and nothing can go wrong, every return is the same."""
        rules = self.rules
        pays = rules.reward if self.legal is None else rules.reward * self.legal[..., None]
        failing = (rules.outcome[self.habitable] == FAILED).any()
        return bool(failing or pays[rules.outcome == CONTINUES].any())

    @property
    def traits(self) -> Traits:
        return measured(self)

    @property
    def start_chances(self) -> Array:
        chances = np.zeros(self.rows)
        chances[self.rules.starts] = np.diff(self.rules.start_cumulative, prepend=0)
        return chances

    def reachable(self) -> Array:
        """Which states some episode can get to, the ones that end it included."""
        rules, seen = self.rules, np.zeros(self.rows, bool)
        possible = rules.probability > 0
        going_on = possible & (rules.outcome == CONTINUES)
        frontier = rules.starts
        while len(frontier):
            seen[frontier] = True
            ahead = rules.next_state[frontier][going_on[frontier]]
            frontier = np.unique(ahead[~seen[ahead]])
        seen[rules.next_state[seen][possible[seen]]] = True
        return seen

    def observations(self, rows: Array) -> Array:
        return rows[:, None]

    def features(self, observations: Array) -> Array:
        """One-hot."""
        features = np.zeros((len(observations), self.rows), np.float32)
        features[np.arange(len(observations)), observations[:, 0].astype(int)] = 1
        return features

    def map_rows(self, state: State) -> Array:
        return np.arange(self.rows).reshape(self.picture)

    def read(self, observation: Any) -> Observation:
        (number,) = super().read(observation)
        if number != int(number) or not 0 <= number < self.rows:
            raise GridplayError(f"A state of {self.title} is a number from 0 to {self.rows - 1}.")
        return (int(number),)
