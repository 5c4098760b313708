"""A bandit's estimates and UCB, the usual mistakes in each, and cases that show them."""

from collections.abc import Callable
from math import inf, log, log2, log10, sqrt
from typing import NamedTuple

import numpy as np

from gridplay.own.blame import listed, shown
from gridplay.teaching.checks.chance import count_actions
from gridplay.teaching.checks.formula import Formula, called, close, number_from, term
from gridplay.teaching.checks.verdict import SEED, Function

DRAWS = 40


class Average(NamedTuple):
    estimate: float
    reward: float
    pulls: int  # this one included


class Step(NamedTuple):
    estimate: float
    reward: float
    alpha: float


Move = Callable[[float, float, float], float]  # of the estimate, the reward and the step size
_MOVES: dict[str, Move] = {
    "": lambda q, r, size: q + size * (r - q),
    "It returns the estimate as it was; move it towards the reward.": lambda q, r, size: q,
    "It returns the reward alone, and forgets the earlier ones.": lambda q, r, size: r,
    "It adds a share of the reward; add a share of the error, reward − estimate.": (
        lambda q, r, size: q + size * r
    ),
    "The error is reversed; it is reward − estimate.": lambda q, r, size: q + size * (q - r),
    "It returns only the change; add that to the estimate.": lambda q, r, size: size * (r - q),
    "It scales the old estimate too; only the error is scaled.": lambda q, r, size: size * (q + r),
    "Brackets are missing: the step size scales all of reward − estimate.": (
        lambda q, r, size: size * r
    ),
    "The weights are swapped: the step size is the new reward's share.": (
        lambda q, r, size: r + size * (q - r)
    ),
    "It divides with //, which rounds down; use /.": lambda q, r, size: q + (r - q) // (1 / size),
}
_SHARES: dict[str, Callable[[int], float]] = {
    "": lambda pulls: 1 / pulls,
    "It divides by pulls + 1, but pulls already counts this one.": lambda pulls: 1 / (pulls + 1),
    "It divides by pulls − 1; the mean is of all the pulls, this one included.": (
        lambda pulls: 1 / max(pulls - 1, 1)
    ),
    "It averages the estimate with the reward; the reward's share is 1 / pulls.": lambda _: 0.5,
    "It multiplies by pulls; divide by it.": float,
}
_ALPHAS: dict[str, Callable[[float], float]] = {
    "": lambda alpha: alpha,
    "It ignores the alpha that it is given; do not use a fixed value.": lambda _: 0.1,
    "It divides by alpha; multiply by it.": lambda alpha: 1 / alpha,
}


def _estimate(function: Function, case: Average | Step) -> float:
    return number_from(called(function, case._asdict()))


def _both_sums(case: Average | Step, right: float, got: float) -> str:
    error = f"({shown(case.reward)} − {term(case.estimate)})"
    step = f"{error} / {case.pulls}" if isinstance(case, Average) else f"{case.alpha:g} × {error}"
    return (
        f"With {listed(case._asdict())}:\n"
        f"The new estimate is {shown(case.estimate)} + {step} = {shown(right)}.\n"
        f"Yours gives {shown(got)}."
    )


class Arms(NamedTuple):
    q_values: tuple[float, ...]
    counts: tuple[int, ...]
    c: float


Bonus = Callable[[float, int, int], float]  # of c, all the pulls and this arm's
_BONUSES: dict[str, Bonus] = {
    "": lambda c, t, n: c * sqrt(log(t) / n),
    "It adds no bonus, so it is only greedy.": lambda c, t, n: 0,
    "It ignores the c that it is given.": lambda c, t, n: 2 * sqrt(log(t) / n),
    "The bonus is not multiplied by c.": lambda c, t, n: sqrt(log(t) / n),
    "c is inside the square root; it multiplies the root.": lambda c, t, n: sqrt(c * log(t) / n),
    "The bonus has no square root.": lambda c, t, n: c * log(t) / n,
    "The bonus uses t, not its logarithm.": lambda c, t, n: c * sqrt(t / n),
    "It takes log10; ln is np.log.": lambda c, t, n: c * sqrt(log10(t) / n),
    "It takes log2; ln is np.log.": lambda c, t, n: c * sqrt(log2(t) / n),
    "It has UCB1's extra 2 under the root; here c stands for that.": (
        lambda c, t, n: c * sqrt(2 * log(t) / n)
    ),
    "N is outside the square root; it is sqrt(ln t / N).": lambda c, t, n: c * sqrt(log(t)) / n,
    "It takes ln(t / N); only t is inside the logarithm.": lambda c, t, n: c * sqrt(log(t / n)),
    "t and N are swapped: t is all the pulls, and N is this arm's.": (
        lambda c, t, n: c * sqrt(log(n) / t)
    ),
    "It subtracts the bonus; add it, so that uncertain arms are tried.": (
        lambda c, t, n: -c * sqrt(log(t) / n)
    ),
    "It adds 1 to every count, which changes the bonus; take untried arms first instead.": (
        lambda c, t, n: c * sqrt(log(t) / (n + 1))
    ),
}
Untried = Callable[[float, float], float]  # of Q and the bonus of one pull
_UNTRIED: dict[str, Untried] = {
    "": lambda q, bonus: inf,
    "It passes over an untried arm; an arm whose count is 0 comes before all others.": (
        lambda q, bonus: q + bonus
    ),
    "A tiny N does not put an untried arm first while ln t is 0; test for a count of 0.": (
        lambda q, bonus: q + 1000 * bonus
    ),
    "An untried arm gets no bonus; it comes before all others.": lambda q, bonus: q,
    "It never takes an untried arm; those come before all others.": lambda q, bonus: -inf,
}


