"""One frame of the app: take in messages and input, draw the screen, and act on what is left."""

import contextlib
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import pygame

from gridplay.app import documents, inbox, teaching
from gridplay.app.commands import command_for_key
from gridplay.app.dialogs.help import draw_help
from gridplay.app.dialogs.toast import draw_toast
from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.keys import position_of, with_control
from gridplay.app.kit.layout import cut_top, inset
from gridplay.app.kit.theme import theme_named
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import gap_of
from gridplay.app.model import Model
from gridplay.app.panels import top_bar
from gridplay.app.screens import stage
from gridplay.app.screens.compare import draw_compare
from gridplay.app.screens.lessons import draw_lessons
from gridplay.app.screens.playground import draw_playground
from gridplay.app.screens.race import draw_race
from gridplay.app.screens.solve import draw_solve
from gridplay.app.steering import steer
from gridplay.errors import GridplayError

SCREENS = {
    "play": draw_playground,
    "train": draw_playground,
    "race": draw_race,
    "compare": draw_compare,
    "lessons": draw_lessons,
    "solve": draw_solve,
}
# Layouts are designed at the first size, and work down to the second.
DESIGNED, SMALLEST = (1280, 720), (960, 540)
STAGE_SECONDS = 0.5
INPUT = (
    pygame.MOUSEMOTION,
    pygame.MOUSEBUTTONDOWN,
    pygame.MOUSEBUTTONUP,
    pygame.MOUSEWHEEL,
    pygame.KEYDOWN,
    pygame.KEYUP,
    pygame.TEXTINPUT,
    pygame.DROPFILE,
)


def scale_for(size: tuple[int, int], zoom: int | None, density: float = 1) -> tuple[float, int]:
    """Pixels per layout unit, and the zoom in per cent that it amounts to."""

    def fit(other: tuple[int, int]) -> float:
        return min(size[0] / other[0], size[1] / other[1])

    full = max(density, fit((1920, 1080)))  # 100% is as large on a 4K screen as at 1080p
    scale = min(full * zoom / 100 if zoom else max(density, fit(DESIGNED)), fit(SMALLEST))
    return scale, round(100 * scale / full)


