"""Pixels, CartPole, Acrobot, the DQN lessons and the Network view.

`python -m tests.benchmarks.deep [PART ...]`. Times leave out imports, compiling and the tests of
whether a world is solved. Ours include the run's own scoring and checkpoints.
"""

import math
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

import gymnasium
import numpy as np

from gridplay.agents.inside import Wish
from gridplay.teaching.lessons import read_lesson, shipped_lessons
from gridplay.training.compare_arms import arms_of
from tests.benchmarks.compare import compared
from tests.benchmarks.dqn import FIRST_SEED, new_run
from tests.benchmarks.measure import TO_THE_END, row, seconds

SOLVED, TEST_EVERY = 475, 1000
# rl-baselines3-zoo's hyperparams/dqn.yml for CartPole-v1.
ZOO_STEPS = 50_000
ZOO = {
    "policy_kwargs": {"net_arch": [256, 256]},
    "learning_rate": 2.3e-3,
    "batch_size": 64,
    "buffer_size": 100_000,
    "learning_starts": 1000,
    "gamma": 0.99,
    "target_update_interval": 10,
    "train_freq": 256,
    "gradient_steps": 128,
    "exploration_fraction": 0.16,
    "exploration_final_eps": 0.04,
}


def in_gymnasium(name, act):
    """The mean return of 100 episodes."""
    worlds = gymnasium.make_vec(name, 100)
    (seen, _), totals, going = worlds.reset(seed=0), np.zeros(100), np.ones(100, bool)
    while going.any():
        seen, rewards, terminated, truncated, _ = worlds.step(act(seen))
        totals += rewards * going
        going &= ~(terminated | truncated)
    return float(totals.mean())


def greedy(run):
    return lambda seen: run.agent.network.q(seen)[:, 0].argmax(1)


def our_pole(seed):
    """Seconds until it is first solved, and the final return."""
    run, spent, solved = new_run("cart-pole", seed, {}), 0.0, math.inf
    while not run.finished and solved == math.inf:
        spent += seconds(run.advance, TEST_EVERY)
        solved = spent if in_gymnasium("CartPole-v1", greedy(run)) >= SOLVED else solved
    run.advance(TO_THE_END)
    return solved, in_gymnasium("CartPole-v1", greedy(run))


def their_pole(seed):
    import torch
    from stable_baselines3 import DQN

    torch.set_num_threads(1)
    model = DQN("MlpPolicy", "CartPole-v1", seed=seed, device="cpu", **ZOO)
    spent, solved, since = 0.0, False, time.perf_counter()

    def after_step(*_):
        nonlocal spent, solved, since
        if model.num_timesteps % TEST_EVERY == 0:
            spent += time.perf_counter() - since
            score = in_gymnasium("CartPole-v1", lambda s: model.predict(s, deterministic=True)[0])
            solved, since = score >= SOLVED, time.perf_counter()
        return not solved

    model.learn(ZOO_STEPS, callback=after_step)
    return spent if solved else math.inf


def from_pixels(seed):
    run = new_run("blobs", seed, {"sees": "pixels"})
    return seconds(run.advance, TO_THE_END), run.score(5000).mean_return


def swung_up(seed):
    run = new_run("gym:Acrobot", seed, {})
    return seconds(run.advance, TO_THE_END), in_gymnasium("Acrobot-v1", greedy(run))


def on_seeds(job, count):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(job, range(FIRST_SEED, FIRST_SEED + count)))


def listed(results):
    return ", ".join(f"{score:.1f} in {spent:.0f} s" for spent, score in results)


def pixels():
    row("blobs from pixels (target 18 in 60 s, 4 of 5)", listed(on_seeds(from_pixels, 5)))


def acrobot():
    row("Acrobot in Gymnasium (target −100)", listed(on_seeds(swung_up, 4)))


def cart_pole():
    ours, finals = zip(*on_seeds(our_pole, 10), strict=True)
    row("CartPole's final returns (target 475, 9 of 10)", " ".join(f"{f:.0f}" for f in finals))
    row("  median seconds to first reach 475", f"{median(ours):.2f}")
    theirs = on_seeds(their_pole, 5)
    row("  Stable-Baselines3's", " ".join(f"{spent:.1f}" for spent in theirs))
    row("  ratio of the medians (target 20×)", f"{median(theirs) / median(ours):.0f}×")


def lessons():
    for page in (page for path in shipped_lessons() for page in read_lesson(path).pages):
        if page.setup.compare and page.setup.settings.uses_network:
            arms, began = arms_of(page.setup.settings, page.setup.compare), time.perf_counter()
            scores = [f"{arm.label} {arm.greedy_return:.1f}" for arm in compared(arms, 10, 2)]
            spent = time.perf_counter() - began
            row(f"{page.title}, 2 × 10 seeds (target 30 s)", f"{spent:.0f} s: {', '.join(scores)}")


def view():
    from gridplay.worlds.catalog import settings_for
    from tests.benchmarks.window import Session, own_display

    for label, wish in (("hidden", None), ("open", Wish())):
        run = new_run("blobs", FIRST_SEED, {})
        run.advance(5000)
        run.agent.look_inside(run.agent.state, None, wish, None)
        row(
            f"100,000 steps with the Network view {label}", f"{seconds(run.advance, 100_000):.2f} s"
        )
    with own_display("3840x2160"):
        session = Session()
        session.start(settings_for("blobs", {"sees": "pixels", "dueling": "mean"}), "network")
        session.report_frames("Network view")
        session.model.link.client.close()


def main():
    parts = {part.__name__: part for part in (pixels, cart_pole, acrobot, lessons, view)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
