"""Axes with numbers, for every chart."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.fonts import Face
from gridplay.app.views.legend import Key
from gridplay.app.views.numbers import plain
from gridplay.arrays import Array

Range = tuple[float, float]


def ticks(low: float, high: float, most: float) -> list[float]:
    """Round numbers from low to high: at most about `most`, and at least two."""
    power = 10.0 ** math.floor(math.log10((high - low) / max(most, 1)))
    found: list[float] = []
    for step in (10 * power, 5 * power, 2 * power, power, power / 2, power / 5):
        steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(steps) > most + 1 and len(found) >= 2:
            break
        found = [i * step for i in steps]
    return found if len(found) <= max(most + 1, 2) else [found[0], found[-1]]


def log_ticks(low: float, high: float, most: float) -> list[float]:
    """Powers of ten, with twos and fives if there is room; round numbers in a narrow range."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1,)):
        found = [d * 10.0**p for p in powers for d in digits if low <= d * 10.0**p <= high]
        if len(found) <= most + 1:
            break
    return (
        found[:: math.ceil(len(found) / (most + 1))] if len(found) > 1 else ticks(low, high, most)
    )


def span(*arrays: Iterable[float]) -> Range:
    """A range that holds all the finite values, with a little room."""
    values = np.concatenate([np.asarray(array, float).ravel() for array in arrays])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    room = (
        (high - low) * 0.06
        if high - low > 1e-4 * max(abs(high), 1e-6)
        else max(abs(high) * 0.1, 0.5)
    )
    return low - room, high + room


def tick_label(value: float) -> str:
    for size, letter in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return plain(value / size) + letter
    return plain(round(value, 9))


class End(NamedTuple):
    """Where a line ends, and what to call it."""

    x: float
    y: float
    label: str
    colour: str
    face: Face = "bold"


def beside_labels(canvas: Canvas, rect: FRect, ends: Iterable[End]) -> FRect:
    """What is left for a plot. The margin grows in strides, so that live numbers don't shake it."""
    widest = max((canvas.width_of(end.label, 12.5, end.face) for end in ends), default=0)
    return rect.move_to(width=rect.width - max(math.ceil((widest + 8) / 12) * 12, 84))


def _share(values: Array | float, limits: Range, log: bool) -> Array:
    """How far along an axis they lie. On a log axis, 0 and less are far off its low end."""
    values, (low, high) = np.asarray(values, float), limits
    if log:
        return np.log(np.maximum(values / low, 1e-9)) / math.log(high / low)
    return (values - low) / (high - low)


