"""From settings back to the command line that gives them."""

import functools
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from gridplay.errors import GridplayError
from gridplay.files.maps.legend import OpenQuestion
from gridplay.settings.fields import FIELDS, changed
from gridplay.settings.own import FILES, PREFIX
from gridplay.settings.presets import GIVEN, as_asked, preset_names
from gridplay.settings.schema import Settings
from gridplay.training.adjust import exploring_again
from gridplay.worlds.catalog import TITLES, defaults, describe, redescribe


def command_for(settings: Settings, file: Path | None = None) -> str:
    """The shortest `gridplay train` line that gives every setting that counts in this run.

    `file` holds its map or matrix.
    """
    settings, name = named_world(settings, file)
    world = redescribe(settings)
    flags = min((_flags(settings, world, name) for name in preset_names(settings.world)), key=len)
    for role, key in FILES.items():
        # An agent's file brings its own policy, unless another is named.
        if settings[key] and not (role == "policy" and settings[key] == settings.agent_file):
            flags = re.sub(rf" --{role} \S+", "", flags) + f" --{role} {quoted(settings[key])}"
    if settings.agent_file and settings.policy_file == settings.agent_file:
        flags = re.sub(r" --policy \S+", "", flags)
    elif settings.agent_file and " --policy " not in flags:
        flags += f" --policy {settings.policy}"
    flags += "".join(
        f" --set {n.removeprefix(PREFIX)}={v!r}"
        for n, v in settings.owned.items()
        if n.startswith(PREFIX)
    )
    return f"gridplay train {name}{flags}"


def named_world(settings: Settings, file: Path | None) -> tuple[Settings, str]:
    """The settings with the world under the name that a command gives it, and those words."""
    if file:
        settings = changed(settings, {"world": file.name})
    elif settings.world in TITLES and not is_built_in(settings):
        raise GridplayError("A command cannot name a painted map; save the map and open it first.")
    name = f"./{settings.world}" if settings.world.startswith("-") else settings.world
    return settings, quoted(str(file or name)) + _reading(settings, file)


def command_to_train_on(settings: Settings, saved: Path) -> str:
    """The line that trains a saved run for as long again, exploring anew."""
    name = quoted(f"./{saved}" if str(saved).startswith("-") else str(saved))
    ends = exploring_again(settings)
    flags = "".join(f" {FIELDS[setting].flag} {end}" for setting, end in ends.items())
    return f"gridplay train --from {name} --out {name}{flags}"


def _reading(settings: Settings, file: Path | None) -> str:
    """A matrix of small whole numbers could be a maze. A map is kept in our own format."""
    try:
        if file and settings.kind == "matrix" and describe(str(file))["kind"] != "matrix":
            return " --as matrix"
    except OpenQuestion:
        return " --as matrix"
    return ""


def is_built_in(settings: Settings) -> bool:
    return (
        settings.world in TITLES and describe(settings.world).get("source", "") == settings.source
    )


def _flags(settings: Settings, world: dict[str, Any], preset: str) -> str:
    asked = fewest_settings(settings, world, preset)
    flags = "".join(f" {FIELDS[name].flag} {value}" for name, value in asked.items())
    return flags if preset == "default" else f" --preset {preset}{flags}"


def fewest_settings(settings: Settings, world: dict[str, Any], preset: str) -> dict[str, str]:
    """What to ask for: start from everything, and drop each one that makes no difference."""
    counting = [f.name for f in FIELDS.values() if f.about.group and f.applies(settings)]
    wanted = {name: settings[name] for name in counting}

    @functools.cache
    def start(agent: str | None, *given: tuple[str, Any]) -> Settings:
        return defaults(world, agent, preset, dict(given))

    def enough(asked: dict[str, Any]) -> bool:
        given = ((name, value) for name, value in asked.items() if name in GIVEN)
        result = as_asked(start(asked.get("agent"), *given), asked)
        return all(result[name] == value for name, value in wanted.items())

    asked, before = wanted, None
    while asked != before:
        before = asked
        for name in before:
            fewer = {other: value for other, value in asked.items() if other != name}
            asked = fewer if enough(fewer) else asked
    first = sorted(asked, key=lambda name: name != "agent")
    return {name: FIELDS[name].shown(asked[name]) for name in first}


def quoted(name: str) -> str:
    windows = sys.platform == "win32"
    # No quotes keep these as text in both of Windows's shells.
    if not name.isprintable() or (windows and re.search(r'["“”„%!$`]', name)):
        raise GridplayError(f"The name {name!r} is not safe in a command; rename the file.")
    if windows:
        return name if re.fullmatch(r"[\w.:/-]+", name) else f'"{name}"'
    return shlex.quote(name)
