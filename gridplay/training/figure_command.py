"""The `gridplay compare` line that makes a figure again."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gridplay.errors import GridplayError
from gridplay.settings import FIELDS, Settings
from gridplay.settings.own import FILES, PREFIX, files_of
from gridplay.settings.presets import as_asked
from gridplay.training.command import fewest_settings, named_world, quoted
from gridplay.training.compare_arms import Arm, arms_of, parsed
from gridplay.training.figure import Figure, Group, figure_words, value_text
from gridplay.worlds.catalog import defaults, redescribe


def typed_command(world: str, asked: Mapping[str, Any], figure: Figure) -> str:
    """From a world that is already quoted, and the settings and figure as someone gave them."""
    words = [
        ("set", f"{name.removeprefix(PREFIX)}={value}")
        if name.startswith(PREFIX)
        else (name.rstrip("_").replace("_", "-"), value_text(name, value))
        for name, value in asked.items()
    ]
    words += [*figure_words(figure), *[("title", figure.title)] * bool(figure.title)]
    return f"gridplay compare {world}" + "".join(_flag(*word) for word in words)


def _flag(name: str, text: str) -> str:
    if name == "study":
        return " --study"
    return f" --{name}{'=' if text.startswith('-') else ' '}{quoted(text)}"


def figure_command(base: Settings, figure: Figure, file: Path | None = None) -> str:
    """The same from settings, however they were come by. `file` holds their map or matrix."""
    arms = arms_of(base, figure)
    base, name = named_world(base, file)
    world = redescribe(base)
    if not files_of(base) and (asked := _shared(base, world, figure, arms)) is not None:
        return typed_command(name, asked, figure)
    # No flags give every arm what it has, so each one says all of its settings.
    groups = []
    for line in figure.lines():
        own = _all_of(replace(arms[line.arms[0]].settings, world=base.world), world)
        settings = [(n, [v]) for n, v in own.items() if n not in ("seed", line.along)]
        groups.append(Group(line.cell.label, (*settings, *[(line.along, line.x)] * figure.study)))
    seed = {"seed": base.seed} if base.seed else {}
    return typed_command(name, seed, replace(figure, vary=(), groups=tuple(groups)))


def _shared(
    base: Settings, world: dict[str, Any], figure: Figure, arms: Sequence[Arm]
) -> dict[str, str] | None:
    """Flags that give these very arms, found by trying those of `base` and mending them."""
    users = [arm.settings for arm in arms]
    asked = {
        name: text
        for name, text in fewest_settings(base, world, "default").items()
        if name not in dict(figure.vary) and any(map(FIELDS[name].applies, users))
    }
    typed = parsed(replace(figure, held=frozenset()), base.kind)
    with contextlib.suppress(GridplayError):
        for _ in range(3):
            start = as_asked(defaults(world, asked.get("agent"), None, asked), asked)
            wrong = {
                name: field.shown(wanted[name])
                for wanted, (_, made) in zip(users, arms_of(start, typed, asked), strict=True)
                for name, field in FIELDS.items()
                if wanted[name] != made[name] and field.about.group and field.applies(wanted)
            }
            if not wrong:
                return asked
            if wrong.keys() & dict(figure.vary):
                break
            asked |= wrong
    return None


def _all_of(settings: Settings, world: dict[str, Any]) -> dict[str, Any]:
    own = {name: settings[name] for name in ("agent", "policy") if FIELDS[name].applies(settings)}
    own |= fewest_settings(settings, world, "default")
    own |= {role: settings[key] for role, key in FILES.items() if settings[key]}
    if settings.agent_file and settings.policy_file == settings.agent_file:
        del own["policy"]  # an agent's file brings its own
    return own | {name: v for name, v in settings.owned.items() if name.startswith(PREFIX)}
