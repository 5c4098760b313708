"""The default tabular runs, on seeds that they were not tuned on."""

from gridplay.worlds.catalog import settings_for
from tests.benchmarks.measure import FRESH_SEEDS, row, timed_run
from tests.files.making import gymnasium_score

MOST_SECONDS = 3


def on_blobs(run):
    return run.score(20_000, seed=1).mean_return


def in_gymnasium(run):
    return gymnasium_score("MountainCar-v0", run.agent.q_values, 200)


def report(world, policy, score_of, target):
    times, scores = [], []
    for seed in FRESH_SEEDS:
        run, took = timed_run(settings_for(world, {"policy": policy, "seed": seed}))
        times.append(took)
        scores.append(score_of(run))
    good = sum(s >= target and t < MOST_SECONDS for s, t in zip(scores, times, strict=True))
    row(
        f"{world}, {policy} (target {target} within {MOST_SECONDS} s)",
        f"{good} of {len(times)}: {min(scores):.2f} to {max(scores):.2f}, "
        f"in {min(times):.2f} to {max(times):.2f} s",
    )


def main():
    for policy in ("epsilon-greedy", "epsilon-soft", "softmax"):
        report("blobs", policy, on_blobs, 18.8)
    report("mountain-car", "epsilon-greedy", in_gymnasium, -103)


if __name__ == "__main__":
    main()
