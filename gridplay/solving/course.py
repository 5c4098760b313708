"""All the sweeps that one method makes, so that a class can go back and forth through them."""

from collections.abc import Callable

import numpy as np

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.settings.showing import MOST_SWEEPS, Method
from gridplay.solving.sweeping import SWEEPS, Progress, Task

# In branches looked at. It lowers the number of sweeps only on the largest maps.
MOST_WORK = 120_000_000
# Only every so many sweeps are kept, and those between are made again when they are asked for.
KEPT_EVERY = 16


class Course:
    def __init__(
        self, method: Method, task: Task, policy: Array, exact: Callable[[], Array]
    ) -> None:
        """`exact` gives the values that the sweeps should approach, with NaN where none is."""
        self.method, self.task = method, task
        try:
            self.exact, self.no_answer = exact(), ""
        except GridplayError as error:
            self.exact, self.no_answer = np.full(len(policy), np.nan), str(error)
        known, most = np.isfinite(self.exact), min(MOST_SWEEPS, MOST_WORK // task.model.after.size)
        now: Progress | None = Progress(np.zeros(len(policy)), policy)
        self._kept: list[Progress] = []
        errors, self.changes = [], []
        while now and now.sweeps <= most:
            self._kept += [now] * (now.sweeps % KEPT_EVERY == 0)
            errors.append(np.abs(now.values - self.exact)[known].max(initial=0))
            self.changes.append(now.change)
            self.last, now = now, SWEEPS[method](task, now)
        self.finishes = now is None
        self.errors = np.where(bool(self.no_answer), np.nan, errors)

    def after(self, sweeps: int) -> Progress:
        if sweeps >= self.last.sweeps:
            return self.last
        now = self._kept[sweeps // KEPT_EVERY]
        for _ in range(sweeps % KEPT_EVERY):
            now = SWEEPS[self.method](self.task, now) or now
        return now
