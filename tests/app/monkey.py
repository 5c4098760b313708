"""A seeded random user. `python -m tests.app.monkey EVENTS SEED` runs a long one."""

import collections
import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import psutil
import pygame

from gridplay.app.commands import COMMANDS
from gridplay.app.dialogs.files import FileDialog
from gridplay.app.main import Window
from gridplay.app.model import Model
from gridplay.app.shell import Shell
from gridplay.files.log import log_path
from gridplay.files.preferences import Preferences
from gridplay.files.saving import save_as
from gridplay.teaching.lessons import shipped_lessons
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for
from tests.app.ledger import Ledger

SHORTCUTS = [c.key for c in COMMANDS.values() if c.key and c.key not in ("ctrl+q", "f11")]
KEYS = [*SHORTCUTS, *"wasdqezcx0123456789", *["up", "down", "left", "right", "tab", "return"] * 4]
TYPED = ["0", "1", "-1", "0.5", "3", "20", "1e99", "nan", "", " ", "abc", "5 x 5", "100x100", "é☃"]
LONGEST_SILENCE = 90
TEXTBOOK = [
    ("bandit", "bandit"),
    ("random-walk", "td-prediction"),
    ("small-grid", "mc-prediction"),
    ("max-bias", "double-q"),
    ("blocking-maze", "dyna-q-plus"),
    ("short-corridor", "reinforce"),
    ("rooms", "actor-critic"),
    ("mountain-car", "tile-sarsa"),
]


