"""Policy evaluation (Sutton and Barto, section 4.1): what a fixed policy is worth.

V(s) ← Σ π(a | s) · [R(s, a) + γ · Σ P(s′ | s, a) · V(s′)]

A policy is an array of chances, π(a | s), shaped (states, actions).
"""

import numpy as np

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.solving import undiscounted
from gridplay.solving.value_iteration import SETTLED, Model, backup

# The matrix of a larger world's equations would take too much memory, so it is swept instead.
MOST_EQUATIONS = 3000


def random_policy(model: Model) -> Array:
    legal = np.isfinite(model.reward.T)
    return legal / legal.sum(axis=1, keepdims=True)


def evaluation_sweep(model: Model, values: Array, policy: Array, gamma: float) -> Array:
    return expected(backup(model, values, gamma), policy)


def expected(q: Array, policy: Array) -> Array:
    """Σ π(a | s) · Q(s, a). An illegal action has chance 0, and 0 × −∞ would be NaN."""
    return (policy.T * np.where(policy.T > 0, q, 0.0)).sum(axis=0)


def exact_values(model: Model, policy: Array, gamma: float) -> Array:
    """The values that no sweep would change. `finite_model.model_of` gives a world's model.

    With γ = 1, a state from which rewards may go on for ever has no value, and gets NaN.
    """
    chain = following(model, policy)
    endless = np.zeros(len(policy), bool)
    if gamma == 1:
        chain, endless = undiscounted.without_loops(chain)
    solve = _by_algebra if len(policy) <= MOST_EQUATIONS else _by_sweeps
    return np.where(endless, np.nan, solve(chain, gamma))


def following(model: Model, policy: Array) -> Model:
    """The world with one action, “do as the policy says”."""
    shape = (-1, 1, len(policy))
    chance = (model.chance * policy.T).reshape(shape)
    return Model(model.after.reshape(shape), chance, expected(model.reward, policy)[None])


def _by_algebra(chain: Model, gamma: float) -> Array:
    """V = R + γ P V is one linear equation for each state."""
    states = chain.reward.size
    moves = np.zeros((states, states + 1))  # P, with a last column for the episode's end
    np.add.at(moves, (np.arange(states), chain.after[:, 0]), chain.chance[:, 0])
    try:
        return np.linalg.solve(np.eye(states) - gamma * moves[:, :-1], chain.reward[0])
    except np.linalg.LinAlgError:
        raise GridplayError("This policy ends too seldom to be evaluated; lower γ.") from None


def _by_sweeps(chain: Model, gamma: float) -> Array:
    values = np.zeros(chain.reward.size)
    for _ in range(chain.most_sweeps):
        old, values = values, backup(chain, values, gamma)[0]
        if np.abs(values - old).max() <= SETTLED * np.abs(values).max():
            return values
    raise GridplayError(
        f"This policy's values are still changing after {chain.most_sweeps:,} sweeps; "
        "lower γ or use a smaller world."
    )
