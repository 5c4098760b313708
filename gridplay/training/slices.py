"""Training in slices short enough to show progress and to stop between."""

import time
from collections.abc import Iterator

from gridplay.settings import Settings

SLICE_SECONDS = 0.05
MOST_GROWTH = 20


def runs_compiled(settings: Settings) -> bool:
    """Whether training stays inside kernels, which are fast and release the GIL."""
    return not settings.uses_network and settings.kind != "gym"


def slice_sizes(settings: Settings) -> Iterator[int]:
    """Endless step counts, each sized by how long the caller took over the one before."""
    one_update_a_step = settings.agent != "dyna-q" and not settings.trace_decay
    steps = 100_000 if runs_compiled(settings) and one_update_a_step else 500
    while True:
        began = time.perf_counter()
        yield steps
        took = max(time.perf_counter() - began, SLICE_SECONDS / MOST_GROWTH)
        steps = max(1, int(steps * SLICE_SECONDS / took))
