"""How one copy of each rule serves both the screen and full-speed training.

A `@rule` is an ordinary Python function: call it, print in it, test it. A `@kernel` is a loop
that numba compiles on first use, with every rule that it calls inlined. Numba is not imported
until then, so the window and `gridplay.load` never wait for it.
"""

import functools
import hashlib
import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from gridplay.folders import PACKAGE, cache_folder

F = TypeVar("F", bound=Callable[..., Any])

# Rules allocate nothing, so they can do without reference counting, which would halve the speed.
_RULE_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}
_unregistered: list[Callable[..., Any]] = []
_lock = threading.Lock()


def rule(function: F) -> F:
    """Mark a function that kernels may call."""
    _unregistered.append(function)
    return function


def kernel(function: F) -> F:
    """Compile a function when it is first called, and keep the result on disk."""

    @functools.cache
    def dispatcher() -> Callable[..., Any]:
        numba = _numba()
        return numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(
            function
        )

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        with _lock:
            compiled = dispatcher()
            while _unregistered:
                register = _numba().extending.register_jitable(**_RULE_OPTIONS)
                register(_unregistered.pop())
        return compiled(*arguments)

    return cast(F, call)


@functools.cache
def _numba() -> Any:
    """Numba, taught to call the methods of a world's rules and to use our cache."""
    import numba.extending

    from gridplay.worlds.base import Rules

    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{CacheLocator.__name__}"
    for method in (Rules.start, Rules.step, Rules.observe, Rules.row):
        numba.extending.overload_method(
            numba.types.BaseNamedTuple, method.__name__, jit_options=_RULE_OPTIONS, strict=False
        )(_method_finder(method))
    return numba


def _method_finder(method: Callable[..., Any]) -> Callable[..., Any]:
    def find(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, method.__name__, None)

    find.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
    return find


@functools.cache
def source_digest() -> str:
    """A fingerprint of every file that can hold a rule."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for folder in ("worlds", "agents"):
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class CacheLocator:
    """Files compiled code under the fingerprint of all rules.

    Numba's own locators watch only the kernel's file, so an edited rule would run stale.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> "CacheLocator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(cache_folder() / source_digest())

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return source_digest()

    def get_disambiguator(self) -> str:
        return str(self.function.__code__.co_firstlineno)
