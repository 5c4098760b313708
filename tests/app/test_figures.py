"""Compare's further choices, exporting and the gallery, in the real app."""

import shlex

import pytest

from gridplay.app.documents import command_of
from gridplay.app.panels.varying import MORE
from gridplay.cli import main
from gridplay.worlds.catalog import settings_for
from tests.app.layout_check import faults
from tests.app.student import press


@pytest.fixture
def cliff(robot):
    model = robot.model
    model.lesson, model.toast, model.folds = None, None, {MORE}
    model.start(settings_for("cliff", {"episodes": 30}))
    robot.settle()
    press(robot, "f3")
    model.comparing.vary("agent")
    model.comparing.change(seeds=3)
    return robot


def finished(robot):
    """The figure's results, once they are all on screen."""
    setup = robot.model.comparing
    robot.wait_for(
        lambda: setup.shown and robot.snapshot.comparison and not robot.snapshot.comparison.running
    )
    robot.model.toast = None
    robot.draw()
    assert not faults(robot)
    return setup.plotted.results


def export(robot, path):
    robot.click("chart picture")
    robot.type(str(path))


def test_two_settings_become_a_study_whose_command_gives_its_csv(cliff, tmp_path):
    cliff.click("another: Learning rate α")
    cliff.click("Type the values too")
    cliff.type("0.1, 0.3, 0.9")
    cliff.click("epsilon", 0.3)
    press(cliff, "space")
    assert len(finished(cliff)) == 6 and cliff.texts.count("SARSA, α = 0.3") == 2
    for control in ("Parameter study", "Log x axis", "measure: Steps per episode"):
        cliff.click(control)
    finished(cliff)
    assert "Steps per episode, mean of the whole run" in cliff.texts
    export(cliff, tmp_path / "study.svg")
    command = shlex.split((tmp_path / "study.txt").read_text(encoding="utf-8"))
    assert main([*command[1:], "--csv", str(tmp_path / "again.csv")]) == 0
    assert (tmp_path / "study.csv").read_bytes() == (tmp_path / "again.csv").read_bytes()
    assert ">SARSA<" in (tmp_path / "study.svg").read_text(encoding="utf-8")


def test_arms_are_typed_and_a_faulty_one_changes_nothing(cliff):
    for text in ("Careful | agent=sarsa epsilon=0.05", "Bold | epsilon=0.3", "Odd | epsilon=7"):
        cliff.click("Add an arm…")
        cliff.type(text)
    assert any("epsilon must be" in text for text in cliff.texts)
    press(cliff, "escape", "space")
    assert [arm.label for arm in finished(cliff)] == ["Careful", "Bold"]


def test_exporting_asks_before_it_replaces_a_file_that_was_not_named(cliff, tmp_path):
    (tmp_path / "marks.csv").write_text("precious")
    press(cliff, "space")
    finished(cliff)
    export(cliff, tmp_path / "marks.png")
    assert (tmp_path / "marks.csv").read_text() == "precious"
    cliff.click("Replace")
    assert (tmp_path / "marks.png").exists() and b"sarsa" in (tmp_path / "marks.csv").read_bytes()


def test_arms_that_choose_by_q_in_a_world_whose_agent_does_not(cliff):
    cliff.model.start(settings_for("random-walk"))
    cliff.settle()
    assert [arm.label for arm in cliff.model.comparing.arms] == ["q", "sarsa"]
    assert "Run the comparison" in cliff.texts


def test_one_click_makes_a_figure_and_its_slider_redraws_it(robot):
    press(robot, "f4")
    robot.click("Figure 2.4")
    ucb, other = finished(robot)
    assert (ucb.seeds, robot.model.lesson.page.title) == (2000, "Upper confidence")
    robot.click("UCB")
    assert robot.model.lesson.verdict.startswith("**Right: UCB.** UCB ends at 1.")
    robot.click("ucb_c", 0.99)
    bolder, same = finished(robot)
    assert bolder.average < ucb.average - 0.3 and same.average == other.average
    assert robot.model.lesson.verdict == "**With these settings: ε-greedy.**"
    assert f"UCB ends at {bolder.final:.2g}" in robot.model.lesson.reason
    assert "Upper confidence · c = " in command_of(robot.model)
