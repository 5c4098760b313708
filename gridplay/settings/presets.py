"""From what a user asks for to a full set of settings: defaults, presets and shorthands."""

import functools
import tomllib
from collections.abc import Mapping
from typing import Any

from gridplay.declare import MOST_EPISODES
from gridplay.errors import GridplayError
from gridplay.folders import ASSETS
from gridplay.learners import LEARNERS
from gridplay.settings.fields import FIELDS, changed, field_meant, field_named
from gridplay.settings.owners import PARAMETER, SCHEDULE_PARTS
from gridplay.settings.schema import Settings

SCHEDULED = tuple(dict.fromkeys(PARAMETER.values()))


@functools.cache
def _file(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((ASSETS / "presets" / f"{name}.toml").read_text(encoding="utf-8"))


def preset_names(world: str) -> list[str]:
    return ["default", *_file("named").get(world, {})]


def usual_agent(world: str) -> str:
    return str(_file("textbook")["agents"].get(world, "q"))


def defaults(
    world: Mapping[str, Any], agent: str | None = None, preset: str | None = None
) -> Settings:
    """The settings that learn well on a world, given the values that the world itself fixes."""
    settings = changed(Settings(), {**world, "agent": agent or usual_agent(world["world"])})
    slippery = ["slippery"] if settings["slip"] else []
    scopes = list(dict.fromkeys(["all", settings.kind, *slippery, settings.world]))
    scopes += [f"{scope}+{settings.agent}" for scope in scopes]
    for scope in scopes:
        settings = _layered(settings, _file("tables").get(scope, {}))
    settings = _layered(settings, world)
    if settings.uses_network:
        for scope in scopes:
            settings = _layered(settings, _file("networks").get(scope, {}))
    else:
        settings = _layered(settings, LEARNERS[settings.agent].defaults)
        for scope in scopes:
            settings = _layered(settings, _file("textbook").get(scope, {}))
    name = (preset or "default").lower()
    if name not in preset_names(settings.world):
        known = ", ".join(preset_names(settings.world))
        raise GridplayError(f"{settings.world} has no preset {preset!r}; it has {known}.")
    return _layered(settings, _file("named").get(settings.world, {}).get(name, {}))


def _seeing(settings: Settings, sees: str) -> Settings:
    """With the defaults for what the blob is to see, or else those that they replaced."""
    if settings.kind != "blobs" or sees == settings["sees"]:
        return settings
    layers = _file("networks" if settings.uses_network else "tables")
    usual = defaults({"world": "blobs", "kind": "blobs"}, settings.agent)
    undone = {name: usual[name] for name in layers.get(f"blobs+{settings['sees']}", {})}
    return _layered(_layered(settings, undone), layers.get(f"blobs+{sees}", {}))


def _layered(settings: Settings, layer: Mapping[str, Any]) -> Settings:
    """One layer of defaults. ε-soft mirrors whatever the layer says about ε-greedy."""
    mirrored = {
        f"soft_{name}": round(1 - value, 12) if name in ("epsilon", "epsilon_end") else value
        for name, value in layer.items()
        if name.startswith("epsilon")
    }
    return changed(stretched(settings, layer.get("episodes")), {**mirrored, **layer})


def stretched(settings: Settings, episodes: int | None) -> Settings:
    """A run of another length, whose linear schedules cover the same share of it."""
    if episodes is None:
        return settings
    ends = [f"{name}_{part}" for name in SCHEDULED for part in ("from", "until")]
    scale = FIELDS["episodes"].parse(episodes) / settings.episodes
    moved = {end: min(round(settings[end] * scale), MOST_EPISODES) for end in ends}
    return changed(settings, {"episodes": episodes, **moved})


def as_asked(settings: Settings, asked: Mapping[str, Any]) -> Settings:
    """Apply values the way people mean them on a command line or in a lesson.

    `epsilon` is the chosen policy's ε and `alpha` the chosen agent's rate. A parameter given
    alone is held constant, and a part of a schedule given alone switches that schedule on.
    """
    values = {field_named(name).name: value for name, value in asked.items()}
    if "sees" in values:
        settings = _seeing(settings, FIELDS["sees"].parse(values["sees"]))
    chosen = changed(settings, {n: values[n] for n in ("agent", "policy") if n in values})
    values = {field_meant(name, chosen).name: value for name, value in values.items()}
    if "alpha" in values and "sample_average" in chosen.tags:
        values.setdefault("sample_average", False)
    for name in SCHEDULED:
        parts = {part for part in SCHEDULE_PARTS if f"{name}_{part}" in values}
        if "decay" in parts:
            values.setdefault(f"{name}_schedule", "exponential")
        elif "until" in parts or (parts and settings[f"{name}_schedule"] == "constant"):
            values.setdefault(f"{name}_schedule", "linear")
        elif name in values and not parts:
            values[f"{name}_schedule"] = "constant"
    return changed(stretched(settings, values.get("episodes")), values)
