"""Text as pixels, in the fonts that pygame_gui ships."""

import functools
import importlib.util
import re
from pathlib import Path
from typing import Literal

import pygame

Face = Literal["regular", "bold", "mono"]
FILES = {"regular": "NotoSans-Regular", "bold": "NotoSans-Bold", "mono": "FiraCode-Regular"}
LONGEST_TEXT = 3000
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")


def font_file(face: Face) -> Path:
    # Found without importing pygame_gui, which would delay the first frame.
    spec = importlib.util.find_spec("pygame_gui")
    assert spec and spec.origin
    return Path(spec.origin).parent / "data" / f"{FILES[face]}.ttf"


@functools.lru_cache(96)
def font(face: Face, pixels: int) -> pygame.Font:
    return pygame.Font(font_file(face), pixels)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text[:LONGEST_TEXT])


@functools.lru_cache(4096)
def width_of(text: str, face: Face, pixels: int) -> int:
    return font(face, pixels).size(_printable(text))[0]


def rendered(text: str, face: Face, pixels: int, colour: str, wrap: int = 0) -> pygame.Surface:
    return (_short if len(text) <= 12 else _long)(text, face, pixels, colour, wrap)


def _render(text: str, face: Face, pixels: int, colour: str, wrap: int) -> pygame.Surface:
    shown = _printable(text) if width_of(text, face, pixels) else " "
    picture = font(face, pixels).render(shown, True, colour, wraplength=wrap)
    # Several lines always come out `wrap` wide, however short they are.
    return (
        picture.subsurface(0, 0, picture.get_bounding_rect().right, picture.height)
        if wrap
        else picture
    )


# Long lines of live numbers are large and seldom come again, so fewer of them are kept.
_short, _long = functools.lru_cache(1024)(_render), functools.lru_cache(128)(_render)


@functools.lru_cache(1024)
def fitted(text: str, face: Face, pixels: int, smallest: int, width: int) -> tuple[str, int]:
    """The text and size that fit a width: a little smaller if that is enough, else cut short."""
    for size in range(pixels, smallest - 1, -1):
        if width_of(text, face, size) <= width:
            return text, size
    text = text[:200]
    while text and width_of(text + "…", face, smallest) > width:
        text = text[:-1]
    return text + "…", smallest
