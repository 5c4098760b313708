"""Undo, questions before a loss, and other ways not to be stranded, through the real controls."""

import shlex

import pygame
import pytest

from gridplay.app import documents, teaching
from gridplay.app.robot import Robot
from gridplay.files.preferences import autosave_folder
from gridplay.files.runs.run_file import read_run
from gridplay.folders import ASSETS
from gridplay.teaching.lessons import shipped_lessons
from gridplay.worlds.catalog import describe, settings_for


@pytest.fixture
def maze(robot):
    model = robot.model
    model.dialog = model.lesson = None
    model.show("train")
    model.start(settings_for("maze"))
    robot.train()
    model.set_layer("paint")
    model.toast = None
    robot.settle()
    return robot


def do(robot, *keys):
    for key in keys:
        robot.press(key)
        robot.settle()
    return robot.snapshot


def stroke(robot, *cells):
    robot.drag(*(robot.model.view.cell_rect(cell).center for cell in cells))
    return do(robot, "escape")


def test_one_history_undoes_strokes_sizes_and_resets_in_order(maze):
    def state(snapshot):
        return snapshot.episodes, snapshot.settings.source

    states = [state(maze.snapshot), state(stroke(maze, (0, 0), (0, 3)))]
    maze.click("Size…")
    maze.type("7 x 10")
    maze.settle()
    states.append(state(do(maze, "escape")))
    maze.train()
    states[-1] = state(maze.snapshot)
    states += [state(do(maze, "r", "escape")), state(stroke(maze, (5, 0), (5, 1)))]
    assert len(set(states)) == 5
    assert [state(do(maze, "ctrl+z")) for _ in range(4)] == states[-2::-1]
    assert [state(do(maze, "ctrl+shift+z")) for _ in range(4)] == states[1:]


@pytest.mark.parametrize(("menu", "row"), [("agent", "Q-learning"), ("world", "Dyna maze")])
def test_choosing_what_is_chosen_does_nothing(maze, menu, row):
    steps = maze.snapshot.steps
    maze.click(menu)
    maze.click(f"row {row} ")
    maze.settle()
    assert maze.snapshot.steps == steps


def test_the_copied_command_trains_the_map_on_screen(maze, tmp_path, monkeypatch):
    copied, path = [], tmp_path / "my maze.map"
    monkeypatch.setattr(pygame.scrap, "put_text", copied.append)
    path.write_bytes((ASSETS / "maps" / "maze.map").read_bytes())
    documents.open_path(maze.model, path)
    do(maze, "escape", "ctrl+c", "escape")
    assert shlex.split(copied[-1])[2] == str(path)
    stroke(maze, (0, 0), (0, 3))
    source = do(maze, "ctrl+c").settings.source
    assert describe(shlex.split(copied[-1])[2])["source"] == source != path.read_text()


def test_a_rewound_score_names_its_rules(maze):
    maze.model.change({"slip": 0.5})
    maze.settle()
    do(maze, "[")
    assert "rules of that time: slip 0." in " ".join(maze.texts)


def test_a_stale_save_offers_another_name(maze, tmp_path):
    path = tmp_path / "a.gridplay"
    do(maze, "ctrl+s")
    maze.type(str(path))
    maze.settle()
    path.write_text("newer")
    do(maze, "ctrl+s")
    maze.click("Save as…")
    maze.type(str(tmp_path / "b"))
    maze.settle()
    assert path.read_text() == "newer" and read_run(tmp_path / "b.gridplay").finished


def test_run_finishes_a_lesson_page_after_another_comparison(maze):
    teaching.begin_lesson(maze.model, shipped_lessons()[5])
    do(maze, *["page down"] * 3)
    do(maze, "ctrl+p")
    maze.wait_for(lambda: maze.snapshot.comparison and maze.snapshot.comparison.progress == 1)
    maze.wait_for(lambda: not maze.snapshot.comparison.running)
    maze.click("run comparison")
    maze.wait_for(lambda: maze.model.lesson.done)
    assert maze.model.lesson.outcome == 1


def test_quitting_stays_open_until_the_run_is_on_disk(tmp_path):
    autosave_folder().parent.mkdir(exist_ok=True)
    autosave_folder().write_text("in the way")
    with Robot(settings_for("cliff")) as robot:
        do(robot, "n", "ctrl+q")
        assert not robot.model.quitting and "The run could not be autosaved" in robot.texts
        robot.click("Save as…")
        robot.type(str(tmp_path / "a"))
        do(robot, "ctrl+q")
        assert robot.model.quitting and read_run(tmp_path / "a.gridplay").history.steps == 1