def _bounds(case: Arms, bonus: Bonus, untried: Untried) -> list[float]:
    t = max(sum(case.counts), 1)
    return [
        q + bonus(case.c, t, n) if n else untried(q, bonus(case.c, t, 1))
        for q, n in zip(case.q_values, case.counts, strict=True)
    ]


def _best_arms(case: Arms, bonus: Bonus, untried: Untried, chooses: bool) -> set[int]:
    bounds = _bounds(case, bonus, untried) if chooses else [0.0]
    return {arm for arm, bound in enumerate(bounds) if bound == max(bounds)}


def _arms_taken(ucb: Function, case: Arms) -> set[int]:
    q_values, rng = np.array(case.q_values, float), np.random.default_rng(SEED)
    given = {"q_values": q_values, "rng": rng, "counts": np.array(case.counts), "c": case.c}
    taken = count_actions(lambda: called(ucb, given), len(q_values), DRAWS, case._asdict())
    return set(np.flatnonzero(taken).tolist())


def _both_arms(case: Arms, right: set[int], got: set[int]) -> str:
    facts = {"q_values": list(case.q_values), "counts": list(case.counts), "c": case.c}
    bounds = shown([round(bound, 3) for bound in _bounds(case, _BONUSES[""], _UNTRIED[""])])
    why = "Untried arms come first" if 0 in case.counts else f"The bounds are {bounds}"
    return (
        f"With {listed(facts)}:\n{why}, so UCB takes arm {' or '.join(map(str, sorted(right)))}.\n"
        f"Yours took arm {min(got - right)}."
    )


def _either_side(q: float, counts: tuple[int, int], c: float, *further: float) -> list[Arms]:
    """The less tried arm's bonus just makes up for its lower Q, and then just fails to.

    The margin lets t be the pulls so far or, as in the book, one more. `further` shares of the
    bonus tell one wrong formula from another.
    """
    few, many = (_BONUSES[""](c, sum(counts) + 60, n) for n in counts)
    return [
        Arms((q - 30, q, round(q - (few - many) * share, 3)), (60, *counts[::-1]), c)
        for share in (0.97, 1.03, *further)
    ]


FORMULAS = {
    "sample-average": Formula(
        "sample_average",
        lambda case, move, share: move(case.estimate, case.reward, share(case.pulls)),
        (_MOVES, _SHARES),
        {
            "pulls": (
                Average(2.0, 5.0, 4),
                Average(5.0, -1.5, 1),
                Average(-0.4, -3.0, 10),
                Average(1.0, 0.0, 1000),
            )
        },
        _estimate,
        close,
        _both_sums,
    ),
    "constant-step": Formula(
        "constant_step",
        lambda case, move, size: move(case.estimate, case.reward, size(case.alpha)),
        (_MOVES, _ALPHAS),
        {
            "steps": (
                Step(2.0, 7.0, 0.25),
                Step(-1.0, -4.0, 0.1),
                Step(5.0, 0.5, 1.0),
                Step(0.3, 0.0, 0.01),
            )
        },
        _estimate,
        close,
        _both_sums,
    ),
    "ucb": Formula(
        "ucb",
        _best_arms,
        (_BONUSES, _UNTRIED, {"": True, "It always returns arm 0.": False}),
        {
            "bonus": (
                *_either_side(1.0, (2, 40), 2.0, -0.3, 0.3, 0.58, 0.8, 1.3, 1.7),
                *_either_side(-3.0, (9, 900), 0.5),
                *_either_side(0.5, (1, 4), 5.0),
                *_either_side(4.0, (300, 5000), 1.5),
                Arms((0.2, 0.9, 0.5), (1, 50, 3), 0.0),
            ),
            "untried": (
                Arms((9.0, 0.0, 4.0), (3, 0, 5), 2.0),
                Arms((0.5, 0.4, 0.0, 0.3), (20, 9, 0, 7), 2.0),
                Arms((60.0, -50.0, 0.0, 0.0), (1, 1, 0, 0), 0.5),
                Arms((3.0, 0.0), (1, 0), 2.0),
                Arms((0.0, 0.0, 0.0), (0, 0, 0), 2.0),
            ),
        },
        _arms_taken,
        set.issubset,
        _both_arms,
    ),
}
