"""A table playing with exploration and learning off."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.agents.base import Score, Tally
from gridplay.agents.loop import EPISODES, Record, play_episodes, starting_at
from gridplay.agents.table_actors import check_width, row_of, width_of
from gridplay.arrays import Array
from gridplay.learners.base import Transition
from gridplay.policies.base import Policy
from gridplay.settings import Settings
from gridplay.worlds.base import Rules, State, World

AT_ONCE = 10_000


class Scoring(NamedTuple):
    q: Array
    policy: Policy
    width: tuple[int, ...]
    gamma: float
    discounted: Array  # each episode's discounted return so far
    discounts: Array  # and the discount on its next reward
    episode: int

    def see(self, rules: Rules, state: State) -> int:
        return row_of(rules, state)

    def act(self, seen: int, rng: Generator) -> int:
        return self.policy.choose(self.q[seen], rng)

    def learn(self, step: Transition, rng: Generator) -> None:
        discount = self.discounts[self.episode]
        if discount > 1e-100:  # processors are slow on the tiniest numbers
            self.discounted[self.episode] += discount * step.reward
            self.discounts[self.episode] = discount * self.gamma

    def in_episode(self, episode: int) -> "Scoring":
        check_width(self.q, self.width)
        return Scoring(*self[:-1], episode)


def score_table(
    q: Array,
    policy: Policy,
    world: World,
    settings: Settings,
    episodes: int,
    steps: int,
    rng: Generator,
) -> Score:
    rules, limit, tally = world.rules, settings.step_limit, Tally()
    while tally.episodes < episodes and tally.steps < steps:
        count = min(episodes - tally.episodes, AT_ONCE)
        record, place = Record.empty(count), starting_at(rules.start(rng))
        actor = Scoring(q, policy, width_of(q), settings.gamma, np.zeros(count), np.ones(count), 0)
        place = play_episodes(
            rules, actor, place, min(steps - tally.steps, count * limit), limit, record, rng
        )
        if place.steps:  # dropping the episode under way would favour short ones
            last = record._replace(returns=record.returns[: record.counts[EPISODES] + 1])
            play_episodes(rules, actor, place, limit, limit, last, rng)
        tally.add(record, actor.discounted)
    return tally.score()
