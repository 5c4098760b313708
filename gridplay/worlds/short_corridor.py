"""The short corridor (Sutton and Barto, example 13.1), where the best policy is a coin."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.worlds.base import CONTINUES, GOAL, Observation, State, World

LEFT, RIGHT = range(2)
CELLS, SWAPPED = 3, 1


class CorridorRules(NamedTuple):
    """A state is a cell's number. In one cell, left and right are swapped."""

    swapped: int

    def start(self, rng: Generator) -> State:
        return (0,)

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        onwards = (action == RIGHT) != (state[0] == self.swapped)
        cell = state[0] + 1 if onwards else max(state[0] - 1, 0)
        return (cell,), -1.0, GOAL if cell == CELLS else CONTINUES

    def observe(self, state: State) -> Observation:
        return (0,)  # every cell looks the same

    def row(self, observation: Observation) -> int:
        return 0


class ShortCorridor(World):
    title = "Short corridor"
    actions, directions = ("left", "right"), ((0, -1), (0, 1))
    shape, discrete, solved_as = (1,), True, "corridor"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.rules = CorridorRules(SWAPPED)

    @property
    def traits(self) -> Traits:
        return Traits(states=1, actions=2, horizon=12, step=-1, prize=-1, alike=True)

    def allows(self, state: State) -> bool:
        return 0 <= state[0] < CELLS

    def observations(self, rows: Array) -> Array:
        return rows[:, None]

    def features(self, observations: Array) -> Array:
        return np.ones((len(observations), 1), np.float32)

    def map_rows(self, state: State) -> Array:
        return np.zeros((1, 1), int)

    def read(self, observation: Any) -> Observation:
        if super().read(observation) != (0,):
            raise GridplayError("Every cell of the short corridor is observed as 0.")
        return (0,)
