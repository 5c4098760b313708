"""Choosing, making and editing a file of the user's own code."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from gridplay.app.dialogs.files import choose_file
from gridplay.app.dialogs.frame import choice_dialog
from gridplay.app.kit.widgets import Option
from gridplay.app.model import Model
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.folders import ASSETS
from gridplay.session.workbench import Workbench

TEMPLATES = {
    "my_agent.py": ("Choose and update", "for a Q-table"),
    "my_network.py": ("A network", "for the DQN"),
    "my_class.py": ("An Agent class", "for anything else"),
}
# Never the system's own way to open a .py file, which may be to run it.
EDITORS = {"win32": ["notepad"], "darwin": ["open", "-t"]}
_DEFINES_AN_AGENT = re.compile(rb"^(def +(choose|update|network)|class +Agent)\b", re.MULTILINE)
PYTHON = {".py": "Python"}


def holds_an_agent(path: Path) -> bool:
    """Told without running it. Any other Python file is taken for a world."""
    with path.open("rb") as file:
        return bool(_DEFINES_AN_AGENT.search(file.read(1 << 20)))


def use(model: Model, path: Path) -> None:
    model.link.send(Workbench.use, path.absolute())
    _show_code(model, path)


def _show_code(model: Model, path: Path) -> None:
    model.code_file, model.tuning = path.absolute(), True
    model.preferences.remember(path.absolute())
    if model.screen not in ("play", "train") and not (model.lesson and model.screen == "solve"):
        model.show("train")


def ask_for_file(model: Model) -> None:
    choose_file(model, "Run your own Python file", PYTHON, partial(use, model))


def new_from_template(model: Model) -> None:
    names = list(TEMPLATES)

    def write(name: str, path: Path) -> None:
        if path.exists():
            raise GridplayError(f"{path.name} is already there, and was kept; pick another name.")
        with atomic_write(path) as file:
            file.write((ASSETS / "templates" / name).read_bytes())
        use(model, path)
        edit(model, path)

    def pick(index: int | None) -> None:
        if index is not None:
            name = names[index]
            choose_file(model, "Save your new file", PYTHON, partial(write, name), name, adds=True)

    options = [
        Option(index, title, "Start from this.", use)
        for index, (title, use) in enumerate(TEMPLATES.values())
    ]
    text = "A short file that already runs. Each time that you save it, gridplay takes it in."
    model.dialog = choice_dialog("New from template", text, options, pick)


def start_homework(model: Model, assignment: Path) -> None:
    """A file that is already there is the student's work so far."""
    from gridplay.teaching.assignments import read_assignment

    name, starter = next(iter(read_assignment(assignment).starters.items()))

    def begin(path: Path) -> None:
        if not path.exists():
            with atomic_write(path) as file:
                file.write(starter)
        model.link.send(Workbench.do_homework, assignment, path.absolute())
        _show_code(model, path)
        edit(model, path)

    choose_file(model, "Your work: a new file, or one to run again", PYTHON, begin, name, adds=True)


def edit(model: Model, path: Path) -> None:
    named = os.environ.get("GRIDPLAY_EDITOR")
    editor = [named] if named else EDITORS.get(sys.platform, ["xdg-open"])
    try:
        subprocess.Popen([*editor, str(path.absolute())], stdin=subprocess.DEVNULL)
    except OSError:
        model.say(f"No editor would start; open {path} in your own.")
