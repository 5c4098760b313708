"""The textbook's worlds, noisy rewards and walls that change."""

import gymnasium
import numpy as np
import pytest

import gridplay
from gridplay.arrays import stream
from gridplay.files.maps.map_editing import painted, with_settings
from gridplay.files.opening import open_run
from gridplay.files.runs.run_file import capture, read_run, write
from gridplay.files.saving import save_as
from gridplay.settings import changed
from gridplay.settings.fields import check_applies
from gridplay.solving.corridor_model import values_at
from gridplay.solving.solver import best_return, first_answer
from gridplay.training.run import Run
from gridplay.worlds.catalog import defaults, describe_text, make_world, settings_for


def rewards(world, state, action, count=4000):
    rng = stream(0, "test")
    return np.array([world.rules.step((state, 0), action, rng)[1] for _ in range(count)])


def drawn_from(samples, mean, deviation):
    error = 4 * deviation / len(samples) ** 0.5 + 1e-12
    return abs(samples.mean() - mean) <= error and abs(samples.std() - deviation) <= error


def test_the_seed_draws_a_bandits_means_and_a_pull_is_drawn_around_one():
    world = make_world(settings_for("bandit", {"seed": 300}))
    assert drawn_from(np.array([world.means_for(seed) for seed in range(600)]).ravel(), 0, 1)
    assert drawn_from(rewards(world, 0, 7), world.means_for(300)[7], 1)
    assert best_return(world) == pytest.approx(world.means_for(300).max())


def test_the_random_walks_values():
    assert gridplay.solve("random-walk").values[0][1:-1] == pytest.approx(np.arange(1, 6) / 6)
    wide = gridplay.solve("random-walk", size=19, left_reward=-1)
    assert wide.values[0][1:-1] == pytest.approx(np.arange(-9, 10) / 10, abs=1e-6)


def test_only_the_bets_of_the_bias_trap_are_noisy():
    world = make_world(settings_for("max-bias"))
    assert world.legal.sum(axis=1)[:2].tolist() == [2, 10]
    assert drawn_from(rewards(world, 1, 5), -0.1, 1) and not rewards(world, 0, 0, 5).any()
    assert gridplay.solve("max-bias").q[0][:2] == [-0.1, 0]


def test_the_corridor_is_best_walked_by_a_coin():
    solution = gridplay.solve("short-corridor")
    assert solution.best_chances[1] == pytest.approx(2 - 2**0.5, abs=1e-5)
    assert solution.start_value == pytest.approx(-6 - 4 * 2**0.5)
    assert best_return(make_world(settings_for("short-corridor"))) == pytest.approx(-11.657, 1e-4)
    assert values_at(np.array([0.95, 0.05]), 1)[:, 0].round().tolist() == [-44, -82]
    env = gymnasium.make("gridplay/ShortCorridor-v0")
    env.reset()
    assert [env.step(action)[2] for action in (0, 1, 1, 1, 0, 1)] == [False] * 5 + [True]


@pytest.mark.parametrize("written", ["goal +2 noise 3", "Goal 2 ± 3", "goal +2±3", "goal 2 +/- 3"])
def test_a_maps_cell_and_its_header_add_noise(written):
    for header, step, goal in (("", 0, 3), ("noise: 4", 4, 5)):
        world = make_world(defaults(describe_text("noisy", f"{header}\nG: {written}\nS . G")))
        assert drawn_from(rewards(world, 0, 1), -1, step)
        assert drawn_from(rewards(world, 1, 1), 2, goal)


def shortest(settings):
    value = first_answer(make_world(settings)).start_value
    return round(np.log(value) / np.log(0.95)) + 1


@pytest.mark.parametrize(
    ("name", "after", "paths"),
    [("blocking-maze", 1000, [10, 16]), ("shortcut-maze", 3000, [16, 10])],
)
def test_walls_change_after_exactly_so_many_steps(name, after, paths):
    run = Run(settings_for(name))
    run.advance(after)
    first = shortest(run.settings)
    run.step()
    assert [first, shortest(run.settings)] == paths
    assert [mark.text for mark in run.marks] == ["Walls changed"]
    assert run.as_begun == settings_for(name)
    assert run.from_checkpoint(run.checkpoints[1]).world.changes_at == after


def test_a_change_of_walls_does_not_depend_on_slices_or_saving(tmp_path):
    straight, sliced = (Run(settings_for("blocking-maze", {"episodes": 90})) for _ in range(2))
    straight.advance(10**9)
    while not sliced.finished:
        sliced.advance(499)
        write(capture(sliced), tmp_path / "run.gridplay")
        sliced = read_run(tmp_path / "run.gridplay")
    assert sliced.settings["walls_changed"]
    np.testing.assert_equal(sliced.agent.knowledge(), straight.agent.knowledge())


def test_walls_change_under_gymnasium_too():
    env = gymnasium.make("gridplay/BlockingMaze-v0", change_after=4)
    env.reset()
    assert [env.step(action)[0] for action in (3, 3, 3, 0, 0)] == [47, 46, 45, 36, 27]
    env = gymnasium.make("gridplay/BlockingMaze-v0", change_after=5)
    env.reset()
    assert [env.step(action)[0] for action in (3, 3, 3, 0, 0)][-1] == 36


def test_a_saved_map_keeps_its_noise_and_its_changes():
    settings = changed(settings_for("blocking-maze"), {"noise": 0.5, "change_after": 70})
    saved = with_settings(painted(settings.source, [(0, 0)], "wall"), settings)
    world = make_world(defaults(describe_text("mine", saved)))
    assert (world.changes_at, world.changing.sum(), world.settings["noise"]) == (70, 2, 0.5)


@pytest.mark.parametrize(
    ("world", "asked"),
    [
        ("bandit", {"seed": 7, "arms": 3}),
        ("random-walk", {"agent": "sarsa"}),
        ("blocking-maze", {"change_after": 3, "step_limit": 5}),
    ],
)
def test_an_exported_table_comes_back_in_the_world_that_it_left(
    world, asked, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    run = Run(settings_for(world, asked | {"episodes": 3, "score_episodes": 1}))
    run.advance(10**9)
    for name in ("q.csv", "q.npy", "q.npz", "q.json", "q.pkl"):
        save_as(run, tmp_path / name)
        back = open_run(tmp_path / name).run
        np.testing.assert_equal(tuple(back.world.rules), tuple(run.world.rules))
        np.testing.assert_equal(back.agent.table, run.agent.table)


def test_a_mistyped_symbol_in_a_map_is_refused_by_its_line(tmp_path):
    (tmp_path / "my.map").write_text("slip: 0.1\nG: goal 1 noise\nS . G")
    with pytest.raises(gridplay.GridplayError, match="line 2: cannot read"):
        settings_for(str(tmp_path / "my.map"))


def test_only_a_map_with_such_walls_takes_a_time_for_them_to_change():
    check_applies(["change_after"], settings_for("blocking-maze", {"change_after": "never"}))
    with pytest.raises(gridplay.GridplayError, match="maps whose walls change"):
        check_applies(["change_after"], settings_for("cliff", {"change_after": 5}))
