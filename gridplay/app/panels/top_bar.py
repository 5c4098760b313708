"""The bar along the top: the world, the screens, Run, the speeds and the files."""

import functools
from functools import partial
from typing import get_args

from pygame import FRect

from gridplay.app import documents
from gridplay.app.actions import ask_for_gym
from gridplay.app.commands import COMMANDS, WORLD
from gridplay.app.kit.layout import cut_left, cut_right, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, dropdown, open_menu
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button, command_tabs
from gridplay.app.racing import offers_for
from gridplay.app.views.sweep_board import can_draw
from gridplay.files.maps.map_editing import blank_map
from gridplay.session.contests import Contests
from gridplay.session.messages import RaceView
from gridplay.settings import Settings, differences
from gridplay.settings.presets import preset_names
from gridplay.settings.showing import Screen, Speed
from gridplay.training.command import is_built_in
from gridplay.worlds.catalog import TITLES, defaults, describe_text, settings_for

HEIGHT = 52
MENU = ("solve", "present", "full screen", "theme", "larger", "smaller", "fit", "quit")


def draw_top_bar(ui: Ui, model: Model, rect: FRect) -> None:
    canvas, theme, wide = ui.canvas, ui.canvas.theme, rect.width >= 1240
    canvas.fill(rect, theme.card)
    canvas.rule(rect.left, rect.right, rect.bottom - 1)
    row, snapshot = inset(rect, 12, 10), model.snapshot
    logo = cut_left(row, 118 if wide else 26, 6)
    canvas.shape("player", (logo.left + 14, logo.centery), 22, theme.accent)
    if wide:
        canvas.text("gridplay", (logo.left + 31, logo.centery - 1), 18, face="bold")
    _world_menu(ui, model, cut_left(row, 144, 12 if wide else 8))
    command_tabs(
        ui,
        model,
        cut_left(row, 340 if wide else 300, 12 if wide else 10),
        "screen",
        [screen for screen in get_args(Screen) if screen != "solve" or model.screen == screen],
        model.screen,
    )
    help_place, menu_place = cut_right(row, 34, 6), cut_right(row, 34, 6)
    if model.screen in WORLD and not model.lesson:
        command_button(ui, model, cut_right(row, 80, 6), "settings", primary=model.tuning)
    elif model.screen == "race" and snapshot and snapshot.race and not model.lesson:
        _race_menu(ui, model, cut_right(row, 80, 6), snapshot.race)
    if wide:
        command_button(ui, model, cut_right(row, 76, 6), "present", "Present")
    _main_buttons(ui, model, row)
    if button(ui, menu_place, "Menu", "Files, pictures, movies and presenting.", icon="menu"):
        listed = [
            (n, c)
            for n, c in COMMANDS.items()
            if (c.group == "Files" or n in MENU) and model.screen in c.screens
        ]
        options = [Option(name, c.label, c.help, c.key_name) for name, c in listed]
        open_menu(ui, menu_place, options, None, lambda name: COMMANDS[name].do(model))
    command_button(ui, model, help_place, "help", "?")


def draw_run_button(ui: Ui, model: Model, rect: FRect) -> None:
    """What Space does on this screen."""
    snapshot = model.snapshot
    if model.screen == "play":
        name, label = "new episode", ""
    elif model.screen == "compare":
        running = snapshot and snapshot.comparison and snapshot.comparison.running
        name, label = "run comparison", "Cancel" if running else "Run"
    elif model.screen == "solve":
        name = "sweep run"
        label = "Pause" if model.sweeping.running else "Sweep" if model.speed == "step" else "Run"
    elif snapshot and snapshot.running:
        name, label = "run", "Pause"
    else:
        again = "Again" if model.screen == "race" else "Train on"
        again = again if snapshot and snapshot.finished else "Run"
        name, label = "run", "Step" if model.speed == "step" else again
    command_button(ui, model, rect, name, label, primary=not (model.presenting and model.lesson))


def _main_buttons(ui: Ui, model: Model, row: FRect) -> None:
    if model.screen == "lessons" or (model.screen == "race" and not model.race):
        return
    if model.screen == "solve" and not can_draw(model.view):
        return
    draw_run_button(ui, model, cut_left(row, 120 if model.screen == "play" else 74, 6))
    if model.screen == "play":
        command_button(ui, model, cut_left(row, 64, 6), "retry")
    elif model.screen == "compare":
        if not model.lesson:  # it would replace the page's own comparison
            command_button(ui, model, cut_left(row, 160, 6), "three policies")
    else:
        command_button(
            ui, model, cut_left(row, 56, 6), "sweep reset" if model.screen == "solve" else "reset"
        )
        speeds = cut_left(row, min(row.width, 220))
        command_tabs(ui, model, speeds, "speed", get_args(Speed), model.speed)


def _race_menu(ui: Ui, model: Model, rect: FRect, race: RaceView) -> None:
    def keep(index: int) -> None:
        model.link.send(Contests.keep_lane, index)
        model.race = None
        model.show("train")

    options = [
        Option(partial(model.start_race, offer.line_up, True), offer.title, offer.about)
        for offer in offers_for(model.settings)
    ]
    options += [
        Option(partial(keep, i), f"Keep {lane.label}", "End the race, and make this agent the run.")
        for i, lane in enumerate(race.lanes)
    ]
    tip = "Start another race, or keep one of these agents."
    dropdown(ui, rect, "races", options, None, lambda do: do(), tip, "Races")


@functools.lru_cache(maxsize=1)
def _chosen(settings: Settings) -> tuple[str, str] | None:
    """The menu's entry for this run: its world, with the preset that it is nearest to."""
    if not is_built_in(settings):
        return None

    def distance(preset: str) -> int:
        return len(
            differences(settings_for(settings.world, {"agent": settings.agent}, preset), settings)
        )

    return settings.world, min(preset_names(settings.world), key=distance)


def _world_menu(ui: Ui, model: Model, rect: FRect) -> None:
    options = []
    for name, title in TITLES.items():
        for preset in preset_names(name):
            label = title if preset == "default" else f"{title}, {preset}"
            options.append(
                Option((name, preset), label, f"Start on {title} with its {preset} settings.")
            )
    options.append(Option("new", "New map…", "Paint a map of your own."))
    options.append(Option("gym", "Gymnasium…", "Open a Gymnasium environment, such as Taxi."))

    def pick(value: str | tuple[str, str]) -> None:
        if isinstance(value, tuple):
            documents.open_world(model, *value)
        elif value == "gym":
            ask_for_gym(model)
        else:
            model.lesson = None
            model.start(defaults(describe_text("my map.map", blank_map(7, 10))))
            model.show("train")
            model.set_layer("paint")

    chosen = _chosen(model.settings)
    dropdown(ui, rect, "world", options, chosen, pick, "Choose a world.", model.view.world.title)
