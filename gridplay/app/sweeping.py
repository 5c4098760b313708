"""Where the Solve screen stands in its sweeps, and how it runs through them."""

import time
from typing import Any

from gridplay.session.sweep_messages import SweepsView, SweepWish
from gridplay.settings.showing import MOST_SWEEPS, Speed

FIGURE = (0, 1, 2, 3, 10, None)  # the sweeps of Sutton and Barto's figure 4.1


class Sweeping:
    def __init__(self, wish: SweepWish | None = None, state: int | None = None) -> None:
        self.pinned = None if state is None else (0, state)  # the frame and state that were clicked
        self.wish = (wish or SweepWish())._replace(pointed=self.pinned)
        self.running = False
        self._due = 0.0

    def set(self, **wishes: Any) -> None:
        self.wish = self.wish._replace(**wishes)

    def start_again(self, **wishes: Any) -> None:
        self.go_to(0)
        self.set(**wishes)

    def go_to(self, sweeps: int) -> None:
        self.running = False
        self.set(sweeps=min(max(sweeps, 0), MOST_SWEEPS))

    def show_figure(self, figure: tuple[int | None, ...]) -> None:
        if figure != self.wish.figure:
            self.running, self.pinned = False, None
            self.set(figure=figure)

    def step(self, by: int, view: SweepsView | None) -> None:
        last = view.last if view else MOST_SWEEPS
        self.show_figure(())
        self.go_to(min(min(self.wish.sweeps, last) + by, last))

    def run_or_pause(self, speed: Speed, view: SweepsView | None) -> None:
        if speed == "step":
            self.step(1, view)
            return
        self.show_figure(())
        self.running, self._due = not self.running, 0.0
        if self.running and view and self.wish.sweeps >= view.last:
            self.set(sweeps=0)
            self._due = time.monotonic() + 0.5

    def tick(self, speed: Speed, view: SweepsView) -> float | None:
        """Move on if it is time to. Gives the seconds until it next will be."""
        now, at = time.monotonic(), self.wish.sweeps
        self.running &= speed != "step" and at < view.last
        if self.running and now >= self._due:
            # Most happens in the first sweeps of each policy, so those go by slowest.
            since = at - max((f.improved_at for f in view.frames if not f.at_end), default=0)
            rate = 2 if speed == "watch" else 2 + since
            stride = view.last if speed == "max" else max(rate // 20, 1)
            self.set(sweeps=min(at + stride, view.last))
            self._due = now + min(stride / rate, 0.5)
        return max(self._due - now, 0) if self.running else None
