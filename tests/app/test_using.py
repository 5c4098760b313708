"""What people do in the window, through its real controls and its real worker."""

import csv

import numpy as np
import pygame
import pytest
from PIL import Image

import gridplay
from gridplay.app.robot import Robot
from gridplay.files.preferences import autosaves
from gridplay.files.runs.run_file import read_run
from gridplay.session.session import Session
from gridplay.worlds.base import CONTINUES, FAILED, GOAL
from gridplay.worlds.catalog import settings_for


@pytest.fixture
def begin(robot):
    def begin(world, trained=False, **asked):
        model = robot.model
        model.dialog, model.control, model.teaching = None, "player", False
        model.show("train")
        model.set_layer("values")
        model.start(settings_for(world, asked))
        robot.train() if trained else robot.settle()
        model.toast = None
        return robot

    return begin


def do(robot, *keys):
    for key in keys:
        robot.press(key)
        robot.settle()
    return robot.snapshot


def middle(robot, cell):
    return robot.model.view.cell_rect(cell).center


def place(robot, state):
    robot.model.link.send(Session.place, state)
    robot.settle()


def test_the_step_panel_shows_the_real_update(begin):
    robot = begin("cliff", alpha=0.5, policy="greedy", seed=1)
    scene = do(robot, "n").scene
    step = scene.shown.step
    assert scene.q[3, 0, step.decision.action] == 0.5 * step.reward
    assert robot.texts.count("25%") == 4
    assert (
        f"new Q = {0.5 * step.reward:.{2 + (step.reward == -1)}f}".replace("-", "−") in robot.texts
    )


def test_policies_toggle_in_mid_run_and_keep_their_own_parameters(begin):
    robot = begin("cliff", trained=True)
    assert do(robot, "p").settings.policy == "epsilon-soft"
    robot.click("soft_epsilon", 0.5)
    snapshot = do(robot, "p", "p", "p")
    assert (snapshot.settings["epsilon"], snapshot.settings["soft_epsilon"]) == (0.1, 0.5)
    assert snapshot.episodes == 1000 and snapshot.chart.marks


def test_exploration_can_be_raised_again_after_it_has_run_out(begin):
    robot = begin("blobs", trained=True, episodes=2000)
    robot.click("epsilon value")
    robot.type("0.8")
    least = [do(robot, "n").scene.shown.step.decision.chances.min() for _ in range(12)]
    assert min(least) == pytest.approx(0.8 / 4, abs=0.002)


def test_a_change_that_discards_learning_can_be_undone(begin):
    robot = begin("blobs", trained=True, episodes=2000)
    steps = robot.snapshot.steps
    robot.click("moves: Diagonal")
    robot.settle()
    assert robot.snapshot.steps == 0
    robot.click("toast action")
    robot.settle()
    assert (robot.snapshot.steps, robot.snapshot.settings["moves"]) == (steps, "cardinal")


def test_playing_blobs_beside_the_agent(begin):
    robot = begin("blobs", trained=True, size=4, episodes=30_000)
    do(robot, "f1")
    place(robot, (0, 0, 0, 2, -100, -100, 3, 3))
    game = do(robot, "down", "d", "w", "right").game
    assert (game.yours, game.agents) == ((22, 4, GOAL), (24, 2, GOAL))
    assert "You reached the food. Space starts again." in robot.texts


def test_being_the_enemy(begin):
    robot = begin("blobs")
    assert do(robot, "f1", "k", "k").game.control == "enemy"
    place(robot, (0, 0, 5, 5, -100, -100, 0, 1))
    assert do(robot, "left").game.yours.outcome == FAILED


def test_dragging_a_blob(begin):
    robot = begin("blobs")
    place(robot, (0, 0, 5, 5, -100, -100, 9, 9))
    robot.drag(middle(robot, (5, 5)), middle(robot, (2, 7)))
    robot.settle()
    assert robot.snapshot.scene.state == (0, 0, 2, 7, -100, -100, 9, 9)


def test_the_agent_learns_from_your_moves_only_when_asked(begin):
    robot = begin("cliff", alpha=0.5)
    assert not do(robot, "f1", "right").scene.q.any()
    assert do(robot, "l", "right").scene.q[3, 0, 1] == -50


