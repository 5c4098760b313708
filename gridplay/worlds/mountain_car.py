"""MountainCar: a car too weak to climb the hill must swing back and forth (Moore 1990).

The dynamics are those of Gymnasium's MountainCar-v0, step for step.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.settings.world import CarSettings
from gridplay.worlds.base import CONTINUES, GOAL, Observation, State, World
from gridplay.worlds.cosine import cosine

LEFT_WALL, RIGHT_WALL, FLAG = -1.2, 0.6, 0.5
TOP_SPEED, FORCE, GRAVITY = 0.07, 0.001, 0.0025
LOW, HIGH = np.array([LEFT_WALL, -TOP_SPEED]), np.array([RIGHT_WALL, TOP_SPEED])

# For each way of binning: how many fewer intervals there are than bins, and the first bin used.
BINNINGS = {
    "equal": (0, 0.0),
    "digitize": (1, 1.0),  # np.digitize(x, np.linspace(low, high, bins))
    "digitize-short": (2, 1.0),  # np.digitize(x, np.linspace(low, high, bins - 1))
    "digitize-minus-one": (1, 0.0),  # np.digitize(x, np.linspace(low, high, bins)) - 1
    "round": (1, 0.5),  # np.round((x - low) / (high - low) * (bins - 1))
}


class Axis(NamedTuple):
    """A value falls in bin `int(value * scale + shift)`."""

    scale: float
    shift: float
    bins: int

    @classmethod
    def spanning(cls, low: float, high: float, bins: int, binning: str) -> "Axis":
        fewer, first = BINNINGS[binning]
        if bins <= fewer:
            raise GridplayError(f"{binning} binning needs at least {fewer + 1} bins.")
        scale = (bins - fewer) / (high - low)
        return cls(scale, first - low * scale, bins)

    def value_at(self, place: Array) -> Array:
        """The value at a place along the bins: 2.5 is the middle of bin 2."""
        return (place - self.shift) / self.scale


@rule
def bin_of(value: float, axis: Axis) -> int:
    """The upper bound itself belongs to the last bin."""
    return min(max(int(value * axis.scale + axis.shift), 0), axis.bins - 1)


def height(position: Array) -> Array:
    return np.sin(3 * position)


class CarRules(NamedTuple):
    position: Axis
    velocity: Axis

    def start(self, rng: Generator) -> State:
        return -0.6 + 0.2 * rng.random(), 0.0

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        position, velocity = state
        velocity += (action - 1) * FORCE - cosine(3 * position) * GRAVITY
        velocity = min(max(velocity, -TOP_SPEED), TOP_SPEED)
        position += velocity
        if position <= LEFT_WALL:  # the wall stops the car dead
            return (LEFT_WALL, max(velocity, 0.0)), -1.0, CONTINUES
        if position >= FLAG and velocity >= 0:
            return (min(position, RIGHT_WALL), velocity), -1.0, GOAL
        return (position, velocity), -1.0, CONTINUES

    def observe(self, state: State) -> Observation:
        return state

    def row(self, observation: Observation) -> int:
        position, velocity = observation
        across, up = bin_of(position, self.position), bin_of(velocity, self.velocity)
        return across * self.velocity.bins + up


class MountainCar(World):
    rules: CarRules
    title = "MountainCar"
    actions = ("left", "none", "right")
    names = ("position", "velocity")
    idle_action, solved_as = 1, "grid"
    bounds = LOW.astype(np.float32), HIGH.astype(np.float32)
    endings = ("reached the flag", "")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        bins, velocity_bins, binning = settings.of(CarSettings)
        self.shape = (bins, velocity_bins or bins)
        self.rules = CarRules(
            Axis.spanning(LEFT_WALL, RIGHT_WALL, self.shape[0], binning),
            Axis.spanning(-TOP_SPEED, TOP_SPEED, self.shape[1], binning),
        )

    @property
    def traits(self) -> Traits:
        # One push changes the velocity by a 140th of its range.
        blur = 2 * TOP_SPEED / FORCE / self.rows**0.5
        return Traits(self.rows, 3, horizon=100, step=-1, prize=-1, blur=blur, luck=0, numbers=2)

    def allows(self, state: State) -> bool:
        return LEFT_WALL <= state[0] <= RIGHT_WALL and abs(state[1]) <= TOP_SPEED

    def range_of(self, number: int) -> tuple[float, float]:
        axis = (self.rules.position, self.rules.velocity)[number]
        return tuple(axis.value_at(np.array([0, axis.bins])))

    def observations(self, rows: Array) -> Array:
        position, velocity = np.unravel_index(rows, self.shape)
        middles = (
            self.rules.position.value_at(position + 0.5),
            self.rules.velocity.value_at(velocity + 0.5),
        )
        return np.stack(middles, axis=1)

    def features(self, observations: Array) -> Array:
        """Both numbers scaled to ±2."""
        middle, reach = (LEFT_WALL + RIGHT_WALL) / 2, (RIGHT_WALL - LEFT_WALL) / 2
        return ((observations - (middle, 0)) * (2 / reach, 2 / TOP_SPEED)).astype(np.float32)

    def map_rows(self, state: State) -> Array:
        """Position runs across the picture and velocity up it."""
        return np.arange(self.rows).reshape(self.shape).T[::-1]
