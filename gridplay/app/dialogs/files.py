"""Choosing a file to open, or where to save one."""

# os.path is used where Path would raise on a name that a user can type, such as a very long one.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113, PTH122
import os
import stat
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import platformdirs
from pygame import FRect

from gridplay.app.dialogs.frame import cancelled, dialog_box
from gridplay.app.kit.layout import cut_bottom, cut_left, cut_right, cut_top
from gridplay.app.kit.text_field import TextField
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, dropdown, list_row
from gridplay.app.model import Model
from gridplay.files.atomic import windows_objection
from gridplay.files.drives import drives
from gridplay.files.preferences import autosave_title, autosaves

ROW = 27


class FileDialog:
    """With a `name` it saves, as one of `formats` (extension: label); without, it opens."""

    def __init__(
        self,
        title: str,
        folder: Path,
        formats: Mapping[str, str],
        accept: Callable[[Path], object],
        name: str = "",
        places: Sequence[Option] = (),
        adds: bool = False,
    ) -> None:
        self.title, self.formats, self.accept, self.places = title, formats, accept, places
        self.saving, self.adds = bool(name), adds
        self.format = next(iter(formats))
        self.field = TextField(name)
        self.message, self._warned = "", Path()
        self.folder, self.entries = folder, list[Option]()
        self._enter(folder)

    def _enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                listed = [(not e.is_dir(), e.name) for e in found if not _hidden(e)]
        except OSError as error:
            self.message = f"Cannot look in {folder.name or folder}: {error.strerror}."
            return
        self.folder, self.message = folder, ""
        self.entries = [
            Option(
                folder / name,
                name,
                "Choose this file." if is_file else "Go into this folder.",
                "" if is_file else "folder",
            )
            for is_file, name in sorted(listed, key=lambda entry: (entry[0], entry[1].casefold()))
            if not is_file or Path(name).suffix.lower() in self.formats
        ]

    def __call__(self, ui: Ui) -> bool:
        canvas, theme = ui.canvas, ui.canvas.theme
        inside = dialog_box(ui, self.title, 800, 520)
        buttons, typed = cut_bottom(inside, 32, 10), cut_bottom(inside, 36, 4)
        hint = "Type a name or a whole path." if self.saving else "Pick a file, or type its path."
        line = cut_bottom(inside, 22, 4)
        canvas.label(line, self.message or hint, 13, theme.warn if self.message else theme.muted)
        chosen = self._list(ui, "places", cut_left(inside, 270, 12), self.places)
        top = cut_top(inside, 30, 6)
        if button(ui, cut_left(top, 52, 10), "Up", "Go to the folder above."):
            self._enter(self.folder.parent)
        canvas.label(top, _tail(str(self.folder), 60))
        chosen = self._list(ui, f"folder {self.folder}", inside, self.entries) or chosen
        entered = self.field.draw(ui, typed)
        if self.saving and len(self.formats) > 1:
            options = [
                Option(suffix, f"{label} ({suffix})", f"Save as {suffix}.")
                for suffix, label in self.formats.items()
            ]
            dropdown(
                ui,
                cut_left(buttons, 380),
                "Format",
                options,
                self.format,
                self._set_format,
                "What kind of file to write.",
            )
        verb = "Open" if not self.saving else "Replace" if self._warned == self._typed() else "Save"
        entered |= button(
            ui, cut_right(buttons, 92, 8), verb, f"{verb} this file (Enter).", primary=True
        )
        if chosen and self.saving and not os.path.isdir(chosen):
            self._enter(chosen.parent)
            self.field.set(chosen.name)
        elif (chosen or (entered and self.field.text.strip())) and self._choose(
            chosen or self._typed()
        ):
            return False
        return not cancelled(ui, buttons)

    def _list(self, ui: Ui, name: str, rect: FRect, options: Sequence[Option]) -> Path | None:
        ui.canvas.box(rect, ui.canvas.theme.card, ui.canvas.theme.line)
        chosen, near = None, rect.inflate(0, 4 * ROW)
        with ui.scrolled(name, rect.inflate(0, -8), 6) as column:
            for option in options:
                row = cut_top(column, ROW)
                if row.colliderect(near) and list_row(ui, row.inflate(-6, 0).move(-3, 0), option):
                    chosen = option.value
        return chosen

    def _set_format(self, suffix: str) -> None:
        text, self.format = self.field.text, suffix
        stem, old = os.path.splitext(text)
        self.field.set((stem if old.lower() in self.formats else text) + suffix)

    def _typed(self) -> Path:
        path = self.folder / os.path.expanduser(self.field.text.strip().strip('"'))
        bare = self.saving and path.suffix.lower() not in self.formats and not os.path.isdir(path)
        return path.with_name(path.name + self.format) if bare else path

    def _choose(self, path: Path) -> bool:
        if os.path.isdir(path):
            self._enter(path.resolve())
            if path == self._typed():
                self.field.set("")
        elif not os.path.exists(path.parent if self.saving else path):
            self.message = f"There is no {_tail(str(path.parent if self.saving else path), 70)}."
        elif not os.path.exists(path) and (objection := windows_objection(path.name)):
            self.message = objection  # on any system, as a class's files travel between them
        elif self.saving and not self.adds and os.path.exists(path) and self._warned != path:
            self.message, self._warned = f"{path.name} already exists. Replace it?", path
        else:
            self.accept(path)
            return True
        return False


def _hidden(entry: os.DirEntry[str]) -> bool:
    marked = sys.platform == "win32" and (
        entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
    )
    return bool(marked) or entry.name.startswith(".")


def _tail(text: str, length: int) -> str:
    return text if len(text) <= length else "…" + text[-length:]


def choose_file(
    model: Model,
    title: str,
    formats: Mapping[str, str],
    accept: Callable[[Path], object],
    name: str = "",
    adds: bool = False,
) -> None:
    recent = [Path(text) for text in model.preferences.recent if os.path.isfile(text)]
    folders = {
        "Home": Path.home(),
        "Documents": platformdirs.user_documents_path(),
        "Desktop": platformdirs.user_desktop_path(),
        "Downloads": platformdirs.user_downloads_path(),
    }
    places = [
        Option(path, label, str(path), "place") for label, path in folders.items() if path.is_dir()
    ]
    places += [Option(path, label, str(path), "drive") for path, label in drives().items()]
    if not name:
        places += [Option(path, path.name, str(path), "recent") for path in recent]
        places += [
            Option(path, autosave_title(path), "A run that was never saved.", "unsaved")
            for path in autosaves()
        ]
    working = Path.cwd() if os.access(".", os.W_OK) else Path.home()
    folder = recent[0].parent if recent else working
    model.dialog = FileDialog(title, folder, formats, accept, name, places, adds)
