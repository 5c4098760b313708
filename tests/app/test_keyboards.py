"""Keys on other layouts. The events are as SDL gave them under setxkbmap."""

import pygame
import pytest

from gridplay.app.commands import COMMANDS, command_for_key
from gridplay.worlds.catalog import settings_for

CTRL, SHIFT, ALT_GR = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT, pygame.KMOD_RALT


def press(position, label, typed="", mod=0):
    key = ord(label) if isinstance(label, str) else label
    scancode = getattr(pygame, f"KSCAN_{position}")
    return {"scancode": scancode, "key": key, "unicode": typed, "mod": mod}


@pytest.mark.parametrize(
    ("key", "command"),
    [
        # Russian
        (press("S", "ы", "ы", CTRL), "save"),
        (press("S", "ы", "Ы", CTRL | SHIFT), "save as"),
        (press("P", "з", "з"), "policy"),
        (press("LEFTBRACKET", "х", "х"), "earlier"),
        (press("SLASH", ".", "."), "reveal"),
        (press("SLASH", ".", ",", SHIFT), "help"),
        # French
        (press("W", "z", "\x1a", CTRL), "undo"),
        (press("Q", "a", "\x01", CTRL), None),
        (press("1", "1", "&"), "step"),
        (press("6", "6", "-", CTRL), "smaller"),
        (press("M", ",", "?", SHIFT), "help"),
        # German
        (press("Y", "z", "\x1a", CTRL), "undo"),
        (press("Z", "y", "\x19", CTRL), None),
        (press("RIGHTBRACKET", "+", "+", CTRL), "larger"),
        (press("9", "9", "]", ALT_GR), "later"),
        (press("Q", "q", "@", CTRL | ALT_GR), None),
        # US
        (press("1", "1", "!", SHIFT), None),
        (press("KP_1", pygame.K_KP_1), "step"),
        (press("KP_PLUS", pygame.K_KP_PLUS, "+", CTRL), "larger"),
    ],
)
def test_a_shortcut_goes_by_its_label_and_then_by_its_position(robot, key, command):
    assert command_for_key(pygame.Event(pygame.KEYDOWN, key), "train") == COMMANDS.get(command)


@pytest.mark.parametrize(
    ("key", "move"),
    [
        (press("W", "ц", "ц"), (-1, 0)),
        (press("W", "z", "z"), (-1, 0)),
        (press("Q", "a", "a"), (-1, -1)),
        (press("Z", "y", "y"), (1, -1)),
        (press("KP_1", pygame.K_KP_1, "1"), None),
    ],
)
def test_steering_goes_by_position(robot, key, move):
    robot.model.start(settings_for("blobs", {"moves": "king"}))
    robot.model.show("play")
    robot.settle()
    expected = robot.model.view.action_for(move, robot.snapshot.scene.state) if move else 1
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        robot.post(kind, **key)
    robot.settle()
    assert robot.snapshot.scene.shown.step.decision.action == expected


def test_a_text_field_is_edited_by_mouse_and_on_a_russian_keyboard(robot):
    robot.press("ctrl+s")
    field, canvas = robot.model.dialog.field, robot.shell.ui.canvas
    robot.post(pygame.TEXTINPUT, text="迷宫 abc")
    left, y = canvas.rect.centerx - 369, robot.shell.ui.controls["Save"][0].top - 28
    robot.drag((left, y), (left + canvas.width_of("迷宫"), y))
    robot.post(pygame.TEXTINPUT, text="חדר")
    assert field.text == "חדר abc"
    robot.post(pygame.KEYDOWN, **press("A", "ф", "ф", CTRL))
    robot.post(pygame.TEXTINPUT, text="ф")
    robot.post(pygame.KEYUP, **press("A", "ф", "ф", CTRL))
    robot.post(pygame.TEXTINPUT, text="я")
    assert field.text == "я"
    robot.press("escape")


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("left delete", "-bc"),
        ("right backspace", "ab-"),
        ("home right shift+end", "a-"),
        ("end shift+left ctrl+x home ctrl+v", "c-ab"),
        ("end ctrl+backspace", "-"),
    ],
)
def test_a_text_field_is_edited_by_keyboard(robot, keys, text):
    robot.press("ctrl+s")
    field = robot.model.dialog.field
    robot.post(pygame.TEXTINPUT, text="\u200c")  # Persian's half space, which has no width
    field.set("abc")
    for key in keys.split():
        robot.press(key)
    robot.post(pygame.TEXTINPUT, text="-")
    robot.press("escape")
    assert field.text == text
