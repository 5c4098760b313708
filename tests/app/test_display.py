"""The window's size and scale on the screens that classes have."""

import pytest

from gridplay.app.display import window_sizes
from gridplay.app.shell import scale_for


@pytest.mark.parametrize(
    ("desktop", "scale", "remembered", "first", "maximized"),
    [
        ((1920, 1080), 1, None, (1280, 720), False),
        ((3840, 2160), 1, None, (2560, 1440), False),
        ((1280, 720), 1, None, (1264, 620), True),  # also 1920×1080 at 150% on Windows
        ((1366, 768), 1, None, (1280, 668), True),
        ((960, 540), 1, None, (944, 440), True),
        ((1920, 1080), 1.5, None, (1896, 930), True),
        ((1920, 1080), 1, (1100, 700), (1100, 700), False),
        ((1920, 1080), 1, (-5, 9000), (960, 980), True),
    ],
)
def test_the_window_fits_the_screen(desktop, scale, remembered, first, maximized):
    sizes = window_sizes(desktop, scale, remembered)
    assert (sizes.first, sizes.maximized) == (first, maximized)
    assert sizes.least[0] <= first[0] and sizes.least[1] <= first[1]


def test_text_follows_the_displays_scale_as_far_as_there_is_room():
    assert scale_for((1920, 970), None, 1.5) == (1.5, 100)
    assert scale_for((1920, 1080), 100, 1.5) == (1.5, 100)
    assert scale_for((1920, 1080), 100, 1) == (1, 100)
    assert scale_for((1920, 945), None, 2)[0] == 1.75
