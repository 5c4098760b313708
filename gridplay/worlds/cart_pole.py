"""CartPole: push a cart left or right to keep a pole upright (Barto, Sutton and Anderson, 1983).

The dynamics are those of Gymnasium's CartPole-v1, step for step.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.worlds.base import CONTINUES, FAILED, Observation, State
from gridplay.worlds.binned import BinnedWorld, binned_row
from gridplay.worlds.mountain_car import Axis

GRAVITY, FORCE, SECONDS = 9.8, 10.0, 0.02
POLE_MASS, TOTAL_MASS, HALF_POLE = 0.1, 1.1, 0.5
EDGE, FALLEN = 2.4, math.radians(12)
# What the bins and the map cover. The speeds have no limit, but seldom pass these.
REACH = np.array([EDGE, 3.0, FALLEN, 3.0])
_BOUND = np.array([2 * EDGE, 1e30, 2 * FALLEN, 1e30], np.float32)


class PoleRules(NamedTuple):
    axes: tuple[Axis, ...]

    def start(self, rng: Generator) -> State:
        x, speed, angle, spin = rng.random(), rng.random(), rng.random(), rng.random()
        return 0.1 * x - 0.05, 0.1 * speed - 0.05, 0.1 * angle - 0.05, 0.1 * spin - 0.05

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        x, speed, angle, spin = state
        force, cos, sin = FORCE if action == 1 else -FORCE, math.cos(angle), math.sin(angle)
        push = (force + POLE_MASS * HALF_POLE * spin * spin * sin) / TOTAL_MASS
        inertia = HALF_POLE * (4 / 3 - POLE_MASS * cos * cos / TOTAL_MASS)
        turning = (GRAVITY * sin - cos * push) / inertia
        acceleration = push - POLE_MASS * HALF_POLE * turning * cos / TOTAL_MASS

        x, speed = x + SECONDS * speed, speed + SECONDS * acceleration
        angle, spin = angle + SECONDS * spin, spin + SECONDS * turning
        outcome = FAILED if abs(x) > EDGE or abs(angle) > FALLEN else CONTINUES
        return (x, speed, angle, spin), 1.0, outcome

    def observe(self, state: State) -> Observation:
        return state

    def row(self, observation: Observation) -> int:
        return binned_row(observation, self.axes)


class CartPole(BinnedWorld):
    rules: PoleRules
    title, actions = "CartPole", ("left", "right")
    names, usual_axes = ("position", "velocity", "angle", "spin"), (2, 3)
    bounds = -_BOUND, _BOUND
    has_goal, endings = False, ("", "lost the pole")
    idle_action, frame_seconds = 0, 0.1  # a fifth of real speed, which a person can manage

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.cut(-REACH, REACH, [settings["bins"]] * 4, [False] * 4)
        self.rules = PoleRules(self.axes)

    @property
    def traits(self) -> Traits:
        # One push changes the velocity by a 30th of its range.
        limit, blur = self.settings.step_limit, 30 / self.settings["bins"]
        reached = self.rows // 10 + 1  # most bins hold a pole that has no way to get there
        return Traits(reached, 2, horizon=limit, step=1, prize=1, blur=blur, numbers=4)

    def allows(self, state: State) -> bool:
        return abs(state[0]) <= EDGE and abs(state[2]) <= FALLEN

    def idling(self, steps: int) -> int:
        """It must push, so it pushes each way in turn."""
        return steps % 2
