"""Gathers the settings that worlds, learners, policies and the DQN declare for themselves."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from gridplay.declare import MOST_EPISODES, Setting, leaves_of
from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings.field import Field
from gridplay.settings.network import NetworkSettings
from gridplay.settings.table import TableSettings
from gridplay.settings.world import WORLD_OWNERS

Shape = Literal["constant", "linear", "exponential"]
SCHEDULE_PARTS = ("schedule", "end", "from", "until", "decay")
# The setting of each policy that follows a schedule.
PARAMETER = {name: cls.scheduled for name, cls in POLICIES.items() if hasattr(cls, "scheduled")}


def _declared(owner: type) -> Iterator[Field]:
    for part, name, kind, about in leaves_of(owner):
        if isinstance(about, Setting):
            yield Field(name, kind, part._field_defaults[name], about)  # type: ignore[attr-defined]


def _of_algorithms(registry: Mapping[str, Any], **about: Any) -> Iterator[Field]:
    """A setting is for those algorithms that have it."""
    fields = {name: {f.name: f for f in _declared(cls)} for name, cls in registry.items()}
    for field in {f.name: f for own in fields.values() for f in own.values()}.values():
        users = tuple(name for name, own in fields.items() if field.name in own)
        field = replace(field, about=replace(field.about, when=users, **about))
        yield field
        if field.about.ends_at is not None:
            yield from _schedule(field)


def _schedule(field: Field) -> Iterator[Field]:
    about, part = field.about, partial(Setting, group="schedule", when=field.about.when)
    episode = partial(part, low=0, high=MOST_EPISODES, log=True)
    shape = "Constant, a straight line between two episodes, or a curve."
    end = "The value that the schedule heads for."
    decay = "The share of the distance to the end that an exponential schedule keeps each episode."
    parts: list[tuple[Any, Any, Setting]] = [
        (Shape, "constant", part("Schedule", shape)),
        (float, about.ends_at, part("Ends at", end, about.low, about.high, log=about.log)),
        (int, 0, episode("From episode", "Where the change begins.")),
        (int, 400, episode("Until episode", "Where a linear schedule ends.")),
        (float, 0.99, part("Decay", decay, 0, 1)),
    ]
    for suffix, declared in zip(SCHEDULE_PARTS, parts, strict=True):
        yield Field(f"{field.name}_{suffix}", *declared)


OWNED = [
    *(field for owner in (*WORLD_OWNERS, TableSettings) for field in _declared(owner)),
    *_of_algorithms(LEARNERS),
    *_of_algorithms(POLICIES, group="policy"),
    *_declared(NetworkSettings),
]
# Each learner's on-or-off settings, which other settings can depend on.
SWITCHES = {
    name: [field.name for field in _declared(cls) if field.type is bool]
    for name, cls in LEARNERS.items()
}
