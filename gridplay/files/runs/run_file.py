"""The .gridplay file: a zip of run.json and .npy arrays that holds a whole run."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from gridplay.agents.base import Score
from gridplay.agents.history import History
from gridplay.arrays import Arrays
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.limits import (
    DAMAGED,
    MOST_MEMBERS,
    MOST_RUN_BYTES,
    MOST_RUN_JSON_BYTES,
    Progress,
    Unreadable,
    check_size,
    ignore_progress,
    reading,
)
from gridplay.files.npy import read_npy, write_npy
from gridplay.files.runs import format_1
from gridplay.pytorch import NoTorch
from gridplay.settings import FIELDS, Settings, changed, differences
from gridplay.settings.fields import discards_learning
from gridplay.settings.network import NETWORKS
from gridplay.settings.own import PREFIX
from gridplay.training.checkpoints import MOST_CHECKPOINTS, Checkpoint, same_world
from gridplay.training.run import MOST_MARKS, MOST_SCORES, Mark, Run
from gridplay.worlds.catalog import make_world

FORMAT = 2
INDEX = "run.json"
NPY_HEADER = 128

Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
Text = Annotated[str, msgspec.Meta(max_length=1000)]


class Version(msgspec.Struct):
    format: int


class Totals(msgspec.Struct):
    steps: Count
    goals: Count


class SavedCheckpoint(Totals):
    episode: Count
    score: tuple[float, float]
    settings: dict[str, Any]  # those that differ from the run's
    score_details: tuple[float, float, float, float, Count, Count] = (0, 0, 0, 0, 0, 0)


class Index(Version):
    settings: dict[str, Any]
    history: Totals
    former: Totals | None
    scores: Annotated[list[tuple[Count, float]], msgspec.Meta(max_length=10 * MOST_SCORES)]
    marks: Annotated[list[tuple[Count, Text]], msgspec.Meta(max_length=10 * MOST_MARKS)]
    checkpoints: Annotated[list[SavedCheckpoint], msgspec.Meta(max_length=10 * MOST_CHECKPOINTS)]
    begun_with: dict[str, Any] = {}  # the settings that starting over takes back
    rules_changed_at: int = -1
    by_hand: Count = 0


@dataclass(frozen=True)
class Captured:
    """A run at one moment. Further training does not change it."""

    index: Index
    folders: dict[str, Arrays]


def capture(run: Run) -> Captured:
    # Checkpoints never change and a history only grows, so neither needs copying.
    folders = {
        "knowledge": run.agent.knowledge(),
        "working": run.agent.working_state(),
        "history": _arrays_of(run.history),
        "former": _arrays_of(run.former) if run.former else {},
        **{f"checkpoints/{i}": c.knowledge for i, c in enumerate(run.checkpoints)},
    }
    index = Index(
        FORMAT,
        {name: run.settings[name] for name in (*FIELDS, *run.settings.owned)},
        Totals(int(run.history.steps), int(run.history.goals)),
        Totals(int(run.former.steps), int(run.former.goals)) if run.former else None,
        [(int(episode), float(score)) for episode, score in run.scores],
        [(int(episode), text) for episode, text in run.marks],
        [_saved(checkpoint, run.settings) for checkpoint in run.checkpoints],
        differences(run.settings, run.as_begun),
        int(run.rules_changed_at),
        run.by_hand,
    )
    return Captured(index, folders)


def _arrays_of(history: History) -> Arrays:
    losses = np.array(history.losses, np.float64).reshape(-1, 2)
    return {"returns": history.returns, "lengths": history.lengths, "losses": losses}


def _saved(c: Checkpoint, settings: Settings) -> SavedCheckpoint:
    score = float(c.score.mean_return), float(c.score.success_rate)
    own = differences(settings, c.settings)
    return SavedCheckpoint(int(c.steps), int(c.goals), int(c.episode), score, own, c.score[2:])


def write(captured: Captured, path: Path, quick: bool = False) -> None:
    """Write a captured run, from any thread. `quick` leaves it uncompressed."""
    method = zipfile.ZIP_STORED if quick else zipfile.ZIP_DEFLATED
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        with archive.open(INDEX, "w") as member:
            member.write(msgspec.json.format(msgspec.json.encode(captured.index)))
        for folder, arrays in captured.folders.items():
            for name, array in arrays.items():
                with archive.open(f"{folder}/{name}.npy", "w") as member:
                    write_npy(member, array)


def read_run(path: Path, progress: Progress = ignore_progress) -> Run:
    with reading(path), zipfile.ZipFile(path) as archive:
        check_archive(archive, MOST_RUN_BYTES)
        index = _read_index(archive)
        with _checked():
            run = Run(_settings(Settings(), index.settings))
        folders = _read_folders(archive, progress)
        if index.format == 1:
            format_1.migrate(folders, run.agent)
        with _checked():
            _fill(run, index, folders)
    return run


def effort_in(path: Path) -> float:
    """Roughly what a saved run would cost to redo, in episodes of a table."""
    with reading(path), zipfile.ZipFile(path) as archive:
        index = _read_index(archive)
        episodes = (archive.getinfo("history/returns.npy").file_size - NPY_HEADER) // 4
    slow = 100 if index.settings.get("agent") in NETWORKS else 1
    return slow * (max(episodes, 0) + index.history.steps / 1000) + 100 * index.by_hand


def check_archive(archive: zipfile.ZipFile, most_bytes: int) -> None:
    members = archive.infolist()
    check_size(len(members), MOST_MEMBERS, "parts")
    check_size(sum(member.file_size for member in members), most_bytes, "bytes unpacked")
    # zipfile unpacks other methods without a bound on memory.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise Unreadable(DAMAGED)


@contextmanager
def _checked() -> Iterator[None]:
    try:
        yield
    except NoTorch:
        raise
    except GridplayError as error:
        cause = str(error).rstrip(".")
        raise Unreadable(f"it is not a sound run ({cause}); use another copy") from error


def _read_index(archive: zipfile.ZipFile) -> Index:
    if INDEX not in archive.namelist():
        raise Unreadable("it is a zip with no run in it; open a run that gridplay saved")
    check_size(archive.getinfo(INDEX).file_size, MOST_RUN_JSON_BYTES, f"bytes of {INDEX}")
    with archive.open(INDEX) as member:
        text = member.read(MOST_RUN_JSON_BYTES)
    version = msgspec.json.decode(text, type=Version).format
    if version > FORMAT:
        raise Unreadable(f"a newer gridplay saved it, in format {version}; update gridplay")
    index = msgspec.json.decode(text, type=Index)
    if unknown := sorted(n for n in index.settings if n not in FIELDS and not n.startswith(PREFIX)):
        raise Unreadable(
            f"its setting {unknown[0][:40]!r} is from a newer gridplay; update this one"
        )
    return index


def _settings(base: Settings, values: Mapping[str, Any]) -> Settings:
    return changed(base, values) if values else base


def _read_folders(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Arrays]:
    members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
    folders: dict[str, Arrays] = {}
    for done, member in enumerate(members, 1):
        folder, _, name = member.filename.removesuffix(".npy").rpartition("/")
        with archive.open(member) as file:
            array = read_npy(file, member.file_size, MOST_RUN_BYTES)
            # Reaching the end is what makes zipfile compare the checksum.
            if file.read(1):
                raise Unreadable(DAMAGED)
        folders.setdefault(folder, {})[name] = array
        progress(done / len(members))
    return folders


def _fill(run: Run, index: Index, folders: dict[str, Arrays]) -> None:
    run.history = _history(index.history, folders["history"])
    run.former = _history(index.former, folders["former"]) if index.former else None
    run.scores, run.marks = index.scores, [Mark(*mark) for mark in index.marks]
    run.begun_with = differences(run.settings, _settings(run.settings, index.begun_with))
    for number, saved in enumerate(index.checkpoints):
        run.checkpoints.append(_checkpoint(run, saved, folders[f"checkpoints/{number}"]))
    other_rules = (c.episode for c in run.checkpoints if not same_world(c.settings, run.settings))
    run.rules_changed_at, run.by_hand = max([index.rules_changed_at, *other_rules]), index.by_hand
    run.agent.restore(folders["knowledge"], folders["working"])


def _history(totals: Totals, arrays: Arrays) -> History:
    returns, lengths, losses = arrays["returns"], arrays["lengths"], arrays["losses"]
    kinds = (returns.dtype, lengths.dtype, returns.ndim, lengths.shape, losses.shape[1:])
    fits = kinds == (np.float32, np.int32, 1, returns.shape, (2,))
    if not (fits and totals.goals <= len(returns) and np.isfinite(returns).all()):
        raise GridplayError("its history does not add up")
    history = History()
    history.extend(returns, lengths, totals.goals)
    history.steps = totals.steps
    history.losses = [(int(episode), loss) for episode, loss in losses.tolist()]
    return history


def _checkpoint(run: Run, saved: SavedCheckpoint, knowledge: Arrays) -> Checkpoint:
    settings = _settings(run.settings, saved.settings)
    past = saved.goals <= saved.episode <= run.history.episodes
    if not past or discards_learning(run.settings, settings):
        raise GridplayError("a checkpoint belongs to another run")
    if not same_world(settings, run.checkpoints[-1].settings if run.checkpoints else run.settings):
        make_world(settings)
    # The agent checks what it is given, and is given its own knowledge last.
    run.agent.restore(knowledge)
    score = Score._make(saved.score + saved.score_details)
    return Checkpoint(saved.episode, saved.steps, saved.goals, score, settings, knowledge)
