"""What each symbol in a map stands for, and the lines that define more, such as `M: floor -5`."""

import re
from typing import NamedTuple

from gridplay.directions import STRAIGHT
from gridplay.errors import GridplayError

KINDS = ("floor", "wall", "start", "goal", "hole", "enemy", "cliff", "jump")
LARGEST_REWARD = 1e9


class Symbol(NamedTuple):
    kind: str
    reward: float | None = None  # None pays what an ordinary step does
    wind: tuple[int, int] = (0, 0)  # the (row, column) push on a move out of the cell
    target: str = ""  # the symbol that a jump lands on
    noise: float = 0.0  # the standard deviation of its reward
    changes: bool = False  # from wall to floor or the other way, in mid-run


SYMBOLS = {
    ".": Symbol("floor"),
    "F": Symbol("floor"),  # FrozenLake's "frozen"
    "#": Symbol("wall"),
    "S": Symbol("start"),
    "G": Symbol("goal", 25.0),
    "H": Symbol("hole", -100.0),
    "E": Symbol("enemy", -300.0),
    "C": Symbol("cliff", -100.0),
    "+": Symbol("floor", 1.0),
    "~": Symbol("floor", -5.0),
    **{
        arrow: Symbol("floor", wind=push)
        for arrow, push in zip("^>v<", STRAIGHT.values(), strict=True)
    },
}

_WIND = re.compile(r"\bwind\s+(up|right|down|left)(?:\s+([1-9])(?![\d.,/]))?", re.IGNORECASE)
_NOISE = re.compile(r"(?:\bnoise\b|±|\+/-)\s*(\S+)", re.IGNORECASE)
_CHANGES = {"opens": "wall", "closes": "floor"}  # and what they are at first
_JUMP = re.compile(r"\bjump\s+(?:to\s+)?(\S)(?!\S)", re.IGNORECASE)


def parse_symbol(definition: str) -> Symbol:
    """A kind, a reward, noise and wind, each optional: `goal +1 noise 2`, `jump to a +10`."""
    symbol, rest = Symbol("floor"), definition
    if noise := _NOISE.search(rest):
        symbol, rest = (
            symbol._replace(noise=abs(parse_reward(noise[1]))),
            rest.replace(noise[0], ""),
        )
    if wind := _WIND.search(rest):
        (row, column), strength = STRAIGHT[wind[1].lower()], int(wind[2] or 1)
        symbol = symbol._replace(wind=(row * strength, column * strength))
        rest = rest.replace(wind[0], "")
    if jump := _JUMP.search(rest):
        symbol, rest = symbol._replace(kind="jump", target=jump[1]), rest.replace(jump[0], "")
    words = rest.lower().replace("food", "goal").split()
    if words and words[0] in _CHANGES and not jump:
        symbol = symbol._replace(kind=_CHANGES[words.pop(0)], changes=True)
    elif words and words[0] in KINDS and words[0] != "jump" and not jump:
        symbol = symbol._replace(kind=words.pop(0))
    if len(words) > 1 or (words and words[0].isalpha()):
        raise GridplayError(
            f"cannot read {definition[:40]!r}; give one of {', '.join(KINDS)} and a reward, "
            "as in 'goal +1 noise 2', 'jump to a +10' or 'floor wind up 2'; or opens, or closes"
        )
    return symbol._replace(reward=parse_reward(words[0])) if words else symbol


def parse_reward(text: str) -> float:
    """A decimal, or a fraction such as 2/3."""
    if re.fullmatch(r"[+−-]?[1-9]\d{0,2},\d{3}", text):
        raise GridplayError(f"{text} could be a decimal or thousands; write it without a comma")
    top, _, bottom = text.replace("−", "-").replace(",", ".").partition("/")
    try:
        number = float(top) / float(bottom or 1)
        if abs(number) <= LARGEST_REWARD:
            return number
    except (ValueError, ZeroDivisionError):
        pass
    raise GridplayError(f"{text[:20]!r} is not a number within ±{LARGEST_REWARD:,.0f}")


def definition_of(symbol: Symbol) -> str:
    """One of the built-in symbols, in the words that `parse_symbol` reads."""
    reward = [] if symbol.reward is None else [f"{symbol.reward:+g}"]
    wind = [f"wind {name}" for name, push in STRAIGHT.items() if push == symbol.wind]
    return " ".join([symbol.kind, *reward, *wind])
