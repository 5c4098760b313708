"""Opening a run or anybody's Q-table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from gridplay.files.limits import Progress, ignore_progress
from gridplay.files.readings import Ambiguous, Opened, Reading
from gridplay.files.run_file import read_run

__all__ = ["Ambiguous", "Opened", "Reading", "kind_of", "open_run"]


def open_run(
    path: Path,
    world: str | None = None,
    asked: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Opened:
    run = read_run(path, progress or ignore_progress)
    return Opened(run, f"Opened a run on {run.world.title}.")


def kind_of(path: Path) -> Literal["run", "table", "world", "lesson"]:
    suffix = path.suffix.lower()
    if suffix == ".lesson":
        return "lesson"
    if suffix in (".map", ".txt"):
        return "world"
    return "run" if suffix == ".gridplay" else "table"
