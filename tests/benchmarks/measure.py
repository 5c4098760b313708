"""What the benchmarks share: one way to time and one way to print."""

import time

from gridplay.files.maps.map_editing import blank_map
from gridplay.settings.presets import as_asked
from gridplay.training.run import Run
from gridplay.worlds.catalog import defaults, describe_text

TO_THE_END = 10**15
FRESH_SEEDS = range(100, 105)  # the defaults were tuned on seeds below 100


def row(label, value):
    print(f"{label:<66}{value}", flush=True)


def seconds(work, *arguments, repeats=1, clock=time.perf_counter):
    """The shortest of a few goes, as the others only add what else the machine was doing."""
    times = []
    for _ in range(repeats):
        began = clock()
        work(*arguments)
        times.append(clock() - began)
    return min(times)


def timed_run(settings, steps=TO_THE_END):
    """A run, and its processor seconds with scoring and checkpoints but without compiling."""
    run = Run(settings)
    run.agent.warm_up()
    return run, seconds(run.advance, steps, clock=time.process_time)


def open_floor(side, **asked):
    return on_map(blank_map(side, side), asked)


def on_map(text, asked):
    world = describe_text("floor.map", text)
    return as_asked(defaults(world, asked.get("agent", "q"), None, asked), asked)
