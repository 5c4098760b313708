"""One model at one γ, with the sweeps that have been made on it so far."""

import numpy as np

from gridplay.arrays import Array
from gridplay.solving import undiscounted
from gridplay.solving.value_iteration import Model, Sweep, blank, sweeps_after, swept


class Problem:
    def __init__(self, model: Model, gamma: float, starts: Array | None) -> None:
        """`starts` are the states' chances of coming first; None says that every state can end."""
        self.model, self.gamma, self.starts = model, gamma, starts
        self._latest = blank(model)
        self._solution: Sweep | None = None

    def after(self, sweeps: int | None = None) -> Sweep:
        """Value iteration after so many sweeps, or once it has settled."""
        if sweeps is not None:
            self._latest = sweep = swept(self.model, self.gamma, max(sweeps, 0), self._latest)
            return sweep
        if self._solution is None:
            self._solution = self._solve()
        return self._solution

    def _solve(self) -> Sweep:
        if self.gamma < 1 or self.starts is None:
            sweeps = sweeps_after(blank(self.model), self.model, self.gamma)
            return next(sweep for sweep in sweeps if sweep.settled)
        model, doomed = undiscounted.finite_part(self.model, self.starts)
        sweeps = undiscounted.unless_a_loop_pays(sweeps_after(blank(model), model, 1.0), model)
        last = next(sweep for sweep in sweeps if sweep.settled)
        return last._replace(
            q=np.where(doomed, np.nan, last.q), values=np.where(doomed, np.nan, last.values)
        )
