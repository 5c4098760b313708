"""Saving a run, or its table, in the form that a file's extension names."""

from pathlib import Path
from typing import Any, cast

import numpy as np

from gridplay.agents.base import Agent
from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.runs.run_file import capture, write
from gridplay.files.tables.blob_tables import PICKLE_ORDER
from gridplay.files.tables.exports import WRITERS, Export
from gridplay.files.tables.notes import network_note
from gridplay.files.tables.readings import described
from gridplay.files.tables.table import by
from gridplay.solving.policy_iteration import table_policy
from gridplay.training.run import Run

FORMATS = {
    ".gridplay": "Whole run",
    ".npy": "NumPy table",
    ".npz": "Compressed NumPy table",
    ".csv": "Spreadsheet table",
    ".json": "JSON table",
    ".pkl": "Python pickle",
    ".pickle": "Python pickle",
    ".pt": "PyTorch state dict",
}
# Beyond this, CSV and JSON would pass the limits for reading them back.
MOST_VALUES_AS_TEXT = 1_500_000
_CHUNK = 2048


def formats_for(run: Run) -> list[str]:
    return [form for form in FORMATS if not _objection(run, form)]


def _objection(run: Run, form: str) -> str:
    if form not in FORMATS:
        return f"gridplay does not write {form[:20] or 'such'} files"
    if form == ".pt" and run.settings.network_file:
        return "only your own code knows this network's layers"
    if form == ".pt" and not run.settings.uses_network:
        return "a .pt file holds a network, and this agent is a table"
    if form == ".pt" and run.world.sees_picture:
        return "a .pt file holds linear layers, and this network has filters too"
    if form != ".gridplay" and run.settings.learns != "q":
        return f"{run.settings.agent} learns no Q-table"
    if form not in (".gridplay", ".pt") and not run.world.has_table:
        return "what this network sees does not fit in a table"
    if form in (".csv", ".json") and run.world.rows * len(run.world.actions) > MOST_VALUES_AS_TEXT:
        return f"a table of over {MOST_VALUES_AS_TEXT:,} values is too large for a {form} file"
    return ""


def save_as(run: Run, path: Path, form: str | None = None) -> str:
    """Write the form named by `form` or by the extension, and say what was written."""
    form = (form or path.suffix).lower()
    if objection := _objection(run, form):
        known = ", ".join(formats_for(run))
        raise GridplayError(f"Cannot save {path.name}: {objection}; end it with one of {known}.")
    if form == ".gridplay":
        write(capture(run), path)
        return f"Saved the run to {path}."
    with atomic_write(path) as file:
        if form == ".pt":
            cast(Any, run.agent).save_state_dict(file, network_note(run.settings))
            return f"Saved the network's state dict to {path}."
        WRITERS[form](
            file, Export(table_of(run.agent), run.world, run.settings, run.history.episodes)
        )
    return f"Saved {_what(run, form)} to {path}."


def table_of(agent: Agent) -> Array:
    """Q for every row. A network is asked a few rows at a time, which bounds its memory."""
    if not agent.world.has_table:
        raise GridplayError("What this network sees does not fit in a table; use q_values.")
    q = np.empty((agent.world.rows, len(agent.world.actions)))
    for start in range(0, len(q), _CHUNK):
        q[start : start + _CHUNK] = agent.q_rows(np.arange(start, min(start + _CHUNK, len(q))))
    return q


def policy_of(agent: Agent) -> Array:
    """Each action's chance in each row, when it plays with learning off."""
    if agent.settings.learns == "policy":
        return table_of(agent).clip(0)
    return table_policy(cast(Any, agent).table if agent.settings.learns == "v" else table_of(agent))


def _what(run: Run, form: str) -> str:
    world, settings = run.world, run.settings
    if form in (".pkl", ".pickle") and settings.kind == "blobs":
        return f"the tutorial's blob pickle (actions {', '.join(PICKLE_ORDER[settings['moves']])})"
    what = "the network's Q as a" if settings.uses_network else "the"
    shape = by((*world.shape, len(world.actions)))
    actions = f" (actions {', '.join(world.actions)})" if len(world.actions) < 10 else ""
    wrapped = " in a Hugging Face course dict" if form in (".pkl", ".pickle", ".json") else ""
    return f"{what} {shape} table of {described(world)}{actions}{wrapped}"
