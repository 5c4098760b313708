"""Maps as text: a few `name: value` lines, then one symbol for each cell. See docs/maps.md."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gridplay.arrays import Array
from gridplay.directions import STRAIGHT
from gridplay.errors import GridplayError
from gridplay.files.maps.map_symbols import SYMBOLS, Symbol, parse_reward, parse_symbol
from gridplay.settings import FIELDS

LONGEST_SIDE = 100
COMMENT = "//"
# Starts the comment that says how a map was made from a maze in another format.
HOW_READ = "//> "
# Header lines that are settings of the run.
SETTINGS = ("gamma", "slip", "step_limit", "noise", "change_after")
USUAL_CHANGE = 1000  # steps
_REWARDS = ("step", "bump", "living_reward")
_HEADER_LINE = re.compile(r"\s*([^\s:]|[A-Za-z][A-Za-z _-]{0,30}?)\s*[:=](.*)")
# A grid pasted from a program or a spreadsheet keeps these between its cells.
_SPACING = " \t,;|\"'[]\xa0\ufeff\u200b"
_NO_SPACING = dict.fromkeys(map(ord, _SPACING))


@dataclass(frozen=True)
class Map:
    """A map as it was written, with the defaults of its rules filled in."""

    grid: Array = field(default_factory=lambda: np.empty((0, 0), str))
    header: tuple[str, ...] = ()  # every line that is not the grid, as typed
    rules: str = "standard"
    title: str = ""
    symbols: dict[str, Symbol] = field(default_factory=lambda: SYMBOLS)
    actions: tuple[str, ...] = tuple(STRAIGHT)
    step: float = -1.0  # paid for a move onto a cell with no reward of its own
    bump: float | None = None  # paid instead for a move that is blocked
    living_reward: float = 0.0  # added to every move's reward
    settings: dict[str, Any] = field(default_factory=lambda: {"gamma": 0.99, "slip": 0.0})

    def where(self, kind: str) -> Array:
        """Which cells are of this kind."""
        return np.isin(self.grid, [s for s, symbol in self.symbols.items() if symbol.kind == kind])


RULES = {
    "standard": Map(),
    "frozen-lake": Map(
        rules="frozen-lake",
        symbols=SYMBOLS | {"G": Symbol("goal", 1.0), "H": Symbol("hole")},
        actions=("left", "down", "right", "up"),
        step=0.0,
        settings={"gamma": 0.99, "slip": 2 / 3},
    ),
}


def header_entry(line: str) -> tuple[str, str] | None:
    """The name and value on a header line. A name of one character is a symbol."""
    match = _HEADER_LINE.fullmatch(line.partition(COMMENT)[0].strip("\ufeff"))
    if not match:
        return None
    name = match[1] if len(match[1]) == 1 else re.sub(r"[ -]+", "_", match[1].lower())
    return name, match[2].strip()


def is_header(line: str) -> bool:
    """Whether this is a header line that makes sense."""
    entry = header_entry(line)
    try:
        return bool(entry and entry[1] and _with_entry(Map(), *entry))
    except GridplayError:
        return False


def parse(text: str) -> Map:
    """Errors name the line and column, and leave naming the file to the caller."""
    lines = dict(enumerate(text.splitlines(), 1))
    entries = {n: entry for n, line in lines.items() if (entry := header_entry(line))}
    rows = {n: row for n, line in lines.items() if n not in entries and (row := _cells(line))}
    if entries and max(rows, default=0) > min(entries):  # words above the header are a title
        rows = {n: row for n, row in rows.items() if n > min(entries)}
    _check_size(rows)
    result = RULES[implied_rules("".join(rows.values()))]
    # The rules come first, since every other line changes what they say.
    for n, (name, value) in sorted(entries.items(), key=lambda entry: entry[1][0] != "rules"):
        try:
            result = _with_entry(result, name, value)
        except GridplayError as error:
            raise GridplayError(f"line {n}: {str(error).rstrip('.')}") from None
    header = tuple(line for n, line in lines.items() if n not in rows and line.strip())
    targets = {s.target: Symbol("floor") for s in result.symbols.values() if s.target}
    result = replace(result, header=header, symbols=targets | result.symbols)
    if any(symbol.changes for symbol in result.symbols.values()):
        result = replace(result, settings={"change_after": USUAL_CHANGE} | result.settings)
    return _with_grid(result, rows, lines)


def write(written: Map) -> str:
    header = list(written.header)
    rows = [" ".join(row) for row in written.grid.tolist()]
    says_rules = any(entry[0] == "rules" for entry in map(header_entry, header) if entry)
    if not says_rules and implied_rules("".join(rows)) != written.rules:
        header.append(f"rules: {written.rules}")
    return "\n".join([*header, "", *rows] if header else rows) + "\n"


def implied_rules(cells: str) -> str:
    return "frozen-lake" if set(cells.upper()) <= set("SFHG ") else "standard"


def usual_step_limit(written: Map) -> int:
    """Gymnasium's limits on its two lakes, and room to wander on larger maps."""
    if written.rules == "frozen-lake" and written.grid.size <= 16:
        return 100
    return max(200, 2 * written.grid.size)


