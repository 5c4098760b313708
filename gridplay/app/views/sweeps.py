"""The boards of the Solve screen, each under its title, and the chart of the methods' errors."""

import math
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import centred, columns, cut_bottom, cut_top
from gridplay.app.kit.widgets import note
from gridplay.app.views import numbers
from gridplay.app.views.base import WorldView
from gridplay.app.views.heat import Heat
from gridplay.app.views.legend import Key, draw_flat_legend
from gridplay.app.views.plot import End, Plot, beside_labels
from gridplay.app.views.sweep_board import Places, aspect_of, draw_board
from gridplay.session.sweep_messages import Frame, SweepsView
from gridplay.settings.showing import MOST_SWEEPS
from gridplay.solving.sweeping import THETA

NAMES = {
    "policy-evaluation": "Policy evaluation",
    "policy-iteration": "Policy iteration",
    "value-iteration": "Value iteration",
    "all": "All three",
}
CAPTION, GAP = 21, 10
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Drawn = list[tuple[int, Places]]  # each board, with the number of its frame


class Panel(NamedTuple):
    frame: int
    title: str
    values: bool
    arrows: str  # "policy", "greedy" or neither
    marks: bool = False  # whether the states that can be improved are picked out


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def size_of(number: float) -> str:
    """A change or an error, which may be tiny. It is rounded down, so never up to θ."""
    if number >= 0.1 or number == 0:
        return numbers.brief(number)
    power = math.floor(math.log10(number))
    digits = math.floor(number / 10**power * 10 + 1e-9) / 10
    return f"{digits * 10**power:.{1 - power}f}" if power >= -5 else "under 0.00001"


def title_of(sweeps: SweepsView) -> str:
    own = f"the agent's {'greedy ' * (sweeps.settings.learns == 'q')}policy"
    policy = own if sweeps.wish.of_agent else "the random policy"
    method, settings = sweeps.wish.method, sweeps.settings
    slip = f", slip {settings['slip']:.2g}" if settings.kind == "map" and settings["slip"] else ""
    about = {"policy-evaluation": f" of {policy}", "value-iteration": ""}.get(
        method, f", from {policy}"
    )
    return f"{NAMES[method]}{about}, γ = {numbers.plain(settings.gamma)}{slip}"


def _panels(sweeps: SweepsView) -> list[list[Panel]]:
    """In groups that stay together."""
    frames, wish = sweeps.frames, sweeps.wish
    if wish.figure:
        labels = ("∞" if frame.label is None else f"{frame.label:,}" for frame in frames)
        return [
            [Panel(i, f"V, k = {k}", True, ""), Panel(i, "greedy policy", False, "greedy")]
            for i, k in enumerate(labels)
        ]
    if wish.method == "all":
        return [
            [Panel(i, NAMES[f.method] + f", done in {f.sweeps:,}" * f.settled, True, "policy")]
            for i, f in enumerate(frames)
        ]
    if wish.method == "value-iteration":
        return [[Panel(0, "V, and its greedy policy", True, "greedy")]]
    improved = Panel(0, "The greedy policy for V", False, "greedy", marks=True)
    return [[Panel(0, "V, and the policy π", True, "policy")], [improved]]


