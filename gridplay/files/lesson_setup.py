"""A lesson page's set-up: reading it from `name: value` lines, and writing it back."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from gridplay.errors import GridplayError
from gridplay.settings import FIELDS, Settings, differences, field_named
from gridplay.settings.command import fewest_settings
from gridplay.settings.fields import discards_learning
from gridplay.settings.presets import as_asked, defaults
from gridplay.settings.showing import Control, Layer, Measure, Screen, Speed
from gridplay.training.compare_arms import arms_for
from gridplay.worlds.catalog import TITLES, describe, describe_text, make_world, redescribe

CHOICES = {
    "screen": tuple(screen for screen in get_args(Screen) if screen != "lessons"),
    "steer": get_args(Control),
    "view": get_args(Layer),
    "speed": get_args(Speed),
    "chart": get_args(Measure),
    "trained": ("yes", "no"),
}
OTHERS = ("world", "map", "preset", "controls", "compare", "seeds")


@dataclass(frozen=True)
class Setup:
    settings: Settings
    # Pages with the same number share one run; a page that names a world starts the next.
    run: int = 0
    changes: dict[str, Any] = field(default_factory=dict)  # to the run of the page before
    screen: Screen = "train"
    steer: Control = "player"
    view: Layer = "values"
    speed: Speed = "fast"
    chart: Measure = "return"
    trained: bool = False
    controls: tuple[str, ...] = ()
    compare: tuple[str, list[Any]] | None = None
    seeds: int = 10


class SetupReader:
    """Collects a page's lines. `line` is the one at fault when it raises."""

    def __init__(self, folder: Path, before: Setup | None) -> None:
        self.folder, self.before, self.line = folder, before, 0
        self._entries: dict[str, tuple[int, str]] = {}
        self._map: list[str] = []

    @staticmethod
    def knows(name: str) -> bool:
        return name in CHOICES or name in OTHERS or name in FIELDS

    def add(self, line: int, name: str, value: str) -> None:
        self.line = line
        if name == "map":
            self._map.append(value)
        elif name not in CHOICES and name not in OTHERS and field_named(name).about.group is None:
            raise GridplayError(f"a lesson cannot set {name}; name a world instead.")
        self._entries.setdefault(name, (line, value.strip()))

    def _take(self, name: str) -> str | None:
        self.line, value = self._entries.pop(name, (self.line, None))
        return value

    def finish(self) -> Setup:
        shown: dict[str, Any] = {}
        for name, choices in CHOICES.items():
            if (word := self._take(name)) is not None:
                if word.lower() not in choices:
                    raise GridplayError(f"{name} must be one of {', '.join(choices)}.")
                shown[name] = word.lower() == "yes" if name == "trained" else word.lower()
        names = _listed(self._take("controls") or "")
        shown["controls"] = tuple(f.name for f in map(field_named, names) if f.about.group)
        if (seeds := self._take("seeds")) is not None:
            if not re.fullmatch(r"[1-9]\d{0,3}", seeds, re.ASCII):
                raise GridplayError("seeds must be a whole number from 1 to 9999.")
            shown["seeds"] = int(seeds)
        compare_line, compare = self._entries.pop("compare", (0, None))
        setup = replace(self._run(), **shown)
        if compare is None:
            return setup
        self.line, (name, _, values) = compare_line, compare.partition("=")
        varied = field_named(name)
        parsed = [varied.parse(value, setup.settings.kind) for value in _listed(values)]
        if not 1 <= len(arms_for(setup.settings, varied.name, parsed)) <= 6:
            raise GridplayError(
                "compare takes up to six values, as in “compare: agent = q, sarsa”."
            )
        return replace(setup, screen="compare", compare=(varied.name, parsed))

    def _run(self) -> Setup:
        world, before = self._world(), self.before
        preset = self._take("preset")
        if world:
            self.line, agent = self._entries.get("agent", (self.line, "q"))
            base = defaults(world, agent, preset)
        elif before and preset is None:
            base = before.settings
        else:
            raise GridplayError("this page needs a world, as in “world: blobs”.")
        asked = {}
        for name in list(self._entries):
            asked[name] = field_named(name).parse(self._take(name), base.kind)
        settings = as_asked(base, asked)
        make_world(settings)
        if before and not world and not discards_learning(base, settings):
            return Setup(settings, before.run, differences(base, settings))
        return Setup(settings, before.run + 1 if before else 0)

    def _world(self) -> dict[str, Any] | None:
        name = self._take("world")
        if self._take("map") is not None:
            return describe_text(name or "map", "\n".join(self._map))
        beside = name and name.lower() not in TITLES and "." in name
        return describe(str(self.folder / name) if beside else name) if name else None


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;]", text) if part.strip()]


def page_text(setup: Setup) -> str:
    """A page that reads back as this set-up, with placeholders for the teacher's words."""
    settings = setup.settings
    lines = ["# New page", f"world: {settings.world}"]
    world = redescribe(settings)
    if settings.source and not (settings.world in TITLES and describe(settings.world) == world):
        world = describe_text(settings.world, settings.source)
        lines += [f"map: {line}" for line in settings.source.splitlines()]
    asked = fewest_settings(settings, world, "default")
    lines += [f"{name}: {value}" for name, value in asked.items()]
    lines += [f"{name}: {getattr(setup, name)}" for name in CHOICES if name != "trained"]
    if setup.compare:
        name, values = setup.compare
        shown = ", ".join(FIELDS[name].shown(value) for value in values)
        lines += [f"compare: {name} = {shown}", f"seeds: {setup.seeds}"]
    lines += ["", "Write the explanation here.", "", "try: Run it to the end.", "check: finished"]
    return "\n".join(lines) + "\n"
