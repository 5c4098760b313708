"""Any Gymnasium environment with discrete actions, stepped through its own `reset` and `step`."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array, random_below
from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.worlds.base import CONTINUES, FAILED, GOAL, TIMED_OUT, Observation, State
from gridplay.worlds.binned import BinnedWorld, binned_row
from gridplay.worlds.env_episodes import Episodes, episodes_of
from gridplay.worlds.env_source import PREFIX, maker_of
from gridplay.worlds.env_spaces import Spaces, flat

NO_PATH = -1  # the steps of a state that was made up while the environment was absent


class Known(NamedTuple):
    """Spaces say nothing of what their numbers mean, so Gymnasium's own worlds are listed here."""

    actions: str = ""
    names: str = ""
    idle_action: int | None = None
    axes: tuple[int, int] = (0, 1)


KNOWN = {
    "Acrobot": Known("left,none,right", "cos θ1,sin θ1,cos θ2,sin θ2,spin 1,spin 2", 1, (4, 5)),
    "Blackjack": Known("stick,hit", "your sum,dealer's card,usable ace", None, (1, 0)),
    "CartPole": Known("left,right", "position,velocity,angle,spin", None, (2, 3)),
    "LunarLander": Known(
        "none,left,up,right", "x,y,x speed,y speed,angle,spin,left leg,right leg", 0
    ),
    "MountainCar": Known("left,none,right", "position,velocity", 1),
}


class EnvRules:
    """A state is its path's number and length, and then the observation."""

    plain_python = True

    def __init__(self, world: "EnvWorld") -> None:
        self.world = world

    def start(self, rng: Generator) -> State:
        seed, world = random_below(2**31, rng), self.world
        if world.absent:
            return seed, NO_PATH, *world.low.tolist()
        return seed, 0, *world.episodes.start(seed)

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        world, steps = self.world, int(state[1])
        path = world.episodes.find(int(state[0]), steps)
        if path is None:
            raise GridplayError(f"{world.title} cannot go back to that state; start again.")
        number, observation, reward, terminated, truncated, info = world.episodes.step(
            path, int(action), steps + 1 >= world.settings.step_limit
        )
        outcome = TIMED_OUT if truncated else CONTINUES
        if terminated:
            # Unless it says, an ending is good if it pays more than usual or ends a steady cost.
            usual = world.spaces.usual_reward
            good = info.get("is_success", reward > usual or reward == usual < 0)
            outcome = GOAL if good else FAILED
        return (number, steps + 1, *observation), reward, outcome

    def observe(self, state: State) -> Observation:
        return self.world.numbered(state[2]) if self.world.discrete else state[2:]

    def row(self, observation: Observation) -> int:
        if self.world.discrete:
            return int(observation[0])
        return binned_row(observation, self.world.axes)


class EnvWorld(BinnedWorld):
    resumable, endings = False, ("succeeded", "reached an end")
    why_unsolved = "it publishes no transition table P"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.title = settings.world.removeprefix(PREFIX)
        spaces = self.spaces = Spaces.read(settings["spaces"])
        self.rules, self.discrete = EnvRules(self), spaces.numbered
        self.actions = tuple(f"action {action}" for action in range(spaces.actions))
        self.names, self.has_goal = spaces.names, spaces.usual_reward <= 0
        known = KNOWN.get(self.title.split("-v")[0], Known())
        actions, names = known.actions.split(","), known.names.split(",")
        if known.actions and (len(actions), len(names)) == (spaces.actions, len(spaces.names)):
            self.actions, self.names = tuple(actions), names
            self.idle_action, self.usual_axes = known.idle_action, known.axes
        low, high = np.array(spaces.low), np.array(spaces.high)
        self.cut(low, high, spaces.bins(2 if self.discrete else settings["bins"]), spaces.whole)
        if self.discrete:
            self.shape = (round(high[0] - low[0]) + 1,)
            self.picture = 1, self.rows

    @property
    def traits(self) -> Traits:
        """Its spaces say little, so this assumes the worst of chance and of its bins."""
        return super().traits._replace(
            step=self.spaces.usual_reward,
            chance=0.5,
            blur=float(self.spaces.binned),
            numbers=0 if self.discrete else len(self.names),
            slow=True,
        )

    @functools.cached_property
    def episodes(self) -> Episodes:
        return episodes_of(maker_of(self.settings.world), self.settings["spaces"], self.title)

    @property
    def absent(self) -> str:
        try:
            _ = self.episodes
        except GridplayError as error:
            return str(error)
        return ""

    def numbered(self, value: float) -> Observation:
        number = value - self.spaces.low[0]
        if not (number == int(number) and 0 <= number < self.rows):
            raise GridplayError(
                f"The observation {value:g} is outside the observation_space of {self.title}, "
                f"which is {self.low[0]:g} to {self.high[0]:g}."
            )
        return (int(number),)

    def allows(self, state: State) -> bool:
        return bool(self.absent or self.episodes.find(int(state[0]), int(state[1])))

    def observations(self, rows: Array) -> Array:
        return rows[:, None] if self.discrete else super().observations(rows)

    def map_of(self, state: State, axes: tuple[int, int] | None = None) -> tuple[Array, Any]:
        if self.discrete:
            return np.arange(self.rows)[None], None
        return super().map_of(state, axes)

    def read(self, observation: Any) -> Observation:
        try:
            numbers = flat(observation)
        except (TypeError, ValueError, OverflowError):
            numbers = []
        checked = super().read(numbers)
        return self.numbered(checked[0]) if self.discrete else checked

    def render(self, state: State) -> Array | None:
        path = None if self.absent else self.episodes.find(int(state[0]), int(state[1]))
        try:
            return self.episodes.picture(path) if path and not self.remarks else None
        except GridplayError as error:  # training can go on without its picture
            self.remarks = (str(error),)
            return None


def usual_bins(spaces: Spaces) -> int:
    """As many as make a table of about 50,000 rows."""
    return max((n for n in range(2, 21) if math.prod(spaces.bins(n)) <= 50_000), default=2)
