"""The shipped lessons by chapter, and the book's figures among their pages."""

import functools
import re
import tomllib
from typing import NamedTuple

from gridplay.errors import GridplayError
from gridplay.folders import ASSETS
from gridplay.teaching.lessons import Lesson, Page, read_lesson, shipped_lessons

FOLDER = ASSETS / "lessons"


class Exhibit(NamedTuple):
    name: str  # such as "Figure 2.2"
    lesson: Lesson
    number: int

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]


@functools.cache
def chapters() -> dict[str, list[Lesson]]:
    contents = tomllib.loads((FOLDER / "contents.toml").read_text(encoding="utf-8"))
    return {
        title: [read_lesson(FOLDER / f"{name}.lesson") for name in names]
        for title, names in contents.items()
    }


def gallery() -> list[Exhibit]:
    """In the order of the chapters."""
    return [each for lessons in chapters().values() for one in lessons for each in _exhibits(one)]


def exhibit_named(name: str) -> Exhibit:
    """By its number, as in "2.2" or "example 6.2". Only its own lesson is read."""
    number = re.sub(r"^[a-z\s.-]+", "", name.strip().lower())
    mark = re.compile(rf"^figure:.*\b{re.escape(number)}$", re.MULTILINE)
    for path in shipped_lessons() if number else []:
        if mark.search(path.read_text(encoding="utf-8")):
            for each in _exhibits(read_lesson(path)):
                if each.name.split()[-1] == number:
                    return each
    known = ", ".join(each.name.split()[-1] for each in gallery())
    raise GridplayError(f"There is no figure {name[:40]!r}; name {known} or a .lesson file.")


def _exhibits(lesson: Lesson) -> list[Exhibit]:
    pages = enumerate(lesson.pages)
    return [Exhibit(page.setup.figure, lesson, n) for n, page in pages if page.setup.figure]
