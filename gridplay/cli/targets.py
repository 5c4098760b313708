"""Where results go. It is checked before the work, so that no work is lost to a typo."""

import itertools
import os
import secrets
from collections.abc import Collection
from pathlib import Path

from gridplay.errors import GridplayError
from gridplay.folders import data_folder

_OTHER_SPELLINGS = {".pickle": ".pkl", ".pth": ".pt"}


def check_target(path: Path | None, suffixes: Collection[str]) -> None:
    if path is None:
        return
    suffix = path.suffix.lower()
    if _OTHER_SPELLINGS.get(suffix, suffix) not in suffixes:
        endings = "one of " * (len(suffixes) > 1) + ", ".join(suffixes)
        raise GridplayError(f"Cannot write {path}; end its name with {endings}.")
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise GridplayError(f"{path} is not a file that can be replaced; choose another name.")
        _try_writing_in(path.parent)
    except OSError as error:
        raise _unwritable(path, error) from None


def check_folder(folder: Path | None) -> None:
    """It need not exist yet."""
    if folder is None:
        return
    try:
        _try_writing_in(next(f for f in (folder, *folder.parents) if f.exists()))
    except OSError as error:
        raise _unwritable(folder, error) from None


def check_distinct(*paths: Path | None) -> None:
    given = [os.path.normcase(os.path.realpath(path)) for path in paths if path]
    if len(set(given)) < len(given):
        raise GridplayError("Two of these files have the same name; give each its own.")


def spare_name(stem: str) -> Path:
    """An unused name for a run that was given none: here if possible, else in the data folder."""
    folder = Path()
    try:
        _try_writing_in(folder)
    except OSError:
        folder = data_folder()
        folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{stem}-{number}.gridplay" for number in itertools.count(1))
    return next(name for name in names if not name.exists())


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
