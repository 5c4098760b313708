"""Training in slices short enough to show progress and to stop between."""

import time
from collections.abc import Iterator

from gridplay.settings import Settings

SLICE_SECONDS = 0.05
MOST_GROWTH = 20


def slice_sizes(settings: Settings, first: int = 1000) -> Iterator[int]:
    """Endless step counts, each sized by how long the caller took over the one before."""
    steps = 100 if settings.uses_network else first
    while True:
        began = time.perf_counter()
        yield steps
        took = max(time.perf_counter() - began, SLICE_SECONDS / MOST_GROWTH)
        steps = max(1, int(steps * SLICE_SECONDS / took))
