"""The rule that no work is lost, for a user who may do anything: a run that leaves is on disk."""

import json
import time
import zipfile

from gridplay.files.preferences import autosave_folder
from gridplay.files.runs.run_file import INDEX, read_run
from gridplay.settings.fields import discards_learning


class Ledger:
    def __init__(self, folder):
        self.folders, self.last, self.checked = (folder, autosave_folder()), None, 0
        self.contents = {}

    def note(self, snapshot):
        """Hear what is on screen. If that is another run, the last one must be saved."""
        if snapshot is None or snapshot.race:
            return
        last, self.last = self.last, snapshot
        if last and (
            snapshot.steps < last.steps or discards_learning(last.settings, snapshot.settings)
        ):
            self.require(last)

    def require(self, snapshot, seconds=60):
        if not snapshot.steps:
            return
        settings, deadline = snapshot.settings, time.monotonic() + seconds
        run = settings.world, settings.agent, settings.seed
        self.checked += 1
        while not any(self._holds(path, run, snapshot.steps) for path in self.files()):
            assert time.monotonic() < deadline, f"{snapshot.steps} steps of {run} are lost"
            time.sleep(0.01)

    def _holds(self, path, run, steps):
        try:
            if (key := (path, path.stat().st_mtime_ns)) not in self.contents:
                with zipfile.ZipFile(path) as archive:
                    index = json.loads(archive.read(INDEX))
                whose = tuple(index["settings"][name] for name in ("world", "agent", "seed"))
                self.contents[key] = whose, index["history"]["steps"]
        except (OSError, zipfile.BadZipFile):  # just replaced, or cut short on purpose
            return False
        return self.contents[key][0] == run and self.contents[key][1] >= steps

    def files(self):
        return [path for folder in self.folders for path in folder.rglob("*.gridplay")]

    def close(self):
        """After the window has closed, its last run is saved too, and every autosave opens."""
        self.require(self.last)
        for path in autosave_folder().glob("*.gridplay"):
            read_run(path)
