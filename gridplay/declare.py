"""How an owner declares its settings and arrays: once, as annotations on its fields.

Sliders, flags, file checks, saving and the reference page all read these declarations.
"""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, get_args

MOST_EPISODES, LONGEST_EPISODE = 50_000_000, 100_000


@dataclass(frozen=True)
class Setting:
    """As in `epsilon: Annotated[float, Setting("Exploration ε", "...", 0, 1)] = 0.1`."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    # The setting counts only where one of these holds: a kind of world, "table" or "network",
    # an agent or a policy. Empty means everywhere, or for the algorithms that have the field.
    when: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()  # and only where none of these holds
    # The section of the settings panel. None keeps it out of the panel and the flags.
    group: str | None = "more"
    live: bool = True  # whether it can change in mid-run without discarding what was learned
    log: bool = False  # whether its slider is logarithmic
    unset: str = ""  # what None means, where it is allowed
    form: str = ""  # for a text, what it looks like
    high_for: tuple[tuple[str, float], ...] = ()  # a lower `high` for some kinds of run
    ends_at: float | None = None  # gives a policy's setting a schedule, with this default end


class Memory:
    """An array that an algorithm owns, as in `tries: Annotated[Array, Memory("states")]`.

    Each axis is a number, "states", "actions", "pairs" (of both), "steps" (of an episode) or a
    function of the settings. It starts at a number, as a copy of "q", or at a setting's value.
    """

    def __init__(
        self,
        *axes: int | str | Callable[[Any], int],
        holds: Literal["floats", "flags", "counts", "states", "actions", "pairs"] = "floats",
        start: float | str = 0,
        lasts: Literal["run", "episode", "step"] = "run",
    ) -> None:
        self.axes, self.holds, self.start, self.lasts = axes, holds, start, lasts


@dataclass(frozen=True)
class Derived:
    """An array that follows from the settings, and so is never saved."""

    make: Callable[[Any], Any]


def fields_of(owner: type) -> Iterator[tuple[str, Any, Any]]:
    """Each field's name, type and declaration, if it has one."""
    for name, hint in owner.__annotations__.items():
        kind, declaration = get_args(hint) if hasattr(hint, "__metadata__") else (hint, None)
        yield name, kind, declaration


def is_part(kind: Any) -> bool:
    """Whether a field is itself a NamedTuple of settings and arrays, as traces are."""
    return hasattr(kind, "_fields")


def leaves_of(owner: type) -> Iterator[tuple[type, str, Any, Any]]:
    """The same through any parts, with the class that each field is in."""
    for name, kind, declaration in fields_of(owner):
        yield from leaves_of(kind) if is_part(kind) else [(owner, name, kind, declaration)]


def memories_of(owner: type) -> dict[str, Memory]:
    return {name: made for _, name, _, made in leaves_of(owner) if isinstance(made, Memory)}
