import csv
import signal
from pathlib import Path

import numpy as np
import pytest

from gridplay.errors import Diverged
from gridplay.files.opening import open_run
from gridplay.training.run import Run

CLIFF = "cliff --alpha 0.5 --gamma 1 --epsilon 0.1"


def opened(name):
    return open_run(Path(name)).run


@pytest.fixture
def after_100_episodes(monkeypatch):
    """Arranges for something to happen in mid-run."""
    advance = Run.advance

    def arrange(happen):
        def advance_then(run, _steps, stop):
            advance(run, 10**9, 100)
            monkeypatch.setattr(Run, "advance", advance)
            happen()

        monkeypatch.setattr(Run, "advance", advance_then)

    return arrange


def test_train_reports_and_writes_what_was_asked(gridplay):
    files = "--out a.gridplay --history h.csv --checkpoints deep/er --checkpoint-every 250"
    report = gridplay.json(f"train {CLIFF} --episodes 500 {files}")
    assert (report["episodes"], report["greedy_return"]) == (500, -13)
    rows = list(csv.DictReader(Path("h.csv").read_text().splitlines()))
    assert len(rows) == 500 and sum(int(row["steps"]) for row in rows) == report["steps"]
    tables = sorted(Path("deep/er").iterdir())
    assert [table.name for table in tables] == [f"{n}-qtable.npy" for n in (0, 250, 500)]
    assert (np.load(tables[-1]).ravel() == opened("a.gridplay").agent.table.ravel()).all()


def test_training_on_equals_one_long_run(gridplay):
    gridplay.run(f"train {CLIFF} --episodes 50 --out long.gridplay")
    gridplay.run(f"train {CLIFF} --episodes 20 --out a.gridplay")
    assert "replaces" in gridplay.run("train --from a.gridplay --episodes 30 --out a.gridplay")
    np.testing.assert_array_equal(*(opened(f"{n}.gridplay").agent.table for n in ("a", "long")))


def test_a_new_schedule_starts_where_the_run_has_got_to(gridplay):
    gridplay.run(f"train {CLIFF} --episodes 20 --out a.gridplay")
    gridplay.run("train --from a.gridplay --epsilon 0.5 --epsilon-decay 0.9 --out b.gridplay")
    settings = opened("b.gridplay").settings
    assert (settings.episodes, settings["epsilon"], settings["epsilon_from"]) == (40, 0.5, 20)


@pytest.mark.parametrize(
    ("more", "cause"),
    [("--agent sarsa", "--agent q"), ("--episodes 5e7", "at most"), ("maze", "maze")],
)
def test_a_run_refuses_what_would_discard_it(gridplay, more, cause):
    gridplay.run(f"train {CLIFF} --episodes 20 --out a.gridplay")
    gridplay.run(f"train --from a.gridplay {more}", 2)
    assert cause in gridplay.err


def test_training_on_from_a_table_keeps_what_it_knows(gridplay):
    gridplay.run(f"train {CLIFF} --episodes 500 --out q.npy")
    report = gridplay.json("train cliff --from q.npy --agent sarsa --alpha 0 --episodes 3")
    assert (report["agent"], report["episodes"], report["greedy_return"]) == ("sarsa", 3, -13)


def test_a_preset_applies_to_a_table_and_leaves_a_run_its_timing(gridplay):
    gridplay.run("train blobs --preset tutorial --size 4 --episodes 50 --out q.pickle")
    gridplay.run("train blobs --preset tutorial --from q.pickle --episodes 20 --out a.gridplay")
    gridplay.run("train blobs --preset tutorial --from a.gridplay --episodes 5 --out a.gridplay")
    settings = opened("a.gridplay").settings
    assert (settings["size"], settings["alpha"], settings["epsilon_decay"]) == (4, 0.1, 0.9998)
    assert settings.episodes == 25


def test_best_saves_the_best_checkpoint(gridplay):
    line = "train book-grid --alpha 1 --epsilon 0.5 --episodes 200"
    gridplay.run(f"{line} --out last.gridplay")
    report = gridplay.json(f"{line} --best --out best.gridplay")
    best = opened("last.gridplay").best
    assert report["scored_episode"] == best.episode < 200
    np.testing.assert_array_equal(opened("best.gridplay").agent.table, best.knowledge["q"])


def test_ctrl_c_keeps_the_run_and_overwrites_nothing(gridplay, after_100_episodes):
    Path("map-1.gridplay").write_text("older")
    after_100_episodes(lambda: signal.raise_signal(signal.SIGINT))
    report = gridplay.json(f"train {CLIFF} --episodes 500", 130)
    assert (report["episodes"], report["out"]) == (100, "map-2.gridplay")
    assert "map-2.gridplay" in gridplay.err and Path("map-1.gridplay").read_text() == "older"
    resumed, whole = map(
        gridplay.json, ["train --from map-2.gridplay", f"train {CLIFF} --episodes 500"]
    )
    assert (resumed["episodes"], resumed["steps"]) == (500, whole["steps"])


def test_a_diverged_run_is_kept(gridplay, after_100_episodes):
    def diverge():
        raise Diverged("It blew up.")

    after_100_episodes(diverge)
    gridplay.run("train cliff --out a.gridplay", 2)
    assert "It blew up." in gridplay.err and opened("a.gridplay").history.episodes == 100


def test_a_run_whose_folder_vanishes_is_saved_elsewhere(gridplay, after_100_episodes):
    Path("stick").mkdir()
    after_100_episodes(Path("stick").rmdir)
    assert "safe in map-1.gridplay" in gridplay.refuses("train cliff --out stick/a.gridplay")
    assert opened("map-1.gridplay").finished


def test_a_run_that_goes_nowhere_says_why(gridplay):
    assert gridplay.json("train mountain-car --episodes 30")["greedy_return"] == -200
    assert "goal has not been reached" in gridplay.err


def test_a_run_that_ends_too_soon_gives_the_command_that_goes_on(gridplay):
    gridplay.run("train windy --episodes 30")
    assert gridplay.err.splitlines()[-1].strip() == "gridplay train windy"
    gridplay.run("train windy --episodes 30 --out 'my run.gridplay'")
    assert "not finished learning" in gridplay.err
    assert (
        gridplay.json(gridplay.err.splitlines()[-1].replace("gridplay ", "", 1))["episodes"] == 60
    )
