"""A reference answer to the value-iteration assignment."""

import numpy as np


def backup(outcomes, values, gamma):
    return sum(
        probability * (reward + (0 if terminated else gamma * values[next_state]))
        for probability, next_state, reward, terminated in outcomes
    )


def q_values(actions, values, gamma):
    return [backup(outcomes, values, gamma) if outcomes else -np.inf for outcomes in actions]


def sweep(model, values, gamma):
    return np.array([max(q_values(actions, values, gamma)) for actions in model])


def greedy_policy(model, values, gamma):
    return np.array([np.argmax(q_values(actions, values, gamma)) for actions in model])
