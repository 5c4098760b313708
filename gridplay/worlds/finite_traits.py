"""A finite world's traits, measured from its arrays."""

from typing import TYPE_CHECKING

import numpy as np

from gridplay.arrays import Array
from gridplay.settings.derived.traits import Traits
from gridplay.worlds.base import ARRIVED, CONTINUES, GOAL

if TYPE_CHECKING:
    from gridplay.worlds.finite import FiniteWorld

MOST_WORK = 5_000_000  # branches followed, in working out random play's luck


def measured(world: "FiniteWorld") -> Traits:
    rules, live = world.rules, world.reachable() & world.habitable
    legal = np.ones(rules.reward.shape[:2], bool) if world.legal is None else world.legal
    possible = (rules.probability > 0) & (legal & live[:, None])[..., None]
    rewards, outcomes = rules.reward[possible], rules.outcome[possible]
    if not len(rewards):
        return Traits(1, len(world.actions), horizon=1)

    usual = rewards[outcomes == CONTINUES]
    step = float(np.median(usual)) if len(usual) else 0.0
    winning = possible & np.isin(rules.outcome, (GOAL, ARRIVED))
    if not winning.any():
        winning = possible & (rules.reward == rewards.max())
    prize, chance = float(rules.reward[winning].max()), 1 - rules.probability.max(2)[live].mean()
    # A slip to either side is made good by a step back, so the way grows with the chance of one.
    horizon = _distance(world, possible, winning) * (1 + 4 * chance)
    return Traits(
        states=int(live.sum()),
        actions=round(legal[live].sum(1).mean()),
        horizon=float(min(horizon, world.settings.step_limit)),
        step=step,
        prize=prize,
        penalty=float(min(rewards.min(), 0)) if rewards.min() < step else 0.0,
        chance=max(round(float(chance), 6), 0.5 * bool(world.settings["noise"])),
        luck=_luck(world, possible, winning),
        endless=not (outcomes == GOAL).any(),
        scattered=bool(2 * len(rules.starts) > live.sum()),
    )


def _distance(world: "FiniteWorld", possible: Array, winning: Array) -> int:
    """The fewest steps to a win, from whichever of a few starts needs most."""
    rules, wins = world.rules, winning.sum((1, 2))
    going_on, farthest = possible & (rules.outcome == CONTINUES), 1
    for start in rules.starts[:: len(rules.starts) // 3 + 1]:
        frontier, seen, steps = np.array([start]), np.zeros(world.rows, bool), 1
        while len(frontier) and not wins[frontier].any():
            seen[frontier] = True
            ahead = rules.next_state[frontier][going_on[frontier]]
            frontier, steps = np.unique(ahead[~seen[ahead]]), steps + 1
        farthest = max(farthest, steps)
    return farthest


def _luck(world: "FiniteWorld", possible: Array, winning: Array) -> float:
    """The chance that random play wins an episode. In a very large world it may be more."""
    rules, here, luck = world.rules, world.start_chances, 0.0
    chances = rules.probability * possible
    chances /= chances.sum((1, 2), keepdims=True).clip(min=1)
    wins, going_on = (chances * winning).sum((1, 2)), possible & ~winning
    going_on &= rules.outcome == CONTINUES
    before, after, shares = going_on.nonzero()[0], rules.next_state[going_on], chances[going_on]
    for _ in range(min(world.settings.step_limit, MOST_WORK // (len(before) + 1000))):
        luck += here @ wins
        here = np.bincount(after, here[before] * shares, world.rows)
        if luck > 0.1 or here.sum() <= luck / 100:
            break
    return float(luck)
