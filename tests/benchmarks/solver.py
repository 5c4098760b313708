"""The solver on the largest slippery map, beside value iteration in Python on Gymnasium's P."""

import time

import gymnasium
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

from gridplay.solving.solver import answer_for
from gridplay.worlds.catalog import defaults, describe_text, make_world
from tests.benchmarks.measure import row

PEER_SWEEPS = 10


def peer_seconds_per_sweep(rows, gamma):
    table = gymnasium.make("FrozenLake-v1", desc=rows).unwrapped.P
    values, began = [0.0] * len(table), time.perf_counter()
    for _ in range(PEER_SWEEPS):
        values = [
            max(
                sum(p * (r + gamma * values[s2] * (not done)) for p, s2, r, done in branches)
                for branches in table[s].values()
            )
            for s in table
        ]
    return (time.perf_counter() - began) / PEER_SWEEPS


def main():
    for frozen in (0.8, 0.99):
        rows = generate_random_map(100, frozen, seed=1)
        settings = defaults(describe_text("lake", "\n".join(rows)))
        began = time.perf_counter()
        world = make_world(settings)
        built = time.perf_counter()
        sweeps = answer_for(world, (0, 0)).sweeps
        seconds = time.perf_counter() - built
        ratio = peer_seconds_per_sweep(rows, settings.gamma) * sweeps / seconds
        row(
            f"100x100 lake, {1 - frozen:.0%} holes",
            f"built in {(built - began) * 1000:.0f} ms, "
            f"solved in {seconds:.2f} s ({sweeps} sweeps), {ratio:.0f}x plain Python a sweep",
        )


if __name__ == "__main__":
    main()
