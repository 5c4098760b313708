"""gridplay from Python. Each call gives the same numbers as the command of the same name."""

import os
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from gridplay.api.results import Boards, ComparisonResult, PathLike, Solution, TrainedRun
from gridplay.cli import interrupts, output
from gridplay.cli.compare import Plan, plan_of, run_plan, writers
from gridplay.cli.figure import exhibit_for, plan_for, sweeps_of
from gridplay.cli.solve import solved
from gridplay.cli.train import advance
from gridplay.cli.worlds import settings_of
from gridplay.errors import Diverged, GridplayError
from gridplay.files.opening import open_run
from gridplay.own.registry import is_code
from gridplay.settings import FIELDS, field_named
from gridplay.settings.own import FILES, PREFIX
from gridplay.training.adjust import longer_run
from gridplay.training.diagnosis import UNFINISHED, diagnose, optimum_if_quick
from gridplay.training.figure import (
    LOG_AXES,
    Figure,
    Group,
    Varied,
    read_group,
    read_range,
    read_varied,
)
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
    if (advice := diverged or stopped or diagnose(run, optimum_if_quick(run))) == UNFINISHED:
        advice = f"{advice} Try episodes={longer_run(run.settings)}."
    for remark in filter(None, (*run.world.remarks, run.agent.slowed_by, advice)):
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
    vary: str | Sequence[str] | Mapping[str, Iterable[Any]] = (),
    *,
    arm: str | Sequence[str] | Mapping[str, Mapping[str, Any]] = (),
    measure: str | None = None,
    steps: int | None = None,
    study: bool = False,
    log: str = "",
    y_range: str | Sequence[float] | None = None,
    title: str = "",
    seeds: int = 10,
    workers: int | None = None,
    preset: str | None = None,
    csv: PathLike | None = None,
    plot: PathLike | None = None,
    **settings: Any,
) -> ComparisonResult:
    """Vary one or two settings over many seeds: `{"agent": ["q", "sarsa"]}` or `"agent=q,sarsa"`.

    Arms may differ in several: `arm={"Careful": {"agent": "sarsa", "epsilon": 0.05}, ...}`.
    An interrupt stops it and gives the seeds that have finished.
    """
    if log not in ("", *LOG_AXES):
        raise GridplayError(f"log must be one of {', '.join(LOG_AXES)}.")
    varied = _settings(vary) if isinstance(vary, Mapping) else map(read_varied, _texts(vary))
    if isinstance(arm, Mapping):
        groups = [Group(str(label), _settings(own)) for label, own in arm.items()]
    else:
        groups = [read_group(text) for text in _texts(arm)]
    ends = None if y_range is None else read_range(y_range)
    drawn = Figure(tuple(varied), tuple(groups), seeds, measure, steps, study, log, ends, title)
    plan = plan_of(os.fspath(world), drawn, *_asked(settings), preset)
    return _compared(plan, workers, csv, plot)


def figure(
    name: PathLike,
    *,
    page: int | None = None,
    seeds: int | None = None,
    workers: int | None = None,
    csv: PathLike | None = None,
    plot: PathLike | None = None,
) -> ComparisonResult | Boards:
    """Make a figure of the gallery, as in `figure("2.2")`, or of a lesson file."""
    shown = exhibit_for(str(name), page)
    if not shown.page.setup.sweeps:
        return _compared(plan_for(shown, seeds), workers, csv, plot)
    sheet, picture = (None if path is None else Path(path) for path in (csv, plot))
    boards = Boards(*sweeps_of(shown, seeds, sheet, picture))
    for path, write in ((sheet, boards.save), (picture, boards.plot)):
        if path:
            write(path)
    return boards


def _compared(plan: Plan, workers: int | None, *files: PathLike | None) -> ComparisonResult:
    csv, plot = (None if path is None else Path(path) for path in files)
    plotted, stopped = run_plan(plan, workers, csv, plot, [signal.SIGINT])
    for path, write in writers(plotted, csv, plot, stopped):
        write(path)
    return ComparisonResult(plotted)


def _texts(given: Any) -> Sequence[str]:
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise GridplayError('Give settings and their values, as in {"alpha": [0.1, 0.5]}.')
    return texts


def _settings(given: Any) -> tuple[Varied, ...]:
    if not isinstance(given, Mapping):
        raise GridplayError('An arm is a label and its settings, as in {"Slow": {"alpha": 0.1}}.')
    return tuple(
        (name, list(v) if isinstance(v, Iterable) and not isinstance(v, str) else [v])
        for name, v in given.items()
    )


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
