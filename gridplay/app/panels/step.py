"""The panel on the right: the current step in Train, the score in Play."""

import numpy as np
from pygame import FRect

from gridplay.agents.base import Score
from gridplay.app.actions import controls_of
from gridplay.app.commands import COMMANDS
from gridplay.app.kit.layout import columns, cut_right, cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, callout, card, heading, note, segmented, switch
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button
from gridplay.app.panels.chart import draw_best_buttons
from gridplay.app.views import numbers
from gridplay.app.views.stages import Stage
from gridplay.app.views.step import draw_step
from gridplay.app.views.words import LAYER_NAMES, value_of
from gridplay.session.messages import Chart, GameView, Result, Snapshot
from gridplay.session.session import Session
from gridplay.settings import FIELDS
from gridplay.training.checkpoints import rule_changes
from gridplay.worlds.base import CONTINUES, is_success

WELCOME = (
    "The agent knows nothing yet. It learns by trying moves and seeing what they pay.",
    "Watch it blunder, improve and master its world. Each step will show here.",
    "Space runs and pauses, N takes one step, and the ? key lists all the others.",
)
ROLES = {
    "player": "You steer the player.",
    "food": "You are the food. After each move of yours, the agent moves.",
    "enemy": "You are the enemy. After each move of yours, the agent moves.",
    "agent": "The agent plays by itself, with learning off.",
}


def draw_step_panel(ui: Ui, model: Model, rect: FRect, snapshot: Snapshot) -> None:
    canvas, scene, view = ui.canvas, snapshot.scene, model.view
    inside = card(canvas, rect)
    with ui.scrolled(
        "step", inside.move_to(x=rect.x, width=rect.width), inside.x - rect.x
    ) as column:
        playing = model.screen == "play" and snapshot.game
        shown = scene.shown.step and not scene.shown.plan
        stepping = shown and model.speed in ("step", "watch")
        if playing and snapshot.game:
            _draw_game(ui, model, column, snapshot, snapshot.game)
            shown = scene.shown.step and (model.control != "player" or model.teaching)
        elif snapshot.has_work and not snapshot.running and not stepping:
            _draw_next(ui, model, column, snapshot)
        elif not scene.shown.step and not snapshot.running:
            _draw_welcome(ui, model, column)
        if shown:
            if not playing:
                draw_stage_tabs(ui, model, column)
            draw_step(canvas, column, scene, view.world, view.remark(scene), model.stage)


def draw_stage_tabs(ui: Ui, model: Model, column: FRect, title: str = "This step") -> None:
    """Picking a stage hides what comes after it."""
    canvas, theme, command = ui.canvas, ui.canvas.theme, COMMANDS["stages"]
    row = cut_top(column, 22 if model.presenting else 28, 5)
    staged = bool(model.request.stages and model.snapshot and model.snapshot.before)
    if not staged:
        command_button(ui, model, cut_right(row, 124, 6), "stages")
    else:
        if button(ui, cut_right(row, 22, 4), "stages", "Show whole steps (H).", icon="cross"):
            command.do(model)
        tabs = cut_right(row, min(row.width, 262 if model.presenting else 330), 6)
        for stage, place in zip(Stage, columns(tabs, 4, 3), strict=False):
            name, on = f"{stage + 1} {stage.name.title()}", stage == min(model.stage, Stage.UPDATE)
            touch = ui.touch(name, place, "Show the step up to this stage.")
            canvas.box(
                place,
                theme.accent if on else theme.hover if touch.hovered else theme.track,
                radius=5,
            )
            ink, size = theme.on_accent if on else theme.text, 12 if model.presenting else 13
            canvas.label(place, name, size, ink, "bold" if on else "regular", "center")
            if touch.clicked:
                model.go_to_stage(stage)
    for text, size in ((title, 15), (title.partition("’")[0], 13)):
        if canvas.width_of(text, size, "bold") <= row.width:
            canvas.label(row, text, size, face="bold")
            break


