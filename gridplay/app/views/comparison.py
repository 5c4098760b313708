"""A comparison's lines with their confidence bands, each named where it ends, and its table."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import columns, cut_bottom, cut_left, cut_top
from gridplay.app.views import numbers
from gridplay.app.views.chart import TITLES, best_end, focus
from gridplay.app.views.plot import (
    End,
    Plot,
    Range,
    beside_labels,
    marker,
    series,
    span,
    tick_label,
)
from gridplay.app.views.words import value_of
from gridplay.arrays import Array
from gridplay.settings import FIELDS
from gridplay.settings.own import FILES
from gridplay.training.figure import OWN, Cell
from gridplay.training.figure_results import Plotted

LONGEST_LABEL = 34
SYMBOLS = {"n_step": "n"}  # for a setting whose label does not end in its own
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Drawn(NamedTuple):
    number: int
    label: str
    x: Array
    y: Array
    low: Array
    high: Array


def label_of(cell: Cell) -> str:
    """An arm's name as a class would write it: “SARSA, α = 0.1”."""
    parts = [cell.group]
    for name, value in ((name, cell.values[name]) for name in cell.named):
        if name in ("network", OWN) or isinstance(value, Mapping):
            parts.append(Cell("", cell.values, (name,)).label)
            continue
        field = FIELDS[name]
        text, symbol = value_of(field, value), SYMBOLS.get(name, field.about.label.split()[-1])
        if isinstance(value, float) and 0 < value < 0.01 and math.log2(value).is_integer():
            text = "2" + f"{math.log2(value):.0f}".translate(_RAISED)
        lead = f"{symbol} = " if len(symbol) == 1 else f"{field.about.label} "
        parts.append(text if name in FILES else lead + text)
    return ", ".join(filter(None, parts))


def draw_comparison(canvas: Canvas, rect: FRect, plotted: Plotted) -> None:
    """The chart, over its table where that leaves it room."""
    rect, results = rect.copy(), plotted.results
    height = 18 if canvas.least or rect.height < 500 or len(results) > 4 else 25
    if not plotted.figure.study and height * (len(results) + 1) < 0.36 * rect.height:
        if remarks := " ".join(plotted.remarks(numbers.score)):
            canvas.label(cut_bottom(rect, 18, 2), remarks, 12.5, canvas.theme.muted)
        _draw_table(canvas, cut_bottom(rect, height * (len(results) + 1), 4), plotted, height)
    draw_figure(canvas, rect, plotted)


def draw_slide(canvas: Canvas, rect: FRect, plotted: Plotted) -> None:
    if plotted.figure.title:
        canvas.label(cut_top(rect, 28, 2), plotted.figure.title, 20, face="bold")
    draw_figure(canvas, rect, plotted)


def draw_figure(canvas: Canvas, rect: FRect, plotted: Plotted) -> None:
    theme, figure, results = canvas.theme, plotted.figure, plotted.results
    measure, lines = results[0].measure, figure.lines()
    every = (
        Drawn(i, label_of(line.cell), *(np.asarray(part, float) for part in plotted.points(line)))
        for i, line in enumerate(lines)
    )
    drawn = [line for line in every if np.isfinite(line.y).any()]
    log = "".join(a for a in figure.log if any((getattr(d, a) > 0).any() for d in drawn))
    if remark := _remark(drawn, figure.log if drawn and log != figure.log else ""):
        canvas.label(cut_bottom(rect, 18), remark, 12.5, theme.muted)
    # With two seeds the interval is so wide that it would flood the chart; the table has it.
    banded = not figure.lengths and all(arm.seeds > 2 for arm in results)
    _draw_heading(canvas, cut_top(rect, 24, 6), plotted, banded)

    returns = measure.name == "return" and not (figure.lengths or figure.study or "y" in log)
    optima = sorted({r.optimum for r in results if r.optimum is not None and returns})
    x_range, y_range = _x_range(plotted, drawn, log), _y_range(plotted, drawn, optima, log)
    ends = [best_end(canvas, x_range[1], optimum) for optimum in optima[-1:]]
    ends += [_end(line, y_range, theme.series_colour(line.number)) for line in drawn if line.label]
    if figure.study:
        along = " or ".join(dict.fromkeys(FIELDS[line.along].about.label for line in lines))
        canvas.label(cut_bottom(rect, 17), along, 12.5, theme.muted, anchor="center")
    above = [end for end in ends if end.y == y_range[1] and end.x < x_range[1]]
    ends = [end for end in ends if end not in above]
    cut_top(rect, 16 if above else 4)
    plot = Plot(canvas, beside_labels(canvas, rect, ends), x_range, y_range, log=log)
    plot.axes(whole_x=not figure.study, y_label=numbers.percent if measure.share else tick_label)
    if not figure.study:
        plot.name_x(measure.by)
    for line in drawn if banded else []:
        plot.band(line.x, line.low, line.high, theme.series_colour(line.number), 0.18)
    for optimum in optima:
        plot.level(optimum, theme.text)
    for line in drawn:
        series(plot, line.number, line.x, line.y)
    plot.name_lines(ends)
    plot.name_above(above)


