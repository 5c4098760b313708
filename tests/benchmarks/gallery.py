"""Each figure at the book's number of runs, beside a student's NumPy script of it.

`python -m tests.benchmarks.gallery [NUMBER ...]`. A slow script is timed on a share of the runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gridplay
from gridplay.cli.figure import plan_for
from gridplay.teaching.gallery import exhibit_named
from gridplay.training.compare import Comparison
from tests.benchmarks.measure import row, seconds
from tests.benchmarks.student_figures import SCRIPTS


def compared(plan):
    """What a slider sets off."""
    figure = plan.figure
    comparison = Comparison(plan.arms, figure.seeds, None, figure.measure, figure.steps)
    comparison.wait()
    assert comparison.error is None
    return comparison.results()


def by_command(number, folder):
    """From a new process to a PNG on disk, with its compiled code in this folder."""
    command = [sys.executable, "-m", "gridplay", "figure", number, "--plot", Path(folder, "f.png")]
    environment = os.environ | {"GRIDPLAY_CACHE": folder}
    subprocess.run(command, env=environment, check=True, capture_output=True)


def main():
    row("Targets", "5 s; 100× a script that loops, 2× one vectorised over runs (2.2, 2.4)")
    for number in sys.argv[1:] or SCRIPTS:
        script, runs, kind = SCRIPTS[number]
        arms, plan = gridplay.figure(number).arms, plan_for(exhibit_named(number), None)
        warm, seeds = seconds(compared, plan, repeats=3), plan.figure.seeds
        called = seconds(gridplay.figure, number, repeats=2)
        with tempfile.TemporaryDirectory() as folder:
            cold, cached = (seconds(by_command, number, folder) for _ in range(2))
        began = time.perf_counter()
        theirs = script(runs)
        plain = (time.perf_counter() - began) * seeds / runs
        row(
            f"{number}: {len(arms)} arms of {seeds:,} runs",
            f"{warm:.3f} s warm; {called:.3f} s with reading its lesson and writing its command",
        )
        row("  by command, to a PNG", f"{cached:.2f} s, or {cold:.2f} s with nothing compiled")
        ratios = f"{plain / warm:.1f}× warm, {plain / called:.1f}× with the lesson"
        row(f"  the script, from {runs:,} runs", f"{plain:.1f} s: {ratios}")
        shown = range(0, len(arms), 1 if len(arms) < 10 else 37)
        pairs = (f"{arms[i][kind]:.3g} and {theirs[i]:.3g}" for i in shown)
        row(f"  {kind}, ours and the script's", "; ".join(pairs))


if __name__ == "__main__":
    main()
