"""Turning a lesson's pages sets the window up; the window's set-up can become a page."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gridplay.app.lesson_progress import (
    LessonProgress,
    comparison_facts,
    race_facts,
    run_facts,
    sweep_facts,
)
from gridplay.app.model import Model
from gridplay.app.racing import varying
from gridplay.app.sweeping import Sweeping
from gridplay.app.views.stages import Stage
from gridplay.session.contests import Contests
from gridplay.session.messages import Snapshot
from gridplay.session.session import Session
from gridplay.session.sweep_messages import SweepWish
from gridplay.settings import FIELDS, differences
from gridplay.teaching.gallery import Exhibit
from gridplay.teaching.lesson_checks import Facts
from gridplay.teaching.lesson_setup import Setup
from gridplay.teaching.lessons import Lesson, add_page, read_lesson
from gridplay.training.adjust import adjusted


def begin_lesson(model: Model, path: Path) -> None:
    lesson, model.lesson = read_lesson(path), None
    turn_to(model, lesson, 0)


def open_exhibit(model: Model, exhibit: Exhibit) -> None:
    """Turn straight to a figure's page, and make the figure."""
    model.lesson = None
    turn_to(model, exhibit.lesson, exhibit.number)
    if exhibit.page.setup.compare:
        model.comparing.start()


def turn(model: Model, by: int) -> None:
    if model.lesson:
        lesson, number = model.lesson.lesson, model.lesson.number + by
        if number >= len(lesson.pages):
            end_lesson(model)
        elif number >= 0:
            turn_to(model, lesson, number)


def reveal(model: Model) -> None:
    if model.lesson and model.lesson.done:
        model.lesson.revealed = True
    elif model.lesson:
        model.say("There is no answer yet; it comes from doing the page's task.")


def end_lesson(model: Model) -> None:
    model.lesson, model.presenting = None, False
    model.link.send(Session.set_running, False)
    model.show("lessons")


def turn_to(model: Model, lesson: Lesson, number: int) -> None:
    setup, changes = lesson.pages[number].setup, _changes_to_carry_on(model, lesson, number)
    model.link.send(Session.set_running, False)
    model.link.send(Contests.stop_comparing)
    if model.screen == "race":
        model.start_race(None)
        model.show("train")
    if changes is None:
        model.link.start(setup.settings, quietly=True)
    elif changes:
        episode = model.snapshot.episodes if model.snapshot else 0
        if not episode:  # what the page does not name stays, even where defaults would follow
            drift = differences(model.settings, adjusted(model.settings, changes, 0))
            changes = {name: model.settings[name] for name in drift} | changes
        model.link.change(changes, adjusted(model.settings, changes, episode))
    model.lesson = LessonProgress(lesson, number, "waiting" if setup.trained else "ready")
    model.toast = None
    _arrange(model, setup)


def _changes_to_carry_on(model: Model, lesson: Lesson, number: int) -> dict[str, Any] | None:
    """What this page and any skipped ones set in the present run; None if it needs a new run."""
    now, setup = model.lesson, lesson.pages[number].setup
    if not now or now.number >= number or now.page.setup.run != setup.run:
        return None
    if model.settings.world != setup.settings.world:  # Undo has brought another run back
        return None
    passed = lesson.pages[now.number + 1 : number + 1]
    return {name: value for page in passed for name, value in page.setup.changes.items()}


def _arrange(model: Model, setup: Setup) -> None:
    model.teaching = False
    if setup.screen == "play":
        model.steer(setup.steer)
    elif setup.race:
        model.start_race(varying(*setup.race))
    else:
        model.show(setup.screen)
    if setup.solve:
        wish = SweepWish(setup.solve, figure=setup.sweeps, patience=setup.improve_after)
        model.sweeping = Sweeping(wish, setup.probe)
        model.ask(sweeping=model.sweeping.wish)
        if model.lesson and setup.sweeps:  # a figure needs the whole stage
            model.lesson.begun = True
    model.set_speed(setup.speed)
    model.set_layer(setup.view)
    model.ask(measure=setup.chart, probe=setup.probe, window=None, stages=setup.stages)
    model.comparing.follow(model.settings)
    if setup.compare:
        model.comparing.set_up(model.settings, setup.compare)


def follow_lesson(model: Model) -> None:
    """Move the page on by the latest snapshot, once that reflects every command sent."""
    progress, snapshot = model.lesson, model.snapshot
    if not (progress and snapshot and model.link.settled):
        return
    if progress.stage == "ready":
        # Not while scoring, so that the page quotes the headline's score.
        if (snapshot.game or not snapshot.scoring) and model.stage == Stage.WHOLE:
            progress.check(_facts(model, progress.page.setup, snapshot))
        progress.begun |= model.screen == "compare" and model.comparing.started
        # A student who has committed to a guess is told at once. A class waits for its teacher.
        committed = progress.guess is not None or not progress.page.choices
        progress.revealed |= progress.done and committed and not model.presenting
    elif progress.stage == "waiting" and not snapshot.finished:
        progress.stage = "training"
        model.set_speed("max")
        model.set_running(True)
    elif not snapshot.running:
        progress.stage = "ready"
        _arrange(model, progress.page.setup)


def _facts(model: Model, setup: Setup, snapshot: Snapshot) -> Facts:
    facts, comparing = run_facts(snapshot), model.comparing
    if setup.solve:
        facts |= sweep_facts(snapshot.sweeps, setup.probe)
    if setup.race:
        facts |= race_facts(snapshot.race)
    if setup.compare:
        # The worker keeps the results of the last comparison, which may be another page's.
        own = comparing.shown and comparing.varies_as(setup.compare)
        own &= comparing.figure.measure == setup.compare.measure
        facts |= {name: comparing.base[name] for name in FIELDS}
        facts |= comparison_facts(snapshot.comparison, comparing.plotted if own else None)
    return facts


def save_page(model: Model, path: Path) -> None:
    figure = model.comparing.figure if model.screen == "compare" else None
    setup = Setup(
        settings=model.panel_settings,
        screen="train" if model.screen in ("lessons", "race") else model.screen,
        steer=model.control,
        view=model.look.layer,
        speed=model.speed,
        chart=("steps" if figure.lengths else "return") if figure else model.request.measure,
        trained=bool(model.screen == "play" and model.snapshot and model.snapshot.finished),
        compare=figure,
        stages=model.request.stages,
    )
    if model.screen == "solve":
        wish = model.sweeping.wish
        setup = replace(setup, solve=wish.method, sweeps=wish.figure, improve_after=wish.patience)
    add_page(path, setup)
    model.say(f"Added a page to {path}. Write its words in any text editor.")
