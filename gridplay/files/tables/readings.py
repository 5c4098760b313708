"""What opening a file gives: a run, or the ways in which the file could be read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridplay.agents.tabular import TabularAgent
from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.files.limits import Unreadable
from gridplay.files.tables.table import Table, by, looks_untrained
from gridplay.settings import FIELDS, Settings, changed
from gridplay.settings.presets import as_asked
from gridplay.training.run import Run
from gridplay.worlds.base import World
from gridplay.worlds.catalog import defaults, make_world

MOST_READINGS = 8
AXES = ("position-first", "velocity-first")
BINNING_WORDS = {
    "equal": "equal-width bins",
    "digitize": "np.digitize bins (one edge for each)",
    "digitize-short": "np.digitize bins (one edge fewer)",
    "digitize-minus-one": "np.digitize − 1 bins",
    "round": "rounded bins",
}


@dataclass(frozen=True)
class Assumption:
    """Something that a file leaves open, and how to open it with each answer."""

    label: str
    chosen: str
    flags: str  # that change it
    answers: Mapping[str, Callable[[], "Opened"]]


@dataclass(frozen=True)
class Opened:
    run: Run
    summary: str
    assumed: tuple[Assumption, ...] = ()
    doubt: str = ""

    @property
    def how(self) -> str:
        assumed = "; ".join(f"{a.label.lower()}: {a.chosen} ({a.flags})" for a in self.assumed)
        said = self.summary, assumed and f"Assumed {assumed}.", self.doubt
        return " ".join(filter(None, said))


@dataclass(frozen=True)
class Reading:
    label: str
    flags: str  # that choose it on the command line
    open: Callable[[], Opened]


class Ambiguous(GridplayError):
    """The file does not settle how it is to be read. The message names the flags that do."""

    def __init__(self, message: str, readings: list[Reading]) -> None:
        super().__init__(message)
        self.readings = readings[:MOST_READINGS]


@dataclass(frozen=True)
class Request:
    """A table, with what its user has said about it."""

    name: str  # of the file
    table: Table
    asked: Mapping[str, Any]
    world: dict[str, Any] | None  # as `catalog.describe` gives it
    axes: str | None = None  # one of AXES, if `--as` gave it

    def value(self, setting: str, kind: str) -> Any:
        given = self.asked.get(setting)
        return None if given is None else FIELDS[setting].parse(given, kind)

    def settings(self, world: Mapping[str, Any], found: Mapping[str, Any]) -> Settings:
        """What the file shows, under what was asked for, set to train on gently."""
        usual = defaults(world, self.asked.get("agent", "q"))
        if usual.uses_network:
            raise Unreadable("a network cannot start from a table; choose a tabular --agent")
        gamma = self.table.course.get("gamma")
        course = {"gamma": gamma} if isinstance(gamma, float) and 0 <= gamma <= 1 else {}
        steps = self.table.course.get("maxsteps")
        if type(steps) is int and usual.step_limit < steps <= FIELDS["step_limit"].limits()[1]:
            course["step_limit"] = steps
        return as_asked(changed(usual, {**_gentle(usual), **found, **course}), self.asked)

    def open(self, settings: Settings, how: str, table: Table | None = None) -> Opened:
        run, table = Run(settings), table or self.table
        assert isinstance(run.agent, TabularAgent)
        if not (run.agent.is_q_table or settings.learns == "v"):
            raise Unreadable(f"{settings.agent} cannot start from a table; choose another --agent")
        world, q = run.world, table.laid_on(run.world)
        if world.legal is not None:
            q[~world.legal] = 0.0
        check_finite(q)
        run.agent.set_table(q)
        said = [f"Read as {described(world)}{how}.", *table.said]
        if "step_limit" not in self.asked and settings.step_limit == table.course.get("maxsteps"):
            said.append(f"Episodes last up to {settings.step_limit:,} steps, as its file says.")
        if table.action_names and table.named_order(world.actions) is None:
            said.append(f"Its columns were taken in the order {', '.join(world.actions)}.")
        if table.keys is not None and len(table.keys) < world.rows:
            said.append(f"It lists {len(table.keys):,} of {world.rows:,} states; the rest are 0.")
        if looks_untrained(run.agent.table):
            said.append("It looks untrained: its values are still those it started with.")
        return Opened(run, " ".join(said))

    def reading(self, settings: Settings, flags: str, table: Table | None = None) -> Reading:
        world = make_world(settings)
        (table or self.table).laid_on(world)  # so that what is offered will open
        label = described(world) + ", velocity first" * (AXES[1] in flags)
        return Reading(label, flags, lambda: self.open(settings, ", as you chose", table))

    def ambiguous(self, doubt: str, flags: str, readings: list[Reading]) -> Ambiguous:
        return Ambiguous(f"{self.name} is {self.table}, but {doubt}; give {flags}.", readings)


def _gentle(settings: Settings) -> dict[str, Any]:
    """The defaults are for learning from nothing, and would wreck what a table knows."""
    cooled = settings["temperature_schedule"] != "constant"
    return {
        "alpha": min(settings["alpha"], 0.1),
        "epsilon": min(settings["epsilon"], 0.1),
        "soft_epsilon": max(settings["soft_epsilon"], 0.9),
        "temperature": min(
            settings["temperature"], settings["temperature_end"] * 10 if cooled else 1
        ),
    }


def check_finite(q: Array) -> None:
    # Beyond this, sums of values overflow; no real reward comes near it.
    wrong = ~(np.abs(q) < 1e30)
    if wrong.any():
        row = int(wrong.argmax()) // q.shape[-1]
        raise Unreadable(
            f"{int(wrong.sum()):,} of its values are blank, NaN or infinite, the first in row "
            f"{row + 1:,} of the table; fill them in, or train again with a lower learning rate"
        )


def described(world: World) -> str:
    settings = world.settings
    if settings.kind == "blobs":
        return f"{world.title} with {settings['moves']} moves"
    if settings.kind == "mountain-car":
        return f"{world.title} with {by(world.shape)} {BINNING_WORDS[settings['binning']]}"
    if settings.kind == "map":
        slip = f"slippery (slip {settings['slip']:.2g})" if settings["slip"] else "not slippery"
        return f"{world.title}, {slip}"
    return world.title