def files_to_drop(folder):
    run = Run(settings_for("mountain-car", {"episodes": 300}, "tutorial"))
    run.advance(10**6)
    for name in ("run.gridplay", "car.npy", "car.csv"):
        save_as(run, folder / name)
    for world, agent in TEXTBOOK:
        run = Run(settings_for(world, {"agent": agent, "episodes": 40, "score_episodes": 2}))
        run.step()
        save_as(run, folder / f"{world} {agent}.gridplay")
    (folder / "cut.gridplay").write_bytes((folder / "run.gridplay").read_bytes()[:5000])
    texts = {
        "empty.npy": "",
        "lake.map": "SFF\nFHF\nFFG",
        "noisy.map": "change after: 30\nO: opens\nX: closes\nG: goal 1 noise 2\nSX.\nO.G",
        "one.map": "S",
        "line.map": "S" + "." * 98 + "G",
        "bad.map": "S?G",
        "doors.csv": "-1,0,-1\n0,-1,9\n-1,-1,-1",
        "bad.lesson": "# A\nworld: no",
        "flat.csv": "0,0,0,1\n" * 16,
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [*folder.iterdir(), folder, folder / "missing.npy", *shipped_lessons()]


class Monkey:
    def __init__(self, window, shell, files, seed, ledger):
        self.ledger, self.screens = ledger, collections.Counter()
        self.window, self.shell, self.files = window, shell, files
        self.random, self.events = random.Random(seed), 0

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))
        self.events += 1

    def somewhere(self):
        controls, canvas = self.shell.ui.controls, self.shell.ui.canvas
        names = [name for name in controls if not name.startswith("row Quit")]
        # A menu's Quit is never aimed at, and `act` takes it back if it is hit by chance.
        rect = (
            controls[self.random.choice(names)][0]
            if names and self.random.random() < 0.9
            else canvas.rect
        )
        x, y = (
            self.random.uniform(rect.left, rect.right),
            self.random.uniform(rect.top, rect.bottom),
        )
        return round(x * canvas.scale), round(y * canvas.scale)

    def click(self, stops=0):
        at = self.somewhere()
        self.post(pygame.MOUSEMOTION, pos=at)
        self.post(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
        for _ in range(stops):
            at = at[0] + self.random.randint(-90, 90), at[1] + self.random.randint(-60, 60)
            self.post(pygame.MOUSEMOTION, pos=at)
            self.window.turn(self.shell)
        self.post(pygame.MOUSEBUTTONUP, pos=at, button=1)

    def key(self, keys=None):
        *held, name = (keys or self.random.choice(KEYS)).split("+")
        mod = pygame.KMOD_CTRL * ("ctrl" in held) | pygame.KMOD_SHIFT * ("shift" in held)
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.post(kind, key=pygame.key.key_code(name), mod=mod, unicode=name * (len(name) == 1))

    def type(self):
        self.post(pygame.TEXTINPUT, text=self.random.choice(TYPED))
        self.key("return")

    def resize(self):
        self.window.window.size = self.random.randint(1024, 1700), self.random.randint(640, 1000)
        self.events += 1

    def act(self):
        choices = {
            self.click: 40,
            self.key: 30,
            lambda: self.click(self.random.randint(1, 5)): 10,
            lambda: self.post(pygame.MOUSEMOTION, pos=self.somewhere()): 6,
            lambda: self.post(pygame.MOUSEWHEEL, x=0, y=self.random.randint(-9, 9)): 5,
            lambda: self.key("escape"): 25 if self.shell.model.dialog else 2,
            self.type: 25 if self.shell.model.dialog else 0.5,
            lambda: self.post(pygame.DROPFILE, file=str(self.random.choice(self.files))): 1,
            self.resize: 0.3,
        }
        self.random.choices(list(choices), list(choices.values()))[0]()
        self.window.turn(self.shell)
        while self.shell.events:
            self.window.turn(self.shell)
        self.shell.model.quitting = self.shell.model.full_screen = False
        self.screens[self.shell.model.screen] += 1
        assert not self.shell.model.link.restarts, "the worker died"
        self.ledger.note(self.shell.model.snapshot)

    def wait_for_worker(self):
        link, deadline = self.shell.model.link, time.monotonic() + LONGEST_SILENCE
        while not link.settled:
            if time.monotonic() > deadline:
                os.kill(link.client.process.pid, signal.SIGABRT)  # for PYTHONFAULTHANDLER=1 to show
                raise AssertionError(f"the worker hangs, on {link.settings.world}")
            assert not link.client.lost, (
                log_path().read_text() if log_path().exists() else "it died"
            )
            link.client.arrival.wait(0.01)
            self.window.turn(self.shell)


def is_ours(process):
    try:
        return "resource_tracker" not in str(process.cmdline())
    except psutil.NoSuchProcess:  # or a zombie, such as an editor that has closed
        return False


def rampage(folder, events, seed):
    """Raises if the window or the worker crashes or hangs, or if work or a process is left."""
    files, enter = files_to_drop(folder), FileDialog._enter
    others = set(psutil.Process().children(recursive=True))

    def stay_inside(dialog, place):  # so that it never saves over anyone's files
        enter(dialog, place if place.is_relative_to(folder) else folder)

    pygame.display.init()
    pygame.font.init()
    model = Model(settings_for("blobs"), Preferences())
    window, shell = Window(model), Shell(model)
    try:
        with mock.patch.object(FileDialog, "_enter", stay_inside):
            monkey = Monkey(window, shell, files, seed, Ledger(folder))
            monkey.wait_for_worker()
            while monkey.events < events:
                monkey.act()
                if monkey.random.random() < 0.2:
                    monkey.wait_for_worker()
            monkey.wait_for_worker()
    finally:
        started = set(psutil.Process().children(recursive=True)) - others
        started = [process for process in started if is_ours(process)]
        model.link.client.close()
        model.jobs.wait()
        window.window.destroy()
    assert not model.link.restarts and not log_path().exists(), log_path().read_text()
    _, alive = psutil.wait_procs(started, 10)
    assert not [p for p in alive if p.status() != psutil.STATUS_ZOMBIE]
    monkey.ledger.close()
    return monkey


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as files:
        os.environ["GRIDPLAY_DATA"] = data
        done = rampage(Path(files).resolve(), int(sys.argv[1]), int(sys.argv[2]))
        print(f"Actions by screen: {dict(done.screens)}; {done.ledger.checked} runs found on disk")
        print(f"{int(sys.argv[1]):,} events, seed {sys.argv[2]}: no crash, hang or stray process")
