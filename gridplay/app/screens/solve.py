"""Solve: dynamic programming, sweep by sweep."""

from pygame import FRect

from gridplay.app import documents
from gridplay.app.kit.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import button, card, gap_of, heading, note
from gridplay.app.model import Model
from gridplay.app.panels.sweep_tools import (
    draw_head,
    draw_status,
    draw_sweep_settings,
    draw_timeline,
)
from gridplay.app.screens.playground import draw_side
from gridplay.app.steering import ARROWS
from gridplay.app.sweep_actions import sweeps_shown
from gridplay.app.views.bellman import draw_formula, draw_sum
from gridplay.app.views.sweep_board import can_draw, mark_sum
from gridplay.app.views.sweeps import Drawn, draw_boards, draw_errors
from gridplay.session.sweep_messages import SweepsView
from gridplay.worlds.catalog import TITLES

OFFERED = ("small-grid", "book-grid", "rooms")
BOARD_TIP = "Point at a state for its Bellman sum, and click to keep it. Arrow keys move too."


def draw_solve(ui: Ui, model: Model, rect: FRect) -> None:
    drawable, sweeps, gap = can_draw(model.view), sweeps_shown(model), gap_of(ui.canvas)
    draw_side(ui, model, rect, draw_sweep_settings if drawable else None)
    if not drawable:
        _draw_offers(ui, model, card(ui.canvas, rect))
        return
    if sweeps is None:
        ui.canvas.label(card(ui.canvas, rect), "Sweeping…", 15, anchor="center")
        return
    if model.link.settled and (wait := model.sweeping.tick(model.speed, sweeps)) is not None:
        ui.wake_in(wait)
    places = []
    if model.presenting and not (model.reading or sweeps.wish.figure):
        places = [cut_right(rect, 300, gap)]
    elif not model.presenting and (rect.height > 600 or not sweeps.wish.figure):
        below = cut_bottom(rect, max(rect.height * 0.33, 176), gap)
        places = [cut_left(below, below.width * 0.56, gap), below]
    inside = card(ui.canvas, rect)
    bare = model.presenting and model.lesson  # the strip above says what is shown
    if not bare:
        draw_head(ui, model, cut_top(inside, 24 if model.presenting else 30, 4))
    if not sweeps.wish.figure:
        draw_timeline(ui, model, cut_bottom(inside, 22 if model.presenting else 26, 3), sweeps)
    if not (bare and sweeps.wish.figure) or sweeps.no_answer:
        draw_status(ui, inside, sweeps)
    with ui.canvas.clipped(inside.inflate(16, 8)):
        _point(ui, model, inside, draw_boards(ui.canvas, inside, model.view, sweeps), sweeps)
    # The stage has room for one panel, so it shows the sum only while there is one.
    if len(places) > 1 or (places and sweeps.sum):
        _draw_sum(ui, model, places.pop(0), sweeps)
    if places:
        draw_errors(ui.canvas, card(ui.canvas, places[0]), sweeps)


def _point(ui: Ui, model: Model, rect: FRect, drawn: Drawn, sweeps: SweepsView) -> None:
    sweeping, world = model.sweeping, model.view.world
    touch = ui.touch("board", rect, BOARD_TIP, hover_tip=False)
    under = ((frame, places.state_at(ui.mouse)) for frame, places in drawn if touch.hovered)
    pointed = next(((f, s) for f, s in under if s is not None and world.allows((s, 0))), None)
    if touch.clicked:
        sweeping.pinned = None if pointed == sweeping.pinned else pointed
    if touch.focused and (key := ui.take_key(*ARROWS)):
        (down, across), (frame, state) = ARROWS[key], sweeping.pinned or (0, -1)
        stride = (down * world.picture[1] if world.picture[0] > 1 else down) + across
        ahead = ((state + stride * n) % world.rows for n in range(1, world.rows + 1))
        sweeping.pinned = frame, next((s for s in ahead if world.allows((s, 0))), max(state, 0))
    sweeping.set(pointed=sweeping.pinned if touch.focused else pointed or sweeping.pinned)
    if sweeping.wish != model.request.sweeping:
        ui.wake_in(0)
    if sweeps.sum and sweeps.wish.pointed:
        places = next(places for frame, places in drawn if frame == sweeps.wish.pointed[0])
        mark_sum(ui.canvas, places, world, sweeps.sum)


def _draw_sum(ui: Ui, model: Model, rect: FRect, sweeps: SweepsView) -> None:
    canvas, world, total = ui.canvas, model.view.world, sweeps.sum
    inside = card(canvas, rect)
    with ui.scrolled(
        "sum", inside.move_to(x=rect.x, width=rect.width), inside.x - rect.x
    ) as column:
        if total is None:
            heading(canvas, column, "One sweep does this in every state")
            frame = sweeps.frames[-1]
            draw_formula(canvas, column, frame.method == "value-iteration" or frame.improving)
            note(canvas, column, "Point at a state to see its sum, and click to keep it.", 14)
            return
        name = model.view.name_of(divmod(total.state, world.picture[1]))
        canvas.label(cut_top(column, 22, 2), f"The next sweep in {name}", 15, face="bold")
        draw_formula(canvas, column, total.maximises)
        draw_sum(canvas, column, world, sweeps.settings.gamma, total)


def _draw_offers(ui: Ui, model: Model, rect: FRect) -> None:
    column = centred(rect, min(rect.width, 520), 130)
    heading(ui.canvas, column, "Dynamic programming")
    text = "Its sweeps are drawn on maps, rooms and deep sea. Choose one, such as these."
    note(ui.canvas, column, text, 14)
    for name, place in zip(OFFERED, columns(cut_top(column, 34), len(OFFERED), 8), strict=True):
        if button(ui, place, TITLES[name], "Change to this world. It can be undone."):
            documents.open_world(model, name)
