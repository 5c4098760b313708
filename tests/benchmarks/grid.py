"""The defaults on every world × options × agent × policy, with generated maps.

`python -m tests.benchmarks.grid [--seed N] [--share X] [--workers N] [--only WORD ...]`
"""

import argparse
import functools
import itertools
import math
import multiprocessing
import re
import zlib
from collections import Counter, defaultdict
from typing import NamedTuple

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings import FIELDS
from gridplay.settings.network import NETWORKS
from gridplay.settings.presets import as_asked
from gridplay.solving.finite_model import model_of
from gridplay.solving.solver import best_return
from gridplay.solving.value_iteration import swept
from gridplay.training.limits import limit_of
from gridplay.training.mastery import ENOUGH, gap_closed
from gridplay.training.scoring import bounded_score, random_score
from gridplay.worlds.catalog import TITLES, defaults, describe, describe_text, make_world, traits_of
from tests.benchmarks.generated import KINDS
from tests.benchmarks.measure import row, timed_run

FRESH_SEED = 102  # the defaults were tuned on seeds below it, which also draw the maps
# How many cells of each kind are drawn. A run stands for as many cells as it was drawn from.
DRAWN = {"small tables": 400, "large tables": 45, "networks": 30}
LARGE = 4_000_000  # episodes × horizon
OPTIONS = {
    "blobs": [
        *({"size": size} for size in (5, 15, 20)),
        *({"moves": moves} for moves in ("diagonal", "king")),
        *({"enemy_motion": motion} for motion in ("wander", "chase")),
        *({"sees": sees} for sees in ("positions", "pixels")),
        {"food_motion": "wander"},
        {"foods": 2},
        {"move_reward": -0.01, "food_reward": 1, "enemy_reward": -1},
    ],
    "mountain-car": [{"bins": bins} for bins in (20, 80, 300)],
    "cart-pole": [{"bins": 8}],
    "deep-sea": [{"size": 5}, {"size": 20}],
    "cliff": [{"slip": 0.2}],
    "windy": [{"slip": 0.2}],
    "maze": [{"slip": 0.3}],
    "book-grid": [{"slip": 0}],
    "frozen-lake": [{"slip": 0}],
    "frozen-lake-8x8": [{"slip": 0}],
}
# The book fixes these runs' length and exploration to show one effect, not to reach the optimum.
EXPERIMENTS = (
    "bandit",
    "random-walk",
    "max-bias",
    "blocking-maze",
    "shortcut-maze",
    "short-corridor",
)
WORLDS = [*(name for name in TITLES if name not in EXPERIMENTS), "gym:Taxi-v4", *KINDS]


class Cell(NamedTuple):
    world: str
    options: dict
    agent: str
    policy: str
    seed: int

    @property
    def task(self):
        return " ".join([self.world, *(f"{name}={v}" for name, v in self.options.items())])

    def __str__(self):
        return f"{self.task}, {self.agent}, {self.policy}"

    def settings(self):
        seed = self.seed * 10**6 + zlib.crc32(str(self).encode()) % 10**6
        asked = self.options | {"policy": self.policy, "seed": seed}
        return as_asked(defaults(described(self.world, self.seed), self.agent, None, asked), asked)


class Result(NamedTuple):
    cell: Cell
    closed: float
    seconds: float
    steps: int


@functools.cache
def described(world, seed):
    if world in KINDS:
        return describe_text(world, KINDS[world](stream(seed, world)))
    return describe(world)


def sorted_cells(seed, words):
    """The cells of each kind that can be run, and those left out for each reason."""
    tasks = [(world, options) for world in WORLDS for options in [{}, *OPTIONS.get(world, [])]]
    kinds, left_out = defaultdict(list), defaultdict(list)
    for task, agent, policy in itertools.product(tasks, [*LEARNERS, *NETWORKS], POLICIES):
        cell = Cell(*task, agent, policy, seed)
        if not all(word in str(cell) for word in words):
            continue
        try:
            settings = cell.settings()
        except GridplayError:  # such as VDBE with a network
            continue
        if settings.policy != policy or settings.learns == "v":  # a prediction has no gap to close
            continue
        if not all(FIELDS[name].applies(settings) for name in cell.options):
            continue
        if settings.uses_network and "bins" in cell.options:  # they only draw its map
            continue
        if (traits := traits_of(settings)) is None:  # such as a table of pixels
            continue
        if limit := limit_of(settings):
            left_out[re.sub(r"almost never|about once in .* episodes", "seldom", limit)].append(
                cell
            )
        elif settings.uses_network:
            kinds["networks"].append(cell)
        else:
            large = settings.episodes * traits.horizon > LARGE
            kinds["large tables" if large else "small tables"].append(cell)
    return kinds, left_out


