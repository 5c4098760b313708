"""The learning curve, and one state's Q-values over time."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_top
from gridplay.app.views import numbers
from gridplay.app.views.plot import End, Plot, Range, beside_labels, series, span
from gridplay.arrays import Array
from gridplay.session.messages import Chart, Probe
from gridplay.training.curves import knee_of

TITLES = {
    "return": "Return per episode",
    "steps": "Steps per episode",
    "loss": "Loss",
    "error": "RMS error",
}


def summary(canvas: Canvas, chart: Chart, episodes: int, width: float) -> str:
    """The headline figures, with as many of them as fit."""
    parts = {"episode": f"episode {episodes:,}"}
    if chart.measure == "steps":
        means = (f"mean {numbers.score(mean)} steps" for mean in chart.curve.mean[-1:])
        return " · ".join([*parts.values(), *means])
    if chart.measure == "error":
        errors = (f"RMS error {numbers.brief(error)}" for error in chart.curve.mean[-1:])
        return " · ".join([*parts.values(), *errors])
    if score := chart.score:
        played = numbers.with_margin(score) + numbers.in_steps(score)
        parts["greedy"] = f"{chart.score_name} score {played}"
    if random := chart.random:
        parts["random"] = f"random {numbers.score(random.mean_return)}{numbers.in_steps(random)}"
    if chart.optimum is not None:
        parts["optimum"] = f"optimum {'about ' * chart.approximate}{numbers.score(chart.optimum)}"
    for spare in ("random", "optimum", "episode"):
        if canvas.width_of(" · ".join(parts.values()), 13.5) > width:
            parts.pop(spare, None)
    return " · ".join(parts.values())


Lines = Sequence[tuple[Array, Array]]


def _first_change(episodes: Array, values: Array, y: Range) -> float:
    """The episode at which a line is first both on the chart and away from where it began."""
    moved = np.abs(values - values[0]) > 0.02 * (y[1] - y[0])
    return float(episodes[np.argmax(moved & (values >= y[0]) & (values <= y[1]))])


def episode_plot(
    canvas: Canvas, rect: FRect, planned: int, y: Range, ends: list[End], lines: Lines = ()
) -> Plot:
    """The episodes before any of the `lines` shows a change get little of the axis."""
    first = min((max(_first_change(*line, y), 1) for line in lines if len(line[0])), default=1)
    knee = max(
        knee_of(planned), 4.0 ** math.floor(math.log(first, 4)) / 2
    )  # in strides, to hold still
    plot = Plot(canvas, beside_labels(canvas, rect, ends), (0, planned), y, knee=knee)
    plot.axes()
    plot.name_x("episode")
    return plot


def focus(lines: Lines, levels: Sequence[float] = ()) -> Range:
    """A range for these (episodes, values). A line's first bad episodes may run off it."""
    lines = [(x, y) for x, y in lines if len(x)]
    late = [usual(y[x >= x[-1] / 20]) for x, y in lines]
    low, high = span(levels, *late)
    whole = span(levels, *(y for _, y in lines))
    reach = max(high - low, 0.5 * max(abs(low), abs(high)))  # or a flat line's noise would fill it
    if whole[1] - whole[0] <= 2.2 * reach:
        return whole
    early = np.concatenate([y for _, y in lines]).clip(low - 0.6 * reach, high + 0.6 * reach)
    return min(low, early.min()), max(high, early.max())


def best_end(canvas: Canvas, planned: float, optimum: float, about: bool = False) -> End:
    label = f"best {'≈ ' * about}{numbers.short(optimum)}"
    return End(planned, optimum, label, canvas.theme.text, "regular")


