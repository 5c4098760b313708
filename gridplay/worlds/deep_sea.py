"""Deep sea (Osband and others, 2019): the treasure needs N right turns in a row."""

from typing import Any

import numpy as np

from gridplay.arrays import stream
from gridplay.settings import Settings
from gridplay.worlds.base import CONTINUES, FAILED, GOAL, Observation, numbers_in
from gridplay.worlds.finite import FiniteWorld, finite_rules


class DeepSea(FiniteWorld):
    actions = ("action 0", "action 1")
    endings = ("found the treasure", "reached the bottom empty-handed")
    drawn_by_seed = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        size = settings["size"]
        self.title = f"Deep sea {size}×{size}"
        self.shape, self.picture = (size * size,), (size, size)
        self.bounds = np.zeros(self.picture, np.float32), np.ones(self.picture, np.float32)
        # Which action means right in each state.
        self.right_action = stream(settings.seed, "deep sea").integers(2, size=size * size)

        row, column = np.divmod(np.arange(size * size)[:, None], size)
        self.habitable = (column <= row).ravel()
        right = self.right_action[:, None] == np.arange(2)
        treasure = right & (column == size - 1)
        last = row == size - 1
        next_column = np.clip(column + np.where(right, 1, -1), 0, size - 1)
        self.rules = finite_rules(
            next_state=(np.minimum(row + 1, size - 1) * size + next_column)[..., None],
            probability=np.ones((size * size, 2, 1)),
            reward=(treasure - right * 0.01 / size)[..., None],
            outcome=np.where(last, np.where(treasure, GOAL, FAILED), CONTINUES)[..., None],
            start_chances=np.arange(size * size) == 0,
        )

    def as_array(self, observation: Observation) -> Any:
        return self.features(np.array([observation])).reshape(self.picture)

    def read(self, observation: Any) -> Observation:
        """Takes the one-hot picture as well as the state's number."""
        numbers = numbers_in(observation)
        return super().read(numbers.argmax() if len(numbers) == self.rows else numbers)
