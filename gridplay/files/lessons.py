"""Lessons: small text files of pages, each with a set-up, an explanation and something to do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from gridplay.errors import GridplayError
from gridplay.files.lesson_checks import Check, parse_check
from gridplay.files.lesson_setup import Setup, SetupReader
from gridplay.folders import ASSETS
from gridplay.worlds.spreadsheet import read_text

LARGEST_FILE, MOST_PAGES = 2_000_000, 100
TASK_WORDS = ("try", "predict", "choice", "check", "then")
Lines = Sequence[tuple[int, str]]


class Choice(NamedTuple):
    text: str
    check: Check


@dataclass
class Page:
    title: str
    setup: Setup
    text: str = ""
    task: str = ""
    choices: list[Choice] = field(default_factory=list)
    check: Check | None = None
    then: str = ""  # shown once the check holds


@dataclass
class Lesson:
    title: str
    about: str
    pages: list[Page]


class _Fault(Exception):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


def shipped_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob("*.lesson"))


def read_lesson(path: Path) -> Lesson:
    lines = list(enumerate(read_text(path, LARGEST_FILE).splitlines(), 1))
    starts = [index for index, (_, line) in enumerate(lines) if line.lstrip().startswith("#")]
    if not 1 <= len(starts) <= MOST_PAGES:
        raise GridplayError(
            f"{path.name} needs from 1 to {MOST_PAGES} pages, each starting with “# Title”."
        )
    pages: list[Page] = []
    try:
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            reader = SetupReader(path.parent, pages[-1].setup if pages else None)
            pages.append(_page(lines[start:end], reader))
    except _Fault as fault:
        raise GridplayError(f"{path.name}, {fault}") from None
    head = [line for _, line in lines[: starts[0]] if line.strip()]
    entries = dict(entry for line in head if (entry := _entry(line)))
    title = entries.get("title") or (head[0].strip() if head and not entries else path.stem)
    return Lesson(title, entries.get("about", ""), pages)


def _entry(line: str) -> tuple[str, str] | None:
    found = re.fullmatch(r"\s*([A-Za-z][\w -]{0,30}?)\s*[:=]\s?(.*)", line)
    return (re.sub(r"[ -]", "_", found[1].lower()), found[2].rstrip()) if found else None


def _page(lines: Lines, reader: SetupReader) -> Page:
    (first, heading), *rest = lines
    try:
        number, body = first, list(rest)
        while body and not body[0][1].strip():
            body.pop(0)
        # The set-up is the block right under the heading, if that starts like one.
        entry = _entry(body[0][1]) if body else None
        if (
            entry
            and entry[0] not in TASK_WORDS
            and (body[0][0] == first + 1 or reader.knows(entry[0]))
        ):
            while body and (entry := _entry(body[0][1])) and entry[0] not in TASK_WORDS:
                number = body.pop(0)[0]
                reader.add(number, *entry)
        page = Page(heading.strip().lstrip("#").strip(), reader.finish())
    except GridplayError as error:
        raise _Fault(reader.line or number, error) from None
    _read_body(page, body)
    if page.choices and page.check is None:
        page.check = parse_check("finished")
    return page


def _read_body(page: Page, lines: Lines) -> None:
    """Lines run on until a blank one, or one that starts with a task word."""
    blocks: list[list[Any]] = []
    running = False
    for number, line in lines:
        word, rest = _entry(line) or ("", "")
        if word in TASK_WORDS:
            blocks.append([number, word, rest.strip()])
        elif running and line.strip():
            blocks[-1][2] += " " + line.strip()
        elif line.strip():
            blocks.append([number, "text", line.strip()])
        running = bool(line.strip())
    page.text = "\n".join(text for _, word, text in blocks if word == "text")
    for number, word, text in blocks:
        try:
            _add_task(page, word, text)
        except GridplayError as error:
            raise _Fault(number, error) from None


def _add_task(page: Page, word: str, text: str) -> None:
    if word in ("try", "predict"):
        page.task = text
    elif word == "then":
        page.then = text
    elif word == "check":
        page.check = parse_check(text)
    elif word == "choice":
        label, bar, check = text.rpartition("|")
        if not bar:
            raise GridplayError("a choice needs its check after a bar, as in “Yes | greedy > 18”.")
        page.choices.append(Choice(label.strip(), parse_check(check)))