class Plot:
    """Maps data onto `area`. The axes' numbers go outside it, to the left and below."""

    LEFT, BELOW = 44, 18

    def __init__(
        self, canvas: Canvas, rect: FRect, x: Range, y: Range, *, knee: float = 0, log: str = ""
    ) -> None:
        """With a `knee`, x starts at 0 and is logarithmic beyond that. `log` names whole axes."""
        self.canvas, self.x, self.y, self.knee, self.log = canvas, x, y, knee, log
        self.area = FRect(
            rect.x + self.LEFT, rect.y, rect.width - self.LEFT, rect.height - self.BELOW
        )

    def at(self, x: Array | float, y: Array | float) -> Array:
        across = _share(x, self.x, "x" in self.log)
        if self.knee:
            across = np.log1p(np.asarray(x, float) / self.knee) / math.log1p(self.x[1] / self.knee)
        up = np.clip(_share(y, self.y, "y" in self.log), -1, 2)
        places = self.area.left + across * self.area.width, self.area.bottom - up * self.area.height
        return np.stack(np.broadcast_arrays(*places), axis=-1)

    def axes(
        self, grid: bool = True, whole_x: bool = True, y_label: Callable[[float], str] = tick_label
    ) -> None:
        canvas, area, muted = self.canvas, self.area, self.canvas.theme.muted
        for value in (log_ticks if "y" in self.log else ticks)(*self.y, min(area.height / 26, 7)):
            y = self.at(0, value)[1]
            if grid:
                canvas.rule(area.left, area.right, y, canvas.theme.track)
            at = area.left - 6, min(y, area.bottom - 5)
            canvas.text(y_label(value), at, 12, muted, anchor="midright", width=self.LEFT - 4)
        free = math.inf  # from the right, leaving out any that would collide
        for value in reversed(self._x_ticks(whole_x)):
            label = tick_label(value)
            half = canvas.width_of(label, 12) / 2
            x = min(self.at(value, 0)[0], area.right + 6 - half)
            if x + half + 6 < free:
                free = canvas.text(label, (x, area.bottom + 2), 12, muted, anchor="midtop").left

    def _x_ticks(self, whole: bool) -> list[float]:
        if self.knee:
            powers = (10**power for power in range(10))
            return [0, *(p for p in powers if self.knee / 2 <= p < self.x[1]), self.x[1]]
        spaced = log_ticks if "x" in self.log else ticks
        found = spaced(*self.x, self.area.width / (90 if whole else 52))
        return [value for value in found if not whole or value == round(value)]

    def name_x(self, name: str) -> None:
        """In the margin to the right of the axis's numbers."""
        at = self.area.right + 14, self.area.bottom + 2
        self.canvas.text(name, at, 12, self.canvas.theme.muted, anchor="topleft")

    def name_lines(self, ends: Sequence["End"]) -> None:
        """Each label goes where its line ends, moved up or down as far as keeps them apart."""
        area, height = self.area, 16
        placed = sorted(((self.at(e.x, e.y), e) for e in ends), key=lambda pair: pair[0][1])
        ys = [max(at[1], area.top + 2) for at, _ in placed]
        for i in range(1, len(ys)):
            ys[i] = max(ys[i], ys[i - 1] + height)
        for i in reversed(range(len(ys))):
            ys[i] = min(ys[i], ys[i + 1] - height if i + 1 < len(ys) else area.bottom - 6)
        for y, ((x, _), end) in zip(ys, placed, strict=True):
            room = FRect(x + 6, y - 7, self.canvas.width_of(end.label, 12.5, end.face) + 4, 14)
            self.canvas.fill(room, self.canvas.theme.card)
            self.canvas.text(end.label, (x + 8, y), 12.5, end.colour, end.face)

    def name_above(self, ends: Sequence["End"]) -> None:
        """Lines that leave by the top are named there, moved right as far as keeps them apart."""
        canvas, free, lead = self.canvas, self.area.left - 20, None
        for end in sorted(ends, key=lambda end: end.x):
            # As in “n = 512  256  128”, where there is little room.
            name, _, value = end.label.rpartition(" = ")
            x, crowded = self.at(end.x, end.y)[0], name == lead
            crowded &= x - canvas.width_of(end.label, 12.5, end.face) / 2 < free
            label, lead = value if crowded else end.label, name
            at = max(x - canvas.width_of(label, 12.5, end.face) / 2, free), self.area.top - 10
            free = canvas.text(label, at, 12.5, end.colour, end.face).right + 7

    def line(self, x: Array, y: Array, colour: str, width: float = 2, dashed: bool = False) -> None:
        points = self.at(x, y)[np.isfinite(y)]
        with self.canvas.clipped(self.area.inflate(4, 4)):
            if len(points) == 1:
                self.canvas.shapes("dot", points, 5, colour)
            elif len(points):
                (self.canvas.dashes if dashed else self.canvas.line)(points, colour, width)

    def level(self, y: float, colour: str) -> None:
        self.line(np.array(self.x), np.array([y, y]), colour, 1.5, dashed=True)

    def band(self, x: Array, low: Array, high: Array, colour: str, opacity: float = 1) -> None:
        known = np.isfinite(low) & np.isfinite(high)
        outline = np.concatenate([self.at(x, high)[known], self.at(x, low)[known][::-1]])
        with self.canvas.clipped(self.area):
            self.canvas.polygon(outline, colour, opacity)


# Series differ in shape as well as in colour.
MARKERS = ("dot", "square", "diamond", "arrow", "star", "cross", "ring", "burst")


def series(plot: Plot, index: int, x: Array, y: Array) -> None:
    shape, colour, _ = marker(plot.canvas, index)
    plot.line(x, y, colour, 2 if len(x) <= 400 else 1.25)
    every = max(len(x) // 6, 1)
    places = plot.at(x, y)[np.isfinite(y)][(index * every // 4) % every :: every]
    with plot.canvas.clipped(plot.area.inflate(8, 8)):
        plot.canvas.shapes(shape, places, 9, colour)


def marker(canvas: Canvas, index: int, label: str = "") -> Key:
    return Key(MARKERS[index % len(MARKERS)], canvas.theme.series_colour(index), label)


def series_key(canvas: Canvas, labels: Iterable[str]) -> list[Key]:
    return [marker(canvas, index, label) for index, label in enumerate(labels)]
