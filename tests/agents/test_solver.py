import itertools
import json

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.settings import changed
from gridplay.solving.solver import answer_for, best_return, solution_report
from gridplay.worlds.blobs import NOWHERE
from gridplay.worlds.catalog import TITLES, defaults, describe_text, make_world, settings_for


def built_in(name, **asked):
    return make_world(settings_for(name, asked))


def typed(text, **values):
    return make_world(changed(defaults(describe_text("mine", text)), values))


def answer(world, sweeps=None):
    return answer_for(world, world.rules.start(stream(0, "test")), sweeps)


def test_rooms():
    world, _ = built_in("rooms"), None
    assert solution_report(world)["q"] == [
        [_, _, _, _, 400, _],
        [_, _, _, 320, _, 500],
        [_, _, _, 320, _, _],
        [_, 400, 256, _, 400, _],
        [320, _, _, 320, _, 500],
        [_, 400, _, _, 400, 500],
    ]
    best = [np.flatnonzero(room).tolist() for room in answer(world).best[0]]
    assert best == [[4], [5], [3], [1, 4], [5], [5]]


def test_book_grid():
    values = np.array(solution_report(built_in("book-grid"))["values"], float)
    book = [[0.812, 0.868, 0.918, 0], [0.762, np.nan, 0.660, 0], [0.705, 0.655, 0.611, 0.388]]
    np.testing.assert_allclose(values, book, atol=5e-4)


def test_jump_grid():
    book = [
        [22.0, 24.4, 22.0, 19.4, 17.5],
        [19.8, 22.0, 19.8, 17.8, 16.0],
        [17.8, 19.8, 17.8, 16.0, 14.4],
        [16.0, 17.8, 16.0, 14.4, 13.0],
        [14.4, 16.0, 14.4, 13.0, 11.7],
    ]
    solved = answer(built_in("jump-grid"))
    np.testing.assert_allclose(solved.values, book, atol=0.05)
    assert solved.best[0, 1].all()
    assert solved.best[1, 0].tolist() == [True, True, False, False]


@pytest.mark.parametrize(("name", "value"), [("cliff", -13), ("windy", -15), ("maze", 0.95**13)])
def test_shortest_paths(name, value):
    assert answer(built_in(name)).start_value == pytest.approx(value)


@pytest.mark.parametrize(
    ("name", "asked", "known", "within"),
    [
        ("blobs", {}, 19.32, 0.005),
        ("blobs", {"moves": "diagonal"}, 20.67, 0.005),
        ("blobs", {"moves": "king"}, 21.32, 0.005),
        ("mountain-car", {}, -97.7, 0.2),
        ("deep-sea", {"size": 30}, 0.99, 1e-9),
        ("rooms", {}, 100, 0),
        ("cliff", {}, -13, 0),
        ("cliff", {"step_limit": 5}, -5, 0),
        ("frozen-lake", {}, 0.74, 0.005),  # noted where Gymnasium registers them
        ("frozen-lake-8x8", {}, 0.91, 0.005),
    ],
)
def test_best_returns(name, asked, known, within):
    assert best_return(built_in(name, **asked)) == pytest.approx(known, abs=within)


@pytest.mark.parametrize("seed", range(6))
def test_random_lakes_equal_value_iteration_on_gymnasiums_table(seed):
    rows = generate_random_map(3 + seed, seed=seed)
    table, gamma = gymnasium.make("FrozenLake-v1", desc=rows).unwrapped.P, 0.9
    values = [0.0] * len(table)
    for _ in range(200):
        values = [
            max(
                sum(p * (r + gamma * values[s2] * (not done)) for p, s2, r, done in branches)
                for branches in table[s].values()
            )
            for s in table
        ]
    ours = solution_report(typed("\n".join(rows), gamma=gamma))["values"]
    np.testing.assert_allclose(np.ravel(ours), values, atol=1e-8)


