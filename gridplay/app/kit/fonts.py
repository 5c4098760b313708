"""Text as pixels. SDL draws in one font and direction at a time, so pieces are joined here."""

import contextlib
import functools
import re
import unicodedata
from pathlib import Path

import pygame

from gridplay.app.kit.font_files import Face, font_file, font_file_for
from gridplay.app.kit.scripts import SHAPED, Piece, pieces_of

LONGEST_TEXT = 3000
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def font(face: Face, pixels: int) -> pygame.Font:
    return _loaded(font_file(face), pixels, "", False)


@functools.lru_cache(200)
def _loaded(file: Path, pixels: int, script: str, right_to_left: bool) -> pygame.Font:
    loaded = pygame.Font(file, pixels)
    if script in SHAPED:
        with contextlib.suppress(pygame.error):  # an SDL_ttf that was built without HarfBuzz
            loaded.set_script(SHAPED[script])
            loaded.set_direction(pygame.DIRECTION_RTL if right_to_left else pygame.DIRECTION_LTR)
    return loaded


def _printable(text: str) -> str:
    text = _UNPRINTABLE.sub(" ", text[:LONGEST_TEXT])
    # macOS keeps the accents and Korean syllables of a file's name in parts.
    return text if text.isascii() else unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text))


def _runs(text: str, face: Face, pixels: int) -> list[tuple[Piece, pygame.Font]]:
    """The text's pieces from left to right, each with a font that can draw it."""
    runs = []
    for piece in pieces_of(text):
        file = font_file_for(piece.text, piece.script, face)
        runs.append((piece, _loaded(file, pixels, piece.script, piece.right_to_left)))
    return runs


@functools.lru_cache(4096)
def width_of(text: str, face: Face, pixels: int) -> int:
    return sum(own.size(piece.text)[0] for piece, own in _runs(_printable(text), face, pixels))


def spans_of(text: str, face: Face, pixels: int, start: int, end: int) -> list[tuple[int, int]]:
    """Where `text[start:end]` is drawn, as (left, right) pairs in the order of reading."""
    start, end = (len(_printable(text[:index])) for index in (start, end))
    spans, x = {}, 0
    for piece, own in _runs(_printable(text), face, pixels):
        width = own.size(piece.text)[0]
        if start <= piece.start + len(piece.text) and end >= piece.start:
            a, b = (own.size(piece.text[: max(i - piece.start, 0)])[0] for i in (start, end))
            a, b = (width - b, width - a) if piece.right_to_left else (a, b)
            spans[piece.start] = x + a, x + b
        x += width
    return [spans[index] for index in sorted(spans)]


def _lines(text: str, face: Face, pixels: int, wrap: int) -> list[str]:
    def fits(line: str) -> bool:
        return not wrap or width_of(line, face, pixels) <= wrap

    lines: list[str] = []
    for paragraph in text.split("\n"):
        for index, word in enumerate(paragraph.split(" ")):
            if index and fits(f"{lines[-1]} {word}"):
                lines[-1] += f" {word}"
            elif fits(word):
                lines.append(word)
            else:  # a long path, or Chinese or Thai, which have no spaces
                lines.append(word[0])
                for letter in word[1:]:
                    lines[-1:] = [both] if fits(both := lines[-1] + letter) else [lines[-1], letter]
    return lines


def _mixed(text: str, face: Face, pixels: int, colour: str, wrap: int) -> pygame.Surface:
    lines, main = _lines(text, face, pixels, wrap), font(face, pixels)
    width = max(width_of(line, face, pixels) for line in lines)
    picture = pygame.Surface((width, len(lines) * main.get_linesize()), pygame.SRCALPHA)
    for row, line in enumerate(lines):
        x, baseline = 0, row * main.get_linesize() + main.get_ascent()
        for piece, own in _runs(line, face, pixels):
            if step := own.size(piece.text)[0]:
                picture.blit(own.render(piece.text, True, colour), (x, baseline - own.get_ascent()))
                x += step
    return picture


def rendered(text: str, face: Face, pixels: int, colour: str, wrap: int = 0) -> pygame.Surface:
    return (_short if len(text) <= 12 else _long)(text, face, pixels, colour, wrap)


def _render(text: str, face: Face, pixels: int, colour: str, wrap: int) -> pygame.Surface:
    shown = _printable(text) if width_of(text, face, pixels) else " "
    runs = _runs(shown.replace("\n", " "), face, pixels)
    if any(own is not font(face, pixels) for _, own in runs):
        return _mixed(shown, face, pixels, colour, wrap)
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
