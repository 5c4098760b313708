"""What a learner is."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, Protocol, TypeVar

from numpy.random import Generator

from gridplay.arrays import Array
from gridplay.compiled import interface
from gridplay.declare import Memory
from gridplay.policies.base import Policy

T = TypeVar("T")
StateValues = Annotated[Array, Memory("states", start="initial_q")]  # V(s)


class Transition(NamedTuple):
    state: Any
    action: int
    reward: float
    next_state: Any
    terminated: bool  # nothing follows, so the update must not bootstrap
    truncated: bool  # the episode was cut off, but the next state still has its value


class Update(NamedTuple):
    """The numbers of one update, for the step panel."""

    old: float
    next_value: float
    target: float
    new: float


NO_UPDATE = Update(0.0, 0.0, math.nan, 0.0)  # from a learner that is waiting for more rewards


@interface
class Learner(Protocol):
    """A NamedTuple of settings and arrays. Most need only `update`, and `explain` for the panel.

    A field with no declaration of its own gets the table `q`, or the setting of that name.
    """

    @property
    def q(self) -> Array:
        """Shaped (states, actions). The maps and the greedy score read it."""

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Any:
        """Learn from one step. It gives an `Update`, or anything else with `old` and `new`."""

    def action_in(self, state: int, policy: Policy, rng: Generator) -> int:
        return policy.in_state(state).choose(self.q[state], rng)

    def end_episode(self) -> None:
        """Forget what must not reach into the next episode."""


def learner(
    label: str,
    help: str,
    off_policy: bool = False,
    td: bool = True,
    learns: Literal["q", "v", "policy"] = "q",
    only_for: str = "",
    **defaults: Any,
) -> Callable[[T], T]:
    """Name a learner, and fill in the methods that it leaves out.

    An `off_policy` one can learn from a person's moves. A `td` one updates after every step.
    One that `learns` "v" predicts a fixed policy, and one that learns a "policy" keeps its
    preferences in `q`. `only_for` is the one kind of world that it suits, if it suits no other.
    `defaults` are settings that suit it better than the world's usual ones.
    """

    def fill_in(cls: Any) -> Any:
        cls.label, cls.help, cls.defaults = label, help, defaults
        cls.off_policy, cls.td, cls.learns, cls.only_for = off_policy, td, learns, only_for
        for method in (Learner.action_in, Learner.end_episode):
            setattr(cls, method.__name__, getattr(cls, method.__name__, method))
        return cls

    return fill_in
