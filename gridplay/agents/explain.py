"""A tabular update in words and numbers, for the step panel."""

import math
from collections.abc import Callable

from gridplay.agents.base import Line
from gridplay.agents.loop import Update

NEXT_WORTH = {
    "q": "max Q(next)",
    "dyna-q": "max Q(next)",
    "sarsa": "Q(next, next action)",
    "expected-sarsa": "Σ chance · Q(next)",
    "double-q": "{other}(next, best by {own})",
}


def number_format(*values: float) -> Callable[[float], str]:
    """One format for numbers that are read together, with more decimals where they are small."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if largest >= 1e6 or 0 < largest < 1e-3:
        return lambda value: f"{value:.2g}".replace("-", "−")
    decimals = 2 if largest >= 2 or largest == 0 else 3 if largest >= 0.1 else 4
    return lambda value: f"{value:z.{decimals}f}".replace("-", "−")


def plain(value: float) -> str:
    return f"{value:zg}".replace("-", "−")


def operand(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def explain(
    learner: str, update: Update, reward: float, terminal: bool, alpha: float, gamma: float
) -> list[Line]:
    show = number_format(update.old, update.target, update.new)
    old, target, error = show(update.old), show(update.target), show(update.target - update.old)
    own, other = ("Q1", "Q2") if update.table == 0 else ("Q2", "Q1")
    name = own if learner == "double-q" else "Q"
    if terminal:
        first = Line("target = r (nothing follows)", f"{plain(reward)} = {target}")
    else:
        first = Line(
            "target = r + γ · " + NEXT_WORTH[learner].format(own=own, other=other),
            f"{plain(reward)} + {plain(gamma)} × {operand(show(update.next_worth))} = {target}",
        )
    return [
        first,
        Line(f"error = target − {name}", f"{target} − {operand(old)} = {error}"),
        Line(
            f"new {name} = {name} + α · error",
            f"{old} + {plain(alpha)} × {operand(error)} = {show(update.new)}",
        ),
    ]
