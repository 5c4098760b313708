"""A playground where a class sees reinforcement learning happen."""

from typing import TYPE_CHECKING, Any

from gridplay.errors import GridplayError
from gridplay.gym_hook import register_when_gymnasium_loads

if TYPE_CHECKING:
    from gridplay.api import compare, figure, load, solve, train

__all__ = ["GridplayError", "compare", "figure", "load", "solve", "train"]

register_when_gymnasium_loads()


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that `gridplay --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'gridplay' has no attribute {name!r}")
    import gridplay.api

    return getattr(gridplay.api, name)


def __dir__() -> list[str]:
    return __all__
