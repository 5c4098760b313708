"""The control for one setting, made from its declaration."""

from collections.abc import Callable, Sequence
from typing import Any

from pygame import FRect

from gridplay.app.dialogs.frame import Prompt
from gridplay.app.kit.layout import cut_right, cut_top
from gridplay.app.kit.slider import Scale, slider
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, segmented, switch
from gridplay.app.model import Model
from gridplay.app.views.words import MEANINGS, name_of, value_of
from gridplay.settings import Field

Setter = Callable[[Any], object]


def options_of(choices: Sequence[str], help: str = "") -> list[Option]:
    return [Option(choice, name_of(choice), MEANINGS.get(choice, help)) for choice in choices]


def tip_of(field: Field) -> str:
    return field.about.help + " Changing it starts afresh, which can be undone." * (
        not field.about.live
    )


def draw_field(
    ui: Ui,
    model: Model,
    column: FRect,
    field: Field,
    value: Any,
    put: Setter,
    label: str | None = None,
) -> None:
    label = field.about.label if label is None else label
    if field.type is bool:
        if switch(ui, cut_top(column, 28, 4), label, value, tip_of(field)):
            put(not value)
    elif field.choices:
        if label:
            ui.canvas.label(cut_top(column, 22, 2), label)
        segmented(
            ui,
            cut_top(column, 30, 8),
            field.name,
            options_of(field.choices),
            value,
            put,
            tip_of(field),
        )
    elif field.about.form:
        if button(ui, cut_top(column, 28, 6), f"{label}: {field.shown(value)}", tip_of(field)):
            help = f"{field.about.help} Type them {field.about.form}."
            model.dialog = Prompt(label, help, field.shown(value), lambda t: put(field.parse(t)))
    else:
        _draw_number(ui, model, column, field, value, put, label)


def _draw_number(
    ui: Ui, model: Model, column: FRect, field: Field, value: Any, put: Setter, label: str
) -> None:
    canvas, kind = ui.canvas, field.kind_for(model.panel_settings)
    words, track = cut_top(column, 22), cut_top(column, 20, 6)
    scale = Scale(*field.limits(kind), field.whole, field.about.log)
    if field.name == "alpha" and model.panel_settings.learns == "policy":  # whose steps are tiny
        scale = Scale(1e-6, 1, log=True)
    name = field.name if label == field.about.label else f"{field.name} {label}"
    # A slider that starts a new run waits for the mouse to let go.
    waits = not field.about.live and model.screen != "compare"
    shown, apply = slider(
        ui, track, name, scale.low if value is None else value, scale, tip_of(field), waits
    )
    if apply:
        put(shown)
    text = value_of(field, None if value is None and shown == scale.low else shown)
    number = cut_right(words, canvas.width_of(text, 13.5, "bold") + 10)
    touch = ui.touch(f"{name} value", number, "Click to type an exact value.")
    if touch.hovered:
        canvas.box(number, canvas.theme.hover, radius=5)
    canvas.text(text, (number.right - 2, number.centery), 13.5, face="bold", anchor="midright")
    canvas.label(words, label)
    if touch.clicked:
        help = f"{field.about.help} Type {field.allowed(kind)}."
        model.dialog = Prompt(
            field.about.label,
            help,
            text.replace(",", ""),
            lambda typed: put(field.parse(typed, kind)),
        )
