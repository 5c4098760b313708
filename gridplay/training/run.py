"""A run: a world, an agent and what has happened so far. The caller steps it."""

import copy
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from gridplay.agents.base import Score, Step
from gridplay.agents.history import History
from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.learners.explain import Line
from gridplay.own.registry import title_of
from gridplay.settings import FIELDS, Settings, changed, differences
from gridplay.settings.fields import discards_learning
from gridplay.settings.own import FILES
from gridplay.settings.presets import SCHEDULED
from gridplay.training.adjust import exploring_again, followed
from gridplay.training.agents import make_agent, successor
from gridplay.training.checkpoints import Checkpoint, best_of, same_world, thinned, with_copy_of
from gridplay.training.curves import knee_of, log_points
from gridplay.training.exact import rms_error
from gridplay.training.scoring import bounded_score, clearly_better, fresh_score, random_score
from gridplay.worlds.catalog import make_world

CHECKPOINTS_PER_RUN, NETWORK_CHECKPOINTS = 40, 24
EARLY_PATIENCE = 0.2
MOST_SCORES = 2000
MOST_MARKS = 200
# What moving a slider or training on changes, and starting over takes back.
RESTARTED = {"episodes", *(name + part for name in SCHEDULED for part in ("_from", "_until"))}


class Mark(NamedTuple):
    """Something that was changed in mid-run."""

    episode: int
    text: str


