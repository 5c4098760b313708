"""The world in the middle: its layers, and what the mouse and the arrow keys do on it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pygame import FRect

from gridplay.app.commands import COMMANDS
from gridplay.app.kit.layout import cut_bottom, cut_right, cut_top
from gridplay.app.kit.ui import Touch, Ui
from gridplay.app.kit.widgets import Option, card, dropdown, pill
from gridplay.app.model import Model
from gridplay.app.panels.layer_tools import draw_layer_tools
from gridplay.app.steering import ARROWS
from gridplay.app.views import numbers
from gridplay.app.views.base import Cell
from gridplay.app.views.captions import draw_caption, progress_parts, title_for
from gridplay.app.views.catalog import layers_of
from gridplay.app.views.stages import Stage, draw_at_stage
from gridplay.app.views.sweep_board import can_draw
from gridplay.app.views.words import QUANTITIES, layer_name
from gridplay.session.messages import Scene, Snapshot
from gridplay.session.session import Session
from gridplay.settings.showing import Layer
from gridplay.training.mastery import level_of
from gridplay.worlds.base import CONTINUES

BOARD_TIP = "Arrow keys move a cursor over the states; Enter charts one, or paints it."


def draw_world(ui: Ui, model: Model, rect: FRect, snapshot: Snapshot) -> None:
    canvas, look, scene = ui.canvas, model.look, snapshot.scene
    inside = card(canvas, rect)
    draw_head(ui, model, cut_top(inside, 22 if model.presenting else 30, 5), snapshot)
    draw_layer_tools(ui, model, inside, scene)
    _draw_status(ui, model, inside, snapshot)
    if look.layer not in layers_of(scene.settings):  # the next world has not arrived yet
        look = replace(look, layer="values")
    draw_at_stage(canvas, inside, model.view, (snapshot.before, scene), look, stage_shown(model))
    touch = ui.touch("board", inside, BOARD_TIP, hover_tip=False)
    if look.layer == "surface":
        _turn(ui, model, touch)
    elif (scene.settings.world, scene.settings.kind) == (model.settings.world, model.settings.kind):
        _point(ui, model, touch, scene)


def stage_shown(model: Model) -> Stage | None:
    """None where steps go by too fast to be marked on the board."""
    slow = model.teaching if model.screen == "play" else model.speed in ("step", "watch")
    return model.stage if slow else None


def draw_view_menu(ui: Ui, model: Model, rect: FRect, layers: Iterable[Layer]) -> None:
    options = [
        Option(name, *layer_name(name, model.settings)) for name in layers if name != "check"
    ]
    chosen = "answer" if model.look.layer == "check" else model.look.layer
    if can_draw(model.view):
        options.append(Option("solve", "Dynamic programming", COMMANDS["solve"].tip))

    def pick(name: Any) -> None:
        (model.show if name == "solve" else model.set_layer)(name)

    dropdown(ui, rect, "view", options, chosen, pick, "What to show on the world (V).")


def draw_head(ui: Ui, model: Model, row: FRect, snapshot: Snapshot) -> None:
    canvas, theme, settings = ui.canvas, ui.canvas.theme, snapshot.scene.settings
    if not model.presenting:
        draw_view_menu(ui, model, cut_right(row, 126, 10), layers_of(model.settings))
    if model.screen == "play" and (game := snapshot.game):
        title = {"player": "You", "agent": "The agent"}.get(
            game.control, f"You are the {game.control}"
        )
        parts = [f"step {game.yours.steps}", f"return {numbers.plain(round(game.yours.total, 3))}"]
        if game.yours.outcome != CONTINUES:
            parts.insert(1, model.view.world.ending(game.yours.outcome))
        draw_caption(canvas, row, title, theme.accent, parts)
        return
    episode = snapshot.episodes if snapshot.viewing is None else snapshot.viewing
    greedy = snapshot.score.mean_return if snapshot.score else None
    chart, world = snapshot.chart, model.view.world
    # In a lesson it would give answers away.
    judged = episode and world.returns_vary and settings.learns != "v" and not model.lesson
    if judged and chart.scores and greedy is not None and chart.optimum is not None:
        level = level_of(chart.scores[0][1], greedy, chart.optimum)
        looks = {"blundering": (theme.warn, theme.warn_back), "mastered": (theme.card, theme.good)}
        if level == "mastered" or not snapshot.finished or snapshot.viewing is not None:
            pill(canvas, row, level, *looks.get(level, (theme.accent, theme.band)))
    parts = progress_parts(settings, episode, greedy if episode else None)
    draw_caption(canvas, row, title_for(settings, "agent"), theme.accent, parts)


def _draw_status(ui: Ui, model: Model, inside: FRect, snapshot: Snapshot) -> None:
    canvas, theme = ui.canvas, ui.canvas.theme
    advice = snapshot.advice if model.screen == "train" and not model.lesson else ""
    if model.look.layer == "paint":  # one line, always, so that the map holds still under the brush
        canvas.label(
            cut_bottom(inside, 18), advice.partition(", so")[0].partition(":")[0], 13, theme.warn
        )
    elif advice:
        height = canvas.paragraph_size(advice, inside.width - 20, 13)[1] + 10
        box = cut_bottom(inside, height, 6)
        canvas.box(box, theme.warn_back)
        canvas.paragraph(advice, (box.x + 10, box.y + 5), box.width - 20, 13, theme.warn)
    if model.presenting and not model.link.busy:
        return
    row, caption = cut_bottom(inside, 16, 3), snapshot.scene.shown.caption
    rate = (
        f"{numbers.count(snapshot.steps_per_second)} steps a second"
        if snapshot.steps_per_second
        else ""
    )
    right = canvas.text(
        model.link.busy or rate,
        row.midright,
        12.5,
        theme.accent if model.link.busy else theme.muted,
        anchor="midright",
        width=row.width * 0.6,
    )
    canvas.text(
        caption[:1].upper() + caption[1:],
        row.midleft,
        12.5,
        theme.muted,
        width=right.left - row.left - 8,
    )


def _turn(ui: Ui, model: Model, touch: Touch) -> None:
    look, (across, down) = model.look, ui.moved if touch.held else (0.0, 0.0)
    if touch.focused and (key := ui.take_key(*ARROWS)):
        down, across = (12 * step for step in ARROWS[key])
    look.turn = (look.turn + across / 100) % math.tau
    look.tilt = min(max(look.tilt + down / 100, 0.25), 1.3)


def _point(ui: Ui, model: Model, touch: Touch, scene: Scene) -> None:
    view, editor = model.view, model.editor
    cell = view.cell_at(ui.mouse) if touch.hovered else None
    if touch.focused and view.boards:
        down, across = ARROWS.get(ui.take_key(*ARROWS) or 0, (0, 0))
        rows, columns = scene.rows.shape
        cell = editor.cursor = (
            (editor.cursor[0] + down) % rows,
            (editor.cursor[1] + across) % columns,
        )
    if (
        model.screen == "play"
        and touch.hovered
        and (action := view.action_at(ui.mouse)) is not None
    ):
        if touch.clicked:
            model.link.send(Session.act, action)
        return
    if touch.pressed:
        model.dragged = view.piece_at(scene.state, cell) if cell else None
    if cell is None:
        return
    if model.look.layer == "paint":
        ui.canvas.outline(view.cell_rect(cell), ui.canvas.theme.gold, 2, 4)
        if (
            touch.pressed
            or (touch.held and ui.moved != (0, 0))
            or (touch.clicked and touch.focused)
        ):
            model.set_map(
                *editor.paint(model.settings.source, cell, touch.held and not touch.pressed)
            )
    elif touch.held and model.dragged is not None:
        if (
            state := view.with_piece(scene.state, model.dragged, cell)
        ) != scene.state and ui.moved != (0, 0):
            model.link.send(Session.place, state)
    elif touch.clicked:
        _pick(model, scene, cell)
    elif model.look.layer != "plain" or touch.focused:
        ui.canvas.outline(view.cell_rect(cell).inflate(2, 2), ui.canvas.theme.text, 1.5, 4)
        ui.show_now(_numbers_of(model, scene, cell), view.cell_rect(cell))


def _pick(model: Model, scene: Scene, cell: Cell) -> None:
    start, row = model.view.start_at(cell), int(scene.rows[cell])
    if model.screen == "play":
        if start:
            model.link.send(Session.act, start[0])
        return
    model.ask(probe=None if model.request.probe == row else row)
    if start:
        model.link.send(Session.show_plan, start)


def _numbers_of(model: Model, scene: Scene, cell: Cell) -> str:
    exact = scene.answer if model.look.layer == "answer" else None
    q, names = (exact.q if exact else scene.q)[cell], model.view.world.actions
    show, legal = numbers.number_format(*q), [a for a in range(len(q)) if math.isfinite(q[a])][:12]
    learns = scene.settings.learns
    quantity = "exact Q" if exact else QUANTITIES[learns]
    rows = [(f"{quantity} {names[a][:14]}", show(q[a])) for a in legal] * (learns != "v")
    for name, layer in scene.layers.items():
        if layer.ndim == 2 and (name != "values" or "no_baseline" not in scene.settings.tags):
            rows.append(
                (
                    "V" if name == "values" else name,
                    f"{layer[cell]:,}" if name == "visits" else numbers.brief(layer[cell]),
                )
            )
    width = max(len(name) + len(value) for name, value in rows) + 2
    return "\n".join(
        [model.view.name_of(cell), *(name + value.rjust(width - len(name)) for name, value in rows)]
    )
