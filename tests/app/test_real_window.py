"""The real program in a real window, under Xvfb, driven by xdotool.

GRIDPLAY_COMMAND names another program to drive, such as the executable.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from PIL import ImageGrab

from gridplay.files.preferences import autosaves
from gridplay.files.runs.run_file import read_run
from gridplay.folders import data_folder

OTHER = os.environ.get("GRIDPLAY_COMMAND")
COMMAND = [str(Path(OTHER).resolve())] if OTHER else [sys.executable, "-m", "gridplay"]
needs_x = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def without_display():
    hidden = ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY")
    return {name: value for name, value in os.environ.items() if name not in hidden}


@pytest.fixture
def display():
    """A new one each time, as a keyboard layout can outlast being switched back."""
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


class App:
    def __init__(self, display, folder, *arguments):
        self.display, self.env = display, without_display() | {"DISPLAY": display}
        self.process = psutil.Popen([*COMMAND, *arguments], env=self.env, cwd=folder)
        window = until(lambda: self.xdotool("search", "--onlyvisible", "--class", "gridplay"))
        window = window.split()[0]
        # There is no window manager to maximize it.
        self.xdotool("windowsize", window, 1280, 720, "windowmove", window, 0, 0)
        self.xdotool("windowfocus", "--sync", window)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def keys(self, *keys):
        self.xdotool("key", "--delay", 60, *keys)

    def click(self, x, y):
        self.xdotool("mousemove", x, y, "sleep", 0.1, "click", 1)

    def shows(self, colour, box):
        pixels = ImageGrab.grab(box, xdisplay=self.display).getcolors(10**6)
        return any(found[:3] == colour for _, found in pixels)

    def wait_for_world(self):
        until(lambda: self.shows((0x00, 0x9E, 0x73), (300, 110, 900, 700)))  # the food

    def end(self, how):
        """End it, and see that nothing is left running."""
        family = [self.process, *self.process.children(recursive=True)]
        how()

        def gone(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        until(lambda: all(map(gone, family)))
        return self.process.wait()


@pytest.fixture
def launch(display, tmp_path):
    apps = []
    yield lambda *arguments: apps.append(App(display, tmp_path, *arguments)) or apps[-1]
    for app in apps:
        if app.process.poll() is None:
            app.process.kill()


@needs_x
def test_playing_the_cliff_by_keyboard_teaches_the_agent(launch, tmp_path):
    app = launch("play", "cliff", "--alpha", "1")
    app.wait_for_world()
    app.keys("l", "Up", *["Right"] * 11, "s")
    until(lambda: app.shows((0xDD, 0xF1, 0xEA), (940, 200, 1260, 320)))  # "You reached the goal"
    app.keys("ctrl+s")
    app.xdotool("sleep", 0.5, "type", "my run")
    app.keys("Return")
    until((tmp_path / "my run.gridplay").exists)
    assert app.end(lambda: app.keys("ctrl+q")) == 0
    table = read_run(tmp_path / "my run.gridplay").agent.table
    assert table.sum() == -13 and table[36, 0] == table[35, 2] == -1


@needs_x
@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
@pytest.mark.parametrize(
    "layout", ["ru", "fr", "de"][: 3 if os.environ.get("GRIDPLAY_LONG") else 1]
)
def test_other_keyboard_layouts_steer_and_save(launch, display, tmp_path, layout):
    subprocess.run(["setxkbmap", "-display", display, layout], check=True)
    app = launch("play", "cliff", "--alpha", "1")
    app.wait_for_world()
    w, s, d, teach, keypad_1 = 25, 39, 40, 46, 87  # X's numbers for the positions
    app.keys(teach, w, *[d] * 10, keypad_1, s)
    until(lambda: app.shows((0xDD, 0xF1, 0xEA), (940, 200, 1260, 320)))
    app.keys(f"ctrl+{s}", "Return")
    until((tmp_path / "cliff.gridplay").exists)
    assert read_run(tmp_path / "cliff.gridplay").agent.table.sum() == -13


@needs_x
def test_a_newcomer_watches_it_learn_and_quits_without_saving(launch):
    app = launch()
    until(lambda: app.shows((0xFD, 0xFD, 0xFE), (500, 230, 700, 240)))
    app.click(640, 360)  # "Watch it learn"
    until(lambda: app.shows((0x00, 0x7A, 0x58), (700, 470, 1270, 670)))  # a greedy score
    app.keys("t")
    until(lambda: app.shows((0x1C, 0x21, 0x2B), (0, 0, 10, 10)))
    assert app.end(lambda: app.keys("ctrl+q")) == 0
    preferences = json.loads((data_folder() / "preferences.json").read_text())
    assert preferences["theme"] == "dark" and preferences["welcomed"]
    assert read_run(Path(preferences["unsaved"])).history.episodes > 0


@needs_x
@pytest.mark.parametrize("seed", range(10 if os.environ.get("GRIDPLAY_LONG") else 1))
@pytest.mark.parametrize("victim", ["window", "both"])
def test_the_last_autosave_opens_after_a_kill_at_a_random_moment(launch, victim, seed):
    app = launch("play", "blobs")
    app.wait_for_world()
    app.keys("F2", "n")
    until(autosaves)
    app.keys("4", "space")
    time.sleep(random.Random(seed).uniform(0, 1 + 0.5 * seed))
    victims = [app.process, *(app.process.children() if victim == "both" else [])]
    app.end(lambda: [process.kill() for process in victims])
    assert read_run(autosaves()[0]).history.steps >= 1


@needs_x
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_logging_out_or_closing_the_terminal_keeps_the_run(launch, name):
    if signal.getsignal(signal.Signals[name]) == signal.SIG_IGN:
        pytest.skip("the tests are under nohup")
    app = launch("play", "blobs")
    app.wait_for_world()
    app.keys("F2", "n")
    until(autosaves)
    app.keys("n", "n", "t")
    until(lambda: app.shows((0x1C, 0x21, 0x2B), (0, 0, 10, 10)))
    family = [app.process, *app.process.children()]
    app.end(lambda: [process.send_signal(signal.Signals[name]) for process in family])
    assert read_run(autosaves()[0]).history.steps == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_message_points_to_the_command_line():
    done = subprocess.run(COMMAND, env=without_display(), capture_output=True, text=True)
    assert done.returncode == 2
    assert "gridplay train" in done.stderr and "Traceback" not in done.stderr


def test_the_window_needs_neither_torch_nor_numba():
    script = "import sys, gridplay.app.main; print({'torch', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
