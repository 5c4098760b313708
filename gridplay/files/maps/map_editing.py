"""What the editor does to a map. Each function takes a map's text and gives the new text."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gridplay.arrays import Array
from gridplay.directions import Cell
from gridplay.errors import GridplayError
from gridplay.files.maps.map_format import (
    HOW_READ,
    LONGEST_SIDE,
    SETTINGS,
    Map,
    header_entry,
    parse,
    write,
)
from gridplay.files.maps.map_symbols import SYMBOLS, definition_of
from gridplay.settings import Settings

# Each brush's symbol and help.
_BRUSHES = {
    "floor": (".", "An ordinary cell."),
    "wall": ("#", "Blocks the way."),
    "start": ("S", "Episodes begin here; with several, at a random one."),
    "goal": ("G", "Food: reaching it ends the episode well."),
    "hole": ("H", "Falling in ends the episode badly."),
    "enemy": ("E", "Meeting it ends the episode and costs a lot."),
    "cliff": ("C", "Costs a lot and sends the player back to the start."),
    "bonus": ("+", "Pays a little for every move that ends on it."),
    "mud": ("~", "Costs extra for every move that ends on it."),
    "wind up": ("^", "Pushes each move out of it one cell up."),
    "wind right": (">", "Pushes each move out of it one cell right."),
    "wind down": ("v", "Pushes each move out of it one cell down."),
    "wind left": ("<", "Pushes each move out of it one cell left."),
}
BRUSHES = {name: help for name, (_, help) in _BRUSHES.items()}


def blank_map(rows: int, columns: int) -> str:
    """An open floor from a start at the top left to a goal at the bottom right."""
    _check_size(rows, columns)
    grid = np.full((rows, columns), ".")
    grid[-1, -1], grid[0, 0] = "G", "S"
    return write(Map(grid))


def painted(source: str, cells: Iterable[Cell], brush: str) -> str:
    written, letter = _letter_for(_own(source), brush)
    grid = written.grid.copy()
    for row, column in cells:
        if 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]:
            grid[row, column] = letter
    if not replace(written, grid=grid).where("start").any():
        raise GridplayError("A map needs a start; paint another before covering this one.")
    return _redrawn(written, grid)


def resized(source: str, rows: int, columns: int) -> str:
    """Cut off or add floor at the bottom and right. A start that is cut off moves to the corner."""
    _check_size(rows, columns)
    written, floor = _letter_for(_own(source), "floor")
    grid, kept = np.full((rows, columns), floor), written.grid[:rows, :columns]
    grid[: kept.shape[0], : kept.shape[1]] = kept
    if not replace(written, grid=grid).where("start").any():
        grid[0, 0] = written.grid[written.where("start")][0]
    return _redrawn(written, grid)


def with_settings(source: str, settings: Settings) -> str:
    """The map with these settings' slip, γ and other rules in its header, ready to be saved."""
    written = _own(source)
    kept = [line for line in written.header if (header_entry(line) or ("",))[0] not in SETTINGS]
    names = [name for name in SETTINGS if settings[name] or name in ("gamma", "slip")]
    added = [f"{name.replace('_', ' ')}: {settings[name]}" for name in names]
    return write(replace(written, header=(*kept, *added)))


def _own(source: str) -> Map:
    """Once it is edited, how its first file was read no longer matters."""
    return parse("\n".join(x for x in source.splitlines() if not x.startswith(HOW_READ)))


def _check_size(rows: int, columns: int) -> None:
    if not (1 <= rows <= LONGEST_SIDE and 1 <= columns <= LONGEST_SIDE):
        raise GridplayError(f"A map has from 1 to {LONGEST_SIDE} cells along each side.")


def _letter_for(written: Map, brush: str) -> tuple[Map, str]:
    """The brush's symbol, or a new one if this map uses that for another kind of cell."""
    letter = "F" if (brush, written.rules) == ("floor", "frozen-lake") else _BRUSHES[brush][0]
    usual, here = SYMBOLS[letter], written.symbols[letter]
    if (here.kind, here.wind) == (usual.kind, usual.wind):
        return written, letter
    for letter, symbol in written.symbols.items():
        if symbol == usual:
            return written, letter
    letter = next(c for c in map(chr, range(ord("A"), 0x10000)) if _is_free(c, written))
    header = (*written.header, f"{letter}: {definition_of(usual)}")
    return replace(written, header=header, symbols=written.symbols | {letter: usual}), letter


def _is_free(letter: str, written: Map) -> bool:
    return letter.isalpha() and not {letter, letter.swapcase()} & written.symbols.keys()


def _redrawn(written: Map, grid: Array) -> str:
    """A jump whose landing place is gone becomes floor."""
    while lost := [
        letter
        for letter, symbol in written.symbols.items()
        if symbol.target and letter in grid and symbol.target not in grid
    ]:
        written, floor = _letter_for(written, "floor")
        grid[np.isin(grid, lost)] = floor
    return write(replace(written, grid=grid))
