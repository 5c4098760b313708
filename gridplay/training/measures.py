"""What a comparison can measure, and which worlds and agents each measure suits."""

from typing import Literal, NamedTuple

import numpy as np

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.worlds.base import World
from gridplay.worlds.catalog import make_world

ACTION = "action:"
MOST_OFFERED = 4  # actions, of a world that has many


class Measure(NamedTuple):
    name: str
    label: str
    help: str
    by: Literal["episode", "step"] = "episode"
    share: bool = False  # from 0 to 1


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("return", "Return per episode", "All of an episode's rewards, while learning."),
        Measure("steps", "Steps per episode", "How long an episode takes, while learning."),
        Measure("reward", "Mean reward", "The reward of each step.", "step"),
        Measure("cumulative", "Cumulative reward", "All the rewards so far.", "step"),
        Measure("error", "RMS error", "How far the states' values are from the exact ones."),
        Measure("optimal", "Optimal actions", "The share of actions that are best.", "step", True),
    )
}


def usual_measure(settings: Settings) -> str:
    if settings.kind == "bandit":
        return "reward"
    predicts = settings.learns == "v" and not _objection("error", make_world(settings))
    return "error" if predicts else "return"


def measures_for(settings: Settings) -> list[Measure]:
    world = make_world(settings)
    names = [*MEASURES, *(ACTION + world.actions[a] for a in _first_moves(world)[:MOST_OFFERED])]
    return [_measure(name, world) for name in names if not _objection(name, world)]


def measure_named(name: str, settings: Settings) -> Measure:
    return measure_in(name, make_world(settings))


def measure_in(name: str, world: World) -> Measure:
    name = name.strip().lower()
    if name not in MEASURES and not name.startswith(ACTION):
        known = ", ".join(MEASURES)
        raise GridplayError(f"There is no measure {name[:40]!r}; try {known} or {ACTION}NAME.")
    if objection := _objection(name, world):
        raise GridplayError(f"Cannot measure {name[:40]}: {objection}.")
    return _measure(name, world)


def action_of(name: str, world: World) -> int:
    """The action that `action:NAME` means, by its name or its number."""
    wanted, names = name.removeprefix(ACTION).strip(), [name.lower() for name in world.actions]
    if wanted in names or (wanted.isdecimal() and int(wanted[:9]) < len(names)):
        return names.index(wanted) if wanted in names else int(wanted)
    raise GridplayError(
        f"{world.title} has no action {wanted[:40]!r}; it has {', '.join(world.actions[:12])}."
    )


def _measure(name: str, world: World) -> Measure:
    if name in MEASURES:
        return MEASURES[name]
    action = world.actions[action_of(name, world)]
    help = f"The share of episodes that begin with {action}."
    return Measure(ACTION + action.lower(), f"First move: {action}", help, share=True)


def _first_moves(world: World) -> list[int]:
    """Those worth offering: not a bandit's arms, which differ from seed to seed."""
    if world.drawn_by_seed or len(world.actions) < 2:
        return []
    if world.legal is None:
        return list(range(len(world.actions)))
    start = world.rules.start(stream(0, "example"))
    return np.flatnonzero(world.legal[world.row_of(start)]).tolist()


def _objection(name: str, world: World) -> str:
    settings = world.settings
    if name in ("error", "optimal") and world.solved_as != "table":
        return f"it needs exact values for every state, and {world.title} is no such table"
    if settings.uses_network and (name == "error" or name.startswith(ACTION)):
        return "it is for tables, as a network plays many episodes at once"
    if name == "error" and settings.learns == "policy":
        return f"{settings.agent} learns a policy, not values"
    if name in ("error", "steps") and world.episode_steps == 1:
        return "a bandit has one state and one step; try reward or optimal"
    return ""