def _draw_heading(canvas: Canvas, row: FRect, plotted: Plotted, banded: bool) -> None:
    figure, first = plotted.figure, plotted.results[0]
    name = TITLES["steps"] if figure.lengths else first.measure.label
    name = name[0].upper() + name[1:] + ", mean of the whole run" * figure.study
    cut_left(row, canvas.text(name, row.midleft, 15, face="bold", width=row.width).width, 14)
    seeds = sorted({arm.seeds for arm in plotted.results})
    count = " to ".join(f"{n:,}" for n in dict.fromkeys((seeds[0], seeds[-1])))
    about = {"0": "starting…", "1": "1 seed"}.get(count, f"mean of {count} seeds")
    for text in (about + ", with 95% confidence" * banded, about):
        if canvas.width_of(text, 12.5) <= row.width:
            canvas.label(row, text, 12.5, canvas.theme.muted, anchor="midright")
            break


def _log_span(values: Array, room: float) -> Range:
    values = values[np.isfinite(values) & (values > 0)]
    low, high = values.min(), values.max()
    stretch = (high / low) ** room if high > low else 2
    return low / stretch, high * stretch


def _x_range(plotted: Plotted, drawn: Sequence[Drawn], log: str) -> Range:
    lines = plotted.figure.lines() if plotted.figure.study else drawn
    values = np.concatenate([[], *(line.x for line in lines)])
    if "x" in log:
        return _log_span(values, 0)
    low = values.min() if plotted.figure.study else 0
    return low, high if (high := values.max(initial=low)) > low else low + 1


def _y_range(plotted: Plotted, drawn: Sequence[Drawn], optima: list[float], log: str) -> Range:
    figure, measure = plotted.figure, plotted.results[0].measure
    values = np.concatenate([[], *(line.y for line in drawn)])
    if figure.y_range and (figure.y_range[0] > 0 or "y" not in log):
        low, high = figure.y_range
        # A slider may have moved a line right out of it.
        if all(((line.y >= low) & (line.y <= high)).any() for line in drawn):
            return low, high
    if "y" in log:
        return _log_span(values, 0.05)
    if measure.share:
        return 0, 1
    if measure.name in ("return", "steps") and not figure.study:
        low, high = focus([(line.x, line.y) for line in drawn], optima)
    else:
        bands = [edge for line in drawn for edge in (line.low, line.high)]
        narrow = figure.study and all(arm.seeds > 2 for arm in plotted.results)
        low, high = span(values, *bands * narrow, [] if figure.study else [0])
    return max(low, 0) if len(values) and values.min() >= 0 < high else low, high


def _end(line: Drawn, y_range: Range, colour: str) -> End:
    """Where a line stops, or else where it leaves the picture for the last time."""
    known = np.isfinite(line.y)
    x, y = line.x[known], line.y[known]
    last = max(np.flatnonzero((y >= y_range[0]) & (y <= y_range[1])), default=len(y) - 1)
    label = line.label[: LONGEST_LABEL - 1] + "…" if line.label[LONGEST_LABEL:] else line.label
    if last == len(y) - 1:
        return End(x[last], y[last], label, colour)
    edge = float(np.clip(y[last + 1], *y_range))
    share = (edge - y[last]) / (y[last + 1] - y[last])
    return End(x[last] + share * (x[last + 1] - x[last]), edge, label, colour)


def _draw_table(canvas: Canvas, rect: FRect, plotted: Plotted, height: float) -> None:
    theme, size = canvas.theme, min(14, height * 0.7)
    measure = plotted.results[0].measure

    def text(value: float) -> str:
        if measure.share or measure.name == "error":
            return f"{value:.1%}" if measure.share else f"{value:.3f}"
        return numbers.score(value)

    def estimate(mean: float, margin: float) -> str:
        return text(mean) + ("" if math.isnan(margin) else f" ± {text(margin)}")

    labels = ["", *(label_of(cell) for cell in plotted.figure.cells())]
    for index, (label, cells) in enumerate(zip(labels, plotted.table(estimate), strict=True)):
        line, colour = cut_top(rect, height), theme.text if index else theme.muted
        canvas.rule(line.left, line.right, line.bottom - 1, theme.track)
        first = cut_left(line, line.width * 0.22)
        key = cut_left(first, 14, 6)
        canvas.label(first, label, size, face="bold")
        for said, cell in zip(cells, columns(line, len(cells)), strict=True):
            canvas.text(said, cell.midright, size, colour, anchor="midright", width=cell.width - 4)
        if index:
            shape, ink, _ = marker(canvas, index - 1)
            canvas.shape(shape, key.center, 12, ink)


def _remark(drawn: Sequence[Drawn], unmet_log: str) -> str:
    if unmet_log:
        return "A log axis needs values above 0, so this one is linear."
    # One curve may hide another, as ε-soft's mirror image hides ε-greedy's.
    for a, b in itertools.combinations(drawn, 2):
        if len(a.y) > 1 and np.array_equal(a.y, b.y):
            return f"{a.label} and {b.label} behave the same here, so their curves coincide."
    return ""
