"""The steering keys of Play."""

import numpy as np
import pygame

from gridplay.app.kit.keys import position_of, with_control
from gridplay.app.model import Model
from gridplay.app.views.base import Cell
from gridplay.session.session import Session

ARROWS = {
    pygame.K_UP: (-1, 0),
    pygame.K_RIGHT: (0, 1),
    pygame.K_DOWN: (1, 0),
    pygame.K_LEFT: (0, -1),
}
# By position, so that they lie in the same places on any keyboard layout.
LETTERS: dict[str, Cell] = {
    **{"q": (-1, -1), "w": (-1, 0), "e": (-1, 1)},
    **{"a": (0, -1), "s": (1, 0), "d": (0, 1)},
    **{"z": (1, -1), "x": (0, 0), "c": (1, 1)},
}
HELP = (
    ("Arrows, WASD", "Steer, by key position"),
    ("Q E Z C, X", "Diagonals, stay"),
    ("0 to 9", "An action by number"),
)


def steer(model: Model, event: pygame.Event) -> bool:
    """Handle a key going down or up. False if it is not a steering key."""
    snapshot, view = model.snapshot, model.view
    if snapshot is None or with_control(event):
        return False
    key, down = position_of(event), event.type == pygame.KEYDOWN
    direction = ARROWS.get(event.key) or LETTERS.get(key)
    digit = int(key) if key.isdecimal() else None
    if direction is None and digit is None:
        return False
    action = view.action_for(direction, snapshot.scene.state) if direction else digit
    if view.world.real_time:
        _hold(model, action, down)
    elif down and direction and view.world.legal is not None:
        _pick_door(
            model,
            np.flatnonzero(view.world.legal[view.world.row_of(snapshot.scene.state)]).tolist(),
            direction,
        )
    elif down and action is not None:
        model.link.send(Session.act, action)
    elif down:
        model.say(view.how_to_play)
    return True


def _hold(model: Model, action: int | None, down: bool) -> None:
    if action is not None and action < len(model.view.world.actions):
        held = [other for other in model.held if other != action] + [action] * down
        if held != model.held:
            model.held = held
            model.link.send(Session.hold, held[-1] if held else None)


def _pick_door(model: Model, doors: list[int], direction: Cell) -> None:
    door = model.look.door
    if door in doors and direction[0]:
        model.link.send(Session.act, door)
        model.look.door = None
    else:
        model.look.door = doors[
            (doors.index(door) + direction[1]) % len(doors) if door in doors else 0
        ]
