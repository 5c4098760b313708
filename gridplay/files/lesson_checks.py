"""A lesson's checks, such as `greedy > 18 and finished`. They are compared, never run as code."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.settings import FIELDS

Facts = dict[str, Any]

FACTS = {
    "finished": "the run, or the comparison, has ended",
    "episodes_done": "episodes trained",
    "steps_done": "steps trained",
    "goals_reached": "training episodes that reached the goal",
    "online": "the latest point of the mean return curve",
    "greedy": "the latest greedy score",
    "best_greedy": "the highest greedy score so far",
    "optimum": "the best possible return",
    "top_q": "the highest Q on the map",
    "rewound": "a checkpoint is on screen",
    "games": "episodes finished in Play",
    "wins": "those in which the player reached the goal",
    "losses": "the others",
    "your_return": "the return of the episode just played",
    "agent_return": "the agent's return from the same start",
    **{
        f"{kind}_{arm}": f"a comparison's {kind} return"
        for kind in ("online", "greedy")
        for arm in range(1, 7)
    },
}
OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}


class Term(NamedTuple):
    """A fact or setting by name, plus a number; or with no name, a fixed value."""

    name: str | None
    value: Any

    def of(self, facts: Facts) -> Any:
        if self.name is None:
            return self.value
        known = facts.get(self.name)
        return known + self.value if self.value and known is not None else known


class Check(NamedTuple):
    comparisons: tuple[tuple[Term, str, Term], ...]

    def holds(self, facts: Facts) -> bool:
        """False as long as a fact that it needs is not known."""
        sides = [(a.of(facts), OPERATORS[sign], b.of(facts)) for a, sign, b in self.comparisons]
        return all(a is not None and b is not None and compare(a, b) for a, compare, b in sides)


def parse_check(text: str) -> Check:
    return Check(tuple(_comparison(part) for part in re.split(r"\s+and\s+", text.lower())))


def _comparison(text: str) -> tuple[Term, str, Term]:
    text = text.strip().replace("−", "-").replace("≥", ">=").replace("≤", "<=")
    left, sign, right = [*re.split(rf"({'|'.join(OPERATORS)})", text, maxsplit=1), "!=", "0"][:3]
    field = FIELDS.get(left.strip())
    if field and field.about.low is None and sign in ("=", "==", "!=") and right != "0":
        return Term(field.name, 0), sign, Term(None, field.parse(right))
    return _number(left), sign, _number(right)


def _number(text: str) -> Term:
    found = re.fullmatch(r"([a-z][a-z_0-9]*)?([-+]?\d+\.?\d*)?", text.replace(" ", ""))
    name, number = found.groups() if found else (None, None)
    numeric_setting = name in FIELDS and FIELDS[name].about.low is not None
    if not (name in FACTS or numeric_setting or (number and not name)):
        raise GridplayError(
            f"a check cannot use {text.strip()[:40]!r}; use a number, a setting or a fact such "
            "as greedy, finished or wins."
        )
    return Term(name, float(number or 0))
