"""What the Solve screen asks of the worker, and what it is sent."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from gridplay.arrays import Array
from gridplay.settings import Settings
from gridplay.settings.showing import Method, Solving

if TYPE_CHECKING:
    from gridplay.solving.bellman import BellmanSum


class SweepWish(NamedTuple):
    method: Solving = "policy-evaluation"
    sweeps: int = 0
    figure: tuple[int | None, ...] = ()  # sweeps to show all at once; None is the limit
    of_agent: bool = False  # whether the first policy is the agent's greedy one, or else random
    patience: int | None = None
    pointed: tuple[int, int] | None = None  # the frame and the state whose sum is wanted


@dataclass
class Frame:
    """One method after some sweeps. The arrays have a row for each state."""

    method: Method
    label: int | None  # the sweeps that it stands for; None is the limit
    sweeps: int
    values: Array
    last_values: Array  # where they are heading, to colour a board that is still all 0
    q: Array
    policy: Array  # which actions it may take
    greedy: Array
    improvable: Array
    change: float
    error: float
    improvements: int
    improved_at: int  # the sweep
    improving: bool  # whether the next sweep is of a new policy
    at_end: bool
    settled: bool


@dataclass
class SweepsView:
    settings: Settings
    wish: SweepWish
    frames: list[Frame]
    last: int  # the most sweeps that there are to show
    errors: dict[Method, Array] = field(default_factory=dict)  # the largest, after each sweep
    changes: dict[Method, list[float]] = field(default_factory=dict)
    fresh: bool = True  # False while those for newer settings are being worked out
    sum: BellmanSum | None = None
    no_answer: str = ""

    @property
    def sweeps(self) -> int:
        return self.last if self.wish.figure else min(self.wish.sweeps, self.last)
