"""A line of typed text, edited by pygame_gui."""

import pygame
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.fonts import font_file
from gridplay.app.kit.ui import Ui


class TextField:
    def __init__(self, text: str) -> None:
        self.text = text
        self._built_for: object = None

    def set(self, text: str) -> None:
        self.text, self._built_for = text, None

    def _build(self, canvas: Canvas, area: pygame.Rect) -> None:
        import pygame_gui  # here, so that the first frame does not wait for it

        theme = canvas.theme
        colours = {
            "dark_bg": theme.card,
            "normal_text": theme.text,
            "text_cursor": theme.text,
            "selected_bg": theme.accent,
            "selected_text": theme.on_accent,
        }
        font = {
            "name": "field",
            "size": canvas.pixels(14),
            "regular_path": str(font_file("regular")),
        }
        misc = {"border_width": "0", "shadow_width": "0", "padding": "2,0"}
        look = {"text_entry_line": {"colours": colours, "font": font, "misc": misc}}
        self._manager = pygame_gui.UIManager(
            canvas.surface.size, look, enable_live_theme_updates=False
        )
        self._line = pygame_gui.elements.UITextEntryLine(area, self._manager)
        self._line.set_text_length_limit(1000)
        self._line.set_text(self.text)
        self._line.focus()
        self._line.select_range = [0, len(self.text)]

    def draw(self, ui: Ui, rect: FRect) -> bool:
        """True when Enter is pressed. It has the keyboard until Tab moves to a control."""
        canvas = ui.canvas
        canvas.box(
            rect, canvas.theme.card, canvas.theme.accent if ui.focus is None else canvas.theme.line
        )
        area = canvas.pixel_rect(rect.inflate(-14, -8))
        if self._built_for != (area, canvas.theme):
            self._build(canvas, area)
            self._built_for = area, canvas.theme
        event = ui.event if ui.enabled else None
        if event and event.type == pygame.TEXTINPUT and event.text != " ":
            ui.focus = None
        typing = ui.focus is None
        entered = typing and bool(ui.take_key(pygame.K_RETURN, pygame.K_KP_ENTER))
        if event and typing and not entered:
            self._line.focus()
            self._line.process_event(event)
        self._manager.update(0.1)
        self._manager.draw_ui(canvas.surface)
        self.text = self._line.get_text()
        ui.wake_in(0.1)
        return entered
