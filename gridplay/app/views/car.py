"""MountainCar: the car on its hill, beside the map of position and velocity."""

import math

import numpy as np
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top
from gridplay.app.kit.theme import Theme
from gridplay.app.views import numbers
from gridplay.app.views.base import Board, Cell, Look, WorldView
from gridplay.app.views.cells import draw_arrows, draw_probe_mark
from gridplay.app.views.heat import Heat, best_of, heat_of, rgb
from gridplay.app.views.legend import (
    FLAT_HEIGHT,
    LEGEND_WIDTH,
    ONE_ROW,
    Key,
    draw_flat_legend,
    draw_legend,
)
from gridplay.app.views.plot import Plot
from gridplay.app.views.surface import draw_surface
from gridplay.arrays import Array
from gridplay.learners.tile_sarsa import shifts
from gridplay.session.messages import Scene
from gridplay.worlds.base import State
from gridplay.worlds.mountain_car import FLAG, LEFT_WALL, RIGHT_WALL, MountainCar, height

PUSHES = ((0, -1), (0, 0), (0, 1))


def _with_bins(heat: Heat, scene: Scene, theme: Theme) -> Array:
    """A table's cells are its bins, which show as a chessboard until they have values."""
    colours = heat.colours(theme)
    coarse = max(heat.values.shape) <= 60 or not scene.known.any()  # or it would shimmer
    if coarse and not scene.settings.uses_network:
        odd = np.indices(heat.values.shape).sum(axis=0) % 2 == 1
        colours[odd & np.isnan(heat.values)] = rgb(theme.card if scene.known.any() else theme.soft)
    return colours


