"""On a computer without PyTorch, networks say why not, and everything else works."""

import importlib
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gridplay.errors import GridplayError
from gridplay.pytorch import load_torch, why_no_torch

COMMANDS = """
import sys
sys.modules["torch"] = None
from gridplay.cli import main
for line in sys.argv[1:]:
    print("status", main(line.split()), file=sys.stderr)
"""


def test_tables_work_and_networks_say_why_not(tmp_path):
    (tmp_path / "work.py").write_text("def network(inputs, actions): ...")
    tables = ["solve cliff", "homework dqn starter"]
    networks = ["train rooms --agent dqn", "play rooms --agent dqn", "mark dqn work.py"]
    shutil.copy(Path(__file__).parent / "files" / "format-2-network.gridplay", tmp_path)
    networks.append("evaluate format-2-network.gridplay")
    command = [sys.executable, "-c", COMMANDS, *tables, *networks]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    said = [line.partition(",")[0] for line in done.stderr.splitlines()]
    assert said == ["status 0"] * 2 + ["Networks need PyTorch", "status 2"] * 4


def test_an_intel_mac_is_not_told_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    assert "no longer made for Intel Macs" in why_no_torch()


def test_a_torch_that_will_not_load_is_reported(monkeypatch):
    def fail(_):
        raise OSError('Error loading "c10.dll"')

    monkeypatch.setattr(importlib, "import_module", fail)
    with pytest.raises(GridplayError, match="Networks need PyTorch"):
        load_torch()
