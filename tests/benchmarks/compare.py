"""Comparisons on one core and on all, against the same runs made one after another as `Run`s."""

import os
import time

from gridplay.settings import changed
from gridplay.training.compare import Comparison, arms_for
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for

CLIFF = {"alpha": 0.5, "gamma": 1, "epsilon": 0.1, "episodes": 500}


def best_seconds(work, *arguments):
    times = []
    for _ in range(3):
        began = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - began)
    return min(times)


def compared(arms, seeds, workers):
    comparison = Comparison(arms, seeds, workers)
    comparison.wait()
    assert comparison.error is None
    return comparison.results()


def one_by_one(arms, seeds):
    for arm in arms:
        for seed in range(seeds):
            Run(changed(arm.settings, {"seed": seed})).advance(10**12)


def main():
    cliff, car = settings_for("cliff", CLIFF), settings_for("mountain-car", preset="tutorial")
    cases = {
        "cliff, q and sarsa, 100 seeds": (arms_for(cliff, "agent", ["q", "sarsa"]), 100),
        "MountainCar, 20 and 40 bins, 10 seeds": (arms_for(car, "bins", [20, 40]), 10),
    }
    cores = os.cpu_count()
    for name, case in cases.items():
        one, every = (best_seconds(compared, *case, workers) for workers in (1, cores))
        plain = best_seconds(one_by_one, *case)
        print(
            f"{name:<40}{every:7.3f} s on {cores} cores, {one / every:.2f}× one core, "
            f"{plain / every:.1f}× plain runs"
        )


if __name__ == "__main__":
    main()
