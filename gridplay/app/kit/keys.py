"""What a key press means on any keyboard layout.

An event's `key` and `unicode` follow the layout, while its `scancode` is the key's position.
"""

import string

import pygame

_NAMES = {"MINUS": "-", "EQUALS": "=", "LEFTBRACKET": "[", "RIGHTBRACKET": "]"}
_NAMES |= {"COMMA": ",", "PERIOD": ".", "SLASH": "/", "KP_PLUS": "=", "KP_MINUS": "-"}
_NAMES |= {sign.upper(): sign for sign in string.ascii_lowercase + string.digits}
_NAMES |= {f"KP_{digit}": digit for digit in string.digits}
US_LAYOUT = {getattr(pygame, f"KSCAN_{name}"): sign for name, sign in _NAMES.items()}


def position_of(event: pygame.Event) -> str:
    """The name of the key that a US keyboard has in this place."""
    return US_LAYOUT.get(getattr(event, "scancode", 0)) or pygame.key.name(event.key)


def with_control(event: pygame.Event) -> bool:
    """Ctrl or Cmd. On Windows, Ctrl with Alt is AltGr, which types a character."""
    return bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META)) and not (
        event.mod & pygame.KMOD_ALT
    )


def shortcuts_of(event: pygame.Event) -> list[str]:
    """What the press may stand for, such as "ctrl+s": by its label first, then by its position."""
    control, shift = with_control(event), event.mod & pygame.KMOD_SHIFT
    label, position = pygame.key.name(event.key), position_of(event)
    typed = event.unicode.lower() if event.unicode.strip() and event.unicode.isprintable() else ""
    names = [label, typed] if control else [typed or label]
    # A Latin letter means itself alone, or Ctrl+A on a French keyboard would be Ctrl+Q.
    latin = names[0].isascii() and names[0].isalpha()
    if not (latin or event.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE)):
        if control or not shift or position.isalpha():
            names.append(position)
        elif position == "/":
            names.append("?")
    if control:
        names = [
            "ctrl+" + "shift+" * bool(shift and name.isalpha()) + name.replace("+", "=")
            for name in names
        ]
    return [name for name in names if name]
