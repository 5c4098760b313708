"""Maximisation bias: two states, with each one's estimates under it."""

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import centred, cut_bottom, cut_right, cut_top
from gridplay.app.kit.shapes import Point
from gridplay.app.views.bars import Bars
from gridplay.app.views.base import Cell, Look, WorldView
from gridplay.app.views.legend import ONE_ROW, Key, key_row
from gridplay.app.views.words import QUANTITIES
from gridplay.session.messages import Scene
from gridplay.worlds.base import State
from gridplay.worlds.max_bias import BETS, END, MEAN, RIGHT, A, B, MaxBias

OFFERED = {A: slice(0, RIGHT + 1), B: slice(RIGHT + 1, None)}
TRUE_Q = np.array([MEAN, 0, *[MEAN] * BETS])


class MaxBiasView(WorldView[MaxBias]):
    layers = ("plain", "values")
    how_to_play = "Click an action under the state that you are in, or pick with ← → and press ↑."

    def __init__(self, world: MaxBias) -> None:
        super().__init__(world)
        self._bars: dict[int, Bars] = {}
        self._places: dict[int, FRect] = {}

    def aspect(self, scene: Scene) -> float:
        return 1.45

    def action_at(self, point: Point) -> int | None:
        found = ((state, bars.index_at(point)) for state, bars in self._bars.items())
        return next((OFFERED[state].start + i for state, i in found if i is not None), None)

    def cell_at(self, point: Point) -> Cell | None:
        return next(((0, s) for s in OFFERED if self._places[s].collidepoint(point)), None)

    def cell_rect(self, cell: Cell) -> FRect:
        return self._places[cell[1]]

    def place_of(self, state: State, scene: Scene) -> FRect | None:
        return self._places.get(state[0])

    def name_of(self, cell: Cell) -> str:
        return "AB"[cell[1]]

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect, step = canvas.theme, rect.copy(), scene.shown.step
        legend, chain = cut_bottom(rect, ONE_ROW, 4), cut_top(rect, min(rect.height * 0.3, 110), 4)
        self._draw_chain(canvas, chain, scene, look)
        shown, learns = look.layer != "plain", scene.settings.learns
        reach = max(0.3, np.ceil(np.abs(scene.q[np.isfinite(scene.q)]).max() * 10) / 10)
        y = (0, 1) if learns == "policy" else (-reach, reach)
        for state, place in (
            (A, cut_right(rect, max(rect.width * 0.29, min(124, rect.width / 2)), 10)),
            (B, rect),
        ):
            actions, above = OFFERED[state], cut_top(place, 18, 9)
            bars = self._bars[state] = Bars(canvas, place, self.world.actions[actions], y)
            canvas.text(f"in {'AB'[state]}", above.midleft, 12.5, face="bold")
            if shown:
                bars.bars(scene.q[0, state, actions], look.colour or theme.accent)
                bars.numbers(scene.q[0, state, actions], above.centery, look.colour or theme.accent)
            if shown and learns == "q":
                bars.levels(
                    TRUE_Q[actions] * (scene.settings.gamma if state == A else 1), theme.good
                )
            marked = step.decision.action if step and look.door is None else look.door
            if (
                marked is not None
                and marked in range(len(TRUE_Q))[actions]
                and not scene.shown.plan
            ):
                bars.highlight(marked - actions.start)
        keys = [Key("square", look.colour or theme.accent, f"its {QUANTITIES[learns]}")]
        key_row(
            canvas, legend, (keys + [Key("line", theme.good, "true Q")] * (learns == "q")) * shown
        )

    def _draw_chain(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, side, step = canvas.theme, min(rect.height * 0.6, rect.width / 9), scene.shown.step
        first, b, a, last = (
            centred(rect, side, side).move_to(
                centerx=rect.left + side / 2 + share * (rect.width - side)
            )
            for share in (0, 0.4, 0.72, 1)
        )
        self._places = {A: a, B: b, END: first if step and step.before[0] == B else last}
        pays = f"N({MEAN:g}, {scene.settings['noise']:g})".replace("-", "−")
        for start, end, name, reward in (
            (b, first, f"{BETS} bets", pays),
            (a, b, "left", "0"),
            (a, last, "right", "0"),
        ):
            way = 1 if end.x > start.x else -1
            x = start.centerx + way * side / 2, end.centerx - way * (side / 2 + 7)
            canvas.line([(x[0], rect.centery), (x[1], rect.centery)], theme.muted)
            canvas.shape("arrow", (x[1], rect.centery), 13, theme.muted, 90 - 90 * way)
            for text, up, colour in ((name, 19, theme.text), (reward, -19, theme.reward)):
                canvas.text(text, (sum(x) / 2, rect.centery - up), 13, colour, anchor="center")
        for place, name in ((first, "end"), (b, "B"), (a, "A"), (last, "end")):
            here = place is self._places[scene.state[0]]
            back = (look.colour or theme.accent) if here else theme.track
            canvas.box(place, back, radius=8 if name == "end" else side / 2)
            size, ink = side * (0.3 if name == "end" else 0.45), theme.on_accent if here else None
            canvas.text(name, place.center, size, ink, "bold", "center")