def _draw_tiles(plot: Plot, scene: Scene, world: MountainCar) -> None:
    """The first tiling's lines, and from each tiling the tile that the car is in."""
    canvas, area, tilings = plot.canvas, plot.area, scene.settings["tilings"]
    bins = np.array(divmod(world.row_of(scene.state), world.shape[1]))
    size = np.array(area.size) / world.shape * tilings
    with canvas.clipped(area):
        for line in range(1, scene.settings["tiles"]):
            x, y = area.topleft + size * line
            canvas.line([(x, area.top), (x, area.bottom)], canvas.theme.muted, 1)
            canvas.line([(area.left, y), (area.right, y)], canvas.theme.muted, 1)
        for shift in shifts(tilings):
            left, below = ((bins + shift) // tilings - shift / tilings) * size
            tile = FRect(area.left + left, area.bottom - below - size[1], *size)
            corners = [tile.topleft, tile.topright, tile.bottomright, tile.bottomleft]
            with canvas.clipped(tile):  # or each would blend over the whole map
                canvas.polygon(corners, canvas.theme.gold, 0.14)
            canvas.outline(tile, canvas.theme.text, 1, 0)


class CarView(WorldView[MountainCar]):
    layers = (*WorldView.layers, "surface")
    how_to_play = "Hold Left or Right (or A or D) to push. Swing back and forth to build up speed."

    def action_for(self, direction: Cell, state: State) -> int | None:
        return direction[1] + 1 if direction[0] == 0 else None

    def name_of(self, cell: Cell) -> str:
        row = self.world.map_rows(())[cell]
        position, velocity = self.world.observations(np.array([row]))[0]
        return f"position {position:.2f}, velocity {velocity:.3f}".replace("-", "−")

    @property
    def _ranges(self) -> list[tuple[float, float]]:
        return [self.world.range_of(0), self.world.range_of(1)]

    def draw(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, rect, self.boards = canvas.theme, rect.copy(), []
        if look.layer == "plain":
            self._draw_hill(canvas, rect, scene, look)
            return
        flat, tight = rect.width < 560 or look.small, look.small or rect.height < 300
        below = ONE_ROW if tight else FLAT_HEIGHT
        legend = cut_bottom(rect, below) if flat else cut_right(rect, LEGEND_WIDTH, 14)
        heat = heat_of(scene, "values" if look.layer == "actions" else look.layer)
        keys = [
            Key("dot", theme.enemy, "the car"),
            Key("dashes", theme.text, f"{scene.settings.score_name} path"),
        ]
        keys = keys[: 1 + bool(scene.shown.plan)]
        if heat and look.layer == "surface":
            if scene.settings.agent == "tile-sarsa":  # as the book draws it
                heat = Heat("cost to go", -best_of(scene.q), exact=True)
            draw_surface(canvas, rect, heat, self._ranges, look)
            keys = []
        elif heat and look.layer == "actions":
            self._draw_actions(canvas, rect, scene, look, heat)
            keys = [*keys, Key("square", theme.card, "blank: not best")]
        else:
            if not look.small:
                self._draw_hill(canvas, cut_left(rect, rect.width * 0.4, 8), scene, look)
            plot = self._draw_map(canvas, rect, _with_bins(heat, scene, theme) if heat else None)
            if look.layer == "tiles":
                _draw_tiles(plot, scene, self.world)
                keys += [
                    Key("line", theme.text, "its tiles"),
                    Key("line", theme.muted, "one tiling"),
                ]
            elif heat:
                draw_arrows(canvas, self.boards[0], heat, PUSHES, smallest=15 / canvas.scale)
                keys += [Key("arrow", theme.arrow, "push"), Key("ring", theme.arrow, "no push")]
            self._draw_trajectory(plot, scene, look)
        if look.small and not scene.known.any():
            return
        draw = draw_flat_legend if flat else draw_legend
        draw(canvas, centred(legend, legend.width, min(legend.height, 380)), heat, keys)

    def _draw_hill(self, canvas: Canvas, rect: FRect, scene: Scene, look: Look) -> None:
        theme, step = canvas.theme, scene.shown.step
        size = min(rect.width / 5, rect.height / 4.5, 110)
        width = min(rect.width - size / 2, (rect.height - 1.2 * size - 44) * 2)
        hill = centred(rect, width, width / 2).move(0, size / 6 - 20)

        def ground(position: Array) -> Array:
            x = hill.left + (position - LEFT_WALL) / (RIGHT_WALL - LEFT_WALL) * hill.width
            return np.stack([x, hill.centery - height(position) * hill.height / 2], axis=-1)

        road, floor = ground(np.linspace(LEFT_WALL, RIGHT_WALL, 90)), hill.bottom + size * 0.4
        canvas.polygon(np.vstack([road, (hill.right, floor), (hill.left, floor)]), theme.band)
        canvas.line(road, theme.muted, 2)
        canvas.shapes("flag", ground(np.array(FLAG)) - (0, size * 0.35), size * 0.7, theme.food)
        start = step.before[0] if step else scene.state[0]
        position = start + (scene.state[0] - start) * look.progress
        at, ahead = ground(np.array([position, position + 0.01]))
        slope = math.degrees(math.atan2(*(ahead - at)[::-1]))
        canvas.shapes("car", at, size, look.colour or theme.accent, 2 * round(slope / 2))
        if step and step.decision.action != 1:
            angle = 180 * (step.decision.action == 0)
            canvas.shapes("arrow", np.add(at, (0, size * 0.22)), size * 0.24, theme.enemy, angle)
        for line, (name, value) in enumerate(
            zip(("position", "velocity"), scene.state, strict=True)
        ):
            label = f"{name} {value:+.3f}".replace("-", "−")
            canvas.text(
                label,
                (hill.centerx, floor + 14 + 17 * line),
                12.5,
                theme.muted,
                "regular" if canvas.least else "mono",
                "center",
                rect.width,
            )

    def _draw_map(self, canvas: Canvas, rect: FRect, colours: Array | None) -> Plot:
        rect = centred(
            rect, min(rect.width, rect.height * 1.5), min(rect.height, rect.width * 1.25)
        )
        muted = canvas.theme.muted
        canvas.label(cut_top(rect, 18, 4), "velocity", 12.5, muted)
        below = cut_bottom(rect, 16)
        plot = Plot(canvas, rect, *self._ranges)
        canvas.text("position", (plot.area.centerx, below.centery), 12.5, muted, anchor="center")
        canvas.box(plot.area.inflate(2, 2), canvas.theme.floor, canvas.theme.line, 1)
        if colours is not None:
            canvas.image(colours, plot.area)
        plot.axes(grid=False, whole_x=False)
        self.boards.append(Board(plot.area, *self.world.shape[::-1]))
        return plot

    def _draw_trajectory(self, plot: Plot, scene: Scene, look: Look) -> None:
        canvas, shown = plot.canvas, scene.shown
        if shown.plan:
            plan: Array = np.array(shown.plan)
            plot.line(plan[:, 0], plan[:, 1], canvas.theme.text, 1.5, dashed=True)
        trail: Array = np.array(shown.trail[-400:])
        plot.line(trail[:, 0], trail[:, 1], canvas.theme.enemy)
        canvas.shapes("dot", plot.at(*scene.state), 11, canvas.theme.enemy)
        draw_probe_mark(canvas, self.boards[-1], scene, look)

    def _draw_actions(
        self, canvas: Canvas, rect: FRect, scene: Scene, look: Look, heat: Heat
    ) -> None:
        colours, values = heat.colours(canvas.theme), best_of(scene.q)
        for action, panel in enumerate(columns(rect, 3, 8)):
            best = scene.known & (scene.q[..., action] == values)
            share = numbers.percent(round(best.sum() / max(scene.known.sum(), 1), 2))
            shown = np.where((best | ~scene.known)[..., None], colours, rgb(canvas.theme.card))
            plot = self._draw_map(canvas, panel, shown)
            title = f"{self.world.actions[action]}: {'best in ' * (panel.width > 130)}{share}"
            canvas.text(
                title,
                (panel.centerx, plot.area.top - 36),
                13.5,
                face="bold",
                anchor="center",
                width=panel.width,
            )
            self._draw_trajectory(plot, scene, look)