def _draw_welcome(ui: Ui, model: Model, column: FRect) -> None:
    heading(ui.canvas, column, f"Press {'Step' if model.speed == 'step' else 'Run'} to start")
    for paragraph, colour in zip(
        WELCOME, (ui.canvas.theme.text, ui.canvas.theme.text, None), strict=True
    ):
        note(ui.canvas, column, paragraph, 15, colour)


def _draw_standing(ui: Ui, column: FRect, state: str, snapshot: Snapshot) -> None:
    canvas, score, random = ui.canvas, snapshot.score, snapshot.chart.random
    if score is None:
        heading(canvas, column, state)
        return
    if (error := _rms_error(snapshot)) is not None:
        heading(canvas, column, f"{state}: RMS error {numbers.brief(error)}")
        note(canvas, column, "How far its estimates are from the fixed policy's exact values.")
        return
    scored = f"{snapshot.settings.score_name} score {numbers.score(score.mean_return)}"
    heading(canvas, column, f"{state}: {scored}")
    then = rule_changes(snapshot.settings, snapshot.scene.settings)
    if not (snapshot.scene.shown.step and not snapshot.scene.shown.plan) and column.height > 230:
        _draw_rivals(ui, cut_top(column, 78, 10), None if then else snapshot.chart, score)
    if score.episodes:
        cut = f", cut off at {score.cut_off:,} steps" if score.cut_off else ""
        played = f"{numbers.with_margin(score)}{numbers.in_steps(score)}"
        note(canvas, column, f"Over {score.episodes:,} episodes{cut}: {played}.")
    if then:
        rules = ", ".join(_rule(name, value) for name, value in then.items())
        note(
            canvas,
            column,
            f"Scored under the rules of that time: {rules}.",
            colour=canvas.theme.warn,
        )
    elif random:
        played = numbers.score(random.mean_return) + numbers.in_steps(random)
        note(canvas, column, f"Random play: {played}.")


def _rms_error(snapshot: Snapshot) -> float | None:
    scene = snapshot.scene
    if scene.settings.learns != "v" or "exact V" not in scene.layers:
        return None
    errors = (scene.layers["values"] - scene.layers["exact V"]).ravel()
    errors = errors[np.isfinite(errors)]
    return float(np.sqrt(np.mean(errors**2))) if len(errors) else None


def _draw_rivals(ui: Ui, row: FRect, chart: Chart | None, score: Score) -> None:
    """The agent's score, between those of random play and of the best policy."""
    canvas, theme = ui.canvas, ui.canvas.theme
    random = chart.random.mean_return if chart and chart.random else None
    best = "Best, about" if chart and chart.approximate else "Best possible"
    optimum = chart.optimum if chart else None
    rivals = {"Random play": random, "This agent": score.mean_return, best: optimum}
    texts = {name: "–" if value is None else numbers.short(value) for name, value in rivals.items()}
    if chart and chart.random and score.mean_steps and len(set(texts.values())) == 1:
        # Where any walk gets there in the end, only the steps show what has been learned.
        walks = {"Random play": chart.random, "This agent": score}
        texts = {name: numbers.in_steps(walk).removeprefix(" in ") for name, walk in walks.items()}
    for (name, text), place in zip(texts.items(), columns(row, len(texts), 8), strict=True):
        own, inside = name == "This agent", inset(place, 6, 8)
        canvas.box(place, theme.band if own else theme.background)
        canvas.label(cut_top(inside, 20), name, 13.5, theme.muted, anchor="center")
        canvas.label(inside, text, 28, theme.accent if own else None, "bold", "center")


def _rule(name: str, value: object) -> str:
    field = FIELDS[name]
    return (
        "another map"
        if name == "source"
        else f"{field.about.label.lower()} {value_of(field, value)}"
    )


