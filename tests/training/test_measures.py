"""Each measure, against the same thing worked out from single runs, step by step."""

from dataclasses import replace

import numpy as np
import pytest

from gridplay.errors import GridplayError
from gridplay.solving.finite_model import optimal_q
from gridplay.training.compare import Arm, Comparison
from gridplay.training.compare_results import mean_and_margin
from gridplay.training.exact import true_values
from gridplay.training.measures import measures_for, usual_measure
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for

SEEDS, STEPS = 33, 24


def result_of(settings, measure, seeds=SEEDS, steps=None):
    comparison = Comparison([Arm("", settings)], seeds, 2, measure, steps)
    comparison.wait()
    assert comparison.error is None and comparison.progress == 1
    return comparison.results()[0]


def by_hand(settings, measure):
    run, readings = Run(replace(settings, score_episodes=1, checkpoint_every=10**6)), []
    while len(readings) < STEPS:
        step = run.step()
        s, a = run.world.row_of(step.before), step.decision.action
        if measure in ("reward", "cumulative"):
            readings.append(step.reward)
        elif measure == "optimal":
            readings.append(optimal_q(run.world)[s, a] == optimal_q(run.world)[s].max())
        elif measure == "action:left" and step.number == 1:
            readings.append(run.world.actions[a] == "left")
        elif measure == "steps" and step.outcome:
            readings.append(step.number)
        elif measure == "error" and step.outcome:
            values = run.agent.q_rows(np.arange(run.world.rows)).max(axis=1)
            readings.append(np.nanmean((values - true_values(run.agent)) ** 2) ** 0.5)
    return np.cumsum(readings) if measure == "cumulative" else readings


CASES = [
    ("bandit", "reward", {"policy": "ucb"}),
    ("bandit", "optimal", {"initial_q": 5, "alpha": 0.1}),
    ("max-bias", "action:left", {"agent": "double-q"}),
    ("random-walk", "error", {"n_step": 2}),
    ("book-grid", "error", {"initial_spread": 1, "step_limit": 6}),
    ("book-grid", "optimal", {"agent": "sarsa", "n_step": 3}),
    ("book-grid", "steps", {"agent": "dyna-q", "step_limit": 6}),
    ("blocking-maze", "cumulative", {"change_after": 9, "noise": 1, "planning_steps": 1}),
]


@pytest.mark.parametrize(("world", "measure", "asked"), CASES)
def test_a_measure_is_the_mean_of_its_seeds_own_runs(world, measure, asked, monkeypatch):
    if measure != "action:left":  # one compiled case shows that compiled code is reseeded too
        monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    settings = settings_for(world, {"episodes": STEPS, "seed": 250} | asked)
    by_step = measure in ("reward", "optimal", "cumulative")
    result = result_of(settings, measure, steps=STEPS if by_step else None)
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    runs = np.array(
        [by_hand(replace(settings, seed=250 + k), measure) for k in range(SEEDS)], float
    )
    mean, margin = mean_and_margin(runs)
    np.testing.assert_allclose([result.mean, result.high], [mean, mean + margin], atol=1e-9)
    late = runs[:, -1] if measure == "cumulative" else runs[:, -2:].mean(axis=1)
    assert (result.final, result.final_margin) == pytest.approx(mean_and_margin(late))
    assert (result.average, result.seeds) == (pytest.approx(runs.mean()), SEEDS)


def test_a_long_curve_is_cut_into_stretches_and_its_length_is_found_by_a_first_run(monkeypatch):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    settings = settings_for("windy", {"episodes": 3, "step_limit": 150, "epsilon": 1})
    rewards, total = (result_of(settings, name, 2) for name in ("reward", "cumulative"))
    assert len(rewards.episodes) == 150 and rewards.episodes[-1] == 450
    assert (rewards.mean == -1).all() and (total.mean == -total.episodes).all()


def test_each_world_offers_the_measures_that_suit_it():
    def offered(world, **asked):
        return [measure.name for measure in measures_for(settings_for(world, asked))]

    assert offered("bandit") == ["return", "reward", "cumulative", "optimal"]
    assert offered("max-bias")[-2:] == ["action:left", "action:right"]
    assert offered("mountain-car", agent="dqn") == ["return", "steps", "reward", "cumulative"]
    usual = [usual_measure(settings_for(world)) for world in ("bandit", "random-walk", "cliff")]
    assert usual == ["reward", "error", "return"]


@pytest.mark.parametrize(
    ("world", "measure", "steps", "cause"),
    [
        ("blobs", "error", None, "exact values"),
        ("cliff", "regret", None, "no measure 'regret'"),
        ("cliff", "action:jump", None, "it has up, right, down, left"),
        ("cliff", "steps", 100, "goes by episode"),
        ("cliff", "reward", 0, "from 1 to"),
    ],
)
def test_a_measure_that_does_not_suit_is_refused(world, measure, steps, cause):
    with pytest.raises(GridplayError, match=cause):
        Comparison([Arm("", settings_for(world))], 1, 1, measure, steps)
