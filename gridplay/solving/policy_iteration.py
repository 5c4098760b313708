"""Policy iteration (Sutton and Barto, section 4.3): evaluate a policy, improve it, and repeat.

π(s) ← argmax over a of  R(s, a) + γ · Σ P(s′ | s, a) · V(s′)
"""

import numpy as np

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.solving.answer import TIE
from gridplay.solving.policy_evaluation import exact_values
from gridplay.solving.value_iteration import Model, backup

MOST_IMPROVEMENTS = 1000


def policy_iteration(model: Model, policy: Array, gamma: float) -> tuple[Array, int]:
    """The optimal values, and how many improvements it took. It gives up at a NaN."""
    for improvements in range(MOST_IMPROVEMENTS):
        values = exact_values(model, policy, gamma)
        if np.isnan(values).any():
            return values, improvements
        greedy = greedy_policy(backup(model, values, gamma))
        if not improvable(policy, greedy).any():
            return values, improvements
        policy = greedy
    raise GridplayError(
        f"The policy is still changing after {MOST_IMPROVEMENTS:,} improvements; "
        "use value iteration."
    )


def greedy_policy(q: Array) -> Array:
    """The best actions share the chance. `q` is shaped (actions, states), as `backup` gives it."""
    top = q.max(axis=0)
    best = (q >= top - TIE * np.abs(top).max()).T
    return best / best.sum(axis=1, keepdims=True)


def table_policy(q: Array) -> Array:
    """How an agent plays by its table, shaped (states, actions): only equal values tie."""
    best = q == q.max(axis=1, keepdims=True)
    return best / best.sum(axis=1, keepdims=True)


def improvable(policy: Array, greedy: Array) -> Array:
    """The states where the policy takes an action that is not a best one.

    Asking whether it differs at all could go on for ever, between equally good policies.
    """
    return ((policy > 0) & (greedy == 0)).any(axis=1)
