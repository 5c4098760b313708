"""A lesson's page, in place of the settings."""

from pygame import FRect

from gridplay.app.kit.layout import columns, cut_bottom, cut_right, cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import button, callout, card, note
from gridplay.app.lesson_progress import LessonProgress
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button
from gridplay.app.panels.settings import draw_setting
from gridplay.settings import FIELDS


def draw_lesson(ui: Ui, model: Model, rect: FRect, progress: LessonProgress) -> None:
    canvas, theme, page = ui.canvas, ui.canvas.theme, progress.page
    pages, size = len(progress.lesson.pages), 14 if rect.height > 600 else 13
    card(canvas, rect)
    inside = inset(rect, 0, 10)
    top, bottom = inset(cut_top(inside, 24, 2), 16, 0), inset(cut_bottom(inside, 32, 8), 16, 0)
    if button(
        ui, cut_right(top, 24, 6), "Leave", "Leave the lesson and keep this set-up.", icon="cross"
    ):
        model.lesson = None
    where = cut_right(top, 36)
    canvas.text(
        f"{progress.number + 1}/{pages}", where.midright, 12.5, theme.muted, anchor="midright"
    )
    canvas.text(progress.lesson.title, top.midleft, 12.5, theme.muted, width=top.width)
    with ui.scrolled(
        f"lesson {progress.lesson.title} {progress.number} {progress.done}", inside
    ) as column:
        cut_top(
            column,
            canvas.paragraph(
                page.title, column.topleft, column.width, size + 3, face="bold"
            ).height,
            6,
        )
        if progress.done:
            _draw_outcome(ui, column, progress)
        for paragraph in page.text.splitlines():
            note(canvas, column, paragraph, size, theme.text)
        if progress.preparing:
            note(canvas, column, "Training the agent first…", size, theme.accent)
        elif not progress.done:
            _draw_task(ui, column, progress, size)
        for name in page.setup.controls:
            if FIELDS[name].applies(model.panel_settings):
                draw_setting(ui, model, column, FIELDS[name])
    back, on = columns(bottom, 2, 8)
    command_button(ui, model, back, "last page", "Back", enabled=progress.number > 0)
    last = progress.number == pages - 1
    command_button(
        ui,
        model,
        on,
        "next page",
        "Finish" if last else "Next",
        primary=progress.done or not page.check,
    )


def _draw_task(ui: Ui, column: FRect, progress: LessonProgress, size: float) -> None:
    canvas, page = ui.canvas, progress.page
    if page.task:
        text = f"{'Predict' if page.choices else 'Try'}: {page.task}"
        cut_top(
            column,
            canvas.paragraph(
                text, column.topleft, column.width, size, canvas.theme.accent, "bold"
            ).height,
            8,
        )
    for index, choice in enumerate(page.choices):
        if button(
            ui,
            cut_top(column, 28, 4),
            choice.text,
            "Pick this answer, then run.",
            primary=progress.guess == index,
        ):
            progress.guess = index
    if progress.guess is not None:
        note(canvas, column, "Now press Run and see.")


def _draw_outcome(ui: Ui, column: FRect, progress: LessonProgress) -> None:
    page, guess, outcome = progress.page, progress.guess, progress.outcome
    if not page.choices:
        verdict = "Done."
    elif outcome is None:
        verdict = "This run bore out none of the answers."
    else:
        lead = (
            "Right" if guess == outcome else "The run says" if guess is None else "No, the run says"
        )
        verdict = f"{lead}: {page.choices[outcome].text.rstrip('.')}."
    callout(ui.canvas, column, f"{verdict} {page.then}".strip(), guess in (None, outcome))
