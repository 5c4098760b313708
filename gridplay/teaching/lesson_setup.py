"""A lesson page's set-up: reading it from `name: value` lines, and writing it back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, get_args

from gridplay.errors import GridplayError
from gridplay.settings import FIELDS, Field, Settings, differences, field_named
from gridplay.settings.fields import discards_learning, field_meant
from gridplay.settings.presets import GIVEN, as_asked
from gridplay.settings.showing import MOST_LANES, Control, Layer, Measure, Screen, Solving, Speed
from gridplay.teaching.lesson_figure import (
    FIGURE_WORDS,
    REPEATED,
    figure_lines,
    read_figure,
    varied_in,
)
from gridplay.teaching.lesson_lines import Line, blaming
from gridplay.teaching.lesson_sweeps import SWEEP_WORDS, read_sweeps, sweep_lines
from gridplay.training.adjust import followed, with_agent
from gridplay.training.command import fewest_settings
from gridplay.training.compare_arms import arms_of, parsed
from gridplay.training.figure import Figure, Varied, listed
from gridplay.worlds.catalog import (
    TITLES,
    defaults,
    describe,
    describe_text,
    make_world,
    redescribe,
)

CHOICES = {
    "screen": tuple(screen for screen in get_args(Screen) if screen != "lessons"),
    "steer": get_args(Control),
    "view": get_args(Layer),
    "speed": get_args(Speed),
    "chart": get_args(Measure),
    "trained": ("yes", "no"),
    "stages": ("yes", "no"),
}
# With the settings' names, these are all that a set-up line can start with.
WORDS: tuple[str, ...] = ("world", "map", "preset", "controls", "race", "probe", "figure", *CHOICES)
WORDS += (*FIGURE_WORDS, *SWEEP_WORDS)

Entries = dict[str, Line]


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
    stages: bool = False
    controls: tuple[str, ...] = ()
    compare: Figure | None = None
    race: Varied | None = None
    figure: str = ""  # its name in the gallery
    probe: int | None = None
    solve: Solving | None = None
    sweeps: tuple[int | None, ...] = ()
    improve_after: int | None = None

    @property
    def arms(self) -> int:
        """How many lines it draws."""
        return len(self.compare.lines() if self.compare else self.race[1] if self.race else ())


def read_setup(lines: Sequence[Line], folder: Path, before: Setup | None) -> Setup:
    entries = _by_name(lines)
    if world := _world(entries, folder):
        setup = Setup(_fresh_settings(entries, world), before.run + 1 if before else 0)
    elif before and "preset" not in entries:
        setup = _carried_on(entries, before)
    else:
        raise GridplayError("this page needs a world, as in “world: blobs”.")
    make_world(setup.settings)
    for name, line in entries.items():
        if name in (*CHOICES, "controls", "race", "probe", "figure"):
            with blaming(line):
                setup = replace(setup, **{name: _shown(name, line.value, setup.settings)})
    held = frozenset(field_meant(name, setup.settings).name for name in entries.keys() - set(WORDS))
    if figure := read_figure(lines, setup.settings, held):
        # With `chart: steps` it is still the return that is measured, for the page's checks.
        lengths = setup.chart == "steps" and figure.measure in (None, "return")
        setup = replace(setup, compare=replace(figure, lengths=lengths))
    return _with_screen(replace(setup, **read_sweeps(entries, setup.settings)), entries)


def _by_name(lines: Sequence[Line]) -> Entries:
    """A map's lines become one entry, with the number of the first."""
    entries: Entries = {}
    for line in lines:
        with blaming(line):
            if line.name not in WORDS:
                _setting(line.name)
            if line.name in entries and line.name not in ("map", *REPEATED):
                raise GridplayError(f"this page sets {line.name} twice; remove one of the two.")
        entries.setdefault(line.name, line)
    if rows := [line.value for line in lines if line.name == "map"]:
        entries["map"] = entries["map"]._replace(value="\n".join(rows) + "\n")
    return entries


def _setting(name: str) -> Field:
    setting = field_named(name)
    if setting.about.group is None:
        raise GridplayError(f"{setting.name} comes with the world; name a world instead.")
    return setting


def _world(entries: Entries, folder: Path) -> dict[str, Any] | None:
    named = entries.get("world")
    if drawn := entries.get("map"):
        with blaming(drawn):
            return describe_text(named.value if named else "map", drawn.value)
    if named is None:
        return None
    with blaming(named):
        if PureWindowsPath(named.value).anchor:
            raise GridplayError("put the world's file beside the lesson, and give only its name.")
        return describe(str(folder / named.value) if "." in named.value else named.value)


