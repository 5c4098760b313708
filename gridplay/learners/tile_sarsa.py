"""Tile coding: several coarse grids, each shifted a little, with a weight for every tile."""

import functools
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.declare import Derived, Memory, Setting
from gridplay.learners.base import Transition, Update, learner
from gridplay.learners.explain import Line, td_lines
from gridplay.learners.sarsa import UNDECIDED, NextAction, as_decided
from gridplay.policies.base import Policy

HELP = "SARSA whose Q is a sum of weights, one from each tiling, so that it generalises."
TILINGS = Setting("Tilings", "How many shifted grids there are.", 1, 16, group="agent", live=False)
TILES = Setting("Tiles", "Tiles along each side of a grid.", 2, 20, group="agent", live=False)


def shifts(tilings: int) -> Array:
    """How far each grid is moved, in bins. Unequal shifts avoid streaks along the diagonal."""
    return np.arange(tilings)[:, None] * (1, 3) % tilings


@functools.lru_cache(maxsize=4)
def active_tiles(tilings: int, tiles: int) -> Array:
    """The tile of each tiling that each state is in, shaped (states, tilings).

    All the grids' lines together cut the plane into bins, and a state is one of those.
    """
    bins = np.indices((tiles * tilings,) * 2).reshape(2, -1, 1)
    across, up = (bins + shifts(tilings).T[:, None]) // tilings
    side = tiles + 1  # a shifted grid needs one more tile to cover the plane
    return ((np.arange(tilings) * side + across) * side + up).astype(np.int32)


@rule
def look_up(learner: "TileSarsa", s: int) -> None:
    """Q(s, a) = Σ w[tile, a] over the tiles that s is in."""
    for a in range(learner.q.shape[1]):
        total = 0.0
        for tile in learner.active[s]:
            total += learner.tile_weights[tile, a]
        learner.q[s, a] = total


@learner("Tile-coded SARSA", HELP, only_for="mountain-car")
class TileSarsa(NamedTuple):
    """w ← w + α/tilings [r + γ Q(s′, a′) − Q(s, a)] for s's tiles (Sutton and Barto, 10.1)."""

    q: Array  # worked out from the weights
    alpha: float
    gamma: float
    tile_weights: Annotated[
        Array, Memory(lambda s: s["tilings"] * (s["tiles"] + 1) ** 2, "actions")
    ]
    active: Annotated[Array, Derived(lambda s: active_tiles(s["tilings"], s["tiles"]))]
    next_action: NextAction
    tilings: Annotated[int, TILINGS] = 8
    tiles: Annotated[int, TILES] = 8

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        q, s, a, s2 = self.q, step.state, step.action, step.next_state
        look_up(self, s2)
        a2 = self.next_action[0] = policy.in_state(s2).choose(q[s2], rng)

        next_value = 0.0 if step.terminated else q[s2, a2]
        old, target = q[s, a], step.reward + self.gamma * next_value
        for tile in self.active[s]:
            self.tile_weights[tile, a] += self.alpha / self.tilings * (target - old)
        return Update(old, next_value, target, old + self.alpha * (target - old))

    def action_in(self, state: int, policy: Policy, rng: Generator) -> int:
        look_up(self, state)
        return as_decided(self, state, policy, rng)

    def end_episode(self) -> None:
        self.next_action[0] = UNDECIDED

    def forget_plans(self) -> None:
        self.next_action[0] = UNDECIDED

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return td_lines(self, step, update, "Q(s′,a′)")

    def refresh(self) -> None:
        """Work out all of Q, for the maps and the greedy score."""
        self.q[:] = sum(self.tile_weights.take(tiles, axis=0) for tiles in self.active.T)

    def note(self) -> str:
        return f"Each of its {self.tilings} tiles takes an equal share of the change."

    @staticmethod
    def fixes(settings: Any) -> dict[str, Any]:
        bins = settings["tilings"] * settings["tiles"]
        table = {"initial_q": 0.0, "initial_spread": 0.0, "initial_lead": 0.0}
        return table | {"bins": bins, "velocity_bins": None, "binning": "equal"}
