"""The random walk (Sutton and Barto, examples 6.2 and 7.1). It leaves nothing to choose."""

import numpy as np

from gridplay.settings import Settings
from gridplay.worlds.base import CONTINUES, FAILED, GOAL
from gridplay.worlds.finite import FiniteWorld, finite_rules


class RandomWalk(FiniteWorld):
    """States 1 to `size` lie in a row, between two ends."""

    actions = ("step",)
    endings = ("left by the right end", "left by the left end")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        size = settings["size"]
        self.title = f"Random walk of {size}"
        self.shape, self.picture = (size + 2,), (1, size + 2)
        states = np.arange(size + 2)
        self.habitable = (states > 0) & (states <= size)
        moving = self.habitable[:, None, None]
        next_state = states[:, None, None] + moving * np.array([-1, 1])
        left, right = next_state == 0, next_state == size + 1
        self.rules = finite_rules(
            next_state=next_state,
            probability=np.full(next_state.shape, 0.5),
            reward=moving * (right + left * settings["left_reward"]),
            outcome=np.select([left, right], [FAILED, GOAL], CONTINUES),
            start_chances=states == (size + 1) // 2,
        )
