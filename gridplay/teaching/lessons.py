"""Lessons: small text files of pages, each with a set-up, an explanation and something to do."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.maps.spreadsheet import read_text
from gridplay.folders import ASSETS
from gridplay.settings import FIELDS
from gridplay.teaching.lesson_checks import Check, check_quotes, parse_check
from gridplay.teaching.lesson_lines import Line, LineFault, blaming, lines_of
from gridplay.teaching.lesson_setup import WORDS, Setup, read_setup, setup_lines
from gridplay.teaching.lesson_sweeps import SWEEP_WORDS
from gridplay.teaching.tasks import MARKING_WORDS, Homework, Task, read_homework

LARGEST_FILE, MOST_PAGES, MOST_CHOICES = 2_000_000, 100, 8
LONGEST_PAGE = 5000  # characters, without the set-up
TASK_WORDS = ("try", "predict", "choice", "check", "then")
_LIST_ITEM = re.compile(r"([-*+>]|\d{1,3}[.)]) ")
# Older lessons may start a sentence with these, so they count only with a value of their form.
_NEWER_WORDS = {"race": r".*=.*", "stages": r"yes|no", "probe": r"\d+"} | SWEEP_WORDS
_NEWER_WORDS |= {"arm": r".*=.*", "study": r"yes|no", "log": r"x|y|xy", "steps": r"\d+"}
_NEWER_WORDS |= {"figure": r"(example )?\d+\.\d+", "measure": r"[a-z]+(:\S+)?"}
_ALSO_PROSE = ("figure", "measure", "steps", "study", "log", "arm")
HOMEWORK_WORLD = "cliff"  # for an assignment that names none


class Choice(NamedTuple):
    text: str
    check: Check


@dataclass
class Page:
    title: str
    setup: Setup
    paragraphs: list[str] = field(default_factory=list)  # in Markdown
    task: str = ""  # with its “Try:” or “Predict:”
    choices: list[Choice] = field(default_factory=list)
    check: Check | None = None
    then: str = ""  # shown once the check holds
    marked: Task | None = None  # in an assignment, the page's points and tests


@dataclass
class Lesson:
    title: str
    about: str
    pages: list[Page]
    homework: Homework | None = None
    path: Path = field(default=Path(), compare=False)

    @property
    def folder(self) -> Path:
        """Where its pictures are."""
        return self.path.parent


def shipped_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob("*.lesson"), key=_place_in_course)


def _place_in_course(path: Path) -> float:
    number = path.name.split("-")[0]
    return int(number) if number.isdigit() else math.inf


def shipped_assignments() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS / "assignments").glob("*.lesson"))}


def read_lesson(path: Path) -> Lesson:
    return _lesson(read_text(path, LARGEST_FILE), path)


def add_page(path: Path, setup: Setup) -> None:
    """Add a last page, with placeholders for its words, to a lesson that need not exist yet."""
    text = read_text(path, LARGEST_FILE) if path.exists() else f"title: {path.stem}\n"
    if path.exists():
        _lesson(text, path)  # so that a page is added only to what really is a lesson
    playing = setup.screen == "play"
    task, check = ("Play an episode.", "games") if playing else ("Run it to the end.", "finished")
    words = ["", "Write the explanation here.", "", f"try: {task}", f"check: {check}", ""]
    text += "\n".join(["", "# New page", *setup_lines(setup), *words])
    if len(text.encode()) > LARGEST_FILE:
        raise GridplayError(f"{path.name} has no room for this page; start another lesson.")
    _lesson(text, path)
    with atomic_write(path) as file:
        file.write(text.encode())


def _lesson(text: str, path: Path) -> Lesson:
    lines = lines_of(text)
    starts = [index for index, line in enumerate(lines) if line.text[:1] == "#" and not line.fenced]
    if not 1 <= len(starts) <= MOST_PAGES:
        raise GridplayError(
            f"{path.name} needs from 1 to {MOST_PAGES} pages, each starting with “# Title”."
        )
    try:
        lesson = _cover(lines[: starts[0]], path.stem)
        lesson.path = path
        # Only in an assignment, so that an ordinary lesson may start a sentence with “Hint:”.
        words = (*TASK_WORDS, *MARKING_WORDS) if lesson.homework else TASK_WORDS
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            before = lesson.pages[-1].setup if lesson.pages else None
            with blaming(lines[start]):
                lesson.pages.append(_page(lines[start:end], path.parent, before, words))
    except LineFault as fault:
        raise GridplayError(f"{path.name}, {fault}") from None
    return lesson


def _cover(lines: Sequence[Line], file_name: str) -> Lesson:
    """What stands above the first page. Other lines there, such as the author, are ignored."""
    _refuse_setup(lines)
    said = {line.name: line.value for line in lines}
    untagged = lines[0].text if lines and not lines[0].name else file_name
    title = (said.get("title") or untagged)[:200]
    return Lesson(title, said.get("about", ""), [], read_homework(lines))


def _page(lines: Sequence[Line], folder: Path, before: Setup | None, words: Sequence[str]) -> Page:
    end = 1
    while (
        end < len(lines) and lines[end].name not in words and _sets_up(lines[end], lines[end - 1])
    ):
        end += 1
    heading, body = lines[0], lines[end:]
    if sum(len(line.text) for line in (heading, *body)) > LONGEST_PAGE:
        raise GridplayError(f"this page has over {LONGEST_PAGE:,} characters; split it in two.")
    _refuse_setup(body)
    setup = list(lines[1:end])
    if "test" in words and not before and not {"world", "map"} & {line.name for line in setup}:
        setup.append(heading._replace(name="world", value=HOMEWORK_WORLD))
    page = Page(heading.text.strip("# \t"), read_setup(setup, folder, before))
    if page.setup.compare:
        page.setup = replace(page.setup, compare=replace(page.setup.compare, title=page.title))
    for block in _blocks(body, words):
        with blaming(block):
            _add(page, block)
    if page.marked and not page.marked.tests:
        raise GridplayError("this page has points but no “test:” to earn them by.")
    if page.choices and page.check is None:
        page.check = parse_check("finished")
    if page.then and page.check is None:
        raise GridplayError("this page has “then:” but no “check:” to say when to show it.")
    return page


def _is_known(line: Line) -> bool:
    if line.name in _NEWER_WORDS:
        return bool(re.fullmatch(_NEWER_WORDS[line.name], line.value.lower()))
    return line.name in WORDS or line.name in FIELDS


def _is_terse(line: Line) -> bool:
    """Whether it reads like `alpha: 0.5`, and not like a sentence with a colon in it."""
    return len(line.value.split()) == 1 or line.name in ("controls", "compare")


def _sets_up(line: Line, above: Line) -> bool:
    """Unknown names count too, unless clearly prose, so that a misspelt setting is reported."""
    if not line.name:
        return False
    return _is_known(line) or _is_terse(line) or line.number == above.number + 1


def _refuse_setup(lines: Sequence[Line]) -> None:
    for line in lines:
        # A caption such as “Figure: 2.2” was prose before these were words.
        if _is_known(line) and _is_terse(line) and line.name not in _ALSO_PROSE:
            with blaming(line):
                raise GridplayError(f"move {line.name} to just under its page's “# Title”.")


def _blocks(lines: Sequence[Line], words: Sequence[str]) -> list[Line]:
    """Lines run on until a blank one, or one that starts with a task word."""
    blocks: list[Line] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if line.name in words:
            blocks.append(line)
        elif above and line.number == above.number + 1:
            own_line = line.fenced or above.fenced or _LIST_ITEM.match(line.text)
            gap = "\n" + " " * line.indent if own_line else " "
            blocks[-1] = blocks[-1]._replace(value=(blocks[-1].value + gap + line.text).lstrip())
        else:
            blocks.append(line._replace(name="", value=line.text))
    return blocks


def _add(page: Page, block: Line) -> None:
    word, text = block.name, block.value
    arms = page.setup.arms
    if not word:
        page.paragraphs.append(text)
    elif word in MARKING_WORDS:
        page.marked = page.marked or Task(page.title)
        page.marked.add(word, text)
    elif word == "choice":
        page.choices.append(_choice(text, arms))
        if len(page.choices) > MOST_CHOICES:
            raise GridplayError(f"a page takes at most {MOST_CHOICES} choices; remove some.")
    elif {"check": page.check, "then": page.then}.get(word, page.task):
        raise GridplayError("a page has one task, one check and one “then:”; start a new page.")
    elif word == "check":
        page.check = parse_check(text, arms)
    elif word == "then":
        check_quotes(text, arms)
        page.then = text
    else:
        page.task = f"{word.title()}: {text}"


def _choice(text: str, arms: int) -> Choice:
    label, _, check = text.rpartition("|")
    if not label.strip():
        raise GridplayError("a choice is an answer, a bar and a check, as in “Yes | greedy > 18”.")
    return Choice(label.strip(), parse_check(check, arms))
