"""The random walk: its states in a row, over their estimated and exact values."""

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_bottom, cut_left, cut_top
from gridplay.app.views import numbers
from gridplay.app.views.bars import Bars
from gridplay.app.views.base import Board, Cell, Look, WorldView
from gridplay.app.views.heat import best_of
from gridplay.app.views.legend import ONE_ROW, Key, key_row
from gridplay.app.views.plot import Plot, span
from gridplay.session.messages import Scene
from gridplay.worlds.base import State
from gridplay.worlds.random_walk import RandomWalk


class WalkView(WorldView[RandomWalk]):
    layers = ("plain", "values")
    how_to_play = "Press any arrow to take a step. A coin decides which way it goes."

    def aspect(self, scene: Scene) -> float:
        return 1.4

    def action_for(self, direction: Cell, state: State) -> int | None:
        return 0

    def name_of(self, cell: Cell) -> str:
        state, size = cell[1], self.world.rows - 2
        return "end" if not 0 < state <= size else chr(64 + state) if size <= 26 else str(state)

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect, count = canvas.theme, rect.copy(), self.world.rows
        legend, row = cut_bottom(rect, ONE_ROW, 4), cut_top(rect, min(rect.height * 0.2, 70), 6)
        cut_left(row, Plot.LEFT)
        height = min(row.height, max(row.width / count, 20))
        board = Board(row.move_to(height=height, centery=row.centery), 1, count)
        self.boards = [board]
        self._draw_chain(canvas, board, scene, look)
        if look.layer == "plain":
            return
        live, states = self.world.habitable, np.arange(count)
        exact = scene.layers.get("exact V", np.nan * scene.rows)[0]
        values = np.where(live, best_of(scene.q)[0], np.nan)
        above, names = (
            cut_top(rect, 18, 4),
            [self.name_of((0, s)) * live[s].item() or " " for s in states.tolist()],
        )
        y = span([min(scene.settings["left_reward"], 0), 1], values)
        bars, colour = Bars(canvas, rect, names, y), look.colour or theme.accent
        bars.numbers(values, above.centery, colour)
        for line, ink, shape in ((exact, theme.good, "diamond"), (values, colour, "dot")):
            bars.plot.line(states, line, ink, 2.5, dashed=line is exact)
            canvas.shapes(
                shape, bars.plot.at(states, line)[np.isfinite(line)], min(bars.width, 11), ink
            )
        key_row(
            canvas,
            legend,
            [Key("dot", colour, "estimated V"), Key("diamond", theme.good, "exact V")],
        )

    def _draw_chain(self, canvas: Canvas, board: Board, scene: Scene, look: Look) -> None:
        theme, side, last = canvas.theme, board.side * 0.78, board.columns - 1
        canvas.line(board.centres([(0, 0), (0, last)]), theme.muted)
        canvas.shapes("dot", board.centres([(0, s) for s in range(1, last)]), side, theme.band)
        for state in range(1, last) if side >= 24 else ():
            centre = tuple(board.centres((0, state)))
            canvas.text(self.name_of((0, state)), centre, side * 0.42, face="bold", anchor="center")
        for state, reward in ((0, scene.settings["left_reward"]), (last, 1)):
            end = FRect(0, 0, max(side, 22), max(side, 20)).move_to(
                center=tuple(board.centres((0, state)))
            )
            canvas.box(end, theme.good_back if state else theme.track, radius=6)
            canvas.text(
                numbers.signed(reward),
                end.center,
                max(side * 0.36, 12),
                theme.reward,
                "bold",
                "center",
            )
        before = scene.shown.step.before[0] if scene.shown.step else scene.state[0]
        at = board.centres(np.array([0, before + (scene.state[0] - before) * look.progress]))
        if 0 < scene.state[0] < last or look.progress < 1:
            canvas.shapes("player", at, max(side * 0.85, 9), look.colour or theme.accent)