def _draw_next(ui: Ui, model: Model, column: FRect, snapshot: Snapshot) -> None:
    viewing = snapshot.viewing
    state = "Finished" if snapshot.finished else "Paused"
    _draw_standing(ui, column, state if viewing is None else f"Episode {viewing:,}", snapshot)
    first, second = columns(cut_top(column, 30, 8), 2, 6)
    command_button(ui, model, first, "watch agent")
    if viewing is None:
        command_button(ui, model, second, "save as", "Save…")
    elif button(
        ui,
        second,
        "Go on from here",
        "Go back to this checkpoint. The old curve stays on the chart.",
    ):
        model.link.send(Session.restore, viewing)
    draw_best_buttons(ui, model, column, snapshot)
    if snapshot.origin and viewing is None and not snapshot.scene.shown.step:
        note(ui.canvas, column, snapshot.origin, 13.5, ui.canvas.theme.text)
        if button(ui, cut_top(column, 30, 8), "Show where it is wrong", LAYER_NAMES["check"][1]):
            model.set_layer("check")
    if viewing is not None:
        note(
            ui.canvas,
            column,
            "Every view shows what the agent knew then. Run goes on from the latest episode.",
        )


def _draw_game(ui: Ui, model: Model, column: FRect, snapshot: Snapshot, game: GameView) -> None:
    canvas, view, yours = ui.canvas, model.view, game.control == "player"
    row = heading(canvas, column, "You steer")
    if game.games:
        canvas.text(
            f"goal in {game.goals} of {game.games}",
            row.midright,
            12.5,
            canvas.theme.muted,
            anchor="midright",
        )
    options = [
        Option(c, "Nobody" if c == "agent" else c.title(), ROLES[c] + " (K)")
        for c in controls_of(model)
    ]
    segmented(ui, cut_top(column, 30, 6), "steer", options, model.control, model.steer)
    if game.control != "agent":
        note(canvas, column, view.how_to_play if yours else ROLES[game.control], 13)
    places = columns(cut_top(column, 64, 8), 2 if yours else 1, 8)
    who = "You" if yours else "The agent"
    _draw_score(ui, places[0], who, game.yours, model)
    if yours:
        _draw_score(ui, places[1], "Agent, same start", game.agents, model)
    if game.yours.outcome != CONTINUES and game.control != "agent":
        ending = f"{who} {view.world.ending(game.yours.outcome)}. Space starts again."
        callout(canvas, column, ending, is_success(game.yours.outcome) != (game.control == "enemy"))
    elif not snapshot.has_work and not model.teaching:
        note(canvas, column, "The agent is untrained, so it moves at random. Teach it in Train.")
    if yours:
        if not model.teaching and (remark := view.remark(snapshot.scene)):
            note(canvas, column, remark, 13, canvas.theme.warn)
        teach = COMMANDS["teach"]
        if switch(ui, cut_top(column, 28, 4), teach.label, model.teaching, teach.tip):
            teach.do(model)
        if snapshot.settings.kind in ("gym", "env"):
            for action, name in enumerate(view.world.actions[:20]):
                if button(ui, cut_top(column, 26, 4), f"{action}: {name}", "Take this action."):
                    model.link.send(Session.act, action)


def _draw_score(ui: Ui, rect: FRect, who: str, result: Result, model: Model) -> None:
    canvas, theme = ui.canvas, ui.canvas.theme
    canvas.box(rect, theme.background)
    inside = inset(rect, 10, 5)
    canvas.label(cut_top(inside, 18), who, 12.5, theme.muted)
    steps = cut_right(inside, 56)
    canvas.label(inside, numbers.plain(round(result.total, 3)), 22, face="bold")
    canvas.text(
        f"{result.steps} step{'s' * (result.steps != 1)}",
        (steps.right, steps.centery + 3),
        12,
        theme.muted,
        anchor="midright",
        width=54,
    )
    over = result.outcome != CONTINUES
    ui.hint(
        rect,
        "The return: all rewards added up."
        + (f" It {model.view.world.ending(result.outcome)}." if over else ""),
    )