def test_the_car_runs_while_a_key_is_held(begin):
    robot = begin("mountain-car")
    assert do(robot, "f1").game.waiting
    robot.post(pygame.KEYDOWN, key=pygame.K_LEFT, mod=0, unicode="")
    robot.wait_for(lambda: robot.snapshot.game.yours.steps > 5)
    assert robot.snapshot.scene.shown.step.decision.action == 0
    robot.post(pygame.KEYUP, key=pygame.K_LEFT, mod=0, unicode="")
    robot.wait_for(lambda: robot.snapshot.scene.shown.step.decision.action == 1)


def test_rooms_by_keyboard_and_the_path_from_a_picked_room(begin):
    robot = begin("rooms", trained=True)
    robot.drag(*[middle(robot, (0, 2))] * 2)
    robot.settle()
    assert [state[0] for state in robot.snapshot.scene.shown.plan] in ([2, 3, 4, 5], [2, 3, 1, 5])
    do(robot, "f1")
    place(robot, (2, 0))
    assert do(robot, "5").game.yours == (0, 0, CONTINUES)
    assert do(robot, "right", "up", "4", "5").game.yours.total == 100


def test_a_slip_is_explained(begin):
    robot = begin("frozen-lake", slip=1)
    do(robot, "f1", "up")
    assert {"Slipped: meant up, went left.", "Slipped: meant up, went right."} & set(robot.texts)


def test_painting_keeps_the_learning_and_can_be_undone_and_saved(begin, tmp_path):
    robot = begin("maze", trained=True)
    before = robot.snapshot
    robot.click("view: Paint")
    robot.drag(middle(robot, (0, 4)), middle(robot, (5, 4)))
    robot.settle()
    assert robot.snapshot.steps == before.steps and "cannot be reached" in robot.snapshot.advice
    robot.click("Save map…")
    robot.type(str(tmp_path / "blocked"))
    assert (tmp_path / "blocked.map").read_text().count("#") == before.settings.source.count(
        "#"
    ) + 6
    assert do(robot, "ctrl+z").settings.source == before.settings.source


def test_the_greedy_score_follows_a_change_of_world(begin):
    robot = begin("blobs", trained=True, size=5, episodes=50_000)
    before = robot.snapshot.chart.greedy
    robot.model.change({"food_reward": 125})
    robot.wait_for(lambda: robot.snapshot.chart.greedy is not None)
    assert robot.snapshot.chart.greedy == pytest.approx(before + 100, abs=1)


def test_a_comparison_does_not_inherit_a_restarted_schedule(begin):
    robot = begin("blobs", trained=True, episodes=2000)
    robot.click("epsilon")
    assert do(robot, "f3").settings["epsilon_from"] == 2000
    assert robot.model.comparing.base["epsilon_from"] == 0


def test_value_iteration_sweep_by_sweep(begin):
    robot = begin("cliff")
    robot.click("view: Answer key")
    for _ in range(3):
        robot.click("Sweep")
    robot.wait_for(lambda: robot.snapshot.scene.answer)
    assert robot.snapshot.scene.answer.values[3, 0] == -2
    robot.click("Final")
    robot.wait_for(lambda: robot.snapshot.scene.answer)
    assert robot.snapshot.scene.answer.values[3, 0] == -13


def test_rewinding_and_going_on_from_a_checkpoint(begin):
    robot = begin("cliff", trained=True)
    last = robot.snapshot.scene.q
    robot.click("timeline", 0.44)
    robot.settle()
    rewound = robot.snapshot
    assert rewound.viewing == 62 and not np.array_equal(rewound.scene.q, last)
    robot.click("Go on from here")
    robot.settle()
    assert robot.snapshot.episodes == rewound.viewing
    assert robot.snapshot.chart.former.episodes[-1] == 1000
    assert np.array_equal(robot.snapshot.scene.q, rewound.scene.q)


def test_clicking_a_state_charts_its_q_over_time(begin):
    robot = begin("cliff", trained=True)
    robot.drag(*[middle(robot, (2, 5))] * 2)
    robot.settle()
    probe = robot.snapshot.probe
    assert not probe.q[0].any() and np.array_equal(probe.q[-1], robot.snapshot.scene.q[2, 5])


def test_a_run_that_goes_nowhere_says_why(begin):
    robot = begin("mountain-car", trained=True, episodes=50)
    assert any("has not been reached once in 50 episodes" in text for text in robot.texts)