def draw_chart(canvas: Canvas, rect: FRect, chart: Chart) -> Plot:
    if chart.measure == "loss":
        return _draw_loss(canvas, rect, chart)
    if chart.measure == "error":
        return _draw_error(canvas, rect, chart)
    theme, curve, former, returns = (
        canvas.theme,
        chart.curve,
        chart.former,
        chart.measure == "return",
    )
    scores = np.array(chart.scores if returns else []).reshape(-1, 2)
    others = np.array(chart.other_rules if returns else []).reshape(-1, 2)
    optimum = [chart.optimum] if returns and chart.optimum is not None else []
    ends = [best_end(canvas, chart.planned, level, chart.approximate) for level in optimum]
    lines = [(curve.episodes, curve.mean), *([former[:2]] if former else [])]
    for (x, y), label, colour in zip(
        lines, ("training", "before"), (theme.accent, theme.muted), strict=False
    ):
        ends += [End(x[-1], y[-1], label, colour)] if len(x) else []
    if len(scores) and len(curve.mean):
        ends.append(End(scores[-1, 0], scores[-1, 1], chart.score_name, theme.reward))
    blank = [] if len(curve.mean) else [0] if returns else [1, 10]
    # A greedy policy that walks in circles scores far below the rest, so only the best count.
    greedy = [*scores[-1:, 1], *np.sort(scores[:, 1])[-1:], *others[-1:, 1]]
    y_range = focus(lines, [*optimum, *blank, *greedy])
    plot = episode_plot(canvas, rect, chart.planned, y_range, ends, lines)
    if chart.window:
        plot.band(curve.episodes, curve.low, curve.high, theme.band)
    _draw_marks(plot, chart)
    if former:
        plot.line(former.episodes, former.mean, theme.muted, 1)
    for level in optimum:
        plot.level(level, theme.text)
    plot.line(curve.episodes, curve.mean, theme.accent, 2.5)
    with canvas.clipped(plot.area.inflate(8, 8)):
        for points, colour in ((others, theme.muted), (scores, theme.reward)):
            shown = points[:: max(1, len(points) // 100)]
            canvas.shapes("diamond", plot.at(shown[:, 0], shown[:, 1]), 8, colour)
    plot.name_lines(ends)
    return plot


def usual(values: Array) -> Array:
    """The values without any that lie far beyond the rest."""
    if len(values) < 20:
        return values
    ordered = np.sort(values)
    low, high = ordered[len(values) // 30], ordered[-1 - len(values) // 30]
    reach = max(high - low, 0.5 * abs(low))
    return np.clip(values, low - reach, high + reach)


def _draw_loss(canvas: Canvas, rect: FRect, chart: Chart) -> Plot:
    logs = np.log10(np.maximum(chart.curve.mean, 1e-12))
    planned = chart.planned
    plot = Plot(
        canvas, beside_labels(canvas, rect, []), (0, planned), span(logs), knee=knee_of(planned)
    )
    plot.name_x("episode")
    plot.axes(y_label=lambda power: numbers.count(float(f"{10**power:.2g}")))
    _draw_marks(plot, chart)
    plot.line(chart.curve.episodes, logs, canvas.theme.accent, 1.5)
    return plot


def _draw_error(canvas: Canvas, rect: FRect, chart: Chart) -> Plot:
    episodes, errors, *_ = chart.curve
    plot = episode_plot(canvas, rect, chart.planned, (0, span([0], errors)[1]), [])
    _draw_marks(plot, chart)
    plot.line(episodes, errors, canvas.theme.accent, 2.5)
    return plot


def _draw_marks(plot: Plot, chart: Chart) -> None:
    canvas, area = plot.canvas, plot.area
    clear = area.bottom - 9 if chart.measure == "return" else area.top + 9  # away from the curve
    free = area.right  # labels are placed from the latest back, and left out where they'd collide
    for episode, marks in itertools.groupby(reversed(chart.marks), lambda mark: mark.episode):
        x, text = plot.at(episode, 0)[0], ", ".join([mark.text for mark in marks][::-1])
        canvas.dashes([(x, area.top), (x, area.bottom)], canvas.theme.muted, 1, 3)
        width = canvas.width_of(text, 11.5) + 8
        left = x if x + width <= free else x - width if x <= free else None
        if left is not None and left >= area.left:
            canvas.text(text, (left + 4, clear), 11.5, canvas.theme.muted)
            free = left


def draw_titled_chart(canvas: Canvas, rect: FRect, chart: Chart) -> None:
    """The chart with its title, for a picture or a movie."""
    rect = rect.copy()
    row = cut_top(rect, 26)
    title = canvas.text(TITLES[chart.measure], row.midleft, 15, face="bold")
    done = int(chart.curve.episodes[-1]) if len(chart.curve.episodes) else 0
    room = row.width - title.width - 12
    canvas.text(
        summary(canvas, chart, done, room), row.midright, 13.5, anchor="midright", width=room
    )
    cut_top(rect, 8)
    draw_chart(canvas, rect, chart)


def draw_titled_probe(
    canvas: Canvas,
    rect: FRect,
    probe: Probe,
    planned: int,
    actions: Sequence[str],
    quantity: str = "Q",
) -> Plot:
    row, legal = cut_top(rect, 26, 8), np.flatnonzero(np.isfinite(probe.q[-1]))[:9]
    if quantity == "V":
        actions, legal = ["V"] * len(actions), legal[:1]
    canvas.text(f"This state's {quantity} over time", row.midleft, 15, face="bold")
    ends = [
        End(probe.episodes[-1], probe.q[-1, a], actions[a][:16], canvas.theme.series_colour(index))
        for index, a in enumerate(legal)
    ]
    plot = episode_plot(canvas, rect, planned, span(probe.q), ends)
    for index, action in enumerate(legal):
        series(plot, index, probe.episodes, probe.q[:, action])
    plot.name_lines(ends[: int(plot.area.height / 16)])
    return plot
