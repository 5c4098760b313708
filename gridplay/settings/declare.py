"""What is said, once, about each setting. Sliders, flags, file checks and docs all read this."""

from dataclasses import dataclass
from typing import Any

import msgspec


@dataclass(frozen=True)
class About:
    label: str
    help: str
    low: float | None = None
    high: float | None = None
    # The setting counts only where one of these holds: a kind of world, "table" or "network",
    # an agent or a policy. Empty means everywhere.
    when: tuple[str, ...] = ()
    # The section of the settings panel. None keeps it out of the panel and the flags.
    group: str | None = "more"
    # Whether it can change in mid-run without discarding what has been learned.
    live: bool = True
    # Whether its slider is logarithmic.
    log: bool = False
    # What an unset value means, for settings that may be None.
    unset: str = ""
    # A lower `high` for some kinds of world.
    high_for: tuple[tuple[str, float], ...] = ()


def about(
    label: str, help: str, low: float | None = None, high: float | None = None, **more: Any
) -> msgspec.Meta:
    """The annotation that declares a setting; `more` are the other fields of `About`."""
    return msgspec.Meta(extra={"about": About(label, help, low, high, **more)})
