"""Saving a run, or its table, in the form that a file's extension names."""

from pathlib import Path

import numpy as np

from gridplay.agents.base import Agent
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.npy import write_npy
from gridplay.files.run_file import capture, write
from gridplay.settings import Settings
from gridplay.training.run import Run

FORMATS = {".gridplay": "Whole run", ".npy": "NumPy table"}


def formats_for(run: Run) -> list[str]:
    return list(FORMATS)


def save_as(run: Run, path: Path, form: str | None = None) -> str:
    form = form or path.suffix.lower()
    if form not in FORMATS:
        raise GridplayError(f"End the name with one of {', '.join(FORMATS)}.")
    if form == ".gridplay":
        write(capture(run), path)
    else:
        write_table(run.agent, run.settings, path, form)
    return f"Saved {path.name}."


def write_table(agent: Agent, settings: Settings, path: Path, form: str) -> None:
    with atomic_write(path) as file:
        write_npy(file, agent.q_rows(np.arange(agent.world.rows)).reshape(*agent.world.shape, -1))
