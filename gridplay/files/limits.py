"""How much a file may ask for, and what is said of one that cannot be read."""

import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gridplay.errors import GridplayError

# The tutorial's blob pickle reaches about 200 MB at size 20.
MOST_TABLE_BYTES = 500_000_000
# The largest table here, blobs at size 20 with king moves, has 20.8 million values.
MOST_VALUES = 25_000_000
# Text and Python objects take far more memory than arrays do.
MOST_TEXT_BYTES = 64_000_000
MOST_CELLS = 8_000_000
MOST_INSTRUCTIONS = 8_000_000
# Room for the longest history twice, the largest table and the most checkpoints.
MOST_RUN_BYTES = 3_000_000_000
MOST_RUN_JSON_BYTES = 50_000_000
MOST_MEMBERS = 20_000

# Called with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]

# What zipfile, NumPy and a walk through a pickle raise on damaged bytes.
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    AttributeError,
    EOFError,
    RuntimeError,
    SyntaxError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
)
DAMAGED = "it is damaged or cut off; copy or save it again"


class Unreadable(GridplayError):
    """Why a file cannot be opened, as a clause. `reading` makes a sentence of it."""


def ignore_progress(_share: float) -> None:
    pass


def check_size(amount: int, most: int, what: str) -> None:
    if amount > most:
        raise Unreadable(f"it holds more than the limit of {most:,} {what}; save a smaller one")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into one sentence that names it."""
    try:
        if not path.is_file():
            raise Unreadable(
                "it is not a file; name a run or a Q-table"
                if path.exists()
                else "there is no such file; check the name and the folder"
            )
        if not path.stat().st_size:
            raise Unreadable("it is empty; copy or save it again")
        yield
    except Unreadable as error:
        raise GridplayError(f"Cannot open {path.name}: {error}.") from error
    except PermissionError as error:
        raise GridplayError(f"Cannot open {path.name}: you need permission to read it.") from error
    except MemoryError as error:
        raise GridplayError(f"Cannot open {path.name}: free some memory first.") from error
    except (OSError, *_DAMAGE) as error:
        raise GridplayError(f"Cannot open {path.name}: {DAMAGED}.") from error
