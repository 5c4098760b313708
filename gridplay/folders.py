"""Where gridplay's own files are."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
# A wheel or an executable has the assets inside the package; a checkout has them beside it.
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent / "assets"


def data_folder() -> Path:
    """Preferences, autosaves and logs."""
    return Path(os.environ.get("GRIDPLAY_DATA") or platformdirs.user_data_dir("gridplay", False))


def cache_folder() -> Path:
    """Compiled code, which is safe to delete."""
    return Path(os.environ.get("GRIDPLAY_CACHE") or platformdirs.user_cache_dir("gridplay", False))
