"""`gridplay train`."""

import math
import threading
import time
from argparse import Namespace
from functools import partial
from pathlib import Path

from gridplay.agents.base import Score
from gridplay.cli import interrupts, output, targets
from gridplay.cli.flags import asked_in
from gridplay.cli.resume import resumed_run
from gridplay.cli.scores import score_report
from gridplay.cli.worlds import settings_in
from gridplay.errors import GridplayError
from gridplay.files.atomic import Stamp, same_file, stamp_of
from gridplay.files.limits import reading
from gridplay.files.runs.records import (
    CHECKPOINT_TABLES,
    write_checkpoint_tables,
    write_history_csv,
)
from gridplay.files.saving import FORMATS, formats_for, save_as
from gridplay.files.tables.formats import is_run
from gridplay.settings.own import name_of
from gridplay.training.adjust import followed, longer_run
from gridplay.training.command import command_for, command_to_train_on, is_built_in
from gridplay.training.diagnosis import UNFINISHED, diagnose, optimum_if_quick
from gridplay.training.run import Run
from gridplay.training.scoring import bounded_score, fresh_score
from gridplay.training.slices import slice_sizes

LEAST_SCORED = 1000
# How long the final score may take beside a checkpoint's, for a finished run and a stopped one.
PATIENCE, HURRY = 4, 0.2


def train(options: Namespace) -> int:
    _check_targets(options)
    stamps = {path: stamp_of(path) for path in (options.out, options.history) if path}
    run = resumed_run(options) if options.start else Run(settings_in(options))
    _check_run(run, options)
    for remark in run.world.remarks:
        output.note(remark)
    with interrupts.ending_at_once():
        run.agent.warm_up()

    # Saving is inside too, so that an impatient second Ctrl+C cannot lose the run.
    with interrupts.deferred() as stop:
        began, steps = time.perf_counter(), run.history.steps
        failure = advance(run, stop)
        seconds = time.perf_counter() - began
        if failure and run.history.steps == steps:  # there is nothing new to keep
            raise failure
        kept, score = _best_of(run) if options.best else (run, None)
        path = _save(run, kept, options, stamps)
    with interrupts.ending_at_once():
        score = score or final_score(run)
        _report(run, kept, score, seconds, path, options)
    if run.agent.slowed_by:
        output.note(run.agent.slowed_by)
    if failure:
        raise failure
    if advice := diagnose(run, optimum_if_quick(run)):
        output.note(f"{advice} {_way_on(run, path, options)}" if advice == UNFINISHED else advice)
    return 0 if run.finished else output.INTERRUPTED


def _way_on(run: Run, saved: Path | None, options: Namespace) -> str:
    """The command that trains it on, or that trains it for longer if it has not been kept whole."""
    settings = run.settings
    try:
        if saved and saved.suffix.lower() == ".gridplay" and not options.best:
            return f"To train on:\n  {command_to_train_on(settings, saved)}"
        longer = followed(settings, {"episodes": longer_run(settings)})
        file = None if is_built_in(settings) or not settings.source else Path(options.world or "")
        if options.start is None:
            return f"To train for longer:\n  {command_for(longer, file)}"
    except GridplayError:  # a name that no command can hold
        pass
    return "Train for longer with --episodes."


def _check_targets(options: Namespace) -> None:
    if not (options.world or options.start):
        raise GridplayError("Name a world to train on, as in gridplay train blobs.")
    if options.best and not options.out:
        raise GridplayError("--best says what to save, so give --out FILE too.")
    start, out, others = options.start, options.out, [options.history, options.checkpoints]
    targets.check_target(options.history, [".csv"])
    targets.check_checkpoint_folder(options.checkpoints, [out])
    targets.check_distinct([out, *others], [options.world])
    # A run may replace the file that it went on from, since it holds all that the file did.
    in_place = start and out and same_file(start, out) and out.suffix.lower() == ".gridplay"
    if in_place and options.best:
        raise GridplayError(f"--best would drop the later part of {out}; give --out another name.")
    if in_place:
        with reading(start):
            in_place = is_run(start)
    targets.check_distinct(others if in_place else [out, *others], [start])


