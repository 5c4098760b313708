import json
import shlex

import pytest

from gridplay.cli import main


class Terminal:
    """Runs command lines in this process, in an empty folder."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, line, status=0):
        got = main(shlex.split(line))
        self.out, self.err = self.capsys.readouterr()
        assert got == status, self.err
        return self.out

    def json(self, line, status=0):
        return json.loads(self.run(f"{line} --json", status), parse_constant=pytest.fail)

    def refuses(self, line):
        """Gives the one sentence."""
        self.run(line, 2)
        assert self.err.count("\n") == 1 and self.err.rstrip().endswith((".", "?")), self.err
        return self.err


@pytest.fixture
def gridplay(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Terminal(capsys)
