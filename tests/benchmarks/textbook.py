"""The textbook's other agents: each on a small and a large world, and tile coding's default."""

import gridplay
from gridplay.worlds.catalog import settings_for
from tests.benchmarks.measure import open_floor, row, timed_run
from tests.benchmarks.tabular import ENDLESS, GRID_STEPS, rate

FRESH_SEEDS = range(8000, 8010)
ON_MAPS = {
    "TD prediction": {"agent": "td-prediction"},
    "Monte Carlo prediction": {"agent": "mc-prediction"},
    "8-step SARSA": {"agent": "sarsa", "n_step": 8},
    "Dyna-Q+, 20 planning steps": {"agent": "dyna-q-plus", "planning_steps": 20},
    "Q-learning with UCB": {"policy": "ucb"},
    "REINFORCE": {"agent": "reinforce"},
    "actor-critic": {"agent": "actor-critic"},
}


def small_and_large():
    pairs = {
        f"{name}, maps 5×5 and 100×100": [open_floor(n, **ENDLESS | asked) for n in (5, 100)]
        for name, asked in ON_MAPS.items()
    }
    pairs["bandit, 2 and 30 arms"] = [
        settings_for("bandit", ENDLESS | {"arms": n}) for n in (2, 30)
    ]
    pairs["tile SARSA, 2 tilings of 4×4 and 16 of 20×20"] = [
        settings_for("mountain-car", ENDLESS | {"agent": "tile-sarsa", "tilings": n, "tiles": side})
        for n, side in ((2, 4), (16, 20))
    ]
    for name, pair in pairs.items():
        small, large = (1e9 / rate(settings, GRID_STEPS) for settings in pair)
        row(name, f"{small:.0f} and {large:.0f} ns a step")


def main():
    small_and_large()
    runs = [
        timed_run(settings_for("mountain-car", {"agent": "tile-sarsa", "seed": seed}))
        for seed in FRESH_SEEDS
    ]
    scores = sorted(round(run.score(1000).mean_return, 1) for run, _ in runs)
    row("Default tile SARSA (target −110 on 9 of 10)", scores)
    row("  the slowest (target 3 s)", f"{max(took for _, took in runs):.2f} s")
    book = gridplay.figure("10.2").arms[-1]
    row("  the book's 8 tilings at α 0.5, by episode 500", f"{book.final:.0f} steps")


if __name__ == "__main__":
    main()
