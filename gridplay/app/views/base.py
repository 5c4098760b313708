"""What a world's view is given, and what it tells the panel around it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.shapes import Point
from gridplay.arrays import Array
from gridplay.session.messages import Scene
from gridplay.settings.showing import Layer, Measure
from gridplay.worlds.base import State, World

Cell = tuple[int, int]
W = TypeVar("W", bound=World)


@dataclass
class Look:
    """How the user has chosen to see a scene."""

    layer: Layer = "values"
    progress: float = 1.0  # through the animation of the latest step
    turn: float = -0.6  # of the 3-D surface, in radians
    tilt: float = 0.55
    normalised: bool = False  # a reward matrix's Q, scaled to 100
    probe: int | None = None
    door: int | None = None  # the action that the arrow keys have picked out
    colour: str | None = None  # of the player and its path, where several race
    small: bool = False  # one of several boards, so with only what matters most


@dataclass
class Board:
    """A grid of cells on screen."""

    rect: FRect
    rows: int
    columns: int

    @classmethod
    def fitted(cls, canvas: Canvas, area: FRect, rows: int, columns: int) -> "Board":
        """Square cells, each a whole number of pixels."""
        most = min(area.width / columns, area.height / rows, 160)
        side = max(int(most * canvas.scale), 1) / canvas.scale
        rect = FRect(0, 0, side * columns, side * rows).move_to(center=area.center)
        rect.topleft = canvas.layout_rect(canvas.pixel_rect(rect)).topleft
        return cls(rect, rows, columns)

    @property
    def side(self) -> float:
        return min(self.rect.width / self.columns, self.rect.height / self.rows)

    def centres(self, cells: Array | Cell | list[Cell]) -> Array:
        size = self.rect.width / self.columns, self.rect.height / self.rows
        return (np.asarray(cells, float)[..., ::-1] + 0.5) * size + self.rect.topleft

    def cell_rect(self, cell: Cell | Array) -> FRect:
        size = self.rect.width / self.columns, self.rect.height / self.rows
        return FRect((0, 0), size).move_to(center=tuple(self.centres(cell)))

    def cell_at(self, point: Point) -> Cell | None:
        row = int((point[1] - self.rect.top) / self.rect.height * self.rows // 1)
        column = int((point[0] - self.rect.left) / self.rect.width * self.columns // 1)
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else None


class WorldView(ABC, Generic[W]):
    layers: tuple[Layer, ...] = ("plain", "values", "actions", "visits")
    preview: Layer = "plain"  # what shows the world best before any agent is in it

    def __init__(self, world: W) -> None:
        self.world = world
        self.boards: list[Board] = []  # where the scene's cells were last drawn

    @property
    def how_to_play(self) -> str:
        return "Steer with the arrow keys or W A S D."

    @property
    def measure(self) -> Measure:
        if self.world.settings.learns == "v" and self.world.solved_as == "table":
            return "error"
        return "return" if self.world.returns_vary else "steps"

    def aspect(self, scene: Scene) -> float:
        """The width that suits it, for a height of 1."""
        return 1.8

    def place_of(self, state: State, scene: Scene) -> FRect | None:
        """Where a state was last drawn, if it was."""
        found = np.argwhere(scene.rows == self.world.row_of(state))
        return self.cell_rect(tuple(found[0])) if len(found) and self.boards else None

    @abstractmethod
    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None: ...

    def cell_at(self, point: Point) -> Cell | None:
        """The entry of the scene's arrays that is under a point."""
        return next((cell for board in self.boards if (cell := board.cell_at(point))), None)

    def cell_rect(self, cell: Cell) -> FRect:
        return self.boards[0].cell_rect(cell)

    def name_of(self, cell: Cell) -> str:
        return f"row {cell[0]}, column {cell[1]}"

    def action_for(self, direction: Cell, state: State) -> int | None:
        """The action that a steering key means."""
        directions = self.world.directions
        return directions.index(direction) if direction in directions else None

    def action_at(self, point: Point) -> int | None:
        """The action that a click means, in a world whose actions are drawn."""
        return None

    def piece_at(self, state: State, cell: Cell) -> int | None:
        """Which piece, if any, can be dragged from this cell."""
        return None

    def with_piece(self, state: State, piece: int, cell: Cell) -> State:
        return state

    def start_at(self, cell: Cell) -> State | None:
        """The state to show the greedy path from, where a click picks one."""
        return None

    def remark(self, scene: Scene) -> str:
        """Anything about the latest step that the picture alone might not explain."""
        return ""
