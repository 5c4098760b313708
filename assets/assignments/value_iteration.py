"""Homework: value iteration. Fill in backup, sweep and greedy_policy.

See your marks:  gridplay mark value-iteration value_iteration.py
Try it:          python value_iteration.py
Its answer key:  gridplay solve frozen-lake

Keep the functions' names and the order of their parameters. You may add helpers and prints. Put any
trials of your own under `if __name__ == "__main__":`.

A model holds a world's rules, as Gymnasium's P does. model[state][action] is a list of outcomes,
each a tuple (probability, next_state, reward, terminated). For an illegal action the list is empty.
Every state has at least one legal action.

values is a NumPy array with a number for each state. Do not change it.
"""

import numpy as np


def backup(outcomes, values, gamma):
    """Return what one legal action is worth: its expected reward + gamma * values[next_state].

    Nothing follows a terminated outcome, whatever values holds for it: only its reward counts.
    """
    return 0.0  # your code here


def sweep(model, values, gamma):
    """Return a new array or list, in which each state has the backup of its best legal action.

    Every backup reads the old values, and none from this sweep.
    """
    return values  # your code here


def greedy_policy(model, values, gamma):
    """Return an array or list with the number of each state's best legal action.

    The best is the one with the highest backup. Any of several equally good ones will do.
    """
    return [0] * len(model)  # your code here


if __name__ == "__main__":
    import gymnasium

    lake = gymnasium.make("FrozenLake-v1").unwrapped.P
    model = [[lake[state][action] for action in range(4)] for state in range(16)]
    values = np.zeros(16)
    for _ in range(1000):
        values = np.array(sweep(model, values, 0.99))
    print(values.reshape(4, 4).round(3))
    print(np.array([*"<v>^"])[np.array(greedy_policy(model, values, 0.99), int)].reshape(4, 4))
