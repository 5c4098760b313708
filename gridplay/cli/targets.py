"""Where results go. It is checked before the work, so that no work is lost to a typo."""

import contextlib
import itertools
import os
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from gridplay.cli.output import note
from gridplay.errors import GridplayError
from gridplay.files.atomic import check_replaceable, same_file
from gridplay.files.maps.spreadsheet import read_text
from gridplay.files.runs.records import CHECKPOINT_TABLES
from gridplay.folders import data_folder
from gridplay.worlds.catalog import LARGEST_FILE

_OTHER_SPELLINGS = {".pickle": ".pkl", ".pth": ".pt"}


def check_target(path: Path | None, suffixes: Collection[str]) -> None:
    if path is None:
        return
    suffix = path.suffix.lower()
    if _OTHER_SPELLINGS.get(suffix, suffix) not in suffixes:
        endings = "one of " * (len(suffixes) > 1) + ", ".join(suffixes)
        raise GridplayError(f"Cannot write {path}; end its name with {endings}.")
    try:
        check_replaceable(path)
        _try_writing_in(path.parent)
    except OSError as error:
        raise _unwritable(path, error) from None


def check_checkpoint_folder(folder: Path | None, outputs: Iterable[Path | None]) -> None:
    """It need not exist yet, and will hold the tables of one run only."""
    if folder is None:
        return
    try:
        _try_writing_in(next(f for f in (folder, *folder.parents) if f.exists()))
    except OSError as error:
        raise _unwritable(folder, error) from None
    if any(folder.glob(CHECKPOINT_TABLES)):
        raise GridplayError(f"{folder} already holds checkpoints; name a new folder, or empty it.")
    for path in filter(None, outputs):
        if path.match(CHECKPOINT_TABLES) and same_file(path.parent, folder):
            raise GridplayError(f"{path} is named like a checkpoint; choose another name.")


def check_distinct(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """No output may be an input or another output."""
    written, read = list(filter(None, outputs)), [Path(name) for name in inputs if name]
    for path, source in itertools.product(written, read):
        if os.path.lexists(source) and same_file(path, source):
            raise GridplayError(f"Writing {path} would destroy an input; choose another name.")
    if any(same_file(a, b) for a, b in itertools.combinations(written, 2)):
        raise GridplayError("Two of these files have the same name; give each its own.")


def check_not_world(outputs: Iterable[Path | None], source: str) -> None:
    """A run carries its map or matrix with it, so that file may not have been named as an input."""
    for path in filter(None, outputs):
        text = None
        with contextlib.suppress(GridplayError):
            text = read_text(path, LARGEST_FILE) if source and path.is_file() else None
        if text == source:
            raise GridplayError(f"Writing {path} would destroy this world; choose another name.")


def beside(path: Path) -> Path:
    """An unused name like this one, in the same folder."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def sparing(path: Path | None, spare: bool) -> Path | None:
    """Where to write. With `spare`, as for work that was cut short, no file is replaced."""
    if path and spare and path.exists():
        note(f"{path} is left as it was.")
        return beside(path)
    return path


def spare_name(stem: str) -> Path:
    """An unused name for a run that was given none: here if possible, else in the data folder."""
    folder = Path()
    try:
        _try_writing_in(folder)
    except OSError:
        folder = data_folder()
        folder.mkdir(parents=True, exist_ok=True)
    return beside(folder / f"{stem}.gridplay")


def _try_writing_in(folder: Path) -> None:
    # Only trying tells: os.access knows nothing of Windows's permissions, and tempfile retries
    # there almost for ever.
    probe = folder / f".gridplay-{secrets.token_hex(6)}.partial"
    probe.touch(exist_ok=False)
    probe.unlink()


def _unwritable(path: Path, error: OSError) -> GridplayError:
    return GridplayError(
        f"Cannot write {path} ({error.strerror}); choose a folder that exists and is writable."
    )
