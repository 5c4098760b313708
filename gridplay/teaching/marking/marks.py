"""Marking one submission, or a class on all cores."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gridplay.errors import GridplayError
from gridplay.pytorch import require_torch
from gridplay.teaching.assignments import Assignment
from gridplay.teaching.marking.job import try_tasks
from gridplay.teaching.marking.limited import Limits, on_all_cores, run_limited
from gridplay.teaching.marking.submissions import Submission, find_submissions
from gridplay.teaching.tasks import Task


class TaskMark(NamedTuple):
    title: str  # of its page
    points: float
    out_of: float
    passed: bool
    notes: list[str]  # each may run to a few lines


class Marks(NamedTuple):
    submission: Submission
    tasks: list[TaskMark]  # in the assignment's order
    problem: str = ""  # why no task could be tried

    @property
    def points(self) -> float:
        return round(sum(task.points for task in self.tasks), 2)

    @property
    def out_of(self) -> float:
        return round(sum(task.out_of for task in self.tasks), 2)


def mark_file(assignment: Assignment, path: Path, stop: threading.Event | None = None) -> Marks:
    """One student's work. It blocks until the marks are in, or `stop` is set."""
    submission, *others = find_submissions(path, assignment.wanted)
    if others:
        raise GridplayError(f"{path.name} holds several submissions; name one file.")
    return mark(assignment, submission, stop)


def mark(
    assignment: Assignment, submission: Submission, stop: threading.Event | None = None
) -> Marks:
    """A task that brings its process down loses its points, and the rest get a new process."""
    if any(b"import torch" in starter for starter in assignment.starters.values()):
        require_torch()  # or every student would lose the points for this computer's lack
    folder = PurePosixPath(submission.main).parent
    given = {str(folder / name): data for name, data in list(assignment.starters.items())[1:]}
    complete = replace(submission, files=given | submission.files)
    marked: list[TaskMark] = []
    stuck: set[str] = set()
    while waiting := assignment.tasks[len(marked) :]:
        tasks = [(task, _limits(assignment.limits, task, stuck)) for task in waiting]
        results, failure = run_limited(partial(try_tasks, tasks), complete, assignment.limits, stop)
        if not results:
            marked += [_mark(task, False, [failure] if marked else []) for task in waiting]
            return Marks(submission, marked, failure if waiting == assignment.tasks else "")
        marked += [_mark(task, *got) for task, got in zip(waiting, results[1:], strict=False)]
        if len(marked) < len(assignment.tasks):
            task = assignment.tasks[len(marked)]
            marked.append(_mark(task, False, [failure]))
            stuck |= {test.function for test in task.tests}
    return Marks(submission, marked)


def _mark(task: Task, passed: bool, notes: list[str]) -> TaskMark:
    return TaskMark(task.title, task.points if passed else 0.0, task.points, passed, notes)


def _limits(limits: Limits, task: Task, stuck: set[str]) -> Limits:
    """A function that was stopped once gets less time, so that one loop cannot hold up a class."""
    again = any(test.function in stuck for test in task.tests)
    return (
        limits._replace(seconds=min(limits.seconds, max(1, limits.seconds / 5)))
        if again
        else limits
    )


def mark_all(
    assignment: Assignment,
    submissions: Sequence[Submission],
    progress: Callable[[float], None] = lambda _share: None,
) -> list[Marks]:
    return on_all_cores(partial(mark, assignment), submissions, assignment.limits, progress)
