"""What a comparison varies, measures and draws, as flags, lessons and the window all say it."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.own.registry import title_of
from gridplay.settings import FIELDS
from gridplay.settings.own import FILES

MOST_ARMS, MOST_LINES, MOST_VARIED = 400, 20, 2
LOG_AXES = ("x", "y", "xy")
OWN = "agent_file"  # varying it sets the user's code against the built-in
YOURS = "Your code"
ARM_EXAMPLE = "“Careful | agent=sarsa epsilon=0.05”"
_SETTING = re.compile(r"(?:^|[\s,;]+)((?:set:)?[A-Za-z_][\w-]*)\s*=\s*")

# A setting and its values.
Varied = tuple[str, Sequence[Any]]


class Group(NamedTuple):
    """Settings that go together: one arm, or one for each value where a setting has several."""

    label: str
    settings: tuple[Varied, ...]


class Cell(NamedTuple):
    """One arm: its group's label, all that it sets, and the settings that its name shows."""

    group: str
    values: dict[str, Any]
    named: tuple[str, ...]

    @property
    def label(self) -> str:
        """As the JSON and the CSV have it."""
        parts = [_part(name, self.values[name]) for name in self.named]
        return ", ".join(filter(None, [self.group, *parts]))


class Line(NamedTuple):
    """One line of the picture. In a study its arms lie `along` the values `x` of a setting."""

    cell: Cell
    arms: list[int]
    along: str = ""
    x: Sequence[float] = ()


@dataclass(frozen=True)
class Figure:
    """Its arms are every combination of a group and a value of each setting in `vary`."""

    vary: tuple[Varied, ...] = ()
    groups: tuple[Group, ...] = ()
    seeds: int = 10
    measure: str | None = None  # the world's usual one if None
    steps: int | None = None  # the length of a run, for a measure by step
    study: bool = False  # whether the last setting with several values goes along x
    log: str = ""
    y_range: tuple[float, float] | None = None
    title: str = ""
    lengths: bool = False  # draws the steps of the episodes whose return is measured
    # Settings that were chosen for all arms, so that no agent's own default replaces them.
    held: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def varied(self) -> list[Varied]:
        return [*(each for group in self.groups for each in group.settings), *self.vary]

    def cells(self) -> list[Cell]:
        self._check()
        cells = []
        for label, settings in self.groups or [Group("", ())]:
            named = [name for name, values in settings if len(values) > 1 or not label]
            named += [name for name, _ in self.vary]
            names, lists = [name for name, _ in (*settings, *self.vary)], (*settings, *self.vary)
            if self.study:
                named = _along_last(named, dict(lists))
            for values in itertools.product(*(values for _, values in lists)):
                cells.append(Cell(label, dict(zip(names, values, strict=True)), tuple(named)))
        return cells

    def lines(self) -> list[Line]:
        if not self.study:
            return [Line(cell, [arm]) for arm, cell in enumerate(self.cells())]
        lines: dict[object, Line] = {}
        for arm, cell in enumerate(cells := self.cells()):
            *named, along = cell.named
            rest = repr([item for item in cell.values.items() if item[0] != along])
            line = Line(cell._replace(named=tuple(named)), [], along)
            lines.setdefault((cell.group, along, rest), line).arms.append(arm)
        for line in lines.values():
            line.arms.sort(key=lambda arm, name=line.along: cells[arm].values[name])  # type: ignore[misc]
        return [
            line._replace(x=[cells[arm].values[line.along] for arm in line.arms])
            for line in lines.values()
        ]

    def _check(self) -> None:
        if not self.varied or not all(values for _, values in self.varied):
            raise GridplayError("Give a setting and its values to vary, as in alpha=0.1,0.5.")
        if len(self.vary) > MOST_VARIED:
            raise GridplayError("A comparison varies one or two settings; put others in its arms.")
        count = 0
        for group in self.groups or [Group("", ())]:
            names = [name for name, _ in (*group.settings, *self.vary)]
            if twice := next((name for name in names if names.count(name) > 1), None):
                raise GridplayError(f"An arm would get {twice} twice; give it only once.")
            count += math.prod(len(values) for _, values in (*group.settings, *self.vary))
        if count > (most := MOST_ARMS if self.study else MOST_LINES):
            raise GridplayError(
                f"A {'study' if self.study else 'comparison'} takes at most {most} arms, "
                f"not {count:,}; give fewer values."
            )


