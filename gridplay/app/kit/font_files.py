"""Which font draws a piece of text: one that gridplay ships, or else one of the system's."""

import functools
import importlib.util
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import pygame

from gridplay.folders import ASSETS

Face = Literal["regular", "bold", "italic", "bold italic", "mono"]
FILES = {
    "regular": "NotoSans-Regular",
    "bold": "NotoSans-Bold",
    "italic": "NotoSans-Italic",
    "bold italic": "NotoSans-BoldItalic",
    "mono": "FiraCode-Regular",
}
SYMBOLS = ASSETS / "fonts" / "DejaVuSans.ttf"
# As pygame names them: Windows, then macOS, then Linux.
SYSTEM_FONTS = (
    *("segoeui", "microsoftyahei", "microsoftjhenghei", "yugothic", "malgungothic"),
    *("leelawadeeui", "nirmalaui", "ebrima", "myanmartext", "tahoma", "simsun"),
    *("hiraginosansgb", "applesdgothicneo", "geezapro", "arialhb", "thonburi", "arialunicode"),
    *("notosanscjksc", "notosanscjkjp", "wenquanyimicrohei", "wenquanyizenhei", "nanumgothic"),
    *("droidsansfallback", "loma", "garuda", "freeserif"),
)
_NO_LETTER = "\uffff"


@functools.cache
def font_file(face: Face) -> Path:
    # pygame_gui is here for its fonts alone, and importing it would delay the first frame.
    spec = importlib.util.find_spec("pygame_gui")
    assert spec and spec.origin
    return Path(spec.origin).parent / "data" / f"{FILES[face]}.ttf"


@functools.lru_cache(1024)
def font_file_for(text: str, script: str, face: Face) -> Path:
    """The first font that has every letter, or else the one that lacks the fewest."""
    if text.isascii():
        return font_file(face)
    lacking = {}
    for file in _candidates(script, face):
        lacking[file] = sum(not has_letter(file, letter) for letter in set(text))
        if not lacking[file]:
            break
    return min(lacking, key=lacking.__getitem__)


def _candidates(script: str, face: Face) -> Iterator[Path]:
    """One at a time, so that the system is asked for its fonts only when they are needed."""
    yield SYMBOLS if script == "symbols" else font_file(face)
    if not script:
        yield SYMBOLS
    for name in (f"notosans{script}", *SYSTEM_FONTS):
        if file := _system_font(name, "bold" in face):
            yield file
    # pygame_gui has fonts for a few scripts, though the executable leaves out the large ones.
    yield from sorted(font_file(face).parent.glob("NotoSans?*-Regular.*"), reverse=True)
    yield SYMBOLS


@functools.cache
def _system_font(name: str, bold: bool) -> Path | None:
    with warnings.catch_warnings(action="ignore"):  # about a Linux without fontconfig
        found = pygame.font.match_font([name] if bold else [f"{name}regular", name], bold)
    return Path(found) if found else None


@functools.cache
def _large(file: Path) -> pygame.Font | None:
    try:
        return pygame.Font(file, 500)
    except (OSError, pygame.error):
        return None


@functools.lru_cache(8192)
def has_letter(file: Path, letter: str) -> bool:
    """pygame cannot be asked, but a letter that a font lacks measures the same as its box."""
    font = _large(file)
    return font is not None and font.metrics(letter) not in ([None], font.metrics(_NO_LETTER))
