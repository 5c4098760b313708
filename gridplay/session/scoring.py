"""The greedy score in the headline, which must follow pauses, teaching and changes of world."""

import time

from gridplay.session.answers import Latest
from gridplay.training.checkpoints import same_world
from gridplay.training.run import Run

SECONDS_AT_REST = 0.15


class PresentScore:
    """Scores a run once it has come to rest, without adding to its record."""

    def __init__(self) -> None:
        self._latest = Latest()
        self._seen: tuple[object, float] = (None, 0.0)
        self.awaited = False

    def of(self, run: Run, running: bool) -> float | None:
        key, now = (id(run), run.revision), time.monotonic()
        if key != self._seen[0]:
            self._seen = key, now
        self.awaited = run.has_work and not running
        if self.awaited and now - self._seen[1] >= SECONDS_AT_REST:
            # A copy, since the run may train on while another thread scores it.
            copy = run if self._latest.has(key) else run.copy()
            if done := self._latest.get(key, copy.quick_score):
                self.awaited = False
                return done.result().mean_return
        recent = not run.checkpoints or same_world(run.checkpoints[-1].settings, run.settings)
        return run.scores[-1][1] if run.scores and recent else None

    @property
    def due(self) -> bool:
        rested = time.monotonic() - self._seen[1] >= SECONDS_AT_REST
        return self.awaited and rested and (self._latest.arrived or not self._latest.awaited)
