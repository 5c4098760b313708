import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridplay.agents.schedules import level_at, schedule_of
from gridplay.arrays import stream
from gridplay.policies import POLICIES
from gridplay.policies.base import ILLEGAL, chances_of
from gridplay.policies.vdbe import VDBE
from gridplay.worlds.catalog import settings_for
from tests.agents.making import policy_of

LN2 = math.log(2)


@pytest.mark.parametrize(
    ("policy", "level", "q", "chances"),
    [
        ("greedy", 0.3, [1, 3, 2], [0, 1, 0]),
        ("greedy", 0.3, [3, 3, 2], [0.5, 0.5, 0]),
        ("epsilon-greedy", 0.2, [0, 1, 0, 0], [0.05, 0.85, 0.05, 0.05]),
        ("epsilon-greedy", 0.3, [1, 1, ILLEGAL, 0], [0.45, 0.45, 0, 0.1]),
        ("epsilon-soft", 0.2, [0, 1, 0, 0], [0.2, 0.4, 0.2, 0.2]),
        ("softmax", 1, [0, LN2, ILLEGAL, 0], [0.25, 0.5, 0, 0.25]),
        ("softmax", 0.5, [0, LN2], [0.2, 0.8]),
        ("softmax", 1e-6, [1e300, -1e300], [1, 0]),
        ("vdbe", 0.9, [0, 1], [0.25, 0.75]),
        ("vdbe-softmax", 0.5, [0, LN2], [0.1, 0.9]),
    ],
)
def test_chances_by_hand(policy, level, q, chances):
    assert chances_of(policy_of(policy, len(q), level), np.array(q, float)) == pytest.approx(
        chances
    )


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("q", [[0, 0, 0, 0], [ILLEGAL, 0.3, 0.3, ILLEGAL, -0.2, 0, ILLEGAL]])
def test_sampled_actions_match_the_chances_shown(policy, q):
    q, rng, draws = np.array(q, float), stream(0, "test"), 6000
    chosen = policy_of(policy, len(q), 0.4)
    shares = np.bincount([chosen.choose(q, rng) for _ in range(draws)], minlength=len(q)) / draws
    chances = chances_of(chosen, q)
    assert (abs(shares - chances) <= 4 * np.sqrt(chances * (1 - chances) / draws)).all()


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=6), st.floats(1e-6, 1e4))
def test_softmax_is_finite_and_gives_illegal_actions_nothing(q, temperature):
    chances = chances_of(policy_of("softmax", len(q) + 1, temperature), np.array([*q, ILLEGAL]))
    assert chances.sum() == pytest.approx(1)
    assert chances[-1] == 0


def test_vdbe_follows_tokics_formula():
    vdbe = VDBE(np.array([0.8]), sigma=2)
    vdbe.adapt(0, 1, -3, np.array([0, 0, ILLEGAL, 0, 0]))
    assert vdbe.epsilon[0] == pytest.approx(math.tanh(3 / 4) / 4 + 0.8 * 3 / 4)


@pytest.mark.parametrize(
    ("asked", "levels"),
    [
        ({"epsilon": 0.4}, [0.4, 0.4, 0.4, 0.4, 0.4]),
        ({"epsilon": 0.4, "epsilon_from": 1, "epsilon_until": 3}, [0.4, 0.4, 0.2, 0, 0]),
        ({"epsilon": 0.8, "epsilon_decay": 0.5}, [0.8, 0.4, 0.2, 0.1, 0.05]),
    ],
)
def test_schedules_by_hand(asked, levels):
    schedule = schedule_of(settings_for("blobs", asked))
    assert [level_at(schedule, episode) for episode in range(5)] == pytest.approx(levels)
