"""The textbook's other methods, by hand and against known answers."""

import math

import numpy as np
import pytest

from gridplay.agents.base import Decision
from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.files.saving import formats_for, save_as
from gridplay.learners.base import Transition
from gridplay.learners.tile_sarsa import active_tiles
from gridplay.policies.base import ILLEGAL, chances_of
from gridplay.policies.ucb import Bounds
from gridplay.settings import changed
from gridplay.settings.fields import check_applies
from gridplay.settings.presets import as_asked
from gridplay.training.adjust import with_agent
from gridplay.training.episode import Episode
from gridplay.training.exact import predicted_values, rms_error
from gridplay.training.run import Run
from gridplay.worlds.catalog import defaults, describe_text, settings_for

RIGHT = 1
WALK = [(0, RIGHT, 1.0, 1, False), (1, RIGHT, 2.0, 2, False), (2, RIGHT, 8.0, 3, True)]


@pytest.fixture
def uncompiled(monkeypatch):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")


def agent_of(**asked):
    by_hand = {"alpha": 0.5, "gamma": 0.5, "epsilon": 0.0, "initial_q": 0} | asked
    world = describe_text("corridor", "S . . G")
    return Run(as_asked(defaults(world, asked["agent"]), by_hand)).agent


def walk(agent, steps=WALK):
    return [agent.actor.learn(Transition(*step, False), agent.rng) for step in steps]


def trained(world, **asked):
    run = Run(settings_for(world, asked))
    run.advance(10**9)
    return run


def test_sample_averages_are_means_and_alpha_switches_them_off():
    for asked, estimate in (({"initial_q": 5}, 3), ({"alpha": 0.5}, 3.625)):
        agent = Run(settings_for("bandit", asked)).agent
        walk(agent, [(0, 2, reward, 0, True) for reward in (1.0, 2.0, 6.0)])
        assert agent.table[0, 2] == estimate


def test_ucb_tries_every_arm_and_then_follows_its_bounds():
    q, bounds = np.array([1.0, 0.0, ILLEGAL]), np.empty(3)
    assert chances_of(Bounds(np.array([5, 0, 0]), bounds, 2.0), q).tolist() == [0, 1, 0]
    assert chances_of(Bounds(np.array([8, 1, 0]), bounds, 2.0), q).tolist() == [0, 1, 0]
    assert bounds[:2] == pytest.approx([1 + 2 * (math.log(10) / 8) ** 0.5, 2 * math.log(10) ** 0.5])
    assert chances_of(Bounds(np.array([8, 1, 0]), bounds, 0.5), q).tolist() == [1, 0, 0]


def test_a_person_pulls_one_arm_after_another_up_to_the_limit():
    world, rng = Run(settings_for("bandit", {"step_limit": 5})).world, stream(0, "test")
    game = Episode(world.steered("player"), world.rules.start(rng), rng)
    while not game.over:
        game.take(Decision.settled(3, np.zeros(10), ""))
    assert len(game.steps) == 5 and world.ending(game.outcome) == "used every pull"


@pytest.mark.parametrize(
    ("asked", "values"),
    [
        ({"agent": "td-prediction"}, [3.5, 4, 6]),
        ({"agent": "td-prediction", "n_step": 2}, [3.5, 5, 6]),
        ({"agent": "td-prediction", "n_step": 512}, [4, 5, 6]),
        ({"agent": "mc-prediction"}, [4, 5, 6]),
    ],
)
def test_prediction_by_hand(asked, values):
    """From 4 everywhere, half way to targets of 3, 4, 8; 3, 6, 8; and the returns 4, 6, 8."""
    agent = agent_of(**asked, initial_q=4)
    walk(agent)
    assert agent.learner.values[:3].tolist() == values
    assert (agent.table == 4).all()


def test_n_step_sarsa_waits_for_n_rewards_and_bootstraps_after_a_time_out():
    agent = agent_of(agent="sarsa", n_step=2, initial_q=4)
    first, second = walk(agent, WALK[:2])
    assert math.isnan(first.target) and second.target == 1 + 0.5 * 2 + 0.25 * 4
    agent.actor.learn(Transition(2, RIGHT, 8.0, 2, False, True), agent.rng)
    assert agent.table[:3, RIGHT].tolist() == [3.5, (4 + 7) / 2, (4 + 10) / 2]


@pytest.mark.parametrize("baseline", [False, True])
def test_reinforce_by_hand(baseline):
    agent = agent_of(agent="reinforce", baseline=baseline, initial_q=1, critic_alpha=0.1)
    walk(agent)
    errors = np.array([4, 6, 8]) - baseline
    steps = 0.5 * 0.5 ** np.arange(3) * errors
    np.testing.assert_allclose(agent.table[:3], 1 + np.outer(steps, [-0.25, 0.75, -0.25, -0.25]))
    np.testing.assert_allclose(agent.learner.critic.values[:3], 1 + 0.1 * errors * baseline)


