"""One state's actions side by side: what each is thought to pay, and what it really does."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.shapes import Point
from gridplay.app.views import numbers
from gridplay.app.views.plot import Plot, Range, tick_label, ticks
from gridplay.arrays import Array


class Bars:
    """A slot for each action, over a common scale."""

    def __init__(self, canvas: Canvas, rect: FRect, names: Sequence[str], y: Range) -> None:
        self.canvas, self.count = canvas, len(names)
        self.plot = plot = Plot(canvas, rect, (-0.5, len(names) - 0.5), y)
        self.width, area, theme = plot.area.width / len(names), plot.area, canvas.theme
        for value in ticks(*y, min(area.height / 34, 7)):
            level = plot.at(0, value)[1]
            canvas.rule(area.left, area.right, level, theme.track if value else theme.muted)
            at = area.left - 6, min(level, area.bottom - 5)
            canvas.text(tick_label(value), at, 12, theme.muted, anchor="midright", width=40)
        roomy = max(canvas.width_of(name, 12.5) for name in names) < self.width - 4
        self.write([name if roomy else name.rpartition(" ")[2] for name in names], area.bottom + 10)

    def slot(self, index: int) -> FRect:
        area = self.plot.area
        return FRect(area.left + index * self.width, area.top, self.width, area.height)

    def index_at(self, point: Point) -> int | None:
        return next((i for i in range(self.count) if self.slot(i).collidepoint(point)), None)

    def write(self, texts: Sequence[str], y: float, colour: str | None = None) -> None:
        """A row of labels; only every few where they would collide."""
        canvas = self.canvas
        every = int(max(canvas.width_of(text, 12.5) + 3 for text in texts) // self.width) + 1
        for index in range(0, self.count, every):
            at = self.slot(index).centerx, y
            canvas.text(texts[index], at, 12.5, colour or canvas.theme.muted, anchor="center")

    def highlight(self, index: int) -> None:
        self.canvas.outline(self.slot(index).inflate(-2, 2), self.canvas.theme.this_state, 2, 6)

    def bars(self, values: Array, colour: str) -> None:
        for index in np.flatnonzero(np.isfinite(values)).tolist():
            (x, top), (_, zero) = self.plot.at(index, np.array([values[index], 0]))
            bar = FRect(0, min(top, zero), min(self.width * 0.3, 26), max(abs(top - zero), 2))
            self.canvas.fill(bar.move_to(centerx=x).clip(self.plot.area), colour)

    def numbers(self, values: Array, y: float, colour: str) -> None:
        """With as many decimals as there is room for, or not at all."""
        for decimals in (2, 1):
            texts = [numbers.brief(v, decimals) if np.isfinite(v) else "" for v in values]
            if max(self.canvas.width_of(text, 12.5) for text in texts) + 3 < self.width:
                self.write(texts, y, colour)
                return

    def levels(self, values: Array, colour: str, share: float = 0.7) -> None:
        for index in np.flatnonzero(np.isfinite(values)).tolist():
            ends = index + np.array([-0.5, 0.5]) * min(share, 70 / self.width)
            self.plot.line(ends, np.repeat(values[index], 2), colour, 2.5)

    def spreads(self, means: Array, noise: float, colour: str) -> None:
        """The bell curve that each action's rewards are drawn from."""
        z = np.linspace(-2.8, 2.8, 25)
        half = np.exp(-(z**2) / 2) * min(0.42, 40 / self.width)
        with self.canvas.clipped(self.plot.area):
            for index, mean in enumerate(means.tolist()):
                across, up = np.append(index - half, index + half), mean + noise * np.append(z, -z)
                self.canvas.polygon(self.plot.at(across, up), colour)
