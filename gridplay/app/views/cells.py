"""A heat on a board: each cell's colour, number and policy arrows."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.shapes import grout
from gridplay.app.views import numbers
from gridplay.app.views.base import Board, Cell, Look
from gridplay.app.views.heat import Heat
from gridplay.arrays import Array
from gridplay.session.messages import Scene

# How many times the finest print's size a cell needs, for one number and for one per action.
ROOM_FOR_ONE, ROOM_FOR_EACH = 3.4, 5.6


def angle_of(direction: Cell) -> float:
    return math.degrees(math.atan2(*direction))


def has_numbers(canvas: Canvas, board: Board, heat: Heat | None) -> bool:
    if heat is None or heat.chances is not None:
        return False
    room = ROOM_FOR_EACH if heat.by_action else 2.9 if heat.exact else ROOM_FOR_ONE
    return board.side >= room * canvas.fine


def draw_tiles(
    canvas: Canvas,
    board: Board,
    plain: Array,
    heat: Heat | None,
    live: Array,
    directions: Sequence[Cell],
) -> None:
    """`plain` is the colour of each cell that the heat does not colour."""
    if heat is None:
        canvas.image(plain, board.rect)
    elif not heat.by_action:
        canvas.image(np.where(live[..., None], heat.colours(canvas.theme), plain), board.rect)
    elif board.side >= 24 and all(abs(down) + abs(across) == 1 for down, across in directions):
        canvas.image(plain, board.rect)
        _draw_wedges(canvas, board, heat.colours(canvas.theme), live, directions)
    else:  # each action colours the ninth of the cell that it points to
        ninths, colours = plain.repeat(3, axis=0).repeat(3, axis=1), heat.colours(canvas.theme)
        for action, (down, across) in enumerate(directions):
            ninths[1 + down :: 3, 1 + across :: 3][live] = colours[live, action]
        canvas.image(ninths, board.rect)
    if board.side >= 9:
        mask = grout(board.rows, board.columns, canvas.pixels(board.side), canvas.theme.card)
        canvas.surface.blit(mask, canvas.pixel_rect(board.rect))


def _draw_wedges(
    canvas: Canvas, board: Board, colours: Array, live: Array, directions: Sequence[Cell]
) -> None:
    centres = board.centres(np.argwhere(live))
    for action, (down, across) in enumerate(directions):
        wedge = np.array([(0, 0), (across - down, down - across), (across + down, down + across)])
        canvas.polygons(centres[:, None] + wedge * board.side / 2, colours[live, action])
    canvas.shapes("diagonals", centres, board.side, canvas.theme.card)


def draw_numbers(
    canvas: Canvas,
    board: Board,
    heat: Heat,
    directions: Sequence[Cell],
    crossed: Sequence[Cell] = (),
) -> None:
    """The numbers of cells that a path has `crossed` stand on a label, clear of it."""
    side = board.side
    show = (
        numbers.count
        if heat.log
        else partial(numbers.brief, most_decimals=2 if heat.by_action else 3)
    )
    places = np.argwhere(np.isfinite(heat.values))
    centres = board.centres(places[:, :2])
    if heat.by_action:
        centres += np.array(directions)[places[:, 2], ::-1] * side * 0.29
        size, width = min(side * 0.15, 14), side * (0.48 if canvas.least else 0.37)
    else:
        centres[:, 1] -= side * 0.22
        size, width = min(max(side * 0.24, canvas.fine), 20), side - 2
    values, labelled = heat.values[tuple(places.T)].tolist(), set(crossed)
    for at, value, place in zip(centres.tolist(), values, places.tolist(), strict=True):
        if tuple(place) in labelled:
            label = FRect(0, 0, min(canvas.width_of(show(value), size) + 6, width), size * 1.25)
            canvas.box(label.move_to(center=at), canvas.theme.card, radius=4)
        canvas.text(show(value), at, size, anchor="center", width=width)


def draw_arrows(
    canvas: Canvas,
    board: Board,
    heat: Heat,
    directions: Sequence[Cell],
    drop: float = 0,
    smallest: float = 13,
) -> None:
    """An arrow for each best action, `drop` below the middle; in tiny cells, for every few."""
    if heat.best is None:
        return
    theme, every = canvas.theme, math.ceil(smallest / board.side)
    rows, columns = (np.arange(min(every // 2, n - 1), n, every) for n in heat.best.shape[:2])
    centres = board.centres(np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1))
    centres[..., 1] += drop
    side, best = board.side * every, heat.best[np.ix_(rows, columns)]
    if heat.chances is not None:
        _draw_chances(canvas, centres, heat.chances[np.ix_(rows, columns)], directions, side)
        return
    wrong = np.zeros_like(best) if heat.wrong is None else heat.wrong[np.ix_(rows, columns)]
    tied, size = best.sum(axis=-1) > 1, min(max(side * (0.25 if drop else 0.32), 7), 22)
    canvas.shapes("ring", centres[wrong.any(axis=-1)], min(size * 2.3, side), theme.enemy)
    for action, direction in enumerate(directions):
        shape = _shape_for(direction)
        length, angle = size * (0.7 if shape == "ring" else 1), angle_of(direction)
        apart = centres + np.array(direction[::-1]) * size * 0.55
        canvas.shapes(shape, centres[best[..., action] & ~tied], length, theme.arrow, angle)
        canvas.shapes(shape, apart[best[..., action] & tied], length * 0.72, theme.arrow, angle)


def _shape_for(direction: Cell) -> str:
    return "ring" if direction == (0, 0) else "dart" if all(direction) else "arrow"


def _draw_chances(
    canvas: Canvas, centres: Array, chances: Array, directions: Sequence[Cell], side: float
) -> None:
    """An arrow whose area is the action's probability."""
    eighths = np.rint(8 * np.sqrt(chances))
    for action, direction in enumerate(directions):
        places = centres + np.array(direction[::-1]) * side * 0.24
        for eighth in range(2, 9):
            size, at = side * 0.055 * eighth, places[eighths[..., action] == eighth]
            canvas.shapes(_shape_for(direction), at, size, canvas.theme.arrow, angle_of(direction))


def draw_plans(
    canvas: Canvas, board: Board, rows: Array, planned: Array, directions: Sequence[Cell]
) -> None:
    """A dot on the side of the cell for each planning update; a large one if Q changed."""
    cells = {row: divmod(index, rows.shape[1]) for index, row in enumerate(rows.ravel().tolist())}
    for moved, colour, size in ((False, canvas.theme.muted, 0.1), (True, canvas.theme.gold, 0.2)):
        shown = [
            (s, a) for s, a, change in planned.tolist() if s in cells and bool(change) == moved
        ]
        if shown:
            pushes = np.array([directions[int(a)][::-1] for _, a in shown]) * board.side * 0.39
            places = board.centres([cells[s] for s, _ in shown]) + pushes
            canvas.shapes("dot", places, max(board.side * size, 4), colour)


def draw_probe_mark(canvas: Canvas, board: Board, scene: Scene, look: Look) -> None:
    if look.probe is not None:
        for cell in np.argwhere(scene.rows == look.probe):
            canvas.outline(board.cell_rect(cell).inflate(3, 3), canvas.theme.text, 2, 5)
