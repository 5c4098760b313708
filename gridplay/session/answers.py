"""The solver's answers for what is on screen, worked out once and off the worker's thread."""

from concurrent.futures import Future, wait
from typing import Any

from gridplay.agents.base import Score
from gridplay.errors import GridplayError
from gridplay.session.messages import Scene
from gridplay.settings.fields import OF_THE_WORLD
from gridplay.solving.answer import Answer
from gridplay.solving.solver import answer_for, best_return
from gridplay.threads import in_background
from gridplay.training.scoring import random_score
from gridplay.worlds.base import World

# A small world is solved this soon, so that its answer arrives with the scene that asked for it.
PATIENCE_SECONDS = 0.02


class Latest:
    """The result for the latest key. One computation runs at a time; stale keys are skipped."""

    def __init__(self) -> None:
        self._key: Any = None
        self._future: Future[Any] | None = None
        self.awaited = False

    def has(self, key: Any) -> bool:
        return bool(key == self._key)

    def get(self, key: Any, work: Any, patience: float = 0) -> Future[Any] | None:
        if self._future is None or (key != self._key and self._future.done()):
            self._key, self._future = key, in_background(work)
            wait([self._future], patience)
        self.awaited = key != self._key or not self._future.done()
        return None if self.awaited else self._future

    @property
    def arrived(self) -> bool:
        return self.awaited and self._future is not None and self._future.done()


def result_of(done: Future[Any] | None) -> Any:
    """Nothing, if a user's world is absent or fails. Playing or training on it says why."""
    return None if not done or isinstance(done.exception(), GridplayError) else done.result()


def _rules_of(world: World) -> list[Any]:
    return [world.settings[name] for name in (*OF_THE_WORLD, *["seed"] * world.drawn_by_seed)]


class Answers:
    def __init__(self) -> None:
        self._optimum, self._random, self._answer = Latest(), Latest(), Latest()

    @property
    def awaited(self) -> bool:
        return self._optimum.awaited or self._random.awaited or self._answer.awaited

    @property
    def arrived(self) -> bool:
        return self._optimum.arrived or self._random.arrived or self._answer.arrived

    def optimum(self, world: World) -> float | None:
        done = self._optimum.get(_rules_of(world), lambda: best_return(world))
        return done.result() if done else None

    def random_play(self, world: World) -> Score | None:
        done = self._random.get((_rules_of(world), world.absent), lambda: random_score(world))
        return result_of(done)

    def fill_in(self, scene: Scene, world: World, wanted: bool, sweeps: int | None) -> None:
        self._answer.awaited = False
        if not wanted:
            return
        settings, state = world.settings, scene.state
        key = (_rules_of(world), settings.gamma, settings.seed, scene.rows.tobytes(), sweeps)
        done = self._answer.get(key, lambda: answer_for(world, state, sweeps), PATIENCE_SECONDS)
        try:
            answer: Answer | None = done.result() if done else None
            scene.answer, scene.no_answer = answer, "" if done else "Solving…"
        except GridplayError as error:
            scene.no_answer = str(error)
