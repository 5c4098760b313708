"""Every benchmark in one table: `python -m tests.benchmarks [PART ...]`."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.measure import row

# Each part's module and its arguments.
USUAL = {
    "tabular": ["tabular"],
    "defaults": ["defaults"],
    "textbook": ["textbook"],
    "compare": ["compare"],
    "gallery": ["gallery"],
    "scaling": ["scaling"],
    "solver": ["solver"],
    "sweeps": ["sweeps"],
    "files": ["files"],
    "reading": ["reading"],
    "own": ["own"],
    "marking": ["marking"],
    "launch": ["launch"],
    "commands": ["commands"],
    "window": ["window"],
    "deep": ["deep"],
    "dqn": ["dqn", "car-defaults"],
}
LONG = {
    "worlds": ["tabular", "worlds"],
    "grid": ["grid"],
    "pacing": ["pacing"],
    "dqn-all": ["dqn"],
    "sb3": ["dqn", "car"],
    "soak": ["window", "soak"],
}


def succeeds(module, *arguments):
    """A process for each, so that none inherits another's memory, imports or display."""
    command = [sys.executable, "-m", f"tests.benchmarks.{module}", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 0


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    choices = f"{', '.join(USUAL)}; and only when named, as they are long: {', '.join(LONG)}"
    parser.add_argument("parts", nargs="*", metavar="PART", help=choices)
    parts, names, failed = USUAL | LONG, parser.parse_args().parts or USUAL, []
    if unknown := set(names) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}; choose from {choices}")
    for name in names:
        print(f"\n== {name} ==", flush=True)
        began = time.perf_counter()
        if not succeeds(*parts[name]):
            failed.append(name)
        row(f"({name} took)", f"{time.perf_counter() - began:.0f} s")
    if failed:
        sys.exit(f"These parts failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
