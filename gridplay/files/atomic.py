"""Writing a file so that it is either all new or still all old."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gridplay.errors import GridplayError

Stamp = tuple[int, int] | None
WINDOWS = sys.platform == "win32"
# A virus scanner or a search index holds a file for a moment. Excel holds it until it is closed.
PAUSES = (0.02, 0.05, 0.1, 0.3)
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\.|$)", re.IGNORECASE)


def stamp_of(path: Path) -> Stamp:
    """It changes whenever the file is replaced. None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def same_file(a: Path, b: Path) -> bool:
    """However they are spelled or linked, and whether or not the file exists yet."""
    with suppress(OSError):
        return a.samefile(b)
    return os.path.normcase(os.path.realpath(a)) == os.path.normcase(os.path.realpath(b))


def windows_objection(name: str) -> str:
    """Why Windows would refuse this name for a file, or put the data where nobody finds it."""
    if sign := re.search(r'[<>:"/\\|?*\x00-\x1f]', name):
        shown = sign[0] if sign[0].isprintable() else "a control character"
        return f"Windows does not allow {shown} in a file's name; leave it out."
    if device := _DEVICE.match(name):
        return f"Windows keeps the name {device[1].upper()} for a device; choose another."
    if name.endswith((".", " ")):
        return "Windows does not allow a file's name to end with a dot or a space; leave it out."
    return ""


def _check_name(path: Path) -> None:
    if WINDOWS and (objection := windows_objection(path.name)):
        raise GridplayError(objection)


def _check_kind(path: Path) -> None:
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise GridplayError(f"{path} is not a file that can be replaced; choose another name.")


def check_replaceable(path: Path) -> None:
    """What `atomic_write` would refuse, for asking before long work."""
    _check_name(path)
    _check_kind(path)
    if WINDOWS and path.exists():  # only there can a program keep a file to itself
        _patiently(lambda: path.open("r+b").close(), path)


def _patiently(attempt: Callable[[], object], path: Path) -> None:
    for pause in PAUSES:
        with suppress(PermissionError):
            attempt()
            return
        time.sleep(pause)
    raise GridplayError(
        f"{path} is open in another program, such as Excel, or is protected; "
        "close it there, or choose another name."
    )


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is complete and on disk."""
    _check_name(path)
    # Through a link, it is the file linked to that is replaced.
    target = Path(os.path.realpath(path))
    partial = target.parent / f".gridplay-{secrets.token_hex(6)}.partial"
    try:
        _check_kind(path)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, partial)
        _patiently(lambda: partial.replace(target), path)
    except OSError as error:
        raise GridplayError(
            f"Could not write {path} ({error.strerror or error}); "
            "choose a folder that exists, is writable and has room."
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()
