"""One step: what the agent chose from, and what it learned."""

import math

import numpy as np
from pygame import FRect

from gridplay.agents.base import Decision, Step
from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.fonts import Face
from gridplay.app.kit.layout import cut_left, cut_right, cut_top
from gridplay.app.kit.widgets import heading, note, pill, progress_bar
from gridplay.app.views import numbers
from gridplay.app.views.legend import key_row
from gridplay.app.views.plot import Plot, marker, series, series_key, span
from gridplay.app.views.stages import Stage, draw_equation
from gridplay.arrays import Array
from gridplay.session.messages import Scene
from gridplay.worlds.base import CONTINUES, World

MOST_ACTIONS = 10
CHOSEN_BY = {"q": "Q", "policy": "h", "v": ""}  # by what the agent learns
HINTS = {
    Stage.MOVE: "The colours match the board. Press N.",
    Stage.TARGET: "Work out the target, then press N.",
    Stage.UPDATE: "Work out the new value, then press N.",
}


def listed_actions(decision: Decision) -> list[int]:
    """The legal actions; of very many, the chosen one and the best others."""
    ranked = [decision.action, *np.argsort(-decision.q, kind="stable").tolist()]
    return sorted(
        list(dict.fromkeys(a for a in ranked if math.isfinite(decision.q[a])))[:MOST_ACTIONS]
    )


def draw_step(
    canvas: Canvas, column: FRect, scene: Scene, world: World, remark: str, stage: Stage
) -> None:
    """The whole step has its update and then its choice. The stage shows one at a time."""
    step = scene.shown.step
    assert step is not None
    network = step.decision.value is not None or step.decision.head_q is not None
    if stage == Stage.MOVE:
        _draw_move(canvas, column, step, world)
    elif stage > Stage.MOVE and not (network and canvas.least and stage == Stage.WHOLE):
        draw_update(canvas, column, step, stage)
    if remark and stage > Stage.CHOOSE:
        note(canvas, column, remark, colour=canvas.theme.warn)
    if stage in HINTS:
        note(canvas, column, HINTS[stage], 13)
    if stage == Stage.CHOOSE or network or column.height > 120 or not canvas.least:
        _draw_decision(canvas, column, scene, step, world)
    if stage == Stage.WHOLE and not canvas.least:
        note(canvas, column, _in_words(step, world))
    if step.decision.note and stage == Stage.WHOLE:
        note(canvas, column, step.decision.note)
    if step.decision.head_q is not None:
        _draw_heads(canvas, column, step.decision, step.decision.head_q, world)
    if step.decision.value is not None and len(scene.recent_q) and not canvas.least:
        _draw_strip(canvas, column, scene.recent_q, step.number, world)


def _in_words(step: Step, world: World) -> str:
    outcome = "" if step.outcome == CONTINUES else f", {world.ending(step.outcome)}"
    reward, total = numbers.signed(step.reward), numbers.plain(round(step.total, 4))
    return f"Step {step.number}: reward {reward}, return {total}{outcome}."


def _draw_move(canvas: Canvas, column: FRect, step: Step, world: World) -> None:
    theme, size = canvas.theme, 14 if canvas.least else 18
    ending = "" if step.outcome == CONTINUES else f": it {world.ending(step.outcome)}"
    for text, colour in (
        (f"From s it takes a = {world.actions[step.decision.action]}", theme.this_state),
        (f"The world pays r = {numbers.rounded(step.reward)}", theme.reward),
        (f"It arrives in s′{ending}", theme.next_state),
    ):
        canvas.label(cut_top(column, size * 1.7), text, size, colour, "bold")
    cut_top(column, 4)


def _draw_decision(canvas: Canvas, column: FRect, scene: Scene, step: Step, world: World) -> None:
    theme, label = canvas.theme, _verdict(step.decision, scene.shown.by_hand)
    learns = scene.settings.learns
    if len(world.actions) == 1:
        return
    if learns != "q" and not scene.shown.by_hand:
        label = "drawn"
    row, exploring = cut_top(column, 24), label in ("explored", "held")
    ink, back = (theme.warn, theme.warn_back) if exploring else (theme.good, theme.good_back)
    pill(canvas, row, label, ink, back)
    chose = f"Its choice: {world.actions[step.decision.action]}"
    title = "What the agent would have done" if scene.shown.by_hand else chose
    canvas.label(row, title, 14, face="bold")
    tight = canvas.least or column.height < 20 * (len(listed_actions(step.decision)) + 1)
    draw_choice(canvas, column, step.decision, world, 17 if tight else 20, CHOSEN_BY[learns])
    if learns == "q" and _looks_tied(step.decision) and not canvas.least:
        note(canvas, column, "The best Q-values differ only beyond these digits.", 12)
    cut_top(column, 4)


def _looks_tied(decision: Decision) -> bool:
    show, best = numbers.number_format(*decision.q, decision.value or 0), decision.q.max()
    return any(q < best and show(q) == show(best) for q in decision.q)


def _verdict(decision: Decision, by_hand: bool) -> str:
    if by_hand:
        return "your move"
    if decision.head_q is not None and decision.head is None:
        return "heads voted"
    if decision.held or decision.explored:
        return "held" if decision.held else "explored"
    return "tie for best" if (decision.q == decision.q.max()).sum() > 1 else "exploited"


