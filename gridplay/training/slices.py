"""Training in slices short enough to show progress and to stop between."""

import time
from collections.abc import Iterator

from gridplay.settings import Settings

SLICE_SECONDS = 0.05
MOST_GROWTH = 20


def slice_sizes(settings: Settings) -> Iterator[int]:
    """Endless step counts, each sized by how long the caller took over the one before."""
    slow_steps = settings.uses_network or settings.agent == "dyna-q" or settings.trace_decay
    # With an interval of its own, it may score after every episode.
    steps = 100 if slow_steps or settings.checkpoint_every else 100_000
    while True:
        began = time.perf_counter()
        yield steps
        took = max(time.perf_counter() - began, SLICE_SECONDS / MOST_GROWTH)
        steps = max(1, int(steps * SLICE_SECONDS / took))