def _arranged(rect: FRect, groups: int, each: int, aspect: float) -> list[FRect]:
    """A place for each board and its title, in whichever rows and columns make them largest."""

    def height(way: tuple[int, bool]) -> float:
        across, stacked = way
        wide, tall = (
            across * (1 if stacked else each),
            -(-groups // across) * (each if stacked else 1),
        )
        return min(
            (rect.width - GAP * (wide - 1)) / wide / aspect, rect.height / tall - CAPTION - 2
        )

    ways = [(across, stacked) for across in range(groups, 0, -1) for stacked in (True, False)]
    across, stacked = best = max(ways, key=height)
    wide, tall = across * (1 if stacked else each), -(-groups // across) * (each if stacked else 1)
    high = max(height(best), 1) + CAPTION + 2
    width = min(rect.width, wide * (max((high - CAPTION) * aspect, 170) + 3 * GAP))
    area = centred(rect, width, high * tall)
    grid = [columns(cut_top(area, high), wide, GAP) for _ in range(tall)]
    spots = ((*divmod(group, across), part) for group in range(groups) for part in range(each))
    return [
        grid[row * each + part][column] if stacked else grid[row][column * each + part]
        for row, column, part in spots
    ]


def draw_boards(canvas: Canvas, rect: FRect, view: WorldView[Any], sweeps: SweepsView) -> Drawn:
    theme, rect, groups, live = canvas.theme, rect.copy(), _panels(sweeps), view.world.habitable
    panels = [panel for group in groups for panel in group]

    def heat_of(frame: Frame) -> Heat:
        seen = [f.values[live] for f in (sweeps.frames if sweeps.wish.figure else [frame])]
        seen = seen if np.any(seen) else [frame.last_values[live]]
        limits = Heat("", np.append(seen, 0)).range
        return Heat("V", np.where(live, frame.values, np.nan), limits=limits, exact=True)

    if not canvas.least:
        marks = [Key("square", theme.warn_back, "π can be improved here")] * panels[-1].marks
        marks += [Key("arrow", theme.reward, "a move, which pays R")] * bool(sweeps.sum)
        heat = None if sweeps.wish.method == "all" else heat_of(sweeps.frames[0])
        keys = [*marks, *getattr(view, "keys", lambda _: [])(theme)]
        draw_flat_legend(
            canvas, cut_bottom(rect, 18, 2), heat, [k for k in keys if k.shape != "dashes"]
        )
    drawn, places = [], _arranged(rect, len(groups), len(groups[0]), aspect_of(view))
    for panel, place in zip(panels, places, strict=True):
        frame, strong = sweeps.frames[panel.frame], panel.values or not sweeps.wish.figure
        colour = theme.series_colour(panel.frame) if sweeps.wish.method == "all" else None
        ink, title = colour if strong else theme.muted, cut_top(place, CAPTION - 3, 3)
        text = panel.title
        if canvas.width_of(text, 13.5, "bold") > title.width:
            text = text.partition(", done")[0].removesuffix(" policy")
        canvas.label(title, text, 13.5, ink, "bold" if strong else "regular", "center")
        arrows = {"policy": frame.policy, "greedy": frame.greedy}.get(panel.arrows)
        heat = heat_of(frame) if panel.values else None
        marked = frame.improvable & live if panel.marks else None
        drawn.append((panel.frame, draw_board(canvas, place, view, heat, arrows, marked)))
    return drawn


def draw_titled_boards(
    canvas: Canvas, rect: FRect, view: WorldView[Any], sweeps: SweepsView
) -> None:
    row = cut_top(rect, 26, 6)
    title = canvas.text(view.world.title, row.midleft, 17, face="bold", width=row.width / 3)
    after = "" if sweeps.wish.figure else f", after {count_of(sweeps.sweeps, 'sweep')}"
    canvas.text(title_of(sweeps) + after, (title.right + 14, row.centery), 14, canvas.theme.muted)
    draw_boards(canvas, rect, view, sweeps)


def draw_errors(canvas: Canvas, rect: FRect, sweeps: SweepsView) -> None:
    """Each method's distance from its own exact values, as far as the sweeps have got."""
    theme, rect = canvas.theme, rect.copy()
    canvas.label(cut_top(rect, 24, 8), "Largest error in any value", 15, face="bold")
    floor = math.log10(THETA) - 1
    logs = {m: np.log10(np.maximum(errors, 10**floor)) for m, errors in sweeps.errors.items()}
    top = max((np.nanmax(y, initial=0) for y in logs.values()), default=0)
    # Once the method on screen is done, the others are drawn to their own ends.
    upto = sweeps.sweeps if sweeps.sweeps < sweeps.last else max(map(len, logs.values())) - 1
    lines, ends = [], []
    for index, (method, y) in enumerate(logs.items()):
        at = min(upto, len(y) - 1)
        x = np.unique(np.append(np.geomspace(1, at + 1, 200).astype(int) - 1, at))
        if np.isfinite(y[at]):
            lines.append((x, y[x], theme.series_colour(index)))
            label = NAMES[method].lower().removeprefix("policy " * (index == 0))
            ends.append(End(at, y[at], label, theme.series_colour(index)))
    if not lines:
        note(canvas, rect, "There are no exact values to hold the sweeps against.", 14)
        return
    # In strides, so that the axis neither shakes nor gives away when the sweeps will end.
    reach = next((n for n in (10, 30, 100, 300, 1000) if n >= upto), MOST_SWEEPS)
    room = beside_labels(canvas, rect, [End(0, 0, "policy iteration", "")])
    plot = Plot(canvas, room, (0, reach), (floor - 0.2, math.ceil(top) + 0.2), knee=2)
    plot.axes(y_label=_power_of_ten)
    plot.name_x("sweep")
    for x, y, colour in lines:
        plot.line(x, y, colour, 2.5)
    plot.name_lines(ends)


def _power_of_ten(power: float) -> str:
    return (
        numbers.count(10**power)
        if power >= -2
        else f"10{round(power)}".translate(_RAISED).replace("¹⁰", "10", 1)
    )
