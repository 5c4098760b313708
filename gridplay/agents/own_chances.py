"""How likely a user's `choose` is to take each action, found by calling it many times."""

import numpy as np

from gridplay.agents.own_calls import policy_without_table
from gridplay.arrays import Array, stream
from gridplay.settings import Settings

# Calls in all, which the different rows of Q-values share, and the least that each gets.
CALLS, FEWEST = 300_000, 100


def counted_chances(settings: Settings, q: Array) -> tuple[Array, int]:
    """The chances for each row of `q`, and the number of calls that each rests on."""
    rows, row_of = np.unique(q, axis=0, return_inverse=True)
    rng, calls = stream(settings.seed, "chances"), max(CALLS // len(rows), FEWEST)
    link, policy = policy_without_table(settings, q.shape[1], rng)
    link.set_episode(settings, 0)
    counts = np.zeros(rows.shape)
    with link.guard():
        for row, tally in zip(rows.tolist(), counts, strict=True):
            chosen = [policy.choose(row, rng) for _ in range(calls)]
            tally += np.bincount(chosen, minlength=len(row))
    return counts[row_of.ravel()] / calls, calls
