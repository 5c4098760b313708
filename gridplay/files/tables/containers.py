"""Finding the Q-table in the arrays, lists and dicts that a pickle, JSON or .npz file holds."""

import math
import re
from typing import Any

import numpy as np

from gridplay.arrays import Array
from gridplay.files.limits import MOST_CELLS, MOST_VALUES, Unreadable, check_size
from gridplay.files.tables.blob_pickle import Block
from gridplay.files.tables.notes import parse_note
from gridplay.files.tables.pickled import Entries, filled
from gridplay.files.tables.table import Table, whole_keys

TABLE_NAMES = ("qtable", "q", "qvalues", "qvals", "table")
MOST_AXES, MOST_ACTIONS = 5, 2000
NO_TABLE = "it holds no Q-table; save an array, or a dict from states to action values"
UNEVEN = "its rows are not all numbers, or differ in length; give each state one value per action"
_NUMBER = re.compile(r"(?<![\d.])(?<!int)-?\d+(?:\.\d+)?")


def table_in(content: Any, note: dict[str, str] | None = None) -> Table:
    """`note` came beside the content. One column is a table only if a note vouches for it."""
    content, beside = _unwrapped(filled(content))
    if isinstance(content, list) and content and isinstance(content[0], Entries):
        content = Entries(list(range(len(content))), content)
    table = (
        _keyed(content).by_headings() if isinstance(content, Entries) else Table(_numbers(content))
    )
    table.note = parse_note(beside.get("gridplay") or "") or note or {}
    if table.q.ndim < 2 or not table.q.size or (table.actions < 2 and not table.note):
        raise Unreadable(NO_TABLE)
    table.course = {k: v for k, v in beside.items() if isinstance(v, str | int | float)}
    return table


def _unwrapped(content: Any) -> tuple[Any, dict[str, Any]]:
    """The table in a dict such as {"qtable": ..., "gamma": ...}, and the other entries."""
    if not isinstance(content, Entries) or len(content.keys) > 100:
        return content, {}
    named = {
        re.sub(r"[\W_]", "", key[:100].lower()): filled(value)
        for key, value in zip(content.keys, content.values, strict=True)
        if isinstance(key, str)
    }
    for name in TABLE_NAMES:
        if name in named:
            return named.pop(name), named
    arrays = [name for name, value in named.items() if getattr(value, "ndim", 0) > 1]
    if len(arrays) == 1:
        return named.pop(arrays[0]), named
    if arrays:
        raise Unreadable("it holds several tables; name the one that you mean qtable")
    return content, {}


def _numbers(nested: Any) -> Array:
    """Lists or arrays within lists, one level at a time: a pickle can repeat a list endlessly."""
    shape: list[int] = []
    level = [nested]
    while level and isinstance(level[0], list | tuple) and len(shape) < MOST_AXES:
        shape.append(len(level[0]))
        check_size(math.prod(shape), MOST_CELLS, "values in lists")
        if not all(isinstance(i, list | tuple | np.ndarray) and len(i) == shape[-1] for i in level):
            raise Unreadable(UNEVEN)
        level = [filled(item) for items in level for item in items]
    if level and isinstance(level[0], np.ndarray):
        check_size(len(level) * level[0].size, MOST_VALUES, "values")
        if not all(_is_row_like(item, level[0]) for item in level):
            raise Unreadable(UNEVEN)
        return np.array(level, float).reshape(*shape, *level[0].shape)
    if not all(item is None or isinstance(item, float | int | np.number) for item in level):
        raise Unreadable(UNEVEN if len(shape) > 1 or len(level) > 8 else NO_TABLE)
    return np.array(level, float).reshape(shape)


def _is_row_like(item: Any, first: Array) -> bool:
    if isinstance(item, np.ndarray):
        return item.shape == first.shape and item.dtype.kind in "biuf"
    flat = isinstance(item, list) and (len(item),) == first.shape
    return flat and all(isinstance(number, float | int) for number in item)


