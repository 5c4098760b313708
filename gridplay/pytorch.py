"""Only networks need PyTorch, which is not made for every computer."""

import importlib
import importlib.util
import platform
import sys

from gridplay.errors import GridplayError


class NoTorch(GridplayError):
    """The fault is this computer's, and not that of the file that needs a network."""


def why_no_torch() -> str:
    """Empty if it is installed. This does not load it, which takes a second or more."""
    if importlib.util.find_spec("torch"):
        return ""
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        return "Networks need PyTorch, which is no longer made for Intel Macs; use a table instead."
    return "Networks need PyTorch, which is not installed; use a table, or `pip install torch`."


def require_torch() -> None:
    if reason := why_no_torch():
        raise NoTorch(reason)


def load_torch() -> None:
    require_torch()
    try:
        importlib.import_module("torch")
    except (ImportError, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        runtime = " and Microsoft's Visual C++ Redistributable" * (sys.platform == "win32")
        raise NoTorch(
            f"Networks need PyTorch, which would not load ({cause}); reinstall it{runtime}."
        ) from error
