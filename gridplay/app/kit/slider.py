"""A slider, and the scale that maps its travel to round values."""

import math
from typing import NamedTuple

import pygame
from pygame import FRect

from gridplay.app.kit.layout import centred, inset
from gridplay.app.kit.ui import Ui


class Scale(NamedTuple):
    low: float
    high: float
    whole: bool = False
    log: bool = False

    def _warp(self, value: float) -> float:
        if self.log:
            return math.log(value + (self.low <= 0))
        # A wide range about zero, like a reward's, needs most of its travel near zero.
        return math.asinh(value) if self.high - self.low >= 200 and not self.whole else value

    def _unwarp(self, place: float) -> float:
        if self.log:
            return math.exp(place) - (self.low <= 0)
        return math.sinh(place) if self.high - self.low >= 200 and not self.whole else place

    def share_of(self, value: float) -> float:
        low, high = self._warp(self.low), self._warp(self.high)
        return (self._warp(min(max(value, self.low), self.high)) - low) / (high - low)

    def value_at(self, share: float) -> float:
        if not 0 < share < 1:
            value = self.low if share <= 0 else self.high
        else:
            low, high = self._warp(self.low), self._warp(self.high)
            value = float(f"{self._unwarp(low + share * (high - low)):.2g}")
            value = min(max(value if self.log else round(value, 2), self.low), self.high)
        return round(value) if self.whole else value + 0.0

    def nudged(self, value: float, direction: int) -> float:
        share = self.share_of(value)
        while 0 <= share <= 1:
            share += direction / 100
            if (self.value_at(share) - value) * direction > 0:
                break
        return self.value_at(share)


def slider(
    ui: Ui, rect: FRect, name: str, value: float, scale: Scale, tip: str, on_release: bool = False
) -> tuple[float, bool]:
    """The value to show, and whether to apply it now. `on_release` waits for the drag to end."""
    canvas, theme = ui.canvas, ui.canvas.theme
    touch, track = ui.touch(name, rect, tip), centred(inset(rect, 8, 0), rect.width - 16, 4)
    shown = value
    if touch.held:
        shown = scale.value_at((ui.mouse[0] - track.left) / track.width)
    elif touch.focused and (key := ui.take_key(pygame.K_LEFT, pygame.K_RIGHT)):
        shown = scale.nudged(value, 1 if key == pygame.K_RIGHT else -1)
    # While the mouse rests, a value that moves by itself (a scheduled ε) is not set again.
    moved = not touch.held or on_release or shown != ui.draft
    if touch.held:
        ui.draft = shown
    knob = track.left + track.width * scale.share_of(shown), track.centery
    canvas.box(track.inflate(16, 0), theme.line, radius=2)
    canvas.box(FRect(rect.left, track.top, knob[0] - rect.left, 4), theme.accent, radius=2)
    canvas.shape("dot", knob, 18 if touch.hovered or touch.held else 16, theme.accent)
    canvas.shape("dot", knob, 10, theme.card)
    waiting = on_release and touch.held and not touch.released
    return shown, shown != value and moved and not waiting
