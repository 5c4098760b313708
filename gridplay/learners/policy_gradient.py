"""What REINFORCE and actor-critic share. Their `q` holds preferences h, and π = softmax(h)."""

from typing import Annotated, NamedTuple

from gridplay.arrays import Array
from gridplay.compiled import rule
from gridplay.declare import Memory, Setting
from gridplay.learners.base import StateValues
from gridplay.learners.explain import Line, number_format, operand, rounded
from gridplay.policies.base import Policy

CRITIC_ALPHA = Setting(
    "V's learning rate",
    "How far each update moves V towards its target.",
    1e-5,
    1,
    log=True,
    group="agent",
    unless=("no_baseline",),
)
Chances = Annotated[Array, Memory("actions", lasts="step")]


class Critic(NamedTuple):
    values: StateValues
    critic_alpha: Annotated[float, CRITIC_ALPHA] = 0.1


class Ascent(NamedTuple):
    """The numbers of one update, for the step panel."""

    old: float  # h(s, a)
    new: float
    chance: float  # π(a|s) before it
    size: float  # α γᵗ
    target: float
    baseline: float


@rule
def ascend(
    h: Array, a: int, size: float, target: float, baseline: float, policy: Policy, chances: Array
) -> Ascent:
    """h ← h + size · δ · ∇ ln π(a), with δ = target − baseline. For softmax, ∇ is 1[a] − π."""
    policy.chance(h, chances)
    old = h[a]
    for b in range(len(h)):
        h[b] += size * (target - baseline) * ((b == a) - chances[b])
    return Ascent(old, h[a], chances[a], size, target, baseline)


def ascent_lines(ascent: Ascent, error: str) -> list[Line]:
    """`error` is the formula for δ."""
    old, new, chance, size, target, baseline = ascent
    show, show_h = number_format(target, baseline), number_format(old, new)
    delta = show(target - baseline)
    less = f"{show(target)} − {operand(show(baseline))} = " * ("−" in error)
    step = f"{rounded(size)} × {operand(delta)} × {rounded(1 - chance)}"
    return [
        Line(f"δ = {error}", less + delta),
        Line("new h = h + αγᵗ · δ · (1 − π(a))", f"{show_h(old)} + {step} = {show_h(new)}"),
    ]
