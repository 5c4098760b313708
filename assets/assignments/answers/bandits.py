"""A reference answer to the bandits assignment."""

import numpy as np


def sample_average(estimate, reward, pulls):
    return estimate + (reward - estimate) / pulls


def constant_step(estimate, reward, alpha):
    return estimate + alpha * (reward - estimate)


def any_highest(numbers, rng):
    arms = np.flatnonzero(numbers == numbers.max())
    return arms[rng.integers(0, len(arms))]


def epsilon_greedy(q_values, rng, epsilon=0.1):
    if rng.random() < epsilon:
        return rng.integers(0, len(q_values))
    return any_highest(q_values, rng)


def ucb(q_values, rng, counts, c=2.0):
    if counts.min() == 0:
        return any_highest(-counts, rng)
    return any_highest(q_values + c * np.sqrt(np.log(counts.sum()) / counts), rng)


def choose(q_values, rng, counts, epsilon=0.1, use_ucb=0, c=2.0):
    return ucb(q_values, rng, counts, c) if use_ucb else epsilon_greedy(q_values, rng, epsilon)


def update(q, state, action, reward, next_state, terminated, counts, step_size=0.0):
    if step_size > 0:
        q[state, action] = constant_step(q[state, action], reward, step_size)
    else:
        q[state, action] = sample_average(q[state, action], reward, counts[action])
