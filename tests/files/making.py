"""Runs and tables for the tests of files. Run as a module, it makes the kept .gridplay files."""

import functools
import itertools
import pickle
import sys
from pathlib import Path

import gymnasium
import numpy as np

from gridplay.files.runs.run_file import FORMAT
from gridplay.files.saving import save_as
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for

HERE = Path(__file__).parent
TINY = {"episodes": 12, "checkpoint_every": 6, "score_episodes": 2}
TINY_NETWORK = TINY | {
    "agent": "dqn",
    "hidden_units": 8,
    "replay_size": 200,
    "batch_size": 8,
    "learning_starts": 16,
    "copies": 2,
    "update_every": 4,
}
# The tutorial's moves, as (down, across).
TUTORIAL_MOVES = [(1, 1), (-1, -1), (-1, 1), (1, -1)]


def trained(world, steps=10**9, preset=None, **asked):
    run = Run(settings_for(world, asked, preset))
    run.advance(steps)
    return run


@functools.cache
def car_table(binning, bins=20, spread=0, episodes=15_000):
    asked = {"binning": binning, "bins": bins, "initial_spread": spread, "episodes": episodes}
    run = trained("mountain-car", preset="tutorial", checkpoint_every=episodes, **asked)
    return run.agent.table.reshape(bins, bins, 3)


@functools.cache
def solved(env_id, gamma=0.99, **options):
    """Q by value iteration on Gymnasium's own transitions."""
    env = gymnasium.make(env_id, **options).unwrapped
    shape = env.observation_space.n, env.action_space.n
    branches = np.zeros((*shape, 3, 4))
    for s, a in np.ndindex(shape):
        branches[s, a, : len(env.P[s][a])] = env.P[s][a]
    chance, after, reward, ended = np.moveaxis(branches, 3, 0)
    q = np.zeros(shape)
    for _ in range(300):
        q = (chance * (reward + gamma * (1 - ended) * q.max(axis=1)[after.astype(int)])).sum(axis=2)
    return q


def newest(name):
    return max(env_id for env_id in gymnasium.registry if env_id.startswith(f"{name}-v"))


def gymnasium_score(env_id, q_of, episodes, **options):
    """A student's own greedy loop."""
    env, total = gymnasium.make(env_id, max_episode_steps=200, **options), 0.0
    for seed in range(episodes):
        (observation, _), over = env.reset(seed=seed), False
        while not over:
            observation, reward, ended, cut, _ = env.step(int(np.argmax(q_of(observation))))
            total, over = total + reward, ended or cut
    return total / episodes


def blob_dict(size, moves=TUTORIAL_MOVES):
    """A table in the tutorial's form that heads for the food; with no moves, its random start."""
    rng, table = np.random.default_rng(0), {}
    for a, b, c, d in itertools.product(range(1 - size, size), repeat=4):
        if moves:
            values = [25 - abs(a + x) - abs(b + y) - rng.random() / 10 for x, y in moves]
        else:
            values = rng.uniform(-5, 0, 4).tolist()
        table[(a, b), (c, d)] = [np.float64(v) if rng.random() < 0.6 else v for v in values]
    return table


def pickled(folder, content, protocol=4, name="q.pkl"):
    (folder / name).write_bytes(pickle.dumps(content, protocol))
    return folder / name


def saved_array(folder, array):
    np.save(folder / "q.npy", array)
    return folder / "q.npy"


def kept_run(kind):
    """A run in mid-episode, with a change of settings, checkpoints and a former history."""
    asked = TINY_NETWORK if kind == "network" else TINY | {"agent": "sarsa"}
    run = trained("cliff", step_limit=20, **asked)
    run = run.from_checkpoint(run.checkpoints[1])
    run.change(settings_for("cliff", asked | {"step_limit": 20, "epsilon": 0.3}))
    run.advance(50)
    return run


TEXTBOOK = {
    "bandit": ("bandit", {"policy": "ucb"}),
    "prediction": ("random-walk", {"n_step": 3}),
    "n-step": ("max-bias", {"agent": "sarsa", "n_step": 2}),
    "walls": ("blocking-maze", {"change_after": 5, "noise": 1, "step_limit": 4}),
    "tiles": ("mountain-car", {"agent": "tile-sarsa", "tilings": 2, "tiles": 2, "step_limit": 4}),
    "reinforce": ("short-corridor", {"step_limit": 4}),
    "critic": ("rooms", {"agent": "actor-critic"}),
}


def first_rows(run):
    return run.agent.q_rows(np.arange(min(run.world.rows, 50)))


def keep_textbook_run(kind):
    """Saved in mid-run, beside what it knows once it has gone on to its end."""
    world, asked = TEXTBOOK[kind]
    run = Run(settings_for(world, asked | {"episodes": 20, "checkpoint_every": 20}))
    run.advance(13)
    print(save_as(run, path := HERE / f"format-{FORMAT}-{kind}.gridplay"))
    run.advance(10**9)
    np.savetxt(path.with_suffix(".txt"), first_rows(run), header="q_rows at the end")


if __name__ == "__main__":
    # Only for a new format or a new kind of agent: files that were released stay as they are.
    for kind in sys.argv[1:] or ("table", "network", *TEXTBOOK):
        if kind in TEXTBOOK:
            keep_textbook_run(kind)
            continue
        run, path = kept_run(kind), HERE / f"format-{FORMAT}-{kind}.gridplay"
        print(save_as(run, path))
        np.savetxt(path.with_suffix(".txt"), run.agent.q_values((36,)), header="Q at the start")
