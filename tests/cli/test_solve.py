from pathlib import Path

import numpy as np
import pytest

from gridplay import GridplayError, api, solve
from tests.solving.test_policy_evaluation import FIGURE_4_1


def values_of(report):
    return np.array(report["values"], float).ravel()


def test_the_random_policy_on_the_small_grid(gridplay):
    report = gridplay.json("solve small-grid --policy random")
    assert values_of(report).tolist() == FIGURE_4_1
    assert report["best_actions"][0] == [[], [3], [3], [2, 3]]
    assert report == solve("small-grid", policy="random") and not report["approximate"]
    assert "0.0  -14.0  -20.0  -22.0" in gridplay.run("solve small-grid --policy random")


@pytest.mark.parametrize(
    "world",
    [
        *("small-grid", "book-grid", "jump-grid", "rooms", "maze", "deep-sea"),
        *("cliff --gamma 1", "frozen-lake --gamma 1", "rest.map", "trap.map"),
    ],
)
def test_policy_iteration_agrees_with_value_iteration(gridplay, world):
    Path("rest.map").write_text("gamma: 1\nstep: 0\nH: hole -1\n\nS . H\n")
    Path("trap.map").write_text("gamma: 1\nA: jump to a\n\nA S . G # a\n")
    ours, key = (gridplay.json(f"solve {world} {how}") for how in ("--method policy-iteration", ""))
    assert values_of(ours) == pytest.approx(values_of(key), abs=1e-7, nan_ok=True)
    assert ours["best_actions"] == key["best_actions"]


def test_a_table_or_a_run_is_evaluated_greedily(gridplay):
    table = np.zeros((16, 4))
    table[:, 3], table[::4, 0] = 1, 2  # left, and then up
    np.save("table.npy", table)
    values = values_of(gridplay.json("solve small-grid --policy table.npy"))
    assert values[:15].tolist() == [-(s // 4 + s % 4) for s in range(15)]
    gridplay.run("train cliff --out run.gridplay")
    assert gridplay.json("solve cliff --policy run.gridplay --gamma 1")["start_value"] == -13
    assert "run on cliff" in gridplay.refuses("solve maze --policy run.gridplay")
    gridplay.run("solve cliff --policy run.gridplay --slip 0.1")
    assert "other than these" in gridplay.err


def test_a_choose_is_evaluated_by_counting(gridplay, monkeypatch):
    monkeypatch.setattr("gridplay.agents.own_chances.CALLS", 20_000)

    def choose(q_values, rng, epsilon=1.0):
        return int(rng.random() * 4) if rng.random() < epsilon else q_values.argmax()

    counted = solve("small-grid", policy=choose)
    assert counted.approximate and values_of(counted) == pytest.approx(FIGURE_4_1, rel=0.1)
    Path("best.py").write_text("def choose(q, rng):\n    return q.argmax()\n")
    report = gridplay.json("solve small-grid --policy best.py")
    assert (report["start_value"], report["approximate"]) == (-2, False)


def test_a_policy_that_never_ends(gridplay):
    np.save("up.npy", np.tile([1.0, 0, 0, 0], (16, 1)))
    for how, words in (("", "11 of the 14 starts"), ("--method policy-iteration", "cannot start")):
        gridplay.run(f"solve small-grid --policy up.npy {how}", 2)
        assert words in gridplay.err and "never end" in gridplay.err
    report = gridplay.json("solve small-grid --policy up.npy --gamma 0.9")
    assert report["values"][0][1] == pytest.approx(-10)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("blobs --policy random", "rules are a table"),
        ("cliff --policy softmax", "give random"),
        ("cliff --method guess", "policy-iteration"),
        ("cliff --policy random --method value-iteration", "takes no policy"),
        ("jump-grid --gamma 1 --method policy-iteration", "pays forever"),
        ("jump-grid --gamma 1 --policy random", "never end"),
    ],
)
def test_what_is_refused(gridplay, line, words):
    assert words in gridplay.refuses(f"solve {line}")


def test_a_mistake_in_a_choose_is_told():
    with pytest.raises(GridplayError, match="action 7"):
        solve("small-grid", policy=lambda q, rng: 7)


def test_a_learned_policy_is_evaluated_with_its_own_chances(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    run = api.train("max-bias", agent="reinforce", episodes=20, score_episodes=1)
    run.save(tmp_path / "run.gridplay")
    left = run.q_values(0)[0]
    assert 0 < left < 1
    solved = api.solve("max-bias", policy=tmp_path / "run.gridplay")
    assert solved.start_value == pytest.approx(-0.1 * left)
