"""Turning a lesson's pages sets the window up; the window's set-up can become a page."""

from pathlib import Path

from gridplay.app.lesson_progress import LessonProgress
from gridplay.app.model import Model
from gridplay.files.atomic import atomic_write
from gridplay.files.lesson_setup import Setup, page_text
from gridplay.files.lessons import Lesson, read_lesson


def begin_lesson(model: Model, path: Path) -> None:
    lesson, model.lesson = read_lesson(path), None
    turn_to(model, lesson, 0)


def turn(model: Model, by: int) -> None:
    if model.lesson:
        lesson, number = model.lesson.lesson, model.lesson.number + by
        if number >= len(lesson.pages):
            end_lesson(model)
        elif number >= 0:
            turn_to(model, lesson, number)


def end_lesson(model: Model) -> None:
    model.lesson = None
    model.show("lessons")


def turn_to(model: Model, lesson: Lesson, number: int) -> None:
    setup, before = lesson.pages[number].setup, model.lesson
    carries_on = before and before.number < number and before.page.setup.run == setup.run
    if not carries_on:
        model.link.start(setup.settings, quietly=True)
    elif setup.changes:
        model.link.change(setup.changes, setup.settings)
    model.lesson, model.toast = LessonProgress(lesson, number, preparing=setup.trained), None
    trained = carries_on and model.snapshot and model.snapshot.finished
    if setup.trained and not trained:
        model.set_speed("max")
        model.set_running(True)
    else:
        _arrange(model, model.lesson)


def follow_lesson(model: Model) -> None:
    """Check the page against the latest snapshot."""
    progress, snapshot = model.lesson, model.snapshot
    if progress and snapshot and model.link.settled:
        if not progress.preparing:
            progress.check(snapshot, model.screen == "compare" and model.comparing.shown)
        elif not snapshot.running:
            _arrange(model, progress)


def _arrange(model: Model, progress: LessonProgress) -> None:
    setup, progress.preparing = progress.page.setup, False
    model.teaching = False
    model.steer(setup.steer) if setup.screen == "play" else model.show(setup.screen)
    model.set_speed(setup.speed)
    model.set_layer(setup.view)
    model.ask(measure=setup.chart, probe=None, window=None)
    comparing = model.comparing
    comparing.follow(model.settings)
    if setup.compare:
        comparing.set_up(setup.settings, *setup.compare, setup.seeds)
        comparing.steps = setup.chart == "steps"


def save_page(model: Model, path: Path) -> None:
    """Add the present set-up as the last page of a lesson, which need not exist yet."""
    comparing = model.comparing if model.screen == "compare" else None
    setup = Setup(
        settings=comparing.base if comparing else model.settings,
        screen="train" if model.screen == "lessons" else model.screen,
        steer=model.control,
        view=model.look.layer,
        speed=model.speed,
        chart=model.request.measure,
        compare=(comparing.setting, comparing.values) if comparing else None,
        seeds=model.comparing.seeds,
    )
    if path.exists():
        read_lesson(path)  # so that a page is added only to what really is a lesson
    before = path.read_bytes() if path.exists() else f"title: {path.stem}\n".encode()
    with atomic_write(path) as file:
        file.write(before + b"\n" + page_text(setup).encode())
    model.say(f"Added a page to {path}. Write its words in any text editor.")
