"""Homework: bandits. Fill in sample_average, constant_step, epsilon_greedy and ucb.

See your marks:  gridplay mark bandits bandits.py
Watch it learn:  gridplay train bandit --agent bandits.py
Try UCB:         gridplay train bandit --agent bandits.py --set use_ucb=1

Keep the functions' names and the order of their parameters. You may add helpers and prints. Put any
trials of your own under `if __name__ == "__main__":`.

q_values is a NumPy array with each arm's estimate, and counts one with each arm's pulls so far. Do
not change either. rng is a numpy.random.Generator: rng.random() is a number from 0 to 1,
rng.integers(n) a whole number below n, and rng.choice(items) one of the items. You need not use it:
random and np.random get the same marks.
"""

import numpy as np


def sample_average(estimate, reward, pulls):
    """Return the mean of all of an arm's rewards, given the mean of the earlier ones.

    pulls includes this pull, so it is 1 the first time. The first estimate may be any number.
    """
    return estimate  # your code here


def constant_step(estimate, reward, alpha):
    """Return the estimate moved alpha of the way to the reward."""
    return estimate  # your code here


def epsilon_greedy(q_values, rng, epsilon=0.1):
    """Return an arm's number.

    With chance epsilon, pick among all the arms at random, the best included. Otherwise pick one
    with the highest estimate. If several are exactly equal, give each the same chance.
    """
    return 0  # your code here


def ucb(q_values, rng, counts, c=2.0):
    """Return the number of the arm with the highest Q + c * sqrt(ln(t) / N).

    N is that arm's count, and t is the sum of all the counts (or that plus 1). An arm that has
    never been pulled comes before all others. Any of several equally good arms will do.
    """
    return 0  # your code here


def choose(q_values, rng, counts, epsilon=0.1, use_ucb=0, c=2.0):
    """Not marked. This is what gridplay runs: your ε-greedy, or your UCB if use_ucb is 1."""
    return ucb(q_values, rng, counts, c) if use_ucb else epsilon_greedy(q_values, rng, epsilon)


def update(q, state, action, reward, next_state, terminated, counts, step_size=0.0):
    """Not marked. Your constant step if step_size is above 0, or else your sample average."""
    if step_size > 0:
        q[state, action] = constant_step(q[state, action], reward, step_size)
    else:
        q[state, action] = sample_average(q[state, action], reward, counts[action])
