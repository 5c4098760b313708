"""Comparisons on one core and on all, against the same runs made one after another as `Run`s."""

import os

from gridplay.settings import changed
from gridplay.training.compare import Comparison, arms_for
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for
from tests.benchmarks.measure import TO_THE_END, row, seconds

CLIFF = {"alpha": 0.5, "gamma": 1, "epsilon": 0.1, "episodes": 500}


def compared(arms, seeds, workers):
    comparison = Comparison(arms, seeds, workers)
    comparison.wait()
    assert comparison.error is None
    return comparison.results()


def one_by_one(arms, seeds):
    for arm in arms:
        for seed in range(seeds):
            Run(changed(arm.settings, {"seed": seed})).advance(TO_THE_END)


def main():
    cliff, car = settings_for("cliff", CLIFF), settings_for("mountain-car", preset="tutorial")
    cases = {
        "cliff, q and sarsa, 100 seeds (target 0.3 s)": (
            arms_for(cliff, "agent", ["q", "sarsa"]),
            100,
        ),
        "MountainCar, 20 and 40 bins, 10 seeds (target 3 s, 1.8×)": (
            arms_for(car, "bins", [20, 40]),
            10,
        ),
    }
    cores = os.cpu_count()
    for name, case in cases.items():
        one, every = (seconds(compared, *case, workers, repeats=3) for workers in (1, cores))
        plain = seconds(one_by_one, *case)
        row(
            name,
            f"{every:.3f} s on {cores} cores, {one / every:.2f}× one core, "
            f"{plain / every:.1f}× plain runs",
        )
        for arm in compared(*case, cores):
            row(f"  {arm.label}", f"{arm.mean_return:.1f} online, {arm.greedy_return:.1f} greedy")


if __name__ == "__main__":
    main()
