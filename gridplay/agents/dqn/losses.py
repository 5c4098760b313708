"""The loss chart's points: means over ever longer stretches, so that there are never many."""

import numpy as np

from gridplay.agents.history import History

FIRST_STRETCH = 25
MOST_POINTS = 1000


class LossLog:
    def __init__(self) -> None:
        self.pending = np.zeros(2)  # the sum and the number of losses since the last point

    def add(self, loss: float, updates: int, history: History) -> None:
        self.pending[0] += loss
        self.pending[1] += 1
        doublings = (updates // (FIRST_STRETCH * MOST_POINTS)).bit_length()
        if self.pending[1] < FIRST_STRETCH << doublings:
            return
        points = history.losses
        points.append((history.episodes, float(self.pending[0] / self.pending[1])))
        self.pending[:] = 0
        if len(points) >= MOST_POINTS:
            pairs = zip(points[::2], points[1::2], strict=False)
            points[:] = [(episode, (a + b) / 2) for (_, a), (episode, b) in pairs]