def test_saving_asks_before_replacing_and_a_new_run_does_not_reuse_the_file(begin, tmp_path):
    robot, path = begin("cliff", trained=True), tmp_path / "run.gridplay"
    path.write_text("precious")
    do(robot, "ctrl+s")
    robot.type(str(path))
    assert path.read_text() == "precious"
    do(robot, "return")
    steps = do(robot, "n", "ctrl+s").steps
    assert read_run(path).history.steps == steps
    do(robot, "r", "ctrl+s")
    assert robot.model.dialog and read_run(path).history.steps == steps


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut off", None])
def test_a_bad_file_leaves_the_run_alone(begin, tmp_path, content):
    robot, path = begin("cliff", trained=True), tmp_path / "bad.gridplay"
    if content is not None:
        path.write_bytes(content)
    robot.post(pygame.DROPFILE, file=str(path))
    robot.settle()
    assert robot.model.toast.problem and "bad.gridplay" in robot.model.toast.text
    assert robot.snapshot.episodes == 1000


def test_a_table_that_could_be_read_several_ways_offers_each_with_its_score(begin, tmp_path):
    robot = begin("cliff")
    np.save(tmp_path / "flat.npy", np.random.default_rng(0).uniform(-9, -3, (252, 3)))
    robot.post(pygame.DROPFILE, file=str(tmp_path / "flat.npy"))
    robot.settle()
    assert "scores −200.0" in robot.texts
    do(robot, "tab", "return")
    assert robot.snapshot.scene.q.size == 252 * 3


def test_exports(begin, tmp_path):
    robot = begin("cliff", trained=True, episodes=200, checkpoint_every=50)
    for keys, name in (("ctrl+e", "world"), ("ctrl+shift+e", "chart"), ("ctrl+shift+s", "q.npy")):
        do(robot, keys)
        robot.type(str(tmp_path / name))
        robot.settle()
    for row, name in (
        ("row Movie of the map forming ", "movie.gif"),
        ("row Numbers as CSV ", "history.csv"),
    ):
        robot.click("Menu")
        robot.click(row)
        robot.type(str(tmp_path / name))
        robot.wait_for((tmp_path / name).exists)
    assert (
        Image.open(tmp_path / "world.png").size
        == Image.open(tmp_path / "chart.png").size
        == (1920, 1080)
    )
    assert Image.open(tmp_path / "movie.gif").n_frames == 5
    assert len(list(csv.reader((tmp_path / "history.csv").open(encoding="utf-8-sig")))) == 201
    assert np.array_equal(
        gridplay.load(tmp_path / "q.npy").q_values(36), robot.snapshot.scene.q[3, 0]
    )


def test_a_slider_redoes_the_comparison_and_leaves_the_run_alone(begin):
    robot = begin("cliff", trained=True)

    def finished():
        robot.wait_for(
            lambda: robot.snapshot.comparison and robot.snapshot.comparison.progress == 1
        )
        return robot.snapshot.comparison.results[0].mean_return

    do(robot, "ctrl+p")
    before = finished()
    robot.click("epsilon", 0.3)
    assert finished() < before - 30
    assert robot.snapshot.settings["epsilon"] == 0.1


def test_a_dead_worker_is_reported_and_the_run_comes_back(begin):
    robot = begin("cliff", trained=True)
    robot.wait_for(lambda: robot.snapshot.safe_copy)
    steps = robot.snapshot.steps
    robot.model.link.client.process.kill()
    robot.wait_for(lambda: robot.model.link.restarts)
    robot.settle()
    assert "stopped unexpectedly" in robot.model.toast.text
    assert robot.snapshot.steps == steps


def test_quitting_keeps_unsaved_training():
    with Robot(settings_for("cliff")) as robot:
        steps = do(robot, "n", "n", "n").steps
    assert read_run(autosaves()[0]).history.steps == steps == 3


def test_an_agent_that_brings_its_own_policy_can_be_picked_in_the_settings(robot):
    robot.model.start(settings_for("short-corridor", {"agent": "dqn"}))
    robot.settle()
    robot.click("family: Q-table")
    robot.settle()
    assert robot.model.settings.agent == "reinforce" and "Action selection" not in robot.texts
    robot.model.tuning = False
