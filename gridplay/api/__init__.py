"""gridplay from Python. Each call gives the same numbers as the command of the same name."""

import os
import signal
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from gridplay.api.results import ComparisonResult, PathLike, Solution, TrainedRun
from gridplay.cli import interrupts, output, targets
from gridplay.cli.compare import arms_of, varied, watch
from gridplay.cli.solve import solved
from gridplay.cli.train import advance
from gridplay.cli.worlds import settings_of
from gridplay.errors import Diverged, GridplayError
from gridplay.files.opening import open_run
from gridplay.own.registry import is_code
from gridplay.settings import FIELDS, field_named
from gridplay.settings.own import FILES, PREFIX
from gridplay.training.compare import Comparison
from gridplay.training.diagnosis import diagnose
from gridplay.training.run import Run
from gridplay.worlds.catalog import make_world


def train(world: PathLike, *, preset: str | None = None, **settings: Any) -> TrainedRun:
    """Train an agent, as in `train("cliff", agent="sarsa", episodes=500)`.

    An interrupt stops it and gives the run so far, whose `finished` is False.
    """
    run = Run(settings_of(os.fspath(world), *_asked(settings), preset))
    run.agent.warm_up()
    with interrupts.deferred([signal.SIGINT]) as stop:
        diverged = advance(run, stop)
    if diverged and not isinstance(diverged, Diverged):
        raise diverged
    stopped = stop.is_set() and f"Stopped after {run.history.episodes:,} episodes."
    for remark in filter(
        None, (*run.world.remarks, run.agent.slowed_by, diverged or stopped or diagnose(run))
    ):
        output.note(str(remark))
    return TrainedRun(run)


def solve(
    world: PathLike,
    *,
    policy: PathLike | Callable[..., Any] | None = None,
    method: str | None = None,
    preset: str | None = None,
    **settings: Any,
) -> Solution:
    """Work out a world's exact values, or a policy's: `solve("small-grid", policy="random")`."""
    name, (asked, reading) = os.fspath(world), _asked(settings)
    made = make_world(settings_of(name, asked, reading, preset))
    return Solution(made, *solved(made, name, reading, policy, method))


def compare(
    world: PathLike,
    vary: str | Mapping[str, Iterable[Any]],
    *,
    seeds: int = 10,
    workers: int | None = None,
    preset: str | None = None,
    csv: PathLike | None = None,
    plot: PathLike | None = None,
    **settings: Any,
) -> ComparisonResult:
    """Vary one setting over many seeds: `vary={"agent": ["q", "sarsa"]}` or `"agent=q,sarsa"`.

    An interrupt stops it and gives the seeds that have finished.
    """
    if not isinstance(vary, str) and not (isinstance(vary, Mapping) and len(vary) == 1):
        raise GridplayError('vary takes one setting and its values, as in {"alpha": [0.1, 0.5]}.')
    ((name, values),) = [varied(vary)] if isinstance(vary, str) else vary.items()
    arms = arms_of(os.fspath(world), name, list(values), *_asked(settings), preset)
    sheet, picture = (None if path is None else Path(path) for path in (csv, plot))
    targets.check_target(sheet, [".csv"])
    targets.check_target(picture, [".png"])
    targets.check_distinct([sheet, picture], [os.fspath(world)])
    with interrupts.deferred([signal.SIGINT]) as stop:
        result = ComparisonResult(watch(Comparison(arms, seeds, workers), stop))
    for path, write in ((sheet, result.save), (picture, result.plot)):
        if path := targets.sparing(path, stop.is_set()):
            write(path)
    return result


def load(path: PathLike, world: PathLike | None = None, **settings: Any) -> TrainedRun:
    """Open a run, a Q-table or a network. `world` and `settings` say what its file leaves open."""
    opened = open_run(Path(path), None if world is None else os.fspath(world), settings)
    if opened.assumed:
        output.note(opened.how)
    return TrainedRun(opened.run)


def _asked(given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings, and what says how to read the world's file."""
    asked = dict(given)
    reading: dict[str, Any] = {
        name: asked.pop(name) for name in ("as_", "symbols") if name in asked
    }
    own = {PREFIX + name: value for name, value in asked.pop("set", {}).items()}
    has_code = "network" in asked or any(is_code(asked.get(role)) for role in FILES)
    for name, value in asked.items():
        known = name in FILES or name in FIELDS or not has_code
        own[name if name in FILES else field_named(name).name if known else PREFIX + name] = value
    return own, reading
