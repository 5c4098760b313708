"""A user's function beside a textbook formula, on chosen arguments."""

import contextlib
import copy
from collections.abc import Callable, Mapping, Sequence
from math import isclose
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gridplay.errors import GridplayError
from gridplay.own.blame import shown
from gridplay.teaching.checks.verdict import (
    Function,
    MistakeError,
    Verdict,
    blamed,
    judged,
    usual_mistakes,
)


class Formula(NamedTuple):
    """A case is a NamedTuple of arguments. Each part maps "" to its right form."""

    function: str
    result: Callable[..., Any]  # of a case and one form of each part
    parts: Sequence[Mapping[str, Any]]
    cases: Mapping[str, Sequence[Any]]
    attempt: Callable[[Function, Any], Any]  # what the user's function makes of a case
    agrees: Callable[[Any, Any], bool]  # whether that is a result
    explain: Callable[[Any, Any, Any], str]  # of the case, the right result and theirs

    def right(self, case: Any) -> Any:
        return self.result(case, *(part[""] for part in self.parts))


def check_formula(function: Function, formula: Formula, kind: str | None = None) -> Verdict:
    """The first case that differs, and the usual mistake that explains it."""
    every = [case for cases in formula.cases.values() for case in cases]

    def check() -> Verdict:
        cases = formula.cases[kind] if kind else every
        for case in cases:
            got, right = formula.attempt(function, case), formula.right(case)
            if not formula.agrees(got, right):
                mistake = _mistake(function, formula, every, case, got)
                return Verdict(False, mistake, formula.explain(case, right, got))
        return Verdict(True, "", f"It agrees with the textbook on all {len(cases)} cases.")

    return judged(check)


def _mistake(function: Function, formula: Formula, every: list[Any], failed: Any, got: Any) -> str:
    """One case fits several mistakes, so the others are looked at too."""
    seen = [(failed, got)]
    for case in every:
        with contextlib.suppress(GridplayError):
            seen.append((case, formula.attempt(function, case)))
    return usual_mistakes(
        formula.parts,
        lambda *parts: all(formula.agrees(x, formula.result(case, *parts)) for case, x in seen),
        lambda *parts: formula.agrees(got, formula.result(failed, *parts)),
    )


def called(function: Function, arguments: Mapping[str, Any]) -> Any:
    """By position, so that parameters may be renamed. It must leave its arrays as they are."""
    given = {
        n: copy.deepcopy(v) if isinstance(v, list | np.ndarray) else v for n, v in arguments.items()
    }
    with blamed({name: value for name, value in arguments.items() if name not in ("rng", "model")}):
        result = function(*given.values())
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and not np.array_equal(value, given[name]):
            raise MistakeError(f"It changes {name}, which is its caller's; work on a copy.")
    return result


def number_from(result: Any) -> float:
    if isinstance(result, np.ndarray) and result.ndim == 0:
        result = result.item()
    if not isinstance(result, Real):
        fix = "every path through it needs a return" if result is None else "return one number"
        raise MistakeError(f"It returned {shown(result)}; {fix}.")
    return float(result)


def close(a: float, b: float) -> bool:
    """Loose enough for another algebraic form, even in 32-bit floats."""
    return isclose(a, b, rel_tol=2e-6, abs_tol=1e-7)


def term(number: float) -> str:
    return f"({shown(number)})" if number < 0 else shown(number)
