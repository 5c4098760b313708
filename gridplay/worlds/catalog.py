"""The worlds by name: built in, from a file, or from Gymnasium."""

import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from gridplay.errors import GridplayError
from gridplay.files.maps import map_format, matrix_format
from gridplay.files.maps.legend import Symbols
from gridplay.files.maps.spreadsheet import read_text
from gridplay.files.maps.world_file import read_world, usual_kind
from gridplay.folders import ASSETS
from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.settings.fields import OF_THE_WORLD, replaced
from gridplay.settings.presets import as_asked, defaults_by
from gridplay.worlds import env_source, gym_world, matrix
from gridplay.worlds.bandit import Bandit
from gridplay.worlds.base import World
from gridplay.worlds.blob_senses import make_blobs
from gridplay.worlds.cart_pole import CartPole
from gridplay.worlds.deep_sea import DeepSea
from gridplay.worlds.env_world import EnvWorld
from gridplay.worlds.grid_map import GridMap
from gridplay.worlds.max_bias import MaxBias
from gridplay.worlds.mountain_car import MountainCar
from gridplay.worlds.random_walk import RandomWalk
from gridplay.worlds.short_corridor import ShortCorridor

KINDS: dict[str, Callable[[Settings], World]] = {
    "blobs": make_blobs,
    "mountain-car": MountainCar,
    "cart-pole": CartPole,
    "deep-sea": DeepSea,
    "bandit": Bandit,
    "random-walk": RandomWalk,
    "max-bias": MaxBias,
    "short-corridor": ShortCorridor,
    "map": GridMap,
    "matrix": matrix.RewardMatrix,
    "gym": gym_world.GymWorld,
    "env": EnvWorld,
}

# The built-in worlds and what the menu calls them. Those that are no kind are in assets/maps.
TITLES = {
    "blobs": "Blobs",
    "mountain-car": "MountainCar",
    "cart-pole": "CartPole",
    "rooms": "Rooms",
    "deep-sea": "Deep sea",
    "cliff": "Cliff walking",
    "windy": "Windy grid",
    "maze": "Dyna maze",
    "book-grid": "Book grid",
    "jump-grid": "Jump grid",
    "small-grid": "Small grid",
    "frozen-lake": "FrozenLake",
    "frozen-lake-8x8": "FrozenLake 8×8",
    "bandit": "Bandit",
    "random-walk": "Random walk",
    "max-bias": "Maximisation bias",
    "blocking-maze": "Blocking maze",
    "shortcut-maze": "Shortcut maze",
    "short-corridor": "Short corridor",
}

# The rules that the textbook gives its worlds, as a map's header does.
BOOK_RULES: dict[str, dict[str, Any]] = {
    "bandit": {"gamma": 0, "noise": 1, "step_limit": 30},  # the limit is a person's pulls
    "random-walk": {"gamma": 1, "size": 5, "step_limit": 100_000},
    "max-bias": {"gamma": 1, "noise": 1},
    "short-corridor": {"gamma": 1, "step_limit": 1000},
}

LARGEST_FILE = 1_000_000
SUFFIXES = {"map": ".map", "matrix": ".csv"}


def make_world(settings: Settings) -> World:
    if settings.kind not in KINDS:
        raise GridplayError(f"This version of gridplay has no {settings.kind[:40]!r} worlds.")
    return KINDS[settings.kind](settings)


