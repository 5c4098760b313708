"""Action selection.

Every policy here is a blend: with some chance it explores, by a softmax at some temperature,
and otherwise it takes a best action. A uniformly random action is the softmax at an infinite
temperature. An illegal action has Q = −∞, so it is never the best and never gets any weight.
"""

import math
from typing import get_args

import numpy as np
from numpy.random import Generator

from gridplay.compiled import rule
from gridplay.settings.exploration import Policy
from gridplay.worlds.base import Array, random_below

POLICIES = get_args(Policy)
EPSILON_GREEDY, EPSILON_SOFT, SOFTMAX, GREEDY, VDBE, VDBE_SOFTMAX = range(6)
ILLEGAL = -math.inf
UNIFORM = math.inf

# The chance of exploring, and the temperature to explore at.
Blend = tuple[float, float]


@rule
def blend_of(policy: int, level: float, state_epsilon: float) -> Blend:
    """What a policy does. `level` is its scheduled ε or τ; `state_epsilon` is VDBE's ε(s)."""
    if policy == EPSILON_GREEDY:  # P(best) = 1 − ε + ε/n
        return level, UNIFORM
    if policy == EPSILON_SOFT:  # P(best) = ε + (1 − ε)/n
        return 1 - level, UNIFORM
    if policy == SOFTMAX:  # P(a) ∝ exp(Q(a)/τ)
        return 1.0, level
    if policy == VDBE:
        return state_epsilon, UNIFORM
    if policy == VDBE_SOFTMAX:
        return state_epsilon, level
    return 0.0, UNIFORM


@rule
def adapted_epsilon(epsilon: float, change: float, sigma: float, legal_actions: int) -> float:
    """VDBE (Tokic 2010): ε(s) ← δ·tanh(|α·error| / 2σ) + (1 − δ)·ε(s), with δ = 1/n."""
    fade = math.exp(-abs(change) / sigma)  # tanh(x/2) = (1 − e⁻ˣ)/(1 + e⁻ˣ), and exp is faster
    return epsilon + ((1 - fade) / (1 + fade) - epsilon) / legal_actions


@rule
def best_value(q: Array) -> float:
    best = q[0]
    for action in range(1, len(q)):
        best = max(best, q[action])
    return best


@rule
def count_at_least(q: Array, floor: float) -> int:
    count = 0
    for action in range(len(q)):
        count += q[action] >= floor
    return count


@rule
def count_legal(q: Array) -> int:
    return count_at_least(q, -1e308)


@rule
def best_action(q: Array, rng: Generator) -> int:
    """Ties share the chance equally; always taking the first would walk into a wall forever."""
    best, ties = 0, 1
    for action in range(1, len(q)):
        if q[action] > q[best]:
            best, ties = action, 1
        elif q[action] == q[best]:
            ties += 1
            if random_below(ties, rng) == 0:
                best = action
    return best


@rule
def softmax_weights(q: Array, temperature: float, weights: Array) -> float:
    """Fill in exp(Q/τ) and return the sum. Measuring from the best Q rules out overflow."""
    best, total = best_value(q), 0.0
    for action in range(len(q)):
        if q[action] == ILLEGAL:
            weights[action] = 0.0
        elif temperature == UNIFORM or q[action] == best:
            weights[action] = 1.0
        else:
            weights[action] = math.exp(max((q[action] - best) / temperature, -700.0))
        total += weights[action]
    return total


@rule
def choose(q: Array, blend: Blend, scratch: Array, rng: Generator) -> int:
    """Draw an action. `scratch` is any array as long as `q`."""
    chance, temperature = blend
    draw = rng.random() if chance > 0 else 1.0
    if draw >= chance:
        return best_action(q, rng)
    draw /= chance  # uniform from 0 to 1 again
    if temperature == UNIFORM and q[int(draw * len(q))] != ILLEGAL:
        return int(draw * len(q))
    draw = (rng.random() if temperature == UNIFORM else draw) * softmax_weights(
        q, temperature, scratch
    )
    action = 0
    for earlier in range(len(q) - 1):
        draw -= scratch[earlier]
        action += draw >= 0
    return action if q[action] != ILLEGAL else best_action(q, rng)


@rule
def fill_chances(q: Array, blend: Blend, chances: Array) -> None:
    """Each action's chance of being drawn by `choose`."""
    chance, temperature = blend
    best = best_value(q)
    exploring = chance / softmax_weights(q, temperature, chances)
    exploiting = (1 - chance) / count_at_least(q, best)
    for action in range(len(q)):
        chances[action] = chances[action] * exploring + (q[action] == best) * exploiting


def chances_of(q: Array, blend: Blend) -> Array:
    chances = np.empty(len(q))
    with np.errstate(over="ignore"):
        fill_chances(q, blend, chances)
    return chances
