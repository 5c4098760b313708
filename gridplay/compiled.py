"""How one copy of each rule serves both a debugger and full-speed training.

A `@rule` is an ordinary Python function: call it, print in it, test it. A `@kernel` is a loop that
numba compiles, with every rule that it calls inlined and every index checked. It gives the same
result as plain Python, and runs that way when numba is still busy, when it cannot be compiled, or
when GRIDPLAY_COMPILE is 0.
"""

import contextlib
import functools
import inspect
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numpy as np

from gridplay.code_cache import CodeCache
from gridplay.errors import GridplayError
from gridplay.mistakes import mistake, obstacle
from gridplay.threads import in_background

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "boundscheck": True}
# Rules allocate nothing, so they can do without reference counting, which would halve the speed.
_RULE_OPTIONS = OPTIONS | {"_nrt": False, "forceinline": True}
_untaught: list[Callable[[Any], object]] = []  # what numba has yet to be told
COMPILING = "Running as plain Python while it compiles…"
_lock = threading.Lock()
_asked: list[tuple[Future[Any], Callable[[], Any]]] = []  # versions that are yet to be compiled
_waiting = ContextVar("waiting", default=True)


def rule(function: F) -> F:
    """Mark a function that kernels may call."""
    _untaught.append(lambda numba: numba.extending.register_jitable(**_RULE_OPTIONS)(function))
    return function


def teach(lesson: Callable[[Any], object]) -> None:
    """Have this called with numba, before anything more is compiled."""
    _untaught.append(lesson)


def interface(protocol: F, options: dict[str, Any] = _RULE_OPTIONS) -> F:
    """Let kernels call this protocol's methods on any NamedTuple that has them."""
    for name, method in vars(protocol).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            _untaught.append(functools.partial(_teach_method, method, options))
    return protocol


def _teach_method(method: Callable[..., Any], options: dict[str, Any], numba: Any) -> None:
    def find(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, method.__name__, None)

    find.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
    numba.extending.overload_method(
        numba.types.BaseNamedTuple, method.__name__, jit_options=options, strict=False
    )(find)


def tuple_like(example: tuple[Any, ...], row: Any) -> tuple[Any, ...]:
    """An array's row as a tuple. A kernel needs the example, to know the length in advance."""
    return tuple(row.tolist())


@teach
def _teach_tuple_like(numba: Any) -> None:
    from numba.np.unsafe.ndarray import to_fixed_tuple

    @numba.extending.overload(tuple_like, jit_options=_RULE_OPTIONS, strict=False)
    def _(example: Any, row: Any) -> Any:
        length = len(example)
        return lambda example, row: to_fixed_tuple(row, length)


@contextlib.contextmanager
def without_waiting() -> Iterator[None]:
    """Within this, a kernel that is still being compiled runs as Python."""
    token = _waiting.set(False)
    try:
        yield
    finally:
        _waiting.reset(token)


def waits() -> bool:
    return _waiting.get()


def as_python(function: Callable[..., Any], *arguments: Any) -> Any:
    """Run a rule uncompiled. A mistake in it is reported by its file and line."""
    try:
        with np.errstate(all="ignore"):
            return function(*arguments)
    except GridplayError:
        raise
    except Exception as error:
        raise mistake(error) from error


def is_plain_python(rules: Any) -> bool:
    """Whether these are rules that say they cannot be compiled, so that nobody tries."""
    return getattr(rules, "plain_python", False)


class Kernel:
    """A loop, with a compiled version for each combination of types that it is called with."""

    def __init__(
        self, function: Callable[..., Any], cached: bool = True, nogil: bool = True
    ) -> None:
        self.function, self.options = function, OPTIONS | {"cache": cached, "nogil": nogil}
        self.versions: dict[Any, Future[Any]] = {}

    def compiled_for(self, arguments: tuple[Any, ...]) -> tuple[Any, BaseException | None]:
        """A function of these arguments, if it is ready, and any reason why it never will be."""
        if os.environ.get("GRIDPLAY_COMPILE") == "0" or any(map(is_plain_python, arguments[:1])):
            return None, None
        version = self._version(arguments)
        if not (version.done() or waits()):
            return None, None
        return (
            (None, error)
            if (error := version.exception())
            else (version.result().entry_point, None)
        )

    def __call__(self, *arguments: Any) -> Any:
        compiled, _ = self.compiled_for(arguments)
        if compiled is None:
            return as_python(self.function, *arguments)
        try:
            return compiled(arguments)
        except (IndexError, ValueError) as error:
            # Compiled code does not know its line, but Python will when it meets the same fault.
            as_python(self.function, *arguments)
            raise GridplayError(
                f"A rule failed ({error}); set GRIDPLAY_COMPILE=0 to find it."
            ) from None

    def _version(self, arguments: tuple[Any, ...]) -> Future[Any]:
        key = _types_of(arguments)
        if key not in self.versions:
            version = self.versions[key] = Future()
            _asked.append((version, functools.partial(self._compile, arguments)))
            in_background(_compile_the_latest)
        return self.versions[key]

    def _compile(self, arguments: tuple[Any, ...]) -> Any:
        import numba.extending

        numba.config.CACHE_LOCATOR_CLASSES = f"{CodeCache.__module__}.{CodeCache.__name__}"
        # Otherwise a NamedTuple with no fields counts as no `self` at all.
        numba.types.BaseNamedTuple.__bool__ = lambda _: True
        function, signature = self.function, (numba.typeof(arguments),)
        # Only this outer function counts references, as it must to take arrays from Python.
        dispatcher = numba.njit(**self.options)(lambda given: function(*given))
        if self.options["cache"]:
            dispatcher._cache._cache_file = CodeCache(function)
            if found := _cached(dispatcher, signature):
                return found
        while _untaught:
            _untaught.pop()(numba)
        dispatcher.compile(signature)
        return next(iter(dispatcher.overloads.values()))


def _compile_the_latest() -> None:
    """Whoever has clicked through many agents is waiting for the last one, so that goes first."""
    with _lock:
        version, work = _asked.pop()
        try:
            version.set_result(work())
        except Exception as error:
            version.set_exception(error)


def _cached(dispatcher: Any, signature: Any) -> Any:
    """Numba's own look-up first imports its whole compiler, which takes a third of a second."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.runtime import rtsys

    with global_compiler_lock:
        rtsys.initialize(dispatcher.targetctx)
        return dispatcher._cache._load_overload(signature, dispatcher.targetctx)


def kernel(function: F) -> F:
    return cast(F, Kernel(rule(function)))


def slowed_by(loop: Callable[..., Any], *arguments: Any) -> str:
    """What keeps a kernel from running compiled on such arguments; empty if nothing does."""
    version = cast(Kernel, loop).versions.get(_types_of(arguments))
    if version is None or not version.done():
        return COMPILING if version else ""
    return obstacle(error) if (error := version.exception()) else ""


def _types_of(value: Any) -> Any:
    """What decides which compiled version fits. Numba's own `typeof` takes far longer."""
    if type(value) is np.ndarray:
        return value.dtype, value.ndim, value.flags.c_contiguous
    if isinstance(value, tuple):
        return type(value), *map(_types_of, value)
    return _SAME.get(type(value), type(value))


_SAME = {np.int64: int, np.float64: float, np.bool_: bool}
