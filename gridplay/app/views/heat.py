"""What a layer colours each cell by, and the legend that says so."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_top
from gridplay.app.kit.theme import Theme
from gridplay.app.views import numbers
from gridplay.session.messages import Scene
from gridplay.settings.showing import Layer
from gridplay.worlds.base import Array


class Key(NamedTuple):
    shape: str
    colour: str
    label: str


def rgb(colour: str) -> Array:
    return np.array(pygame.Color(colour)[:3], np.uint8)


@functools.cache
def ramp(theme: Theme) -> Array:
    """255 colours from low to high, then the colour of a state that was never visited."""
    steps = np.linspace(rgb(theme.heat_low), rgb(theme.heat_high), 255)
    return np.vstack([steps.round(), rgb(theme.unvisited)]).astype(np.uint8)


@dataclass
class Heat:
    title: str
    values: Array  # NaN where there is nothing to show
    best: Array | None = None  # (rows, columns, actions): the arrows to draw
    wrong: Array | None = None  # the same shape: arrows that are not optimal
    log: bool = False
    limits: tuple[float, float] | None = None

    @functools.cached_property
    def range(self) -> tuple[float, float] | None:
        known = self.values[np.isfinite(self.values)]
        return self.limits or ((float(known.min()), float(known.max())) if known.size else None)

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


def heat_of(scene: Scene, layer: Layer, live: Array | bool = True) -> Heat | None:
    """`live` is false in cells that the agent never acts from, such as walls."""
    known, answer = scene.known & live, scene.answer
    if layer in ("plain", "paint") or (layer == "answer" and answer is None):
        return None
    if layer == "answer" and answer:
        title = "V, about" if answer.approximate else "exact V" if answer.converged else "V so far"
        arrows = answer.best & (np.isfinite(answer.values) & live)[..., None]
        return Heat(title, np.where(live, answer.values, np.nan), arrows if answer.sweeps else None)
    if layer == "visits":
        visits = scene.layers["visits"]
        return Heat("visits", np.where((visits > 0) & live, visits, np.nan), log=True)
    if layer == "actions":
        return Heat("Q", np.where(known[..., None] & np.isfinite(scene.q), scene.q, np.nan))
    values = best_of(scene.q)
    best = (scene.q == values[..., None]) & known[..., None]
    if layer == "epsilon" and "epsilon" in scene.layers:
        return Heat("ε(s)", np.where(known, scene.layers["epsilon"], np.nan), best, limits=(0, 1))
    if layer == "heads" and "disagreement" in scene.layers:
        return Heat("disagreement", np.where(live, scene.layers["disagreement"], np.nan), best)
    wrong = best & ~answer.best & np.isfinite(answer.q) if layer == "check" and answer else None
    return Heat("best Q", np.where(known, values, np.nan), best, wrong)


def draw_legend(canvas: Canvas, rect: FRect, heat: Heat | None, keys: list[Key]) -> None:
    """The colour scale, then what each shape means."""
    theme, rect = canvas.theme, rect.copy()
    if heat and heat.wrong is not None:
        keys = [*keys, Key("ring", theme.enemy, "not optimal")]
    if heat and not heat.title.startswith(("V", "exact")):
        keys = [*keys, Key("square", theme.unvisited, "never visited")]
    row_height = min(22.0, rect.height * 0.6 / max(len(keys), 1))
    if heat:
        canvas.text(heat.title, cut_top(rect, 18, 6).midleft, 12.5, theme.muted, width=rect.width)
        bar = cut_top(rect, min(rect.height - len(keys) * row_height - 14, 240), 14).move_to(
            width=12
        )
        canvas.image(ramp(theme)[254::-1, None], bar)
        show = numbers.count if heat.log else numbers.brief
        for value, y in zip(heat.range or (), (bar.bottom - 7, bar.top + 7), strict=False):
            canvas.text(show(value), (bar.right + 6, y), 12.5, theme.muted)
    for key in keys:
        row = cut_top(rect, row_height)
        if key.shape == "dashes":
            canvas.dashes([row.midleft, (row.left + 15, row.centery)], key.colour, 2, 4.5)
        else:
            canvas.shape(key.shape, (row.left + 7, row.centery), 14, key.colour)
        canvas.text(key.label, (row.left + 20, row.centery), 12, theme.muted, width=row.width - 20)
