"""The code that the user has asked for. A name in a run or a lesson is only looked up here."""

import inspect
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import MethodType
from typing import Any

from gridplay.errors import GridplayError
from gridplay.own.calling import ACT, AGENT, CHOOSE, LEARN, NETWORK, Q_VALUES, UPDATE, Call, call_of
from gridplay.own.loading import load_file
from gridplay.own.watchdog import watched

_ROLES = {role.name: role for role in (CHOOSE, UPDATE, NETWORK, AGENT)}
_numbers = itertools.count(1)


@dataclass(eq=False)
class Code:
    """One version of a user's file, or a function or class that they gave."""

    key: str  # what settings call it: a file's whole path
    definitions: dict[str, Any]
    source: str = ""  # empty if it is not from a file
    calls: dict[str, Call] = field(init=False)

    def __post_init__(self) -> None:
        self.calls = {
            name: call_of(self.definitions[name], role)
            for name, role in _ROLES.items()
            if self.has(name)
        }
        for role in (ACT, LEARN, Q_VALUES) if self.has("Agent") else ():
            method = getattr(self.definitions["Agent"], role.name, None)
            if not callable(method):
                wanted = f"def {role.name}(self, {', '.join(role.leading)}):"
                raise GridplayError(f"{title_of(self.key)}'s Agent needs “{wanted}”.")
            self.calls[role.name] = call_of(MethodType(method, self), role)

    def has(self, name: str) -> bool:
        return callable(self.definitions.get(name))

    def asks(self, name: str) -> bool:
        return any(call.asks(name) for call in self.calls.values())

    @property
    def sliders(self) -> dict[str, float]:
        return {name: value for call in self.calls.values() for name, value in call.sliders.items()}

    def defaults(self, function: str, *names: str) -> dict[str, float]:
        """The numbers that one of its functions gives these parameters, where it does."""
        parameters = inspect.signature(self.definitions[function]).parameters
        given = {name: parameters[name].default for name in names if name in parameters}
        return {name: value for name, value in given.items() if isinstance(value, int | float)}

    def again(self) -> "Code":
        """The same text run afresh, so that its global variables are nobody else's."""
        return read(Path(self.key), self.source) if self.source else self


_ASKED: dict[str, Code] = {}


def is_code(given: Any) -> bool:
    return (
        callable(given)
        or isinstance(given, os.PathLike)
        or str(given).strip().lower().endswith(".py")
    )


def read(path: Path, source: str = "") -> Code:
    """Run a file, without yet putting it in the place of an earlier version."""
    with watched():
        file = load_file(path, source)
    return Code(str(file.path), file.definitions, file.source)


def keep(code: Code) -> Code:
    _ASKED[code.key] = code
    return code


def put_back(code: Code, former: Code | None) -> None:
    """Stop using a version that has failed."""
    del _ASKED[code.key]
    if former:
        keep(former)


def ask(given: str | os.PathLike[str] | Callable[..., Any], role: str) -> Code:
    """Run the user's file, or take their function as `role`, or their class as an Agent."""
    if not callable(given):
        return keep(read(Path(os.fspath(given).strip()).expanduser()))
    key = f"<{getattr(given, '__name__', role)} {next(_numbers)}>"
    return keep(
        Code(key, {"Agent" if inspect.isclass(given) and role != "network" else role: given})
    )


def asked(key: str) -> Code | None:
    return _ASKED.get(key)


def title_of(key: str) -> str:
    """A file's name, whichever system's path it is, or a function's."""
    return (
        key[1:].rpartition(" ")[0]
        if key.startswith("<")
        else key.replace("\\", "/").rpartition("/")[2]
    )