def describe(name: str, as_: str | None = None, symbols: Symbols | None = None) -> dict[str, Any]:
    """The settings that a world's name or file fixes: `world`, `kind`, `source` and its own.

    `as_` and `symbols` answer the `OpenQuestion` that a file may raise.
    """
    typed = re.sub(r"[-_ ]", "", name.lower())
    built_in = next((known for known in TITLES if typed == known.replace("-", "")), None)
    if built_in or name.lower().startswith(env_source.PREFIX):
        if as_ or symbols:
            raise GridplayError(f"--as and --symbols are for a file; leave them out for {name}.")
        return _built_in(built_in) if built_in else gym_world.describe(name.partition(":")[2])
    if not os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise GridplayError(
            f"There is no world or file called {name[-80:]!r}; try {', '.join(TITLES)} or gym:ID."
        )
    path = Path(name)
    if env_source.is_code(name):
        if env_source.asked_path(path.name) != path.absolute():
            raise GridplayError(f"{path.name} is code, which runs only if you open it yourself.")
        return gym_world.describe_file(path.name)
    kind, source = read_world(path.name, read_text(path, LARGEST_FILE), as_, symbols)
    # A lesson or a table's note keeps only this name and text, which must give the same kind.
    plain = "." in path.name and (kind == "map" or path.suffix.lower() != ".map")
    return _from_source(path.name if plain else path.name + SUFFIXES[kind], kind, source)


def describe_text(name: str, text: str) -> dict[str, Any]:
    """The same for text in our own formats, as lessons and exported tables hold it."""
    kind = usual_kind(name, text)
    # Defaults go by a world's name, and no built-in name has a dot in it.
    return _from_source(name if "." in name else name + SUFFIXES[kind], kind, text)


def redescribe(settings: Settings) -> dict[str, Any]:
    """What `describe` said of these settings' world, without needing its file again."""
    if settings.kind in SUFFIXES:
        return _from_source(settings.world, settings.kind, settings.source)
    if settings.kind in ("gym", "env"):
        return gym_world.redescribe(settings)
    return describe(settings.kind)


def settings_for(
    name: str, asked: Mapping[str, Any] | None = None, preset: str | None = None
) -> Settings:
    """A world's defaults or preset, with whatever else was asked for, `as_` and `symbols` too."""
    asked = dict(asked or {})
    env_source.ask_for(name)
    world = describe(name, asked.pop("as_", None), asked.pop("symbols", None))
    usual = "dqn" if asked.get("sees") == "pixels" else None
    return as_asked(defaults(world, asked.get("agent", usual), preset, asked), asked)


def defaults(
    world: Mapping[str, Any],
    agent: str | None = None,
    preset: str | None = None,
    asked: Mapping[str, Any] | None = None,
) -> Settings:
    """The settings that learn a described world well, with the rules, γ and length in `asked`."""
    return defaults_by(traits_of, world, agent, preset, asked or {})


def traits_of(settings: Settings) -> Traits | None:
    """None for a world that cannot be made, which starting its run will explain."""
    agent = "dqn" if settings.uses_network else "q"
    return _traits(agent, *(settings[name] for name in OF_THE_WORLD))


@functools.lru_cache(maxsize=32)
def _traits(agent: str, *values: Any) -> Traits | None:
    settings = replaced(Settings(agent=agent), dict(zip(OF_THE_WORLD, values, strict=True)))
    try:
        return make_world(settings).traits
    except GridplayError:
        return None


def _built_in(name: str) -> dict[str, Any]:
    for kind, suffix in SUFFIXES.items():
        if (path := ASSETS / "maps" / (name + suffix)).is_file():
            return _from_source(name, kind, path.read_text(encoding="utf-8"))
    return {"world": name, "kind": name} | BOOK_RULES.get(name, {})


def _from_source(name: str, kind: str, source: str) -> dict[str, Any]:
    described: dict[str, Any] = {"world": name, "kind": kind, "source": source}
    try:
        if len(source) > LARGEST_FILE:
            raise GridplayError(f"it is over the limit of {LARGEST_FILE / 1e6:g} MB")
        if kind == "matrix":
            matrix_format.parse(source)
            return described
        written = map_format.parse(source)
    except GridplayError as error:
        raise GridplayError(f"Cannot read {name} as a {kind}: {error}.") from None
    return described | {"step_limit": map_format.usual_step_limit(written)} | written.settings
