"""What every agent offers, and what it tells about a step."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.agents.history import History
from gridplay.agents.inside import Inside, Wish
from gridplay.agents.loop import Place, Record
from gridplay.agents.saved import copied
from gridplay.arrays import Array, Arrays
from gridplay.learners.explain import Line
from gridplay.policies.base import best_action, chances_of
from gridplay.policies.greedy import Greedy
from gridplay.settings import Settings
from gridplay.worlds.base import Observation, State, World


@dataclass
class Decision:
    """An action, with what it was chosen from."""

    action: int
    q: Array  # in the world's reward units; −∞ where illegal
    chances: Array
    note: str = ""  # anything else that decided it, such as an action being held
    held: bool = False  # whether it repeats an exploratory action, and so was not drawn
    value: float | None = None  # a dueling network's V(s); each A(s, a) is q − value
    head_q: Array | None = None  # (heads, actions) for a bootstrapped network
    head: int | None = None  # the head being followed; None when the heads vote

    @classmethod
    def settled(cls, action: int, q: Array, note: str) -> "Decision":
        """One that was not drawn now."""
        return cls(action, q, np.eye(len(q))[action], note)

    @property
    def explored(self) -> bool:
        return bool(self.q[self.action] < self.q.max())


@dataclass
class Step:
    """Everything that the screen says about one step."""

    decision: Decision
    before: State
    after: State
    reward: float
    outcome: int
    episode: int  # from 0
    number: int  # within the episode, from 1
    total: float  # the episode's return so far
    update: list[Line] = field(default_factory=list)
    planned: Array | None = None  # the planning updates after it: rows of s, a and the change

    @classmethod
    def between(
        cls,
        before: State,
        after: Place,
        decision: Decision,
        episode: int = 0,
        update: Iterable[Line] = (),
    ) -> "Step":
        reward, outcome, total = float(after.reward), int(after.outcome), float(after.total)
        return cls(
            decision,
            before,
            after.state,
            reward,
            outcome,
            episode,
            after.steps,
            total,
            list(update),
        )


class Score(NamedTuple):
    """Means over some episodes. A checkpoint from gridplay 0.1 has only the first two."""

    mean_return: float
    success_rate: float
    mean_steps: float = 0.0
    discounted_return: float = 0.0
    standard_error: float = 0.0  # of the mean return
    discounted_error: float = 0.0
    episodes: int = 0
    cut_off: int = 0  # the step at which unfinished episodes were given up, if before the limit


class Tally:
    """Adds up scoring episodes a batch at a time, so that millions take no memory."""

    def __init__(self) -> None:
        self.episodes = self.goals = self.steps = 0
        self._sums = np.zeros(
            (2, 2)
        )  # of the returns and the discounted ones, and of their squares

    def add(self, record: Record, discounted: Array) -> None:
        count, goals, steps = record.counts.tolist()
        self.episodes, self.goals, self.steps = (
            self.episodes + count,
            self.goals + goals,
            self.steps + steps,
        )
        both = np.stack([record.returns[:count], discounted[:count]])
        self._sums += both.sum(1), (both**2).sum(1)

    def score(self, cut_off: int = 0) -> Score:
        count = self.episodes
        means, squares = self._sums / count
        (mean, discounted), errors = (
            means.tolist(),
            np.sqrt((squares - means**2).clip(0) / max(count - 1, 1)).tolist(),
        )
        return Score(
            mean,
            self.goals / count,
            self.steps / count,
            discounted,
            errors[0],
            errors[1],
            count,
            cut_off,
        )


class Agent(ABC):
    """A learner together with its own episodes in progress and its own random stream."""

    def __init__(self, world: World, settings: Settings) -> None:
        self.world, self.settings = world, settings

    def configure(self, world: World, settings: Settings) -> None:
        """Take live settings, or a repainted world of the same shape, in mid-run."""
        self.world, self.settings = world, settings

    @property
    @abstractmethod
    def state(self) -> State:
        """Where the episode that `step` shows has got to."""

    @abstractmethod
    def place(self, state: State) -> None:
        """Move that episode to another state."""

    @abstractmethod
    def advance(self, steps: int, until_episode: int, history: History) -> None:
        """Train for `steps` steps, or exactly until `history` holds `until_episode` episodes.

        However the steps are split over calls to this and to `step`, the result is the same.
        """

    @abstractmethod
    def step(self, until_episode: int, history: History) -> Step | None:
        """Train until the shown episode has moved one step; None if `until_episode` came first."""

    @abstractmethod
    def learn_from(self, step: Step) -> list[Line]:
        """Learn from a step that somebody else took, and explain the update."""

    @abstractmethod
    def q_values(self, observation: Observation) -> Array:
        """Q for each action, −∞ where illegal."""

    @abstractmethod
    def q_rows(self, rows: Array) -> Array:
        """Q for each of these table rows, shaped (rows, actions)."""

    def greedy_action(self, observation: Observation, rng: Generator) -> int:
        """What it does with exploration and learning off."""
        return best_action(self.q_values(observation), rng)

    def decide(self, observation: Observation, rng: Generator) -> Decision:
        """The same, with its reasons."""
        q = self.q_values(observation)
        return Decision(best_action(q, rng), q, chances_of(Greedy(), q))

    @abstractmethod
    def layers(self, rows: Array) -> Arrays:
        """More numbers for these rows: any of visits, epsilon, traces, disagreement, value."""

    def on_map(self, rows: Array, observations: Array | None) -> tuple[Array, Arrays]:
        """Q and the layers for the cells of `World.map_of`."""
        return self.q_rows(rows), self.layers(rows)

    def look_inside(
        self, state: State, step: Step | None, wish: Wish | None, axes: tuple[int, int] | None
    ) -> Inside | None:
        """What the Network view shows of a network. With no wish, it stops keeping watch."""
        return None

    def score(self, episodes: int, rng: Generator) -> Score:
        """Play greedy episodes with learning off."""
        return self.score_within(episodes, sys.maxsize, rng)

    @abstractmethod
    def score_within(self, episodes: int, steps: int, rng: Generator) -> Score:
        """The same in about `steps` steps at most, so perhaps on fewer or shorter episodes."""

    @abstractmethod
    def live_knowledge(self) -> Arrays:
        """What it has learned: enough to show it, score it and train on. Training changes it."""

    def knowledge(self) -> Arrays:
        return copied(self.live_knowledge())

    @abstractmethod
    def working_state(self) -> Arrays:
        """A copy of everything else that an exact resume needs, the random state included."""

    @abstractmethod
    def restore(self, knowledge: Arrays, working_state: Arrays | None = None) -> None:
        """Take back those copies. They may come from a damaged file, so they are checked."""

    @property
    def slowed_by(self) -> str:
        """Why training runs as plain Python, in a line; empty if it is compiled."""
        return ""

    @abstractmethod
    def warm_up(self) -> None:
        """Compile or load whatever training needs, changing nothing."""
