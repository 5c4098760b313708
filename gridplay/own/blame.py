"""An error in a user's code, told at the user's own line and with none of our frames."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from gridplay.errors import GridplayError
from gridplay.own.sources import OwnLoader
from gridplay.pytorch import why_no_torch

_LIBRARIES = {"gridplay", "numpy", "numba", "torch", "gymnasium", *sys.stdlib_module_names}


class Endless(BaseException):
    """Raised in a call that has not come back. `except Exception` does not swallow it."""


def blame(error: BaseException, values: Mapping[str, Any] | None = None) -> GridplayError:
    """The place, the line, the cause, and the values at that step, a line each."""
    lines = [*_place(error), _cause(error)]
    if values:
        lines.append(f"At that step: {listed(values)}.")
    return GridplayError("\n".join(lines))


def blame_function(
    function: Any, cause: str, values: Mapping[str, Any] | None = None
) -> GridplayError:
    """The same for a function that came back with something wrong, at the line that defines it."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    lines = (
        [f"{Path(code.co_filename).name}, line {code.co_firstlineno}, in {code.co_name}:"]
        if code
        else []
    )
    return GridplayError(
        "\n".join([*lines, cause, *([f"At that step: {listed(values)}."] if values else [])])
    )


def listed(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in values.items())


def shown(value: Any) -> str:
    """Any value, briefly and on one line."""
    try:
        if isinstance(value, np.ndarray | np.generic) or type(value).__name__ == "Tensor":
            if np.prod(value.shape) > 24:
                return f"an array shaped {tuple(value.shape)}"
            value = value.tolist()
        if isinstance(value, list):
            return _short(f"[{', '.join(map(shown, value[:25]))}]")
        return f"{value:z.7g}" if isinstance(value, float) else _short(repr(value))
    except Exception:  # a user's own __repr__ can fail too
        return f"a {type(value).__name__}"


def _place(error: BaseException) -> list[str]:
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if is_own(pair[0])]
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        file, number, text, inside = error.filename, error.lineno, error.text or "", ""
    elif frames:
        loaded = [pair for pair in frames if _source(pair[0])]
        frame, number = (loaded or frames)[-1]
        file, function = frame.f_code.co_filename, frame.f_code.co_name
        lines = _source(frame).split("\n") if loaded else linecache.getlines(file)
        text = "".join(lines[number - 1 : number]) if number else ""
        inside = "" if function.startswith("<") else f", in {function}"
    else:
        return []
    place = f"{Path(file).name}, line {number or 1}{inside}:"
    return [place, f"    {_short(text)}"] if text.strip() else [place]


def _source(frame: FrameType) -> str:
    """The text that this very version was loaded from, whatever the file holds by now."""
    loader = frame.f_globals.get("__loader__")
    is_its_text = isinstance(loader, OwnLoader) and loader.path == frame.f_code.co_filename
    return loader.source if loader and is_its_text else ""


def is_own(frame: FrameType) -> bool:
    """A function given straight to the Python API was never loaded, so go by elimination."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return bool(_source(frame)) or not (
        package in _LIBRARIES
        or "site-packages" in frame.f_code.co_filename
        or frame.f_code.co_filename.startswith(("<frozen", "<gridplay"))
    )


def _cause(error: BaseException) -> str:
    kind = type(error).__name__
    if isinstance(error, Endless):
        return "It ran on for seconds, and was stopped; look for a loop that never ends."
    if isinstance(error, SystemExit):
        return "It tried to end the program (SystemExit); remove the call to exit."
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "It asked for input, but nobody can type here; remove the call to input()."
    if isinstance(error, ModuleNotFoundError) and error.name == "torch" and why_no_torch():
        return why_no_torch()
    if isinstance(error, RecursionError):
        return "RecursionError: it calls itself without end."
    if isinstance(error, MemoryError):
        return "MemoryError: it asked for more memory than there is; use smaller arrays."
    try:
        message = _short(error.msg if isinstance(error, SyntaxError) else str(error), 300)
    except Exception:
        message = ""
    return f"{kind}: {message.rstrip('.')}." if message else f"{kind}."


def _short(text: str, most: int = 160) -> str:
    """Without control characters, which would act on the terminal that shows them."""
    plain = "".join(c if c.isprintable() else " " for c in text[: 10 * most])
    plain = " ".join(plain.split())
    return plain if len(plain) <= most else plain[: most - 1] + "…"
