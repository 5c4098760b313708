"""The arms of a comparison: the same settings with one of them varied."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.settings import Settings, field_named
from gridplay.settings.fields import check_applies
from gridplay.settings.presets import as_asked
from gridplay.training.adjust import with_agent

MOST_ARMS = 20


class Arm(NamedTuple):
    label: str
    settings: Settings


def arms_for(
    base: Settings,
    setting: str,
    values: Sequence[Any],
    asked: Mapping[str, Any] | None = None,
    preset: str | None = None,
) -> list[Arm]:
    """One arm for each value. `asked` and `preset` are what `base` was made from, if known."""
    field, asked = field_named(setting), asked or {}
    if field.name == "seed" or field.about.group is None:
        raise GridplayError(f"All arms share the {field.name}, so vary something else.")
    if len(values) > MOST_ARMS:
        raise GridplayError(f"A comparison takes at most {MOST_ARMS} values; give fewer.")
    arms = []
    for given in values:
        value = field.parse(given, base.kind)
        start = with_agent(base, value, preset) if field.name == "agent" else base
        name = "" if field.name in ("agent", "policy") else f"{field.flag[2:]}="
        arms.append(Arm(name + field.shown(value), as_asked(start, {**asked, field.name: value})))
    if arms:
        check_applies([field.name, *asked], *(arm.settings for arm in arms))
    return arms
