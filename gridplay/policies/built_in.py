"""The policies of agents that do not choose by Q, and so leave nothing to select."""

from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.declare import Memory
from gridplay.policies.base import policy
from gridplay.policies.greedy import Greedy
from gridplay.policies.softmax import Softmax


@policy("Learned policy", "π is the softmax of its preferences h.", needs="learns_policy")
class Learned(NamedTuple):
    """π(a|s) ∝ exp h(s, a) (Sutton and Barto, 13.1)."""

    weights: Annotated[Array, Memory("actions", lasts="step")]

    def choose(self, q: Array, rng: Generator) -> int:
        return Softmax(self.weights, 1.0).choose(q, rng)

    def chance(self, q: Array, chances: Array) -> None:
        Softmax(self.weights, 1.0).chance(q, chances)


@policy("Fixed policy", "Random moves, or the best of a table that was opened.", needs="learns_v")
class Fixed(NamedTuple):
    """Greedy in a table that never changes. In a blank one all actions tie, so it is random."""

    def choose(self, q: Array, rng: Generator) -> int:
        return Greedy().choose(q, rng)

    def chance(self, q: Array, chances: Array) -> None:
        Greedy().chance(q, chances)
