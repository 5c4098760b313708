"""The real window under Xvfb: launch, frame times, response, idling and memory.

`python -m tests.benchmarks.window soak` trains for 30 minutes and prints the memory as it goes.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import psutil
import pygame
from PIL import ImageGrab

from gridplay.app import teaching
from gridplay.app.main import Window
from gridplay.app.model import Model
from gridplay.app.racing import OFFERS
from gridplay.app.shell import Shell
from gridplay.files.preferences import Preferences, write_preferences
from gridplay.teaching.gallery import gallery
from gridplay.training.figure import Figure
from gridplay.worlds.catalog import settings_for
from tests.benchmarks.measure import open_floor, row

EXECUTABLE = Path("dist/gridplay/gridplay")
HD, UHD = (1920, 1080), (3840, 2160)
ENDLESS = {"episodes": 50_000_000}


@contextlib.contextmanager
def own_display(size):
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset"]
    with (
        subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server,
        tempfile.TemporaryDirectory() as data,
    ):
        display = ":" + server.stdout.readline().decode().strip()
        own = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "GRIDPLAY_DATA": data}
        try:
            with mock.patch.dict(os.environ, own):
                yield display
        finally:
            pygame.display.quit()
            server.terminate()


def family(process):
    return [process, *process.children(recursive=True)]


def megabytes(process):
    """Resident memory, with shared libraries counted in each process that has them."""
    return sum(member.memory_info().rss for member in family(process)) / 1e6


def launch(command, cache):
    """Seconds to the first frame, and to the first training step of someone who presses N."""
    with own_display("1280x720") as display:
        env = os.environ | {"GRIDPLAY_CACHE": cache}
        write_preferences(Preferences(welcomed=True))

        def seconds_until(colour, box):
            while colour not in [
                c for _, c in ImageGrab.grab(box, xdisplay=display).getcolors(10**6)
            ]:
                time.sleep(0.02)
            return time.perf_counter() - began

        began = time.perf_counter()
        app = psutil.Popen(command, env=env, stderr=subprocess.DEVNULL)
        frame = seconds_until((0x00, 0x67, 0xA3), (645, 12, 715, 20))  # the Run button
        subprocess.run(["xdotool", "mousemove", "700", "5", "key", "n"], env=env)
        step = seconds_until((0xDD, 0xF1, 0xEA), (1150, 70, 1260, 300))  # "tie for best"
        time.sleep(12)  # the other worlds compile, and the autosave is written
        before = sum(sum(p.cpu_times()[:2]) for p in family(app))
        time.sleep(4)
        idle = (sum(sum(p.cpu_times()[:2]) for p in family(app)) - before) / 4
        app.terminate()
        app.wait()
    return frame, step, idle


def launches():
    commands = {"python": [sys.executable, "-m", "gridplay"]}
    commands |= {"executable": [str(EXECUTABLE)]} if EXECUTABLE.exists() else {}
    for name, command in commands.items():
        with tempfile.TemporaryDirectory() as cache:
            for state in ("first launch", "warm"):
                frame, step, idle = launch(command, cache)
                row(f"{name}, {state}: first frame, first step", f"{frame:.2f} s, {step:.2f} s")
        row(f"{name}: paused, share of a core", f"{idle:.1%}")


class Session:
    def __init__(self):
        pygame.display.init()
        pygame.font.init()
        self.model = Model(settings_for("blobs"), Preferences(welcomed=True))
        self.window, self.shell = Window(self.model), Shell(self.model)
        self.peak = 0

    def until(self, condition=lambda: True):
        """Seconds until a frame shows the worker's answer to every command."""
        began = time.perf_counter()
        while True:
            drew = self.window.turn(self.shell)
            if self.model.link.settled and not self.shell.events and condition():
                return time.perf_counter() - began
            if not drew:
                self.model.link.client.arrival.wait(0.015)

    def start(self, settings, layer="values", running=True):
        self.model.show("train")
        self.model.start(settings)
        self.model.set_speed("max")
        self.until(lambda: not self.model.link.busy)
        self.model.set_layer(layer)
        if running:
            self.model.set_running(True)
            self.until(lambda: self.model.snapshot.steps)

    def frames(self, seconds):
        """Each frame's work in milliseconds, with a redraw forced 60 times a second."""
        times, end = [], time.perf_counter() + seconds
        while (began := time.perf_counter()) < end:
            self.shell.stale = True
            self.window.turn(self.shell)
            times.append(1000 * (time.perf_counter() - began))
            time.sleep(max(1 / 60 - (time.perf_counter() - began), 0))
        self.peak = max(self.peak, self.memory())
        return times

    def memory(self):
        """The window's and the worker's."""
        worker = psutil.Process(self.model.link.client.process.pid)
        return psutil.Process().memory_info().rss / 1e6 + megabytes(worker)

    def resize(self, size):
        self.window.window.position, self.window.window.size = (0, 0), size
        self.frames(0.3)

    def report_frames(self, label, seconds=2):
        cells = []
        for size in (HD, UHD):
            self.resize(size)
            median, worst = np.percentile(self.frames(seconds), [50, 99])
            cells.append(f"{median:4.1f} / {worst:4.1f}")
        row(f"frame ms, median / 99%, 1080p | 4K: {label}", " | ".join(cells))
        self.resize(HD)

    def key(self, name):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=ord(name), mod=0, unicode=name))
        return self.until() * 1000

    def report_keys(self, label, keys):
        times = []
        for name in keys:
            self.frames(0.05)
            times.append(self.key(name))
        row(
            f"key to answer, median / worst: {label}",
            f"{statistics.median(times):.0f} / {max(times):.0f} ms",
        )


