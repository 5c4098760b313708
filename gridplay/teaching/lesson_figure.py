"""The lines of a lesson page that say what it compares."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.fields import field_meant
from gridplay.teaching.lesson_lines import Line, blaming
from gridplay.training.compare_arms import arms_of, parsed
from gridplay.training.figure import (
    LOG_AXES,
    Figure,
    Varied,
    figure_words,
    read_group,
    read_range,
    read_varied,
)
from gridplay.training.measures import measure_named

MOST = {"seeds": 10_000, "steps": 10_000_000}
REPEATED = ("compare", "arm")
FIGURE_WORDS = (*REPEATED, *MOST, "measure", "study", "log", "y_range")


def read_figure(lines: Sequence[Line], settings: Settings, held: frozenset[str]) -> Figure | None:
    figure, own = Figure(held=held), [line for line in lines if line.name in FIGURE_WORDS]
    for line in own:
        with blaming(line):
            figure = replace(figure, **_part(line, figure, settings))
            figure = parsed(figure, settings.kind)
    if not figure.varied:
        for line in (line for line in own if line.name != "seeds"):
            with blaming(line):
                raise GridplayError(f"{line.name} needs a “compare:” or an “arm:” on its page.")
        return None
    with blaming([line for line in own if line.name in REPEATED][-1]):
        arms = arms_of(settings, figure)  # refuses what cannot be compared
    for line in (line for line in own if line.name == "measure"):
        with blaming(line):
            for drawn in figure.lines():
                measure_named(line.value.lower(), arms[drawn.arms[0]].settings)
    return figure


def varied_in(text: str, settings: Settings) -> Varied:
    name, values = read_varied(text)
    if not values:
        raise GridplayError("give a setting and its values, as in “compare: agent = q, sarsa”.")
    return field_meant(name, settings).name, values


def _part(line: Line, figure: Figure, settings: Settings) -> dict[str, Any]:
    name, text = line.name, line.value.lower()
    if name == "compare":
        return {"vary": (*figure.vary, varied_in(line.value, settings))}
    if name == "arm":
        return {"groups": (*figure.groups, read_group(line.value))}
    if name in MOST:
        if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= MOST[name]:
            raise GridplayError(f"{name} must be a whole number from 1 to {MOST[name]}.")
        return {name: int(text)}
    if name == "y_range":
        return {name: read_range(text)}
    choices = {"study": ("yes", "no"), "log": LOG_AXES}.get(name)
    if choices and text not in choices:
        raise GridplayError(f"{name} must be one of {', '.join(choices)}.")
    return {name: text == "yes" if name == "study" else text}


def figure_lines(figure: Figure) -> list[str]:
    """Lines that read back as this figure."""
    names = {"vary": "compare", "y-range": "y_range"}
    return [f"{names.get(word, word)}: {text}" for word, text in figure_words(figure)]
