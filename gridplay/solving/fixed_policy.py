"""A finite world's answer by policy evaluation or by policy iteration, for `gridplay solve`."""

from dataclasses import replace
from typing import Any

import numpy as np

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.solving import undiscounted
from gridplay.solving.answer import Answer
from gridplay.solving.finite_model import listing, model_of
from gridplay.solving.policy_evaluation import exact_values, random_policy
from gridplay.solving.policy_iteration import policy_iteration
from gridplay.solving.value_iteration import Model, Sweep, backup
from gridplay.worlds.finite import FiniteWorld

Solved = tuple[Answer, dict[str, Any]]  # with what its report adds


def evaluated(world: FiniteWorld, policy: Array) -> Solved:
    model = model_of(world)
    values = exact_values(model, policy, world.settings.gamma)
    if stuck := np.isnan(values[world.rules.starts]).sum():
        starts = len(world.rules.starts)
        where = "the start" if starts == 1 else f"{stuck:,} of the {starts:,} starts"
        raise GridplayError(
            f"With γ = 1 this policy has no finite value, since from {where} it may never end "
            "an episode; set γ below 1."
        )
    return _solved(world, model, values)


def iterated(world: FiniteWorld, policy: Array | None) -> Solved:
    """From this policy, or else from the random one."""
    model, gamma = model_of(world), world.settings.gamma
    doomed = np.zeros(world.rows, bool)
    first = random_policy(model) if policy is None else policy
    if gamma == 1:
        model, doomed = undiscounted.finite_part(model, world.start_chances)
        first = undiscounted.made_safe(model, first)
    values, improvements = policy_iteration(model, first, gamma)
    if np.isnan(values).any():
        if improvements or policy is None:
            raise GridplayError(undiscounted.A_LOOP_PAYS)
        raise GridplayError(
            "With γ = 1 policy iteration cannot start from this policy, since it may never end "
            "an episode; set γ below 1, or start from the random policy."
        )
    answer, more = _solved(world, model, np.where(doomed, np.nan, values))
    return answer, more | {"improvements": improvements}


def _solved(world: FiniteWorld, model: Model, values: Array) -> Solved:
    known = np.isfinite(values)
    # An action that risks a state with no value is never a best one.
    q = backup(undiscounted.without(model, ~known), np.nan_to_num(values), world.settings.gamma)
    sweep = Sweep(1, np.where(known, q, np.nan), values, 0.0)
    answer = Answer.exact(sweep, world.picture, world.habitable, world.start_chances)
    answer = replace(
        answer, values=np.where(world.habitable, values, np.nan).reshape(world.picture)
    )
    return answer, {"sweeps": None} | listing(world, values, answer)