def test_actor_critic_by_hand():
    agent = agent_of(agent="actor-critic", initial_q=1, critic_alpha=0.1)
    walk(agent)
    errors = np.array([1 + 0.5 - 1, 2 + 0.5 - 1, 8 - 1])
    np.testing.assert_allclose(
        agent.table[:3, RIGHT], 1 + 0.5 * 0.5 ** np.arange(3) * errors * 0.75
    )
    np.testing.assert_allclose(agent.learner.critic.values[:3], 1 + 0.1 * errors)
    np.testing.assert_allclose(agent.q_rows(np.arange(3)).sum(axis=1), 1)


def test_dyna_q_plus_plans_untried_actions_with_their_bonus():
    agent = agent_of(agent="dyna-q-plus", kappa=0.1, alpha=1, gamma=0, planning_steps=200)
    walk(agent, [(0, RIGHT, 1.0, 1, False)] * 4)
    assert agent.table[0].tolist() == [0.1 * math.sqrt(4), 1, 0.2, 0.2]


def test_the_planning_that_is_drawn_is_what_changed_the_table(uncompiled):
    run = Run(settings_for("maze", {"agent": "dyna-q", "planning_steps": 9, "initial_q": 1}))
    for _ in range(20):
        expected, step = run.agent.table.copy(), run.step()
        update = step.update[-1].equation.update
        expected[step.before[0], step.decision.action] += update.new - update.old
        np.add.at(expected, tuple(step.planned[:, :2].T.astype(int)), step.planned[:, 2])
        np.testing.assert_allclose(run.agent.table, expected)


def test_each_tiling_cuts_the_plane_into_squares_of_its_own():
    tiles = active_tiles(8, 8).reshape(64, 64, 8)
    assert len(np.unique(tiles.reshape(-1, 8), axis=0)) == 64 * 64
    for tiling in range(8):
        across, up = np.nonzero(tiles[..., tiling] == tiles[30, 30, tiling])
        assert (len(across), np.ptp(across), np.ptp(up)) == (64, 7, 7)


def test_one_tile_update_moves_q_by_the_share_of_tiles_in_common(uncompiled):
    run = Run(settings_for("mountain-car", {"agent": "tile-sarsa", "alpha": 0.5, "tilings": 8}))
    step = run.step()
    tiles = active_tiles(8, 8)
    shared = (tiles == tiles[run.world.row_of(step.before)]).mean(axis=1)
    np.testing.assert_allclose(run.agent.table[:, step.decision.action], -0.5 * shared)


def test_tile_coded_sarsa_solves_mountain_car():
    assert trained("mountain-car", agent="tile-sarsa").score().mean_return > -110


@pytest.mark.parametrize("agent", ["td-prediction", "mc-prediction"])
def test_prediction_finds_the_small_grids_values(agent):
    run = trained("small-grid", agent=agent, alpha=0.0005, episodes=200_000, step_limit=10_000)
    exact = np.nan_to_num(predicted_values(run.agent))
    assert exact[:8].round(6).tolist() == [0, -14, -20, -22, -14, -18, -20, -20]
    assert rms_error(run.agent) == run.history.losses[-1][1] < 1


def test_prediction_follows_a_table_that_it_is_given(uncompiled):
    agent = agent_of(agent="td-prediction", gamma=1)
    agent.set_table(np.tile([0.0, 1, 0, 0], (4, 1)))
    assert predicted_values(agent)[:3].tolist() == [23, 24, 25]


def test_reinforce_mixes_left_and_right_in_the_corridor(uncompiled):
    run = trained(
        "short-corridor", episodes=500, alpha=0.001, score_episodes=30, checkpoint_every=500
    )
    assert run.scores[0][1] < -50 and run.score(300).mean_return > -14
    assert 0.35 < run.agent.q_values((0,))[RIGHT] < 0.8


def test_an_agent_brings_its_policy_and_takes_it_away_again():
    learned = with_agent(settings_for("cliff", {"policy": "softmax"}), "reinforce")
    assert learned.policy == "learned"
    assert with_agent(learned, "q").policy == changed(learned, {"agent": "q"}).policy
    assert with_agent(learned, "q") == settings_for("cliff")
    for name in ("policy", "epsilon"):
        with pytest.raises(GridplayError, match="does nothing for reinforce"):
            check_applies([name], learned)


@pytest.mark.parametrize(
    ("world", "asked", "cause"),
    [
        ("cliff", {"agent": "tile-sarsa"}, "only for mountain-car"),
        ("cliff", {"policy": "learned"}, "policy-gradient"),
        ("cliff", {"agent": "dqn", "policy": "ucb"}, "tabular"),
        ("cliff", {"agent": "dqn", "n_step": 21}, "1 to 20"),
        ("cliff", {"agent": "sarsa", "n_step": 2, "trace_decay": 0.5}, "n-step or by traces"),
    ],
)
def test_what_does_not_go_together_is_refused(world, asked, cause):
    with pytest.raises(GridplayError, match=cause):
        settings_for(world, asked)


def test_what_is_no_q_table_is_not_saved_as_one(tmp_path):
    run = Run(settings_for("short-corridor"))
    assert formats_for(run) == [".gridplay"]
    with pytest.raises(GridplayError, match="reinforce learns no Q-table"):
        save_as(run, tmp_path / "q.npy")
