"""What every world offers."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np

from gridplay.arrays import Array, stream
from gridplay.compiled import interface, rule
from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.settings.fields import replaced
from gridplay.settings.showing import Control

# Everything about an episode in progress, as a flat tuple of numbers.
State = tuple[Any, ...]
# The part of the state that the agent sees, also a flat tuple of numbers.
Observation = tuple[Any, ...]

# How a step ends. ARRIVED reaches a goal that keeps paying, so its future still counts.
CONTINUES, GOAL, FAILED, ARRIVED, TIMED_OUT = range(5)


@rule
def is_terminal(outcome: int) -> bool:
    """Whether nothing follows. A time-out is not terminal: the update still bootstraps."""
    return outcome in (GOAL, FAILED)


@rule
def is_success(outcome: int) -> bool:
    return outcome in (GOAL, ARRIVED)


def numbers_in(observation: Any) -> Array:
    """A user's observation as a flat array, which is empty if it is not made of numbers."""
    try:
        return np.asarray(observation, dtype=float).ravel()
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


@interface
class Rules(Protocol):
    """A NamedTuple of numbers and arrays whose four methods run in Python and in kernels alike."""

    def start(self, rng):  # type: ignore[no-untyped-def]
        """The first state of an episode."""

    def step(self, state, action, rng):  # type: ignore[no-untyped-def]
        """The next state, the reward and the outcome."""

    def observe(self, state):  # type: ignore[no-untyped-def]
        """What the agent sees."""

    def row(self, observation):  # type: ignore[no-untyped-def]
        """The observation's row in a Q-table."""


class World(ABC):
    """A world's rules, with what tables, networks and views need to know about them."""

    rules: Rules
    title: str
    # The name of each action.
    actions: tuple[str, ...]
    # A Q-table's shape without its last axis, the actions.
    shape: tuple[int, ...]
    # Which actions each row allows; None where all always are.
    legal: Array | None = None
    # The (row, column) step of each action, in worlds that are steered on a grid.
    directions: tuple[tuple[int, int], ...] = ()
    # Whether an observation is one state's number, which a network takes as a one-hot row.
    discrete = False
    # Whether a network's input is a picture, shaped (colours, rows, columns).
    sees_picture = False
    # What each number of an observation is called.
    names: Sequence[str] = ()
    # The lowest and highest observation, where that is not simply a state's number.
    bounds: tuple[Array, Array] | None = None
    # What a person can steer besides the player.
    pieces: tuple[Control, ...] = ()
    # Which of `solving.SOLVERS` finds its exact answer; None if there is none.
    solved_as: str | None = None
    why_unsolved = "its states are continuous"
    # Whether its rows tell its observations apart. If not, only a network can learn it.
    has_table = True
    # Whether an unfinished episode can be saved. If not, it starts again when its run is opened.
    resumable = True
    # Whether an episode can succeed at all.
    has_goal = True
    # Whether returns differ from one another. Where they do not, steps show progress better.
    returns_vary = True
    # In a world that runs on by itself in play, the action while no key is held.
    idle_action: int | None = None
    frame_seconds = 1 / 30
    # How an episode's end is put into words.
    endings: tuple[str, str] = ("reached the goal", "failed")
    # Things worth telling whoever opens it, such as a goal that cannot be reached.
    remarks: tuple[str, ...] = ()
    # Whether the seed draws the world itself, and not only what happens in it.
    drawn_by_seed = False
    # How many steps every episode takes, where that is fixed.
    episode_steps: int | None = None
    # The steps of training after which its walls change, while that is still to come.
    changes_at: int | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def rows(self) -> int:
        return int(math.prod(self.shape))

    @property
    def traits(self) -> Traits:
        """What its defaults are worked out from. A world that knows more than its size says so."""
        return Traits(self.rows, len(self.actions), horizon=self.settings.step_limit / 2)

    @property
    def real_time(self) -> bool:
        return self.idle_action is not None

    @property
    def absent(self) -> str:
        """Why it cannot be played for now, as when its code has not been asked for; else empty."""
        return ""

    def idling(self, steps: int) -> int | None:
        """The action while no key is held, this many steps into an episode."""
        return self.idle_action

    def steps_to_change(self, steps_taken: int) -> int:
        return sys.maxsize if self.changes_at is None else max(self.changes_at - steps_taken, 0)

    def settings_after_change(self, settings: Settings) -> Settings:
        return replaced(settings, {"walls_changed": True})

    def row_of(self, state: State) -> int:
        return int(self.rules.row(self.rules.observe(state)))

    @abstractmethod
    def allows(self, state: State) -> bool:
        """Whether an episode can be in this state."""

    @abstractmethod
    def observations(self, rows: Array) -> Array:
        """One typical observation for each table row, shaped (rows, numbers)."""

    @abstractmethod
    def features(self, observations: Array) -> Array:
        """A network's float32 input for each observation."""

    @abstractmethod
    def map_rows(self, state: State) -> Array:
        """The table row behind each cell of the world's picture, as a 2-D array."""

    def map_of(self, state: State, axes: tuple[int, int] | None = None) -> tuple[Array, Any]:
        """The same, with each cell's observation if a network would see more than its row.

        `axes` choose the two numbers to map, in a world that has more.
        """
        return self.map_rows(state), None

    def read(self, observation: Any) -> Observation:
        """Check an observation that comes from a user's program."""
        expected = self.observations(np.zeros(1, int)).shape[1]
        numbers = numbers_in(observation)
        if len(numbers) != expected or not np.isfinite(numbers).all():
            raise GridplayError(f"An observation of {self.title} is {expected} finite number(s).")
        return tuple(numbers.tolist())

    def as_array(self, observation: Observation) -> Any:
        """An observation as Gymnasium gives it: within `bounds`, or else a state's number."""
        return np.array(observation, self.bounds[0].dtype) if self.bounds else observation[0]

    def render(self, state: State) -> Array | None:
        """The world's own picture of a state, if it draws itself: (height, width, 3) bytes."""
        return None

    def sketch(self, observation: Array) -> Array | None:
        """An observation as a tiny picture, shaped (colours, rows, columns), if it makes one."""
        return None

    def steered(self, piece: str) -> "World":
        """The same world, in which this one of its `pieces` does not move by itself."""
        return self

    def nudge(self, state: State, piece: str, action: int) -> tuple[State, float, int]:
        """A person moves one of its `pieces`."""
        return state, 0.0, CONTINUES

    def state_from(self, numbers: Iterable[float]) -> State:
        """Rebuild a state that was saved as an array."""
        example = self.rules.start(stream(0, "example"))
        return tuple(type(like)(number) for like, number in zip(example, numbers, strict=True))

    def ending(self, outcome: int) -> str:
        if outcome == TIMED_OUT:
            return "ran out of steps"
        return self.endings[0 if is_success(outcome) else 1]
