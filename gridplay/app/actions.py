"""What the commands do to the model."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import pygame

from gridplay.app import documents
from gridplay.app.dialogs.frame import Prompt
from gridplay.app.model import Model
from gridplay.app.views.catalog import layers_of, raced
from gridplay.app.views.stages import Stage
from gridplay.session.contests import Contests
from gridplay.session.session import Session
from gridplay.settings import FIELDS
from gridplay.settings.showing import Control
from gridplay.training.figure import OWN

T = TypeVar("T")
ZOOMS = (100, 125, 150, 175, 200)


def after(now: T, among: Sequence[T]) -> T:
    return among[(among.index(now) + 1) % len(among)] if now in among else among[0]


def run_or_pause(model: Model) -> None:
    if model.speed == "step":
        one_step(model)
    else:
        model.set_running(not (model.snapshot and model.snapshot.running))


def one_step(model: Model) -> None:
    """The next stage of this step, or else the next step."""
    if (model.request.stages or model.request.inside) and not model.link.settled:
        return  # or a quick second press would skip a step unseen
    if inside := model.snapshot and model.snapshot.scene.inside:
        over = inside.phase is None or inside.phase >= inside.last_phase
        if over:
            _take_step(model)
        model.look_inside(phase=0 if over else (inside.phase or 0) + 1)
    elif model.stage < Stage.WHOLE:
        model.go_to_stage(Stage(model.stage + 1))
    else:
        _take_step(model)


def _take_step(model: Model) -> None:
    model.set_speed("step")
    model.set_running(True)


def toggle_stages(model: Model) -> None:
    staged = model.request.stages and model.snapshot and model.snapshot.before
    model.ask(stages=not staged)
    if not staged:
        _take_step(model)


def next_policy(model: Model) -> None:
    model.change({"policy": after(model.panel_settings.policy, FIELDS["policy"].choices[:4])})


def controls_of(model: Model) -> tuple[Control, ...]:
    return ("player", *model.view.world.pieces, "agent")


def toggle_teaching(model: Model) -> None:
    model.teaching = not model.teaching
    model.steer("player")


def rewind(by: int, model: Model) -> None:
    if snapshot := model.snapshot:
        stops = [*(e for e, _ in snapshot.checkpoints if e < snapshot.episodes), None]
        at = stops.index(snapshot.viewing if snapshot.viewing in stops else None)
        model.link.send(Session.rewind, stops[min(max(at + by, 0), len(stops) - 1)])


def start_or_cancel_comparison(model: Model) -> None:
    comparison = model.snapshot and model.snapshot.comparison
    if comparison and comparison.running:
        model.comparing.started = False
        model.link.send(Contests.stop_comparing)
    else:
        start_comparison(model)


def start_comparison(model: Model) -> None:
    """On a lesson's page it is that page's comparison, whatever has been looked at since."""
    setup = model.comparing
    if model.lesson and (own := model.lesson.page.setup.compare) and not setup.varies_as(own):
        setup.set_up(setup.base, own)
    model.comparing.start()


def compare_against_ours(model: Model) -> None:
    compare_policies(model, OWN)


def compare_policies(model: Model, setting: str = "policy") -> None:
    model.show("compare")
    model.comparing.follow(model.settings, model.snapshot.as_begun if model.snapshot else None)
    model.comparing.vary(setting)
    model.comparing.start()


def copy_command(model: Model) -> None:
    command = documents.command_of(model)
    pygame.scrap.put_text(command)
    model.say(f"Copied: {command}")


def zoom(by: int, model: Model) -> None:
    now = model.zoom  # as drawn, which in a small window is less than was asked for
    further = [level for level in ZOOMS[::by] if (level - now) * by > 0]
    model.preferences.zoom = further[0] if further else ZOOMS[::by][-1]


def flip(name: str) -> Callable[[Model], None]:
    return lambda model: setattr(model, name, not getattr(model, name))


def toggle_presenting(model: Model) -> None:
    model.presenting = not model.presenting
    if model.presenting:
        model.toast = None
        if model.screen == "lessons":
            model.show("train")


def toggle_theme(model: Model) -> None:
    model.preferences.theme = "dark" if model.preferences.theme == "light" else "light"


def ask_for_gym(model: Model) -> None:
    help = "The ID of an environment with discrete actions, such as Taxi, Blackjack or Acrobot."

    def accept(text: str) -> None:
        documents.open_world(model, "gym:" + text.strip().removeprefix("gym:"))

    model.dialog = Prompt("Open a Gymnasium world", help, "Taxi", accept)


def next_control(model: Model) -> None:
    model.steer(after(model.control, controls_of(model)))


def next_layer(model: Model) -> None:
    layers = layers_of(model.settings)
    model.set_layer(after(model.look.layer, raced(layers) if model.screen == "race" else layers))
