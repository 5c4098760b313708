"""A canvas that also keeps what is drawn on it as SVG: text as text, and lines as paths."""

import contextlib
import re
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np
import pygame
from pygame import FRect

from gridplay.app.kit import fonts
from gridplay.app.kit.canvas import Canvas, Points
from gridplay.app.kit.fonts import Face
from gridplay.app.kit.shapes import PAINTERS, Pen, Point
from gridplay.app.kit.theme import Theme
from gridplay.arrays import Array

FAMILY = "'Noto Sans', 'Segoe UI', Helvetica, Arial, sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class SvgCanvas(Canvas):
    """It knows what charts and boards are made of. Its pixels serve only to measure text."""

    def __init__(self, surface: pygame.Surface, scale: float, theme: Theme, about: str) -> None:
        super().__init__(surface, scale, theme)
        size = {"width": str(surface.width), "height": str(surface.height)}
        self._root = self._group = ElementTree.Element(
            "svg",
            {"xmlns": "http://www.w3.org/2000/svg", **size, "font-family": FAMILY},
            viewBox=f"0 0 {self.rect.width:g} {self.rect.height:g}",
        )
        self.add("desc").text = _NOT_XML.sub(" ", about)

    def to_bytes(self) -> bytes:
        ElementTree.indent(self._root)
        return ElementTree.tostring(self._root, "utf-8", xml_declaration=True)

    def add(self, tag: str, **values: str | float) -> ElementTree.Element:
        named = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
            for name, value in values.items()
        }
        return ElementTree.SubElement(self._group, tag, named)

    @contextlib.contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        outer, name = self._group, f"clip{len(list(self._root.iter('clipPath')))}"
        self._group = self.add("defs")  # or simple viewers paint the clip's rectangle
        self._group = self.add("clipPath", id=name)
        self.fill(rect, "#000000")
        self._group = outer
        self._group = self.add("g", clip_path=f"url(#{name})")
        yield
        self._group = outer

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
        place = super().text(text, at, size, colour, face, anchor, width)
        text, pixels = self._fitted(text, size, face, width)
        # Anchored as asked, so that it stays in place in whatever font the viewer has.
        side = "start" if "left" in anchor else "end" if "right" in anchor else "middle"
        self.add(
            "text",
            x=at[0],
            y=place.top + fonts.font(face, pixels).get_ascent() / self.scale,
            font_size=pixels / self.scale,
            font_weight="bold" if "bold" in face else "normal",
            text_anchor=side,
            fill=colour or self.theme.text,
        ).text = _NOT_XML.sub(" ", text)
        return place

    def fill(self, rect: FRect, colour: str) -> None:
        self._rectangle(rect, fill=colour)

    def box(self, rect: FRect, fill: str, border: str | None = None, radius: float = 8) -> None:
        self._rectangle(rect, rx=radius, fill=fill, stroke=border or "none")

    def outline(self, rect: FRect, colour: str, width: float = 2, radius: float = 8) -> None:
        inside = rect.inflate(-width, -width)
        self._rectangle(inside, rx=radius, fill="none", stroke=colour, stroke_width=width)

    def image(self, colours: Array, rect: FRect, smooth: bool = False) -> None:
        """A board's cells, each a square of its own."""
        size = np.divide(rect.size, colours.shape[1::-1])
        grown = -0.04 * size if size.min() >= 9 else (0.5, 0.5)  # a gap, or else no seam
        for row, column in np.ndindex(colours.shape[:2]):
            cell = FRect(*(rect.topleft + size * (column, row)), *size).inflate(*grown)
            self.box(cell, "#" + colours[row, column].tobytes().hex(), radius=0.08 * size[0])

    def _rectangle(self, rect: FRect, **look: str | float) -> None:
        self.add("rect", x=rect.x, y=rect.y, width=rect.width, height=rect.height, **look)

    def line(self, points: Points, colour: str, width: float = 2, **more: float) -> None:
        ink = {"stroke": colour, "stroke_linejoin": "round"}
        self.add("path", d=_path(points), fill="none", stroke_width=width, **ink, **more)

    def dashes(self, points: Points, colour: str, width: float = 2, dash: float = 6) -> None:
        self.line(points, colour, width, stroke_dasharray=dash)

    def polygon(self, points: Points, colour: str, opacity: float = 1) -> None:
        if len(points) >= 3:
            self.add("path", d=_path(points) + "Z", fill=colour, fill_opacity=opacity)

    def shapes(
        self, shape: str, places: Points, size: float, colour: str, angle: float = 0
    ) -> None:
        for x, y in np.asarray(places, float).reshape(-1, 2).tolist():
            PAINTERS[shape](_SvgPen(self, (x, y), size / 2, angle), colour)


class _SvgPen(Pen):
    def __init__(self, canvas: SvgCanvas, centre: Point, half: float, angle: float) -> None:
        self.canvas, self.centre, self.half, self.angle = canvas, centre, half, angle

    def _at(self, point: Point) -> pygame.Vector2:
        return pygame.Vector2(point).rotate(self.angle) * self.half + self.centre

    def polygon(self, colour: str, *points: Point) -> None:
        self.canvas.polygon(np.array([self._at(point) for point in points]), colour)

    def circle(self, colour: str, centre: Point, radius: float, width: float = 0) -> None:
        x, y = self._at(centre)
        self.canvas.add(
            "circle",
            cx=x,
            cy=y,
            r=(radius - width / 2) * self.half,
            fill="none" if width else colour,
            stroke=colour,
            stroke_width=width * self.half,
        )


def _path(points: Points) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in np.asarray(points, float).tolist())
