"""One state's Bellman sum, term by term, for the screen."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from gridplay.arrays import Array
from gridplay.solving.value_iteration import END, Model
from gridplay.worlds.finite import FiniteWorld


class Branch(NamedTuple):
    chance: float
    state: int
    value: float  # 0 where the episode ends


class Term(NamedTuple):
    """Q(s, a) = R + γ Σ P V(s′), for one action."""

    action: int
    chance: float  # π(a | s)
    reward: float
    branches: list[Branch]  # the likeliest first
    q: float


class BellmanSum(NamedTuple):
    state: int
    terms: list[Term]
    maximises: bool  # or else it is the policy's mean
    old: float
    new: float


def bellman_sum(
    world: FiniteWorld, model: Model, gamma: float, values: Array, policy: Array | None, state: int
) -> BellmanSum:
    """With no policy, the best action counts."""
    rules, terms = world.rules, []
    taken = np.isfinite(model.reward[:, state]) if policy is None else policy[state] > 0
    for action in np.flatnonzero(taken).tolist():
        chances = dict.fromkeys(rules.next_state[state, action].tolist(), 0.0)
        for after, chance in zip(
            rules.next_state[state, action], rules.probability[state, action], strict=True
        ):
            chances[after] += chance
        goes_on = set(model.after[:, action, state].tolist()) - {END}
        branches = [
            Branch(float(chance), after, float(values[after]) if after in goes_on else 0.0)
            for after, chance in Counter(chances).most_common()
            if chance
        ]
        reward = float(model.reward[action, state])
        q = reward + gamma * sum(branch.chance * branch.value for branch in branches)
        share = 1.0 if policy is None else float(policy[state, action])
        terms.append(Term(action, share, reward, branches, q))
    new = max(t.q for t in terms) if policy is None else sum(t.chance * t.q for t in terms)
    return BellmanSum(state, terms, policy is None, float(values[state]), new)
