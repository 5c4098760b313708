"""Small and large inputs: time, the longest wait between slices, and peak memory."""

import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from gridplay.files.opening import open_run
from gridplay.files.saving import save_as
from gridplay.training.curves import curve_of
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for
from tests.benchmarks.measure import open_floor, row, seconds

SLICE_STEPS = 20_000
LONGEST_WINDOW = 5000


def cases():
    def blobs(size, **asked):
        return settings_for("blobs", {"size": size, "episodes": 30_000} | asked)

    def car(**asked):
        return settings_for("mountain-car", {"episodes": 50_000} | asked)

    return {
        "blobs 5, 30,000 episodes": blobs(5),
        "blobs 20": blobs(20),
        "blobs 20, king moves": blobs(20, moves="king"),
        "blobs 20, Double Q": blobs(20, agent="double-q"),
        "blobs 20, Dyna-Q": blobs(20, agent="dyna-q"),
        "10 bins, 50,000 episodes": car(bins=10),
        "300 bins": car(bins=300),
        "500 bins": car(bins=500),
        "step limit 100,000": car(step_limit=100_000),
        "map 5×5, 5,000 episodes": open_floor(5, episodes=5000),
        "map 100×100": open_floor(100, episodes=5000),
        "cliff, a thousand episodes": settings_for("cliff", {"episodes": 1000}),
        "cliff, a million": settings_for("cliff", {"episodes": 10**6}),
        "cliff, ten million": settings_for("cliff", {"episodes": 10**7}),
        "cliff, a thousand checkpoints": settings_for("cliff", {"checkpoint_every": 1}),
    }


class PeakMemory:
    """This process's most megabytes so far, looked at every 2 ms."""

    def __init__(self):
        self.megabytes = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self):
        process = psutil.Process()
        while True:
            self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
            time.sleep(0.002)


def measured(settings):
    peak, run, slices = PeakMemory(), Run(settings), []
    run.agent.warm_up()
    every = settings.checkpoint_every
    while not run.finished:
        until = run.history.episodes + every if every else None
        slices.append(seconds(run.advance, SLICE_STEPS, until, clock=time.thread_time))
    training_peak = peak.megabytes
    chart = seconds(curve_of, run.history.returns, LONGEST_WINDOW, settings.episodes, repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.gridplay"
        save, load = seconds(save_as, run, path), seconds(open_run, path)
    return (
        f"{run.history.steps / 1e6:8.2f}{sum(slices):9.2f}{max(slices) * 1000:9.0f}"
        f"{training_peak:9.0f}{chart * 1000:9.1f}{save:9.2f}{load:9.2f}{peak.megabytes:9.0f}"
    )


def main():
    columns = ("train s", "wait ms", "peak MB", "chart ms", "save s", "load s", "peak MB")
    row("Each in a process of its own", " M steps" + "".join(f"{name:>9}" for name in columns))
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for name, settings in cases().items():
            row(f"  {name}", pool.submit(measured, settings).result())


if __name__ == "__main__":
    main()