def test_sweeps_by_hand_forwards_and_back():
    world = typed("step: 0\nG: goal +8\nS . . G", gamma=0.5)
    by_hand = {0: [0, 0, 0], 1: [0, 0, 8], 2: [0, 4, 8], 3: [2, 4, 8], 50: [2, 4, 8]}
    for sweeps in (0, 1, 2, 3, 50, 2, 0):
        after = answer(world, sweeps)
        np.testing.assert_array_equal(after.values, [[*by_hand[sweeps], np.nan]])
        assert (after.sweeps, after.converged) == (sweeps, sweeps == 50)
    assert answer(world, 2).change == 4


def test_blobs_walk_around_the_enemy_to_the_nearer_food():
    solved = answer_for(built_in("blobs", size=3, gamma=1), (0, 0, 0, 2, *NOWHERE, 0, 1))
    np.testing.assert_array_equal(solved.values, [[22, np.nan, np.nan], [23, 24, 25], [22, 23, 24]])
    assert solved.q[0, 0].tolist() == [21, -300, 22, 21]
    two = answer_for(built_in("blobs", size=3, gamma=1, foods=2), (0, 0, 0, 2, 2, 0, 0, 1))
    assert two.values[:2, 0].tolist() == [24, 25]


def test_the_mean_over_blob_starts_counts_every_layout():
    world = built_in("blobs", size=3, foods=2, moves="diagonal")
    layouts = itertools.permutations(np.ndindex(3, 3), 3)
    values = [answer_for(world, (0, 0, *a, *b, *c)).start_value for a, b, c in layouts if a < b]
    assert solution_report(world)["start_value"] == pytest.approx(np.mean(values))


def test_mountain_car_is_approximate_and_pushes_along_near_the_flag():
    solved = answer(built_in("mountain-car", bins=40, velocity_bins=30, gamma=1))
    assert solved.approximate
    assert solved.q.shape == (30, 40, 3)
    assert solved.start_value == pytest.approx(-97.7, abs=2)
    assert np.isnan(solved.values[0, -1])
    assert solved.best[11, 34].tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S + + G", "loop pays forever"),
        ("A: jump to S +6\nS . . . . A\nG # # # # #", "loop pays forever"),
        ("S . # G", "no way to end"),
    ],
)
def test_no_finite_answer_is_said_plainly(text, message):
    with pytest.raises(GridplayError, match=message):
        answer(typed(text, gamma=1))


def test_it_gives_up_on_values_that_settle_too_slowly(monkeypatch):
    monkeypatch.setattr("gridplay.solving.value_iteration.MOST_WORK", 10**7)
    with pytest.raises(GridplayError, match="still changing"):
        answer(built_in("jump-grid", gamma=0.999999))


def test_a_sealed_room_or_a_losing_loop_leaves_the_rest_solvable():
    np.testing.assert_array_equal(answer(typed("S.G#.", gamma=1)).values, [[24, 25, *[np.nan] * 3]])
    losing_loop = "A: jump to S +1\nS . A\nG # #"
    assert answer(typed(losing_loop, gamma=1)).start_value == 25


def test_what_cannot_be_solved_is_refused():
    chased = built_in("blobs", enemy_motion="chase")
    with pytest.raises(GridplayError, match="still"):
        answer(chased)
    assert best_return(chased) is None
    assert best_return(built_in("blobs", size=20, foods=2)) is None


def test_the_largest_slippery_map_satisfies_bellmans_equation():
    world = typed("\n".join(generate_random_map(100, 0.95, seed=0)))
    values, rules = np.nan_to_num(answer(world).values.ravel()), world.rules
    q = (rules.probability * (rules.reward + 0.99 * values[rules.next_state])).sum(axis=2)
    np.testing.assert_allclose(q.max(axis=1), values, atol=1e-10)
    assert values.max() > 0.5


@pytest.mark.parametrize("name", sorted(TITLES.keys() - {"mountain-car", "cart-pole"}))
def test_reports_are_strict_json(name):
    report = solution_report(built_in(name))
    assert json.loads(json.dumps(report, allow_nan=False)) == report
