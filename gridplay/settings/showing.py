"""The choices of what is on screen, which the window, the worker and lesson files all name."""

from typing import Literal

MOST_LANES = 4  # in a race
MOST_SWEEPS = 5000  # of one method, on the Solve screen

Screen = Literal["play", "train", "race", "compare", "lessons", "solve"]
Speed = Literal["step", "watch", "fast", "max"]
Method = Literal["policy-evaluation", "policy-iteration", "value-iteration"]
Solving = Literal[Method, "all"]
Control = Literal["player", "food", "enemy", "agent"]
Measure = Literal["return", "steps", "loss", "error"]
Layer = Literal[
    "plain",
    "values",
    "actions",
    "exact",
    "error",
    "tiles",
    "visits",
    "epsilon",
    "heads",
    "network",
    "surface",
    "answer",
    "check",
    "paint",
]
