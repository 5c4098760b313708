import math
import pickle
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from gridplay.agents.tabular import TabularAgent
from gridplay.errors import Diverged, GridplayError
from gridplay.training.compare import Arm, Comparison, arms_for
from gridplay.training.compare_results import mean_and_margin, student_t
from gridplay.training.figure import Figure
from gridplay.training.figure_results import Plotted
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for

CLIFF = {"alpha": 0.5, "gamma": 1, "epsilon": 0.1, "episodes": 500}
ENDLESS = {"episodes": 50_000_000}


def finished(arms, seeds, workers=None):
    comparison = Comparison(arms, seeds, workers)
    comparison.wait()
    assert (comparison.error, comparison.done, comparison.progress) == (None, True, 1)
    return comparison.results()


def comparison_rows(results):
    return Plotted(Figure(), results).rows()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (2, 4.303), (9, 2.262), (99, 1.984), (9999, 1.960)]
)
def test_student_t_matches_the_tables(freedom, t):
    assert student_t(freedom) == pytest.approx(t, abs=1e-3)


def test_a_margin_by_hand():
    assert mean_and_margin(np.array([1.0, 3.0])) == pytest.approx((2, 12.706), abs=1e-3)


def test_the_cliff_shows_the_textbook_result():
    q, sarsa = finished(arms_for(settings_for("cliff", CLIFF), "agent", ["q", "SARSA"]), 100)
    assert (q.label, sarsa.label, q.seeds) == ("q", "sarsa", 100)
    assert q.mean_return == pytest.approx(-50, abs=4)
    assert sarsa.mean_return == pytest.approx(-27, abs=3)
    assert (q.greedy_return, q.greedy_margin, q.optimum, q.gap) == (-13, 0, -13, 0)
    assert len(q.episodes) <= 200 and q.episodes[-1] == 500
    assert (q.low < q.mean).all() and (q.mean < q.high).all()


def test_results_do_not_depend_on_the_number_of_cores():
    arms = arms_for(settings_for("cliff", CLIFF), "alpha", [0.1, 0.9])
    one, many = (finished(arms, 12, workers) for workers in (1, 5))
    assert comparison_rows(one) == comparison_rows(pickle.loads(pickle.dumps(many)))
    assert [arm.mean_return for arm in one] == [arm.mean_return for arm in many]


@pytest.mark.parametrize(
    ("world", "asked"),
    [("book-grid", {}), ("deep-sea", {"size": 4}), ("book-grid", {"agent": "dqn"})],
)
def test_seed_k_is_the_run_with_that_seed(world, asked):
    asked = {"episodes": 60, "checkpoint_every": 25, "score_episodes": 5, **asked}
    runs = [Run(settings_for(world, asked | {"seed": seed})) for seed in (7, 8)]
    for run in runs:
        run.advance(10**9)
    (result,) = finished([Arm("arm", runs[0].settings)], 2, workers=1)
    returns = np.mean([run.history.returns for run in runs], axis=0, dtype=float)
    np.testing.assert_allclose(result.mean, returns)
    np.testing.assert_allclose(result.lengths, np.mean([r.history.lengths for r in runs], axis=0))
    assert result.mean_return == pytest.approx(returns[-6:].mean())
    assert result.greedy_return == pytest.approx(np.mean([r.score().mean_return for r in runs]))


def test_one_seed_claims_no_confidence():
    (result,) = finished([Arm("alone", settings_for("cliff"))], 1)
    assert math.isnan(result.mean_return_margin) and math.isnan(result.greedy_margin)
    header, rows = comparison_rows([result])
    assert {row[header.index("low")] for row in rows} == {""}


def test_a_long_run_shows_progress_and_can_be_cancelled():
    comparison = Comparison([Arm("long", settings_for("mountain-car", ENDLESS))], 1)
    eventually(lambda: comparison.progress > 0)
    comparison.cancel()
    eventually(lambda: comparison.done)
    (result,) = comparison.results()
    assert (result.seeds, len(result.mean), comparison.error) == (0, 0, None)


@pytest.mark.parametrize("failure", [Diverged("Blew up."), MemoryError()])
def test_divergence_is_counted_and_other_failures_are_reported(failure, monkeypatch):
    advance = TabularAgent.advance

    def failing(agent, *arguments):
        if agent.settings.seed == 1:
            raise failure
        advance(agent, *arguments)

    monkeypatch.setattr(TabularAgent, "advance", failing)
    comparison = Comparison([Arm("arm", settings_for("cliff"))], 3, workers=1)
    comparison.wait()
    (result,) = comparison.results()
    if isinstance(failure, Diverged):
        assert (result.seeds, result.diverged, comparison.error) == (2, 1, None)
    else:
        assert result.seeds == 1 and "MemoryError" in comparison.error


def test_a_killed_parent_leaves_no_process_behind():
    program = f"""
import time
from gridplay.training.compare import Arm, Comparison
from gridplay.worlds.catalog import settings_for
comparison = Comparison([Arm("dqn", settings_for("cliff", {ENDLESS | {"agent": "dqn"}}))], 1)
while not (comparison.progress or comparison.done):
    time.sleep(0.01)
print(flush=True)
comparison.wait()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert children
    eventually(lambda: all(map(gone, children)))


def test_arms_mean_what_flags_mean():
    soft = settings_for("blobs", {"policy": "epsilon-soft"})
    (arm,) = arms_for(soft, "epsilon", ["0.70"])
    assert arm == ("epsilon=0.7", settings_for("blobs", {"policy": "epsilon-soft", "epsilon": 0.7}))


def test_a_network_arm_takes_its_own_defaults_in_the_same_world():
    world = {"size": 6, "moves": "king", "seed": 4}
    base = settings_for("blobs", world | {"gamma": 0.5})
    sarsa, dqn = arms_for(base, "agent", ["sarsa", "dqn"])
    assert sarsa.settings == settings_for("blobs", world | {"gamma": 0.5, "agent": "sarsa"})
    assert dqn.settings == settings_for("blobs", world | {"agent": "dqn"})


@pytest.mark.parametrize(
    ("setting", "values", "seeds", "cause"),
    [
        ("bins", [20], 1, "only for mountain-car"),
        ("seed", [1], 1, "share the seed"),
        ("alpha", [2], 1, "from 0 to 1"),
        ("alpha", [0.1] * 401, 1, "at most 20"),
        ("alpha", [], 1, "values to vary"),
        ("alpha", [0.1], 0, "10,000 seeds"),
        ("alpha", [0.1], 10_001, "10,000 seeds"),
    ],
)
def test_a_bad_comparison_is_refused(setting, values, seeds, cause):
    with pytest.raises(GridplayError, match=cause):
        Comparison(arms_for(settings_for("cliff"), setting, values), seeds)
