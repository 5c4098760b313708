"""The arms of a comparison: the same settings with one of them varied."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.own.registry import title_of
from gridplay.settings import Settings, changed, field_named
from gridplay.settings.fields import check_applies
from gridplay.settings.own import FILES
from gridplay.settings.presets import as_asked
from gridplay.training.adjust import with_agent

MOST_ARMS = 400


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
    field, asked = field_named("agent" if setting == "network" else setting), asked or {}
    setting = setting if setting == "network" else field.name
    if field.name == "seed" or field.about.group is None:
        raise GridplayError(f"All arms share the {field.name}, so vary something else.")
    if len(values) > MOST_ARMS:
        raise GridplayError(f"A comparison takes at most {MOST_ARMS} values; give fewer.")
    arms = []
    for given in values:
        if isinstance(given, Mapping):  # the user's own code, as the settings that stand for it
            own, label = given, title_of(given[FILES[setting]])
        elif setting == "network":
            own, label = {"network_file": ""}, "built-in"
        else:
            value, name = (
                field.parse(given, base.kind),
                "" if setting in FILES else f"{field.flag[2:].removeprefix('set ')}=",
            )
            own, label = {field.name: value}, name + field.shown(value)
            own |= {"policy_file": ""} if field.name == "policy" else {}
        start = with_agent(base, own["agent"], preset) if setting == "agent" else base
        if "sees" in own:  # without its own defaults, so that nothing else differs
            start = changed(base, {"sees": own["sees"]})
        # A policy that was asked for holds for every agent, the user's too.
        kept = {"policy_file": ""} | dict(asked) if setting == "agent" and "policy" in asked else {}
        arms.append(Arm(label, as_asked(start, {**asked, **own, **kept})))
    if arms:
        check_applies([field.name, *asked], *(arm.settings for arm in arms))
    return arms
