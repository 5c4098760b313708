"""The state of the window, and the changes that controls make to it. Nothing here draws."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gridplay.agents.inside import Wish
from gridplay.app.comparing import CompareSetup
from gridplay.app.editor import Editor
from gridplay.app.lesson_progress import LessonProgress
from gridplay.app.link import Link
from gridplay.app.racing import LineUp, RaceSetup
from gridplay.app.sweeping import Sweeping
from gridplay.app.views.base import Look, WorldView
from gridplay.app.views.catalog import layers_of, view_of
from gridplay.app.views.stages import Stage
from gridplay.files.preferences import Preferences
from gridplay.session.contests import Contests
from gridplay.session.documents import Documents
from gridplay.session.jobs import Jobs
from gridplay.session.messages import Marked, Report, Request, Snapshot
from gridplay.session.session import Session
from gridplay.settings import Settings, changed
from gridplay.settings.showing import Control, Layer, Measure, Screen, Speed
from gridplay.training.adjust import adjusted, with_agent
from gridplay.training.checkpoints import same_world
from gridplay.training.diagnosis import UNFINISHED

Action = tuple[str, Callable[[], object]]
PATIENCE = 10  # seconds


@dataclass
class Toast:
    text: str
    problem: bool = False
    action: Action | None = None
    until: float = field(init=False)

    def __post_init__(self) -> None:
        reading = 3 + len(self.text) / 14
        self.until = time.monotonic() + reading + 8 * (self.problem or self.action is not None)


def _same_kind(old: Settings, new: Settings) -> bool:
    return (old.seed, old.learns) == (new.seed, new.learns)


class Model:
    def __init__(self, settings: Settings, preferences: Preferences) -> None:
        self.link, self.preferences = Link(settings), preferences
        self.screen: Screen = "train"
        self.speed: Speed = "fast"
        self.control: Control = "player"
        self.teaching = False  # whether the agent learns from the person's moves
        self.look, self.request = Look(), Request()
        self.presenting = self.full_screen = self.helping = self.quitting = False
        self.tuning = False  # whether the settings are on screen
        self._stage: tuple[object, Stage] = None, Stage.WHOLE  # a step, and how far it has got
        self.leaving_since: float | None = None
        self.zoom = 100  # per cent, as last drawn
        self.jobs = Jobs()
        self.chores: list[Iterator[None]] = []  # long drawing, done a little in each frame
        self.folds: set[str] = set()
        self.toast: Toast | None = None
        # Draws a dialog over the screen, and says whether it stays open.
        self.dialog: Callable[..., bool] | None = None
        self.comparing, self.editor = CompareSetup(settings), Editor()
        self.race: RaceSetup | None = None
        self.sweeping = Sweeping()
        self.lesson: LessonProgress | None = None
        self.code_file: Path | None = None  # the user's own, as last asked for
        self.report = Report("")
        self.marked: Marked | None = None
        self.dragged: int | None = None  # the piece under the mouse button
        self.held: list[int] = []  # the actions whose keys are down, in real-time play
        self._view: WorldView[Any] | None = None
        self._layers: dict[str, Layer] = {"play": "plain"}

    @property
    def settings(self) -> Settings:
        return self.link.settings

    @property
    def panel_settings(self) -> Settings:
        """The settings that the controls show: a comparison's, or the run's."""
        return self.comparing.base if self.screen == "compare" else self.settings

    @property
    def settings_afresh(self) -> Settings:
        """The same for a new run: without the restarts that sliders gave its schedules."""
        known = self.screen != "compare" and self.link.settled and self.snapshot
        return self.snapshot.as_begun if known and self.snapshot else self.panel_settings

    @property
    def snapshot(self) -> Snapshot | None:
        return self.link.snapshot

    @property
    def view(self) -> WorldView[Any]:
        """The view of the world in the latest snapshot."""
        settings = self.snapshot.scene.settings if self.snapshot else self.settings
        old = self._view and self._view.world.settings
        if not (self._view and old and same_world(old, settings) and _same_kind(old, settings)):
            self._view = view_of(settings)
            if not self.lesson and not (
                old and (old.world, old.learns) == (settings.world, settings.learns)
            ):
                self.ask(measure=self._view.measure)
                self.sweeping.start_again()
                self.sweeping.pinned = None
            self.look.door = self.dragged = None
            self.look_inside(followed=None)
        return self._view

    @property
    def measures(self) -> list[Measure]:
        """What the chart can show of this run."""
        settings = self.settings
        exact = settings.learns == "v" and self.view.world.solved_as == "table"
        more: dict[Measure, bool] = {"loss": settings.uses_network, "error": exact}
        return ["return", "steps", *(name for name, offered in more.items() if offered)]

    @property
    def stage(self) -> Stage:
        """How much of the step on screen has been revealed."""
        if not (self.request.stages and self.snapshot and self.snapshot.before):
            return Stage.WHOLE
        step, stage = self._stage
        return stage if step == self._step_key else Stage.CHOOSE

    def go_to_stage(self, stage: Stage) -> None:
        self._stage = self._step_key, stage

    @property
    def _step_key(self) -> object:
        return self.snapshot and (self.snapshot.steps, self.snapshot.settings)

    @property
    def reading(self) -> bool:
        """Whether the stage shows a page's words, as it does until the task is begun."""
        return bool(self.presenting and self.lesson and not self.lesson.begun)

    def say(self, text: str, problem: bool = False, action: Action | None = None) -> None:
        self.toast = Toast(text, problem, action)

    def hush(self) -> None:
        """Clear a message away from the chart, unless it reports a problem."""
        self.toast = self.toast if self.toast and self.toast.problem else None

    # The run

    def start(self, settings: Settings) -> None:
        self.link.start(settings)
        self.report = Report("")
        self.ask(probe=None, sweeps=None, window=None)

    def change(self, values: Mapping[str, Any]) -> None:
        old = self.panel_settings
        if values.get("agent") == old.agent and not (old.agent_file or old.network_file):
            return
        new = with_agent(old, values["agent"]) if "agent" in values else changed(old, values)
        if self.screen == "compare":
            self.comparing.base = new if "agent" in values else adjusted(old, values, 0)
            self.comparing.hold(values)
        elif "agent" in values:
            self.start(new)
        else:
            self.link.change(values, new)

    def set_map(self, source: str, same_stroke: bool = False) -> None:
        if source != self.settings.source:
            self.hush()  # its Undo would now take back the stroke
            values = {"source": source}
            self.link.change(values, changed(self.settings, values), same_stroke)

    def quit(self) -> None:
        """Quit once the worker says that every run is on disk, or if it has stopped answering."""
        now = time.monotonic()
        if self.snapshot is None or (self.leaving_since and now - self.leaving_since > PATIENCE):
            self.quitting = True
        elif not self.leaving_since:
            self.leaving_since = now
            self.link.send(Documents.prepare_to_quit)

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        self.link.send(Session.set_speed, speed)

    def set_running(self, running: bool) -> None:
        self.show("race" if self.screen == "race" else "train")
        self.hush()
        if self.lesson and self.lesson.stage == "ready":
            self.lesson.begun = True
        advice = self.snapshot.advice if self.snapshot and self.screen == "train" else ""
        if running and advice.startswith(UNFINISHED) and not self.lesson:
            self.link.send(Session.explore_again)
        self.link.send(Session.set_running, running)

    def start_race(self, line_up: LineUp | None, run: bool = False) -> None:
        """With no line-up, the race ends and the others are offered."""
        self.race = None  # so that one which is refused is not tried again
        lanes = line_up(self.settings_afresh) if line_up else []
        self.link.send(Contests.start_race, lanes)
        self.race = RaceSetup(line_up, self.settings) if line_up and lanes else None
        self.show("race")
        self.ask(lane=0)
        if run:
            self.set_speed("fast")
            self.set_running(True)

    # What is on screen

    def show(self, screen: Screen) -> None:
        if screen == self.screen:
            return
        if self.screen == "compare":
            self.link.send(Contests.stop_comparing)
        if "race" in (screen, self.screen):
            self.link.send(Contests.show_race, screen == "race")
        if screen == "solve":  # the agent's policy may be evaluated there, so it must hold still
            self.link.send(Session.set_running, False)
        self.presenting &= screen != "lessons"
        self.hush()
        self._layers[self.screen], self.screen, self.held = self.look.layer, screen, []
        self.set_layer(self._layers.get(screen, "values"))
        self.link.send(Session.play, self.control if screen == "play" else None, self.teaching)

    def steer(self, control: Control) -> None:
        self.control = control
        self.show("play")
        self.link.send(Session.play, control, self.teaching)

    def set_layer(self, layer: Layer) -> None:
        self.look.layer = layer
        inside = (self.request.inside or Wish()) if layer == "network" else None
        self.ask(answer=layer in ("answer", "check"), sweeps=None, inside=inside)

    def look_inside(self, **wishes: Any) -> None:
        """Change what the Network view shows, if it is open."""
        if self.request.inside:
            self.ask(inside=self.request.inside._replace(**wishes))

    def ask(self, **wishes: Any) -> None:
        """Change what the worker puts in its snapshots."""
        request = replace(self.request, **wishes)
        if request != self.request:
            self.request, self.look.probe = request, request.probe
            self.link.send(Session.look, request)

    def keep_consistent(self) -> None:
        """Drop choices that the present world or agent no longer offers."""
        if self.look.layer not in layers_of(self.settings):
            self.set_layer("values")
        self.ask(sweeping=self.sweeping.wish if self.screen == "solve" else None)
        if self.speed != "step":
            self.look_inside(phase=None)
        if self.request.measure not in self.measures:
            self.ask(measure="return")
        if self.link.settled and self.snapshot and self.snapshot.game:
            self.control = self.snapshot.game.control
        if self.link.settled and self.snapshot:
            self.comparing.follow(self.settings, self.snapshot.as_begun)
        if (
            self.screen == "race"
            and self.race
            and self.link.settled
            and self.race.base != self.settings
        ):
            self.start_race(self.race.line_up)  # in the new world, or with the new settings
        if self.screen == "compare" and (arms := self.comparing.out_of_date()):
            figure = self.comparing.figure
            self.link.send(Contests.compare, arms, figure.seeds, figure.measure, figure.steps)
        if self.screen == "compare" and self.link.settled and self.snapshot:
            self.comparing.receive(self.snapshot.comparison)

    def resend(self) -> None:
        """Tell a new worker what the window is showing."""
        self.quitting |= self.leaving_since is not None  # the old one ended as it was asked to
        self.link.send(Session.look, self.request)
        self.race = None
        self.link.send(Contests.show_race, self.screen == "race")
        self.link.send(Session.set_speed, self.speed)
        self.link.send(Session.play, self.control if self.screen == "play" else None, self.teaching)
