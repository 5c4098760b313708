"""What must hold in every world."""

import numpy as np
import pytest

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.worlds.base import ARRIVED, CONTINUES, FAILED, GOAL
from gridplay.worlds.catalog import TITLES, make_world, settings_for
from gridplay.worlds.finite import FiniteWorld

CASES = [
    *((name, {}) for name in TITLES),
    ("gym:Taxi", {}),
    ("blobs", {"size": 3, "foods": 2, "moves": "king", "food_motion": "wander"}),
    ("blobs", {"size": 20, "moves": "diagonal", "enemy_motion": "chase"}),
    ("mountain-car", {"bins": 7, "velocity_bins": 5, "binning": "digitize"}),
    ("cliff", {"slip": 1}),
]


@pytest.fixture(params=CASES, ids=lambda case: "-".join([case[0], *map(str, case[1].values())]))
def world(request):
    return make_world(settings_for(*request.param))


def random_play(world, seed, steps=300):
    rng, played = stream(seed, "test"), []
    state = world.rules.start(rng)
    for _ in range(steps):
        legal = np.ones(len(world.actions)) if world.legal is None else world.legal[state[0]]
        after, reward, outcome = world.rules.step(state, rng.choice(legal.nonzero()[0]), rng)
        played.append((state, after, reward, outcome))
        state = after if outcome == CONTINUES else world.rules.start(rng)
    return played


def test_play_stays_within_the_world_and_its_table(world):
    for state, after, reward, outcome in random_play(world, 0):
        assert world.allows(state)
        assert 0 <= world.row_of(after) < world.rows
        assert np.isfinite(reward)
        assert outcome in (CONTINUES, GOAL, FAILED, ARRIVED)
        assert outcome == CONTINUES or world.ending(outcome)


def test_one_seed_gives_one_game(world):
    assert random_play(world, 1) == random_play(world, 1) != random_play(world, 2)


def test_observations_and_states_survive_being_passed_around(world):
    for state, *_ in random_play(world, 3, steps=20):
        observation = world.rules.observe(state)
        assert world.read(np.array(observation)) == observation
        assert world.state_from(np.array(state, float)) == state
        assert world.row_of(state) in world.map_rows(state)


def test_each_row_has_an_observation_that_leads_back_to_it(world):
    rows = np.linspace(0, world.rows - 1, 40).astype(int)
    observations = world.observations(rows)
    assert [world.rules.row(tuple(observation)) for observation in observations] == list(rows)
    features = world.features(observations)
    assert features.dtype == np.float32
    assert len(np.unique(features, axis=0)) == len(set(rows))


def test_a_wrong_observation_is_refused(world):
    for wrong in ([1, 2, 3], [np.nan], "left", None, {}, [[1], [2, 3]], 10**400):
        with pytest.raises(GridplayError):
            world.read(wrong)


@pytest.mark.parametrize(
    "name", [*(name for name in list(TITLES)[3:] if name != "short-corridor"), "gym:Taxi"]
)
def test_finite_worlds_are_proper_tables(name):
    world = make_world(settings_for(name))
    assert isinstance(world, FiniteWorld)
    np.testing.assert_allclose(world.rules.probability.sum(axis=2), 1)
    assert 0 <= world.rules.next_state.min() <= world.rules.next_state.max() < world.rows
    assert world.start_chances.sum() == pytest.approx(1)
    assert world.remarks == ()
