"""Reading a table with numbered states: FrozenLake, CliffWalking, Taxi, or a world that is named."""

from typing import Any, cast

import numpy as np

from gridplay.files.limits import Unreadable
from gridplay.files.readings import Opened, Reading, Request
from gridplay.files.table import Table, looks_untrained
from gridplay.settings import Settings
from gridplay.worlds.base import FAILED, GOAL, Array
from gridplay.worlds.catalog import describe, make_world
from gridplay.worlds.finite import FiniteWorld

LAKES = ("frozen-lake", "frozen-lake-8x8")
# The worlds that other people's tables come from, by their number of actions.
USUAL = {4: ("frozen-lake", "cliff", "frozen-lake-8x8"), 6: ("gym:Taxi",)}
SLIPPERY = 2 / 3


def open_finite(request: Request, by_course: bool) -> Opened:
    if request.world:
        return _open_in(request, request.world, "", use_default=not by_course)
    table = request.table
    worlds = [describe(name) for name in USUAL.get(table.actions, ())]
    worlds = [world for world in worlds if table.rows_in(_made(request, world)) is not None]
    if not worlds:
        raise Unreadable(
            f"it is {table}, which fits none of blobs, MountainCar, FrozenLake, CliffWalking and "
            "Taxi; if it is for another world here or a map of your own, name that with --world"
        )
    likely = [world for world in worlds if _trained_in(table, _made(request, world))]
    if len(likely) == 1:
        return _open_in(request, likely[0], " in Gymnasium's action order", use_default=False)
    names = " or ".join(f"--world {world['world']}" for world in worlds)
    readings = [reading for world in worlds for reading in _readings(request, world)]
    raise request.ambiguous("its values do not show which world it is for", names, readings)


def _made(request: Request, world: dict[str, Any]) -> FiniteWorld:
    return cast(FiniteWorld, make_world(request.settings(world, {})))


def _open_in(request: Request, world: dict[str, Any], how: str, use_default: bool) -> Opened:
    if world["world"] not in LAKES or "slip" in request.asked:
        return request.open(request.settings(world, {}), how)
    lake = _made(request, world)
    q = request.table.laid_on(lake)
    slip, why = _stated_slip(request.table.course), "as its file says"
    if slip is None:
        slip, why = _shown_slip(q, lake), "as its values show"
    if slip is not None:
        return request.open(request.settings(world, {"slip": slip}), f" {why}{how and ','}{how}")
    if use_default or looks_untrained(q):
        return request.open(lake.settings, f" by default{how and ','}{how}")
    flags = "--slip 0 or --slip 0.6667"
    doubt = f"it does not show whether its {lake.title} is slippery"
    raise request.ambiguous(doubt, flags, _readings(request, world))


def _readings(request: Request, world: dict[str, Any]) -> list[Reading]:
    open_question = world["world"] in LAKES and "slip" not in request.asked
    options: list[dict[str, Any]] = [{"slip": SLIPPERY}, {"slip": 0.0}] if open_question else [{}]
    settings: list[Settings] = [request.settings(world, found) for found in options]
    return [request.reading(each) for each in settings]


def _trained_in(table: Table, world: FiniteWorld) -> bool:
    """Whether more than its shape ties a table to this world: any 4×4 grid has 16 states."""
    rules, rows = world.rules, table.rows_in(world)
    assert rows is not None
    listed = np.isin(np.arange(world.rows), rows)
    before_goal = (rules.outcome[:, :, 0] == GOAL).any(axis=1) & world.habitable
    if not (listed[rules.starts].any() and listed[before_goal].any()):
        return False
    if table.actions == 6:
        return bool(listed.mean() > 0.2)
    q = table.laid_on(world)
    if np.ptp(q[~world.habitable]) == 0 or looks_untrained(q):
        return True  # nothing was ever learned in the holes, on the cliff or at the goal
    falls = (rules.reward[:, :, 0] <= -100) & world.habitable[:, None]
    return bool(falls.any() and (q <= q.min(axis=1, keepdims=True))[falls].mean() > 0.9)


def _stated_slip(course: dict[str, Any]) -> float | None:
    for name in ("slippery", "isslippery"):
        if name in course:
            return 0.0 if str(course[name]).lower() in ("false", "0") else SLIPPERY
    return None


def _shown_slip(q: Array, lake: FiniteWorld) -> float | None:
    """On firm ice Q(s, a) is at most the best Q where the move leads, and 0 into a hole."""
    outcome, on_ice = lake.rules.outcome[:, :, 0], lake.habitable[:, None]
    if q.min() < 0 or q[~lake.habitable].any() or not q.any():
        return None  # another start or other rewards, for which this does not hold
    to_goal = q[(outcome == GOAL) & on_ice].max()
    if (q[(outcome == FAILED) & on_ice] > 0).any():
        # Walking at a hole pays only if one can slip, and then the last step is never sure.
        return SLIPPERY if 0 < to_goal < 0.98 else None
    most = np.where(outcome == GOAL, to_goal, q.max(axis=1)[lake.rules.next_state[:, :, 0]])
    return 0.0 if (q <= most + 1e-6).all() and q[lake.rules.starts].max() > 0 else None
