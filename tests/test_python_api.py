import json
import signal
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import gridplay
from gridplay.cli import main
from gridplay.folders import ASSETS
from gridplay.gym_envs import gym_id
from gridplay.training.run import Run
from gridplay.worlds.catalog import TITLES


def test_numpy_numbers_are_numbers():
    settings = {"size": np.int64(6), "food_reward": np.float32(2), "moves": np.str_("king")}
    env = gymnasium.make("gridplay/Blobs-v0", **settings)
    assert env.reset(seed=np.int64(1))[0].shape == (4,)
    assert (env.observation_space.high[0], env.action_space.n) == (5, 9)
    with pytest.raises(gridplay.GridplayError, match="whole number"):
        gymnasium.make("gridplay/Blobs-v0", size=np.float64(6.5))


def test_a_world_may_be_a_path(tmp_path):
    world = ASSETS / "maps" / "cliff.map"
    assert gymnasium.make("gridplay/Maze-v0", world=world).observation_space.n == 48
    np.save(tmp_path / "q.npy", np.tile([0.0, 1, 0, 0], (48, 1)))
    agent = gridplay.load(
        tmp_path / "q.npy", world=world, step_limit=np.int32(9), slip=np.array(0.5)
    )
    assert agent.act(0) == 1


def cli(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_train_gives_the_commands_numbers(capsys, tmp_path):
    told = cli(capsys, f"train frozen-lake --agent sarsa --episodes 300 --out {tmp_path / 'q.npy'}")
    run = gridplay.train("frozen-lake", agent="sarsa", episodes=300)
    assert (run.greedy_return, run.steps, len(run.returns)) == (
        told["greedy_return"],
        told["steps"],
        300,
    )
    np.testing.assert_array_equal(run.q, np.load(tmp_path / "q.npy"))
    run.save(tmp_path / "run.gridplay")
    np.testing.assert_array_equal(gridplay.load(tmp_path / "run.gridplay").q_values(0), run.q[0])


def test_solve_and_compare_give_the_commands_json(capsys):
    solution = gridplay.solve("book-grid", slip=0)
    assert solution == cli(capsys, "solve book-grid --slip 0") and solution.values[1][1] is None
    compared = gridplay.compare("cliff", {"agent": ["q", "sarsa"]}, seeds=3, episodes=50)
    assert compared == cli(capsys, "compare cliff --vary agent=q,sarsa --seeds 3 --episodes 50")
    assert len(compared.arms[0].mean) == 50


def test_results_plot(tmp_path):
    results = [
        gridplay.train("cliff"),
        gridplay.solve("rooms"),
        gridplay.compare("cliff", "alpha=0.1,0.5", seeds=2),
    ]
    for result in results:
        assert len(result.plot(tmp_path / "plot.png").getcolors(10**6)) > 100
        assert result._repr_png_()[:4] == (tmp_path / "plot.png").read_bytes()[:4] == b"\x89PNG"


def test_an_interrupt_gives_the_run_so_far(monkeypatch):
    advance = Run.advance

    def interrupted(run, _steps, stop):
        advance(run, 10**9, 100)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Run, "advance", interrupted)
    before = signal.getsignal(signal.SIGINT)
    run = gridplay.train("cliff")
    assert not run.finished and len(run.returns) == 100
    assert signal.getsignal(signal.SIGINT) is before


def test_a_script_needs_no_main_guard(tmp_path):
    call = "gridplay.compare('rooms', 'dueling=none', agent='dqn', episodes=20, seeds=1)"
    (tmp_path / "script.py").write_text(
        f"import gridplay\nprint('once')\nprint({call}.arms[0].seeds)"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]).split() == [
        b"once",
        b"1",
    ]


@pytest.mark.parametrize("world", TITLES)
def test_every_environment_renders_its_state(world):
    env = gymnasium.make(gym_id(world), render_mode="rgb_array")
    env.reset(seed=1)
    frames = [env.render()]
    for action in [0, 1, 1, 0, 2, 4, 3] * 2:
        env.step(action % env.action_space.n)
        frames.append(env.render())
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((480, 640, 3), "uint8")}
    assert any((frame != frames[0]).any() for frame in frames) == (world != "bandit")  # one state


def test_a_person_can_watch_an_environment():
    env = gymnasium.make("gridplay/MountainCar-v0", render_mode="human")
    env.reset(seed=0)
    assert env.render() is None and env.unwrapped._renderer.window.title == "MountainCar"
    env.close()
