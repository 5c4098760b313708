"""`gridplay solve`."""

import os
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gridplay.agents.own_chances import counted_chances
from gridplay.arrays import Array
from gridplay.cli import output
from gridplay.cli.flags import asked_in, reading_in
from gridplay.cli.readings import showing_readings
from gridplay.cli.worlds import settings_of
from gridplay.errors import GridplayError
from gridplay.files.opening import open_run
from gridplay.files.saving import policy_of
from gridplay.own.registry import asked, is_code
from gridplay.settings import changed
from gridplay.solving import finite_model, fixed_policy
from gridplay.solving.answer import Answer
from gridplay.solving.policy_evaluation import random_policy
from gridplay.solving.solver import first_answer, report_of, solution_report
from gridplay.training.own_code import with_code
from gridplay.worlds.base import World
from gridplay.worlds.catalog import make_world
from gridplay.worlds.finite import FiniteWorld

WIDEST_GRID = 30
METHODS = ("value-iteration", "policy-iteration")


def solve(options: Namespace) -> None:
    reading = reading_in(options)
    world = make_world(settings_of(options.world, asked_in(options), reading, options.preset))
    for remark in world.remarks:
        output.note(remark)
    _, report = solved(world, options.world, reading, options.policy, options.method)
    about = "about " if report["approximate"] else ""
    value = report["start_value"]
    start = "not known" if value is None else f"{about}{value:z.6g}"
    under = " under this policy" * (report["method"] == "policy-evaluation")
    lines = [f"{world.title}, gamma {report['gamma']:g}: the start's value{under} is {start}."]
    if (count := report.get("improvements")) is not None:
        lines += [f"The policy was stable after {count} improvement{'s' * (count != 1)}."]
    if "best_chances" in report:
        chances = zip(world.actions, report["best_chances"], strict=True)
        lines += ["The best policy goes " + " and ".join(f"{a} {p:.1%}" for a, p in chances) + "."]
    elif "q" in report:
        lines += ["Values:", _grid(report["values"])] * bool(under)
        columns = f"for each action ({', '.join(world.actions)})"
        columns = "to each column's" if world.settings.kind == "matrix" else columns
        lines += [f"Q, from each row's state {columns}:", _grid(report["q"])]
    elif "values" in report:
        lines += ["Values:", _grid(report["values"])]
    output.result(report, "\n".join(lines), options.json)


def solved(
    world: World, name: str, reading: Mapping[str, Any], policy: Any, method: str | None
) -> tuple[Answer, dict[str, Any]]:
    """The answer and its report. `name` and `reading` are how the user gave the world."""
    if method not in (None, *METHODS):
        raise GridplayError(f"method must be {' or '.join(METHODS)}, not {str(method)[:40]!r}.")
    if policy is None and method != "policy-iteration":
        return first_answer(world), solution_report(world)
    if method == "value-iteration":
        raise GridplayError(
            "Value iteration takes no policy; leave out the method to evaluate the policy, "
            "or use policy-iteration to improve it."
        )
    if not isinstance(world, FiniteWorld):
        raise GridplayError(
            "Policies are evaluated only in worlds whose rules are a table, such as maps, "
            f"and {world.title} is not one."
        )
    chances, counted = (None, False) if policy is None else _policy(world, name, reading, policy)
    if method or chances is None:
        answer, more = fixed_policy.iterated(world, chances)
        return answer, report_of(world, answer, "policy-iteration") | more
    answer, more = fixed_policy.evaluated(world, chances)
    if endless := int((np.isnan(answer.values).ravel() & world.habitable).sum()):
        output.note(f"From {endless:,} state(s) this policy may never end, so they have no value.")
    return answer, report_of(world, answer, "policy-evaluation") | more | {"approximate": counted}


def _policy(
    world: FiniteWorld, name: str, reading: Mapping[str, Any], given: Any
) -> tuple[Array, bool]:
    """Its chances, and whether they are only estimates."""
    if isinstance(given, str) and given.lower() == "random":
        return random_policy(finite_model.model_of(world)), False
    if not (callable(given) or isinstance(given, str | os.PathLike)):
        raise GridplayError('policy takes "random", the path of a file, or a choose function.')
    if callable(given) or is_code(os.fspath(given)):
        return _of_code(world, given)
    if not os.path.exists(given):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise GridplayError(
            f"There is no policy or file called {os.fspath(given)[-80:]!r}; "
            "give random, a saved run, a Q-table or a .py file."
        )
    return _of_file(world, name, reading, Path(given)), False


def _of_file(world: FiniteWorld, name: str, reading: Mapping[str, Any], path: Path) -> Array:
    with showing_readings():
        opened = open_run(path, name, reading)
    policy, theirs = policy_of(opened.run.agent), opened.run.world
    if policy.shape != (world.rows, len(world.actions)) or not isinstance(theirs, FiniteWorld):
        raise GridplayError(f"{path.name} is for a world of another size; give that world.")
    own = opened.run.settings.learns != "q"
    used = "own policy is used" if own else "greedy policy is used, with ties shared equally"
    output.note(f"{opened.how} Its {used}.")
    if not all(map(np.array_equal, finite_model.model_of(theirs), finite_model.model_of(world))):
        output.note(
            f"{path.name} has rules other than these, such as another --slip or --seed; "
            "the values are for the world as you gave it."
        )
    return policy


def _of_code(world: FiniteWorld, given: Any) -> tuple[Array, bool]:
    """A `choose` sees only Q-values, so it is shown the optimal ones."""
    values = with_code({"policy": given})
    code = asked(values["policy_file"])
    if not code or not code.has("choose") or code.calls["choose"].asks("counts"):
        raise GridplayError("A fixed policy is a choose that does not ask for counts.")
    # Its own defaults count, and not the start of a schedule that was made for training.
    own = code.defaults("choose", "epsilon", "temperature")
    settings = changed(world.settings, values | own)
    chances, calls = counted_chances(settings, finite_model.optimal_q(world))
    output.note(f"Its chances were counted over {calls:,} calls a state, on the optimal Q-values.")
    return chances, bool((chances.max(axis=1) < 1).any())


def _grid(rows: list[list[float | None]]) -> str:
    if len(rows[0]) > WIDEST_GRID:
        return "too wide to show; --json has them all."
    largest = max((abs(x) for row in rows for x in row if x is not None), default=0)
    places = 3 if largest < 10 else 1
    return output.table([["." if x is None else f"{x:z.{places}f}" for x in row] for row in rows])
