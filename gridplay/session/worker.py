"""The worker process: obey commands, train, and send a snapshot whenever the window wants one."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection

from gridplay.errors import GridplayError
from gridplay.files.log import log_error
from gridplay.session.documents import Documents
from gridplay.session.jobs import ending_signals
from gridplay.session.messages import Command, Cue, Message, Notice, Report
from gridplay.session.reporter import Reporter
from gridplay.session.session import POLL_SECONDS, Session
from gridplay.session.workbench import Workbench
from gridplay.settings import Settings

SNAPSHOT_SECONDS = 1 / 60
# Snapshots of a large map are spaced out, so that they take at most this share of the time.
SNAPSHOT_SHARE = 0.1
# Even at rest it looks up this often, for a signal or a file that somebody else has replaced.
LONGEST_SLEEP = 1.0


class Worker:
    def __init__(self, settings: Settings, tell: Callable[[Message], None]) -> None:
        self.tell = tell
        self.session = Session(settings, tell)
        self.documents, self.workbench = Documents(self.session), Workbench(self.session)
        self.reporter = Reporter(self.session, self.documents, self.workbench)
        self.heard = 0
        self._changed = self._wanted = True
        self._not_before = 0.0

    def obey(self, command: Command | Cue) -> None:
        if isinstance(command, Cue):
            self._wanted = True
            return
        self.heard, self._changed, self._not_before = command.number, True, 0.0
        owners = self.documents, self.workbench, self.session.contests
        owner = next((o for o in owners if command.method in vars(type(o)).values()), self.session)
        with self._reporting_errors():
            command.method(owner, *command.arguments)

    def tick(self) -> None:
        with self._reporting_errors():
            self._changed |= self.workbench.tick()
            moved = self.session.tick() or bool(self.session.jobs.label)
            self._changed |= moved or self.reporter.has_news
        began = time.monotonic()
        if self._changed and self._wanted and began >= self._not_before:
            self._changed = self._wanted = False
            self.tell(self.reporter.snapshot(self.heard))
            cost = time.monotonic() - began
            self._not_before = began + max(SNAPSHOT_SECONDS, min(cost / SNAPSHOT_SHARE, 0.25))

    @property
    def idle_for(self) -> float:
        waits = [
            LONGEST_SLEEP,
            self.session.idle_for,
            self.workbench.idle_for,
            POLL_SECONDS if self.reporter.waiting else None,
            max(self._not_before - time.monotonic(), 0) if self._changed and self._wanted else None,
        ]
        return min(wait for wait in waits if wait is not None)

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            with contextlib.redirect_stdout(self.workbench.printed):
                yield
        except (GridplayError, OSError) as error:
            self._changed = True
            own = self.workbench.is_about_code(error)
            self.tell(Report(str(error), good=False) if own else Notice(str(error), problem=True))

    def close(self) -> None:
        self.session.contests.stop_comparing()
        for _, error in self.documents.keep_everything():
            raise error


def serve(connection: Connection, settings: Settings) -> None:
    """Run until the window closes its end of the pipe, whether by choice or by dying."""
    stop = threading.Event()
    for number in ending_signals():
        signal.signal(number, lambda *_: stop.set())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the window's to handle
    sys.setswitchinterval(0.001)  # or the compiler's thread would keep each command waiting
    status, worker = 0, None
    try:
        worker = Worker(settings, connection.send)
        while not stop.is_set():
            if connection.poll(worker.idle_for):
                command = connection.recv()
                if command is Cue.QUIT:
                    break
                worker.obey(command)
                if connection.poll():
                    continue
            worker.tick()
    except (EOFError, ConnectionError):
        pass
    except Exception:
        status = 1
        log_error()
    finally:
        try:
            if worker:
                worker.close()
        except Exception:
            log_error()
        os._exit(status)  # without waiting for the compiler's thread