class Shell:
    def __init__(self, model: Model) -> None:
        self.model, self.ui = model, Ui()
        self.events: deque[pygame.Event] = deque()
        self.stale = True
        self.density = 1.0  # the display's scale: 1.5 at 150%
        self._keys_down: set[str] = set()
        self._in_shortcut = False
        self._step_seen: tuple[object, float] = (None, 0.0)

    def post(self, event: pygame.Event) -> None:
        """Queue an event, whose position is in the surface's pixels."""
        if event.type not in INPUT or getattr(event, "button", 1) != 1:
            return
        if event.type == pygame.TEXTINPUT and self._in_shortcut:
            return  # on X11, Ctrl with a Russian letter also types that letter
        self._in_shortcut = event.type == pygame.KEYDOWN and with_control(event)
        if event.type == pygame.KEYDOWN:
            event.repeated = position_of(event) in self._keys_down
            self._keys_down.add(position_of(event))
        elif event.type == pygame.KEYUP:
            self._keys_down.discard(position_of(event))
        if event.type == pygame.MOUSEMOTION and self.events and self.events[-1].type == event.type:
            self.events.pop()
        self.events.append(event)

    def wants_frame(self) -> bool:
        """Take in what the worker has sent, and say whether there is anything new to draw."""
        model, restarts = self.model, self.model.link.restarts
        with self._reporting_errors():
            for message in model.link.receive():
                self.stale = True
                inbox.handle(model, message)
            if model.link.restarts != restarts:
                model.resend()
            if model.chores and next(model.chores[0], model) is model:
                model.chores.pop(0)
            self.stale |= model.jobs.finish_one() or bool(model.chores)
        due = self.ui.wake_at is not None and time.monotonic() >= self.ui.wake_at
        return self.stale or due or bool(self.events)

    def catch_up(self, surface: pygame.Surface) -> None:
        """Draw frames until the input has been dealt with, or it is time to show one anyway."""
        deadline = time.monotonic() + 0.03
        self.frame(surface)
        while self.events and time.monotonic() < deadline:
            self.frame(surface)

    def frame(self, surface: pygame.Surface) -> None:
        model, ui = self.model, self.ui
        scale, model.zoom = scale_for(surface.size, model.preferences.zoom, self.density)
        event = self.events.popleft() if self.events else None
        while event and self.events and not self._matters(event):
            event = self.events.popleft()
        least = 0
        if model.presenting and not (model.dialog or model.helping):  # those need the usual room
            scale = min(surface.width / stage.SIZE[0], surface.height / stage.SIZE[1])
            least = stage.SMALLEST_TEXT
        theme = theme_named(model.preferences.theme)
        ui.begin(Canvas(surface, scale, theme, least, self.density), event)
        with self._reporting_errors():
            model.keep_consistent()
            teaching.follow_lesson(model)
        self._animate()
        with self._reporting_errors():
            self._draw()
            ui.enabled = True
            self._act_on(ui.event)
        ui.end()
        # What a click or a key changed shows in the frame after it.
        self.stale = event is not None and (
            event.type != pygame.MOUSEMOTION or ui.active is not None
        )

    def _matters(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYUP:
            return self.model.screen == "play"
        return event.type != pygame.TEXTINPUT or self.model.dialog is not None

    def _draw(self) -> None:
        model, ui, canvas = self.model, self.ui, self.ui.canvas
        menu, dialog = ui.menu, draw_help if model.helping else model.dialog
        ui.enabled = not (menu or dialog)
        canvas.surface.fill(canvas.theme.background)
        rect = canvas.rect.copy()
        if not model.presenting:
            top_bar.draw_top_bar(ui, model, cut_top(rect, top_bar.HEIGHT))
        rect = inset(rect, gap_of(canvas))
        if model.presenting:
            stage.draw_strip(ui, model, rect)
        SCREENS[model.screen](ui, model, rect)
        draw_toast(ui, model)
        if dialog or menu:
            ui.covered = None
        ui.enabled = not menu
        if dialog and not dialog(ui):
            model.helping = False
            model.dialog = None if model.dialog is dialog else model.dialog
        ui.enabled = True
        if menu and not menu():
            ui.menu = None
        if (dialog or menu) and ui.event and ui.event.type == pygame.KEYDOWN:
            ui.event = None

    def _act_on(self, event: pygame.Event | None) -> None:
        model = self.model
        if event is None:
            return
        if event.type == pygame.DROPFILE:
            model.dialog = None
            documents.open_path(model, Path(event.file))
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._escape()
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            steered = model.screen == "play" and steer(model, event)
            if not steered and event.type == pygame.KEYDOWN:
                command = command_for_key(event, model.screen)
                if command and (command.repeats or not event.repeated):
                    command.do(model)

    def _escape(self) -> None:
        model = self.model
        if self.ui.focus or (model.toast and not model.presenting):
            self.ui.focus = model.toast = None
        elif model.presenting:
            model.presenting, model.toast = False, None
        elif model.request.probe is not None:
            model.ask(probe=None)
        else:
            model.full_screen = False

    def _animate(self) -> None:
        """Glide through each new step, from the moment that it arrives."""
        model, now = self.model, time.monotonic()
        shown = model.snapshot.scene.shown if model.snapshot else None
        if shown is None or shown.step is None or model.screen not in ("play", "train", "race"):
            model.look.progress = 1
            return
        step = (shown.step.episode, shown.step.number, shown.step.before, model.stage)
        if step != self._step_seen[0]:
            self._step_seen = step, now
        pace = STAGE_SECONDS if model.snapshot and model.snapshot.before else shown.pace
        model.look.progress = min((now - self._step_seen[1] + 1 / 60) / pace, 1)
        if model.look.progress < 1:
            self.ui.wake_in(0)

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (GridplayError, OSError) as error:
            self.model.say(str(error), problem=True)
            self.ui.menu = self.model.dialog = None
            self.ui.wake_in(0)
