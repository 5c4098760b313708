"""The controls for what a comparison varies. The rare ones are folded away."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pygame import FRect

from gridplay.app.comparing import MOST_VALUES, labelled_arms
from gridplay.app.dialogs.frame import Prompt
from gridplay.app.kit.layout import columns, cut_right, cut_top
from gridplay.app.kit.slider import Scale, slider
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, dropdown, fold, heading, note, switch
from gridplay.app.model import Model
from gridplay.app.panels.fields import draw_field, options_of
from gridplay.app.panels.settings import draw_settings
from gridplay.app.views.words import MEANINGS, value_of
from gridplay.settings import FIELDS, Field
from gridplay.settings.fields import agents_for, policies_for
from gridplay.settings.showing import MOST_LANES
from gridplay.training.compare import MOST_SEEDS
from gridplay.training.compare_arms import parsed
from gridplay.training.figure import (
    ARM_EXAMPLE,
    MOST_VARIED,
    OWN,
    Figure,
    group_text,
    listed,
    read_group,
    read_range,
)

MORE = "More to vary, and axes"
MOST_BUTTONS = 8
SEEDS, STEPS = Scale(1, MOST_SEEDS, whole=True, log=True), Scale(10, 1e6, whole=True, log=True)


def draw_varying(ui: Ui, model: Model, column: FRect) -> None:
    canvas, setup = ui.canvas, model.comparing
    figure = setup.figure
    heading(canvas, column, "Vary")
    for place in range(len(figure.groups)):
        _draw_group(ui, model, cut_top(column, 28, 4), figure, place)
    for place in range(len(figure.vary)):
        _draw_varied(ui, model, column, figure, place)
    tip = "How many runs each curve is the mean of."
    _draw_count(ui, model, column, "seeds", figure.seeds, SEEDS, tip)
    if setup.plotted and (first := setup.plotted.results[0]).measure.by == "step":
        steps = figure.steps or int(first.episodes.max(initial=10))
        _draw_count(ui, model, column, "steps", steps, STEPS, "The length of each run.")
    tip = f"Watch one seed of each arm learn, side by side. It takes 2 to {MOST_LANES} arms."
    fits = 1 < len(setup.arms) <= MOST_LANES
    if button(ui, cut_top(column, 28, 4), "Race these", tip, enabled=fits):
        lanes = labelled_arms(setup.base, figure)
        model.start_race(
            lambda base: lanes if base.world == lanes[0].settings.world else [], run=True
        )
    if fold(ui, column, MORE, model.folds):
        _draw_more(ui, model, column, figure)
    canvas.rule(column.left, column.right, cut_top(column, 8).top)
    shared = [{name for name, _ in group.settings} for group in figure.groups] or [set()]
    draw_settings(ui, model, column, {*dict(figure.vary), *set.intersection(*shared)}, setup.users)


def _draw_count(
    ui: Ui, model: Model, column: FRect, name: str, value: int, scale: Scale, tip: str
) -> None:
    words = cut_top(column, 24)
    shown, moved = slider(ui, cut_top(column, 20, 8), name, value, scale, tip)
    if moved:
        model.comparing.change(**{name: int(shown)})
    ui.canvas.text(name.title(), words.midleft, 13.5)
    ui.canvas.text(f"{int(shown):,}", words.midright, 13.5, face="bold", anchor="midright")


def _draw_varied(ui: Ui, model: Model, column: FRect, figure: Figure, place: int) -> None:
    setup, (name, values) = model.comparing, figure.vary[place]
    others = dict(figure.varied).keys() - {name}
    fields = [f for f in setup.variable_fields() if f.name not in others]
    options = [Option(f.name, f.about.label, f.about.help) for f in fields]
    options = [Option(None, "Nothing", "Stop varying this.")] * bool(others) + options
    row, pick = cut_top(column, 30, 8), partial(setup.put, place)
    control, label = "also vary" if place else "vary", FIELDS[name].about.label
    dropdown(ui, row, control, options, name, pick, "The setting to compare.", label)
    field, put = FIELDS[name], partial(setup.put, place, name)
    if name == OWN:
        note(ui.canvas, column, "Your file, beside the built-in one with the same settings.")
    elif field.choices or field.type is bool:
        suited = policies_for(setup.base) if name == "policy" else field.choices
        suited = agents_for(setup.base.kind) if name == "agent" else suited
        _draw_choices(ui, column, field, suited or [True, False], values, put)
    else:
        _draw_numbers(ui, model, column, field, values, put, " too" * place)


def _draw_choices(
    ui: Ui, column: FRect, field: Field, choices: Sequence[Any], values: Sequence[Any], put: Any
) -> None:
    """A button for each choice; of many, only those that are in, and a list of the rest."""
    many = len(choices) > MOST_BUTTONS
    shown, across = (values, 1) if many else (choices, 2)
    for start in range(0, len(shown), across):
        places = columns(cut_top(column, 26, 4), across, 4)
        for choice, place in zip(shown[start : start + across], places, strict=False):
            tip = f"{MEANINGS.get(choice, '')} Click to put it in or leave it out.".strip()
            name = f"arm {field.name} {choice}" if field.type is bool else f"arm {choice}"
            if button(ui, place, value_of(field, choice), tip, name=name, primary=choice in values):
                others = [value for value in values if value != choice]
                put((others or values) if choice in values else [*values, choice][-MOST_VALUES:])
    if many and (rest := options_of([choice for choice in choices if choice not in values])):
        row, name, tip = cut_top(column, 26, 4), f"add {field.name}", "Compare one more."
        dropdown(ui, row, name, rest, None, lambda new: put([*values, new]), tip, "Add another")


def _draw_numbers(
    ui: Ui, model: Model, column: FRect, field: Field, values: Sequence[Any], put: Any, tag: str
) -> None:
    def put_one(index: int, value: Any) -> None:
        put([*values[:index], value, *values[index + 1 :]])

    def typed(text: str) -> None:
        put([field.parse(value, model.comparing.base.kind) for value in listed(text)] or values)

    text = ", ".join(map(field.shown, values))
    if len(values) > MOST_VALUES:
        note(ui.canvas, column, text)
    else:
        for index, value in enumerate(values):
            draw_field(
                ui, model, column, field, value, partial(put_one, index), f"Value {index + 1}"
            )
    more, fewer, typing = columns(cut_top(column, 26, 6), 3, 4)
    room, several = len(values) < MOST_VALUES, len(values) > 1
    if button(ui, more, "Add", "Compare one more value.", name=f"Add a value{tag}", enabled=room):
        put([*values, values[-1]])
    if button(ui, fewer, "Remove", "Drop the last value.", name=f"Remove{tag}", enabled=several):
        put(values[:-1])
    if button(ui, typing, "Type…", "Type the values as a list.", name=f"Type the values{tag}"):
        model.dialog = Prompt(field.about.label, "Put commas between the values.", text, typed)


def _draw_group(ui: Ui, model: Model, row: FRect, figure: Figure, place: int) -> None:
    group, others = figure.groups[place], figure.groups[:place] + figure.groups[place + 1 :]
    cross, rest = cut_right(row, 28, 4), bool(others or figure.vary)
    label, tip = group.label or group_text(group), f"{group_text(group)}. Click to change it."
    if button(ui, row, label, tip, name=f"arm {place + 1}"):
        _ask_for_group(model, place, group_text(group))
    if button(ui, cross, f"drop arm {place + 1}", "Drop this arm.", icon="cross", enabled=rest):
        model.comparing.change(groups=others)


def _ask_for_group(model: Model, place: int, text: str) -> None:
    def accept(typed: str) -> None:
        setup = model.comparing
        (group,) = parsed(Figure(groups=(read_group(typed),)), setup.base.kind).groups
        groups, own = setup.figure.groups, dict(group.settings)
        # The first arm takes the place of what was varied; later ones leave that as it is.
        vary = tuple(v for v in setup.figure.vary if groups and v[0] not in own)
        study = setup.figure.study and bool(groups)
        setup.change(groups=(*groups[:place], group, *groups[place + 1 :]), vary=vary, study=study)

    help = f"A label, a bar and this arm's own settings, as in {ARM_EXAMPLE}."
    model.dialog = Prompt("An arm", help, text, accept)


def _draw_more(ui: Ui, model: Model, column: FRect, figure: Figure) -> None:
    setup, tip = model.comparing, "Run every pair of the values of two settings."
    if len(figure.vary) < MOST_VARIED:
        fields = [f for f in setup.variable_fields() if f.name not in dict(figure.varied)]
        options = [Option(f.name, f.about.label, f.about.help) for f in fields]
        row, pick = cut_top(column, 28, 4), partial(setup.put, len(figure.vary))
        dropdown(ui, row, "another", options, None, pick, tip, "Vary another setting")
    if button(ui, cut_top(column, 28, 4), "Add an arm…", "Arms may differ in several settings."):
        base, count = setup.base, len(figure.groups)
        _ask_for_group(model, count, f"Arm {count + 1} | agent={base.agent} policy={base.policy}")
    tip = "Put the last varied setting along x, against the mean of each whole run."
    if switch(ui, cut_top(column, 28), "Parameter study", figure.study, tip):
        setup.change(study=not figure.study, y_range=None)
    for axis in "xy":
        on, tip = axis in figure.log, f"Space the {axis} axis by powers of ten."
        if switch(ui, cut_top(column, 28), f"Log {axis} axis", on, tip):
            setup.change(log="".join(sorted(set(figure.log) ^ {axis})))
    ends = ", ".join(f"{end:g}" for end in figure.y_range or ())
    help = "Type the lowest and the highest y, with a comma between, or nothing to fit the lines."
    if button(ui, cut_top(column, 28, 8).move(0, 4), f"y range: {ends or 'fitted'}", help):
        model.dialog = Prompt(
            "y range",
            help,
            ends,
            lambda t: setup.change(y_range=read_range(t) if t.strip() else None),
        )