def _check_run(run: Run, options: Namespace) -> None:
    tables = options.checkpoints or (
        options.out and options.out.suffix.lower() in FORMATS.keys() - {".gridplay"}
    )
    if tables and run.settings.learns != "q":
        raise GridplayError(
            f"{run.settings.agent} learns no Q-table; keep the run with --out FILE.gridplay."
        )
    targets.check_target(options.out, formats_for(run))
    targets.check_not_world([options.out, options.history], run.settings.source)
    if not (options.best or options.checkpoints):
        return
    needed = math.ceil(sum(array.nbytes for array in run.agent.knowledge().values()) / 1e6)
    if run.settings.checkpoint_memory < needed:
        raise GridplayError(f"To keep checkpoints, raise --checkpoint-memory to {needed} or more.")


def advance(run: Run, stop: threading.Event) -> GridplayError | None:
    sizes, first = slice_sizes(run.settings), run.history.episodes
    with output.progress_bar(run.world.title) as show:
        while not (run.finished or stop.is_set()):
            try:
                run.advance(next(sizes), stop=stop.is_set)
            except GridplayError as failure:
                return failure
            episodes = run.history.episodes
            latest = (
                f", {run.settings.score_name} return {score:.2f}"
                for _, score in run.comparable_scores[-1:]
            )
            detail = f"episode {episodes:,}{''.join(latest)}"
            show((episodes - first) / (run.settings.episodes - first), detail)
    return None


def final_score(run: Run) -> Score:
    episodes = max(LEAST_SCORED, run.settings.score_episodes)
    return bounded_score(run.agent, episodes, patience=PATIENCE if run.finished else HURRY)


def _best_of(run: Run) -> tuple[Run, Score]:
    present = fresh_score(run.agent)
    if better := run.better_checkpoint(present):
        return run.from_checkpoint(better[0]), better[1]
    output.note("On fresh episodes no checkpoint is clearly better, so the last state is kept.")
    return run, present


def _save(run: Run, kept: Run, options: Namespace, stamps: dict[Path, Stamp]) -> Path | None:
    """Write what was asked for. A run that was cut short is kept even without --out."""

    def place_for(path: Path | None) -> Path | None:
        """Only a finished run replaces a file, and only one that nobody has changed meanwhile."""
        return path and targets.sparing(path, not run.finished or stamp_of(path) != stamps[path])

    if not run.finished:
        output.note(f"Stopped after {run.history.episodes:,} episodes.")
    path = place_for(options.out) or (
        None if run.finished else targets.spare_name(run.settings.kind)
    )
    try:
        output.write(path, partial(save_as, kept), options.json)
    except GridplayError as error:
        path = targets.spare_name(run.settings.kind)
        save_as(run, path)
        raise GridplayError(f"{str(error).rstrip('.')} (the run is safe in {path}).") from None
    output.write(place_for(options.history), partial(write_history_csv, run), options.json)
    if folder := options.checkpoints:
        if any(folder.glob(CHECKPOINT_TABLES)):  # another run has filled it meanwhile
            folder = targets.beside(folder.resolve())
        count = write_checkpoint_tables(run, folder)
        output.say(f"Saved {count} checkpoints in {folder}.", options.json)
    return path


def _report(
    run: Run, kept: Run, score: Score, seconds: float, path: Path | None, options: Namespace
) -> None:
    history, (shared, scored) = (
        run.history,
        score_report(kept, score, asked_in(options), not run.finished),
    )
    fields = {
        "world": run.settings.world,
        "agent": name_of(run.settings, "agent"),
        "episodes": history.episodes,
        "steps": history.steps,
        "seconds": seconds,
        "greedy_return": score.mean_return,
        "greedy_episodes": score.episodes,
        **shared,
        "scored_episode": kept.history.episodes,
        "finished": run.finished,
        "out": path and str(path),
    }
    which = "" if kept is run else f"Best checkpoint, episode {kept.history.episodes:,}: "
    words = (
        f"{run.world.title}: {history.episodes:,} episodes, {history.steps:,} steps, "
        f"{seconds:.2f} s.\n{which}{scored}"
    )
    hint = "" if path else "\nTo keep a run, add --out FILE."
    output.result(fields, words + hint, options.json)
