"""A finite world as a model: its rules are already arrays."""

import functools
from typing import Any

import numpy as np

from gridplay.arrays import Array
from gridplay.solving.answer import TIE, Answer, rounded
from gridplay.solving.problem import Problem
from gridplay.solving.undiscounted import without
from gridplay.solving.value_iteration import END, Model, swept
from gridplay.worlds.base import ARRIVED, CONTINUES, State
from gridplay.worlds.finite import FiniteWorld

APPROXIMATE = False


def model_of(world: FiniteWorld, stop_on_arrival: bool = False) -> Model:
    """Values count what follows an arrival at a goal that keeps paying; returns do not."""
    rules = world.rules
    goes_on = np.isin(rules.outcome, [CONTINUES] if stop_on_arrival else [CONTINUES, ARRIVED])
    reward = (rules.probability * rules.reward).sum(axis=2)
    if world.legal is not None:
        reward[~world.legal] = -np.inf
    used = rules.probability.any(axis=(0, 1))
    parts = np.where(goes_on, rules.next_state, END).T[used], rules.probability.T[used], reward.T
    return Model(*(np.ascontiguousarray(part) for part in parts))


@functools.lru_cache(maxsize=2)
def _problem(world: FiniteWorld) -> Problem:
    return Problem(model_of(world), world.settings.gamma, world.start_chances)


def answer(world: FiniteWorld, state: State, sweeps: int | None) -> Answer:
    return Answer.exact(
        _problem(world).after(sweeps), world.picture, world.habitable, world.start_chances
    )


def best_return(world: FiniteWorld) -> float:
    model = without(model_of(world, stop_on_arrival=True), ~world.reachable())
    return rounded(
        (swept(model, 1.0, world.settings.step_limit).values * world.start_chances).sum()
    )


def report(world: FiniteWorld, answer: Answer) -> dict[str, Any]:
    return listing(world, optimal_values(world), answer)


def optimal_values(world: FiniteWorld) -> Array:
    return _problem(world).after().values


def optimal_q(world: FiniteWorld) -> Array:
    """As a table, in which ties are exactly equal and only illegal actions are −∞."""
    _, q, values, _ = _problem(world).after()
    q = np.where(q >= values - TIE * np.nanmax(abs(values)), values, q)
    legal = np.isfinite(_problem(world).model.reward)
    return np.where(legal, np.nan_to_num(q, neginf=-1e30), -np.inf).T


def listing(world: FiniteWorld, values: Array, answer: Answer) -> dict[str, Any]:
    values = np.where(world.walls, np.nan, values.reshape(world.picture))
    return {
        "values": _listed(values),
        "actions": list(world.actions),
        "best_actions": [[np.flatnonzero(cell).tolist() for cell in row] for row in answer.best],
        **({} if world.legal is None and world.rows > 1 else {"q": _listed(answer.q[0])}),
    }


def _listed(numbers: Array) -> list[Any]:
    return [[rounded(x) if np.isfinite(x) else None for x in row] for row in numbers]
