"""A trap for Q-learning (Sutton and Barto, example 6.7): the best of ten bad bets looks good."""

import numpy as np

from gridplay.settings import Settings
from gridplay.worlds.base import CONTINUES, GOAL
from gridplay.worlds.finite import FiniteWorld, finite_rules

A, B, END = range(3)
LEFT, RIGHT = range(2)
BETS, MEAN = 10, -0.1


class MaxBias(FiniteWorld):
    """From A, right ends with nothing, and left leads to B, where each bet ends with a draw."""

    title = "Maximisation bias"
    actions = ("left", "right", *(f"bet {number}" for number in range(1, BETS + 1)))
    has_goal, returns_vary = False, True
    endings = ("reached the end", "")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.shape, self.picture = (3,), (1, 3)
        self.habitable = np.arange(3) != END
        bets = np.zeros((3, len(self.actions)), bool)
        bets[B, RIGHT + 1 :] = True
        self.legal = bets.copy()
        self.legal[A, LEFT] = self.legal[A, RIGHT] = self.legal[END, RIGHT] = True
        # An action that is not on offer leaves it where it is.
        next_state = np.where(self.legal, END, np.arange(3)[:, None])
        next_state[A, LEFT] = B
        self.rules = finite_rules(
            next_state=next_state[..., None],
            probability=np.ones((*bets.shape, 1)),
            reward=(bets * MEAN)[..., None],
            outcome=np.where(next_state == END, GOAL, CONTINUES)[..., None],
            start_chances=np.arange(3) == A,
            noise=(bets * settings["noise"])[..., None],
        )
