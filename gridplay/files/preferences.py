"""What the window remembers between launches."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from gridplay.files.atomic import atomic_write
from gridplay.folders import data_folder

MOST_RECENT = 8


class Preferences(msgspec.Struct):
    theme: Literal["light", "dark"] = "light"
    zoom: Annotated[int, msgspec.Meta(ge=100, le=200)] | None = None  # per cent; None fits
    size: tuple[int, int] | None = None
    welcomed: bool = False
    recent: list[str] = []
    # The autosave of the latest run that was open at an exit. Saving the run deletes that file.
    unsaved: str | None = None

    def remember(self, path: Path) -> None:
        if path.parent != autosave_folder():
            self.recent = list(dict.fromkeys([str(path), *self.recent]))[:MOST_RECENT]


def read_preferences() -> Preferences:
    try:
        text = (data_folder() / "preferences.json").read_bytes()
        return msgspec.json.decode(text, type=Preferences)
    except (OSError, ValueError):
        return Preferences()


def write_preferences(preferences: Preferences) -> None:
    data_folder().mkdir(parents=True, exist_ok=True)
    with atomic_write(data_folder() / "preferences.json") as file:
        file.write(msgspec.json.encode(preferences))


def autosave_folder() -> Path:
    return data_folder() / "autosaves"


def autosaves() -> list[Path]:
    """Newest first."""
    return sorted(
        autosave_folder().glob("*.gridplay"), key=lambda p: p.stat().st_mtime, reverse=True
    )
