"""The exact values that an agent's estimates are held against."""

import contextlib
from weakref import WeakKeyDictionary

import numpy as np

from gridplay.agents.base import Agent
from gridplay.agents.tabular import TabularAgent
from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.solving.finite_model import model_of, optimal_values
from gridplay.solving.policy_evaluation import exact_values
from gridplay.solving.policy_iteration import table_policy
from gridplay.worlds.base import World
from gridplay.worlds.finite import FiniteWorld


def true_values(agent: Agent) -> Array:
    """The fixed policy's V if it predicts, or else the optimal V. NaN where no agent ever acts."""
    world = agent.world
    assert isinstance(world, FiniteWorld)
    if isinstance(agent, TabularAgent) and agent.settings.learns == "v":
        values = exact_values(model_of(world), table_policy(agent.table), agent.settings.gamma)
    else:
        values = optimal_values(world)
    return np.where(world.habitable & world.reachable(), values, np.nan)


def estimates_of(agent: TabularAgent) -> Array:
    """Its own live array, in which a state's estimated value is its row's highest number."""
    return agent.learner.values.reshape(-1, 1) if agent.settings.learns == "v" else agent.table


_known: WeakKeyDictionary[World, tuple[bytes, Array | None]] = WeakKeyDictionary()


def predicted_values(agent: Agent) -> Array | None:
    """What an agent that predicts is trying to find, if that can be worked out."""
    world = agent.world
    if not (isinstance(agent, TabularAgent) and isinstance(world, FiniteWorld)):
        return None
    if agent.settings.learns != "v" and len(world.actions) > 1:
        return None
    policy = agent.table.tobytes() * (agent.settings.learns == "v")
    if world not in _known or _known[world][0] != policy:
        _known[world] = policy, None
        with contextlib.suppress(GridplayError):
            _known[world] = policy, true_values(agent)
    return _known[world][1]


def rms_error(agent: Agent) -> float | None:
    """Of an agent that predicts."""
    exact = predicted_values(agent) if agent.settings.learns == "v" else None
    if exact is None or np.isnan(exact).all():
        return None
    values = agent.q_rows(np.arange(len(exact))).max(axis=1)
    return float(np.sqrt(np.nanmean((values - exact) ** 2)))
