"""A message that comes up by itself and goes away again."""

import time

from pygame import FRect

from gridplay.app.kit.layout import centred, cut_right, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import button
from gridplay.app.model import Model


def draw_toast(ui: Ui, model: Model) -> None:
    toast, canvas, theme = model.toast, ui.canvas, ui.canvas.theme
    if toast is None or time.monotonic() > toast.until:
        model.toast = ui.covered = None
        return
    ui.wake_in(toast.until - time.monotonic())
    width, height = canvas.paragraph_size(toast.text, 560, 14)
    box = FRect(0, 0, width + 66 + 92 * bool(toast.action), max(height, 28) + 18)
    box.midbottom = canvas.rect.centerx, canvas.rect.bottom - 44
    ink, back = (theme.warn, theme.warn_back) if toast.problem else (theme.card, theme.text)
    canvas.cover(box)
    canvas.box(box, back, ink if toast.problem else None, 10)
    canvas.paragraph(toast.text, (box.left + 16, box.centery), 560, 14, ink, anchor="midleft")
    row, ui.covered = centred(inset(box, 9), box.width - 18, 28), None
    close = cut_right(row, 28, 8)
    if toast.action and button(
        ui, cut_right(row, 84), toast.action[0], f"{toast.action[0]} now.", name="toast action"
    ):
        model.toast = None
        toast.action[1]()
    if button(ui, close, "Dismiss", "Close this message (Esc).", icon="cross"):
        model.toast = None
    ui.covered = box
