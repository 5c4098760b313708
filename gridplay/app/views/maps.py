"""Maps: walls, goals, cliffs, wind and jumps."""

import numpy as np

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.theme import Theme
from gridplay.app.views import numbers
from gridplay.app.views.base import Board, Cell, Look
from gridplay.app.views.cells import angle_of
from gridplay.app.views.grid import GridView
from gridplay.app.views.legend import Key
from gridplay.arrays import Array
from gridplay.session.messages import Scene
from gridplay.worlds.base import State
from gridplay.worlds.grid_map import GridMap


def looks_of(theme: Theme) -> dict[str, tuple[str, str]]:
    """The shape and colour of each kind of cell."""
    return {
        "wall": ("square", theme.wall),
        "start": ("ring", theme.accent),
        "goal": ("diamond", theme.food),
        "hole": ("dot", theme.wall),
        "enemy": ("burst", theme.enemy),
        "cliff": ("square", theme.cliff),
        "jump": ("star", theme.gold),
    }


class MapView(GridView[GridMap]):
    layers = (*GridView.layers, "paint")

    def __init__(self, world: GridMap) -> None:
        super().__init__(world)
        self._masks = {str(kind): world.cells == kind for kind in np.unique(world.cells)}
        if (
            len(world.rules.starts) == world.habitable.sum() > 1
        ):  # a ring in every cell says nothing
            del self._masks["start"]

    def cell_of(self, state: State) -> Cell:
        return divmod(state[0], self.world.picture[1])

    def with_piece(self, state: State, piece: int, cell: Cell) -> State:
        return cell[0] * self.world.picture[1] + cell[1], 0

    def fixed_colours(self, theme: Theme, scene: Scene) -> list[tuple[Array, str]]:
        backs = {
            "wall": theme.wall,
            "goal": theme.good_back,
            "hole": theme.floor,
            "enemy": theme.warn_back,
            "cliff": theme.cliff,
        }
        nowhere = np.zeros(self.world.picture, bool)
        return [(self._masks.get(kind, nowhere), colour) for kind, colour in backs.items()]

    def draw_pieces(self, canvas: Canvas, board: Board, scene: Scene, look: Look) -> None:
        theme, side, world = canvas.theme, board.side, self.world
        for kind, (shape, colour) in looks_of(theme).items():
            if kind in self._masks and kind not in ("wall", "cliff"):
                places = board.centres(np.argwhere(self._masks[kind]))
                if kind in ("start", "jump"):  # in a corner, since these cells have values too
                    canvas.shapes(shape, places + side * 0.33, max(side * 0.22, 6), colour)
                else:
                    least = 8 if kind == "goal" else min(side, 8)  # so that it shows on a large map
                    size = max(side * 0.6, least)
                    canvas.shapes(shape, places, size, colour)
        if "cliff" in self._masks and side >= 14:
            self._draw_cliffs(canvas, board)
        for source, target in list(world.jumps.items())[:20]:
            canvas.dashes(board.centres([source, target]) + side * 0.33, theme.gold, 2, 4)
        if world.changes_at:
            for cell in np.argwhere(world.changing):
                canvas.outline(board.cell_rect(cell).inflate(-2, -2), theme.enemy, 2, side * 0.1)
        if side >= 14:
            self._draw_wind(canvas, board)
        if side >= 3.3 * canvas.fine and look.layer != "actions":
            for cell in np.argwhere(np.isfinite(world.cell_rewards) & (world.cells != "cliff")):
                x, y = board.centres(cell) + np.array((-0.44, 0.35)) * side
                label, noise = numbers.signed(world.cell_rewards[*cell]), world.cell_noise[*cell]
                label += f"±{numbers.plain(noise)}" * bool(noise)
                canvas.text(label, (x, y - side * 0.05), min(side * 0.22, 16), face="bold")
        self._draw_slip(canvas, board, scene)

    def _draw_cliffs(self, canvas: Canvas, board: Board) -> None:
        """Cliff cells side by side are one drop, named with what a fall pays."""
        theme, edges = canvas.theme, np.diff(self._masks["cliff"], prepend=False, append=False)
        for (row, first), (_, end) in np.argwhere(edges).reshape(-1, 2, 2).tolist():
            drop = board.cell_rect((row, first)).union(board.cell_rect((row, end - 1)))
            canvas.fill(drop, theme.card)
            canvas.box(
                drop.inflate(-board.side * 0.05, -board.side * 0.05),
                theme.cliff,
                radius=board.side * 0.1,
            )
            pays = np.unique(self.world.cell_rewards[row, first:end])
            label = "cliff" + f"  {numbers.signed(pays[0])}" * (len(pays) == 1)
            size = min(board.side * 0.42, 22)
            if canvas.width_of(label, size, "bold") < drop.width and board.side > canvas.fine * 1.3:
                canvas.text(label, drop.center, size, theme.on_cliff, "bold", "center")
            else:
                cells = [(row, column) for column in range(first, end)]
                canvas.shapes("cross", board.centres(cells), board.side * 0.4, theme.on_cliff)

    def _draw_wind(self, canvas: Canvas, board: Board) -> None:
        """One chevron for each cell of push."""
        wind, side = self.world.wind, board.side
        for push in np.unique(wind[wind.any(axis=-1)], axis=0):
            places = (
                board.centres(np.argwhere((wind == push).all(axis=-1)))
                + np.array((-0.33, 0.2)) * side
            )
            for gust in range(min(np.abs(push).max(), 3)):
                shifted = places + np.sign(push[::-1]) * (gust - 0.5) * side * 0.12
                canvas.shapes("wind", shifted, side * 0.2, canvas.theme.accent, angle_of(push))

    def _draw_slip(self, canvas: Canvas, board: Board, scene: Scene) -> None:
        step = scene.shown.step
        if step and self.remark(scene):
            start = board.centres(self.cell_of(step.before))
            direction = self.directions[step.decision.action]
            end = start + np.array(direction[::-1]) * board.side * 0.6
            canvas.dashes(np.array([start, end]), canvas.theme.enemy, 3, 4)
            canvas.shapes(
                "arrow", end, max(board.side * 0.26, 8), canvas.theme.enemy, angle_of(direction)
            )

    def remark(self, scene: Scene) -> str:
        step, actions = scene.shown.step, self.world.actions
        if step is None:
            return ""
        meant = step.decision.action
        made = self.world.actual_action(meant, step.after[1])
        return "" if made == meant else f"Slipped: meant {actions[meant]}, went {actions[made]}."

    def keys(self, theme: Theme) -> list[Key]:
        keys = []
        for kind, (shape, colour) in looks_of(theme).items():
            if kind in self._masks:
                rewards = np.unique(self.world.cell_rewards[self._masks[kind]])
                pays = (
                    f" {numbers.signed(rewards[0])}"
                    if len(rewards) == 1 and np.isfinite(rewards[0])
                    else ""
                )
                keys.append(Key(shape, colour, kind + pays))
        keys += [Key("ring", theme.enemy, "will change")] * bool(self.world.changes_at)
        keys += [Key("wind", theme.accent, "wind")] * bool(self.world.wind.any())
        return keys + [Key("dashes", theme.enemy, "meant move")] * (self.world.settings["slip"] > 0)
