"""The arms of a comparison: the same settings with some of them varied."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.own.registry import is_code
from gridplay.settings import FIELDS, Settings, changed, field_named
from gridplay.settings.fields import check_applies, policies_for, replaced
from gridplay.settings.own import FILES, PREFIX
from gridplay.settings.presets import as_asked
from gridplay.training.adjust import with_agent
from gridplay.training.figure import MOST_LINES, OWN, YOURS, Figure, Varied


class Arm(NamedTuple):
    label: str
    settings: Settings


def parsed(figure: Figure, kind: str) -> Figure:
    """With each setting under its own name, and each value read and checked. It runs no code."""

    def read(varied: Varied) -> Varied:
        name, values = varied
        if name == "network" and not any(isinstance(v, str) and is_code(v) for v in values):
            return name, list(values)
        field = field_named(name)
        if field.name == "seed" or field.about.group is None:
            raise GridplayError(f"All arms share the {field.name}, so vary something else.")
        own = field.name in FILES
        return field.name, [
            value if own and isinstance(value, Mapping) else field.parse(value, kind)
            for value in values
        ]

    groups = tuple(g._replace(settings=tuple(map(read, g.settings))) for g in figure.groups)
    return replace(figure, vary=tuple(map(read, figure.vary)), groups=groups)


def arms_of(
    base: Settings,
    figure: Figure,
    asked: Mapping[str, Any] | None = None,
    preset: str | None = None,
) -> list[Arm]:
    """The arms of a `parsed` figure. `asked` and `preset` are what `base` was made from."""
    asked, arms = asked or {}, []
    if figure.study and len(figure.lines()) > MOST_LINES:
        raise GridplayError(f"A study draws at most {MOST_LINES} lines; give fewer values.")
    for_agent = functools.cache(lambda agent: _with_agent(base, agent, preset, figure.held))
    for cell in figure.cells():
        own = _own_settings(cell.values)
        start = for_agent(own["agent"]) if "agent" in cell.values else base
        if cell.values.get(OWN, YOURS) != YOURS:
            start = built_in(start)
        if "agent" in cell.values and "policy" in asked and "policy" not in cell.values:
            # A policy that was asked for holds for every agent, the user's too.
            own |= {"policy": asked["policy"], "policy_file": asked.get("policy_file", "")}
        arms.append(Arm(cell.label, as_asked(start, {**asked, **own})))
    names = [name for name, _ in figure.varied if name != "network"]
    check_applies([*names, *asked], *(arm.settings for arm in arms))
    return arms


def arms_for(base: Settings, setting: str, values: Sequence[Any]) -> list[Arm]:
    """One arm for each value of one setting."""
    return arms_of(base, parsed(Figure(((setting, values),)), base.kind))


def built_in(settings: Settings) -> Settings:
    """The same with the built-in agent, policy and network in place of the user's."""
    declared = {name: None for name in settings.owned if name.startswith(PREFIX)}
    return replaced(settings, {**dict.fromkeys(FILES.values(), ""), **declared})


def _with_agent(base: Settings, agent: str, preset: str | None, held: frozenset[str]) -> Settings:
    start = with_agent(base, agent, preset)
    if start.uses_network != base.uses_network:
        return start
    unsuited = {"agent"} if base.policy in policies_for(start) else {"agent", "policy"}
    return changed(start, {n: base[n] for n in held - unsuited if FIELDS[n].applies(start)})


def _own_settings(values: Mapping[str, Any]) -> dict[str, Any]:
    """The user's code stands for several settings, and a built-in choice switches it off."""
    own: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, Mapping):
            own = {**value, **own} if name == "agent" else {**own, **value}
        elif name == "network":
            own["network_file"] = ""
        elif name != OWN:
            own |= {name: value} | ({FILES[name]: ""} if name in FILES else {})
    return own
