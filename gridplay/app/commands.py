"""The one table of commands, which feeds the keys, the buttons, the menu and the help."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import get_args

import pygame

from gridplay.app import actions, clicker, coding, documents, sweep_actions, teaching
from gridplay.app.kit.keys import shortcuts_of
from gridplay.app.model import Model
from gridplay.session.session import Session
from gridplay.settings.showing import Screen, Speed

EVERYWHERE: tuple[Screen, ...] = get_args(Screen)
WORLD: tuple[Screen, ...] = ("play", "train")
LEARNING: tuple[Screen, ...] = ("train", "race")


@dataclass(frozen=True)
class Command:
    label: str
    key: str  # as pygame names it, after any "ctrl+" or "shift+"; empty for none
    help: str
    do: Callable[[Model], object]
    group: str
    screens: tuple[Screen, ...] = EVERYWHERE
    repeats: bool = False  # while its key is held

    @property
    def key_name(self) -> str:
        name = "+".join(part.title() for part in self.key.split("+"))
        return name.replace("Ctrl", "Cmd") if sys.platform == "darwin" else name

    @property
    def tip(self) -> str:
        return f"{self.help} ({self.key_name})" if self.key else self.help


def _speed(speed: Speed, key: str, help: str) -> Command:
    return Command(
        speed.title(), key, help, lambda m: m.set_speed(speed), "Train", (*LEARNING, "solve")
    )


def _screen(screen: Screen, key: str, help: str) -> Command:
    return Command(screen.title(), key, help, lambda m: m.show(screen), "Window")


def _or_sweeps(
    usual: Callable[[Model], object], own: Callable[[Model], object]
) -> Callable[[Model], object]:
    """What is saved is what is on screen."""
    return lambda model: (own if model.screen == "solve" else usual)(model)


_train = partial(Command, group="Train", screens=("train",))
_learn = partial(Command, group="Train", screens=LEARNING)
_play = partial(Command, group="Play", screens=("play",))
# These have the keys of their likes in Train, so the help does not list them again.
_sweep = partial(Command, group="Sweeps", screens=("solve",))
_file = partial(Command, group="Files")
_window = partial(Command, group="Window")

COMMANDS = {
    "run": _learn("Run or pause", "space", "Start or pause training.", actions.run_or_pause),
    "one step": _learn("One step", "n", "Train for one step.", actions.one_step, repeats=True),
    "stages": _learn(
        "Step in stages",
        "h",
        "Go through each step in four stages, with each result hidden until you press N.",
        actions.toggle_stages,
    ),
    "step": _speed("step", "1", "One step for each press."),
    "watch": _speed("watch", "2", "A few steps a second."),
    "fast": _speed("fast", "3", "The run in about 20 seconds, slowest where it learns most."),
    "max": _speed("max", "4", "As fast as the computer can."),
    "policy": _train("Next policy", "p", "ε-greedy, ε-soft, softmax, greedy.", actions.next_policy),
    "reset": _learn(
        "Reset",
        "r",
        "Forget what was learned. It can be undone.",
        lambda m: m.link.send(Session.reset),
    ),
    "watch agent": _train(
        "Watch it play", "g", "Watch the agent play with learning off.", lambda m: m.steer("agent")
    ),
    "earlier": _learn(
        "Earlier checkpoint", "[", "Rewind.", partial(actions.rewind, -1), repeats=True
    ),
    "later": _learn(
        "Later checkpoint", "]", "Wind forward.", partial(actions.rewind, 1), repeats=True
    ),
    "best": _train(
        "Restore best",
        "ctrl+b",
        "Go back to the best checkpoint.",
        lambda m: m.link.send(Session.restore_best),
    ),
    "new episode": _play(
        "New episode",
        "space",
        "Start from a new place.",
        lambda m: m.link.send(Session.new_game, False),
    ),
    "retry": _play(
        "Retry", "r", "Play the same start again.", lambda m: m.link.send(Session.new_game, True)
    ),
    "control": _play(
        "Switch who you steer", "k", "Player, food, enemy, or nobody.", actions.next_control
    ),
    "teach": _play(
        "Learn from my moves",
        "l",
        "The agent updates its Q from each move of yours.",
        actions.toggle_teaching,
    ),
    "run comparison": Command(
        "Start or cancel",
        "space",
        "Start or cancel the comparison.",
        actions.start_or_cancel_comparison,
        "Compare and lessons",
        ("compare",),
    ),
    "three policies": Command(
        "Compare 3 policies",
        "ctrl+p",
        "Compare ε-greedy, ε-soft and softmax on this world.",
        actions.compare_policies,
        "Compare and lessons",
    ),
    "sweep run": _sweep(
        "Run or pause", "space", "Start or pause the sweeps.", sweep_actions.run_or_pause
    ),
    "sweep on": _sweep(
        "One sweep", "n", "Make one sweep.", partial(sweep_actions.step, 1), repeats=True
    ),
    "sweep later": _sweep(
        "One sweep", "]", "Make one sweep.", partial(sweep_actions.step, 1), repeats=True
    ),
    "sweep back": _sweep(
        "Sweep back", "[", "Go back one sweep.", partial(sweep_actions.step, -1), repeats=True
    ),
    "sweep reset": _sweep("Reset", "r", "Go back to sweep 0.", sweep_actions.reset),
    "next page": Command(
        "Next page",
        "page down",
        "Turn to the next page. When presenting: run, reveal the answer, and then turn.",
        clicker.forward,
        "Compare and lessons",
    ),
    "reveal": Command(
        "Reveal the answer",
        ".",
        "Show what the run bore out.",
        teaching.reveal,
        "Compare and lessons",
    ),
    "last page": Command(
        "Previous page",
        "page up",
        "Turn back a page.",
        lambda m: teaching.turn(m, -1),
        "Compare and lessons",
    ),
    "open": _file(
        "Open",
        "ctrl+o",
        "Open a run, a Q-table, a map or a lesson. Dropping it here works too.",
        documents.ask_to_open,
    ),
    "save": _file(
        "Save", "ctrl+s", "Save the run.", _or_sweeps(documents.save, sweep_actions.save_table)
    ),
    "save as": _file(
        "Save as, or export a table",
        "ctrl+shift+s",
        "Save the run, or its Q-table for other programs.",
        _or_sweeps(documents.ask_to_save, sweep_actions.save_table),
    ),
    "template": _file(
        "New code from template",
        "",
        "Write your own update, policy or network.",
        coding.new_from_template,
    ),
    "code": _file("Run my own code", "", "Train with your Python file.", coding.ask_for_file),
    "undo": _file(
        "Undo",
        "ctrl+z",
        "Take back a brush stroke, or bring back a discarded run.",
        lambda m: m.link.send(Session.undo),
    ),
    "redo": _file(
        "Redo", "ctrl+shift+z", "Take back an Undo.", lambda m: m.link.send(Session.redo)
    ),
    "world picture": _file(
        "Picture of the world",
        "ctrl+e",
        "Save this view as a PNG for a slide.",
        _or_sweeps(lambda m: documents.save_picture(m, "world"), sweep_actions.save_boards),
        screens=(*WORLD, "solve"),
    ),
    "chart picture": _file(
        "Picture of the chart",
        "ctrl+shift+e",
        "Save the chart for a slide. A comparison comes with its CSV and its command.",
        _or_sweeps(lambda m: documents.save_picture(m, "chart"), sweep_actions.save_chart),
    ),
    "numbers": _file(
        "Numbers as CSV",
        "",
        "Save the history or the comparison for a spreadsheet.",
        _or_sweeps(documents.save_numbers, sweep_actions.save_errors),
    ),
    "learning movie": _file(
        "Movie of the map forming",
        "",
        "Save a GIF of the checkpoints.",
        lambda m: documents.save_movie(m, "learning"),
    ),
    "episode movie": _file(
        "Movie of an episode",
        "",
        "Save a GIF of a greedy episode.",
        lambda m: documents.save_movie(m, "episode"),
    ),
    "lesson page": _file(
        "Save as a lesson page", "", "Add this set-up to a lesson file.", documents.save_lesson_page
    ),
    "copy": _file(
        "Copy the CLI command",
        "ctrl+c",
        "Copy the command that trains or compares with these settings.",
        actions.copy_command,
    ),
    "play": _screen("play", "f1", "Steer by keyboard, or watch the agent play."),
    "train": _screen("train", "f2", "Watch the agent learn."),
    "race": _screen("race", "f6", "Watch two to four agents learn side by side."),
    "compare": _screen("compare", "f3", "Compare settings over many seeds."),
    "lessons": _screen("lessons", "f4", "Short guided lessons."),
    "solve": _screen(
        "solve", "f7", "Policy evaluation, policy iteration and value iteration, sweep by sweep."
    ),
    "view": _window(
        "Next view",
        "v",
        "Values, Q per action, visits…",
        actions.next_layer,
        screens=(*WORLD, "race"),
    ),
    "settings": _window(
        "Settings", "ctrl+,", "Show or hide the settings.", actions.flip("tuning"), screens=WORLD
    ),
    "present": _window(
        "Presenter mode", "f5", "Large text for the back row.", actions.toggle_presenting
    ),
    "full screen": _window("Full screen", "f11", "Fill the screen.", actions.flip("full_screen")),
    "theme": _window("Light or dark", "t", "Switch the theme.", actions.toggle_theme),
    "larger": _window(
        "Larger",
        "ctrl+=",
        "Larger text and controls, as far as the window has room.",
        partial(actions.zoom, 1),
    ),
    "smaller": _window(
        "Smaller", "ctrl+-", "Smaller text and controls.", partial(actions.zoom, -1)
    ),
    "fit": _window(
        "Size to the window",
        "ctrl+0",
        "Let text and controls grow with the window.",
        lambda m: setattr(m.preferences, "zoom", None),
    ),
    "help": _window("All keys", "?", "List every key.", actions.flip("helping")),
    "quit": _window("Quit", "ctrl+q", "Unsaved training is kept for next time.", Model.quit),
}


def command_for_key(event: pygame.Event, screen: Screen) -> Command | None:
    here = {command.key: command for command in COMMANDS.values() if screen in command.screens}
    return next((here[key] for key in shortcuts_of(event) if key in here), None)
