"""A lesson's checks, such as `greedy > 18 and finished`. They are compared, never run as code."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.settings import FIELDS
from gridplay.training.figure_results import Plotted

Facts = dict[str, Any]

# docs/lessons.md says what each fact means, and app/lesson_progress.py works them out.
RUN_FACTS = (
    *("finished", "episodes_done", "steps_done", "goals_reached", "rewound"),
    *("online", "greedy", "best_greedy", "optimum", "top_q", "state_value", "best_advantage"),
    *("games", "wins", "losses", "your_return", "agent_return"),
    *("sweeps_done", "largest_change", "improvements"),
)
LINE_FACTS = ("online", "greedy", "average", "final", "lowest", "highest")
OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
# A number that an explanation quotes from the run, as in {greedy}.
QUOTED = re.compile(r"\{(\w+)\}")

_TYPESET = str.maketrans({"−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!="})
_TERM = re.compile(r"(?P<name>[a-z][a-z_0-9]*)?(?P<number>[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?)?")


class Term(NamedTuple):
    """A fact or setting by name, plus a number; or with no name, a fixed value."""

    name: str | None
    value: Any = 0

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


def number_names(arms: int) -> set[str]:
    """The facts and numeric settings of a page that draws this many lines, or none."""
    settings = {name for name, field in FIELDS.items() if field.about.low is not None}
    by_arm = {f"{kind}_{arm + 1}" for kind in LINE_FACTS for arm in range(arms)}
    return {*RUN_FACTS, *settings, *by_arm}


def figure_facts(plotted: Plotted) -> Facts:
    """Those of a finished comparison, for each of its lines. A share is in per cent."""
    facts: Facts = {"finished": True}
    for number, line in enumerate(plotted.figure.lines(), 1):
        arm, y = plotted.results[line.arms[0]], plotted.points(line)[1]
        known = {"lowest": min(y, default=None), "highest": max(y, default=None)}
        if not plotted.figure.study:
            known |= {"average": arm.average, "final": arm.final}
            known |= {"online": arm.mean_return, "greedy": arm.greedy_return}
        scale = {name: 100 for name in LINE_FACTS[2:] if arm.measure.share}
        facts |= {f"{n}_{number}": v and float(v) * scale.get(n, 1) for n, v in known.items()}
    return facts


def parse_check(text: str, arms: int = 0) -> Check:
    plain = " ".join(text.lower().translate(_TYPESET).split())
    return Check(tuple(_comparison(part, number_names(arms)) for part in plain.split(" and ")))


def check_quotes(text: str, arms: int) -> None:
    for name in QUOTED.findall(text):
        if name.lower() not in number_names(arms):
            raise GridplayError(
                f"this page has no number called {name[:40]!r}; quote a fact such as {{greedy}}."
            )


def _comparison(text: str, names: set[str]) -> tuple[Term, str, Term]:
    left, *rest = re.split(f"({'|'.join(OPERATORS)})", text, maxsplit=1)
    field = FIELDS.get(_joined(left))
    if field and field.type is bool and not rest:
        return Term(field.name), "=", Term(None, True)
    sign, right = rest or ("!=", "0")  # a name alone asks whether it is so
    if field and field.name not in names and rest and sign in ("=", "==", "!="):
        return Term(field.name), sign, Term(None, field.parse(right.strip()))
    return _number(left, names), sign, _number(right, names)


def _joined(text: str) -> str:
    """`step-limit` and `step limit` are `step_limit`."""
    return re.sub(r"(?<=[a-z])[- ](?=[a-z])", "_", text).replace(" ", "")


def _number(text: str, names: set[str]) -> Term:
    found = _TERM.fullmatch(_joined(text)) if len(text) < 100 else None
    if not found or not (found["name"] in names if found["name"] else found["number"]):
        raise GridplayError(
            f"a check on this page cannot use {text.strip()[:40]!r}; use a number such as 0.5, "
            "a setting, or a fact such as greedy, finished or wins."
        )
    return Term(found["name"], float(found["number"] or 0))
