"""`gridplay self-test`: the whole app, without a display."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame

from gridplay.app import documents, teaching
from gridplay.app.robot import Robot
from gridplay.app.views.catalog import layers_of
from gridplay.errors import GridplayError
from gridplay.pytorch import why_no_torch
from gridplay.session.documents import Documents
from gridplay.teaching.lessons import shipped_lessons
from gridplay.worlds.catalog import TITLES, settings_for


def self_test(report: Callable[[str], None]) -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRIDPLAY_DATA"] = folder
        with Robot(settings_for("cliff")) as robot:
            for check in (_table, _network, _worlds, _screens):
                report(check(robot, Path(folder)))
                _expect(
                    not (robot.model.toast and robot.model.toast.problem), f"{robot.model.toast}"
                )
                _expect(not robot.model.link.restarts, "the worker stopped")


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise GridplayError(f"The self-test failed: {otherwise}.")


def _save_and_reload(robot: Robot, path: Path) -> None:
    before = robot.snapshot
    robot.press("ctrl+s")
    robot.type(str(path))
    robot.settle()
    robot.press("r")
    robot.settle()
    robot.post(pygame.DROPFILE, file=str(path))
    robot.settle()
    same = np.array_equal(before.scene.q, robot.snapshot.scene.q)
    _expect(same and robot.snapshot.steps == before.steps, f"{path.name} came back changed")


def _table(robot: Robot, folder: Path) -> str:
    robot.train()
    score = robot.snapshot.chart.scores[-1][1]
    _expect(score == -13, f"a table on the cliff scored {score}, not −13")
    _save_and_reload(robot, folder / "table.gridplay")
    robot.model.link.send(Documents.film, folder / "movie.gif", "learning")
    robot.wait_for((folder / "movie.gif").exists)
    return "A table learned the cliff, was filmed, and came back whole from its file."


def _network(robot: Robot, folder: Path) -> str:
    if reason := why_no_torch():
        return f"Left out the DQN. {reason}"
    robot.model.start(settings_for("rooms", {"agent": "dqn"}))
    robot.train()
    score = robot.snapshot.chart.scores[-1][1]
    _expect(score == 100, f"a DQN in the rooms scored {score}, not 100")
    _save_and_reload(robot, folder / "network.gridplay")
    return "A DQN learned the rooms, and came back whole from its file."


def _worlds(robot: Robot, _: Path) -> str:
    model, names = robot.model, [*TITLES, "gym:Taxi"]
    for name in names:
        model.start(settings_for(name, {"episodes": 20}))
        robot.train()
        for layer in layers_of(model.settings):
            model.set_layer(layer)
            robot.settle()
    return f"Drew every view of {len(names)} worlds."


def _screens(robot: Robot, _: Path) -> str:
    model = robot.model
    documents.open_world(model, "cliff")
    for keys in (
        "f1",
        "up",
        "f4",
        "f6",
        "f2",
        "?",
        "escape",
        "f5",
        "escape",
        "t",
        "ctrl+o",
        "escape",
        "ctrl+p",
    ):
        robot.press(keys)
        robot.settle()
    robot.wait_for(lambda: (comparison := robot.snapshot.comparison) and comparison.progress == 1)
    for path in shipped_lessons():
        teaching.begin_lesson(model, path)
        robot.settle()
        if model.toast and model.toast.text == why_no_torch():
            model.toast = None
    return f"Drew every screen, ran a comparison and opened {len(shipped_lessons())} lessons."
