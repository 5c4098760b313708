"""Value-difference based exploration (Tokic, 2010): an ε for each state, from 1."""

import math
from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory, Setting
from gridplay.policies.base import ILLEGAL, best_action, best_value, count, policy
from gridplay.policies.epsilon_greedy import EpsilonGreedy
from gridplay.policies.softmax import TEMPERATURE, Softmax

HELP = "VDBE keeps exploring a state while its Q changes by more than about σ."


@policy("VDBE", "ε-greedy, with an ε for each state that falls as its Q settles.", needs="td")
class VDBE(NamedTuple):
    epsilon: Annotated[Array, Memory("states", start=1)]
    sigma: Annotated[float, Setting("Tolerance σ", HELP, 1e-4, 1e3, log=True)] = 1.0

    def in_state(self, state: int) -> EpsilonGreedy:
        return EpsilonGreedy(self.epsilon[state])

    def adapt(self, state: int, action: int, change: float, q: Array) -> None:
        """ε(s) ← δ·tanh(|α·error| / 2σ) + (1 − δ)·ε(s), with δ = 1/n."""
        fade = math.exp(-abs(change) / self.sigma)
        surprise = (1 - fade) / (1 + fade)  # the same as the tanh, and quicker
        delta = 1 / (len(q) - count(q, ILLEGAL))
        epsilon = delta * surprise + (1 - delta) * self.epsilon[state]
        self.epsilon[state] = max(epsilon, 1e-100)  # processors are slow on the tiniest numbers


class EpsilonSoftmax(NamedTuple):
    """ε-greedy that explores by softmax."""

    epsilon: float
    softmax: Softmax

    def choose(self, q: Array, rng: Generator) -> int:
        return self.softmax.choose(q, rng) if rng.random() < self.epsilon else best_action(q, rng)

    def chance(self, q: Array, chances: Array) -> None:
        self.softmax.chance(q, chances)
        best = best_value(q)
        exploiting = (1 - self.epsilon) / count(q, best)
        for action in range(len(q)):
            chances[action] = self.epsilon * chances[action] + exploiting * (q[action] == best)


@policy("VDBE-softmax", "VDBE's ε for each state, exploring by softmax.", needs="td")
class VDBESoftmax(NamedTuple):
    vdbe: VDBE
    weights: Annotated[Array, Memory("actions", lasts="step")]
    temperature: Annotated[float, TEMPERATURE] = 1.0

    def in_state(self, state: int) -> EpsilonSoftmax:
        return EpsilonSoftmax(self.vdbe.epsilon[state], Softmax(self.weights, self.temperature))

    def adapt(self, state: int, action: int, change: float, q: Array) -> None:
        self.vdbe.adapt(state, action, change, q)
