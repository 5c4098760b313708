"""Deciding what a world file is: a map of ours, somebody else's maze, or a reward matrix."""

import re
import string
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from gridplay.errors import GridplayError
from gridplay.files.maps import map_format, matrix_format
from gridplay.files.maps.grids import (
    BLANK,
    CELL_WORDS,
    TOO_LARGE,
    Grid,
    find_grid,
    is_too_large,
    listed_rows,
    number_in,
)
from gridplay.files.maps.legend import OpenQuestion, Symbols, legend_of, map_text
from gridplay.files.maps.map_format import Map
from gridplay.files.maps.map_symbols import KINDS

T = TypeVar("T")
# Mazes number their kinds of cell with single digits.
LARGEST_CODE = 9
_SYMBOL_LINE = re.compile(rf"\s*\S\s*:\s*({'|'.join(KINDS)})\s+[+−-]?\d[^:=]*", re.IGNORECASE)


def read_world(
    name: str, text: str, as_: str | None = None, symbols: Symbols | None = None
) -> tuple[str, str]:
    """The kind of world, and its text in our own format. Any answer accepts the other guesses."""
    if as_ not in (None, "map", "matrix") or (as_ == "matrix" and symbols):
        raise GridplayError(f"Read {name} with --as matrix, or with --as map and any --symbols.")
    if is_too_large(text):
        rooms = matrix_format.MOST_ROOMS
        raise GridplayError(f"Cannot read {name}: {TOO_LARGE} for a map, or {rooms} rooms.")
    answered, ours = bool(as_ or symbols), _attempt(map_format.parse, text)
    if not (answered or ours) and name.lower().endswith(".map") and _has_mistyped_symbol(text):
        return "map", text  # or its reward would be dropped, as words around a maze are
    as_matrix = _matrix_text(text) if as_ == "matrix" or not (answered or ours) else ""
    matrix = _attempt(matrix_format.parse, as_matrix) if as_matrix else None
    if as_ == "matrix" or (matrix and _surely_a_matrix(*matrix)):
        return "matrix", as_matrix
    try:
        grid = find_grid(text)
    except GridplayError as error:
        if answered and (symbols or not ours):
            raise GridplayError(f"Cannot read {name} as a map: {error}.") from None
        # Our own readers say on which line it goes wrong.
        return ("matrix", as_matrix) if matrix else (usual_kind(name, text), text)
    matrix = None if grid.places or grid.key else matrix
    if ours and not symbols and _reads_as_ours(name, ours, grid):
        return "map", text
    try:
        legend = legend_of(grid, symbols)
    except GridplayError as error:
        if matrix:
            return "matrix", as_matrix
        raise GridplayError(f"Cannot read {name} as a map: {error}.") from None
    if not answered and (legend.doubtful or legend.missing or matrix):
        stray = [s for s in legend.doubtful if len(s) > 1 and number_in(s) is None]
        mistyped = set(map(str.lower, stray)) - CELL_WORDS and usual_kind(name, text) == "matrix"
        if grid.header or (mistyped and not matrix):  # in a format of ours, with a slip of the pen
            return usual_kind(name, text), text
        raise OpenQuestion(name, legend, bool(matrix))
    return "map", map_text(legend)


def _has_mistyped_symbol(text: str) -> bool:
    """A line such as `G: goal 1 noise`, which gives a number but makes no sense."""
    lines = (line for line in text.splitlines() if _SYMBOL_LINE.fullmatch(line.partition("//")[0]))
    return not all(map(map_format.is_header, lines))


def usual_kind(name: str, text: str) -> str:
    """Which of our own two formats a text is in."""
    return "map" if name.lower().endswith(".map") or not _mostly_numbers(text) else "matrix"


def _mostly_numbers(text: str) -> bool:
    """Whether many of the rows have digits that no header line explains as a map's symbols."""
    lines = [line.partition(map_format.COMMENT)[0] for line in text.splitlines()]
    entries = [None if "[[" in line else map_format.header_entry(line) for line in lines]
    digits = set(string.digits) - {entry[0] for entry in entries if entry}
    rows = [line for line, entry in zip(lines, entries, strict=True) if not entry]
    rows = [row for row in rows if row.strip(" \t,;")]
    return sum(not digits.isdisjoint(row) for row in rows) > len(rows) / 3


def _attempt(read: Callable[[str], T], text: str) -> T | None:
    try:
        return read(text)
    except GridplayError:
        return None


def _matrix_text(text: str) -> str:
    """JSON may put each number on a line of its own."""
    rows = _attempt(listed_rows, text)
    return "".join(",".join(row) + "\n" for row in rows) if rows else text


def _reads_as_ours(name: str, ours: Map, grid: Grid) -> bool:
    """Our format ignores spaces and gives E and F a meaning, where other people's differ."""
    cells = [cell.upper() for row in grid.cells for cell in row]
    if len(ours.grid) == 1 < len(grid.cells):
        return bool(grid.header)
    floor = ours.where("floor") & (
        (ours.grid != "F") | (cells.count("F") > 1 or ours.rules != "standard")
    )
    if BLANK.upper() in cells and not floor.any():
        return False
    ends = "F" if name.lower().endswith(".map") else "FE"
    if grid.header or ours.where("goal").any() or set(cells) <= set("SFH"):
        return True
    return not any(cells.count(letter) == 1 for letter in ends)


def _surely_a_matrix(names: tuple[str, ...], rewards: np.ndarray) -> bool:
    """A maze in numbers, or a grid of what each cell pays, can be square too."""
    named = not any(number_in(name) is not None for name in names) and len(set(names)) == len(names)
    if (named and re.search(r"\w", "".join(names))) or len(names) > map_format.LONGEST_SIDE:
        return True
    doors = ~np.isnan(rewards)
    paid = rewards[doors]
    if not (paid % 1).any() and np.abs(paid).max() <= LARGEST_CODE:
        return False
    top = rewards == paid.max()
    if top.sum() > 1 and top.any(axis=0).sum() == 1 and np.median(paid) >= 0:
        return True  # each door into the goal pays
    if doors.mean() > 0.7 or doors.any(axis=1).mean() < 0.5:
        return False
    # Doors mostly lead both ways, and seldom from a room to itself.
    both_ways, no_loops = (doors == doors.T).all(), doors.diagonal().sum() <= 1
    return bool((both_ways or no_loops) and (np.median(paid) >= 0 or (both_ways and no_loops)))
