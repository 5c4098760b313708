"""Trials in a process of their own, for training that holds the GIL."""

import contextlib
import multiprocessing
import signal
from multiprocessing.connection import Connection
from pathlib import Path

from gridplay.errors import GridplayError
from gridplay.own.registry import asked, keep, read
from gridplay.settings import Settings
from gridplay.settings.own import files_of
from gridplay.threads import start_alone
from gridplay.training.compare_trials import Plan, Report, Trial, run_trial
from gridplay.training.slices import SLICE_SECONDS


class TrialProcess:
    """`run_trial` in another process, for training that holds the GIL. It starts on first use."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None

    def run_trial(self, settings: Settings, report: Report, plan: Plan) -> Trial | None:
        try:
            if self._process is None:
                self._start()
            codes = filter(None, map(asked, files_of(settings)))
            self._pipe.send((settings, plan, [(code.key, code.source) for code in codes]))
            message = 0.0
            while isinstance(message, float):
                report(message)
                if self._pipe.poll(SLICE_SECONDS):
                    message = self._pipe.recv()
        except (EOFError, OSError):
            raise GridplayError(
                "A training process died, perhaps for lack of memory; try fewer workers."
            ) from None
        if isinstance(message, GridplayError):
            raise message
        return message

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        process = context.Process(target=_serve, args=(other_end,), daemon=True)
        start_alone(process)
        other_end.close()
        self._process = process

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()


def _serve(pipe: Connection) -> None:
    # Ctrl+C reaches the whole process group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # If the parent is killed, the next report finds the pipe broken, which ends this process.
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            try:
                settings, plan, texts = pipe.recv()
                for key, source in texts:
                    keep(read(Path(key), source))
                pipe.send(run_trial(settings, pipe.send, plan))
            except GridplayError as error:
                pipe.send(error)
