"""A step in stages: its formula over its numbers, and the same colours on the board."""

from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

import pygame
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.fonts import Face
from gridplay.app.kit.layout import cut_top
from gridplay.app.views import numbers
from gridplay.app.views.base import Look, WorldView
from gridplay.learners.explain import Equation, operand
from gridplay.session.messages import Scene


class Stage(IntEnum):
    """TARGET and UPDATE each hide their own result, and the next stage reveals it."""

    CHOOSE = 0
    MOVE = 1
    TARGET = 2
    UPDATE = 3
    WHOLE = 4


class Term(NamedTuple):
    symbol: str
    number: str
    colour: str | None = None
    in_target: bool = False

    @property
    def face(self) -> Face:
        return "bold" if self.colour else "regular"

    def width(self, canvas: Canvas, size: float) -> float:
        return max(canvas.width_of(text, size, self.face) for text in self[:2]) + size * 0.34


def _terms(canvas: Canvas, equation: Equation, new: str) -> list[Term]:
    theme, (name, next_name, update, reward, alpha, gamma) = canvas.theme, equation
    show = numbers.number_format(update.old, update.target, update.new)
    target = [Term("r", numbers.rounded(reward), theme.reward)]
    if next_name:
        ahead = Term(next_name, operand(show(update.next_value)), theme.next_state)
        target += [Term("+", "+"), Term("γ", f"{numbers.plain(gamma)} ×"), ahead]
    return [
        *(Term(name, new), Term("←", "←"), Term(name, show(update.old), theme.this_state)),
        *(Term("+", "+"), Term("α", numbers.rounded(alpha)), Term("[", "[")),
        *(term._replace(in_target=True) for term in target),
        *(Term("−", "−"), Term(name, operand(show(update.old)), theme.this_state), Term("]", "]")),
    ]


def draw_equation(canvas: Canvas, column: FRect, equation: Equation, stage: Stage) -> bool:
    """False, with nothing drawn, if the column is too narrow for it."""
    theme, update = canvas.theme, equation.update
    show = numbers.number_format(update.old, update.target, update.new)
    new = show(update.new) if stage > Stage.UPDATE else "?"
    whole, result = _terms(canvas, equation, new), f"new {equation.name[0]} = {new}"
    # The left-hand side goes before the text gets small, since the boxes below repeat it.
    ways = [(whole, size) for size in (20, 18, 16, 15, 14)]
    ways += [(whole[2:], size) for size in (15, 14, 13, 12, 11)]
    for terms, size in ways:
        if (width := sum(term.width(canvas, size) for term in terms)) <= column.width:
            break
    else:
        return False
    symbols, values = cut_top(column, size * 1.55), cut_top(column, size * 1.55)
    x, spanned = column.centerx - width / 2, []
    for term in terms:
        left, x = x, x + term.width(canvas, size)
        for text, row in ((term.symbol, symbols), (term.number, values)):
            canvas.text(text, ((left + x) / 2, row.centery), size, term.colour, term.face, "center")
        spanned += [left, x] * term.in_target
    left, right, brace = spanned[0], spanned[-1], cut_top(column, 6, 5)
    canvas.line(
        [(left, brace.top), (left, brace.bottom), (right, brace.bottom), (right, brace.top)],
        theme.text,
        1.5,
    )
    row = cut_top(column, size * 1.9, 6)
    target = show(update.target) if stage > Stage.TARGET else "?"
    # The target moves right if it must, to leave the new Q room.
    taken = (canvas.width_of(result, size, "bold") + 20) * (stage > Stage.TARGET)
    box = _result(
        canvas,
        row.move_to(x=row.x + taken, width=row.width - taken),
        (left + right) / 2,
        f"target = {target}",
        size,
        stage == Stage.TARGET,
    )
    if stage > Stage.TARGET:
        row.width = box.left - row.left - 6
        _result(canvas, row, column.centerx - width / 2, result, size, True)
    return True


def _result(canvas: Canvas, row: FRect, x: float, text: str, size: float, asked: bool) -> FRect:
    theme, width = canvas.theme, canvas.width_of(text, size, "bold") + 14
    box = row.move_to(width=min(width, row.width)).move_to(centerx=x).clamp(row)
    canvas.box(box, theme.warn_back if asked else theme.track, theme.gold if asked else None, 5)
    canvas.text(text, box.center, size, face="bold", anchor="center", width=box.width - 4)
    return box


def draw_at_stage(
    canvas: Canvas,
    rect: FRect,
    view: WorldView[Any],
    scenes: tuple[Scene | None, Scene],
    look: Look,
    stage: Stage | None,
) -> None:
    """The world as far as its step has got. `scenes` are from before the step and after it."""
    before, scene = scenes
    if before and stage is not None and stage < Stage.WHOLE:
        scene = replace(before, shown=scene.shown, answer=scene.answer)
    # The animation belongs to the move, or to the value that flows back.
    held = {Stage.CHOOSE: 0.0, Stage.MOVE: look.progress} if before else {}
    moved = held.get(stage, 1.0) if before and stage is not None else look.progress
    with canvas.clipped(rect.inflate(16, 8)):
        view.draw(canvas, rect, scene, replace(look, progress=moved))
        if stage is not None and look.layer != "surface":
            _mark_step(canvas, view, scene, stage, look.progress)


def _mark_step(
    canvas: Canvas, view: WorldView[Any], scene: Scene, stage: Stage, progress: float
) -> None:
    theme, step = canvas.theme, scene.shown.step
    if step is None or not step.update:
        return
    here, there = (view.place_of(state, scene) for state in (step.before, step.after))
    if not (here and there):
        return
    width = min(max(here.width * 0.08, 2), 4)
    if stage >= Stage.MOVE:
        canvas.outline(there.inflate(3, 3), theme.next_state, width, there.width * 0.14)
    grown = 3 + 2 * width * (here == there)
    canvas.outline(here.inflate(grown, grown), theme.this_state, width, here.width * 0.14)
    if stage >= Stage.MOVE and here.width >= 20:
        label = f"r = {numbers.rounded(step.reward)}"
        chip = FRect(0, 0, canvas.width_of(label, 12, "bold") + 10, 17)
        # On the edge beside the move, where it hides no number.
        both, upright = here.union(there), here.centerx == there.centerx and here != there
        chip.center = (both.right, both.centery) if upright else (both.centerx, both.bottom + 2)
        if both.width > 2.5 * here.width or both.height > 2.5 * here.height:
            chip.center = both.center
        chip.clamp_ip(canvas.layout_rect(canvas.surface.get_clip()))
        canvas.cover(chip)
        canvas.box(chip, theme.reward, radius=8)
        canvas.text(label, chip.center, 12, theme.card, "bold", "center")
    equation = step.update[-1].equation
    if stage == Stage.WHOLE and progress < 1 and equation and equation.update.next_value:
        at = pygame.Vector2(there.center).lerp(here.center, progress)
        canvas.shape("dot", (at.x, at.y), max(here.width * 0.34, 8), theme.next_state)