def tabular(session):
    model = session.model
    session.resize(HD)
    session.start(settings_for("blobs"))
    while model.snapshot.running:
        session.frames(0.2)
    session.frames(3)
    row("memory in all, default blobs run at 1080p", f"{session.peak:.0f} MB")
    session.report_keys("scrubbing blobs", "[" * 12)
    session.start(settings_for("blobs", {"episodes": 10_000_000}))
    times, session.peak = [], 0
    while model.snapshot.running:
        times += session.frames(0.2)
    session.frames(3)
    row(
        "ten million episodes: 99% of frames, memory",
        f"{np.percentile(times, 99):.1f} ms, {session.peak:.0f} MB",
    )
    session.report_keys("scrubbing ten million episodes", "[" * 12)

    session.start(settings_for("cliff", {"alpha": 0.5, "episodes": 500}), running=False)
    model.show("compare")
    model.comparing.set_up(model.settings, Figure((("agent", ["q", "sarsa"]),), seeds=100))
    model.comparing.start()
    times = []
    for epsilon in (0.11, 0.12, 0.09, 0.08, 0.1):
        model.change({"epsilon": epsilon})
        session.shell.stale = True
        times.append(session.until(lambda: (c := model.snapshot.comparison) and c.progress == 1))
    row("cliff, 2 × 100 seeds: slider to finished picture", f"{statistics.median(times):.2f} s")
    session.report_frames("compare", 1)
    model.show("lessons")
    session.report_frames("lessons", 1)

    for label, settings, layer in [
        ("blobs", settings_for("blobs", ENDLESS), "values"),
        ("blobs 5, Q per action", settings_for("blobs", ENDLESS | {"size": 5}), "actions"),
        ("blobs 20", settings_for("blobs", ENDLESS | {"size": 20}), "values"),
        ("MountainCar", settings_for("mountain-car", ENDLESS), "values"),
        ("MountainCar 10 bins", settings_for("mountain-car", ENDLESS | {"bins": 10}), "values"),
        ("MountainCar 300 bins", settings_for("mountain-car", ENDLESS | {"bins": 300}), "values"),
        ("MountainCar per action", settings_for("mountain-car", ENDLESS), "actions"),
        ("MountainCar 3D", settings_for("mountain-car", ENDLESS), "surface"),
        ("rooms", settings_for("rooms", ENDLESS), "values"),
        ("cliff, marked", settings_for("cliff", ENDLESS), "check"),
        ("map 100×100", open_floor(100, **ENDLESS), "values"),
        ("Taxi", settings_for("gym:Taxi", ENDLESS), "values"),
    ]:
        session.start(settings, layer)
        session.report_frames(label, 5 if label == "blobs" else 1.5)
        if label in ("blobs", "blobs 20", "MountainCar 300 bins", "map 100×100"):
            session.report_keys(label, "p" * 12)
    model.show("play")
    session.report_frames("play", 1)


