"""The commands that open and save files. The slow part of each runs in the background."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from gridplay.errors import GridplayError
from gridplay.files.opening import Ambiguous, Opened, open_run
from gridplay.files.preferences import autosave_title, is_autosave
from gridplay.files.runs.records import write_history_csv
from gridplay.files.saving import save_as
from gridplay.session.autosave import WRITER, Autosave, Copy
from gridplay.session.messages import Assumed, Busy, Conflict, Leaving, Notice, Readings
from gridplay.session.scenes import movie_of
from gridplay.session.session import Session
from gridplay.training.run import Run
from gridplay.training.scoring import bounded_score

READING_EPISODES = 300
SAVING = "Saving"


class Documents:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.progress: float | None = None
        self._doubt: tuple[Path, list[Callable[[], Opened]]] | None = None

    def open_file(self, path: Path, quietly: bool = False) -> None:
        copy = Copy.of(path).used_now()  # before reading, in case it is replaced meanwhile

        def read() -> Opened | list[tuple[str, float, Callable[[], Opened]]]:
            try:
                opened = open_run(path, progress=lambda share: setattr(self, "progress", share))
                return _scored(opened)
            except Ambiguous as doubt:
                if not doubt.readings:
                    raise
                return [
                    (
                        reading.label,
                        bounded_score(reading.open().run.agent, READING_EPISODES).mean_return,
                        reading.open,
                    )
                    for reading in doubt.readings
                ]
            finally:
                self.progress = None

        def then(result: Opened | list[tuple[str, float, Callable[[], Opened]]]) -> None:
            if isinstance(result, Opened):
                self._take(path, result, quietly, copy)
            else:
                self._doubt = path, [opener for _, _, opener in result]
                self.session.tell(Readings(path.name, [option[:2] for option in result]))

        self.session.jobs.start(f"Opening {path.name}", read, then)

    def choose_reading(self, index: int | None) -> None:
        doubt, self._doubt = self._doubt, None
        if doubt and index is not None:
            path, openers = doubt
            self.session.jobs.start(
                f"Opening {path.name}",
                lambda: _scored(openers[index]()),
                lambda o: self._take(path, o),
            )

    def _confirm(self, path: Path, opened: Opened) -> None:
        openers: list[Callable[[], Opened]] = [lambda: Opened(opened.run, opened.how)]
        rows = []
        for assumption in opened.assumed:
            numbered = {words: len(openers) + i for i, words in enumerate(assumption.answers)}
            rows.append((assumption.label, assumption.chosen, numbered))
            openers += assumption.answers.values()
        self._doubt, score = (path, openers), opened.run.scores[-1][1]
        self.session.tell(Assumed(path.name, opened.summary, opened.doubt, score, rows))

    def _take(
        self, path: Path, opened: Opened, quietly: bool = False, copy: Copy | None = None
    ) -> None:
        if opened.assumed:
            self._confirm(path, opened)
            return
        undoable = self.session.run.has_work
        name = autosave_title(path) if is_autosave(path) else path.name
        self.session.adopt(
            Autosave(opened.run, copy if path.suffix.lower() == ".gridplay" else None)
        )
        self.session.show_plan()
        self.session.origin = f"{name}: {opened.how}"
        if not quietly:
            self.session.tell(Notice(f"Opened {name}.", undoable=undoable, file=path, opened=True))

    def save(self, path: Path, checkpoint: int | None = None, replace: bool = False) -> None:
        """Save the run, or the run as it was at a checkpoint. `replace` answers a `Conflict`."""
        session, run = self.session, self.session.run
        if checkpoint is not None:
            kept = next((c for c in run.checkpoints if c.episode == checkpoint), None)
            if kept is None:
                raise GridplayError("That checkpoint has been thinned out; pick another.")
            self._export(path, run.from_checkpoint(kept), save_as)
        elif path.suffix.lower() != ".gridplay":
            self._export(path, run.copy(), save_as)
        else:

            def then(saved: bool) -> None:
                session.tell(Notice(f"Saved {path}", file=path) if saved else Conflict(path))

            session.jobs.follow(
                f"{SAVING} {path.name}", session.autosave.save_to(path, replace), then
            )

    def keep_everything(self) -> list[tuple[Autosave, BaseException]]:
        """Put every run on disk, the present one last. Gives those that could not be."""
        session = self.session
        session.jobs.wait(SAVING)
        runs = [*(old for old in session.history.runs if old.unsaved), session.autosave]
        return [(run, error) for run in runs if (error := run.flush().exception())]

    def prepare_to_quit(self) -> None:
        session, problem = self.session, ""
        session.pacer.set(session.pacer.speed, False)
        session.contests.show_race(False)
        session.tell(Busy("Saving…"))
        if failures := self.keep_everything():
            autosave, error = failures[-1]
            problem = str(error)
            if autosave is not session.autosave:  # show it, so that it is the one that gets saved
                session.history.forget(autosave)
                session.adopt(autosave)
            session.rewind(None)
        session.tell(Leaving(problem))

    def save_history(self, path: Path) -> None:
        self._export(path, self.session.run.copy(), write_history_csv)

    def _export(self, path: Path, run: Run, write: Callable[[Run, Path], str | None]) -> None:
        def told(sentence: str | None) -> None:
            self.session.tell(Notice(sentence or f"Saved {path}"))

        self.session.jobs.follow(f"{SAVING} {path.name}", WRITER.submit(write, run, path), told)

    def film(self, path: Path, of: Literal["learning", "episode"]) -> None:
        run = self.session.run.copy()
        self.session.jobs.start("Filming", lambda: movie_of(run, path, of), self.session.tell)


def _scored(opened: Opened) -> Opened:
    opened.run.ensure_scored()
    return opened
