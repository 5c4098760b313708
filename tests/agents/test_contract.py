"""What must hold of every learner and every policy in the registries."""

import itertools

import numpy as np
import pytest

from gridplay.agents.loop import play_episodes
from gridplay.files.runs.run_file import capture, read_run, write
from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings import changed
from gridplay.settings.fields import BROUGHT, policies_for
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for

FOR_EVER = 10**12
CASES = [
    *({"agent": learner} for learner in LEARNERS),
    *({"policy": policy} for policy in POLICIES if policy not in BROUGHT.values()),
    {"agent": "sarsa", "n_step": 3},
    {"agent": "q", "trace_decay": 0.8},
    {"agent": "sarsa", "trace_decay": 0.8, "policy": "softmax"},
    {"agent": "expected-sarsa", "policy": "vdbe-softmax"},
]
every_algorithm = pytest.mark.parametrize(
    "asked", CASES, ids=lambda a: "-".join(map(str, a.values()))
)


def fresh(asked, world="book-grid"):
    basics = {"episodes": 40, "score_episodes": 5, "checkpoint_every": 15, "step_limit": 25}
    only_for = getattr(LEARNERS.get(asked.get("agent")), "only_for", "")
    return Run(settings_for(only_for or world, basics | asked))


def learned(run):
    return run.agent.q_rows(np.arange(run.world.rows))


def finished(run):
    run.advance(FOR_EVER)
    return run


def everything(run):
    arrays = run.agent.knowledge() | run.agent.working_state()
    return arrays, run.history.returns, run.history.steps, run.scores


@every_algorithm
def test_one_seed_gives_one_result_compiled_or_not_and_however_it_is_stepped(asked, monkeypatch):
    straight, mixed = finished(fresh(asked)), fresh(asked)
    assert not any(version.exception() for version in play_episodes.versions.values())
    sizes = itertools.cycle([1, 7, 2, 40])
    while not mixed.finished:
        mixed.advance(next(sizes))
        mixed.score(3)
        mixed.step()
        mixed.advance(5, until_episode=mixed.history.episodes + 1)
    np.testing.assert_equal(everything(mixed), everything(straight))
    assert (learned(finished(fresh(asked | {"seed": 1}))) != learned(straight)).any()
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    np.testing.assert_equal(everything(finished(fresh(asked))), everything(straight))


@pytest.mark.parametrize("world", ["blobs", "mountain-car"])
@pytest.mark.parametrize(
    "asked", [{}, {"agent": "dqn", "copies": 4, "learning_starts": 300}], ids=["table", "network"]
)
def test_each_kind_of_world_gives_the_same_compiled_or_not(world, asked, monkeypatch):
    compiled = finished(fresh(asked, world))
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    np.testing.assert_equal(everything(finished(fresh(asked, world))), everything(compiled))


@every_algorithm
def test_a_run_saved_in_mid_episode_goes_on_exactly(asked, tmp_path):
    run = fresh(asked)
    while (step := run.step()).episode < 5 or (step.outcome and not run.world.episode_steps):
        pass
    run.step()
    write(capture(run), tmp_path / "run.gridplay")
    resumed = read_run(tmp_path / "run.gridplay")
    np.testing.assert_equal(everything(finished(resumed)), everything(finished(run)))


@pytest.mark.parametrize(
    "asked", [a for a in CASES if not LEARNERS[a.get("agent", "q")].only_for], ids=str
)
def test_only_doors_are_ever_taken_or_learned_from(asked):
    run = finished(fresh(asked | {"step_limit": 1000}, "rooms"))
    assert (np.isfinite(run.agent.table) == run.world.legal).all()
    assert run.history.returns.min() >= 0 and learned(run).max() > 0


@every_algorithm
def test_the_step_panel_tells_the_truth(asked):
    run = fresh(asked | {"initial_spread": 1, "episodes": 150})
    for _ in range(150):
        step = run.step()
        assert step.decision.chances.sum() == pytest.approx(1)
        assert step.decision.chances[step.decision.action] > 0
        assert step.update and all(line.formula and line.numbers for line in step.update)
    before, taught = learned(run), run.learn_from(step)[-1].formula
    if run.agent.is_q_table:
        assert taught.startswith("new Q")
    else:
        assert taught == "no update" and (learned(run) == before).all()


@pytest.mark.parametrize(
    "learner", [name for name, cls in LEARNERS.items() if cls.learns != "v" and not cls.only_for]
)
def test_it_learns_to_walk_the_book_grid(learner):
    assert finished(Run(settings_for("book-grid", {"agent": learner}))).score().success_rate > 0.8


@pytest.mark.parametrize("learner", LEARNERS)
def test_it_takes_every_policy_that_suits_it_in_mid_run(learner, monkeypatch):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    run = fresh({"agent": learner})
    for policy in policies_for(run.settings):
        run.change(changed(run.settings, {"policy": policy}))
        run.advance(30)
    assert np.isfinite(learned(run)).all() and learned(run).any()
