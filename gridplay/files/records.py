"""A run's records for use elsewhere: its history as CSV and its checkpoints as tables."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gridplay.agents.catalog import make_agent
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.saving import write_table
from gridplay.training.run import Run
from gridplay.worlds.base import Array

_CHUNK = 200_000


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Numbers stay numbers and text stays text in a spreadsheet."""
    with atomic_write(path) as file:
        # The byte-order mark is what makes Excel read ε as ε.
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow(map(_inert, header))
        writer.writerows(map(_inert, row) for row in rows)
        text.detach()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell


def write_history_csv(run: Run, path: Path) -> None:
    """One row for each episode, with the greedy score on the rows where it was measured."""
    returns, lengths = run.history.returns, run.history.lengths
    with atomic_write(path) as file:
        file.write(b"episode,return,steps,greedy_return\n")
        for start in range(0, len(returns), _CHUNK):
            part = slice(start, start + _CHUNK)
            episodes = np.arange(start + 1, start + 1 + len(returns[part]))
            ends = np.full(len(episodes), b"\n", "S16")
            for episode, score in run.scores:
                if episodes[0] <= episode <= episodes[-1]:
                    ends[episode - episodes[0]] = f"{score:.7g}\n"
            columns = [
                _digits(episodes),
                _cells(returns[part]),
                _cells(lengths[part]),
                _bytes(ends),
            ]
            lines = np.hstack(columns)
            file.write(lines[lines != 0].tobytes())


# Formatting ten million rows one by one takes too long, so a column is made as a block of
# characters, one row to a cell, padded with zero bytes that are dropped on writing.


def _bytes(texts: Array) -> Array:
    return texts.view(np.uint8).reshape(len(texts), -1)


def _cells(values: Array) -> Array:
    distinct, places = np.unique(values, return_inverse=True)
    return _bytes(np.array([f"{value:.7g}," for value in distinct.tolist()], "S")[places])


def _digits(rising: Array) -> Array:
    width = len(str(rising[-1]))
    cells = np.full((len(rising), width + 1), ord(","), np.uint8)
    for place in reversed(range(width)):
        higher = rising // 10
        cells[:, place] = (rising - 10 * higher + ord("0")) * (rising > 0)
        rising = higher
    return cells


def write_checkpoint_tables(run: Run, folder: Path) -> int:
    """Write each checkpoint as `<episode>-qtable.npy`, and say how many there were."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GridplayError(
            f"Could not make the folder {folder} ({error.strerror}); choose another."
        ) from error
    agent = make_agent(run.world, run.settings)
    for checkpoint in run.checkpoints:
        agent.restore(checkpoint.knowledge)
        write_table(agent, checkpoint.settings, folder / f"{checkpoint.episode}-qtable.npy", ".npy")
    return len(run.checkpoints)
