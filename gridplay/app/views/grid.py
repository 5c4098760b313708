"""What all the worlds on a grid share: the cells, a trail, a player and the legend."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_bottom, cut_right
from gridplay.app.kit.theme import Theme
from gridplay.app.views import cells
from gridplay.app.views.base import Board, Cell, Look, W, WorldView
from gridplay.app.views.heat import heat_of, rgb
from gridplay.app.views.legend import (
    FLAT_HEIGHT,
    LEGEND_WIDTH,
    ONE_ROW,
    Key,
    draw_flat_legend,
    draw_legend,
)
from gridplay.arrays import Array
from gridplay.session.messages import Scene
from gridplay.worlds.base import State

LONGEST_TRAIL = 40
GUESSING = ("values", "actions", "check", "heads")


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

    def aspect(self, scene: Scene) -> float:
        return scene.rows.shape[1] / scene.rows.shape[0]

    def place_of(self, state: State, scene: Scene) -> FRect | None:
        return self.cell_rect(self.cell_of(state))

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, (board, legend) = (
            canvas.theme,
            _arranged(canvas, rect, *scene.rows.shape, small=look.small),
        )
        self.boards = [board]
        plain, live = (
            np.tile(rgb(theme.floor), (*scene.rows.shape, 1)),
            np.ones(scene.rows.shape, bool),
        )
        for mask, colour in self.fixed_colours(theme, scene):
            plain[mask], live[mask] = rgb(colour), False
        guesses = scene.settings.uses_network and board.side >= 14 and look.layer in GUESSING
        heat = heat_of(scene, look.layer, live, guesses)
        heat = heat and heat.reordered(self.oriented)
        cells.draw_tiles(canvas, board, plain, heat, live, self.directions)

        # Where cells hold a number, everything else moves to their lower half and leaves it clear.
        written = cells.has_numbers(canvas, board, heat) and not look.small
        drop = board.side * 0.18 if heat and written and not heat.by_action else 0
        lower = Board(board.rect.move(0, drop), board.rows, board.columns)
        traced = heat is not None and "traces" in scene.layers
        if traced:
            _draw_traces(canvas, lower, scene.layers["traces"])
        self._draw_trail(canvas, lower, scene, look, faint=written)
        path = self._planned_cells(scene) if scene.settings.learns != "v" else []
        # Beside a person's own trail, the agent's path needs another colour.
        plan_colour = theme.gold if scene.shown.by_hand else look.colour or theme.accent
        if heat and heat.best is not None and path:  # the path says which way they point
            heat.best = heat.best.copy()
            heat.best[tuple(np.transpose(path[:-1]))] = False
        if heat:
            cells.draw_arrows(canvas, board, heat, self.directions, drop, 13 / canvas.scale)
        if path:
            width = min(max(board.side * (0.09 if written else 0.15), 1.5), 7)
            canvas.route(lower.centres(path), plan_colour, width / (1 + scene.shown.by_hand))
        if heat and written:
            cells.draw_numbers(canvas, board, heat, self.directions, path)
        if heat and guesses:
            heat.marks_unvisited = True
            corners = board.centres(np.argwhere(live & ~scene.known)) - board.side * 0.32
            canvas.shapes("cross", corners, min(board.side * 0.16, 8), theme.arrow)
        cells.draw_probe_mark(canvas, board, scene, look)
        self.draw_pieces(canvas, board, scene, look)
        step = None if scene.shown.plan or look.layer == "plain" else scene.shown.step
        planned = step.planned if step else None
        if planned is not None and self.directions == self.world.directions:
            cells.draw_plans(canvas, board, scene.rows, planned, self.directions)
        crowded = written or bool(heat and heat.chances is not None)
        size = board.side * (0.5 if drop else 0.3 if crowded else 0.78)
        canvas.shapes(
            "player",
            self.gliding(lower, scene, look, self.cell_of),
            max(size, 9),
            look.colour or theme.accent,
        )

        keys = self.keys(theme) * (not look.small)
        keys += [Key("line", plan_colour, f"{scene.settings.score_name} path")] * bool(path)
        keys += [Key("dot", theme.gold, "planning")] * (planned is not None and len(planned) > 0)
        keys += [Key("dot", theme.gold, "trace")] * traced
        if legend:
            draw = draw_legend if legend.width == LEGEND_WIDTH else draw_flat_legend
            draw(canvas, legend, heat, keys)

    def gliding(
        self, board: Board, scene: Scene, look: Look, cell_of: Callable[[State], Cell]
    ) -> Array:
        """Where a piece is, part of the way through its latest move."""
        end = np.array(cell_of(scene.state))
        start = np.array(cell_of(scene.shown.step.before)) if scene.shown.step else end
        return board.centres(start + (end - start) * look.progress)

    def _planned_cells(self, scene: Scene) -> list[Cell]:
        """A plan that walks in circles is drawn only as far as it reaches new cells.

        It also ends at a cell where nothing is learned yet, as from there it is a random walk.
        """
        path = [self.cell_of(state) for state in scene.shown.plan]
        if len(set(path)) < len(path):
            untaught = (scene.q == scene.settings["initial_q"]).all(axis=-1)
            path = path[: next((i + 1 for i, cell in enumerate(path) if untaught[cell]), None)]
        return path[: path.index(list(dict.fromkeys(path))[-1]) + 2] if len(path) > 1 else []

    def _draw_trail(
        self, canvas: Canvas, board: Board, scene: Scene, look: Look, faint: bool
    ) -> None:
        """A faint trail leaves the numbers that it crosses readable."""
        theme, width = canvas.theme, min(max(board.side * 0.07, 1.5), 4)
        path = [self.cell_of(state) for state in scene.shown.trail[-LONGEST_TRAIL:]]
        if len(path) > 1 and (scene.shown.by_hand or not scene.shown.plan):
            points = board.centres(path)
            points[-1] = self.gliding(board, scene, look, self.cell_of)
            canvas.line(points, theme.card if faint else look.colour or theme.accent, width)


def _arranged(
    canvas: Canvas, rect: FRect, rows: int, columns: int, *, small: bool
) -> tuple[Board, FRect]:
    """The board with the legend beside it or under it, whichever gives larger cells."""
    left, top = rect.copy(), rect.copy()
    if small and rect.height < 90:  # the board needs all the room
        return Board.fitted(canvas, rect, rows, columns), FRect()
    flat = ONE_ROW if small or canvas.least or rect.width > 560 else FLAT_HEIGHT
    beside, under = cut_right(left, LEGEND_WIDTH, 12), cut_bottom(top, flat, 4)
    board, wide = (Board.fitted(canvas, area, rows, columns) for area in (left, top))
    if wide.side > board.side or small or rect.height < 130:
        return wide, under.move_to(top=wide.rect.bottom + 4)
    height = min(max(board.rect.height, 250), rect.height)
    return board, FRect(
        min(beside.x, board.rect.right + 24), rect.centery - height / 2, LEGEND_WIDTH, height
    )


def _draw_traces(canvas: Canvas, board: Board, traces: Array) -> None:
    """A disc whose area is the trace."""
    tenths = np.rint(10 * np.sqrt(traces))
    for tenth in range(2, 11):
        places = board.centres(np.argwhere(tenths == tenth))
        canvas.shapes("dot", places, board.side * tenth * 0.06, canvas.theme.gold)
