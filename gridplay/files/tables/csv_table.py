"""A Q-table in a CSV: which columns name the state, and which hold values."""

import re
from itertools import compress

import numpy as np

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.files.limits import Unreadable
from gridplay.files.maps.spreadsheet import Sheet, counts_up, read_sheet
from gridplay.files.tables.containers import from_long_form, key_parts
from gridplay.files.tables.notes import parse_note
from gridplay.files.tables.table import Table, is_action, plain_name, whole_keys

# gridplay's own note stands in the first heading.
NOTE = re.compile(r"\[(world=[^\]\s]{1,2000})\]")
_ACTION = re.compile(r"a|act|move|direction|action[ _]?(id|index|name)?", re.IGNORECASE)
_VALUE = re.compile(r"q|v|val|value|q[ _(-].*|qval.*", re.IGNORECASE)
_NUMBERED = [set(range(actions)) for actions in (3, 4, 6)]


def csv_table(text: str) -> Table:
    ends = (text[:20_000] + text[-20_000:]).splitlines()  # a quick look, before a long read
    if not any(re.search(r"\d", line) and re.search(r"[,;\t |]", line.strip()) for line in ends):
        raise Unreadable(
            "it has no rows of numbers in columns, so it is not a table of Q-values; "
            "give each state a row and each action a column"
        )
    try:
        sheet = read_sheet(text, with_words=True)
    except GridplayError as error:
        raise Unreadable(f"{str(error).rstrip('.')}, so it is not a table of Q-values") from error
    note = NOTE.search(text, 0, 10_000)
    table = _table(sheet).by_headings()
    table.note = parse_note(note[1]) if note else {}
    if not table.q.size or (table.actions < 2 and not table.note):
        raise Unreadable("it has too few columns; give each state a row and each action a column")
    return table


def _table(sheet: Sheet) -> Table:
    numbers, names = sheet.numbers, sheet.column_names
    headed = zip(numbers.T, names or [""] * numbers.shape[1], strict=True)
    used = [is_action(name) or not np.isnan(column).all() for column, name in headed]
    if len(numbers) > len(used) + 1:  # not rooms, where an empty column has no doors
        numbers, names = numbers[:, used], tuple(compress(names, used))
    if not names and len(numbers) > 1 and numbers[0, 0] == 0 and counts_up(numbers[0]):
        numbers = numbers[1:]  # the 0, 1, 2, 3 that pandas puts above unnamed columns
    texts = [
        (name, cells[-len(numbers) :]) for name, cells in [("", sheet.row_names), *sheet.words]
    ]
    moves = [cells for name, cells in texts if cells and _lists_actions(name, cells)]
    states = [c for _, c in texts if c and c not in moves and re.search(r"\d", c[-1])]
    labels = whole_keys([key_parts(name) for name in states[0]]) if states else None
    if table := _long_form(numbers, names, labels, moves):
        return table
    count = _state_columns(numbers)
    if labels is None or count:  # pandas may have put its own row numbers before the states
        labels = whole_keys(numbers[:, :count].tolist()) if count else None
    pairs = bool(states) and states[0][0].startswith("((")
    return Table(numbers[:, count:], labels, pairs, names[count:])


def _lists_actions(heading: str, cells: tuple[str, ...]) -> bool:
    different = set(cells)
    few = 1 < len(different) <= min(9, len(cells) / 2)
    return few and bool(_ACTION.fullmatch(heading) or all(map(is_action, different)))


def _long_form(
    numbers: Array, names: tuple[str, ...], labels: Array | None, moves: list[tuple[str, ...]]
) -> Table | None:
    """The table, if the sheet has a row for each state and action."""
    columns = list(range(numbers.shape[1]))
    if not columns or "b" in map(str.lower, names):  # then `a` is just the first action
        return None
    value = next((i for i, name in enumerate(names) if _VALUE.fullmatch(name)), columns[-1])
    action = next((i for i, name in enumerate(names) if _ACTION.fullmatch(name)), None)
    whole = [i for i in columns if i != value and not (numbers[:, i] % 1).any()]
    if len(whole) < len(columns) - 1:
        return None  # it has more columns of values
    if action is None and not moves and whole and set(numbers[:, whole[-1]]) in _NUMBERED:
        action = whole[-1]
    if action == value or (action is None and not moves):
        return None
    keys = [i for i in whole if i != action and not counts_up(numbers[:, i])]
    keys = [i for i in keys if i < value] or keys  # not a count of visits
    if labels is None or (keys and counts_up(labels[:, 0])):
        labels = whole_keys(numbers[:, keys].tolist()) if keys else None
    if labels is None or len(np.unique(labels, axis=0)) == len(labels):
        return None
    actions = (
        [plain_name(name) for name in moves[0]] if action is None else numbers[:, action].tolist()
    )
    # With no word for it, only the lack of repeats tells this from a table of whole numbers.
    if not names and not moves and len(np.unique(numbers[:, whole], axis=0)) < len(numbers):
        return None
    return from_long_form(labels, actions, numbers[:, value])


def _state_columns(numbers: Array) -> int:
    """How many columns come before the values: the fewest whole ones that tell all rows apart."""
    for count in (1, 2, 4):
        keys = numbers[:, :count]
        if numbers.shape[1] < count + 2 or not (np.abs(keys) < 1e9).all() or (keys % 1).any():
            break
        # Values can be whole and all different too, but they do not fill a range as states do.
        compact = np.prod(np.ptp(keys, axis=0) + 1) <= 4**count * len(keys)
        if compact and len(np.unique(keys, axis=0)) == len(keys):
            return count
    return 0
