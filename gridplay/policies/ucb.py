import math
from typing import Annotated, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.declare import Memory, Setting
from gridplay.policies.base import ILLEGAL, best_action, policy
from gridplay.policies.greedy import Greedy

HELP = (
    "The action with the best Q + c√(ln t / N), so rarely tried ones get the benefit of the doubt."
)
C = Setting("Confidence c", "The weight of the bonus for rarely tried actions.", 0, 1000, log=True)


class Bounds(NamedTuple):
    """UCB in one state."""

    tries: Array
    bounds: Array
    c: float

    def choose(self, q: Array, rng: Generator) -> int:
        fill_in_bounds(self, q)
        return best_action(self.bounds, rng)

    def chance(self, q: Array, chances: Array) -> None:
        fill_in_bounds(self, q)
        Greedy().chance(self.bounds, chances)


@rule
def fill_in_bounds(ucb: Bounds, q: Array) -> None:
    """Q(a) + c √(ln t / N(a)), at the state's t-th visit. An untried action comes first."""
    t = 1
    for n in ucb.tries:
        t += n
    log_t = math.log(t)
    for a in range(len(q)):
        bonus = ucb.c * math.sqrt(log_t / ucb.tries[a]) if ucb.tries[a] else math.inf
        ucb.bounds[a] = ILLEGAL if q[a] == ILLEGAL else q[a] + bonus


@policy("UCB", HELP, needs="learns_q")
class UCB(NamedTuple):
    """Upper confidence bounds (Sutton and Barto, 2.7)."""

    tries: Annotated[Array, Memory("states", "actions", holds="counts")]
    bounds: Annotated[Array, Memory("actions", lasts="step")]
    ucb_c: Annotated[float, C] = 2.0

    def in_state(self, state: int) -> Bounds:
        return Bounds(self.tries[state], self.bounds, self.ucb_c)

    def adapt(self, state: int, action: int, change: float, q: Array) -> None:
        self.tries[state, action] += 1

    def note(self) -> str:
        return "It takes the best Q + c√(ln t / N), and an untried action before any."