def earned(world, score):
    """Where every walk earns the same in the end, only the discount tells a good one."""
    return score.mean_return if world.returns_vary else score.discounted_return


@functools.cache
def ends_of(name, options, seed):
    """What random play and the optimum earn. With no exact answer, a long run stands for it."""
    usual = defaults(described(name, seed), "q", None, asked := dict(options))
    world = make_world(usual)
    if not world.returns_vary:
        sweep = swept(model_of(world, stop_on_arrival=True), usual.gamma, usual.step_limit)
        best = float(sweep.values @ world.start_chances)
    elif name == "cart-pole":
        best = usual.step_limit
    elif (best := best_return(world)) is None:
        asked["episodes"] = 2 * usual.episodes
        run, _ = timed_run(defaults(described(name, seed), "q", None, asked))
        best = run.score(20_000).mean_return
    return earned(world, random_score(world)), best


def play(cell):
    run, took = timed_run(cell.settings())
    score = bounded_score(run.agent, 20_000, "fresh", 4 if run.settings.uses_network else 0.25)
    rules = tuple(item for item in cell.options.items() if item[0] not in ("sees", "bins"))
    closed = gap_closed(earned(run.world, score), *ends_of(cell.world, rules, cell.seed))
    return Result(cell, closed, took, run.history.steps)


def drawn(cells, count, rng):
    """Evenly spaced through the worlds, each at a random agent and policy."""
    return [part[rng.integers(len(part))] for part in _split(cells, min(count, len(cells)))]


def _split(cells, count):
    return [cells[i * len(cells) // count : (i + 1) * len(cells) // count] for i in range(count)]


def report(kinds, results, left_out):
    passing = 0
    for kind, own in results.items():
        good = sum(result.closed >= ENOUGH for result in own)
        passing += good / len(own) * len(kinds[kind])
        row(
            f"{kind}: runs that close 95% of the gap",
            f"{good} of {len(own)}, from {len(kinds[kind]):,} cells",
        )
    cells = sum(map(len, kinds.values()))
    row("The whole grid, each kind weighted by its cells (target 95%)", f"{passing / cells:.1%}")

    runs = [result for own in results.values() for result in own]
    print("\nThe rest, with the share of the gap that they close:")
    for result in runs:
        if result.closed < ENOUGH:
            row(f"  {result.cell}", f"{result.closed:.1%}")
    print(f"\nLeft out, {sum(map(len, left_out.values()))} cells, where the screen says:")
    for reason, own in left_out.items():
        tasks = Counter(cell.task for cell in own)
        print(f"  {reason}\n    {'; '.join(f'{task} ({n})' for task, n in tasks.items())}")
    print(f"Not in the grid, as the textbook fixes their settings: {', '.join(EXPERIMENTS)}")
    print("\nThe slowest, in processor time (target 60 s):")
    for result in sorted(runs, key=lambda result: -result.seconds)[:8]:
        row(f"  {result.cell}", f"{result.seconds:.1f} s, {result.steps / 1e6:.1f} M steps")


def largest_blobs(seed):
    run, took = timed_run(Cell("blobs", {"size": 20}, "q", "epsilon-greedy", seed).settings())
    score = run.score(50_000, seed=1).mean_return
    return "Blobs 20 (target 12 within 20 s)", f"{score:.2f} in {took:.1f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=FRESH_SEED)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of runs")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--only", nargs="+", default=[], help="cells with all of these words")
    options = parser.parse_args()
    kinds, left_out = sorted_cells(options.seed, options.only)
    rng, results = stream(options.seed, "cells"), {}
    with multiprocessing.get_context("spawn").Pool(options.workers) as pool:
        blobs = pool.map_async(largest_blobs, [] if options.only else [options.seed])
        for kind, count in reversed(DRAWN.items()):
            if cells := drawn(kinds[kind], math.ceil(count * options.share), rng):
                results[kind] = pool.map_async(play, cells, 1)
        report(kinds, {kind: own.get() for kind, own in results.items()}, left_out)
        for line in blobs.get():
            row(*line)


if __name__ == "__main__":
    main()
