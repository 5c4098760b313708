"""The short corridor. Its cells look alike, so a policy is one number: the chance of right."""

import functools
from typing import Any

import numpy as np

from gridplay.arrays import Array
from gridplay.solving.answer import Answer, rounded
from gridplay.worlds.base import State
from gridplay.worlds.short_corridor import ShortCorridor

APPROXIMATE = False


def values_at(right: Array, gamma: float) -> Array:
    """V of the three cells, for each chance of going right: the solution of V = −1 + γ P V."""
    moves, left = np.zeros((len(right), 3, 3)), 1 - right
    moves[:, 0, 0], moves[:, 0, 1] = left, right
    moves[:, 1, 0], moves[:, 1, 2] = right, left  # swapped
    moves[:, 2, 1] = left
    return np.linalg.solve(np.eye(3) - gamma * moves, -np.ones(3))


@functools.lru_cache(maxsize=4)
def best_chance(gamma: float) -> float:
    """The value has one peak, so each round looks closer around the last one's best."""
    low, high = 0.001, 0.999
    for _ in range(4):
        chances = np.linspace(low, high, 101)
        best = chances[values_at(chances, gamma)[:, 0].argmax()]
        low, high = max(best - (high - low) / 100, low), min(best + (high - low) / 100, high)
    return float(best)


def answer(world: ShortCorridor, state: State, sweeps: int | None) -> Answer:
    gamma = world.settings.gamma
    values = values_at(np.array([best_chance(gamma)]), gamma)[0]
    q = (-1 + gamma * values[:2]).reshape(1, 1, 2)  # in the first cell
    return Answer(q, values[:1, None], np.ones(q.shape, bool), 0, 0.0, True, False, values[0])


def best_return(world: ShortCorridor) -> float:
    """Within the step limit, which can only make a return less bad."""
    right = np.linspace(0, 1, 2001)
    values, left = np.zeros((3, len(right))), 1 - right
    for _ in range(min(world.settings.step_limit, 1000)):  # later steps are as good as never taken
        first, second, third = values
        values = np.stack(
            [left * first + right * second, right * first + left * third, left * second]
        )
        values -= 1
    return round(float(values[0].max()), 4)


def report(world: ShortCorridor, answer: Answer) -> dict[str, Any]:
    right = round(best_chance(world.settings.gamma), 6)
    return {"actions": list(world.actions), "best_chances": [rounded(1 - right), right]}
