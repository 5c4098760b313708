"""The short corridor, over what each chance of going right is worth."""

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_bottom, cut_top
from gridplay.app.kit.shapes import Point
from gridplay.app.views import numbers
from gridplay.app.views.base import Board, Cell, Look, WorldView
from gridplay.app.views.plot import Plot
from gridplay.session.messages import Scene
from gridplay.solving.corridor_model import best_chance, values_at
from gridplay.worlds.base import State
from gridplay.worlds.short_corridor import CELLS, RIGHT, SWAPPED, ShortCorridor

CHANCES = np.linspace(0.01, 0.99, 99)


class CorridorView(WorldView[ShortCorridor]):
    layers = ("plain", "values")
    how_to_play = "Press Left or Right. In the second cell they are swapped."
    _board: Board | None = None

    def aspect(self, scene: Scene) -> float:
        return 1.3

    def cell_at(self, point: Point) -> Cell | None:
        return (0, 0) if self._board and self._board.rect.collidepoint(point) else None

    def cell_rect(self, cell: Cell) -> FRect:
        assert self._board
        return self._board.rect

    def place_of(self, state: State, scene: Scene) -> FRect | None:
        return self._board.cell_rect((0, state[0])) if self._board else None

    def name_of(self, cell: Cell) -> str:
        return "any cell: they look alike"

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect, step = canvas.theme, rect.copy(), scene.shown.step
        area = rect if look.layer == "plain" else cut_top(rect, min(rect.height * 0.28, 110), 14)
        board = self._board = Board.fitted(canvas, area, 1, CELLS + 1)
        for cell in range(CELLS + 1):
            back = theme.good_back if cell == CELLS else theme.floor
            canvas.box(place := board.cell_rect((0, cell)).inflate(-4, -4), back)
            if cell == SWAPPED and board.side > 5.5 * canvas.fine:
                under = place.centerx, place.bottom - 13
                canvas.text("swapped", under, 12, theme.warn, anchor="center", width=place.width)
        canvas.shapes("diamond", board.centres((0, CELLS)), board.side * 0.5, theme.food)
        before = step.before[0] if step else scene.state[0]
        at = board.centres(np.array([0, before + (scene.state[0] - before) * look.progress]))
        canvas.shapes("player", at, board.side * 0.42, look.colour or theme.accent)
        if look.layer != "plain":
            _draw_worth(canvas, rect, scene, look.colour or theme.accent)


def _draw_worth(canvas: Canvas, rect: FRect, scene: Scene, colour: str) -> None:
    theme, gamma, step = canvas.theme, scene.settings.gamma, scene.shown.step
    canvas.label(cut_top(rect, 18, 4), "value of the start", 12.5, theme.muted)
    below, worth = cut_bottom(rect, 16), values_at(CHANCES, gamma)[:, 0]
    plot = Plot(canvas, rect.move_to(width=rect.width - 8), (0, 1), (max(worth.min(), -100) - 1, 0))
    plot.axes(whole_x=False)
    canvas.text(
        "chance of right", (plot.area.centerx, below.centery), 12.5, theme.muted, anchor="center"
    )
    plot.line(CHANCES, worth, theme.text)
    marks = [(best_chance(gamma), "best", theme.good, "diamond", -14)]
    if scene.settings.learns == "policy":
        marks.append((scene.q[0, 0, RIGHT], "now", colour, "dot", 18))
    elif step and not scene.shown.by_hand and np.isfinite(step.decision.chances[RIGHT]):
        marks.append((step.decision.chances[RIGHT], "now", colour, "dot", 18))
    for chance, name, ink, shape, down in marks:
        never = gamma == 1 and not 1e-9 < chance < 1 - 1e-9
        value = -np.inf if never else values_at(np.array([chance]), gamma)[0, 0]
        x, y = plot.at(chance, max(value, plot.y[0]))
        canvas.shape(shape, (x, y), 14, ink)
        label = f"{name}: {chance:.0%}, {'never ends' if never else numbers.score(value)}"
        box = FRect(0, 0, canvas.width_of(label, 13, "bold") + 6, 16).move_to(center=(x, y + down))
        box.clamp_ip(plot.area.inflate(0, 8).move(0, -4))
        canvas.fill(box, theme.card)
        canvas.text(label, box.center, 13, ink, "bold", "center")