def _asked(entries: Entries, kind: str) -> dict[str, Any]:
    asked = {}
    for name, line in entries.items():
        if name not in WORDS:
            with blaming(line):
                asked[name] = FIELDS[name].parse(line.value, kind)
    return asked


def _fresh_settings(entries: Entries, world: dict[str, Any]) -> Settings:
    asked = _asked(entries, world["kind"])
    base = defaults(world, asked.get("agent"), None, asked)
    if preset := entries.get("preset"):
        with blaming(preset):
            base = defaults(world, base.agent, preset.value, asked)
    return as_asked(base, asked)


def _carried_on(entries: Entries, before: Setup) -> Setup:
    old, asked = before.settings, _asked(entries, before.settings.kind)
    start = with_agent(old, asked["agent"]) if "agent" in asked else old
    settings = as_asked(start, asked)
    if discards_learning(old, settings):
        task = {name: value for name, value in asked.items() if name in GIVEN}
        return Setup(as_asked(followed(start, task), asked), before.run + 1)
    # What the page names is set even if it is no change, for the class may have moved it since.
    names = {*differences(old, settings), *(field_meant(name, settings).name for name in asked)}
    return Setup(settings, before.run, {name: settings[name] for name in sorted(names)})


def _shown(name: str, text: str, settings: Settings) -> Any:
    """The value of a line that is about the screen, not the run."""
    if name == "controls":
        return tuple(dict.fromkeys(_setting(control).name for control in listed(text)))
    if name == "figure":
        return ("Figure " * text[:1].isdigit() + text[:1].upper() + text[1:])[:40]
    if name == "race":
        if not 2 <= len(listed(text.partition("=")[2])) <= MOST_LANES:
            raise GridplayError(
                f"a race has 2 to {MOST_LANES} values, as in “race: agent = q, sarsa”."
            )
        figure = parsed(Figure((varied_in(text, settings),)), settings.kind)
        arms_of(settings, figure)  # refuses what cannot be compared
        return figure.vary[0]
    if name == "probe":
        states = make_world(settings).rows
        if not re.fullmatch(r"[0-9]{1,12}", text) or int(text) >= states:
            raise GridplayError(f"probe must be a state's number, from 0 to {states - 1}.")
        return int(text)
    if text.lower() not in CHOICES[name]:
        raise GridplayError(f"{name} must be one of {', '.join(CHOICES[name])}.")
    return text.lower() == "yes" if "yes" in CHOICES[name] else text.lower()


def _with_screen(setup: Setup, entries: Entries) -> Setup:
    """`compare`, `race` and `steer` each imply their screen."""
    if setup.compare and setup.race:
        with blaming(entries["race"]):
            raise GridplayError("a page either races or compares; move one to a page of its own.")
    if setup.race:
        return replace(setup, screen="race")
    if setup.compare:
        return replace(setup, screen="compare")
    if setup.screen in ("compare", "race"):
        with blaming(entries["screen"]):
            raise GridplayError(
                f"say what to {setup.screen}, as in “{setup.screen}: agent = q, sarsa”."
            )
    if "steer" in entries and "screen" not in entries:
        return replace(setup, screen="play")
    return setup


def setup_lines(setup: Setup) -> list[str]:
    """Lines that read back as this set-up, on any page of any lesson."""
    settings, name = setup.settings, " ".join(setup.settings.world.split())
    lines, world = [f"world: {name}"], redescribe(settings)
    if settings.source and not (name in TITLES and describe(name) == world):
        world = describe_text(name, settings.source)
        lines += [f"map: {row}".rstrip() for row in settings.source.splitlines()]
    asked = fewest_settings(settings, world, "default")
    held = setup.compare.held & FIELDS.keys() if setup.compare else set()
    asked = {name: FIELDS[name].shown(settings[name]) for name in sorted(held)} | asked
    lines += [f"{key}: {text}" for key, text in asked.items()]
    shown = ["screen", *["steer"] * (setup.screen == "play"), "view", "speed", "chart"]
    lines += [f"{word}: {getattr(setup, word)}" for word in shown]
    lines += ["trained: yes"] * setup.trained + ["stages: yes"] * setup.stages
    lines += sweep_lines(setup.solve, setup.sweeps, setup.improve_after)
    return lines + (figure_lines(setup.compare) if setup.compare else [])
