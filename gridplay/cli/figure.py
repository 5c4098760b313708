"""`gridplay figure`: a figure of the gallery, or of any lesson."""

import os
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from gridplay.cli import output
from gridplay.cli.compare import PICTURES, Plan, carry_out
from gridplay.cli.targets import check_distinct, check_target
from gridplay.errors import GridplayError
from gridplay.files.runs.records import write_csv
from gridplay.session.sweep_messages import SweepsView, SweepWish
from gridplay.session.sweeper import courses_of, view_of
from gridplay.teaching.gallery import Exhibit, exhibit_named, gallery
from gridplay.teaching.lessons import read_lesson
from gridplay.training.command import is_built_in
from gridplay.training.compare_arms import arms_of
from gridplay.training.figure_command import figure_command
from gridplay.worlds.catalog import make_world
from gridplay.worlds.finite import FiniteWorld


def figure(options: Namespace) -> int:
    if options.name is None:
        titles = {each.name: each.page.title for each in gallery()}
        words = "\n".join(f"{name:<13}{title}" for name, title in titles.items())
        output.result({"figures": titles}, words, options.json)
        return 0
    shown = exhibit_for(options.name, options.page)
    if shown.page.setup.sweeps:
        return _sweeps(shown, options)
    return carry_out(plan_for(shown, options.seeds), options)


def exhibit_for(name: str, page: int | None) -> Exhibit:
    if not name.lower().endswith(".lesson"):
        if page:
            raise GridplayError("--page is for a lesson file; leave it out.")
        return exhibit_named(name)
    lesson = read_lesson(path := Path(name))
    numbers = [n for n, p in enumerate(lesson.pages, 1) if p.setup.compare or p.setup.sweeps]
    if not numbers or (page and page not in numbers):
        pages = " or ".join(map(str, numbers))
        advice = f"give --page {pages}" if numbers else "add a “compare:” line to one"
        raise GridplayError(f"{path.name} has no such page with a figure; {advice}.")
    return Exhibit("", lesson, (page or numbers[0]) - 1)


def plan_for(shown: Exhibit, seeds: int | None) -> Plan:
    settings, drawn = shown.page.setup.settings, shown.page.setup.compare
    if drawn is None:
        raise GridplayError(f"“{shown.page.title}” is no comparison.")
    drawn = replace(drawn, seeds=drawn.seeds if seeds is None else seeds)
    beside = shown.lesson.folder / settings.world
    file = beside if os.path.isfile(beside) and not is_built_in(settings) else None  # noqa: PTH113
    # A map that is written into a lesson has no name that a command could give.
    named = file or is_built_in(settings) or not settings.source
    command = figure_command(settings, drawn, file) if named else ""
    return Plan(drawn, arms_of(settings, drawn), command, [shown.lesson.path, beside])


def sweeps_of(
    shown: Exhibit, seeds: int | None, csv: Path | None, plot: Path | None
) -> tuple[SweepsView, dict[str, list[float]]]:
    """Boards of values, as in figure 4.1, and each board's values by its number of sweeps."""
    setup, world = shown.page.setup, make_world(shown.page.setup.settings)
    assert setup.solve and isinstance(world, FiniteWorld)
    if seeds is not None:
        raise GridplayError("This figure is exact, and has no seeds; leave out --seeds.")
    check_target(csv, [".csv"])
    check_target(plot, PICTURES)
    check_distinct([csv, plot], [shown.lesson.folder / setup.settings.world])
    wish = SweepWish(setup.solve, figure=setup.sweeps, patience=setup.improve_after)
    sweeps = view_of(*courses_of(world, None, setup.improve_after), wish)
    return sweeps, {
        "limit" if frame.label is None else str(frame.label): frame.values.tolist()
        for frame in sweeps.frames
    }


def write_values(values: dict[str, list[float]], path: Path) -> None:
    rows = [(label, *pair) for label, board in values.items() for pair in enumerate(board)]
    write_csv(path, ("sweeps", "state", "value"), rows)


def _sweeps(shown: Exhibit, options: Namespace) -> int:
    sweeps, values = sweeps_of(shown, options.seeds, options.csv, options.plot)
    width = make_world(sweeps.settings).map_rows(()).shape[1]
    boards = (
        f"sweeps: {label}\n"
        + output.table(np.char.mod("%.1f", np.reshape(v, (-1, width))).tolist())
        for label, v in values.items()
    )
    output.result({"values": values}, "\n\n".join(boards), options.json)
    output.write(options.csv, partial(write_values, values), options.json)
    if options.plot:
        from gridplay.app.exports import write_sweeps

        output.write(options.plot, partial(write_sweeps, sweeps), options.json)
    return 0