def _along_last(named: list[str], values: Mapping[str, Sequence[Any]]) -> list[str]:
    along = next((name for name in reversed(named) if len(values[name]) > 1), None)
    if along is None or not all(type(value) in (int, float) for value in values[along]):
        raise GridplayError(
            "A study puts the last varied setting along x, so give that one two or more numbers."
        )
    return [*(name for name in named if name != along), along]


def _part(name: str, value: Any) -> str:
    if isinstance(value, Mapping):  # the user's own code, as the settings that stand for it
        return title_of(value[FILES[name]])
    if name in (*FILES, OWN):
        return "built-in" if name == "network" else str(value)
    field = FIELDS[name]
    return f"{field.flag[2:].removeprefix('set ')}={field.shown(value)}"


# As text


def listed(text: str) -> list[str]:
    # Beside semicolons a comma is a decimal comma, and must not split 0,5 into 0 and 5.
    return [part.strip() for part in text.split(";" if ";" in text else ",") if part.strip()]


def read_varied(text: str) -> Varied:
    """From `alpha=0.1,0.5`. The name and the values are still as they were typed."""
    name, _, values = text.partition("=")
    return name.strip(), listed(values)


def read_group(text: str) -> Group:
    """From `Careful | agent=sarsa epsilon=0.05,0.1`. The label and its bar may be left out."""
    label, _, settings = text.rpartition("|")
    before, *pairs = _SETTING.split(settings)
    if before.strip() or not pairs:
        raise GridplayError(f"An arm is a label, a bar and its settings, as in {ARM_EXAMPLE}.")
    read = [
        (name, [values.strip()] if name in FIELDS and FIELDS[name].about.form else listed(values))
        for name, values in zip(pairs[::2], pairs[1::2], strict=True)
    ]
    return Group(" ".join(label.split())[:100], tuple(read))


def read_range(given: str | Sequence[float]) -> tuple[float, float]:
    try:
        parts = listed(given.replace("−", "-")) if isinstance(given, str) else given
        low, high = map(float, parts)
        if -1e12 < low < high - 1e-9 * max(abs(low), 1) < 1e12:
            return low, high
    except (TypeError, ValueError):
        pass
    raise GridplayError("The y range is a lower number and then a higher one, as in 0.2,0.6.")


def value_text(name: str, value: Any) -> str:
    value = value.item() if getattr(value, "ndim", None) == 0 else value  # as from np.linspace
    return FIELDS[name].shown(value) if name in FIELDS else str(value)


def varied_text(varied: Varied) -> str:
    name, values = varied
    return f"{name}={','.join(value_text(name, value) for value in values)}"


def group_text(group: Group) -> str:
    return f"{group.label} | " * bool(group.label) + " ".join(map(varied_text, group.settings))


def figure_words(figure: Figure) -> list[tuple[str, str]]:
    """The flags, which are also a lesson's words, that say all of a figure but its title."""
    words = [("arm", group_text(group)) for group in figure.groups]
    words += [("vary", varied_text(varied)) for varied in figure.vary]
    y_range = figure.y_range and ",".join(f"{end:.12g}" for end in figure.y_range)
    others = {"study": "yes" * figure.study, "measure": figure.measure, "steps": figure.steps}
    others |= {"seeds": figure.seeds, "log": figure.log, "y-range": y_range}
    return words + [(word, str(value)) for word, value in others.items() if value]
