"""The steps of the episode so far, for learners that look back over several."""

from typing import Annotated, NamedTuple

from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.declare import Memory
from gridplay.learners.base import Transition


class Trail(NamedTuple):
    states: Annotated[Array, Memory("steps", holds="states", lasts="episode")]
    actions: Annotated[Array, Memory("steps", holds="actions", lasts="episode")]
    rewards: Annotated[Array, Memory("steps", lasts="episode")]
    length: Annotated[Array, Memory(1, holds="counts", lasts="episode")]


@rule
def append(trail: Trail, step: Transition) -> int:
    """Note a step, and say how many there now are."""
    t = trail.length[0]
    trail.states[t], trail.actions[t], trail.rewards[t] = step.state, step.action, step.reward
    trail.length[0] = t + 1
    return t + 1


@rule
def return_from(trail: Trail, t: int, gamma: float, next_value: float) -> float:
    """G = r + γ r′ + γ² r″ + … from step t on, with `next_value` for all that is yet to come."""
    g = next_value
    for later in range(trail.length[0] - 1, t - 1, -1):
        g = trail.rewards[later] + gamma * g
    return g
