import errno
import os
import subprocess
import sys

import pytest

from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.saving import formats_for, save_as
from tests.files.making import TINY, trained

HALFWAY = """
import sys
from pathlib import Path
from gridplay.files.atomic import atomic_write
with atomic_write(Path(sys.argv[1])) as file:
    file.write(b"new" * 100_000)
    print("halfway", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def old(tmp_path):
    (tmp_path / "run").write_bytes(b"old")
    return tmp_path / "run"


def test_a_save_killed_halfway_leaves_the_old_file(old):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HALFWAY, old], **pipes) as saver:
        assert saver.stdout.readline().strip() == b"halfway"
        saver.kill()
    assert old.read_bytes() == b"old"


def test_a_disk_that_fills_up_leaves_the_old_file_in_every_form(old):
    resource = pytest.importorskip("resource")
    run, usual = trained("cliff", **TINY), resource.getrlimit(resource.RLIMIT_FSIZE)
    for form in formats_for(run):
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, usual[1]))
        try:
            with pytest.raises(GridplayError, match="has room"):
                save_as(run, old, form)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert old.read_bytes() == b"old"
        assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_noticed_only_on_flushing(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GridplayError, match="No space left"), atomic_write(old) as file:
        file.write(b"new")
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize("name", ["missing/run", ".", "run/inside"])
def test_a_place_that_cannot_be_written(old, name):
    with pytest.raises(GridplayError, match="choose"), atomic_write(old.parent / name):
        pass


@pytest.mark.skipif(os.name == "nt", reason="links need special rights on Windows")
def test_links_and_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)
