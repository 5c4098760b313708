"""A line of typed text, in any script."""

import contextlib
import time

import pygame
from pygame import FRect

from gridplay.app.kit import fonts
from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.keys import shortcuts_of, with_control
from gridplay.app.kit.ui import Ui

SIZE = 14
DOUBLE_CLICK_SECONDS = 0.35
LONGEST = 1000


class TextField:
    def __init__(self, text: str) -> None:
        self._scroll = self._pressed_at = 0.0
        self._dragging = False
        self.set(text)

    def set(self, text: str) -> None:
        # What lies between the anchor and the caret is selected.
        self.text, self._anchor, self._caret = text, 0, len(text)

    def draw(self, ui: Ui, rect: FRect) -> bool:
        """True when Enter is pressed. It has the keyboard until Tab moves to a control."""
        canvas, inside = ui.canvas, rect.inflate(-18, -8)
        event = ui.event if ui.enabled else None
        if event and event.type == pygame.TEXTINPUT and event.text != " ":
            ui.focus = None
        typing = ui.focus is None
        entered = typing and bool(ui.take_key(pygame.K_RETURN, pygame.K_KP_ENTER))
        if event and hasattr(event, "pos"):
            self._point(ui, event.type, rect, ui.mouse[0] - inside.left + self._scroll)
        elif event and typing and event.type == pygame.TEXTINPUT:
            self._put(event.text)
        elif event and typing and event.type == pygame.KEYDOWN:
            self._edit(event)
        canvas.box(rect, canvas.theme.card, canvas.theme.accent if typing else canvas.theme.line)
        with canvas.clipped(inside.inflate(4, 0)):
            self._draw_text(canvas, inside, typing)
        canvas.cover(rect)  # a long text scrolls, which the layout checks would take for clipping
        return entered

    def _put(self, text: str) -> None:
        """In place of the selection."""
        start, end = sorted((self._anchor, self._caret))
        text = " ".join(text.splitlines())[: max(LONGEST - len(self.text) + end - start, 0)]
        self.text = self.text[:start] + text + self.text[end:]
        self._anchor = self._caret = start + len(text)

    def _edit(self, event: pygame.Event) -> None:
        (start, end), shortcuts = sorted((self._anchor, self._caret)), shortcuts_of(event)
        before, after = max(self._caret - 1, 0), min(self._caret + 1, len(self.text))
        selecting = event.mod & pygame.KMOD_SHIFT
        if with_control(event):
            before, after = 0, len(self.text)
        elif start < end and not selecting:
            before, after = start, end
        moves = {pygame.K_LEFT: before, pygame.K_RIGHT: after}
        moves |= {pygame.K_HOME: 0, pygame.K_END: len(self.text)}
        if event.key in moves:
            self._caret = moves[event.key]
            self._anchor = self._anchor if selecting else self._caret
        elif event.key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            if start == end:
                self._caret = before if event.key == pygame.K_BACKSPACE else after
            self._put("")
        elif "ctrl+a" in shortcuts:
            self.set(self.text)
        else:
            with contextlib.suppress(pygame.error):  # another program has the clipboard
                if "ctrl+v" in shortcuts:
                    self._put(pygame.scrap.get_text())
                elif start < end and {"ctrl+c", "ctrl+x"} & {*shortcuts}:
                    pygame.scrap.put_text(self.text[start:end])
                    if "ctrl+x" in shortcuts:
                        self._put("")

    def _point(self, ui: Ui, kind: int, rect: FRect, x: float) -> None:
        def nearest() -> int:
            places = range(len(self.text) + 1)
            return min(places, key=lambda index: abs(self._x_of(ui.canvas, index) - x))

        if kind == pygame.MOUSEBUTTONDOWN and ui.over(rect):
            self._dragging = time.monotonic() - self._pressed_at > DOUBLE_CLICK_SECONDS
            self._pressed_at = time.monotonic()
            self._anchor = self._caret = nearest()
            if not self._dragging:
                self.set(self.text)
        elif kind == pygame.MOUSEMOTION and self._dragging:
            self._caret = nearest()
        else:
            self._dragging = False

    def _spans(self, canvas: Canvas, start: int, end: int) -> list[tuple[float, float]]:
        spans = fonts.spans_of(self.text, "regular", canvas.pixels(SIZE), start, end)
        return [(left / canvas.scale, right / canvas.scale) for left, right in spans]

    def _x_of(self, canvas: Canvas, index: int) -> float:
        return self._spans(canvas, index, index)[0][0]

    def _draw_text(self, canvas: Canvas, rect: FRect, typing: bool) -> None:
        theme, caret = canvas.theme, self._x_of(canvas, self._caret)
        overflow = max(canvas.width_of(self.text, SIZE) - rect.width, 0)
        self._scroll = min(max(self._scroll, caret - rect.width), caret, overflow)
        line = rect.inflate(0, -6).move(-self._scroll, 0)
        canvas.text(self.text, line.midleft, SIZE)
        for left, right in self._spans(canvas, *sorted((self._anchor, self._caret))):
            with canvas.clipped(line.move_to(left=line.left + left, width=right - left)):
                canvas.fill(rect, theme.accent)
                canvas.text(self.text, line.midleft, SIZE, theme.on_accent)
        if typing:
            bar = line.move_to(left=line.left + caret, width=1.5)
            canvas.fill(bar, theme.text)
