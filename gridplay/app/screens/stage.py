"""Presenting: the same screens in large type, under a strip with the question and its controls."""

from typing import get_args

from pygame import FRect

from gridplay.app import teaching
from gridplay.app.kit.layout import columns, cut_left, cut_right, cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import button, card, gap_of
from gridplay.app.lesson_progress import LessonProgress
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button, command_tabs
from gridplay.app.panels.lesson import controls_of, draw_verdict, explanation
from gridplay.app.panels.settings import draw_setting
from gridplay.app.panels.top_bar import draw_run_button
from gridplay.app.views.prose import Prose
from gridplay.settings.showing import Speed

# The stage is laid out at this size, so that its smallest text is 20 pixels high at 1280×720.
SIZE, SMALLEST_TEXT = (768, 432), 12
ROW, CHOICE, CONTROL = 22, 25, 46


def draw_strip(ui: Ui, model: Model, rect: FRect) -> None:
    """Cuts the strip off the top of `rect`."""
    canvas, progress = ui.canvas, model.lesson
    # The strip is as tall as what is in it, so that is drawn once unseen, to be measured.
    enabled, ui.enabled, room = ui.enabled, False, inset(rect, 10, 5)
    with canvas.clipped(FRect()):
        _draw_contents(ui, model, progress, room)
    ui.enabled = enabled
    strip = cut_top(rect, room.top - rect.top + 3, gap_of(canvas))
    _draw_contents(ui, model, progress, card(canvas, strip).move_to(height=room.bottom))


def _draw_contents(ui: Ui, model: Model, progress: LessonProgress | None, column: FRect) -> None:
    canvas, row = ui.canvas, cut_top(column, ROW, 2)
    command_button(ui, model, cut_right(row, ROW, 4), "present", icon="cross")
    if progress is None and model.screen == "race" and not model.race:
        return
    if progress is None:
        if model.screen not in ("play", "compare"):
            command_tabs(ui, model, cut_right(row, 210, 6), "speed", get_args(Speed), model.speed)
        draw_run_button(ui, model, cut_right(row, 96, 6))
        canvas.label(row, model.view.world.title, 15, face="bold")
        return
    if button(ui, cut_right(row, 28, 4), "Skip", "Turn to the next page now.", icon="arrow"):
        teaching.turn(model, 1)
    back = cut_right(row, 28, 8)
    command_button(
        ui, model, back, "last page", icon="arrow", angle=180, enabled=progress.number > 0
    )
    trained = model.snapshot and model.snapshot.finished
    if progress.done and not progress.revealed:
        command_button(ui, model, cut_right(row, 130, 6), "reveal", primary=True)
    elif model.reading and model.screen == "train" and model.speed != "step" and trained:
        progress.begun = button(ui, cut_right(row, 96, 6), "Go on", "Show the chart.")
    else:
        draw_run_button(ui, model, cut_right(row, 96, 6))
    lesson, page = progress.lesson, progress.page
    where = f"{lesson.title} · {progress.number + 1} of {len(lesson.pages)}"
    canvas.label(row, where + f" · {page.title}" * progress.begun, 12, canvas.theme.muted)
    if progress.stage != "ready":
        canvas.label(cut_top(column, 24), "Training the agent first…", 16, face="bold")
        return
    _draw_task(ui, column, progress)
    _draw_controls(ui, model, column, progress)


def _draw_task(ui: Ui, column: FRect, progress: LessonProgress) -> None:
    """The choices stand beside a short question, and under a long one."""
    canvas, page = ui.canvas, progress.page
    question = page.task.partition(": ")[2]
    labels = [f"{chr(ord('A') + i)}  {choice.text}" for i, choice in enumerate(page.choices)]
    widths = [canvas.width_of(label, 13.5, "bold") + 20 for label in labels] * (
        not progress.revealed
    )
    beside = canvas.width_of(question, 16, "bold") + sum(widths) + 8 * len(widths) < column.width
    row = column.move_to(height=CHOICE, left=column.right - sum(widths) - 6 * len(widths) + 6)
    if question:
        sizes = (Prose(canvas, f"**{question}**", column.width, size) for size in (16, 15, 14))
        prose = next((p for p in sizes if p.height < 30), None)
        prose = prose or Prose(canvas, f"**{question}**", column.width, 14)
        prose.draw(cut_top(column, max(prose.height, CHOICE), 2).move(0, 1))
    if progress.revealed:
        draw_verdict(canvas, column, progress, 12.5)
        return
    for index, (label, width) in enumerate(zip(labels, widths, strict=True)):
        if not beside and (index == 0 or width > row.width):
            row = cut_top(column, CHOICE, 3)
        text, place = page.choices[index].text, cut_left(row, min(width, column.width), 6)
        tip = f"Pick “{text}”, then find out."
        if button(ui, place, label, tip, name=text, primary=progress.guess == index):
            progress.guess = index


def _draw_controls(ui: Ui, model: Model, column: FRect, progress: LessonProgress) -> None:
    fields = controls_of(model, progress)
    for first in range(0, len(fields), 3):
        places = columns(cut_top(column, CONTROL), 3, 20)
        for field, place in zip(fields[first : first + 3], places, strict=False):
            draw_setting(ui, model, place, field, labelled=not field.choices, brief=True)


def draw_words(ui: Ui, rect: FRect, progress: LessonProgress) -> None:
    """A page's explanation, in the largest type that fits."""
    canvas = ui.canvas
    inside = inset(card(canvas, rect), 4, 3)
    canvas.label(cut_top(inside, 26, 4), progress.page.title, 19, canvas.theme.accent, "bold")
    for size in (17, 16, 15, 14, 13, 12):
        if (
            prose := explanation(canvas, progress, inside.width, size)
        ).height + 10 <= inside.height:
            break
    with ui.scrolled(f"lesson words {progress.number}", inside.inflate(28, 0), 14) as column:
        prose.draw(column)
