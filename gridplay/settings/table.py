"""The settings that all tabular learners share."""

from functools import partial
from typing import Annotated, NamedTuple

from gridplay.declare import Setting

_start = partial(Setting, low=-1000, high=1000, when=("table",), unless=("tile-sarsa",), live=False)


class TableSettings(NamedTuple):
    alpha: Annotated[
        float,
        Setting(
            "Learning rate α",
            "How far each update moves Q towards its target.",
            0,
            1,
            when=("table",),
            unless=("sample_average",),
            group="agent",
        ),
    ] = 0.5
    initial_q: Annotated[float, _start("Starting Q", "What the table starts at.")] = 0.0
    initial_spread: Annotated[
        float,
        _start("Starting spread", "Each entry starts up to this much lower, at random.", low=0),
    ] = 0.0
    initial_lead: Annotated[
        float, _start("Head start", "The first action's entries start this much higher.")
    ] = 0.0
