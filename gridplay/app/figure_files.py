"""Saving a comparison from the window: its picture, its numbers and its command."""

from dataclasses import replace
from pathlib import Path

from gridplay.app.dialogs.files import choose_file
from gridplay.app.dialogs.frame import question
from gridplay.app.kit.widgets import Option
from gridplay.app.model import Model
from gridplay.app.views.comparison import label_of
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.runs.records import write_csv
from gridplay.settings.fields import field_meant
from gridplay.training.figure import Cell, Figure
from gridplay.training.figure_results import Plotted

FORMATS = {".png": "A picture, with its CSV and command", ".svg": "A drawing, with the same"}
NO_COMMAND = "# A name in this figure has signs that are not safe in a command."


def plotted_in(model: Model) -> Plotted:
    setup = model.comparing
    if not (setup.plotted and setup.shown and setup.plotted.figure == setup.figure):
        raise GridplayError("There is nothing to save yet; run a comparison first.")
    return setup.plotted._replace(figure=titled_figure(model))


def titled_figure(model: Model) -> Figure:
    """A page's title gains the controls that were moved, so that two exports can be told apart."""
    figure, now = model.comparing.figure, model.comparing.base
    if not (figure.title and model.lesson):
        return figure
    page = model.lesson.page.setup
    names = [field_meant(name, now).name for name in page.controls]
    moved = {name: now[name] for name in names if now[name] != page.settings[name]}
    label = label_of(Cell("", moved, tuple(moved)))
    return replace(figure, title=f"{figure.title} · {label}") if moved else figure


def ask_to_export(model: Model, plotted: Plotted, stem: str) -> None:
    def accept(path: Path) -> None:
        taken = [other.name for other in _beside(path) if other.exists()]
        if not taken:
            _export(model, plotted, path)
            return
        text = f"The numbers and the command go beside the picture, over {' and '.join(taken)}."
        answers = [
            Option(lambda: ask_to_export(model, plotted, stem), "Another name…", "Keep them."),
            Option(lambda: _export(model, plotted, path), "Replace", "This cannot be undone."),
        ]
        model.dialog = question("Replace these too?", text, answers)

    choose_file(model, "Export the figure", FORMATS, accept, f"{stem}-comparison.png")


def _beside(picture: Path) -> tuple[Path, Path]:
    return picture.with_suffix(".csv"), picture.with_suffix(".txt")


def _export(model: Model, plotted: Plotted, path: Path) -> None:
    from gridplay.app import exports  # here, so that the first frame does not wait for Pillow

    numbers, command = _beside(path)
    exports.write_figure(plotted, path, model.preferences.theme)
    write_csv(numbers, *plotted.rows())
    with atomic_write(command) as file:
        file.write(f"{plotted.command or NO_COMMAND}\n".encode())
    unfinished = any(arm.seeds + arm.diverged < plotted.figure.seeds for arm in plotted.results)
    model.say(
        f"Saved {path}, with its numbers in {numbers.name} and its command in {command.name}."
        + " They have only the seeds that had finished; the command runs them all." * unfinished
    )