class Run:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.world = make_world(settings)
        self.agent = make_agent(self.world, settings)
        self.history = History()
        self.scores: list[tuple[int, float]] = []  # (episode, greedy mean return)
        self.checkpoints: list[Checkpoint] = []
        self.marks: list[Mark] = []
        # The history that was left behind when this run went back to a checkpoint.
        self.former: History | None = None
        # What starting over changes: RESTARTED settings, and defaults for a world that has changed.
        self.begun_with: dict[str, Any] = {}
        # The scores up to this episode were taken before the world's rules last changed.
        self.rules_changed_at = -1
        self.by_hand = 0  # cells painted and moves taught
        self._edits = 0

    @property
    def revision(self) -> tuple[int, int]:
        """Changes whenever there is something new to save."""
        return self.history.steps, self._edits

    def touch(self) -> None:
        self._edits += 1

    @property
    def has_work(self) -> bool:
        """Whether anything has been learned, taught, opened or painted."""
        return bool(self.history.steps or self.scores or self.by_hand)

    @property
    def as_begun(self) -> Settings:
        """The settings for starting over: as now, with the first length and schedules."""
        return changed(self.settings, self.begun_with | {"walls_changed": False})

    @property
    def finished(self) -> bool:
        return self.history.episodes >= self.settings.episodes

    @property
    def best(self) -> Checkpoint | None:
        return best_of(self.checkpoints, self.settings)

    @property
    def comparable_scores(self) -> list[tuple[int, float]]:
        """The scores that were taken under the present rules."""
        same = {c.episode for c in self.checkpoints if same_world(c.settings, self.settings)}
        return [s for s in self.scores if s[0] > self.rules_changed_at or s[0] in same]

    def better_checkpoint(self, present: Score) -> tuple[Checkpoint, Score] | None:
        """The best checkpoint with its fresh score, if that beats the present and random play."""
        best = self.best
        if best is None or (best.steps == self.history.steps and not self.by_hand):
            return None
        agent = make_agent(self.world, self.settings)
        agent.restore(best.knowledge)
        score = fresh_score(agent)
        better = clearly_better(score, present) and clearly_better(score, random_score(self.world))
        return (best, score) if better else None

    def advance(
        self, steps: int, until_episode: int | None = None, stop: Callable[[], bool] = bool
    ) -> None:
        """Train for `steps` steps, which may end in mid-episode, or until an episode or the end.

        A few steps may hold many checkpoints, so `stop` is asked after each.
        """
        last_step = self.history.steps + steps
        last_episode = self.settings.episodes
        if until_episode is not None:
            last_episode = min(last_episode, until_episode)
        while self.history.steps < last_step and self.history.episodes < last_episode:
            due = self._next_checkpoint()
            steps = min(last_step - self.history.steps, self._steps_in_this_world())
            self.agent.advance(steps, min(due, last_episode), self.history)
            self._checkpoint_if(due)
            if stop():
                return

    def step(self) -> Step | None:
        """Train for one step and tell all about it. None once the run has finished."""
        step = None
        while step is None and not self.finished:
            due = self._next_checkpoint()
            self._steps_in_this_world()
            step = self.agent.step(due, self.history)
            self._checkpoint_if(due)
        return step

    def _steps_in_this_world(self) -> int:
        """How many are left before its walls change. If none are, they change now."""
        if not self.world.steps_to_change(self.history.steps):
            self.change(self.world.settings_after_change(self.settings))
        return self.world.steps_to_change(self.history.steps)

    def score(self, episodes: int | None = None, seed: int | None = None) -> Score:
        """The greedy score. Each call plays the same random stream, so scores compare fairly."""
        rng = stream(self.settings.seed if seed is None else seed, "scoring")
        return self.agent.score(episodes or self.settings.score_episodes, rng)

    def quick_score(self, patience: float = 1) -> Score:
        """The same, on fewer episodes where they are very long, so that nobody waits for it."""
        return bounded_score(self.agent, self.settings.score_episodes, patience=patience)

    def change(self, settings: Settings) -> None:
        """Take new live settings, and mark the change on the chart."""
        if discards_learning(self.settings, settings):
            raise GridplayError("That setting is fixed for a run; leave it out, or start afresh.")
        changes = differences(self.settings, settings)
        if not same_world(self.settings, settings) or "gamma" in changes:
            self.world = make_world(settings)
        if self.scores and not same_world(self.settings, settings):
            self.rules_changed_at = self.scores[-1][0]
        if self.history.episodes:
            lasting = {name: value for name, value in changes.items() if name not in RESTARTED}
            self.begun_with = differences(settings, followed(self.as_begun, lasting))
        if changes.keys() & FILES.values():
            self.agent = successor(self.agent, self.world, settings)
        self.agent.configure(self.world, settings)
        self.settings = settings
        self.by_hand += "source" in changes
        self.touch()
        self.checkpoints = thinned(self.checkpoints, settings)
        if self.history.steps and changes.keys() - RESTARTED:
            self._mark(next(_in_words(n, v) for n, v in changes.items() if n not in RESTARTED))

    def explore_again(self) -> None:
        """Lengthen the schedules of a run that ended too soon, until it is started over."""
        begun = self.as_begun
        self.change(changed(self.settings, exploring_again(self.settings)))
        self.begun_with = differences(self.settings, begun)

    def take_new_code(self, settings: Settings, why: str) -> bool:
        """Go on with a new version of the user's code, unless what was learned does not fit it."""
        try:
            self.agent = successor(self.agent, self.world, settings)
        except GridplayError:
            return False
        self.settings = settings
        self.touch()
        self._mark(why)
        return True

    def learn_from(self, step: Step) -> list[Line]:
        """Learn from a person's move."""
        self.by_hand += 1
        self.touch()
        return self.agent.learn_from(step)

    def ensure_scored(self) -> None:
        """Give a run that has no greedy score yet its first one, with a checkpoint."""
        if not self.scores:
            self._checkpoint_if(self.history.episodes)

    def copy(self) -> "Run":
        """The run as it stands, for another thread to read while this one trains on."""
        run = copy.copy(self)
        run.agent = make_agent(self.world, self.settings)
        run.agent.restore(self.agent.knowledge())
        run.history, run.scores = copy.copy(self.history), list(self.scores)
        return run

    def from_checkpoint(self, checkpoint: Checkpoint) -> "Run":
        """A new run that goes on from a checkpoint with the present settings."""
        walls = {"walls_changed": checkpoint.settings["walls_changed"]}
        run, episode = Run(changed(self.settings, walls)), checkpoint.episode
        run.agent.restore(checkpoint.knowledge)
        returns, lengths = self.history.returns[:episode], self.history.lengths[:episode]
        run.history.extend(returns, lengths, checkpoint.goals)
        run.history.steps = checkpoint.steps
        run.history.losses = [loss for loss in self.history.losses if loss[0] <= episode]
        run.scores = [score for score in self.scores if score[0] <= episode]
        run.checkpoints = [c for c in self.checkpoints if c.episode <= episode]
        run.marks = [mark for mark in self.marks if mark.episode <= episode]
        run.former, run.begun_with = self.history, dict(self.begun_with)
        run.rules_changed_at, run.by_hand = min(self.rules_changed_at, episode), self.by_hand
        return run

    def _mark(self, text: str) -> None:
        # Dragging a slider is many changes; only the last of them is worth a mark.
        episode, label = self.history.episodes, text.partition(":")[0]
        near = episode - self.settings.episodes // 20
        if self.marks and self.marks[-1].episode >= near and self.marks[-1].text.startswith(label):
            episode = self.marks.pop().episode
        self.marks = [*self.marks[1 - MOST_MARKS :], Mark(episode, text)]

    def _next_checkpoint(self) -> int:
        if not self.scores:  # briefly, so that the first step does not wait for it
            self._checkpoint_if(self.history.episodes, patience=0.02)
        settings = self.settings
        episode, planned = self.history.episodes, settings.episodes
        if every := settings.checkpoint_every:
            return min((episode // every + 1) * every, planned)
        return next(
            (due for due in _schedule(planned, settings.uses_network) if due > episode), planned
        )

    def _checkpoint_if(self, due: int, patience: float = 1) -> None:
        history = self.history
        if history.episodes < due:
            return
        # An agent that has only just begun plays long episodes, so its score is kept brief.
        early = not self.settings.checkpoint_every and 0 < due < self.settings.episodes / 20
        score = self.quick_score(patience * (EARLY_PATIENCE if early else 1))
        if len(self.scores) >= MOST_SCORES:
            del self.scores[1::2]
        self.scores.append((history.episodes, score.mean_return))
        if (error := rms_error(self.agent)) is not None:
            history.losses = [*history.losses[-MOST_SCORES:], (history.episodes, error)]
        if self.settings.checkpoint_memory:
            knowledge = self.agent.live_knowledge()
            new = Checkpoint(due, history.steps, history.goals, score, self.settings, knowledge)
            self.checkpoints = with_copy_of(new, self.checkpoints)


@functools.lru_cache(16)
def _schedule(planned: int, network: bool) -> list[int]:
    """The episodes to take checkpoints at: close together at first, where the agent changes."""
    if not network:
        return log_points(planned, CHECKPOINTS_PER_RUN, knee_of(planned)).tolist()
    # Scoring a network costs more than an episode does, so there are 10 or more between two.
    count = min(NETWORK_CHECKPOINTS, planned // 25 + 1)
    return log_points(planned, count, max(planned / 200, 60)).tolist()


def _in_words(name: str, value: object) -> str:
    if name == "source":
        return "Map painted"
    if name == "walls_changed":
        return "Walls changed"
    if name in FILES.values():
        return f"{name.removesuffix('_file').title()}: {title_of(str(value)) or 'built in'}"
    shown = f"{value:.3g}" if isinstance(value, float) else value
    return f"{FIELDS[name].about.label}: {shown}"