def textbook(session):
    model = session.model
    session.resize(HD)
    for label, settings, layer in [
        ("bandit, 30 arms", settings_for("bandit", ENDLESS | {"arms": 30}), "values"),
        ("random walk of 100", settings_for("random-walk", ENDLESS | {"size": 100}), "values"),
        ("shortcut maze", settings_for("shortcut-maze", ENDLESS), "values"),
        ("short corridor", settings_for("short-corridor", ENDLESS), "values"),
        ("tilings", settings_for("mountain-car", ENDLESS | {"agent": "tile-sarsa"}), "tiles"),
        ("actor-critic, map 100×100", open_floor(100, agent="actor-critic", **ENDLESS), "values"),
        ("prediction, map 100×100", open_floor(100, agent="td-prediction", **ENDLESS), "error"),
    ]:
        session.start(settings, layer)
        session.report_frames(label, 1.5)
    for exhibit in gallery():
        for _ in range(2):  # the first time, it may have to compile
            model.show("lessons")
            session.until()
            teaching.open_exhibit(model, exhibit)
            session.shell.stale = True
            took = session.until(
                lambda: (
                    model.screen == "solve"
                    or ((c := model.snapshot.comparison) and c.progress == 1 and not c.running)
                )
            )
        median, worst = np.percentile(session.frames(0.5), [50, 99])
        row(
            f"{exhibit.name}: click to picture; frame ms",
            f"{took:.2f} s; {median:.1f} / {worst:.1f}",
        )


def race(session):
    model = session.model
    session.resize(HD)
    for world in ("blobs", "cliff"):
        session.start(settings_for(world), running=False)
        model.start_race(OFFERS[-1].line_up, run=True)
        session.until(lambda: model.snapshot.race and model.snapshot.episodes > 5)
        session.report_frames(f"race of 4, {world}", 4)
    model.start_race(None)


def networks(session):
    session.resize(HD)
    session.peak = 0
    for world, asked in (
        ("mountain-car", {"agent": "dqn", "dueling": "mean"}),
        ("deep-sea", {"agent": "bootstrapped-dqn", "size": 20}),
    ):
        session.start(settings_for(world, asked | {"episodes": 20_000}))
        session.report_frames(f"{world} {asked['agent']}")
        session.report_keys(f"{world} {asked['agent']}", "p" * 12)
    row("memory in all, DQN, 4K included", f"{session.peak:.0f} MB")


def soak(session, minutes=30):
    """Run after run at Max, each undoable, rewindable and autosaved like any other."""
    worlds, began, count = ("blobs", "mountain-car", "frozen-lake-8x8"), time.monotonic(), 0
    for minute in range(1, minutes + 1):
        session.peak = 0
        while time.monotonic() - began < 60 * minute:
            if not session.model.snapshot or not session.model.snapshot.running:
                session.start(
                    settings_for(worlds[count % 3], {"episodes": 10_000_000, "seed": count})
                )
                count += 1
            session.frames(1)
        row(f"minute {minute}, run {count}: peak memory", f"{session.peak:.0f} MB")


def main(names=("launches", "tabular", "textbook", "race", "networks")):
    with own_display("3840x2160"):
        for name in names:
            if name == "launches":
                launches()
                continue
            session = Session()
            try:
                {f.__name__: f for f in (tabular, textbook, race, networks, soak)}[name](session)
            finally:
                session.model.link.client.close()
                session.window.window.destroy()


if __name__ == "__main__":
    main(*[sys.argv[1:]] if sys.argv[1:] else [])
