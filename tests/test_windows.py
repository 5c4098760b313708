"""What differs on Windows: names, drives, files in use, and pipes."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from gridplay.app.dialogs.files import FileDialog
from gridplay.cli.output import table
from gridplay.cli.targets import check_target
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write, windows_objection
from gridplay.files.drives import drives

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
FORBIDDEN = ["what?.csv", "12:30.csv", "a|b.csv", "con.csv", "NUL", "com1 .x.csv", "a\tb.csv", "a."]


@pytest.mark.parametrize("name", FORBIDDEN)
def test_a_forbidden_name(name):
    assert windows_objection(name).startswith("Windows ")


@pytest.mark.parametrize("name", ["console.csv", "com10.csv", "my.con", "迷宫 (2).csv"])
def test_an_allowed_name(name):
    assert not windows_objection(name)


def test_the_dialog_stays_open_on_a_forbidden_name(tmp_path):
    saved = []
    dialog = FileDialog("Save", tmp_path, {".csv": ""}, saved.append, "run")
    assert not dialog._choose(tmp_path / "why?.csv")
    assert not saved and "does not allow ?" in dialog.message


@on_windows
@pytest.mark.parametrize("name", FORBIDDEN)
def test_nothing_is_written_under_a_forbidden_name(tmp_path, name):
    with pytest.raises(GridplayError, match="Windows"), atomic_write(tmp_path / name):
        pass
    assert not os.listdir(tmp_path)  # noqa: PTH208


@on_windows
def test_a_file_that_excel_holds_is_named_as_the_cause_and_kept(tmp_path):
    import _winapi

    path, share_reading = tmp_path / "marks.csv", 1
    path.write_bytes(b"old")
    both = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), both, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
    with pytest.raises(GridplayError, match="open in another program"):
        check_target(path, [".csv"])
    with pytest.raises(GridplayError, match="open in another program"), atomic_write(path) as file:
        file.write(b"new")
    _winapi.CloseHandle(handle)
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_a_file_that_is_held_for_a_moment_is_saved(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()]

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", held)
    with atomic_write(tmp_path / "run") as file:
        file.write(b"new")
    assert (tmp_path / "run").read_bytes() == b"new"


def test_drives_are_listed(monkeypatch):
    mounts = [SimpleNamespace(mountpoint=path) for path in ("/", "/proc", "/media/ann/STICK")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    if sys.platform == "win32":
        assert drives()[Path("C:\\")] == "Disk (C:)"
    else:
        assert drives() == {Path("/media/ann/STICK"): "STICK"}


PRINTS = (
    "from gridplay.cli import output; output.prepare_streams();"
    "output.say('ε-soft −13 ± 2 José 迷'); print('λ ≥ Q₁')"
)


def test_a_pipe_that_cannot_take_greek_has_it_spelled_out():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", PRINTS], env=environment)
    lines = printed.decode("cp1252").splitlines()
    assert lines == ["epsilon-soft -13 +/- 2 José \\u8ff7", "lambda >= Q1"]


def test_columns_line_up_once_spelled_out(monkeypatch):
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(encoding="cp1252"))
    assert table([["ε", "1 ± 2"], ["q", "3"]]) == "epsilon  1 +/- 2\n      q        3"


def test_output_into_a_file_keeps_every_letter(tmp_path):
    with (tmp_path / "out.txt").open("wb") as file:
        subprocess.run([sys.executable, "-c", PRINTS], stdout=file, check=True)
    assert (tmp_path / "out.txt").read_text("utf-8").startswith("ε-soft −13 ± 2 José 迷")
