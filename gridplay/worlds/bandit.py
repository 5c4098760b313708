"""The k-armed bandit (Sutton and Barto, 2.3). Each pull is a whole episode."""

import copy
import functools

import numpy as np

from gridplay.arrays import Array, stream
from gridplay.settings import Settings
from gridplay.worlds.base import CONTINUES, GOAL, TIMED_OUT, World
from gridplay.worlds.finite import FiniteWorld, finite_rules

SEEDS_AT_ONCE = 256  # as a comparison asks for thousands


@functools.lru_cache(maxsize=64)
def _drawn(block: int, arms: int) -> Array:
    return stream(block, "arms").standard_normal((SEEDS_AT_ONCE, arms))


class Bandit(FiniteWorld):
    has_goal, returns_vary, drawn_by_seed = False, True, True
    episode_steps = 1
    endings = ("pulled an arm", "")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        arms = settings["arms"]
        self.title = f"{arms}-armed bandit"
        self.actions = tuple(f"arm {arm}" for arm in range(arms))
        self.shape, self.picture, self.habitable = (1,), (1, 1), np.ones(1, bool)
        self.rules = finite_rules(
            next_state=np.zeros((1, arms, 1)),
            probability=np.ones((1, arms, 1)),
            reward=self.means_for(settings.seed).reshape(1, arms, 1).copy(),
            outcome=np.full((1, arms, 1), GOAL),
            start_chances=np.ones(1),
            noise=settings["noise"],
        )
        self.means = self.rules.reward.reshape(1, arms)

    def means_for(self, seed: int) -> Array:
        """What each arm pays on average, drawn from N(0, 1)."""
        block, place = divmod(seed, SEEDS_AT_ONCE)
        return _drawn(block, len(self.actions))[place]

    def steered(self, piece: str) -> World:
        """A person gets one pull after another, up to the step limit."""
        game = copy.copy(self)
        game.rules = self.rules._replace(outcome=np.full_like(self.rules.outcome, CONTINUES))
        return game

    def ending(self, outcome: int) -> str:
        return "used every pull" if outcome == TIMED_OUT else super().ending(outcome)
