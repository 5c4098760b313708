"""The arrays that learners and policies declare: making them, saving them and checking them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gridplay.agents.saved import fill, require
from gridplay.arrays import Array, Arrays
from gridplay.declare import LONGEST_EPISODE, Derived, Memory, fields_of, is_part, memories_of
from gridplay.policies import POLICIES
from gridplay.settings import Settings
from gridplay.worlds.base import World

_TYPES = {"floats": np.float64, "flags": np.bool_, "counts": np.int64}
_OF_POLICIES = {name: made for cls in POLICIES.values() for name, made in memories_of(cls).items()}


class Store:
    """An agent's arrays by name. Those of a policy stay when another policy is chosen."""

    def __init__(self, world: World) -> None:
        states, actions = world.rows, len(world.actions)
        self.sizes: dict[int | str, int] = {"states": states, "actions": actions}
        self.sizes |= {"pairs": states * actions, "steps": LONGEST_EPISODE}
        self.arrays: Arrays = {}
        self.declared: dict[str, Memory] = {}

    def array(self, name: str, declared: Memory, settings: Any = None) -> Array:
        if name not in self.arrays:
            axes = (axis(settings) if callable(axis) else axis for axis in declared.axes)
            shape = [self.sizes.get(axis) or int(axis) for axis in axes]
            self.declared[name] = declared
            self.arrays[name] = np.zeros(shape, _TYPES.get(declared.holds, np.int32))
            if isinstance(start := declared.start, str):
                self.arrays[name][:] = self.arrays["q"] if start == "q" else settings[start]
            elif start:
                self.arrays[name][:] = start
        return self.arrays[name]

    def build(self, owner: type, settings: Settings) -> Any:
        """A learner or a policy, with its arrays and its settings filled in."""

        def value(name: str, kind: Any, declared: Any) -> Any:
            if isinstance(declared, Memory):
                return self.array(name, declared, settings)
            if isinstance(declared, Derived):
                return declared.make(settings)
            if is_part(kind):
                return self.build(kind, settings)
            return self.arrays[name] if kind is Array else settings[name]

        return owner(*(value(*field) for field in fields_of(owner)))

    @property
    def tables(self) -> list[Array]:
        """Q, and the arrays that start as copies of it."""
        return [
            a for name, a in self.arrays.items() if name == "q" or self.declared[name].start == "q"
        ]

    def saved(self, lasts: str) -> Arrays:
        """A list with room for the longest episode is saved without its unused end."""
        return {
            name: np.trim_zeros(array, "b") if self.declared[name].axes == ("steps",) else array
            for name, array in self.arrays.items()
            if self.declared[name].lasts == lasts
        }

    def restore(self, lasts: str, saved: Arrays) -> None:
        for name in saved.keys() & _OF_POLICIES.keys():
            self.array(name, _OF_POLICIES[name])
        for name, array in self.arrays.items():
            declared = self.declared[name]
            if declared.lasts != lasts:
                continue
            if name in _OF_POLICIES and name not in saved:  # from before that policy was chosen
                array[:] = declared.start
                continue
            if declared.axes == ("steps",):
                array[:], array = 0, array[: np.size(saved.get(name, ()))]
            fill({name: array}, saved, illegal=name == "q" or declared.start == "q")
            if declared.holds in self.sizes:  # −1 may stand for none
                require(array, -1, self.sizes[declared.holds] - 1, name)
            elif declared.holds == "counts":
                require(array, 0, np.inf, name)


def parts_with(method: str, *owners: Any) -> Iterator[Any]:
    """That method of each of these learners or policies, and of their parts, that has it."""
    for owner in owners:
        if hasattr(owner, method):
            yield getattr(owner, method)
        yield from parts_with(method, *filter(is_part, owner))
