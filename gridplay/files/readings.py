"""What opening a file gives: a run, or the ways in which the file could be read."""

from collections.abc import Callable
from dataclasses import dataclass

from gridplay.errors import GridplayError
from gridplay.training.run import Run

MOST_READINGS = 8


@dataclass(frozen=True)
class Opened:
    run: Run
    how: str


@dataclass(frozen=True)
class Reading:
    label: str
    open: Callable[[], Opened]


class Ambiguous(GridplayError):
    """The file does not settle how it is to be read. The message names the flags that do."""

    def __init__(self, message: str, readings: list[Reading]) -> None:
        super().__init__(message)
        self.readings = readings[:MOST_READINGS]
