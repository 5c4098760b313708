"""From what a user asks for to a full set of settings: defaults, presets and shorthands."""

import functools
import tomllib
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

from gridplay.declare import MOST_EPISODES
from gridplay.errors import GridplayError
from gridplay.folders import ASSETS
from gridplay.learners import LEARNERS
from gridplay.settings.derived.networks import network_defaults
from gridplay.settings.derived.tables import table_defaults
from gridplay.settings.derived.traits import Traits
from gridplay.settings.fields import FIELDS, OF_THE_WORLD, changed, field_meant, field_named
from gridplay.settings.owners import PARAMETER, SCHEDULE_PARTS
from gridplay.settings.schema import Settings

SCHEDULED = tuple(dict.fromkeys(PARAMETER.values()))
OF_THE_TASK = (*(name for name in OF_THE_WORLD if name != "walls_changed"), "gamma")
# The settings that the other defaults follow.
GIVEN = (*OF_THE_TASK, "episodes")
Values = tuple[tuple[str, Any], ...]


@functools.cache
def _file(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((ASSETS / "presets" / f"{name}.toml").read_text(encoding="utf-8"))


def preset_names(world: str) -> list[str]:
    return ["default", *_file("named").get(world, {})]


def usual_agent(world: str) -> str:
    return str(_file("textbook")["agents"].get(world, "q"))


def defaults_by(
    traits_of: Callable[[Settings], Traits | None],
    world: Mapping[str, Any],
    agent: str | None,
    preset: str | None,
    asked: Mapping[str, Any],
) -> Settings:
    """Derived values, under the learner's own, the textbook's, the preset's and those given."""
    fields = ((field_named(name), value) for name, value in asked.items())
    given = {f.name: f.parse(value, world["kind"]) for f, value in fields if f.name in GIVEN}
    agent = FIELDS["agent"].parse(agent or usual_agent(world["world"]))
    return _defaults(traits_of, tuple(world.items()), agent, preset, tuple(given.items()))


@functools.lru_cache(maxsize=64)  # changing agent or naming a command asks for the same ones often
def _defaults(
    traits_of: Callable[[Settings], Traits | None],
    described: Values,
    agent: str,
    preset: str | None,
    asked: Values,
) -> Settings:
    world, given = dict(described), dict(asked)
    plain = changed(Settings(), {**world, "agent": agent})
    learners = {} if plain.uses_network else LEARNERS[plain.agent].defaults
    fixed: list[Any] = [
        learners,
        *_textbook(plain, given),
        world,
        _preset(plain.world, preset),
        given,
    ]

    settings = functools.reduce(changed, fixed, plain)
    if traits := traits_of(settings):
        derive = network_defaults if settings.uses_network else table_defaults
        settings = _layered(settings, derive(traits, settings, ChainMap(*fixed)))
    return functools.reduce(_layered, fixed, settings)


def _textbook(plain: Settings, given: Mapping[str, Any]) -> list[dict[str, Any]]:
    scopes = list(dict.fromkeys([plain.kind, plain.world]))
    scopes += [f"{scope}+{plain.agent}" for scope in scopes]
    layers = [_file("textbook").get(scope, {}) for scope in scopes]
    if plain.uses_network or changed(plain, given)["slip"] != plain["slip"]:
        return [{n: v for n, v in layer.items() if n in OF_THE_TASK} for layer in layers]
    return layers


def _preset(world: str, name: str | None) -> dict[str, Any]:
    if (name or "default").lower() not in (known := preset_names(world)):
        raise GridplayError(f"{world} has no preset {name!r}; it has {', '.join(known)}.")
    return _file("named").get(world, {}).get((name or "").lower(), {})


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
