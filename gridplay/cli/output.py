"""Results go to stdout; progress, remarks and errors go to stderr."""

import codecs
import contextlib
import errno
import io
import json
import math
import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

BAD_INPUT = 2
INTERRUPTED = 130
# The two ends of a pipe on Windows seldom agree on any more than ASCII.
IN_ASCII = str.maketrans(
    {
        **{"−": "-", "–": "-", "—": "-", "±": "+/-", "×": "x", "·": "*", "…": "...", "½": "1/2"},
        **{"←": "<-", "→": "->", "↑": "^", "↓": "v", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~"},
        **{"“": '"', "”": '"', "’": "'", "′": "'", "∞": "inf", "√": "sqrt", "²": "^2", "›": ">"},
        **{"λ": "lambda", "Σ": "sum"},
    }
)


def prepare_streams() -> None:
    """Make printing safe with no console at all, and on one that cannot show ε."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            chosen = "PYTHONIOENCODING" in os.environ
            to_file = sys.platform == "win32" and not chosen and _is_file(stream)
            stream.reconfigure(encoding="utf-8" if to_file else None, errors="spell out")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def _is_file(stream: TextIO) -> bool:
    with contextlib.suppress(OSError):
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    return False


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """ε becomes "epsilon", and a letter with no such name becomes its number."""
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    _, greek, name = unicodedata.name(letter, "").lower().partition("greek small letter ")
    plain = letter.translate(IN_ASCII)
    plain = name if greek and plain == letter else unicodedata.normalize("NFKC", plain)
    return plain.encode("ascii", "backslashreplace").decode(), error.start + 1


codecs.register_error("spell out", _spell_out)


def _as_shown(text: str, stream: TextIO) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    if encoding.lower().startswith("utf"):
        return text
    return text.translate(IN_ASCII).encode(encoding, "spell out").decode(encoding)


def _print(text: str, stream: TextIO) -> None:
    try:
        print(_as_shown(text, stream), file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EIO, errno.EINVAL):
            raise
        # The terminal has closed, or `head` has seen enough. There may still be files to save.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def note(text: str) -> None:
    _print(text, sys.stderr)


def say(text: str, as_json: bool = False) -> None:
    """Words for a person, which step aside to stderr when stdout is for JSON."""
    _print(text, sys.stderr if as_json else sys.stdout)


_stdout: list[TextIO] = []


@contextlib.contextmanager
def only_results(as_json: bool) -> Iterator[None]:
    """While stdout is for JSON, whatever a user's own code prints goes to stderr."""
    _stdout.append(sys.stdout)
    try:
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            yield
    finally:
        _stdout.pop()


def result(fields: dict[str, Any], words: str, as_json: bool) -> None:
    _print(json.dumps(_finite(fields), allow_nan=False) if as_json else words, _stdout[-1])


def write(path: Path | None, writer: Callable[[Path], str | None], as_json: bool = False) -> None:
    """Write a file if one was asked for, and say so. The writer may have words of its own."""
    if path is None:
        return
    replaced = " It replaces the file that was there." if path.exists() else ""
    say((writer(path) or f"Saved {path}.") + replaced, as_json)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def table(rows: Sequence[Sequence[str]]) -> str:
    """Right-aligned columns."""
    rows = [[_as_shown(cell, sys.stdout) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """Gives `show(share, detail="")`. The bar appears on a terminal, and a line in a notebook."""
    if "ipykernel" in sys.modules:
        yield lambda share, detail="": print(
            f"\r{title}: {share:.0%} {detail}", end="  ", flush=True
        )
        print()
        return
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
    from rich.progress import TimeRemainingColumn as TimeLeft

    name, detail = (TextColumn(f"{{task.{x}}}", markup=False) for x in ("description", "fields[d]"))
    columns = name, BarColumn(), TaskProgressColumn(), TimeLeft(), detail
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task(title, total=1, d="")
    bar.start()
    try:
        yield lambda share, detail="": bar.update(task, completed=share, d=detail)
    finally:
        with contextlib.suppress(OSError):  # the terminal has closed
            bar.stop()