def _cells(line: str) -> str:
    return line.partition(COMMENT)[0].translate(_NO_SPACING)


def _check_size(rows: dict[int, str]) -> None:
    if not rows:
        raise GridplayError("it has no grid; draw one with S for the start and G for the goal")
    for index, (n, row) in enumerate(rows.items()):
        if max(index + 1, len(row)) > LONGEST_SIDE:
            raise GridplayError(
                f"line {n} is past the limit of {LONGEST_SIDE}×{LONGEST_SIDE} cells"
            )


def _with_entry(result: Map, name: str, value: str) -> Map:
    words = tuple(value.lower().replace(",", " ").split())
    if len(name) == 1 and name not in _SPACING:
        return replace(result, symbols=result.symbols | {name: parse_symbol(value)})
    if name == "title":
        return replace(result, title=value[:80])
    if name in _REWARDS:
        rewards: dict[str, Any] = {name: parse_reward(value)}
        return replace(result, **rewards)
    if name in SETTINGS:
        value = value.lower().removesuffix("steps")
        number = FIELDS[name].parse(f"{parse_reward(value)!r}")
        return replace(result, settings=result.settings | {name: number})
    if name == "actions":
        if sorted(words) != sorted(STRAIGHT):
            raise GridplayError("actions must be up, right, down and left, in any order")
        return replace(result, actions=words)
    if name == "rules":
        if "-".join(words) not in RULES:
            raise GridplayError(f"rules must be {' or '.join(RULES)}")
        return RULES["-".join(words)]
    known = ", ".join(("title", "rules", "actions", *_REWARDS, *SETTINGS)).replace("_", " ")
    raise GridplayError(f"{name!r} is not one of {known}, or a symbol")


def _with_grid(result: Map, rows: dict[int, str], lines: dict[int, str]) -> Map:
    def place(n: int, index: int) -> str:
        columns = [i + 1 for i, letter in enumerate(lines[n]) if letter not in _SPACING]
        return f"line {n}, column {columns[index] if index < len(columns) else columns[-1] + 1}"

    symbols, width = result.symbols, len(next(iter(rows.values())))
    other_case = {s.swapcase(): s for s in symbols if s.swapcase() not in symbols}
    table = {ord(typed): s for typed, s in other_case.items() if len(typed) == 1}
    rows = {n: row.translate(table) for n, row in rows.items()}
    present = set("".join(rows.values()))
    lost = {s for s in present & symbols.keys() if (symbols[s].target or s) not in present}
    for n, row in rows.items():
        for letter in sorted(set(row) - symbols.keys(), key=row.index):
            raise GridplayError(
                f"{place(n, row.index(letter))}: {letter!r} is not a symbol; use one of "
                f"{' '.join(symbols)}, or start a comment with {COMMENT}"
            )
        for letter in sorted(lost.intersection(row)):
            target = symbols[letter].target
            raise GridplayError(f"{place(n, row.index(letter))}: add the {target} that it jumps to")
        if len(row) != width:
            raise GridplayError(
                f"{place(n, min(len(row), width))}: this row has {len(row)} cells, "
                f"but the first has {width}"
            )
    result = replace(result, grid=np.array(list(rows.values())).view("U1").reshape(-1, width))
    if any(s.target and symbols[s.target].kind == "wall" for s in symbols.values()):
        raise GridplayError("a jump cannot land on a wall; give it a symbol of its own to land on")
    if not result.where("start").any():
        raise GridplayError("it has no start; put an S in the grid")
    return result
