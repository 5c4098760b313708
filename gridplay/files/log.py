"""The log of unexpected errors."""

import contextlib
import traceback
from datetime import datetime
from pathlib import Path

from gridplay.folders import data_folder


def log_path() -> Path:
    return data_folder() / "errors.log"


def log_error() -> None:
    """Add the exception that is being handled. A log that can't be written hides no error."""
    entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{traceback.format_exc()}\n"
    with contextlib.suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        with log_path().open("a", encoding="utf-8") as log:
            log.write(entry)
