"""A reward matrix: the graph of rooms beside R and Q."""

import itertools
import math

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import columns, cut_bottom, cut_left, cut_top
from gridplay.app.kit.shapes import Point
from gridplay.app.views import numbers
from gridplay.app.views.base import Board, Cell, Look, WorldView
from gridplay.app.views.heat import Heat, heat_of, rgb
from gridplay.app.views.legend import Key, draw_scale_row, key_row
from gridplay.arrays import Array
from gridplay.session.messages import Scene
from gridplay.worlds.base import State
from gridplay.worlds.matrix import RewardMatrix

MOST_DOORS_DRAWN = 300


class RoomsView(WorldView[RewardMatrix]):
    layers = ("plain", "values", "visits")
    how_to_play = (
        "Pick a door with Left and Right and go through with Up, or press the room's number."
    )

    def __init__(self, world: RewardMatrix) -> None:
        super().__init__(world)
        self._places, self._radius = np.zeros((world.rows, 2)), 0.0

    def cell_at(self, point: Point) -> Cell | None:
        distances = np.hypot(*(self._places - point).T)
        if distances.min() <= max(self._radius, 4):
            return 0, int(distances.argmin())
        in_matrix = super().cell_at(point)
        return (0, in_matrix[0]) if in_matrix else None

    def cell_rect(self, cell: Cell) -> FRect:
        return FRect(0, 0, 2 * self._radius, 2 * self._radius).move_to(
            center=tuple(self._places[cell[1]])
        )

    def name_of(self, cell: Cell) -> str:
        return f"room {self.world.names[cell[1]]}"

    def aspect(self, scene: Scene) -> float:
        return 1.3

    def start_at(self, cell: Cell) -> State | None:
        return cell[1], 0

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect, self.boards = canvas.theme, rect.copy(), []
        heat = heat_of(scene, look.layer)
        if (
            look.small and look.layer == "values" and rect.width < 30 * canvas.fine
        ):  # room for Q's numbers alone
            q = np.where(self.world.legal, scene.q[0], np.nan)
            self._radius = 0
            self._draw_matrix(canvas, rect, "Q", q, scene)
            return
        key = [Key("player", theme.accent, "player"), Key("dot", theme.food, "goal")]
        key += [Key("arrow", theme.accent, "best door")] * bool(heat and heat.best is not None)
        key += [Key("arrow", theme.enemy, "not optimal")] * bool(heat and heat.wrong is not None)
        key += [Key("dashes", theme.text, f"{scene.settings.score_name} path")] * bool(
            scene.shown.plan
        )
        key_row(canvas, cut_bottom(rect, 18, 4), key)
        if rect.width > rect.height * 2.2:
            graph, first, second = columns(rect, 3, 12)
        else:
            graph = cut_left(rect, rect.width * 0.44, 6)
            # Where there is room for the numbers of only one matrix, Q has it.
            both = rect.height / 2 >= 36 + 16 * min(self.world.rows, 6)
            share = 1 if look.layer == "plain" else 0.5 * both
            first, second = cut_top(rect, rect.height * share, 4 * both), rect
        self._draw_graph(canvas, graph, scene, look, heat)
        if first.height:
            self._draw_matrix(canvas, first, "R", self.world.rewards, scene, coloured=False)
        if look.layer == "visits":
            visits = scene.layers["visits"].T.astype(float)
            self._draw_matrix(canvas, second, "Visits", visits, scene)
        elif look.layer != "plain":
            exact = scene.answer if look.layer == "answer" else None
            q = np.where(self.world.legal, (exact.q if exact else scene.q)[0], np.nan)
            scaled = look.normalised and np.nanmax(q) > 0
            title = ("Exact " if exact and exact.converged else "") + (
                "Q, top = 100" if scaled else "Q"
            )
            self._draw_matrix(canvas, second, title, q / np.nanmax(q) * 100 if scaled else q, scene)

    def _draw_graph(
        self, canvas: Canvas, rect: FRect, scene: Scene, look: Look, heat: Heat | None
    ) -> None:
        theme, world, rooms = canvas.theme, self.world, self.world.rows
        reach = min(rect.size) / 2
        self._radius = radius = max(min(reach * 0.16, reach * 2 / rooms), 2)
        angles = np.arange(rooms) * math.tau / rooms - math.pi / 2
        outward = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        self._places = places = rect.center + outward * (reach - 2 * radius)

        doors = np.argwhere(np.isfinite(world.rewards))
        best = heat.best[0] if heat and heat.best is not None else np.zeros((rooms, rooms), bool)
        for a, b in (
            doors if len(doors) <= MOST_DOORS_DRAWN else np.argwhere(best)[:MOST_DOORS_DRAWN]
        ):
            wrong = heat is not None and heat.wrong is not None and heat.wrong[0, a, b]
            colour = theme.enemy if wrong else theme.accent if best[a, b] else theme.soft
            picked = (a, b) == (scene.state[0], look.door)
            if a == b:
                canvas.shapes(
                    "ring",
                    places[a] + outward[a] * radius * 1.1,
                    radius * 1.4,
                    theme.gold if picked else colour,
                )
            else:
                draw_door(
                    canvas,
                    places[a],
                    places[b],
                    radius,
                    theme.gold if picked else colour,
                    picked or best[a, b],
                )
        path = [state[0] for state in scene.shown.plan[: rooms + 1]]
        for a, b in itertools.pairwise(path):
            canvas.dashes(places[[a, b]], theme.text, 3, 5)
        for room, place in enumerate(places):
            goal = room == world.goal
            canvas.shapes("dot", place, 2 * radius, theme.food if goal else theme.muted)
            canvas.shapes("dot", place, 2 * radius - 4, theme.good_back if goal else theme.card)
            if radius >= 9:
                canvas.text(
                    world.names[room],
                    tuple(place),
                    min(radius * 0.9, 18),
                    face="bold",
                    anchor="center",
                    width=radius * 1.7,
                )
        step, end = scene.shown.step, places[scene.state[0]]
        start = places[step.before[0]] if step else end
        at = start + (end - start) * look.progress - radius * 0.95
        canvas.shapes("player", at, max(radius * 1.25, 9), look.colour or theme.accent)

    def _draw_matrix(
        self,
        canvas: Canvas,
        rect: FRect,
        title: str,
        values: Array,
        scene: Scene,
        coloured: bool = True,
    ) -> None:
        theme, rooms, names = canvas.theme, self.world.rows, self.world.names
        heat, head = Heat(title, values), cut_top(rect, 18)
        high = min((rect.height - 16) / rooms, 44)
        wide = min((rect.width - 22) / rooms, max(high * 1.9, 32))
        area = FRect(rect.left + 22, rect.top + 16, wide * values.shape[1], high * rooms)
        board = Board(area, *values.shape)
        self.boards.append(board)
        cut_left(head, canvas.label(head, title, face="bold").width, 12)
        if coloured and heat.range and heat.range[0] < heat.range[1] and head.width > 130:
            draw_scale_row(canvas, head, heat, 30)
        filled = heat.colours(theme) if coloured else rgb(theme.band)
        canvas.image(np.where(np.isfinite(values)[..., None], filled, rgb(theme.floor)), area)
        if high >= canvas.fine * 1.15 and wide >= canvas.fine * 2:
            for index, name in enumerate(names):
                x, y = board.centres((index, index))
                canvas.fill(FRect(area.left, y + high / 2 - 1, area.width, 1), theme.card)
                canvas.text(
                    name, (area.left - 4, y), 11.5, theme.muted, anchor="midright", width=20
                )
                if index < values.shape[1] > 1:
                    canvas.fill(FRect(x + wide / 2 - 1, area.top, 1, area.height), theme.card)
                    canvas.text(
                        name, (x, area.top - 8), 11.5, theme.muted, anchor="center", width=wide - 2
                    )
            for cell in np.argwhere(np.isfinite(values)):
                value = values[tuple(cell)]
                label = numbers.count(value) if value == round(value) else numbers.brief(value)
                canvas.text(
                    label,
                    tuple(board.centres(cell)),
                    min(high * 0.62, 14),
                    anchor="center",
                    width=wide - 3,
                )
        step = scene.shown.step
        if step and values.shape[1] > 1:
            canvas.outline(
                board.cell_rect((step.before[0], step.decision.action)).inflate(2, 2),
                theme.this_state if coloured else theme.reward,
                2,
                3,
            )
            if coloured and step.update:
                row = board.cell_rect((step.after[0], 0)).move_to(width=area.width)
                canvas.outline(row.inflate(4, 2), theme.next_state, 2, 3)


def draw_door(
    canvas: Canvas, start: Array, end: Array, radius: float, colour: str, bold: bool
) -> None:
    along = (end - start) / np.hypot(*(end - start))
    aside = np.array([-along[1], along[0]]) * radius * 0.3
    size = min(max(radius * 0.55, 5), 14)
    tip = end - along * (radius + size / 2) + aside
    canvas.line([start + aside, tip], colour, 3 if bold else 1.5)
    canvas.shapes(
        "arrow", tip, size, colour, 3 * round(math.degrees(math.atan2(along[1], along[0])) / 3)
    )
