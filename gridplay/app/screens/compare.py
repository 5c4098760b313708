"""Compare: what to vary on the left, the curves and the table on the right."""

import contextlib
import functools
from typing import Any

from pygame import FRect

from gridplay.app.actions import start_comparison
from gridplay.app.comparing import MOST_VALUES, labelled_arms
from gridplay.app.kit.layout import centred, cut_bottom, cut_left, cut_right, cut_top, grid_of
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, card, dropdown, progress_bar
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button
from gridplay.app.panels.settings import BINS
from gridplay.app.panels.varying import draw_varying
from gridplay.app.screens.playground import draw_side
from gridplay.app.views.base import Look, WorldView
from gridplay.app.views.catalog import view_of
from gridplay.app.views.comparison import draw_comparison, label_of
from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.session.messages import ComparisonView, Scene
from gridplay.session.scenes import bare_scene
from gridplay.settings import Settings
from gridplay.settings.fields import OF_THE_WORLD
from gridplay.settings.showing import Layer
from gridplay.training.figure_results import Plotted


def draw_compare(ui: Ui, model: Model, rect: FRect) -> None:
    draw_side(ui, model, rect, draw_varying)
    inside, setup = card(ui.canvas, rect), model.comparing
    comparison = model.snapshot and model.snapshot.comparison
    if comparison and setup.plotted:
        _draw_results(ui, model, inside, comparison, setup.plotted)
    else:
        _draw_worlds(ui, model, inside)
        if not model.presenting:
            _draw_invitation(ui, model, inside)


@functools.lru_cache(MOST_VALUES)
def _untrained(settings: Settings) -> tuple[WorldView[Any], Scene]:
    view = view_of(settings)
    return view, bare_scene(view.world, view.world.rules.start(stream(settings.seed, "example")))


def _draw_worlds(ui: Ui, model: Model, inside: FRect) -> None:
    """Where the agents will learn: one world, or one for each value that changes it."""
    setup, canvas = model.comparing, ui.canvas
    if setup.base.kind == "env":  # its code runs only in the worker
        return
    area = cut_top(inside, inside.height - (0 if model.presenting else 150))
    shown, varied = {"": setup.base}, dict(setup.figure.varied).keys()
    if varied & {*OF_THE_WORLD, *BINS} and 0 < len(setup.arms) <= MOST_VALUES:
        with contextlib.suppress(GridplayError):
            shown = dict(labelled_arms(setup.base, setup.figure))
    several = len(shown) > 1
    places = grid_of(area, len(shown), 1.1, 8)
    for index, ((label, settings), place) in enumerate(zip(shown.items(), places, strict=False)):
        view, scene = _untrained(settings)
        colour = canvas.theme.series_colour(index)
        canvas.label(cut_top(place, 22, 2), label or view.world.title, 15, colour, "bold")
        layer: Layer = "values" if several and varied & set(BINS) else view.preview
        view.draw(canvas, place, scene, Look(layer, small=several))


def _draw_invitation(ui: Ui, model: Model, rect: FRect) -> None:
    canvas, setup, box = ui.canvas, model.comparing, centred(rect, min(560, rect.width - 40), 140)
    canvas.text(
        "One run proves nothing", cut_top(box, 32, 2).center, 20, face="bold", anchor="center"
    )
    lines, seeds, steps = setup.figure.lines(), setup.figure.seeds, setup.figure.steps
    labels = " · ".join(filter(None, (label_of(line.cell) for line in lines)))
    length = f"{steps:,} steps" if steps else f"{setup.base.episodes:,} episodes"
    text = (
        f"{labels if 0 < len(labels) < 70 else f'{len(setup.arms)} arms'}\n"
        f"Each trains for {length} on {seeds:,} seed{'s' * (seeds != 1)}. "
        "Any change then redoes it."
    )
    cut_top(
        box,
        canvas.paragraph(
            text, box.midtop, box.width, 14, canvas.theme.muted, anchor="midtop"
        ).height,
        10,
    )
    if button(
        ui,
        centred(cut_top(box, 36), 190, 36),
        "Run the comparison",
        "Train every arm on every seed (Space).",
        primary=True,
    ):
        start_comparison(model)


def _draw_results(
    ui: Ui, model: Model, inside: FRect, comparison: ComparisonView, plotted: Plotted
) -> None:
    canvas, setup = ui.canvas, model.comparing
    if model.presenting:
        if comparison.progress < 1:
            progress_bar(canvas, inside.move_to(height=4, top=inside.bottom), comparison.progress)
        draw_comparison(canvas, inside, plotted)
        return
    row, tip = cut_bottom(inside, 28, 8), "What the lines measure."
    options = [Option(measure.name, measure.label, measure.help) for measure in setup.measures]
    chosen = "steps" if setup.figure.lengths else plotted.results[0].measure.name
    dropdown(ui, cut_left(row, 230, 12), "measure", options, chosen, setup.measure, tip)
    picture, numbers = cut_right(row, 90, 6), cut_right(row, 70, 12)
    command_button(ui, model, numbers, "numbers", "CSV…")
    command_button(ui, model, picture, "chart picture", "Export…")
    if comparison.progress < 1:
        state = f"{comparison.progress:.0%}" + ("" if comparison.running else ", stopped")
        canvas.text(
            state, cut_right(row, 90, 4).midright, 13, canvas.theme.muted, anchor="midright"
        )
        progress_bar(canvas, row.inflate(0, -20), comparison.progress)
    draw_comparison(canvas, inside, plotted)
