"""The bandit: an estimate for each arm, and its true mean once that may be shown."""

import math

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_bottom, cut_top
from gridplay.app.kit.shapes import Point
from gridplay.app.views import numbers
from gridplay.app.views.bars import Bars
from gridplay.app.views.base import Look, WorldView
from gridplay.app.views.legend import ONE_ROW, Key, key_row
from gridplay.arrays import Array
from gridplay.policies.ucb import Bounds, fill_in_bounds
from gridplay.session.messages import Scene
from gridplay.worlds.bandit import Bandit
from gridplay.worlds.base import TIMED_OUT


class BanditView(WorldView[Bandit]):
    layers = ("plain", "values")
    preview = "answer"
    how_to_play = "Click an arm, or press its number. The true means show after your last pull."
    _bars: Bars | None = None

    def aspect(self, scene: Scene) -> float:
        return 1.4

    def action_at(self, point: Point) -> int | None:
        return self._bars.index_at(point) if self._bars else None

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect, step = canvas.theme, rect.copy(), scene.shown.step
        own = look.layer == "plain"  # a person's pulls, in place of what the agent knows
        over = bool(step and step.outcome == TIMED_OUT)
        revealed = over or look.layer in ("answer", "check") or (not own and scene.known.any())
        policy = scene.settings.learns == "policy" and not own
        values, counts = self._pulls(scene) if own else (scene.q[0, 0], _counts(scene))

        legend, below = cut_bottom(rect, ONE_ROW, 4), cut_bottom(rect, 16 * (counts is not None))
        above, means, noise = cut_top(rect, 18, 4), self.world.means[0], scene.settings["noise"]
        reach = math.ceil(2.5 + noise)  # the same for all seeds, so that it gives nothing away
        known = np.nan_to_num(np.append(values, [reward for _, reward in scene.moves] * own))
        y = min(-reach, math.floor(known.min())), max(reach, math.ceil(known.max()))
        bars = self._bars = Bars(canvas, rect, self.world.actions, y)
        name = "your mean" if own else "chance (top is 100%)" if policy else "estimate Q"
        keys = [Key("square", look.colour or theme.accent, name)]
        if revealed:
            bars.spreads(means, noise, theme.good_back)
        bars.bars(values * (reach if policy else 1), look.colour or theme.accent)
        if policy:
            bars.write([numbers.percent(round(chance, 2)) for chance in values], above.centery)
        else:
            bars.numbers(values, above.centery, look.colour or theme.accent)
        if revealed:
            bars.levels(means, theme.good)
            keys.append(Key("line", theme.good, "true mean"))
        if "tries" in scene.layers and scene.settings.policy == "ucb" and not own:
            bars.levels(_bounds(scene).clip(max=y[1]), theme.next_state, 0.45)
            keys.append(Key("line", theme.next_state, "upper bound"))
        if counts is not None:
            bars.write([numbers.count(count) for count in counts], below.centery)
            canvas.text("pulls", below.midleft, 12, theme.muted)
        if step and not scene.shown.plan:
            bars.highlight(step.decision.action)
            latest = [(step.decision.action, step.reward)]
            arms, rewards = np.array(scene.moves if own and scene.moves else latest).T
            canvas.shapes("dot", bars.plot.at(arms, rewards.clip(*y)), 9, theme.gold)
            keys.append(Key("dot", theme.gold, "reward"))
        key_row(canvas, legend, keys)

    def _pulls(self, scene: Scene) -> tuple[Array, Array]:
        """The mean reward and the number of the pulls in this game."""
        arms, rewards = np.array(scene.moves).reshape(-1, 2).T
        counts, sums = (
            np.bincount(arms.astype(int), weights, len(self.world.actions))
            for weights in (None, rewards)
        )
        return sums / np.where(counts, counts, np.nan), counts


def _counts(scene: Scene) -> Array | None:
    return next((scene.layers[n][0, 0] for n in ("pulls", "tries") if n in scene.layers), None)


def _bounds(scene: Scene) -> Array:
    q = scene.q[0, 0]
    ucb = Bounds(scene.layers["tries"][0, 0], np.empty(len(q)), scene.settings["ucb_c"])
    fill_in_bounds(ucb, q)
    return ucb.bounds
