import numpy as np
import pytest

from gridplay.solving import policy_evaluation
from gridplay.solving.finite_model import model_of
from gridplay.solving.policy_evaluation import evaluation_sweep, exact_values, random_policy
from gridplay.worlds.catalog import make_world, settings_for

FIGURE_4_1 = [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0]


def model_named(name, **asked):
    return model_of(make_world(settings_for(name, asked)))


@pytest.mark.parametrize("most_equations", [3000, 0])
def test_the_random_policy_has_the_books_values(most_equations, monkeypatch):
    monkeypatch.setattr(policy_evaluation, "MOST_EQUATIONS", most_equations)
    model = model_named("small-grid")
    assert exact_values(model, random_policy(model), 1) == pytest.approx(FIGURE_4_1)
    model = model_named("jump-grid")  # figure 3.2
    top_row = exact_values(model, random_policy(model), 0.9)[:5]
    assert top_row.round(1).tolist() == [3.3, 8.8, 4.4, 5.3, 1.5]


@pytest.mark.parametrize("name", ["rooms", "book-grid", "frozen-lake", "cliff", "deep-sea"])
def test_no_sweep_changes_exact_values(name):
    model = model_named(name)
    policy = random_policy(model) * np.random.default_rng(0).uniform(0.1, 1, model.reward.T.shape)
    policy /= policy.sum(axis=1, keepdims=True)
    values = exact_values(model, policy, 0.9)
    assert evaluation_sweep(model, values, policy, 0.9) == pytest.approx(values)


def test_a_loop_has_a_value_at_gamma_1_only_if_it_pays_nothing():
    always_up = np.tile([1.0, 0, 0, 0], (16, 1))
    values = exact_values(model_named("small-grid"), always_up, 1).reshape(4, 4)
    assert values[:, 0].tolist() == [0, -1, -2, -3]
    assert np.isnan(values[:, 1:3]).all()
    always_left = always_up  # on the lake, action 0
    assert not exact_values(model_named("frozen-lake", slip=0), always_left, 1).any()
