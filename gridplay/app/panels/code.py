"""The user's own file: its buttons, its mistakes, its sliders, what it prints and its marks."""

from pathlib import Path

from pygame import FRect

from gridplay.app import actions, coding
from gridplay.app.kit.layout import columns, cut_right, cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import button, callout, heading, note
from gridplay.app.lesson_progress import LessonProgress
from gridplay.app.model import Model
from gridplay.app.panels.fields import draw_field
from gridplay.app.views import numbers
from gridplay.own.registry import title_of
from gridplay.session.workbench import Workbench
from gridplay.settings.own import files_of, own_field

PRINTED_LINES = 8


def draw_code(ui: Ui, model: Model, column: FRect) -> None:
    """Nothing, unless the run uses a file or one has just been refused."""
    settings, snapshot = model.settings, model.snapshot
    files = files_of(settings) or ([str(model.code_file)] if model.report.text else [])
    if not (files and snapshot):
        return
    view = snapshot.code
    for key in files:
        _draw_file(ui, model, column, key, key in view.waiting)
    if files_of(settings) and not view.waiting:
        _draw_buttons(ui, model, cut_top(column, 28, 6))
    if model.report.text:
        callout(ui.canvas, column, model.report.text, model.report.good)
    for name, default in view.sliders.items():
        value = default if settings[name] is None else settings[name]
        put = lambda new, name=name: model.change({name: new})  # noqa: E731
        draw_field(
            ui, model, column, own_field(name, default, not settings.network_file), value, put
        )
    _draw_printed(ui, column, view.printed)
    if view.slowed_by:
        note(ui.canvas, column, view.slowed_by)


def _draw_file(ui: Ui, model: Model, column: FRect, key: str, waiting: bool) -> None:
    row = cut_top(column, 28, 6)
    place = cut_right(row, 56, 6)
    ui.canvas.label(row, title_of(key), 15, face="bold")
    if waiting:
        note(ui.canvas, column, "Its code has not been run. To train on, choose the file.")
        if button(ui, place, "Find…", "Choose this run's file, and run it.", name=f"find {key}"):
            coding.ask_for_file(model)
    elif button(ui, place, "Edit", "Open it in your editor.", name=f"edit {key}"):
        coding.edit(model, Path(key))


def _draw_buttons(ui: Ui, model: Model, row: FRect) -> None:
    settings = model.settings
    # A bandit's update averages rewards, which the check would take for a wrong Q-learning.
    if settings.kind != "bandit" if settings.agent_file else settings.policy_file:
        check, row = columns(row, 2, 6)
        label = "Check my update" if settings.agent_file else "Check my choose"
        if button(ui, check, label, "Set your functions beside the textbook's.", name="check"):
            model.link.send(Workbench.check)
    if button(ui, row, "Against ours", "Compare it with the built-in one, over many seeds."):
        actions.compare_against_ours(model)


def _draw_printed(ui: Ui, column: FRect, printed: str) -> None:
    canvas, lines = ui.canvas, printed.splitlines()[-PRINTED_LINES:]
    if lines:
        canvas.label(cut_top(column, 20), "What it printed", 12.5, canvas.theme.muted)
        box = cut_top(column, 16 * len(lines) + 10, 8)
        canvas.box(box, canvas.theme.background, radius=6)
        inside = inset(box, 8, 5)
        for line in lines:
            canvas.label(cut_top(inside, 16), line, 12, face="mono")


def draw_marks(ui: Ui, model: Model, column: FRect, progress: LessonProgress) -> None:
    """On an assignment's page: the marks for that page, and in all."""
    lesson, marked, canvas = progress.lesson, model.marked, ui.canvas
    if not marked or marked.assignment != lesson.path:
        tip = "Write the starter file, or choose your work. It is run and marked at each save."
        if button(ui, cut_top(column, 30, 8), "Start or choose my file…", tip, primary=True):
            coding.start_homework(model, lesson.path)
        return
    marks = marked.marks
    heading(canvas, column, f"In all: {_out_of(marks.points, marks.out_of)}")
    index = sum(bool(page.marked) for page in lesson.pages[: progress.number])
    if marks.problem:
        callout(canvas, column, marks.problem, good=False)
    elif progress.page.marked:
        task = marks.tasks[index]
        text = "\n".join([f"This page: {_out_of(task.points, task.out_of)}", *task.notes])
        callout(canvas, column, text, task.passed)
    if str(marked.file) not in files_of(model.settings):
        _draw_file(ui, model, column, str(marked.file), waiting=False)


def _out_of(points: float, out_of: float) -> str:
    return f"{numbers.plain(points)} of {numbers.plain(out_of)}"
