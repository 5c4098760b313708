"""`gridplay compare`."""

import math
import threading
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from gridplay.cli import interrupts, output
from gridplay.cli.flags import asked_in, reading_in
from gridplay.cli.targets import check_distinct, check_target, sparing
from gridplay.errors import GridplayError
from gridplay.files.runs.records import write_csv
from gridplay.own.registry import is_code
from gridplay.settings import FIELDS, Settings, field_named
from gridplay.settings.own import FILES, PREFIX
from gridplay.training.command import quoted
from gridplay.training.compare import Arm, ArmResult, Comparison
from gridplay.training.compare_arms import arms_of, parsed
from gridplay.training.figure import Figure, Varied, read_group, read_range, read_varied
from gridplay.training.figure_command import typed_command
from gridplay.training.figure_results import Plotted, scored_as
from gridplay.training.own_code import check_sliders, sliders_of, with_code
from gridplay.worlds.catalog import make_world, settings_for

PICTURES = (".png", ".svg")
ARM_KEYS = (
    *("label", "seeds", "diverged", "average", "average_margin", "final", "final_margin"),
    *("mean_return", "mean_return_margin", "greedy_return", "greedy_margin", "greedy_steps"),
    *("optimum", "gap"),
)


class Plan(NamedTuple):
    figure: Figure
    arms: list[Arm]
    command: str
    inputs: Sequence[Path | str]  # which no output may replace


def compare(options: Namespace) -> int:
    return carry_out(plan_in(options), options)


def plan_in(options: Namespace) -> Plan:
    figure = Figure(
        vary=tuple(map(read_varied, options.vary)),
        groups=tuple(map(read_group, options.arm)),
        y_range=read_range(options.y_range) if options.y_range else None,
        **{n: getattr(options, n) for n in ("seeds", "measure", "steps", "study", "log", "title")},
    )
    return plan_of(options.world, figure, asked_in(options), reading_in(options), options.preset)


def carry_out(plan: Plan, options: Namespace) -> int:
    plotted, stopped = run_plan(plan, options.workers, options.csv, options.plot)
    output.result(report_of(plotted), in_words(plotted), options.json)
    for arm in plotted.results:
        if arm.diverged:
            output.note(f"{arm.label} diverged on {arm.diverged} seed(s), which are left out.")
    for path, write in writers(plotted, options.csv, options.plot, stopped):
        output.write(path, write, options.json)
    return output.INTERRUPTED if stopped else 0


def plan_of(
    world: str, figure: Figure, given: dict[str, Any], reading: dict[str, Any], preset: str | None
) -> Plan:
    """From what was typed. This runs any code that it names."""
    networks = any(name.lower() == "network" for name, _ in figure.vary)
    asked = with_code({"agent": "dqn"} | given if networks else given)
    base = settings_for(world, asked | reading, preset)
    coded = any(is_code(v) for name, values in figure.varied if name in FILES for v in values)

    def named(varied: Varied) -> Varied:
        name, values = varied
        if PREFIX + name in sliders_of(base) or (coded and name not in (*FIELDS, *FILES)):
            return (PREFIX + name if name.isidentifier() else name), values
        return "network" if name.lower() == "network" else field_named(name).name, values

    def loaded(varied: Varied) -> Varied:
        name, values = varied
        return name, [_own(name, v, base) if name in FILES and is_code(v) else v for v in values]

    typed = _each(figure, named)
    for name, _ in typed.vary:
        if name in given or (name in asked and name not in FILES):
            flag = f"--{name}" if name in FILES else field_named(name).flag
            raise GridplayError(f"{flag} and --vary set the same thing; leave out {flag}.")
    for remark in make_world(base).remarks:
        output.note(remark)
    figure = parsed(_each(typed, loaded), base.kind)
    arms = arms_of(base, figure, asked, preset)
    check_sliders([*asked, *dict(figure.varied)], *(arm.settings for arm in arms))
    flags = ({"preset": preset} if preset else {}) | reading | given
    return Plan(figure, arms, _command(world, flags, typed), [world])


def _each(figure: Figure, change: Callable[[Varied], Varied]) -> Figure:
    groups = tuple(g._replace(settings=tuple(map(change, g.settings))) for g in figure.groups)
    return replace(figure, vary=tuple(map(change, figure.vary)), groups=groups)


def _own(role: str, given: Any, base: Settings) -> dict[str, Any]:
    agent = {"agent": base.agent} if role == "network" and base.uses_network else {}
    return with_code({**agent, role: given})


def _command(world: str, flags: Mapping[str, Any], figure: Figure) -> str:
    """Empty where no command line could say it, as for a function that is in no file."""
    values = [*flags.values(), *(value for _, values in figure.varied for value in values)]
    if any(callable(value) or isinstance(value, Mapping) for value in values):
        return ""
    try:
        return typed_command(quoted(world), flags, figure)
    except GridplayError:
        return ""


def run_plan(
    plan: Plan,
    workers: int | None,
    csv: Path | None,
    plot: Path | None,
    signals: Sequence[int] = (),
) -> tuple[Plotted, bool]:
    """Check where the results go, and get them. Also says whether it was interrupted."""
    check_target(csv, [".csv"])
    check_target(plot, PICTURES)
    check_distinct([csv, plot], plan.inputs)
    figure = plan.figure
    comparison = Comparison(plan.arms, figure.seeds, workers, figure.measure, figure.steps)
    with interrupts.deferred(signals) as stop:
        results = _watch(comparison, stop)
    plotted = Plotted(figure, results, comparison.random, scored_as(plan.arms), plan.command)
    return plotted, stop.is_set()


def _watch(comparison: Comparison, stop: threading.Event) -> list[ArmResult]:
    """Show progress until it is done or stopped."""
    with output.progress_bar("Comparing") as show:
        while not (comparison.done or stop.is_set()):
            show(comparison.progress)
            comparison.wait(0.1)
        comparison.cancel()
        comparison.wait(0.5)  # and no longer, as the solver cannot be stopped
    if stop.is_set():
        output.note("Interrupted; these are the seeds that had finished.")
    elif comparison.error:
        raise GridplayError(comparison.error)
    return comparison.results()


def report_of(plotted: Plotted) -> dict[str, Any]:
    random = plotted.random
    return {
        "measure": plotted.results[0].measure.name,
        "random_return": random and random.mean_return,
        "random_steps": random and random.mean_steps,
        "command": plotted.command or None,
        "arms": [
            {key: getattr(arm, key) for key in ARM_KEYS} | {"cut_off": arm.cut_off or None}
            for arm in plotted.results
        ],
    }


def in_words(plotted: Plotted) -> str:
    measure = plotted.results[0].measure
    form = "z.1%" if measure.share else "z.3f" if measure.name == "error" else "z.2f"

    def estimate(mean: float, margin: float) -> str:
        return f"{mean:{form}}" + ("" if math.isnan(margin) else f" ± {margin:{form}}")

    labels = [measure.label * (measure.name != "return"), *(r.label for r in plotted.results)]
    rows = [[label, *row] for label, row in zip(labels, plotted.table(estimate), strict=True)]
    return "\n".join([output.table(rows), *plotted.remarks("{:z.2f}".format)])


def writers(
    plotted: Plotted, csv: Path | None, plot: Path | None, stopped: bool
) -> Iterable[tuple[Path, Callable[[Path], None]]]:
    if csv := sparing(csv, stopped):
        yield csv, lambda path: write_csv(path, *plotted.rows())
    if plot := sparing(plot, stopped):
        from gridplay.app.exports import write_figure

        yield plot, lambda path: write_figure(plotted, path)
