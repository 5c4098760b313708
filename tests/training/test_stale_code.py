import os
import shutil
import subprocess
import sys

from gridplay.folders import PACKAGE

RULE = "from gridplay.compiled import rule\n@rule\ndef reward():\n    return {}\n"
KERNEL = """
from gridplay.compiled import kernel
from gridplay.worlds.edited import reward
@kernel
def total():
    return 10 * reward()
"""


def test_an_edit_to_a_rule_in_another_file_never_runs_stale(tmp_path):
    copy, cache = tmp_path / "gridplay", tmp_path / "cache"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "agents" / "caller.py").write_text(KERNEL)

    def total_with(reward):
        (copy / "worlds" / "edited.py").write_text(RULE.format(reward))
        program = "from gridplay.agents.caller import total; print(total())"
        environment = os.environ | {"GRIDPLAY_CACHE": str(cache), "NUMBA_DEBUG_CACHE": "1"}
        command = [sys.executable, "-B", "-c", program]
        printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        return int(printed.split()[-1]), "data loaded" in printed

    assert total_with(1) == (10, False)
    assert total_with(1) == (10, True)
    assert total_with(2) == (20, False)
