"""The shipped lessons in the real app, and how pages turn."""

from dataclasses import replace

import pygame
import pytest

from gridplay.app import teaching
from gridplay.app.panels.lesson import OUTCOME
from gridplay.teaching.lessons import read_lesson, shipped_lessons
from tests.app.layout_check import faults
from tests.app.student import ANSWERS, do_page, press, run, wait_unseen


@pytest.fixture
def begin(robot, tmp_path):
    robot.resize((1024, 640))

    def begin(text):
        path = tmp_path / "my.lesson"
        path.write_text(text, encoding="utf-8")
        robot.post(pygame.DROPFILE, file=str(path))
        ready(robot)

    return begin


def ready(robot):
    wait_unseen(robot, lambda: robot.model.lesson.stage == "ready")
    robot.settle()
    robot.draw()
    return robot.model.lesson


def turn(robot, *keys):
    """Turn pages without waiting for the worker in between."""
    for key in keys:
        robot.press(f"page {key}")
    return ready(robot)


def assert_fits(robot):
    """The page needs no scrolling, and none of its words are cut or overlap."""
    for size in ((1280, 720), (1024, 640)):
        robot.resize(size)
        robot.draw()
        controls = robot.shell.ui.controls
        assert not [name for name in controls if name.startswith("lesson") and "scroll" in name]
        edge = controls["next page"][0].right
        words = [text for text, place, _ in robot.shell.ui.canvas.written if place.left < edge]
        assert not [fault for fault in faults(robot) if any(repr(w) in fault for w in words)]


# These need nothing compiled that other tests do not.
QUICK = ("1-be-the-agent", "2-one-update-at-a-time", "6-the-cliff", "dynamic-programming")


@pytest.mark.parametrize(
    "path",
    [pytest.param(p, marks=[pytest.mark.slow] * (p.stem not in QUICK)) for p in shipped_lessons()],
    ids=lambda path: path.stem,
)
def test_a_student_can_do_every_page(robot, path):
    lesson = read_lesson(path)
    press(robot, "f4")
    robot.click(lesson.title)
    for page in lesson.pages:
        progress = ready(robot)
        assert progress.page == page and not progress.done, page.title
        assert robot.model.look.layer == page.setup.view
        assert page.task.split()[1] in " ".join(robot.texts)
        assert_fits(robot)
        do_page(robot)
        assert progress.done, page.title
        if page.choices:
            assert page.choices[progress.outcome].text == ANSWERS[page.title], progress.reason
            assert any(text.startswith("Right: ") for text in robot.texts)
        assert "{" not in progress.reason and "not known" not in progress.reason
        assert not (robot.model.toast and robot.model.toast.problem)
        assert_fits(robot)
        robot.press("page down")
    assert (robot.model.lesson, robot.model.screen) == (None, "lessons")


CARRIED = """
# One
world: cliff
episodes: 50
controls: alpha, gamma
# Two
gamma: 0.8
# Three
alpha: 0.25
episodes: 100
trained: yes
"""


def test_carrying_on_keeps_the_learning_and_what_the_page_does_not_name(robot, begin):
    begin(CARRIED)
    robot.click("alpha", 0.9)
    robot.train()
    moved = robot.snapshot.settings["alpha"]
    turn(robot, "down")
    now = robot.snapshot
    assert (now.episodes, now.settings["alpha"], now.settings.gamma) == (50, moved, 0.8)
    assert moved > 0.8
    turn(robot, "down")
    assert (robot.snapshot.episodes, robot.snapshot.settings["alpha"]) == (100, 0.25)


def test_skipping_and_turning_back_give_the_settings_as_written(robot, begin):
    begin(CARRIED)
    lesson = robot.model.lesson.lesson
    teaching.turn_to(robot.model, lesson, 2)
    ready(robot)
    assert robot.snapshot.settings == lesson.pages[2].setup.settings and robot.snapshot.finished
    turn(robot, "up")
    assert (robot.snapshot.settings, robot.snapshot.steps) == (lesson.pages[1].setup.settings, 0)
    turn(robot, "down", "up", "up", "up")
    assert (robot.snapshot.settings, robot.snapshot.steps) == (lesson.pages[0].setup.settings, 0)


def test_an_earlier_finished_run_does_not_pass_for_a_trained_agent(robot, begin):
    begin("# A\nworld: cliff\ntrained: yes\n# B\nworld: maze\n# C\ntrained: yes\nsteer: agent")
    teaching.turn(robot.model, 1)
    teaching.turn(robot.model, 1)
    ready(robot)
    assert robot.snapshot.settings.world == "maze" and robot.snapshot.finished
    assert (robot.model.screen, robot.snapshot.game.control) == ("play", "agent")


def test_turning_the_page_pauses_the_run(robot, begin):
    begin("# A\nworld: cliff\nspeed: watch\n# B\nspeed: watch")
    press(robot, "space")
    assert robot.snapshot.running
    turn(robot, "down")
    assert not robot.snapshot.running


def test_a_compare_page_waits_for_its_own_comparison(robot, begin):
    page = "# Compare\ncompare: alpha = 0.1, 0.5\nseeds: 2\ntry: Run.\ncheck: finished\n"
    begin("# Train\nworld: cliff\nepisodes: 20\ntrained: yes\n" + page * 2)
    for _ in range(2):
        assert not turn(robot, "down").done
        run(robot)
    turn(robot, "up")
    robot.press("ctrl+p")
    robot.wait_for(lambda: not robot.snapshot.comparison.running)
    robot.draw()
    assert not robot.model.lesson.done


def test_a_wrong_guess_is_told_the_answer_even_below_a_long_text(robot, begin):
    choices = "choice: Short | greedy > -14\nchoice: Long | finished\nthen: It got {greedy}."
    begin(f"# A\nworld: cliff\n\n{'Many words. ' * 100}\n\npredict: Which?\n{choices}")
    robot.click("Long")
    run(robot)
    for _ in range(3):
        robot.draw()
    assert "Not this time. Answer: Short. It got −13." in " ".join(" ".join(robot.texts).split())
    controls = robot.shell.ui.controls
    assert controls[OUTCOME][0].bottom < controls["next page"][0].top


def test_a_faulty_lesson_leaves_the_open_one_alone(robot, begin):
    begin(CARRIED)
    begin("# A\nworld: cliff\nalpha: 7")
    assert "my.lesson, line 3: alpha" in robot.model.toast.text
    assert robot.model.lesson.page.title == "One"


def test_the_window_saved_as_a_page_comes_back(robot, begin, tmp_path):
    begin("# A\nworld: maze\nalpha: 0.3\ncompare: gamma = 0.5, 0.9\nseeds: 3\nchart: steps")
    saved = robot.model.lesson.page.setup
    saved = replace(saved, compare=replace(saved.compare, title="New page"))
    teaching.save_page(robot.model, tmp_path / "saved.lesson")
    assert read_lesson(tmp_path / "saved.lesson").pages[0].setup == saved
