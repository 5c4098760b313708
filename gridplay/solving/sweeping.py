"""The three methods one sweep at a time, as the boxes of Sutton and Barto's chapter 4 have them.

They differ only in when the policy is improved: never, once its values have settled, or always.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridplay.arrays import Array
from gridplay.settings.showing import Method
from gridplay.solving.policy_evaluation import evaluation_sweep
from gridplay.solving.policy_iteration import greedy_policy, improvable
from gridplay.solving.value_iteration import Model, backup

# θ: values have settled once a sweep changes none by this much.
THETA = 1e-4


class Task(NamedTuple):
    model: Model
    gamma: float
    patience: int | None = None  # the most sweeps that policy iteration spends on one policy

    def greedy(self, values: Array) -> Array:
        return greedy_policy(backup(self.model, values, self.gamma))


class Progress(NamedTuple):
    values: Array
    policy: Array
    sweeps: int = 0
    change: float = np.inf  # Δ, the most that the last sweep moved any value
    improvements: int = 0
    improved_at: int = 0  # the sweeps made before the policy last changed

    @property
    def settled(self) -> bool:
        return self.change < THETA

    def swept_to(self, values: Array) -> "Progress":
        change = float(np.abs(values - self.values).max())
        return self._replace(values=values, sweeps=self.sweeps + 1, change=change)


def policy_evaluation(task: Task, now: Progress) -> Progress | None:
    """The next sweep, or None once there is no more to do."""
    if now.settled:
        return None
    return now.swept_to(evaluation_sweep(task.model, now.values, now.policy, task.gamma))


def policy_iteration(task: Task, now: Progress) -> Progress | None:
    if is_time_to_improve(task, now):
        now = Progress(
            now.values,
            task.greedy(now.values),
            now.sweeps,
            np.inf,
            now.improvements + 1,
            now.sweeps,
        )
    return policy_evaluation(task, now)


def is_time_to_improve(task: Task, now: Progress) -> bool:
    evaluated = now.settled or now.sweeps - now.improved_at >= (task.patience or np.inf)
    return evaluated and bool(improvable(now.policy, task.greedy(now.values)).any())


def value_iteration(task: Task, now: Progress) -> Progress | None:
    if now.settled:
        return None
    return now.swept_to(backup(task.model, now.values, task.gamma).max(axis=0))


SWEEPS: dict[Method, Callable[[Task, Progress], Progress | None]] = {
    "policy-evaluation": policy_evaluation,
    "policy-iteration": policy_iteration,
    "value-iteration": value_iteration,
}
