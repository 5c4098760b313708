import numpy as np
import pytest

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.files.maps.matrix_format import MOST_ROOMS
from gridplay.settings import changed
from gridplay.solving.solver import solution_report
from gridplay.training.run import Run
from gridplay.worlds.base import ARRIVED
from gridplay.worlds.catalog import defaults, describe_text, make_world, settings_for

NAN = np.nan
R = [[NAN, 0.5, NAN], [0, NAN, 1200], [NAN, -2, 1200]]


def world_of(text):
    return make_world(defaults(describe_text("mine.csv", text)))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("-1,0.5,-1\n0,-1,1200\n-1,-2,1200", "012"),
        ("-1;0,5;-1\r\n\r\n0;-1;1.200,0\r\n-1;-2;1200\r\n;;\r\n", "012"),
        ("  -1  0.5   -1\n   0   -1 1200\n  −1   -2 1200", "012"),
        (",0.5,\n0,,1200\n,-2,1200", "012"),
        ("R = np.array([[-1, 0.5, -1],\n [0, -1, 1200],\n [-1, -2, 1200]])", "012"),
        (
            "\ufeffRooms, week 3\n\nFrom\tA\tB\tC\nA\t-1\t.5\t-1\nB\t0\t-1\t1200\nC\t-1\t-2\t1200",
            "ABC",
        ),
        ('Title,,,\n,A,B,C\nA,-1,"0,5",-1\nB,0,-1,1200\nC,-1,-2,1200\nBy me', "ABC"),
        (",C,A,B\nA,-1,-1,0.5\nB,1200,0,-1\nC,1200,-1,-2", "ABC"),
        ("B,room,A,C,note\n0.5,A,-1,-1,hall\n-1,B,0,1200,den\n-2,C,-1,1200,out", "ABC"),
        ("A,B,C\n-1,0.5,-1\n0,-1,1200\n-1,-2,1200", "ABC"),
        ("A,-1,0.5,-1\nB,0,-1,1200\nC,-1,-2,1200", "ABC"),
        (",1,2,3\n1,-1,0.5,-1\n2,0,-1,1200\n3,-1,-2,1200", "123"),
        ("0,1,2\n-1,0.5,-1\n0,-1,1200\n-1,-2,1200", "012"),
        ("1,-1,0.5,-1\n2,0,-1,1200\n3,-1,-2,1200", "123"),
        ("State,A,B,C\n1,-1,0.5,-1\n2,0,-1,1200\n3,-1,-2,1200", "123"),
        ("   0    1    2\n0 -1  0.5   -1\n1  0   -1 1200\n2 -1   -2 1200", "012"),
    ],
)
def test_a_matrix_reads_the_same_however_it_is_saved(text, names):
    world = world_of(text)
    np.testing.assert_array_equal(world.rewards, R)
    assert (world.names, world.goal, world.settings.gamma) == (tuple(names), 2, 0.8)


def test_rewards_that_count_up_are_not_a_header():
    np.testing.assert_array_equal(world_of("0,1\n1,2").rewards, [[0, 1], [1, 2]])
    np.testing.assert_array_equal(world_of(",A,B\nA,0,1\nB,1,2").rewards, [[0, 1], [1, 2]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,0,5\n0,0,5", "square"),
        ("0,0,5\n0,x,5\n0,0,5", "line 2, column 2 has 'x'"),
        ("0,0,5\n0,5\n0,0,5", "line 2 has 2 cells"),
        ("0;1.000\n0;5", "1.000 on line 1 could be"),
        ("-1,-1\n-1,-1", "no doors"),
        ("0,inf\n0,0", "within"),
        (("0," * MOST_ROOMS + "5\n") * (MOST_ROOMS + 1), f"limit is {MOST_ROOMS}"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_matrix_says_why(text, message):
    with pytest.raises(GridplayError, match=message):
        world_of(text)


def test_rooms_start_anywhere_and_end_on_arrival():
    rooms = make_world(settings_for("rooms"))
    assert rooms.start_chances == pytest.approx([1 / 6] * 6)
    assert rooms.rules.step((1, 0), 5, stream(0, "")) == ((5, 0), 100, ARRIVED)


@pytest.mark.parametrize("agent", ["q", "sarsa", "expected-sarsa", "double-q", "dyna-q"])
def test_rooms_with_no_way_out_end_the_episode(agent):
    world = world_of("-1,0,5,-1\n0,-1,-1,100\n-1,-1,-1,-1\n-1,-1,-1,-1")
    assert "from room 2" in world.remarks[0]
    assert world.start_chances.tolist() == [0.5, 0.5, 0, 0]
    expected = [[None, 80, 5, None], [64, None, None, 100], [None] * 4, [None] * 4]
    assert solution_report(world)["q"] == expected
    run = Run(changed(world.settings, {"agent": agent}))
    run.advance(10**6)
    assert run.agent.table[[0, 1], [2, 3]] == pytest.approx([5, 100])
    assert np.isfinite(run.agent.table[world.legal]).all()
