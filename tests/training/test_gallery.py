"""Each figure, read from its lesson, against the known answer or the book's order of its curves.

GRIDPLAY_LONG=1 makes each with all of its runs.
"""

import json

import numpy as np
import pytest

import gridplay
from gridplay.cli import main
from gridplay.teaching.gallery import chapters, gallery
from gridplay.teaching.lessons import shipped_lessons
from tests.app.student import LONG

BOOK_RUNS = {"2.2": 2000, "2.4": 2000, "6.2": 100, "6.5": 10_000, "7.2": 100}
BOOK_RUNS |= {"8.2": 30, "8.4": 30, "8.5": 30, "10.2": 100, "13.1": 100}


def arms(number, seeds=None):
    return gridplay.figure(number, seeds=None if LONG else seeds).arms


def between(arm, first, last):
    """The mean of a curve over these episodes or steps."""
    return arm.mean[(arm.episodes >= first) & (arm.episodes <= last)].mean()


def gained(arm, first, last):
    return np.diff(np.interp([first, last], arm.episodes, arm.mean))[0]


def test_every_lesson_is_in_a_chapter_and_every_figure_in_the_gallery():
    listed = [lesson.path for lessons in chapters().values() for lesson in lessons]
    assert sorted(listed) == sorted(shipped_lessons())
    figures = {each.name.split()[-1]: each.page.setup for each in gallery()}
    assert {n: s.compare.seeds for n, s in figures.items() if s.compare} == BOOK_RUNS
    assert all(setup.controls for setup in figures.values())


def test_figure_2_2_and_2_4_end_at_the_known_rewards():
    assert [arm.final for arm in arms("2.2")] == pytest.approx([1.02, 1.33, 1.38], abs=0.05)
    ucb, epsilon_greedy = arms("2.4")
    assert [ucb.final, epsilon_greedy.final] == pytest.approx([1.50, 1.38], abs=0.05)
    assert ucb.mean[:20].argmax() == 10  # the spike at pull 11


def test_figure_4_1_has_the_random_policys_values(tmp_path, capsys):
    assert main(["figure", "4.1", "--json", "--plot", str(tmp_path / "boards.png")]) == 0
    values = json.loads(capsys.readouterr().out)["values"]
    half = [0, -14, -20, -22, -14, -18, -20, -20]
    assert values["limit"] == pytest.approx(half + half[::-1])
    assert values["2"][:4] == [0, -1.75, -2, -2] and (tmp_path / "boards.png").exists()
    assert gridplay.figure("4.1", plot=tmp_path / "boards.svg").values == values
    assert ">−22<" in (tmp_path / "boards.svg").read_text(encoding="utf-8").replace(".0<", "<")


def test_example_6_2_td_is_ahead_of_monte_carlo():
    every = arms("6.2")
    td, monte_carlo = every[:3], every[3:]
    assert len(monte_carlo) == 4
    assert max(arm.average for arm in td) < min(arm.average for arm in monte_carlo)
    assert td[0].final < td[1].final < td[2].final < 0.1


def test_figure_6_5_q_learning_goes_left_far_too_often():
    q, double = arms("6.5", 2000)
    assert q.mean.max() == pytest.approx(0.94, abs=0.02) and 15 < q.episodes[q.mean.argmax()] < 30
    assert [q.final, double.final] == pytest.approx([0.12, 0.07], abs=0.015)
    assert double.mean.max() < 0.55


def test_figure_7_2_a_middling_n_is_best_and_a_larger_n_wants_a_smaller_alpha():
    errors = np.array([arm.average for arm in arms("7.2", 20)]).reshape(10, -1)
    lowest, best_alphas = errors.min(axis=1), errors.argmin(axis=1)
    assert errors[:, 0] == pytest.approx(0.3**0.5)  # with α = 0 nothing is learned
    assert lowest.argmin() in (1, 2, 3) and lowest[2] == pytest.approx(0.27, abs=0.02)
    assert lowest[2] < lowest[0] < lowest[6] < lowest[9]
    assert best_alphas[0] > best_alphas[2] > best_alphas[4] > best_alphas[9]


def test_figure_8_2_planning_finds_the_path_in_fewer_episodes():
    none, some, much = arms("8.2")
    assert between(none, 3, 10) > 3 * between(some, 3, 10) > 3 * between(much, 3, 10)
    assert between(much, 4, 10) < 20 and all(14 < arm.final < 25 for arm in (none, some, much))


def test_figure_8_4_dyna_q_plus_recovers_sooner():
    plus, plain = arms("8.4", 12)
    assert gained(plus, 1000, 2000) > gained(plain, 1000, 2000) + 10
    assert gained(plus, 1010, 1100) < 1 and plus.final > plain.final


def test_figure_8_5_only_dyna_q_plus_finds_the_shortcut():
    plus, plain = arms("8.5", 6)
    # The long way takes 16 steps, so it cannot pay more than once in 16.
    assert gained(plus, 5000, 6000) > 1000 / 16 > gained(plain, 5000, 6000) > 45


def test_figure_10_2_a_larger_alpha_learns_sooner():
    slow, middle, fast = arms("10.2", 5)
    assert slow.average > middle.average > fast.average
    assert fast.final == pytest.approx(120, abs=15)


def test_figure_13_1_reinforce_nears_the_best_value():
    largest, middle, smallest = arms("13.1", 20)
    assert middle.optimum == pytest.approx(-11.66, abs=0.05)
    assert between(largest, 1, 200) > between(smallest, 1, 200) < between(middle, 1, 200)
    assert -14 < middle.final < -11 and smallest.final < middle.final