def draw_choice(
    canvas: Canvas, column: FRect, decision: Decision, world: World, height: float, name: str = "Q"
) -> None:
    theme, value, actions = canvas.theme, decision.value, listed_actions(decision)
    show = numbers.number_format(*decision.q, value or 0)
    name_width = min(
        max(canvas.width_of(world.actions[a], 13.5, "bold") for a in actions) + 4,
        column.width * 0.3,
    )
    number_width = min(column.width * 0.23, 68)

    def cells(row: FRect, name: str, advantage: str, q: str, chosen: bool, face: Face) -> FRect:
        ink = theme.text if face == "mono" else theme.muted
        canvas.label(cut_left(row, name_width), name, face="bold" if chosen else "regular")
        for text in (advantage, q)[value is None :]:
            canvas.text(
                text,
                cut_left(row, number_width).midright,
                13,
                ink,
                face,
                "midright",
                number_width - 8,
            )
        cut_left(row, 12)
        return row

    if value is not None:
        text = f"Q = V + A, with V = {show(value)}"
        canvas.label(cut_top(column, 20), text, 13.5, theme.accent, "bold")
    rest = cells(cut_top(column, min(height, 20)), "", "A", name, False, "regular")
    title = "chance of being picked" if rest.width > 135 else "chance"
    if not np.isnan(decision.chances[actions]).all():
        canvas.label(rest, title, 12, theme.muted)
    for action in actions:
        chosen, q = action == decision.action, decision.q[action]
        row = cut_top(column, min(height, 20) if len(actions) > 4 else height)
        rest = cells(
            row, world.actions[action], show(q - (value or 0)), show(q) * bool(name), chosen, "mono"
        )
        chance = decision.chances[action]
        if math.isnan(chance):  # only the user's code knows it
            canvas.label(rest, "picked by your code" * chosen, 12.5, theme.accent)
            continue
        canvas.label(cut_right(rest, 46, 2), numbers.percent(chance), 13, anchor="midright")
        progress_bar(
            canvas,
            rest.inflate(0, min(16 - rest.height, -6)),
            chance,
            theme.accent if chosen else theme.soft,
        )


def draw_update(canvas: Canvas, column: FRect, step: Step, stage: Stage) -> None:
    theme = canvas.theme
    if not step.update:
        note(canvas, column, "Learning is off, so nothing is updated.")
        return
    equation = step.update[-1].equation
    if equation and draw_equation(canvas, column, equation, stage):
        return
    grown = 1.5 * (column.width > 400 and not canvas.least)
    indent = 12 + max(canvas.width_of(line.formula, 12.5 + grown) for line in step.update)
    widest = max(canvas.width_of(line.numbers, 13.5 + grown, "bold") for line in step.update)
    for line in step.update:
        of_target = "target" in line.formula.partition("=")[0]
        hidden = stage == Stage.TARGET if of_target else stage == Stage.UPDATE
        values = line.numbers
        if hidden and "=" in values:
            values = values.rpartition("=")[0] + "= ?"
        ink = theme.accent if line is step.update[-1] else theme.text
        if indent + widest <= column.width:  # side by side, which leaves room for the choice
            second = cut_top(column, 18 + grown, 2)
            first = cut_left(second, indent)
        else:
            first, second = cut_top(column, 17 + grown), cut_top(column, 18 + grown, 2)
        canvas.label(first, line.formula, 12.5 + grown, theme.muted)
        canvas.label(second, values, 13.5 + grown, ink, "bold")
        if hidden and of_target:
            break


def _draw_heads(
    canvas: Canvas, column: FRect, decision: Decision, head_q: Array, world: World
) -> None:
    following = "" if decision.head is None else f": following head {decision.head + 1}"
    heading(canvas, column, "Each head's Q" + following)
    actions = listed_actions(decision)
    key_row(canvas, cut_top(column, 18, 4), series_key(canvas, (world.actions[a] for a in actions)))
    heads = np.arange(1, len(head_q) + 1)
    plot = Plot(
        canvas,
        cut_top(column, 76 if canvas.least else 110, 6),
        (0.5, len(heads) + 0.5),
        span(head_q[:, actions]),
    )
    if decision.head is not None:
        left, right = plot.at(np.array([0.5, 1.5]) + decision.head, 0)[:, 0]
        canvas.fill(FRect(left, plot.area.top, right - left, plot.area.height), canvas.theme.band)
    plot.axes()
    for index, action in enumerate(actions):
        shape, colour, _ = marker(canvas, index)
        canvas.shapes(shape, plot.at(heads, head_q[:, action]), 8, colour)


def _draw_strip(canvas: Canvas, column: FRect, recent_q: Array, number: int, world: World) -> None:
    """Where the lines part, the choice of action matters."""
    heading(canvas, column, "Q through this episode")
    shown = range(min(recent_q.shape[1], MOST_ACTIONS))
    key_row(canvas, cut_top(column, 18, 4), series_key(canvas, (world.actions[a] for a in shown)))
    steps = np.arange(number - len(recent_q), number) + 1
    x = (steps[0] - 1, max(steps[-1], steps[0] + 9))
    plot = Plot(canvas, cut_top(column, 90, 4), x, span(recent_q))
    plot.axes()
    for action in shown:
        series(plot, action, steps, recent_q[:, action])
    finite = np.where(np.isfinite(recent_q), recent_q, np.nan)
    gap = np.nanmax(finite, axis=1) - np.nanmin(finite, axis=1)
    canvas.label(
        cut_top(column, 20, 4),
        "How much the choice matters: best Q − worst",
        12,
        canvas.theme.muted,
    )
    plot = Plot(canvas, cut_top(column, 62, 6), x, (0, span(gap)[1]))
    plot.axes()
    plot.line(steps, gap, canvas.theme.text)
