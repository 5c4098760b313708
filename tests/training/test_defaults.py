"""Defaults follow the world, and a run that falls short says so."""

import pytest

from gridplay.settings import differences
from gridplay.solving.solver import best_return
from gridplay.training.adjust import adjusted, with_agent
from gridplay.training.command import command_for
from gridplay.training.diagnosis import UNFINISHED, diagnose
from gridplay.training.run import Run
from gridplay.worlds.catalog import defaults, describe_text, settings_for, traits_of


def advice_after(world, **asked):
    run = Run(settings_for(world, asked))
    run.advance(10**12)
    return diagnose(run, best_return(run.world))


def test_a_finite_world_is_measured():
    cliff, sea = (traits_of(settings_for(name)) for name in ("cliff", "deep-sea"))
    assert (cliff.states, cliff.horizon, cliff.step, cliff.penalty) == (37, 13, -1, -100)
    assert cliff.guided and not sea.guided and sea.luck == pytest.approx(2**-10)
    assert traits_of(settings_for("book-grid")).chance == 0.2


@pytest.mark.parametrize("agent", ["q", "dqn"])
def test_larger_rewards_change_only_the_scales(agent):
    texts = (f"step: {-k}\nG: goal {25 * k}\nS....\n....G" for k in (1, 100))
    small, large = (defaults(describe_text("mine", text), agent) for text in texts)
    scales = {"temperature", "temperature_end"} | (
        {"sigma", "ucb_c", "kappa"} if agent == "q" else {"prior_scale"}
    )
    assert differences(small, large).keys() - {"source", "reward_scale"} == scales
    assert all(large[name] == pytest.approx(100 * small[name]) for name in scales)
    assert large["reward_scale"] == pytest.approx(
        small["reward_scale"] / (1 if agent == "q" else 100)
    )


def test_defaults_follow_a_change_of_world_but_choices_stay():
    large = adjusted(settings_for("blobs"), {"size": 20}, 0)
    assert large == settings_for("blobs", {"size": 20}) and large["initial_q"] == -20
    assert command_for(large) == "gridplay train blobs --size 20"
    assert with_agent(large, "sarsa") == settings_for("blobs", {"size": 20, "agent": "sarsa"})
    mine = {"alpha": 0.123, "episodes": 777}
    assert adjusted(settings_for("blobs", mine), {"size": 20}, 0) == settings_for(
        "blobs", mine | {"size": 20}
    )


def test_a_change_in_mid_run_is_followed_on_starting_over():
    run = Run(usual := settings_for("maze"))
    run.advance(10**9, 5)
    run.change(adjusted(run.settings, {"slip": 0.3}, 5))
    assert differences(usual, run.settings) == {"slip": 0.3}
    assert run.as_begun == settings_for("maze", {"slip": 0.3})


def test_the_textbook_holds_for_its_own_world_only():
    assert settings_for("cliff")["epsilon_schedule"] == "constant"
    assert settings_for("cliff", {"slip": 0.2})["epsilon_schedule"] == "linear"


def test_a_run_that_falls_short_says_why():
    assert advice_after("windy") is None
    assert advice_after("windy", episodes=30) == UNFINISHED
    assert "once in 1,000,000 episodes" in advice_after("deep-sea", size=20, episodes=100)
    assert "γ = 0.8," in advice_after("frozen-lake", gamma=0.8)


def test_training_on_explores_anew_until_the_run_is_started_over():
    run = Run(usual := settings_for("windy", {"episodes": 30}))
    run.advance(10**9)
    run.explore_again()
    assert run.settings["epsilon_until"] == 48 and run.as_begun == usual
