"""The display's scale, and the size of window that suits it."""

import contextlib
import re
import subprocess
from typing import NamedTuple

import pygame

from gridplay.app.shell import DESIGNED, SMALLEST

# A window is centred, so this keeps a title bar's height above it and a taskbar's below.
MARGINS = (16, 100)
Size = tuple[int, int]


class Sizes(NamedTuple):
    first: Size
    least: Size
    maximized: bool


def desktop_scale() -> float:
    """The part of the scale that SDL knows nothing of, which is all of it on X11.

    Elsewhere a window is measured in points, and its surface has more pixels than that.
    """
    if pygame.display.get_driver() == "x11":
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            settings = subprocess.run(["xrdb", "-query"], capture_output=True, timeout=1).stdout
            if dpi := re.search(rb"^Xft\.dpi:\s*(\d+)", settings, re.MULTILINE):
                return min(max(int(dpi[1]) / 96, 1), 4)
    return 1


def window_sizes(desktop: Size, scale: float, remembered: Size | None) -> Sizes:
    """A window that would not fit is maximized, as only the system knows how much room it has."""
    first, least, cramped = [], [], False
    for axis, side in enumerate(desktop):
        room = side - MARGINS[axis] * scale
        wanted = remembered[axis] if remembered else max(DESIGNED[axis] * scale, side * 2 / 3)
        least.append(round(min(SMALLEST[axis] * scale, room)))
        first.append(max(round(min(wanted, room)), least[axis]))
        cramped = wanted > room  # the height decides, as it comes last
    return Sizes((first[0], first[1]), (least[0], least[1]), cramped)
