"""The lessons by chapter, above the gallery of the book's figures."""

import itertools
from collections.abc import Sequence
from functools import partial

from pygame import FRect

from gridplay.app import documents, teaching
from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import (
    centred,
    columns,
    cut_bottom,
    cut_left,
    cut_right,
    cut_top,
    inset,
)
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, dropdown
from gridplay.app.model import Model
from gridplay.teaching.gallery import chapters, gallery
from gridplay.teaching.lessons import Lesson, shipped_assignments

Chapter = tuple[str, list[Lesson]]
COLUMNS, HEADING, TILE, GAP = 4, 28, 74, 6


def tile(ui: Ui, rect: FRect, title: str, text: str) -> bool:
    """A large button with a title and a sentence."""
    canvas, clicked = ui.canvas, _panel(ui, rect, title, f"Start “{title}”.", False)
    inside = inset(rect, 16, 12)
    canvas.label(cut_top(inside, 28, 6), title, 16, face="bold")
    canvas.paragraph(text, inside.topleft, inside.width, 13.5, canvas.theme.muted)
    return clicked


def _panel(ui: Ui, rect: FRect, name: str, tip: str, hover_tip: bool) -> bool:
    theme, touch = ui.canvas.theme, ui.touch(name, rect, tip, hover_tip)
    fill, edge = (theme.hover, theme.accent) if touch.hovered else (theme.card, theme.line)
    ui.canvas.box(rect, fill, edge, 10)
    return touch.clicked


def draw_lessons(ui: Ui, model: Model, rect: FRect) -> None:
    canvas, area = ui.canvas, centred(rect, min(rect.width - 16, 1240), min(rect.height, 660))
    head = cut_top(area, 36, 2)
    if button(
        ui,
        centred(cut_right(head, 160, 10), 160, 32),
        "Open a lesson file…",
        "Open a lesson that a teacher has written.",
    ):
        documents.ask_to_open(model)
    tip = "Write an algorithm yourself, and see its marks."
    options = [Option(path, name, tip) for name, path in shipped_assignments().items()]
    place, begin = centred(cut_right(head, 120, 10), 120, 32), partial(teaching.begin_lesson, model)
    dropdown(ui, place, "homework", options, None, begin, tip, "Homework")
    cut_left(head, canvas.text("Lessons", head.midleft, 22, face="bold").width, 16)
    hint = "Each takes about five minutes. Page Up and Page Down, or a clicker, turn the pages."
    canvas.text(hint, (head.left, head.centery + 3), 13.5, canvas.theme.muted, width=head.width)
    _draw_gallery(ui, model, cut_bottom(area, HEADING + 68, 2))
    packed = _packed(list(chapters().items()))
    height = min((area.height - HEADING * len(own)) / _count(own) for own in packed) - GAP
    height, places = min(height, TILE), columns(area, COLUMNS, 12)
    abouts = [lesson.about for lessons in chapters().values() for lesson in lessons]
    size = _size_for(canvas, abouts, places[0].width - 24, height - 30)
    for own, column in zip(packed, places, strict=True):
        for title, lessons in own:
            canvas.label(cut_top(column, HEADING), title, 13.5, canvas.theme.accent, "bold")
            for lesson in lessons:
                if _lesson_tile(ui, cut_top(column, height, GAP), lesson, size):
                    model.lesson = None
                    teaching.turn_to(model, lesson, 0)


def _count(own: Sequence[Chapter]) -> int:
    return sum(len(lessons) for _, lessons in own)


def _packed(listed: list[Chapter]) -> list[list[Chapter]]:
    """In order, and cut into columns so that the tallest is as short as it can be."""
    ways = (
        [listed[a:b] for a, b in itertools.pairwise((0, *cuts, len(listed)))]
        for cuts in itertools.combinations(range(1, len(listed)), COLUMNS - 1)
    )
    return min(ways, key=lambda way: max(HEADING * len(c) + (TILE + GAP) * _count(c) for c in way))


def _size_for(canvas: Canvas, texts: Sequence[str], width: float, height: float) -> float | None:
    """The largest type in which each of the texts fits, if any is large enough to read."""
    for size in (12.5, 12, 11.5):
        if all(canvas.paragraph_size(text, width, size)[1] <= height for text in texts):
            return size
    return None


def _lesson_tile(ui: Ui, rect: FRect, lesson: Lesson, size: float | None) -> bool:
    """With no size for its sentence, as in a small window, that becomes its tooltip."""
    canvas, inside = ui.canvas, inset(rect, 12, 6)
    clicked = _panel(ui, rect, lesson.title, lesson.about, not size)
    canvas.label(cut_top(inside, 22) if size else inside, lesson.title, 15, face="bold")
    if size:
        canvas.paragraph(lesson.about, inside.topleft, inside.width, size, canvas.theme.muted)
    return clicked


def _draw_gallery(ui: Ui, model: Model, rect: FRect) -> None:
    canvas, exhibits = ui.canvas, gallery()
    title = "Gallery: the figures of Sutton and Barto's book, made as you watch"
    canvas.label(cut_top(rect, HEADING), title, 13.5, canvas.theme.accent, "bold")
    places = columns(rect, len(exhibits), GAP)
    titles = [exhibit.page.title for exhibit in exhibits]
    size = _size_for(canvas, titles, places[0].width - 18, rect.height - 27)
    for exhibit, title, place in zip(exhibits, titles, places, strict=True):
        if _panel(ui, place, exhibit.name, f"{title}, in “{exhibit.lesson.title}”.", True):
            teaching.open_exhibit(model, exhibit)
        inside = inset(place, 9 if size else 4, 4)
        if size:
            canvas.label(cut_top(inside, 21), exhibit.name, 14, face="bold")
            canvas.paragraph(title, inside.topleft, inside.width, size, canvas.theme.muted)
        else:
            kind, _, number = exhibit.name.rpartition(" ")
            canvas.label(cut_top(inside, 26), kind, 12, canvas.theme.muted, anchor="center")
            canvas.label(cut_top(inside, 24), number, 16, face="bold", anchor="center")
