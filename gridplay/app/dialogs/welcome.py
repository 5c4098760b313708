"""The first launch's three ways in."""

from gridplay.app.dialogs.frame import cancelled, dialog_box
from gridplay.app.kit.layout import columns, cut_bottom, cut_top
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import note
from gridplay.app.model import Model
from gridplay.app.screens.lessons import tile


def draw_welcome(model: Model, ui: Ui) -> bool:
    inside = dialog_box(ui, "Welcome to gridplay", 740, 290)
    note(
        ui.canvas,
        inside,
        "See how a computer learns from rewards alone. Where would you like to start?",
        14,
    )
    cut_top(inside, 6)
    row = cut_bottom(inside, 32, 12)
    play, watch, lessons = columns(inside, 3, 12)
    if tile(
        ui,
        play,
        "Play",
        "Steer the blob to its food with the arrow keys, and keep clear of the enemy.",
    ):
        model.show("play")
    elif tile(
        ui,
        watch,
        "Watch it learn",
        "See an agent go from knowing nothing to nearly perfect in 20 seconds.",
    ):
        model.set_running(True)
    elif tile(
        ui, lessons, "Lessons", "Short guided lessons, from bandits to learning from pixels."
    ):
        model.show("lessons")
    elif not cancelled(ui, row, "Close"):
        return True
    model.preferences.welcomed = True
    return False
