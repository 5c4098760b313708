"""The state behind the window, and the commands that change it."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gridplay.agents.base import Agent
from gridplay.compiled import without_waiting
from gridplay.declare import MOST_EPISODES
from gridplay.errors import GridplayError
from gridplay.session.autosave import Autosave
from gridplay.session.contests import Contests
from gridplay.session.game import Game
from gridplay.session.jobs import Jobs
from gridplay.session.messages import Busy, Message, Notice, Request, Shown
from gridplay.session.pacing import Pacer
from gridplay.session.scenes import Rewinder, plan_of
from gridplay.session.undo import Entry, UndoHistory
from gridplay.settings import FIELDS, Settings, changed, differences
from gridplay.settings.fields import discards_learning
from gridplay.settings.showing import Control, Speed
from gridplay.training.adjust import adjusted, followed
from gridplay.training.checkpoints import Checkpoint
from gridplay.training.run import Run
from gridplay.training.scoring import fresh_score
from gridplay.worlds.base import State
from gridplay.worlds.catalog import make_world
from gridplay.worlds.env_source import ask_for

POLL_SECONDS = 0.02


class Session:
    def __init__(self, settings: Settings, tell: Callable[[Message], None]) -> None:
        self.tell = tell
        self.jobs, self.request = Jobs(), Request()
        self.contests = Contests(self)
        self.game: Game | None = None
        self.history = UndoHistory()
        self._rng = np.random.default_rng()
        self.speed: Speed = "fast"
        self._show(Autosave(self.new_run(settings)))

    def new_run(self, settings: Settings) -> Run:
        cold = settings.uses_network and "torch" not in sys.modules
        if cold:
            self.tell(Busy("Loading PyTorch…"))
        run = Run(settings)
        if cold or not settings.uses_network:
            with without_waiting():  # so that it compiles before anybody presses Run
                run.agent.warm_up()
        return run

    def _show(self, autosave: Autosave) -> None:
        self.run, self.autosave = autosave.run, autosave
        self.pacer = Pacer(self.run, self.speed)
        self.rewinder, self.origin = Rewinder(), ""
        self.viewing: Checkpoint | None = None
        self.still: Shown | None = None  # a greedy path, shown in place of the training
        self._more = self.run.settings.episodes
        self._renew_game()

    def switch_to(self, autosave: Autosave) -> Autosave:
        """Show another run. Gives the one that was left, which is autosaved."""
        old = self.autosave
        self.pause()  # which calls off its scout
        self._show(autosave)
        self.jobs.follow("", old.flush(), lambda _: None)
        return old

    def adopt(self, autosave: Autosave, why: str = "") -> None:
        """The same, so that Undo brings the present run back."""
        old = self.switch_to(autosave)
        if old.run.has_work or autosave.run.by_hand:
            self.history.add(old)
        else:
            self.history.drop_redos()
        if why and old.run.has_work:
            self.tell(Notice(why, undoable=True))

    @property
    def agent(self) -> Agent:
        """The agent on screen: the run's own, or a checkpoint's."""
        return self.rewinder.agent_at(self.viewing) if self.viewing else self.run.agent

    def show_plan(self, start: State | None = None) -> None:
        if start and not self.agent.world.allows(start):
            return
        self.pause()
        after = f"after {self.viewing.episode:,} episodes" if self.viewing else "with learning off"
        self.still = plan_of(self.agent, f"{self.run.settings.score_name} play {after}", start)

    # Settings

    def start(self, settings: Settings, quietly: bool = False) -> None:
        self.adopt(Autosave(self.new_run(settings)), "" if quietly else "Started afresh.")

    def allow(self, name: str) -> None:
        """The user has opened this world, so its code may run. A run may be waiting for it."""
        waiting = self.run.world.absent
        ask_for(name)
        if waiting and not self.run.world.absent:
            self.run.agent.configure(self.run.world, self.run.settings)
            self.run.touch()
            self.show_plan()

    def take_new_code(self, settings: Settings, why: str) -> bool:
        """Carry the run on with the user's code as it now is. False if it has to start anew."""
        if not (self.run.has_work and self.run.take_new_code(settings, why)):
            return False
        self.pacer.forget_shown()
        self.rewinder = Rewinder()
        self._renew_game()
        return True

    def autosave_now(self) -> None:
        self.autosave.flush().result()

    def change(self, values: Mapping[str, Any], same_stroke: bool = False) -> None:
        old = self.run.settings
        new = changed(old, values)
        painted = new.source != old.source
        resized = (
            painted and make_world(new).map_rows(()).shape != self.run.world.map_rows(()).shape
        )
        blank = not (painted or self.run.has_work)  # so even defaults that are fixed can follow
        if resized or discards_learning(old, followed(old, values) if blank else new):
            fresh = Autosave(self.new_run(adjusted(self.run.as_begun, values, 0)))
            if resized:  # the map is work, even before any training
                fresh.run.by_hand = 1
                fresh.run.touch()
            self.adopt(fresh, "Started afresh.")
            return
        if painted and not same_stroke:
            self.history.add(old.source)
        self._adjust(values)
        if "episodes" in values:
            self.pacer.set(self.speed, self.pacer.running)

    def _adjust(self, values: Mapping[str, Any]) -> None:
        old = self.run.settings
        changes = differences(old, adjusted(old, values, self.run.history.episodes))
        self._apply(changed(old, {n: v for n, v in changes.items() if FIELDS[n].about.live}))
        if "episodes" in changes:
            self._more = self.run.settings.episodes

    def _apply(self, settings: Settings) -> None:
        """Change the run, and take off the screen whatever came of the old settings."""
        if settings == self.run.settings:
            return
        world = self.run.world
        self.run.change(settings)
        self.pacer.forget_shown()
        if self.viewing or self.run.world is not world:
            self.viewing = self.still = None
            self._renew_game()

    def reset(self) -> None:
        if race := self.contests.race_shown:
            self.contests.race_again(race)
        else:
            self.start(self.run.as_begun)

    def undo(self) -> None:
        self._go_back(self.history.undos, self.history.redos, "undo")

    def redo(self) -> None:
        self._go_back(self.history.redos, self.history.undos, "redo")

    def _go_back(self, entries: list[Entry], opposite: list[Entry], verb: str) -> None:
        entry = entries.pop() if entries else None
        if entry is None:
            self.tell(Notice(f"There is nothing to {verb}."))
        elif isinstance(entry, str):
            opposite.append(self.run.settings.source)
            self._adjust({"source": entry})
        else:
            opposite.append(self.switch_to(entry))
            self.show_plan()
            self.tell(Notice(f"Brought back the run at episode {self.run.history.episodes:,}."))

    def look(self, request: Request) -> None:
        self.request = request
        if request.inside is None:  # even behind a checkpoint, it is to cost training nothing
            self.run.agent.look_inside((), None, None, None)

    # Training

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        self.pacer.set(speed, self.pacer.running)
        if race := self.contests.race:
            race.set(speed, race.running)

    def pause(self) -> None:
        self.pacer.set(self.speed, False)

    def set_running(self, running: bool) -> None:
        """At Step speed, running is one step. A finished run trains on for as long again."""
        if self.contests.racing:
            self.contests.set_race_running(running)
            return
        if running:
            self.viewing = self.still = self.game = None
            if self.run.finished:
                self._extend()
            if self.speed == "step":
                self.pacer.step_for(self.request)
        self.pacer.set(self.speed, running)

    def explore_again(self) -> None:
        if self.run.finished:
            self.run.explore_again()

    def _extend(self) -> None:
        episodes = min(self.run.history.episodes + self._more, MOST_EPISODES)
        if episodes <= self.run.history.episodes:
            raise GridplayError(f"A run ends at {MOST_EPISODES:,} episodes; reset it to go on.")
        self.run.change(changed(self.run.settings, {"episodes": episodes}))

    def place(self, state: State) -> None:
        """A piece was dragged, or a start was picked."""
        if not self.agent.world.allows(state):
            return
        if self.game:
            self.game.restart(state)
            return
        if not self.viewing:
            self.run.agent.place(state)
        self.pacer.forget_shown()
        if self.run.has_work and not self.pacer.running:
            self.show_plan(state)

    # Checkpoints

    def rewind(self, episode: int | None) -> None:
        if race := self.contests.race_shown:
            race.rewind(episode)
            return
        self.pause()
        self.viewing = next((c for c in self.run.checkpoints if c.episode == episode), None)
        self.show_plan()
        self._renew_game()

    def restore(self, episode: int) -> None:
        """Go back to a checkpoint, to keep it or to train on from it."""
        checkpoint = next((c for c in self.run.checkpoints if c.episode == episode), None)
        if checkpoint:
            autosave = Autosave(self.run.from_checkpoint(checkpoint))
            autosave.run.touch()
            self.adopt(autosave, f"Went back to episode {episode:,}.")
            self.show_plan()

    def restore_best(self) -> None:
        if better := self.run.better_checkpoint(fresh_score(self.run.agent)):
            self.restore(better[0].episode)
        else:
            self.tell(Notice("No checkpoint is clearly better than the agent as it is now."))

    # Play

    def play(self, control: Control | None, learning: bool = False) -> None:
        old, self.game = self.game, None
        if control:
            self.pause()
            self.viewing = None if learning else self.viewing
            self.game = Game(self.run, self.agent, control, learning, self._rng)
            if old and not old.episode.over and self.game.world.allows(old.episode.state):
                self.game.restart(old.episode.state)

    def _renew_game(self) -> None:
        if self.game:
            control, learning, self.game = self.game.control, self.game.learning, None
            self.play(control, learning)

    def act(self, action: int) -> None:
        if self.game and action < len(self.game.world.actions):
            self.game.act(action)

    def hold(self, action: int | None) -> None:
        if self.game and self.game.world.real_time:
            self.game.hold(action)

    def demonstrate(self) -> None:
        if self.game:
            self.game.demonstrate()

    def new_game(self, same_start: bool) -> None:
        if self.game:
            self.game.restart(self.game.episode.start if same_start else None)

    # Time

    @property
    def idle_for(self) -> float | None:
        """How long the worker may sleep if no command comes; None is for ever."""
        polling, race = self.jobs or self.contests.comparing, self.contests.race_shown
        waits = [
            self.pacer.idle_for,
            race.idle_for if race else None,
            self.game.idle_for if self.game else None,
            POLL_SECONDS if polling else None,
            0.2 if self.autosave.pending else None,
        ]
        return min((wait for wait in waits if wait is not None), default=None)

    def tick(self) -> bool:
        """Do what is due, and say whether the screen has changed."""
        changes = [self.jobs.finish_one(), self.autosave.tick(), self._train()]
        changes += [self.contests.tick(), bool(self.game and self.game.tick())]
        return any(changes)

    def _train(self) -> bool:
        try:
            return self.pacer.tick()
        except GridplayError:
            self.pause()
            raise
