"""Dynamic programming in the real app."""

import numpy as np
import pytest
from PIL import Image

from gridplay import load
from gridplay.app.sweeping import FIGURE
from gridplay.worlds.catalog import settings_for
from tests.app.layout_check import faults
from tests.app.student import LONG


def shown(robot):
    """The sweeps on screen, once they are those that were asked for."""

    def arrived():
        sweeps = robot.snapshot.sweeps
        return sweeps and sweeps.fresh and sweeps.wish == robot.model.sweeping.wish

    robot.wait_for(arrived)
    robot.model.toast = None
    robot.draw()
    return robot.snapshot.sweeps


def test_stepping_pointing_and_saving(robot, tmp_path):
    robot.press("f7")
    robot.click("Small grid")
    robot.settle()
    for key in "nnn[":
        shown(robot)
        robot.press(key)
    assert shown(robot).frames[0].values[1] == -1.75 and "Sweep 2" in robot.texts
    place = next(place for text, place, _ in robot.shell.ui.canvas.written if text == "−1.75")
    robot.drag(place.center, place.center)
    assert shown(robot).sum.state == 1 and "V(s) = −2.44" in robot.texts

    robot.click("method: Policy iteration")
    shown(robot)
    robot.press("4")
    robot.press("space")
    robot.wait_for(lambda: robot.snapshot.sweeps.frames[0].settled)
    for keys, name in ("ctrl+s", "q.npy"), ("ctrl+e", "boards.png"), ("ctrl+shift+e", "chart.png"):
        robot.press(keys)
        robot.type(str(tmp_path / name))
        robot.settle()
    assert load(tmp_path / "q.npy").q.max(axis=1)[:4] == pytest.approx([0, -1, -2, -3], abs=1e-3)
    assert Image.open(tmp_path / "boards.png").size == Image.open(tmp_path / "chart.png").size
    assert robot.snapshot.steps == 0


@pytest.mark.slow
def test_the_agents_own_policy_is_evaluated(robot):
    robot.model.start(settings_for("small-grid"))
    robot.train()
    robot.click("view: Dynamic programming")
    robot.model.sweeping.start_again(method="policy-evaluation")
    shown(robot)
    robot.click("of_agent: The agent's")
    shown(robot)
    robot.click("End")
    assert np.abs(shown(robot).frames[0].values).max() == 3


@pytest.mark.parametrize("world", ["book-grid", *["rooms", "cliff"] * LONG])
def test_nothing_is_clipped(robot, world):
    model = robot.model
    model.start(settings_for(world, {"gamma": 0.9}))
    model.show("solve")
    robot.settle()
    for method, figure in ("policy-iteration", ()), ("all", ()), ("policy-evaluation", FIGURE):
        model.sweeping.set(method=method, figure=figure, sweeps=3, patience=3, of_agent=False)
        model.sweeping.pinned = 0, 2
        for size, model.presenting in ((1024, 640), False), ((1280, 720), True):
            robot.resize(size)
            assert shown(robot).sum.state == 2
            assert not faults(robot), (method, size)
    model.presenting = False
