from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.files.maps.map_editing import BRUSHES, blank_map, painted, resized, with_settings
from gridplay.settings import changed
from gridplay.worlds.base import CONTINUES, FAILED, GOAL, is_terminal
from gridplay.worlds.catalog import defaults, describe_text, make_world, settings_for


def world_of(text):
    return make_world(defaults(describe_text("mine.map", text)))


def move(world, cell, action):
    state = (cell[0] * world.picture[1] + cell[1], 0)
    after, reward, outcome = world.rules.step(state, world.actions.index(action), stream(0, ""))
    return divmod(after[0], world.picture[1]), reward, outcome


def assert_same_table(world, env):
    rules = world.rules
    np.testing.assert_array_equal(world.start_chances, env.initial_state_distrib)
    for s in np.flatnonzero(world.habitable):
        for a in range(4):
            ours, theirs = Counter(), Counter()
            for p, after, reward, terminated in env.P[s][a]:
                theirs[after, reward, terminated] += p
            for b in np.flatnonzero(rules.probability[s, a]):
                key = rules.next_state[s, a, b], rules.reward[s, a, b]
                ours[*key, is_terminal(rules.outcome[s, a, b])] += rules.probability[s, a, b]
            assert ours == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("name", "asked", "gym_id"),
    [
        ("cliff", {}, "CliffWalking-v1"),
        ("cliff", {"slip": 2 / 3}, "CliffWalkingSlippery-v1"),
        ("frozen-lake", {}, "FrozenLake-v1"),
        ("frozen-lake-8x8", {}, "FrozenLake8x8-v1"),
    ],
)
def test_textbook_maps_equal_gymnasiums_tables(name, asked, gym_id):
    world, env = make_world(settings_for(name, asked)), gymnasium.make(gym_id)
    assert_same_table(world, env.unwrapped)
    assert env.spec.max_episode_steps in (None, world.settings.step_limit)


@pytest.mark.parametrize("spell", ["\n".join, lambda rows: "\r\n".join(rows).lower(), repr])
def test_a_bare_block_of_letters_is_frozen_lake(spell):
    rows = generate_random_map(6, seed=1)
    world = world_of(spell(rows).replace(", ", ",\n"))
    assert_same_table(world, gymnasium.make("FrozenLake-v1", desc=rows).unwrapped)


def test_the_branch_tells_which_move_was_really_made():
    world, rng = world_of("slip: 0.4\n...\n.S.\n..."), stream(0, "")
    made = Counter()
    for _ in range(3000):
        (after, branch), *_ = world.rules.step((4, 0), world.actions.index("up"), rng)
        actual = world.actual_action(world.actions.index("up"), branch)
        assert np.add((1, 1), world.directions[actual]).tolist() == list(divmod(after, 3))
        made[world.actions[actual]] += 1 / 3000
    assert made == pytest.approx({"up": 0.6, "left": 0.2, "right": 0.2}, abs=0.03)


def test_wind_blows_by_the_column_left():
    windy = make_world(settings_for("windy"))
    assert (-windy.wind[0, :, 0]).tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
    assert move(windy, (3, 2), "right")[0] == (3, 3)
    assert move(windy, (3, 6), "right")[0] == (1, 7)
    assert move(windy, (6, 3), "down")[0] == (6, 3)
    assert move(windy, (4, 8), "left") == ((3, 7), -1, GOAL)


def test_a_wall_stops_the_wind():
    assert move(world_of("W: wind right 3\nW.#.\nS..."), (0, 0), "up")[0] == (0, 1)


def test_each_kind_of_cell_pays_its_own():
    world = world_of("M: floor -7\nJ: jump to G +3\nbump: -2\n. E . J\nM S G #\n. C . .")
    assert move(world, (1, 1), "up") == ((0, 1), -300, FAILED)
    assert move(world, (1, 1), "left") == ((1, 0), -7, CONTINUES)
    assert move(world, (1, 1), "right") == ((1, 2), 25, GOAL)
    assert move(world, (1, 1), "down") == ((1, 1), -100, CONTINUES)
    assert move(world, (2, 3), "up") == ((2, 3), -2, CONTINUES)
    assert move(world, (0, 2), "right") == ((0, 3), -1, CONTINUES)
    assert move(world, (0, 3), "up") == ((1, 2), 3, GOAL)
    assert world.jumps == {(0, 3): (1, 2)}
    assert world.cells[1].tolist() == ["floor", "start", "goal", "wall"]
    np.testing.assert_array_equal(world.cell_rewards[1], [-7, np.nan, 25, np.nan])
    assert [world.allows((s, 0)) for s in range(4, 8)] == [True, True, False, False]


