"""What all the worlds on a grid share: coloured cells, policy arrows, a trail and a player."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_right
from gridplay.app.kit.shapes import Point, grout
from gridplay.app.kit.theme import Theme
from gridplay.app.views import numbers
from gridplay.app.views.base import LEGEND_WIDTH, Board, Cell, Look, W, WorldView
from gridplay.app.views.heat import Heat, Key, draw_legend, heat_of, rgb
from gridplay.session.messages import Scene
from gridplay.worlds.base import Array, State

LONGEST_TRAIL = 40


def angle_of(direction: Cell) -> float:
    return math.degrees(math.atan2(*direction))


def draw_arrows(
    canvas: Canvas,
    board: Board,
    heat: Heat,
    directions: Sequence[Cell],
    drop: float = 0,
    smallest: float = 13,
) -> None:
    """An arrow for each best action; where cells are tiny, for every few cells."""
    if heat.best is None:
        return
    every = math.ceil(smallest / board.side)
    sample = np.s_[every // 2 :: every, every // 2 :: every]
    side, best = board.side * every, heat.best[sample]
    centres = board.centres(np.moveaxis(np.indices(heat.best.shape[:2]), 0, -1)[sample])
    centres[..., 1] += drop
    tied, size = best.sum(axis=-1) > 1, min(max(side * (0.25 if drop else 0.32), 8), 22)
    for action, direction in enumerate(directions):
        shape = "ring" if direction == (0, 0) else "dart" if all(direction) else "arrow"
        scale, angle = 0.7 if shape == "ring" else 1, angle_of(direction)
        apart = np.array(direction[::-1]) * size * 0.62
        alone, shared = (
            centres[best[..., action] & ~tied],
            centres[best[..., action] & tied] + apart,
        )
        canvas.shapes(shape, alone, size * scale, canvas.theme.arrow, angle)
        canvas.shapes(shape, shared, size * scale * 0.66, canvas.theme.arrow, angle)
        if heat.wrong is not None:
            wrong = heat.wrong[sample][..., action]
            places = np.concatenate([centres[wrong & ~tied], centres[wrong & tied] + apart])
            canvas.shapes("ring", places, min(size * 1.9, side), canvas.theme.enemy)


def draw_probe_mark(canvas: Canvas, board: Board, scene: Scene, look: Look) -> None:
    if look.probe is not None:
        for cell in np.argwhere(scene.rows == look.probe):
            canvas.outline(board.cell_rect(cell).inflate(3, 3), canvas.theme.text, 2, 5)


class GridView(WorldView[W]):
    @abstractmethod
    def cell_of(self, state: State) -> Cell:
        """Where the player is."""

    @abstractmethod
    def fixed_colours(self, theme: Theme, scene: Scene) -> list[tuple[Array, str]]:
        """Masks of the cells that the agent never acts from, each with its colour."""

    @abstractmethod
    def draw_pieces(self, canvas: Canvas, board: Board, scene: Scene, look: Look) -> None: ...

    @abstractmethod
    def keys(self, theme: Theme) -> list[Key]: ...

    @property
    def directions(self) -> Sequence[Cell]:
        return self.world.directions

    def oriented(self, by_action: Array) -> Array:
        """An array with an entry for each action, put in the order of `directions`."""
        return by_action

    def piece_at(self, state: State, cell: Cell) -> int | None:
        return 0 if cell == self.cell_of(state) else None

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect = canvas.theme, rect.copy()
        legend = cut_right(rect, LEGEND_WIDTH, 16)
        board = Board.fitted(canvas, rect, *scene.rows.shape)
        self.boards = [board]
        fixed = self.fixed_colours(theme, scene)
        live = ~np.any([mask for mask, _ in fixed], axis=0)
        heat = heat_of(scene, look.layer, live)
        self._draw_cells(canvas, board, heat, fixed)
        if "traces" in scene.layers and heat:
            self._draw_traces(canvas, board, scene.layers["traces"])
        self._draw_paths(canvas, board, scene, look)
        if heat:
            self._draw_values(canvas, board, heat, self.cell_of(scene.state))
        draw_probe_mark(canvas, board, scene, look)
        self.draw_pieces(canvas, board, scene, look)
        player = self.gliding(board, scene, look, self.cell_of)
        canvas.shape("player", player, max(board.side * 0.78, 9), theme.accent)

        keys = [Key("player", theme.accent, "player"), *self.keys(theme)]
        keys += [Key("dashes", theme.text, "greedy path")] * bool(scene.shown.plan)
        keys += [Key("ring", theme.gold, "trace")] * ("traces" in scene.layers)
        height = min(max(board.rect.height, 250), rect.height)
        legend.update(
            min(legend.x, board.rect.right + 24), rect.centery - height / 2, legend.width, height
        )
        draw_legend(canvas, legend, heat, keys)

    def gliding(
        self, board: Board, scene: Scene, look: Look, cell_of: Callable[[State], Cell]
    ) -> Point:
        """Where a piece is, part of the way through its latest move."""
        end = np.array(cell_of(scene.state))
        start = np.array(cell_of(scene.shown.step.before)) if scene.shown.step else end
        x, y = board.centres(start + (end - start) * look.progress)
        return x, y

    def _draw_cells(
        self, canvas: Canvas, board: Board, heat: Heat | None, fixed: list[tuple[Array, str]]
    ) -> None:
        theme, shape = canvas.theme, (board.rows, board.columns)
        by_action = heat is not None and heat.values.ndim == 3
        colours = np.empty((*shape, 3), np.uint8)
        colours[:] = heat.colours(theme) if heat and not by_action else rgb(theme.floor)
        for mask, colour in fixed:
            colours[mask] = rgb(colour)
        if heat and by_action:
            self._draw_actions(canvas, board, heat, colours, ~np.any([m for m, _ in fixed], axis=0))
        else:
            canvas.image(colours, board.rect)
        if board.side >= 9:
            mask_ = grout(*shape, canvas.pixels(board.side), theme.card)
            canvas.surface.blit(mask_, canvas.pixel_rect(board.rect))

    def _draw_actions(
        self, canvas: Canvas, board: Board, heat: Heat, under: Array, live: Array
    ) -> None:
        """Each action colours the part of the cell that it points to."""
        colours = heat.colours(canvas.theme, self.oriented(heat.values))
        wedges = board.side >= 24 and not any(all(d) or not any(d) for d in self.directions)
        if not wedges:
            ninths = under.repeat(3, axis=0).repeat(3, axis=1)
            for action, (down, across) in enumerate(self.directions):
                ninths[1 + down :: 3, 1 + across :: 3][live] = colours[live, action]
            canvas.image(ninths, board.rect)
            return
        canvas.image(under, board.rect)
        centres, half = board.centres(np.argwhere(live)), board.side / 2
        for action, (down, across) in enumerate(self.directions):
            wedge = np.array(
                [(0, 0), (across - down, down - across), (across + down, down + across)]
            )
            canvas.polygons(centres[:, None] + wedge * half, colours[live, action])
        canvas.shapes("diagonals", centres, board.side, canvas.theme.card)

    def _draw_values(self, canvas: Canvas, board: Board, heat: Heat, player: Cell) -> None:
        side, values = board.side, heat.values.copy()
        values[player] = np.nan
        if values.ndim == 3:
            if side >= 62:
                for row, column, action in np.argwhere(
                    np.isfinite(values := self.oriented(values))
                ):
                    at = board.centres((row, column)) + np.multiply(
                        self.directions[action][::-1], side * 0.3
                    )
                    label = numbers.brief(values[row, column, action])
                    canvas.text(
                        label, tuple(at), min(side * 0.15, 14), anchor="center", width=side * 0.33
                    )
            return
        written = side >= (34 if heat.best is None or heat.title != "best Q" else 46)
        if written:
            show = numbers.count if heat.log else numbers.brief
            lift = 0 if heat.best is None else side * 0.22
            for cell in np.argwhere(np.isfinite(values)):
                x, y = board.centres(cell)
                size = min(max(side * 0.24, 11), 18)
                canvas.text(
                    show(values[tuple(cell)]), (x, y - lift), size, anchor="center", width=side - 5
                )
        if heat.best is not None:
            wrong = None if heat.wrong is None else self.oriented(heat.wrong)
            arrows = replace(heat, best=self.oriented(heat.best), wrong=wrong)
            draw_arrows(canvas, board, arrows, self.directions, side * 0.17 * written)

    def _draw_traces(self, canvas: Canvas, board: Board, traces: Array) -> None:
        for cell in np.argwhere(traces > 0.02):
            size = board.side * round(float(np.sqrt(traces[tuple(cell)])), 1)
            canvas.shapes("ring", board.centres(cell), size * 0.92, canvas.theme.gold)

    def _draw_paths(self, canvas: Canvas, board: Board, scene: Scene, look: Look) -> None:
        width = min(max(board.side * 0.07, 1.5), 4)
        if len(scene.shown.plan) > 1:
            # A plan that walks in circles is drawn once round.
            cells = [self.cell_of(state) for state in scene.shown.plan]
            last = max(cells.index(cell) for cell in set(cells))
            canvas.dashes(board.centres(cells[: last + 2]), canvas.theme.text, width * 0.75, 5)
        cells = [self.cell_of(state) for state in scene.shown.trail[-LONGEST_TRAIL:]]
        if len(cells) > 1:
            points = board.centres(cells)
            points[-1] = self.gliding(board, scene, look, self.cell_of)
            canvas.line(points, canvas.theme.accent, width)
