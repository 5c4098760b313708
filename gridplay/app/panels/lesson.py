"""A lesson's page, in place of the settings."""

from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import columns, cut_bottom, cut_right, cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import button, card, note
from gridplay.app.lesson_progress import LessonProgress
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button
from gridplay.app.panels.code import draw_code, draw_marks
from gridplay.app.panels.settings import draw_setting
from gridplay.app.views.prose import Prose
from gridplay.settings import Field
from gridplay.settings.fields import field_meant
from gridplay.settings.own import files_of

OUTCOME = "lesson outcome"


def draw_lesson(ui: Ui, model: Model, rect: FRect, progress: LessonProgress) -> None:
    card(ui.canvas, rect)
    inside, size = inset(rect, 0, 10), 15 if rect.width > 300 else 13.5
    top, bottom = inset(cut_top(inside, 24, 2), 16, 0), inset(cut_bottom(inside, 32, 6), 16, 0)
    _draw_header(ui, model, top, progress)
    with ui.scrolled(f"lesson {progress.lesson.title} {progress.number}", inside) as column:
        _draw_page(ui, model, column, progress, size)
    back, on = columns(bottom, 2, 8)
    command_button(ui, model, back, "last page", "Back", enabled=progress.number > 0)
    label = "Finish" if progress.number == len(progress.lesson.pages) - 1 else "Next"
    inviting = progress.revealed or not progress.page.check
    command_button(ui, model, on, "next page", label, primary=inviting)


def _draw_header(ui: Ui, model: Model, row: FRect, progress: LessonProgress) -> None:
    canvas, lesson = ui.canvas, progress.lesson
    tip = "Leave the lesson and keep this set-up."
    if button(ui, cut_right(row, 24, 6), "Leave", tip, icon="cross"):
        model.lesson = None
    where = f"{progress.number + 1}/{len(lesson.pages)}"
    place = canvas.text(where, row.midright, 12.5, canvas.theme.muted, anchor="midright")
    canvas.text(
        lesson.title, row.midleft, 12.5, canvas.theme.muted, width=place.left - row.left - 8
    )


def _draw_page(ui: Ui, model: Model, column: FRect, progress: LessonProgress, size: float) -> None:
    """The outcome comes last, so that its arrival moves no slider from under the mouse."""
    canvas, theme, page = ui.canvas, ui.canvas.theme, progress.page

    def bold(text: str, size: float, colour: str) -> None:
        place = canvas.paragraph(text, column.topleft, column.width, size, colour, "bold")
        cut_top(column, place.height, 6)

    bold(page.title, size + 3, theme.text)
    explanation(canvas, progress, column.width, size).draw(column)
    if progress.stage != "ready":
        bold("Training the agent first…", size, theme.accent)
        return
    if page.task:
        Prose(canvas, f"**{page.task}**", column.width, size).draw(column, theme.accent)
    if progress.lesson.homework:
        draw_marks(ui, model, column, progress)
    if files_of(model.settings):
        draw_code(ui, model, column)
    for field in controls_of(model, progress):
        draw_setting(ui, model, column, field)
    if progress.revealed:
        _draw_outcome(ui, column, progress, size - 1)
        return
    _draw_choices(ui, column, progress)
    if progress.done:
        command_button(ui, model, cut_top(column, 28, 4), "reveal", primary=True)


def controls_of(model: Model, progress: LessonProgress) -> list[Field]:
    """Those of the page's controls that matter to the run, or to some arm."""
    settings = model.panel_settings
    users = model.comparing.users if model.screen == "compare" else [settings]
    fields = [field_meant(name, settings) for name in progress.page.setup.controls]
    return [field for field in fields if any(map(field.applies, users))]


def explanation(canvas: Canvas, progress: LessonProgress, width: float, size: float) -> Prose:
    text = "\n\n".join(progress.page.paragraphs)
    return Prose(canvas, text, width, size, progress.lesson.folder)


def draw_verdict(canvas: Canvas, column: FRect, progress: LessonProgress, size: float) -> FRect:
    theme, good = canvas.theme, progress.guess in (None, progress.outcome)
    prose = Prose(canvas, progress.verdict, column.width - 16, size, progress.lesson.folder)
    box = cut_top(column, prose.height + 10, 4)
    canvas.box(box, theme.good_back if good else theme.warn_back, radius=6)
    prose.draw(inset(box, 8, 5), theme.good if good else theme.warn)
    return box


def _draw_choices(ui: Ui, column: FRect, progress: LessonProgress) -> None:
    page = progress.page
    for index, choice in enumerate(page.choices):
        row, tip = cut_top(column, 28, 4), f"Pick “{choice.text}”, then find out."
        if button(ui, row, choice.text, tip, primary=progress.guess == index):
            progress.guess = index
    if progress.guess is not None:
        playing = page.setup.screen == "play"
        note(ui.canvas, column, "Now play and see." if playing else "Now run it and see.")


def _draw_outcome(ui: Ui, column: FRect, progress: LessonProgress, size: float) -> None:
    box = draw_verdict(ui.canvas, column, progress, size)
    ui.touch(OUTCOME, box, "What this run showed.", hover_tip=False)
    if not progress.announced:
        progress.announced = True
        ui.reveal(OUTCOME)
