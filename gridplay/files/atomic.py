"""Writing a file so that it is either all new or still all old."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gridplay.errors import GridplayError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is complete and on disk."""
    # Through a link, it is the file linked to that is replaced.
    target = Path(os.path.realpath(path))
    partial = target.parent / f".gridplay-{secrets.token_hex(6)}.partial"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise GridplayError(f"{path} is not a file that can be replaced; choose another name.")
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise GridplayError(
            f"Could not write {path} ({error.strerror or error}); "
            "choose a folder that exists, is writable and has room."
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()
