"""What a layer colours each cell by."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pygame

from gridplay.app.kit.theme import Theme
from gridplay.arrays import Array
from gridplay.session.messages import Scene
from gridplay.settings.showing import Layer


def rgb(colour: str) -> Array:
    return np.array(pygame.Color(colour)[:3], np.uint8)


@functools.cache
def ramp(theme: Theme) -> Array:
    """255 colours from low to high, then the colour of a state that was never visited."""
    low, middle, high = map(rgb, (theme.heat_low, theme.heat_middle, theme.heat_high))
    steps = np.vstack([np.linspace(low, middle, 128)[:-1], np.linspace(middle, high, 128)])
    return np.vstack([steps.round(), rgb(theme.unvisited)]).astype(np.uint8)


@dataclass
class Heat:
    title: str
    values: Array  # NaN where there is nothing to show
    best: Array | None = None  # (rows, columns, actions): the arrows to draw
    wrong: Array | None = None  # the same shape: arrows that are not optimal
    log: bool = False
    limits: tuple[float, float] | None = None
    exact: bool = False  # from the solver, so that every state has a value
    marks_unvisited: bool = False  # with a small cross, in place of a colour of their own
    chances: Array | None = None  # like `best`: each action's probability, for a learned policy

    @property
    def by_action(self) -> bool:
        return self.values.ndim == 3

    def reordered(self, order: Callable[[Array], Array]) -> "Heat":
        """With the actions of each array put in another order."""
        parts = {
            "values": self.values if self.by_action else None,
            "best": self.best,
            "wrong": self.wrong,
            "chances": self.chances,
        }
        changes: dict[str, Any] = {
            name: order(part) for name, part in parts.items() if part is not None
        }
        return replace(self, **changes)

    @functools.cached_property
    def _known(self) -> Array:
        return self.values[np.isfinite(self.values)]

    @functools.cached_property
    def range(self) -> tuple[float, float] | None:
        """The ends of the colour scale. A few very low values, as at a cliff, don't stretch it."""
        known = self._known
        if self.limits or not known.size:
            return self.limits
        low, high = float(known.min()), float(known.max())
        if known.size > 30 and not self.log:
            sample = np.sort(known[:: known.size // 500 + 1])
            usual = float(sample[len(sample) // 8])
            low = usual if 0 < high - usual < (high - low) / 3 else low
        return low, high

    @property
    def cut_off(self) -> bool:
        return bool(self.range and self._known.size and self._known.min() < self.range[0])

    def colours(self, theme: Theme, values: Array | None = None) -> Array:
        values = self.values if values is None else values
        warp = np.log1p if self.log else np.asarray
        low, high = warp(self.range or (0, 1))
        share = (warp(values) - low) / ((high - low) or 1)
        index = np.where(np.isfinite(values), share.clip(0, 1) * 254, 255)
        return ramp(theme).take(index.astype(np.uint8), axis=0)


def best_of(q: Array) -> Array:
    # A loop over the few actions is several times faster than reducing the last axis.
    return functools.reduce(np.maximum, np.moveaxis(q, -1, 0))


def heat_of(
    scene: Scene, layer: Layer, live: Array | bool = True, guesses: bool = False
) -> Heat | None:
    """`live` is false in cells that the agent never acts from, such as walls.

    With `guesses`, a network's values are shown where it has never been too.
    """
    known, answer = (scene.known | guesses) & live, scene.answer
    if (
        layer == "plain"
        or (layer == "paint" and not known.any())
        or (layer == "answer" and answer is None)
    ):
        return None
    if layer == "answer" and answer:
        title = "V, about" if answer.approximate else "exact V" if answer.converged else "V so far"
        arrows = answer.best & (np.isfinite(answer.values) & live)[..., None]
        values = np.where(live, answer.values, np.nan)
        return Heat(title, values, arrows if answer.sweeps else None, exact=True)
    if layer == "visits":
        visits = scene.layers["visits"]
        return Heat("visits", np.where((visits > 0) & live, visits, np.nan), log=True)
    learns, values = scene.settings.learns, best_of(scene.q)
    if learns == "v":
        return _predicted(scene, layer, values, known, live)
    if layer == "actions":
        each = np.where(known[..., None] & np.isfinite(scene.q), scene.q, np.nan)
        return Heat("chance", each, limits=(0, 1)) if learns == "policy" else Heat("Q", each)
    # A network has an opinion even where it has never been, so its arrows are drawn everywhere.
    opinion = (scene.known | scene.settings.uses_network) & live
    best = (scene.q == values[..., None]) & opinion[..., None]
    if layer == "epsilon" and "epsilon" in scene.layers:
        return Heat("ε(s)", np.where(known, scene.layers["epsilon"], np.nan), best, limits=(0, 1))
    if layer == "heads" and "disagreement" in scene.layers:
        return Heat("disagreement", np.where(live, scene.layers["disagreement"], np.nan), best)
    wrong = best & ~answer.best & np.isfinite(answer.q) if layer == "check" and answer else None
    values = np.where(known, values, np.nan)
    if learns == "policy":
        chances = np.where(known[..., None], scene.q.clip(0), 0) if wrong is None else None
        return Heat("top chance", values, best, wrong, limits=(0, 1), chances=chances)
    return Heat("best Q", values, best, wrong)


def _predicted(scene: Scene, layer: Layer, values: Array, known: Array, live: Array | bool) -> Heat:
    exact = np.where(live, scene.layers.get("exact V", np.nan + values), np.nan)
    if layer == "exact":
        return Heat("exact V", exact, exact=True)
    if layer == "error":
        reach = float(np.nanmax(np.abs(values - exact), initial=1e-9))
        return Heat("V − exact", values - exact, limits=(-reach, reach), exact=True)
    return Heat("estimated V", np.where(known, values, np.nan))
