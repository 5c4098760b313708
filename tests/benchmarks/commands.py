"""The same jobs through the Python API, the command line and the executable, if it is built."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import gridplay
from gridplay.app.exports import write_movie
from gridplay.files.opening import open_run
from gridplay.files.saving import save_as
from gridplay.solving.solver import best_return
from gridplay.training.compare_arms import arms_for
from gridplay.worlds.catalog import make_world, settings_for
from tests.benchmarks.compare import compared
from tests.benchmarks.measure import row, seconds, timed_run
from tests.files.making import blob_dict, pickled

EXECUTABLE = Path(__file__).parents[2] / "dist" / "gridplay" / "gridplay"
ACTS = 20_000


def jobs(folder):
    """Each job's command, and what does the same in Python. Later ones use the first's run."""
    saved, movie, table = folder / "car.gridplay", folder / "car.gif", folder / "blobs.npy"
    tutorial, theirs = settings_for("mountain-car", {}, "tutorial"), pickled(folder, blob_dict(10))
    arms = arms_for(settings_for("cliff"), "agent", ["q", "sarsa"])
    bins = arms_for(tutorial, "bins", [20, 40])
    return {
        "train and save the MountainCar tutorial": (
            ["train", "mountain-car", "--preset", "tutorial", "--out", saved],
            lambda: save_as(timed_run(tutorial)[0], saved),
        ),
        "load it and play 1,000 episodes": (
            ["evaluate", saved, "--episodes", "1000"],
            lambda: open_run(saved).run.score(1000),
        ),
        "film it": (
            ["movie", saved, movie],
            lambda: write_movie(open_run(saved).run, movie, "learning"),
        ),
        "import a size-10 blob pickle": (
            ["convert", theirs, table],
            lambda: save_as(open_run(theirs).run, table),
        ),
        "solve frozen-lake-8x8": (
            ["solve", "frozen-lake-8x8"],
            lambda: best_return(make_world(settings_for("frozen-lake-8x8"))),
        ),
        "compare q and sarsa on the cliff, 20 seeds": (
            ["compare", "cliff", "--vary", "agent=q,sarsa", "--seeds", "20"],
            lambda: compared(arms, 20, None),
        ),
        "compare 20 and 40 bins, 10 seeds (target 3 s)": (
            ["compare", "mountain-car", "--preset", "tutorial", "--vary", "bins=20,40"],
            lambda: compared(bins, 10, None),
        ),
        "train tile-coded SARSA": (
            ["train", "mountain-car", "--agent", "tile-sarsa"],
            lambda: gridplay.train("mountain-car", agent="tile-sarsa").greedy_return,
        ),
        "train REINFORCE in the short corridor": (
            ["train", "short-corridor"],
            lambda: gridplay.train("short-corridor").greedy_return,
        ),
        "policy iteration on frozen-lake-8x8": (
            ["solve", "frozen-lake-8x8", "--method", "policy-iteration"],
            lambda: gridplay.solve("frozen-lake-8x8", method="policy-iteration"),
        ),
        **{
            f"figure {number} as an SVG": (
                ["figure", number, "--plot", folder / "figure.svg"],
                partial(gridplay.figure, number, plot=folder / "figure.svg"),
            )
            for number in ("2.2", "7.2")
        },
        "--help (target 0.3 s)": (["--help"], None),
    }


def call(command, cache=None):
    environment = os.environ | ({"GRIDPLAY_CACHE": cache} if cache else {})
    subprocess.run(command, check=True, capture_output=True, env=environment)


def columns(times):
    return "".join(f"{'':>12}" if time is None else f"{time:12.3f}" for time in times)


def first_launch(program):
    with tempfile.TemporaryDirectory() as cache:
        return seconds(call, [*program, "train", "blobs", "--episodes", "1"], cache)


def using_an_agent(path):
    program = f"import gridplay; gridplay.load({str(path)!r}).act((-0.5, 0))"
    whole = seconds(call, [sys.executable, "-c", program], repeats=2)
    agent = gridplay.load(path)
    each = seconds(lambda: [agent.act((-0.5, 0.01)) for _ in range(ACTS)]) / ACTS
    row("A script that calls gridplay.load and act", f"{whole:.2f} s; {each * 1e6:.0f} µs an act")


def main():
    programs = {"CLI": [sys.executable, "-m", "gridplay"]}
    if EXECUTABLE.exists():
        programs["executable"] = [EXECUTABLE]
    row("Seconds, once compiled", "".join(f"{name:>12}" for name in ["Python", *programs]))
    with tempfile.TemporaryDirectory() as folder:
        for name, (arguments, work) in jobs(Path(folder)).items():
            times = [seconds(call, [*p, *arguments], repeats=2) for p in programs.values()]
            row(f"  {name}", columns([work and seconds(work, repeats=2), *times]))
        firsts = [first_launch(program) for program in programs.values()]
        row("  train one episode, with nothing compiled yet", columns([None, *firsts]))
        using_an_agent(Path(folder) / "car.gridplay")


if __name__ == "__main__":
    main()
