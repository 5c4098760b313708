"""The worlds by name."""

from collections.abc import Callable, Mapping
from typing import Any

from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.presets import as_asked, defaults
from gridplay.worlds.base import World
from gridplay.worlds.blobs import Blobs
from gridplay.worlds.deep_sea import DeepSea
from gridplay.worlds.mountain_car import MountainCar

KINDS: dict[str, Callable[[Settings], World]] = {
    "blobs": Blobs,
    "mountain-car": MountainCar,
    "deep-sea": DeepSea,
}

# The built-in worlds and what the menu calls them.
TITLES = {"blobs": "Blobs", "mountain-car": "MountainCar", "deep-sea": "Deep sea"}


def make_world(settings: Settings) -> World:
    if settings.kind not in KINDS:
        raise GridplayError(f"This version of gridplay has no {settings.kind[:40]!r} worlds.")
    return KINDS[settings.kind](settings)


def describe(name: str) -> dict[str, Any]:
    """The settings that a world's name or file fixes: `world`, `kind`, `source` and its own."""
    if name not in TITLES:
        raise GridplayError(f"There is no world called {name!r}; try {', '.join(TITLES)}.")
    return {"world": name, "kind": name}


def redescribe(settings: Settings) -> dict[str, Any]:
    """What `describe` said of these settings' world, without needing its file again."""
    return {"world": settings.world, "kind": settings.kind, "source": settings.source}


def settings_for(
    name: str, asked: Mapping[str, Any] | None = None, preset: str | None = None
) -> Settings:
    """A world's defaults or preset, with whatever else was asked for."""
    asked = asked or {}
    return as_asked(defaults(describe(name), asked.get("agent", "q"), preset), asked)
