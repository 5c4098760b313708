"""Drawing in layout units. The canvas scales them to pixels, so everything is sharp at any size."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pygame
from pygame import FRect

from gridplay.app.kit import fonts
from gridplay.app.kit.fonts import Face
from gridplay.app.kit.shapes import Point, sprite
from gridplay.app.kit.theme import Theme
from gridplay.arrays import Array

Points = Sequence[Point] | Array


class Canvas:
    def __init__(
        self,
        surface: pygame.Surface,
        scale: float,
        theme: Theme,
        least: float = 0,
        density: float = 1,
    ) -> None:
        self.least = least  # no text is smaller than this
        self.density = density  # the display's scale
        self.surface, self.scale, self.theme = surface, scale, theme
        self.rect = FRect(0, 0, surface.width / scale, surface.height / scale)
        # Every piece of text drawn, with its place and its clip, so that layouts can be checked.
        self.written: list[tuple[str, pygame.Rect, pygame.Rect]] = []
        self.shortened: list[str] = []

    def pixels(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def pixel_rect(self, rect: FRect) -> pygame.Rect:
        left, top = round(rect.left * self.scale), round(rect.top * self.scale)
        right, bottom = round(rect.right * self.scale), round(rect.bottom * self.scale)
        return pygame.Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def layout_rect(self, rect: pygame.Rect) -> FRect:
        return FRect(*(number / self.scale for number in rect))

    @contextlib.contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.pixel_rect(rect).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    # Text

    @property
    def fine(self) -> float:
        """The size of the finest print, such as a cell's number. Zooming does not raise it."""
        pixels = 11 * max(self.surface.height / 1080, self.density)
        return self.least or min(pixels / self.scale, 11)

    def _font_pixels(self, size: float) -> int:
        return self.pixels(max(size, self.least))

    def width_of(self, text: str, size: float = 14, face: Face = "regular") -> float:
        return fonts.width_of(text, face, self._font_pixels(size)) / self.scale

    def text(
        self,
        text: str,
        at: Point,
        size: float = 14,
        colour: str | None = None,
        face: Face = "regular",
        anchor: str = "midleft",
        width: float | None = None,
    ) -> FRect:
        shown, pixels = self._fitted(text, size, face, width)
        self.shortened += [shown] * (shown != text)
        picture = fonts.rendered(shown, face, pixels, colour or self.theme.text)
        return self._write(shown, picture, at, anchor)

    def _fitted(self, text: str, size: float, face: Face, width: float | None) -> tuple[str, int]:
        pixels, smallest = self._font_pixels(size), self._font_pixels(min(size * 0.76, 10))
        if width is None:
            return text, pixels
        return fonts.fitted(text, face, pixels, smallest, self.pixels(width))

    def label(
        self,
        rect: FRect,
        text: str,
        size: float = 13.5,
        colour: str | None = None,
        face: Face = "regular",
        anchor: str = "midleft",
    ) -> FRect:
        """One line of text, made to fit the width of a rectangle."""
        return self.text(text, getattr(rect, anchor), size, colour, face, anchor, rect.width)

    def paragraph_size(
        self, text: str, width: float, size: float = 14, face: Face = "regular"
    ) -> Point:
        picture = fonts.rendered(
            text, face, self._font_pixels(size), self.theme.text, self.pixels(width)
        )
        return picture.width / self.scale, picture.height / self.scale

    def paragraph(
        self,
        text: str,
        at: Point,
        width: float,
        size: float = 14,
        colour: str | None = None,
        face: Face = "regular",
        anchor: str = "topleft",
    ) -> FRect:
        colour = colour or self.theme.text
        picture = fonts.rendered(text, face, self._font_pixels(size), colour, self.pixels(width))
        return self._write(text, picture, at, anchor)

    def _write(self, text: str, picture: pygame.Surface, at: Point, anchor: str) -> FRect:
        place = picture.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self.surface.blit(picture, place)
        self.written.append((text, place, self.surface.get_clip()))
        return self.layout_rect(place)

    # Shapes

    def fill(self, rect: FRect, colour: str) -> None:
        self.surface.fill(colour, self.pixel_rect(rect).clip(self.surface.get_rect()))

    def box(self, rect: FRect, fill: str, border: str | None = None, radius: float = 8) -> None:
        area, corner = self.pixel_rect(rect), self.pixels(radius)
        if border:
            edge = self.pixels(1)
            self._rounded(area, border, corner, hollow=True)
            area, corner = area.inflate(-2 * edge, -2 * edge), corner - edge
        self._rounded(area, fill, corner)

    def _rounded(self, area: pygame.Rect, colour: str, corner: int, hollow: bool = False) -> None:
        corner = max(min(corner, area.width // 2, area.height // 2), 0)
        if corner:
            disc = sprite("dot", 2 * corner, colour)
            lefts, tops = (area.left, area.right - 2 * corner), (area.top, area.bottom - 2 * corner)
            self.surface.fblits([(disc, at) for at in itertools.product(lefts, tops)])
        side = pygame.Rect(area.left, area.top + corner, corner, area.height - 2 * corner)
        middle = area.inflate(-2 * corner, 0)
        cap = middle.move_to(height=corner)
        middles = (cap, cap.move_to(bottom=area.bottom)) if hollow and corner else (middle,)
        for part in (*middles, side, side.move(area.width - corner, 0)):
            self.surface.fill(colour, part.clip(self.surface.get_rect()))

    def outline(self, rect: FRect, colour: str, width: float = 2, radius: float = 8) -> None:
        area = self.pixel_rect(rect)
        pygame.draw.rect(self.surface, colour, area, self.pixels(width), self.pixels(radius))

    def rule(self, left: float, right: float, y: float, colour: str | None = None) -> None:
        y = round(y * self.scale) / self.scale  # or both of its edges may round to the same row
        self.fill(
            FRect(left, y, right - left, self.pixels(1) / self.scale), colour or self.theme.line
        )

    def shape(self, shape: str, at: Point, size: float, colour: str, angle: float = 0) -> None:
        self.shapes(shape, [at], size, colour, angle)

    def shapes(
        self, shape: str, places: Points, size: float, colour: str, angle: float = 0
    ) -> None:
        pixels = self.pixels(size)
        picture = sprite(shape, pixels, colour, round(angle))
        corners = np.rint(np.asarray(places, float).reshape(-1, 2) * self.scale - pixels / 2)
        self.surface.fblits(zip(itertools.repeat(picture), corners.tolist()))

    def line(self, points: Points, colour: str, width: float = 2) -> None:
        self._segments(itertools.pairwise(self._scaled(points)), colour, width)

    def route(self, points: Points, colour: str, width: float) -> None:
        """A bold line with an edge that lifts it off what it crosses."""
        for ink, thickness in ((self.theme.card, width * 1.7), (colour, width)):
            for start, end in itertools.pairwise(np.asarray(points, float).tolist()):
                if start[0] == end[0] or start[1] == end[1]:
                    bar = FRect(start, (0, 0)).union(FRect(end, (0, 0)))
                    self.fill(bar.inflate(thickness, thickness), ink)
                else:
                    self.line([start, end], ink, thickness)

    def dashes(self, points: Points, colour: str, width: float = 2, dash: float = 6) -> None:
        path = np.asarray(points, float).reshape(-1, 2)
        along = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
        stops = np.arange(0, along[-1], max(dash, along[-1] / 600))
        ends = self._scaled(np.stack([np.interp(stops, along, axis) for axis in path.T], axis=1))
        self._segments(zip(ends[::2], ends[1::2], strict=False), colour, width)

    def _segments(self, segments: Iterable[tuple[Point, Point]], colour: str, width: float) -> None:
        ink, thickness = pygame.Color(colour), self.pixels(width)
        for start, end in segments:
            pygame.draw.aaline(self.surface, ink, start, end, thickness)

    def polygon(self, points: Points, colour: str, opacity: float = 1) -> None:
        if len(points) < 3:
            return
        if opacity == 1:
            pygame.draw.polygon(self.surface, colour, self._scaled(points))
            return
        area = self.surface.get_clip()
        layer = pygame.Surface(area.size, pygame.SRCALPHA)
        ink = (*pygame.Color(colour)[:3], round(255 * opacity))
        pygame.draw.polygon(layer, ink, (np.asarray(points) * self.scale - area.topleft).tolist())
        self.surface.blit(layer, area)

    def polygons(self, outlines: Array, colours: Array) -> None:
        for outline, colour in zip((outlines * self.scale).tolist(), colours.tolist(), strict=True):
            pygame.draw.polygon(self.surface, colour, outline)

    def _scaled(self, points: Points) -> list[Point]:
        return (np.asarray(points, float) * self.scale).tolist()

    def image(self, colours: Array, rect: FRect, smooth: bool = False) -> None:
        """Stretch (rows, columns, 3) bytes over a rectangle."""
        area, size = self.pixel_rect(rect), colours.shape[1::-1]
        small = pygame.image.frombytes(colours.tobytes(), size, "RGB").convert(self.surface)
        stretch = pygame.transform.smoothscale if smooth else pygame.transform.scale
        self.surface.blit(stretch(small, area.size), area)

    def cover(self, rect: FRect) -> None:
        """Note that something is about to be drawn over whatever is written here."""
        area = self.pixel_rect(rect)
        self.written = [entry for entry in self.written if not entry[1].colliderect(area)]

    def dim(self) -> None:
        """Darken everything so far, to put a dialog over it."""
        shade = pygame.Surface(self.surface.size).convert(self.surface)
        shade.set_alpha(110)
        self.surface.blit(shade)
        self.written.clear()
