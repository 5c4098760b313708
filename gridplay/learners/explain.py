"""An update in words and numbers, for the step panel."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from gridplay.learners.base import Transition, Update


class Equation(NamedTuple):
    """The terms of Q ← Q + α [r + γ next − Q], to be laid out under their symbols."""

    name: str
    next_name: str  # empty if nothing follows
    update: Update
    reward: float
    alpha: float
    gamma: float


class Line(NamedTuple):
    """One line of an update: its formula, and the same with the real numbers."""

    formula: str
    numbers: str
    equation: Equation | None = None  # on the last line of an update that has this form


def number_format(*values: float) -> Callable[[float], str]:
    """One format for numbers that are read together, with more decimals where they are small."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if largest >= 1e6 or 0 < largest < 1e-3:
        return lambda value: f"{value:.2g}".replace("-", "−")
    decimals = 2 if largest >= 2 or largest == 0 else 3 if largest >= 0.1 else 4
    return lambda value: f"{value:z.{decimals}f}".replace("-", "−")


def plain(value: float) -> str:
    return f"{value:zg}".replace("-", "−")


def rounded(value: float) -> str:
    """A reward or a step size, which may have been drawn or divided, in four digits or so."""
    return plain(value if abs(value) >= 1000 else float(f"{value:.4g}"))


def operand(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def target_line(
    learner: Any,
    step: Transition,
    formula: str,
    next_value: float,
    target: float,
    show: Callable[[float], str],
) -> Line:
    """`formula` is for what the next state is taken to be worth."""
    reward = rounded(step.reward)
    if step.terminated:
        return Line("target = r (nothing follows)", f"{reward} = {show(target)}")
    terms = f"{reward} + {plain(learner.gamma)} × {operand(show(next_value))}"
    return Line(f"target = r + γ · {formula}", f"{terms} = {show(target)}")


def td_lines(
    learner: Any, step: Transition, update: Update, next_value: str, name: str = "Q", of: str = ""
) -> list[Line]:
    """`next_value` is the formula for what the next state is taken to be worth."""
    show = number_format(update.old, update.target, update.new)
    target = target_line(learner, step, next_value, update.next_value, update.target, show)
    error, new = error_lines(update, learner.alpha, name)
    follows, gamma = ("", 0.0) if step.terminated else (next_value, learner.gamma)
    name += of or ("(s)" if name == "V" else "(s,a)")
    equation = Equation(name, follows, update, step.reward, learner.alpha, gamma)
    return [target, error, new._replace(equation=equation)]


def n_step_lines(
    learner: Any, step: Transition, update: Update, next_value: str, name: str = "Q"
) -> list[Line]:
    n = learner.n_step
    if math.isnan(update.target):
        return [waiting_line(learner, f"{n} rewards have come")]
    if n == 1 or step.terminated or step.truncated:  # the last of the updates is this step's own
        rest = [Line("the episode is over", "all waiting steps learn; this one last")] * (n > 1)
        lines = td_lines(learner, step, update, next_value, name)
        return rest + [line._replace(equation=None) for line in lines] if rest else lines
    show, discount = number_format(update.old, update.target, update.new), learner.gamma**n
    rewards = show(update.target - discount * update.next_value)
    ahead = f"{rounded(discount)} × {operand(show(update.next_value))}"
    return [
        Line(
            f"target, {n - 1} back = {n} rewards + γⁿ · {next_value}",
            f"{rewards} + {ahead} = {show(update.target)}",
        ),
        *error_lines(update, learner.alpha, name),
    ]


def return_lines(learner: Any, update: Update, name: str = "Q") -> list[Line]:
    """For a learner that waits for the episode's end."""
    if math.isnan(update.target):
        return [waiting_line(learner)]
    g = number_format(update.old, update.target, update.new)(update.target)
    first = Line("all steps learn; the first's target G", g)
    return [first, *error_lines(update, learner.alpha, name)]


def waiting_line(learner: Any, until: str = "the episode ends") -> Line:
    return Line(f"no update until {until}", f"steps noted: {learner.trail.length[0]}")


def error_lines(update: Update, alpha: float, name: str = "Q") -> list[Line]:
    """From the target to the new value."""
    show = number_format(update.old, update.target, update.new)
    old, error = show(update.old), show(update.target - update.old)
    return [
        Line(f"error = target − {name}", f"{show(update.target)} − {operand(old)} = {error}"),
        Line(
            f"new {name} = {name} + α · error",
            f"{old} + {rounded(alpha)} × {operand(error)} = {show(update.new)}",
        ),
    ]
