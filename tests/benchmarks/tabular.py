"""Steps a second of every world, learner and policy, beside a plain Gymnasium and NumPy loop."""

import sys
import time

import gymnasium
import numpy as np

from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings.fields import BROUGHT
from gridplay.worlds.catalog import TITLES, settings_for
from tests.benchmarks.measure import open_floor, row, seconds, timed_run

PEER_EPISODES = 400
GRID_STEPS = 1_000_000
# Long enough that no run ends, or takes a second checkpoint, within GRID_STEPS.
ENDLESS = {"episodes": 50_000_000, "score_episodes": 1, "checkpoint_memory": 0}


def plain_q_learning(lengths):
    """The tutorial preset as a student would write it, with its ε schedule in fewer episodes."""
    env = gymnasium.make("MountainCar-v0")
    low, width = env.observation_space.low, np.array([1.8, 0.14]) / 20
    rng = np.random.default_rng(0)
    q = rng.uniform(-2, 0, (20, 20, 3))
    for episode in range(PEER_EPISODES):
        epsilon = max(0, 1 - 2 * episode / PEER_EPISODES)
        observation, _ = env.reset(seed=None if episode else 0)
        s, over, length = tuple(((observation - low) / width).astype(int)), False, 0
        while not over:
            a = rng.integers(3) if rng.random() < epsilon else np.argmax(q[s])
            observation, reward, terminated, truncated, _ = env.step(a)
            s2 = tuple(((observation - low) / width).astype(int))
            target = reward if terminated else reward + 0.95 * np.max(q[s2])
            q[s][a] += 0.1 * (target - q[s][a])
            s, over, length = s2, terminated or truncated, length + 1
        lengths.append(length)


def peer_rate():
    lengths = []
    took = seconds(plain_q_learning, lengths, clock=time.process_time)
    return sum(lengths) / took


def rate(settings, *steps):
    run, took = timed_run(settings, *steps)
    return run.history.steps / took


CHOSEN = [name for name in POLICIES if name not in BROUGHT.values()]


def tutorial_rate(**asked):
    """Whole runs, with their scoring and checkpoints."""
    return max(rate(settings_for("mountain-car", asked, "tutorial")) for _ in range(3))


def grid(title, rate_of, peer):
    """Prints a learner a row, and gives the slowest cell."""
    row(f"{title}: M steps/s (× peer)", "".join(f"{policy:>15}" for policy in CHOSEN))
    slowest = np.inf
    for learner in (
        name
        for name, kind in LEARNERS.items()
        if kind.td and kind.learns == "q" and not kind.only_for
    ):
        rates = [rate_of(agent=learner, policy=policy) for policy in CHOSEN]
        row(f"  {learner}", "".join(f"{f'{r / 1e6:.1f} ({r / peer:.0f})':>15}" for r in rates))
        slowest = min(slowest, *rates)
    return slowest


def traces_and_planning():
    extras = {
        "traces λ 0.9": {"agent": "sarsa", "trace_decay": 0.9},
        "20 planning steps": {"agent": "dyna-q", "planning_steps": 20},
    }
    for name, extra in extras.items():
        asked = ENDLESS | extra
        sizes = {
            "10 and 300 bins": [
                settings_for("mountain-car", asked | {"bins": n}) for n in (10, 300)
            ],
            "blobs 5 and 20": [settings_for("blobs", asked | {"size": n}) for n in (5, 20)],
            "maps 5×5 and 100×100": [open_floor(n, **asked) for n in (5, 100)],
        }
        for label, pair in sizes.items():
            small, large = (1e9 / rate(settings, GRID_STEPS) for settings in pair)
            row(f"{name}, {label}", f"{small:.0f} and {large:.0f} ns a step")


def main():
    # In turns, so that both meet the same load on the machine.
    peer, ours = np.max([(peer_rate(), tutorial_rate()) for _ in range(3)], axis=0)
    row("Peer: Gymnasium and NumPy, MountainCar tutorial", f"{peer:,.0f} steps/s")
    row("Q-learning, the same (target 450×)", f"{ours:,.0f} steps/s, {ours / peer:.0f}×")
    slowest = grid("MountainCar tutorial, whole runs", tutorial_rate, peer)
    row("The slowest of these (target 280×)", f"{slowest / peer:.0f}×")
    for name in TITLES if "worlds" in sys.argv else ():

        def first_steps(name=name, **asked):
            return rate(settings_for(name, ENDLESS | asked | {"planning_steps": 1}), GRID_STEPS)

        grid(f"{name}, first million steps", first_steps, peer)
    traces_and_planning()


if __name__ == "__main__":
    main()
