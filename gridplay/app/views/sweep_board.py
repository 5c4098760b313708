"""A finite world with a number and some arrows in each state, and a Bellman sum marked on it."""

import math
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.shapes import Point
from gridplay.app.views import cells, numbers
from gridplay.app.views.base import Board, Look, WorldView
from gridplay.app.views.grid import GridView
from gridplay.app.views.heat import Heat, rgb
from gridplay.app.views.rooms import MOST_DOORS_DRAWN, RoomsView, draw_door
from gridplay.arrays import Array
from gridplay.session.scenes import bare_scene
from gridplay.solving.bellman import BellmanSum
from gridplay.worlds.finite import FiniteWorld


class Places(NamedTuple):
    """Where each state was drawn."""

    centres: Array
    side: float
    round: bool = False

    def rect_of(self, state: int) -> FRect:
        return FRect(0, 0, self.side, self.side).move_to(center=tuple(self.centres[state]))

    def state_at(self, point: Point) -> int | None:
        distances = np.abs(self.centres - point).max(axis=1)
        return int(distances.argmin()) if distances.min() <= self.side / 2 + 0.5 else None


def can_draw(view: WorldView[Any]) -> bool:
    return isinstance(view.world, FiniteWorld) and isinstance(view, GridView | RoomsView)


def aspect_of(view: WorldView[Any]) -> float:
    rows, columns = view.world.picture
    return columns / rows if isinstance(view, GridView) else 1.0


def draw_board(
    canvas: Canvas,
    rect: FRect,
    view: WorldView[Any],
    heat: Heat | None,
    arrows: Array | None,
    marked: Array | None = None,
) -> Places:
    """The arrays, and the heat's values, have a row for each state. `marked` states are gold."""
    plain = np.tile(rgb(canvas.theme.floor), (view.world.rows, 1))
    if marked is not None:
        plain[marked] = rgb(canvas.theme.warn_back)
    if isinstance(view, GridView):
        places = _draw_grid(canvas, rect, view, heat, arrows, plain)
    else:
        places = _draw_rooms(canvas, rect, view.world, heat, arrows, plain)
    if heat:
        _draw_values(canvas, places, heat.values, raised=arrows is not None and not places.round)
    return places


def _draw_grid(
    canvas: Canvas,
    rect: FRect,
    view: GridView[Any],
    heat: Heat | None,
    arrows: Array | None,
    plain: Array,
) -> Places:
    world, shape = view.world, view.world.picture
    board, scene = (
        Board.fitted(canvas, rect, *shape),
        bare_scene(world, (int(world.rules.starts[0]), 0)),
    )
    plain, live = plain.reshape(*shape, 3), world.habitable.reshape(shape)
    for mask, colour in view.fixed_colours(canvas.theme, scene):
        plain[mask] = rgb(colour)
    tiles = heat and Heat("", heat.values.reshape(shape), limits=heat.range)
    cells.draw_tiles(canvas, board, plain, tiles, live, view.directions)
    view.draw_pieces(canvas, board, scene, Look("plain" if heat is None else "values"))
    if arrows is not None:
        best = view.oriented(arrows.reshape(*shape, -1)) & live[..., None]
        written = heat is not None and _has_room(canvas, board.side, raised=True)
        if board.side < 18 or written:
            shown = Heat("", np.empty(0), best)
            drop = board.side * 0.18 * written
            cells.draw_arrows(canvas, board, shown, view.directions, drop, 13 / canvas.scale)
        elif heat is None or not _has_room(canvas, board.side, raised=False):
            _draw_long_arrows(canvas, board, best, view.directions)
    return Places(board.centres(np.argwhere(np.ones(shape))), board.side)


def _draw_long_arrows(canvas: Canvas, board: Board, best: Array, directions: Any) -> None:
    ink, head = canvas.theme.arrow, min(board.side * 0.24, 15)
    for action, direction in enumerate(directions):
        along = np.array(direction[::-1]) / math.hypot(*direction) * min(board.side * 0.3, 26)
        centres = board.centres(np.argwhere(best[..., action]))
        for centre in centres:
            canvas.line([centre, centre + along], ink, max(head / 7, 1.2))
        canvas.shapes("arrow", centres + along, head, ink, cells.angle_of(direction))


