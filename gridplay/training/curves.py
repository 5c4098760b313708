"""A history of any length as a few hundred points, for charts."""

from typing import NamedTuple

import numpy as np

from gridplay.worlds.base import Array


class Curve(NamedTuple):
    """At each of `episodes`: the mean, lowest and highest of the window that ends there."""

    episodes: Array
    mean: Array
    low: Array
    high: Array


def sample_points(done: int, planned: int, points: int) -> Array:
    """Episode counts up to `done`, on a grid fixed by `planned` so a live chart holds still."""
    stride = max(1, -(-planned // points))
    return np.append(np.arange(stride, done, stride), done)[: done and None]


def curve_of(values: Array, window: int, planned: int, points: int = 400) -> Curve:
    ends = sample_points(len(values), max(planned, len(values)), points)
    starts = np.maximum(ends - window, 0)
    # Windows may overlap or leave gaps, so they are gathered; early ones are padded with a
    # value that is in them already, which leaves the lowest and highest true.
    places = np.maximum(ends[:, None] - np.arange(1, min(window, len(values)) + 1), 0)
    windows = values[places]
    if not len(ends):
        return Curve(ends, *np.empty((3, 0)))
    padding = (windows.shape[1] - (ends - starts)) * float(values[0])
    mean = (windows.sum(axis=1, dtype=np.float64) - padding) / (ends - starts)
    return Curve(ends, mean, windows.min(axis=1), windows.max(axis=1))
