"""Play and Train: the world as large as it can be, with the step and the chart in what is left."""

from collections.abc import Callable

from pygame import FRect

from gridplay.app.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import card, gap_of
from gridplay.app.model import Model
from gridplay.app.panels.chart import draw_chart_panel
from gridplay.app.panels.code import draw_code
from gridplay.app.panels.lesson import draw_lesson
from gridplay.app.panels.network import draw_network
from gridplay.app.panels.settings import draw_settings
from gridplay.app.panels.step import draw_step_panel
from gridplay.app.panels.world import draw_world
from gridplay.app.screens.stage import draw_words
from gridplay.session.messages import Snapshot

Panel = Callable[[Ui, Model, FRect, Snapshot], None]


def draw_side(
    ui: Ui, model: Model, rect: FRect, contents: Callable[[Ui, Model, FRect], None] | None
) -> None:
    """Cuts the left-hand column off `rect`: a lesson's page, or else any `contents`."""
    wide, gap = rect.width >= 1150, gap_of(ui.canvas)
    if model.presenting:
        if model.lesson and model.reading:
            across = model.look.layer == "network"  # which needs the whole width
            words = cut_top(rect, 96, gap) if across else cut_left(rect, rect.width * 0.4, gap)
            draw_words(ui, words, model.lesson)
    elif model.lesson:
        draw_lesson(ui, model, cut_left(rect, 320 if wide else 262, gap), model.lesson)
    elif contents:
        side = cut_left(rect, 270 if wide else 242, gap)
        card(ui.canvas, side)
        with ui.scrolled(f"{model.screen} settings", inset(side, 0, 8)) as column:
            contents(ui, model, column)


def _draw_tuning(ui: Ui, model: Model, column: FRect) -> None:
    draw_code(ui, model, column)
    draw_settings(ui, model, column)


def draw_playground(ui: Ui, model: Model, rect: FRect) -> None:
    draw_side(ui, model, rect, _draw_tuning if model.tuning else None)
    snapshot = model.snapshot
    if snapshot is None:
        card(ui.canvas, rect)
        ui.canvas.text(model.link.busy, rect.center, 15, ui.canvas.theme.muted, anchor="center")
        return
    if model.look.layer == "network" and snapshot.scene.inside:
        draw_network(ui, model, rect, snapshot, snapshot.scene.inside)
        return
    aspect, places = model.view.aspect(snapshot.scene), []
    # A wide world lies above its panels, and any other stands beside them.
    wide = aspect >= (1.75 if rect.height > 600 else 2.4) and rect.height > 360
    wide &= model.look.layer not in ("surface", "tiles")  # which need the height
    panels, gap = _panels(model, wide), gap_of(ui.canvas)
    step = snapshot.scene.shown.step
    decision = step.decision if step and model.speed in ("step", "watch") else None
    if len(panels) > 1 and decision and (decision.value is not None or decision.head_q is not None):
        # Such a network's step has plots of its own, which need the whole height.
        side = cut_right(rect, max(rect.width * 0.36, 276), gap)
        places = [side, cut_bottom(rect, 190, gap)] if rect.height > 600 else [side]
        panels = panels[: len(places)]
    elif panels and wide and model.screen == "train":
        least = 160 if model.presenting else 230
        below = cut_bottom(rect, max(rect.height * 0.44, least), gap)
        places = columns(below, len(panels), gap)[::-1]
    elif panels:
        share = 0.3 if model.screen == "play" else 0.47 if aspect < 1.5 else 0.4
        side = cut_right(rect, max(rect.width * share, 276), gap)
        above = [cut_top(side, side.height * 0.53, gap)] if len(panels) > 1 else []
        places = [*above, side]
    draw_world(ui, model, rect, snapshot)
    for panel, place in zip(panels, places, strict=True):
        panel(ui, model, place, snapshot)


def _panels(model: Model, wide: bool) -> list[Panel]:
    """The stage has room for one panel beside the world, so it shows what is being talked about."""
    if model.reading:
        return []
    if model.screen == "play":
        return [draw_step_panel]
    slow = model.speed in ("step", "watch")
    if not model.presenting or (wide and slow):
        return [draw_step_panel, draw_chart_panel]
    return [draw_step_panel if slow else draw_chart_panel]
