"""The record that an agent writes as it trains."""

import contextlib
from collections.abc import Iterator

import numpy as np

from gridplay.agents.loop import Record
from gridplay.arrays import Array

FIRST_STRETCH, MOST_LOSSES = 25, 1000


class History:
    """Each finished episode's return and length, and now and then a loss or an RMS error."""

    def __init__(self) -> None:
        self.episodes = 0
        self.steps = 0
        self.goals = 0
        self.losses: list[tuple[int, float]] = []  # (episode, mean loss since the last entry)
        self._returns = np.empty(0, np.float32)
        self._lengths = np.empty(0, np.int32)

    @property
    def returns(self) -> Array:
        return self._returns[: self.episodes]

    @property
    def lengths(self) -> Array:
        return self._lengths[: self.episodes]

    def reserve(self, episodes: int) -> None:
        """Memory is only taken up as it is written, so reserving early spares a long copy later."""
        if episodes > len(self._returns):
            size = max(episodes, 2 * len(self._returns))
            returns, lengths = np.empty(size, np.float32), np.empty(size, np.int32)
            returns[: self.episodes], lengths[: self.episodes] = self.returns, self.lengths
            self._returns, self._lengths = returns, lengths

    @contextlib.contextmanager
    def recording(self, episodes: int) -> Iterator[Record]:
        """For the loop to write into, until the history holds this many episodes."""
        self.reserve(episodes)
        counts = np.array([self.episodes, self.goals, self.steps], np.int64)
        try:
            yield Record(self._returns[:episodes], self._lengths[:episodes], counts)
        finally:
            self.episodes, self.goals, self.steps = counts.tolist()

    def extend(self, returns: Array, lengths: Array, goals: int) -> None:
        first, self.goals = self.episodes, self.goals + goals
        self.reserve(first + len(returns))
        self.episodes += len(returns)
        self.returns[first:], self.lengths[first:] = returns, lengths

    def add_loss(self, loss: float, updates: int, pending: Array) -> None:
        """Losses are kept as means over ever longer stretches, so that there are never many.

        `pending` is the sum and the number of those since the last entry.
        """
        pending += loss, 1
        if pending[1] < FIRST_STRETCH << (updates // (FIRST_STRETCH * MOST_LOSSES)).bit_length():
            return
        self.losses.append((self.episodes, float(pending[0] / pending[1])))
        pending[:] = 0
        if len(self.losses) >= MOST_LOSSES:
            pairs = zip(self.losses[::2], self.losses[1::2], strict=False)
            self.losses[:] = [(episode, (a + b) / 2) for (_, a), (episode, b) in pairs]
