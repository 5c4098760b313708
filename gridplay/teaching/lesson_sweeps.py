"""The set-up lines of a page that opens the Solve screen."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.showing import MOST_SWEEPS, Solving
from gridplay.teaching.lesson_lines import Line, blaming

MOST_PANELS = 8
LIMIT = ("∞", "inf")
# Older lessons may start a sentence with these, so they count only with a value of this form.
SWEEP_WORDS = {
    "solve": r"\w+-\w+|all",
    "sweeps": r"(\d+|∞|inf)([,; ]+(\d+|∞|inf))*",
    "improve_after": r"\d+",
}


def read_sweeps(entries: Mapping[str, Line], settings: Settings) -> dict[str, Any]:
    """The parts of a `Setup` that these lines give."""
    said: dict[str, Any] = {}
    for name in SWEEP_WORDS:
        if line := entries.get(name):
            with blaming(line):
                if name != "solve" and "solve" not in said:
                    raise GridplayError("say what to sweep by, as in “solve: policy-evaluation”.")
                said[name] = _value(name, line.value.lower(), settings)
                if name == "sweeps" and said["solve"] == "all":
                    raise GridplayError("a figure is of one method; name it after “solve:”.")
    if not said and "screen" in entries and entries["screen"].value.lower() == "solve":
        with blaming(entries["screen"]):
            said["solve"] = _value("solve", "policy-evaluation", settings)
    return said | {"screen": "solve"} if said else {}


def _value(name: str, text: str, settings: Settings) -> Any:
    if name == "solve":
        if settings.kind not in ("map", "matrix", "deep-sea"):
            raise GridplayError("sweeps are drawn on maps, rooms and deep sea; name one of those.")
        if text not in get_args(Solving):
            raise GridplayError(f"solve must be one of {', '.join(get_args(Solving))}.")
        return text
    if name == "improve_after":
        return _sweep(text, 1)
    listed = re.split(r"[,; ]+", text.strip(",; "))
    if len(listed) > MOST_PANELS:
        raise GridplayError(f"a figure shows at most {MOST_PANELS} sweeps; list fewer.")
    return tuple(None if part in LIMIT else _sweep(part, 0) for part in listed)


def _sweep(text: str, least: int) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not least <= int(text) <= MOST_SWEEPS:
        raise GridplayError(
            f"a number of sweeps is from {least} to {MOST_SWEEPS}, not {text[:20]!r}."
        )
    return int(text)


def sweep_lines(
    solve: Solving | None, sweeps: tuple[int | None, ...], improve_after: int | None
) -> list[str]:
    listed = ", ".join(LIMIT[0] if sweep is None else str(sweep) for sweep in sweeps)
    said = {"solve": solve, "sweeps": listed, "improve after": improve_after}
    return [f"{name}: {value}" for name, value in said.items() if value]
