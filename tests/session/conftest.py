import time

import pytest

from gridplay.session import autosave
from gridplay.session.contests import Contests
from gridplay.session.documents import Documents
from gridplay.session.messages import Command, Notice, Snapshot
from gridplay.session.session import Session
from gridplay.session.worker import Worker
from gridplay.worlds.catalog import settings_for


class Window:
    """A worker in this process, given the commands that a window would send."""

    def __init__(self, world="maze", **asked):
        self.messages = []
        self.worker = Worker(settings_for(world, asked), self.messages.append)
        self.session = self.worker.session

    @property
    def run(self):
        return self.session.run

    def send(self, name, *arguments):
        method = next(getattr(o, name) for o in (Documents, Session, Contests) if hasattr(o, name))
        self.worker.obey(Command(self.worker.heard + 1, method, arguments))

    def do(self, name, *arguments):
        self.send(name, *arguments)
        self.settle()

    def train(self, episodes):
        self.run.advance(10**9, self.run.history.episodes + episodes)

    def settle(self):
        while self.session.jobs:
            self.session.jobs.wait()
            self.worker.tick()

    def rest(self):
        """Leave it alone for as long as an autosave takes."""
        self.settle()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(autosave, "SECONDS_AFTER_CHANGE", -1)
            while self.session.autosave.pending:
                self.worker.tick()
                autosave.WRITER.submit(int).result()

    def snapshot(self):
        """The screen, once everything on it has been worked out."""
        while True:
            snapshot = self.worker.reporter.snapshot(0)
            if not self.worker.reporter.waiting:
                return snapshot
            time.sleep(0.02)

    @property
    def problems(self):
        return [m.text for m in self.messages if isinstance(m, Notice) and m.problem]

    @property
    def last_word(self):
        return next(m for m in reversed(self.messages) if not isinstance(m, Snapshot))


@pytest.fixture
def open_window():
    return Window