def _keyed(entries: Entries) -> Table:
    pairs = list(zip(entries.keys, entries.values, strict=True))
    blocks = [key for key, _ in pairs if isinstance(key, Block)]
    check_size(sum(block.q.size for block in blocks), MOST_VALUES, "values")
    leaves = _leaves([((k,), filled(v)) for k, v in pairs if not isinstance(k, Block)])
    parts = [Table(block.q, block.keys, pairs=True) for block in blocks]
    parts += [_from_leaves(leaves)] if leaves else []
    if not parts:
        raise Unreadable(NO_TABLE)
    if len({(part.actions, part.keys.shape[1]) for part in parts if part.keys is not None}) > 1:
        raise Unreadable(UNEVEN)
    q, keys = np.concatenate([p.q for p in parts]), np.concatenate([p.keys for p in parts])
    return Table(q, keys, parts[0].pairs, parts[-1].action_names)


def _leaves(level: list[tuple[tuple[Any, ...], Any]]) -> list[tuple[tuple[Any, ...], Any]]:
    """What dicts within dicts finally hold, each with the keys that lead to it."""
    for _ in range(MOST_AXES):
        if not level or not all(isinstance(value, Entries) for _, value in level):
            break
        check_size(sum(len(inner.keys) for _, inner in level), MOST_CELLS // 4, "values in dicts")
        level = [
            ((*path, key), filled(value))
            for path, inner in level
            for key, value in zip(inner.keys, inner.values, strict=True)
        ]
    return level


def _from_leaves(leaves: list[tuple[tuple[Any, ...], Any]]) -> Table:
    values, first = _numbers([value for _, value in leaves]), leaves[0][0][0]
    if values.ndim > 2:
        raise Unreadable(NO_TABLE)
    keys = [key_parts(path) for path, _ in leaves]
    if values.ndim == 2:
        table = Table(values, whole_keys(keys))
    else:
        table = from_long_form(whole_keys([k[:-1] for k in keys]), [k[-1] for k in keys], values)
    # The outer key is two pairs, or those and an action; JSON has it as text.
    table.pairs = table.keys is not None and table.keys.shape[1] == 4 and _has_pairs(first)
    return table


def _has_pairs(key: Any) -> bool:
    if isinstance(key, str):
        return key.count("(") + key.count("[") > 1 and "int" not in key
    return isinstance(key, tuple) and isinstance(key[0], tuple)


def key_parts(key: Any, depth: int = 0) -> list[Any]:
    """The numbers in a key, and an action's name if it ends with one."""
    if isinstance(key, str) and len(key) < 200:
        name = re.search(r"([^\W\d]+)['\"]?[)\]]?$", key)
        numbers = [float(number) for number in _NUMBER.findall(key)]
        return [*numbers, name[1]] if numbers and name and "," in key else numbers or [key]
    if not isinstance(key, tuple):
        return [key]
    parts: list[Any] = []
    for item in key:
        parts += [item] if type(item) is int else key_parts(item, depth + 1)
        if not parts or len(parts) > 8 or depth > 3:
            break
    else:
        if parts:
            return parts
    raise Unreadable(NO_TABLE)


def from_long_form(keys: Array, actions: list[Any], values: Array) -> Table:
    """A table from one value for each state and action. Pairs that are left out are 0."""
    names: tuple[str, ...] = ()
    if all(isinstance(action, str) for action in actions):
        place = {name: column for column, name in enumerate(dict.fromkeys(actions))}
        names, columns = tuple(place), np.array([place[action] for action in actions])
    else:
        columns = whole_keys([[action] for action in actions])[:, 0]
    if columns.min() < 0 or columns.max() >= MOST_ACTIONS:
        raise Unreadable(NO_TABLE)
    states, rows = np.unique(keys, axis=0, return_inverse=True)
    width = int(columns.max()) + 1
    check_size(len(states) * width, MOST_VALUES, "values")
    if np.bincount(rows * width + columns).max() > 1:
        raise Unreadable("it lists a state and action twice; keep one value for each")
    q = np.zeros((len(states), width))
    q[rows, columns] = values
    return Table(q, states, action_names=names)