def test_a_map_reads_the_same_however_it_is_typed():
    clean = world_of("slip: 0.2\nstep limit: 50\nS.#\n..G")
    typed = world_of(
        "\ufeffMy maze\r\nSlip = 0,2\r\nStep-Limit:50 // short\r\n\r\n s\t. #\r\n\r\n. . g "
    )
    assert (typed.settings["slip"], typed.settings.step_limit) == (0.2, 50)
    np.testing.assert_equal(typed.rules, clean.rules)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S . .\n. ? G", "line 2, column 3: '?' is not a symbol"),
        ("S..\n\n.G", "line 3, column 3: this row has 2 cells"),
        ("..G", "no start"),
        ("", "no grid"),
        ("slip: 2\nS.G", "line 1: slip must be"),
        ("step: nan\nS.G", "line 1: 'nan' is not a number"),
        ("step limit: 1,000\nS.G", "line 1: 1,000 could be"),
        ("\nslop: 0.2\nS.G", "line 2: 'slop' is not one of"),
        ("X: lava -3\nS.G", "line 1: cannot read 'lava -3'"),
        ("A: jump to a\nS A G", "line 2, column 3: add the a"),
        ("A: jump to #\nSA#G", "cannot land on a wall"),
        ("S" + "." * 100, "limit of 100×100"),
        ("S\n" * 101, "line 101 is past the limit"),
    ],
)
def test_a_bad_map_says_what_and_where(text, message):
    with pytest.raises(GridplayError) as error:
        world_of(text)
    assert message in str(error.value)


def test_an_unreachable_goal_is_pointed_out():
    assert "(0, 2)" in world_of("S#G\n.#.").remarks[0]
    assert "(0, 2)" in world_of("SHG").remarks[0]
    assert world_of("S#G\n...").remarks == ()


@pytest.mark.parametrize("brush", BRUSHES)
@pytest.mark.parametrize("name", ["maze", "frozen-lake", "jump-grid"])
def test_painting_changes_one_cell_and_keeps_the_rules(name, brush):
    settings = settings_for(name)
    before = make_world(settings)
    after = make_world(changed(settings, {"source": painted(settings.source, [(1, 0)], brush)}))
    expected = before.cells.astype(object)
    expected[1, 0] = "floor" if brush.split()[0] in ("wind", "bonus", "mud") else brush
    assert after.cells.tolist() == expected.tolist()
    assert (after.title, after.actions) == (before.title, before.actions)
    assert after.wind[1, 0].any() == brush.startswith("wind")
    np.testing.assert_array_equal(after.cell_rewards[2:], before.cell_rewards[2:])


def test_painting_never_turns_a_map_into_a_lake_or_back():
    assert world_of(painted("SF\nFG", [(0, 1)], "wall")).settings["slip"] == 2 / 3
    assert world_of(painted("S.\nHG", [(0, 1)], "hole")).settings["slip"] == 0


def test_a_brush_works_where_the_map_has_taken_its_symbol():
    world = world_of(painted("H: wall\nS.HG", [(0, 1)], "hole"))
    assert world.cells.tolist() == [["start", "hole", "wall", "goal"]]


def test_the_last_start_cannot_be_painted_over():
    with pytest.raises(GridplayError, match="needs a start"):
        painted(blank_map(3, 3), [(0, 0)], "wall")


def test_painting_over_a_landing_place_removes_its_jump():
    source = painted(settings_for("jump-grid").source, [(4, 1)], "wall")
    assert world_of(source).jumps == {(0, 3): (2, 3)}


def test_resizing_keeps_what_fits():
    assert world_of(resized("S#\n.G", 2, 3)).cells[1].tolist() == ["floor", "goal", "floor"]
    assert world_of(resized(".#\n.S", 1, 2)).cells.tolist() == [["start", "wall"]]
    assert world_of(resized(blank_map(2, 2), 100, 100)).rows == 10_000
    with pytest.raises(GridplayError, match="100"):
        resized("S.", 101, 1)


def test_a_saved_map_keeps_its_settings():
    settings = settings_for("book-grid", {"slip": 1 / 3, "gamma": 0.5, "step_limit": 12_345})
    source = with_settings(settings.source, settings)
    again = world_of(source).settings
    assert (again["slip"], again.gamma, again.step_limit) == (1 / 3, 0.5, 12_345)
    assert source.count("slip") == 1
