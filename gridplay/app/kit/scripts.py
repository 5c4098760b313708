"""Splitting a line of text by writing system, in the order in which the pieces are drawn."""

import itertools
import re
import unicodedata
from typing import NamedTuple

# The scripts whose letters join or move, by their ISO 15924 codes, which HarfBuzz asks for.
SHAPED = {
    **{"arabic": "Arab", "hebrew": "Hebr", "thai": "Thai", "lao": "Laoo", "khmer": "Khmr"},
    **{"devanagari": "Deva", "bengali": "Beng", "gujarati": "Gujr", "gurmukhi": "Guru"},
    **{"tamil": "Taml", "telugu": "Telu", "kannada": "Knda", "malayalam": "Mlym"},
    **{"oriya": "Orya", "sinhala": "Sinh", "myanmar": "Mymr", "tibetan": "Tibt"},
}
_PLAIN = re.compile("[\x00-\u052f\u1d00-\u218f\u2212]")  # Latin, Greek, Cyrillic, punctuation
_SYMBOL = re.compile("[\u2190-\u2bff\U0001d400-\U0001d7ff]")
_CJK = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_JOINERS = "\u200c\u200d"
_LETTER = "(?!\\d)[\u0590-\u06ff\u0750-\u077f\u08a0-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_WORD = re.compile(f"{_LETTER}(?:{_LETTER}|[{_JOINERS}])*")
_PART = re.compile(rf"{_WORD.pattern}|\d+(?:[.,:]\d+)*|[ _-]")
# A right-to-left name ends at other punctuation, so that "Q(a, b) = 5" keeps its order.
_NAME = re.compile(rf"{_WORD.pattern}(?:[ _-]?(?:{_WORD.pattern}|\d+(?:[.,:]\d+)*))*")


class Piece(NamedTuple):
    text: str
    start: int  # in the line
    script: str  # as Unicode names it, or "symbols", or "" for what the usual fonts are for
    right_to_left: bool = False


def pieces_of(line: str) -> list[Piece]:
    """From left to right."""
    if line.isascii():
        return [Piece(line, 0, "")]
    pieces, done = [], 0
    for name in _NAME.finditer(line):
        pieces += _by_script(line[done : name.start()], done)
        for part in reversed(list(_PART.finditer(line, *name.span()))):
            backwards = bool(_WORD.match(part[0]))
            pieces.append(Piece(part[0], part.start(), _script_of(part[0][0]), backwards))
        done = name.end()
    return pieces + _by_script(line[done:], done)


def _by_script(text: str, start: int) -> list[Piece]:
    scripts: list[str] = []
    for letter in text:
        joins = letter in _JOINERS or unicodedata.category(letter) == "Mn"
        scripts.append(scripts[-1] if scripts and joins else _script_of(letter))
    pieces, done = [], 0
    for script, letters in itertools.groupby(scripts):
        end = done + len(list(letters))
        pieces.append(Piece(text[done:end], start + done, script))
        done = end
    return pieces


def _script_of(letter: str) -> str:
    for pattern, script in ((_PLAIN, ""), (_SYMBOL, "symbols"), (_CJK, "cjk")):
        if pattern.match(letter):
            return script
    return unicodedata.name(letter, "unknown").split()[0].lower()
