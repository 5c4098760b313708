"""The real window and its loop."""

import contextlib
import os
import sys
import time
from functools import partial
from pathlib import Path

import pygame

from gridplay.app import coding, documents
from gridplay.app.dialogs.welcome import draw_welcome
from gridplay.app.display import desktop_scale, window_sizes
from gridplay.app.kit.shapes import sprite
from gridplay.app.model import Model
from gridplay.app.shell import Shell
from gridplay.errors import GridplayError
from gridplay.files.log import log_error, log_path
from gridplay.files.preferences import (
    autosave_folder,
    read_preferences,
    run_to_resume,
    write_preferences,
)
from gridplay.pytorch import require_torch
from gridplay.session.session import Session
from gridplay.settings import Settings
from gridplay.settings.own import files_of
from gridplay.worlds.catalog import settings_for

FRAME_SECONDS = 1 / 62
IDLE_SECONDS = 0.015
MOST_FAILED_FRAMES = 3
REDRAW = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWRESTORED)


def open_window(
    file: Path | None = None, settings: Settings | None = None, play: bool = False
) -> int:
    """Run the app until it is closed, and give the exit status."""
    if file and not os.path.isfile(file):  # noqa: PTH113 (Path's raises on too long a name)
        raise GridplayError(f"There is no file called {file}; check its name and folder.")
    if settings and settings.uses_network:
        require_torch()
    _start_display()
    model = Model(settings or settings_for("blobs"), read_preferences())
    try:
        window, shell = Window(model), Shell(model)
        if file:
            shell.post(pygame.Event(pygame.DROPFILE, file=str(file)))
        elif play:
            for key in files_of(model.settings):
                coding.use(model, Path(key))
            model.show("play")
        else:
            _greet(model)
        with contextlib.suppress(KeyboardInterrupt):
            return window.run(shell)
        model.quit()  # Ctrl+C in the terminal asks as Ctrl+Q does, and a second one insists
        with contextlib.suppress(KeyboardInterrupt):
            return window.run(shell)
        return 0
    finally:
        pygame.display.quit()
        _close(model)


def _start_display() -> None:
    with contextlib.suppress(pygame.error):
        pygame.display.init()
    invisible = pygame.display.get_init() and pygame.display.get_driver() in ("offscreen", "dummy")
    if not pygame.display.get_init() or (invisible and "SDL_VIDEODRIVER" not in os.environ):
        raise GridplayError(
            "There is no display to open a window on; the command line works without one, "
            "as in `gridplay train blobs` (see `gridplay --help`)."
        )
    pygame.font.init()
    pygame.key.set_repeat(350, 70)


def _greet(model: Model) -> None:
    if not model.preferences.welcomed:
        model.dialog = partial(draw_welcome, model)
    if unsaved := run_to_resume():
        resume = "Resume", lambda: documents.open_path(model, unsaved)
        model.say("Your last run was not saved, so it has been kept.", action=resume)


def _close(model: Model) -> None:
    model.link.client.close()
    model.jobs.wait()
    unsaved = run_to_resume()
    model.preferences.unsaved = str(unsaved) if unsaved else None
    with contextlib.suppress(GridplayError, OSError):
        write_preferences(model.preferences)


class Window:
    def __init__(self, model: Model) -> None:
        self.model, self._scale = model, desktop_scale()
        desktop = pygame.display.get_desktop_sizes()[0]
        size, least, maximized = window_sizes(desktop, self._scale, model.preferences.size)
        if pygame.display.get_driver() == "x11":
            # Otherwise SDL copies each frame through OpenGL, which is slow without a GPU.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.window = pygame.Window("gridplay", size, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = least
        if maximized:
            self.window.maximize()
        self.window.set_icon(sprite("player", 64, "#0072B2"))
        self._full_screen = False

    @property
    def _pixels(self) -> float:
        """For each point of the window. It changes when that is moved to another screen."""
        return self.window.get_surface().width / self.window.size[0]

    def run(self, shell: Shell) -> int:
        failures = 0
        while not self.model.quitting:
            began = time.monotonic()
            try:
                drew = self.turn(shell)
                failures = 0 if drew else failures
            except Exception:
                log_error()
                failures += 1
                if failures == MOST_FAILED_FRAMES:
                    self._give_up()
                    return 1
                self._calm_down(shell)
                continue
            if not drew:
                self.model.link.client.arrival.wait(IDLE_SECONDS)
            elif not shell.events:
                time.sleep(max(FRAME_SECONDS - (time.monotonic() - began), 0))
        return 0

    def turn(self, shell: Shell) -> bool:
        """Pass on the system's events, and draw a frame if there is anything new."""
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.model.quit()
            if hasattr(event, "pos"):  # a high-DPI screen has more pixels than the mouse counts
                event.pos = event.pos[0] * self._pixels, event.pos[1] * self._pixels
            shell.stale |= event.type in REDRAW
            shell.post(event)
        if self.model.full_screen != self._full_screen:
            self._full_screen = self.model.full_screen
            self.window.set_fullscreen(
                desktop=True
            ) if self._full_screen else self.window.set_windowed()
        if not shell.wants_frame():
            return False
        shell.density = self._pixels * self._scale
        shell.catch_up(self.window.get_surface())
        self.window.flip()
        if not self._full_screen:
            self.model.preferences.size = self.window.size
        return True

    def _calm_down(self, shell: Shell) -> None:
        """After an unexpected error: save the run, and go back to the plainest screen."""
        model = self.model
        model.link.send(Session.autosave_now)
        self.window.get_surface().set_clip(None)
        model.dialog = shell.ui.menu = model.lesson = None
        model.set_layer("plain")
        model.say(_apology(), problem=True)

    def _give_up(self) -> None:
        print(_apology(), file=sys.stderr)
        with contextlib.suppress(pygame.error):
            pygame.display.message_box("gridplay has to close", _apology(), "error")


def _apology() -> str:
    return (
        f"Something unexpected went wrong. Your run is kept in {autosave_folder()}, "
        f"and the details are in {log_path()}"
    )
