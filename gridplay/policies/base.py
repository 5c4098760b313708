"""What a policy is, and the pieces that policies are made of.

`q` is one state's Q-values. An illegal action has Q = −∞, so it is never the best.
"""

import math
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array, random_below
from gridplay.compiled import interface, rule
from gridplay.declare import fields_of

ILLEGAL = -math.inf
T = TypeVar("T")


@interface
class Policy(Protocol):
    """A NamedTuple of settings and arrays. Most need only the first two methods."""

    def choose(self, q: Array, rng: Generator) -> int:
        """Draw an action."""

    def chance(self, q: Array, chances: Array) -> None:
        """Fill in each action's chance of being drawn."""

    def in_state(self, state: int) -> "Policy":
        """The policy to follow there, for one that differs from state to state."""
        return self

    def adapt(self, state: int, action: int, change: float, q: Array) -> None:
        """Hear that this action was taken, and that the update changed its Q by `change`."""

    def at_level(self, level: float) -> "Policy":
        """The same, with its scheduled setting at this level."""
        return self


def policy(label: str, help: str, needs: str = "") -> Callable[[T], T]:
    """Name a policy, and fill in the methods that it leaves out.

    `needs` is the kind of agent that it suits, if it suits no others: see `settings.fields.NEEDS`.
    """

    def fill_in(cls: Any) -> Any:
        cls.label, cls.help, cls.needs = label, help, needs
        cls.at_level = Policy.at_level
        for index, (name, _, setting) in enumerate(fields_of(cls)):
            if getattr(setting, "ends_at", None) is not None:
                cls.scheduled, cls.at_level = name, _replacer(cls, index, index + 1)
        for method in (Policy.in_state, Policy.adapt):
            setattr(cls, method.__name__, getattr(cls, method.__name__, method))
        return cls

    return fill_in


def _replacer(cls: Any, index: int, rest: int) -> Callable[..., Any]:
    # Kernels have no `_replace`.
    return lambda self, level: cls(*self[:index], level, *self[rest:])


def chances_of(policy: Any, q: Array) -> Array:
    chances = np.empty(len(q))
    with np.errstate(over="ignore"):
        policy.chance(q, chances)
    return chances


@rule
def best_value(q: Array) -> float:
    best = q[0]
    for action in range(1, len(q)):
        best = max(best, q[action])
    return best


@rule
def best_action(q: Array, rng: Generator) -> int:
    """Ties share the chance equally; always taking the first would walk into a wall forever."""
    best, top, ties = 0, q[0], 1
    for action in range(1, len(q)):
        if q[action] > top:
            best, top, ties = action, q[action], 1
        elif q[action] == top:
            ties += 1
            if random_below(ties, rng) == 0:
                best = action
    return best


@rule
def count(q: Array, value: float) -> int:
    """How many actions have this value."""
    found = 0
    for action in range(len(q)):
        found += q[action] == value
    return found


@rule
def random_action(q: Array, rng: Generator) -> int:
    """Any legal action: count that far along, stepping over the illegal ones."""
    action = random_below(len(q) - count(q, ILLEGAL), rng)
    for passed in range(len(q)):
        if q[passed] == ILLEGAL and passed <= action:
            action += 1
    return action