def _draw_rooms(
    canvas: Canvas, rect: FRect, world: Any, heat: Heat | None, arrows: Array | None, plain: Array
) -> Places:
    theme, reach = canvas.theme, min(rect.size) / 2
    radius = max(min(reach * 0.2, reach * 1.7 / world.rows, 34), 2)
    angles = np.arange(world.rows) * math.tau / world.rows
    outward = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    spread = np.array([min(rect.width / 2, reach * 1.4) - radius * 1.9, reach - radius * 1.1])
    centres = rect.center + outward * spread
    taken = np.zeros_like(world.legal) if arrows is None else arrows & world.habitable[:, None]
    doors = np.isfinite(world.rewards)
    for a, b in np.argwhere(doors if doors.sum() <= MOST_DOORS_DRAWN else taken)[:MOST_DOORS_DRAWN]:
        colour = theme.accent if taken[a, b] else theme.line
        if a == b:
            beside = centres[a] + np.array([np.sign(outward[a, 0]) or 1, 0]) * radius * 1.15
            canvas.shapes("ring", beside, radius * 1.2, colour)
        else:
            draw_door(canvas, centres[a], centres[b], radius, colour, taken[a, b])
    fills = plain if heat is None else heat.colours(theme)
    for room, (centre, fill) in enumerate(zip(centres, fills, strict=True)):
        canvas.shapes("dot", centre, 2 * radius, theme.food if room == world.goal else theme.muted)
        canvas.shapes("dot", centre, 2 * radius - 4, "#" + fill.tobytes().hex())
        if radius >= (1.5 if heat else 0.8) * canvas.fine:
            at = centre[0], centre[1] - radius * 0.42 * bool(heat)
            size = min(radius * (0.45 if heat else 0.8), 18)
            canvas.text(world.names[room], at, size, None, "bold", "center", radius * 1.5)
    return Places(centres, 2 * radius, round=True)


def _has_room(canvas: Canvas, side: float, raised: bool) -> bool:
    return side >= (2.7 if raised else 2.2) * canvas.fine


def _draw_values(canvas: Canvas, places: Places, values: Array, raised: bool) -> None:
    side = places.side
    if not _has_room(canvas, side, raised=False):
        return
    size, known = (
        min(max(side * 0.25, min(side * 0.33, 13), canvas.fine), 20),
        np.flatnonzero(np.isfinite(values)),
    )
    shift = -0.22 * (raised and _has_room(canvas, side, raised))
    shift += 0.14 * (places.round and side >= 3 * canvas.fine)
    for state in known.tolist():
        value, (x, y) = float(values[state]), places.centres[state]
        forms = numbers.brief(value), numbers.brief(value, 2 if abs(value) < 1 else 1)
        fitting = (form for form in forms if canvas.width_of(form, size) <= side - 3)
        text = next(fitting, None) or numbers.brief(value, 1 if abs(value) < 1 else 0)
        canvas.text(text, (x, y + shift * side), size, anchor="center", width=side)


def mark_sum(canvas: Canvas, places: Places, world: FiniteWorld, total: BellmanSum) -> None:
    """The state, its rewards and its next states, in the formula's colours."""
    theme, side, here = canvas.theme, places.side, places.rect_of(total.state)
    width, corner = min(max(side * 0.07, 2), 4), side * (0.6 if places.round else 0.14)
    nexts = {branch.state for term in total.terms for branch in term.branches}
    for state in nexts:
        canvas.outline(places.rect_of(state).inflate(2, 2), theme.next_state, width, corner)
    grown = 2 + 2 * width * (total.state in nexts)
    canvas.outline(here.inflate(grown, grown), theme.this_state, width, corner + grown / 2)
    for term in total.terms:
        way = places.centres[term.branches[0].state] - here.center
        if world.directions:
            way = np.array(world.directions[term.action][::-1], float)
        if not way.any():
            continue
        if places.round:  # on the door, halfway to the next room
            label = numbers.signed(term.reward)
            chip = FRect(0, 0, canvas.width_of(label, 12, "bold") + 10, 16)
            chip.center = tuple(here.center + way / 2)
            canvas.cover(chip)
            canvas.box(chip, theme.reward, radius=8)
            canvas.text(label, chip.center, 12, theme.card, "bold", "center")
        else:
            edge, size = here.center + way / np.abs(way).max() * side / 2, min(max(side / 4, 6), 14)
            canvas.shapes("arrow", edge, size, theme.reward, cells.angle_of((way[1], way[0])))
