"""A Bellman backup, a sweep and the greedy policy, with their usual mistakes and cases."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gridplay.own.blame import shown
from gridplay.teaching.checks.formula import Formula, called, close, number_from, term
from gridplay.teaching.checks.verdict import Function, MistakeError

# As in Gymnasium's P: the probability, the next state, the reward, and whether it terminates.
Outcomes = list[tuple[float, int, float, bool]]


class Move(NamedTuple):
    outcomes: Outcomes
    values: Sequence[float]
    gamma: float


class World(NamedTuple):
    model: list[list[Outcomes]]
    values: Sequence[float]
    gamma: float


Term = Callable[[float, float, float, float], float]  # of p, r, γ and V(s′)
_TERMS: dict[str, Term] = {
    "": lambda p, r, gamma, v: p * (r + gamma * v),
    "The backup leaves out gamma; it multiplies the next state's value.": (
        lambda p, r, gamma, v: p * (r + v)
    ),
    "The backup discounts the reward too; gamma multiplies only the next state's value.": (
        lambda p, r, gamma, v: p * gamma * (r + v)
    ),
    "The backup leaves out the probabilities; each one weights its outcome.": (
        lambda p, r, gamma, v: r + gamma * v
    ),
    "The backup weights only the next value; the probability weights the reward too.": (
        lambda p, r, gamma, v: r + p * gamma * v
    ),
    "The backup weights only the reward; put brackets round reward + gamma × value.": (
        lambda p, r, gamma, v: p * r + gamma * v
    ),
    "The backup leaves out the reward.": lambda p, r, gamma, v: p * gamma * v,
    "It does not look ahead to the next state's value.": lambda p, r, gamma, v: p * r,
}
_TOTALS: dict[str, Callable[[list[float]], float]] = {
    "": sum,
    "The backup keeps only the last outcome; add each with +=.": lambda terms: terms[-1],
    "The backup stops at the first outcome; return after the loop.": lambda terms: terms[0],
    "The backup divides by the number of outcomes; the probabilities already add up to 1.": (
        lambda terms: sum(terms) / len(terms)
    ),
    "The backup takes the best outcome, but chance picks that; add them up.": max,
}
Ending = Callable[[float, float, bool], tuple[float, float]]  # to the reward and value that count
_ENDINGS: dict[str, Ending] = {
    "": lambda r, v, ended: (r, 0 if ended else v),
    "The backup looks past a terminal step: when terminated, only the reward counts.": (
        lambda r, v, ended: (r, v)
    ),
    "The backup drops a terminal step's reward; only the next value is dropped.": (
        lambda r, v, ended: (0, 0) if ended else (r, v)
    ),
    "terminated is reversed: the next value counts when it is False.": (
        lambda r, v, ended: (r, v if ended else 0)
    ),
}
# Under this one all actions tie, so it would explain any policy.
_UNWRITTEN: dict[str, Term] = {"The backup is always 0; add up the outcomes.": lambda *_: 0}
_BACKUP = _TERMS | _UNWRITTEN, _TOTALS, _ENDINGS
_ILLEGAL: dict[str, float | None] = {
    "": None,
    "An illegal action counts as 0, and so beats negative values; skip an empty list.": 0.0,
}
_BEST: dict[str, Callable[[list[float]], float]] = {
    "": max,
    "It takes the worst action, not the best.": min,
    "Its search for the best starts from 0, so it fails when every backup is negative.": (
        lambda q: max([0, *q])
    ),
    "It keeps the last action's backup, not the best.": lambda q: q[-1],
}
_MEANS: dict[str, Callable[[list[float]], float]] = {
    "It averages the actions, which evaluates the random policy; take the best.": (
        lambda q: sum(q) / len(q)
    ),
    "It adds up the actions; take the best.": sum,
}
_ORDERS = {
    "": "old",
    "It uses values from this same sweep; read only the old ones, and fill in a new array.": "new",
    "It returns the values as they were; give each state its best backup.": "none",
}
_NAMES = {
    "": "action",
    "It returns a place in the list of legal actions, not the action at that place.": "place",
    "It always picks action 0; compare the actions by a backup that works.": "first",
}


def _backup(case: Move, one: Term, total: Any, ending: Ending) -> float:
    counted = ((p, *ending(r, case.values[s], ended)) for p, s, r, ended in case.outcomes)
    return float(total([one(p, r, case.gamma, v) for p, r, v in counted]))


def _q(
    row: list[Outcomes], values: Sequence[float], gamma: float, illegal: float | None, *backup: Any
) -> dict[int, float]:
    q = (_backup(Move(each, values, gamma), *backup) if each else illegal for each in row)
    return {action: value for action, value in enumerate(q) if value is not None}


def _sweep(case: World, order: str, best: Any, *parts: Any) -> list[float]:
    new = list(case.values)
    for state, row in enumerate(case.model if order != "none" else []):
        seen = new if order == "new" else case.values
        new[state] = best(list(_q(row, seen, case.gamma, *parts).values()))
    return new


def _greedy(case: World, name: str, best: Any, *parts: Any) -> list[set[int]]:
    """The actions that will do in each state."""
    policy = []
    for row in case.model:
        q = _q(row, case.values, case.gamma, *parts)
        top = best(list(q.values()))
        found = {i if name == "place" else a for i, a in enumerate(q) if close(q[a], top)}
        policy.append(found if found and name != "first" else {0})
    return policy


def _arguments(case: Move | World) -> dict[str, Any]:
    return case._asdict() | {"values": np.array(case.values, float)}


def _one_for_each(function: Function, case: World, what: str) -> list[Any]:
    result, states = called(function, _arguments(case)), len(case.model)
    if isinstance(result, Mapping) and set(result) == set(range(states)):
        result = [result[state] for state in range(states)]
    items = result.tolist() if isinstance(result, np.ndarray) else result
    if not (
        isinstance(items, list | tuple) and len(items) == states and all(map(np.isscalar, items))
    ):
        raise MistakeError(
            f"It returned {shown(result)}; return one {what} for each of the {states} states."
        )
    return list(items)


def _new_values(sweep: Function, case: World) -> list[float]:
    return [number_from(value) for value in _one_for_each(sweep, case, "value")]


def _actions(greedy_policy: Function, case: World) -> list[int]:
    actions = [number_from(item) for item in _one_for_each(greedy_policy, case, "action")]
    if not all(a.is_integer() and 0 <= a < len(case.model[0]) for a in actions):
        raise MistakeError(
            f"It returned {shown(actions)}; give each state its best action's number (argmax), "
            "not its value (max)."
        )
    return [int(action) for action in actions]


def _sum_of(case: Move) -> str:
    return " + ".join(
        f"{p:g} × "
        + (term(r) if ended else f"({shown(r)} + {case.gamma:g} × {term(case.values[s])})")
        for p, s, r, ended in case.outcomes
    )


def _given(case: Move | World) -> str:
    return f"values = {shown(list(case.values))} and gamma = {case.gamma:g}"


def _both_backups(case: Move, right: float, got: float) -> str:
    return (
        f"With outcomes = {case.outcomes}, {_given(case)}:\n"
        f"The backup is {_sum_of(case)} = {shown(right)}.\nYours gives {shown(got)}."
    )


def _state_explained(case: World, state: int) -> str:
    lines = [f"With {_given(case)}, in state {state}:"]
    for action, outcomes in enumerate(case.model[state]):
        move = Move(outcomes, case.values, case.gamma)
        backup = outcomes and f"{_sum_of(move)} = {shown(FORMULAS['backup'].right(move))}"
        lines.append(f"Action {action} is {backup or 'illegal'}.")
    return "\n".join(lines)


def _both_values(case: World, right: list[float], got: list[float]) -> str:
    state = next(s for s in range(len(got)) if not close(got[s], right[s]))
    both = f"Its new value is {shown(right[state])}, but yours is {shown(got[state])}."
    return f"{_state_explained(case, state)}\n{both}"


def _both_actions(case: World, right: list[set[int]], got: list[int]) -> str:
    state = next(s for s in range(len(got)) if got[s] not in right[s])
    both = f"Action {min(right[state])} is best, but yours picks {got[state]}."
    return f"{_state_explained(case, state)}\n{both}"


def _sure(state: int, reward: float, ended: bool = False) -> Outcomes:
    return [(1.0, state, reward, ended)]


_SLIPPERY = [
    [_sure(0, 1.0), [(0.75, 1, 4.0, False), (0.25, 2, -8.0, False)], _sure(2, -3.0)],
    [_sure(0, 3.0), _sure(2, 0.5), [(0.5, 1, -1.0, False), (0.5, 2, 2.0, False)]],
    [[(0.9, 0, -2.0, False), (0.1, 1, 9.0, False)], _sure(2, -6.0), _sure(1, -4.0)],
]
_PATIENT = [  # a reward now, against more later
    [_sure(0, 3.0), _sure(1, 0.0)],
    [_sure(1, 0.0), _sure(0, 6.0)],
]
_WITH_ENDS = [
    [_sure(1, -1.0), _sure(2, 5.0, True)],
    [[(0.5, 2, -4.0, True), (0.5, 0, 0.0, False)], _sure(1, -1.0)],
    [_sure(2, 0.0, True), _sure(2, 0.0, True)],
]
_WITH_WALLS = [
    [[], _sure(1, -2.0), _sure(2, -1.0)],
    [_sure(0, -1.0), [], []],
    [_sure(0, -7.0), [], [(0.5, 1, -1.0, False), (0.5, 2, -3.0, False)]],
]
_WORLDS = {
    "states": (
        World(_SLIPPERY, (2, 10, -4), 0.5),
        World(_SLIPPERY, (-30, -20, -50), 0.9),
        World(_SLIPPERY, (0, 0, 0), 1.0),
        World(_SLIPPERY, (1, -6, 12), 0.75),
        World(_PATIENT, (0, 10), 0.25),
        World(_PATIENT, (0, 10), 0.5),
    ),
    "terminal": (World(_WITH_ENDS, (1, 4, 20), 0.5), World(_WITH_ENDS, (1, 2, -20), 0.9)),
    "legal": (World(_WITH_WALLS, (-4, -8, -2), 0.5), World(_WITH_WALLS, (30, 10, 20), 0.9)),
}

FORMULAS: dict[str, Formula] = {
    "backup": Formula(
        "backup",
        _backup,
        _BACKUP,
        {
            "sum": (
                Move([(0.75, 1, 4.0, False), (0.25, 2, -8.0, False)], (2, 10, -4), 0.5),
                Move(_sure(2, -1.0), (0, 5, -3), 0.9),
                Move(
                    [(0.5, 0, 0.0, False), (0.3, 0, 1.0, False), (0.2, 1, 7.0, False)], (6, -2), 1.0
                ),
            ),
            "terminal": (
                Move(_sure(1, 10.0, True), (3, 8), 0.9),
                Move([(0.2, 1, -5.0, True), (0.8, 0, 1.0, False)], (4, -9), 0.5),
            ),
        },
        lambda backup, case: number_from(called(backup, _arguments(case))),
        close,
        _both_backups,
    ),
    "sweep": Formula(
        "sweep",
        _sweep,
        (_ORDERS, _BEST | _MEANS, _ILLEGAL, *_BACKUP),
        _WORLDS,
        _new_values,
        lambda got, right: all(map(close, got, right)),
        _both_values,
    ),
    "greedy-policy": Formula(
        "greedy_policy",
        _greedy,
        (_NAMES, _BEST, _ILLEGAL, _TERMS, _TOTALS, _ENDINGS),
        _WORLDS,
        _actions,
        lambda got, right: all(map(set.__contains__, right, got)),
        _both_actions,
    ),
}
