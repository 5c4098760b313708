"""Many short runs of one table in a single compiled loop, each just as its seed would give it.

Making an agent takes far longer than a thousand pulls of a bandit. So one agent is made, and
between runs its arrays and its random stream are written over with those of a new one.
"""

import ctypes
import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.agents.loop import EPISODES, STEPS, Place, Record, play_episodes, starting_at
from gridplay.agents.saved import random_state
from gridplay.agents.tabular import TabularAgent
from gridplay.arrays import Array, stream
from gridplay.compiled import kernel, rule
from gridplay.worlds.base import Rules

_play_episodes = play_episodes.function  # type: ignore[attr-defined]


class Runs(NamedTuple):
    arrays: tuple[Array, ...]  # as bytes
    beginnings: tuple[Array, ...]  # of each array: a row for each run, or one for all
    draws: int  # that a new table takes from its stream
    # Of each episode: a row for each run, or one that all write over.
    returns: Array
    lengths: Array
    counts: Array  # of the run under way, as in a `Record`
    finished: Array  # how many runs are
    total: int
    most_steps: int  # in a run


@rule
def begin(runs: Runs, run: int, rng: Generator) -> None:
    for i in range(len(runs.arrays)):
        array, beginnings = runs.arrays[i], runs.beginnings[i]
        beginning = beginnings[run % len(beginnings)]
        for byte in range(min(len(array), len(beginning))):
            array[byte] = beginning[byte]
    for _ in range(runs.draws):
        rng.random()


@kernel
def play_runs(
    rules: Rules,
    gauged: Rules,
    actor: Any,
    place: Place,
    steps: int,
    step_limit: int,
    runs: Runs,
    rng: Generator,
) -> Place:
    """Play one run after another, for `steps` steps or until all are finished."""
    counts = runs.counts
    while steps > 0 and runs.finished[0] < runs.total:
        row, taken = runs.finished[0] % len(runs.returns), counts[STEPS]
        if not taken:
            begin(runs, runs.finished[0], rng)
            place = starting_at(rules.start(rng))
        record, now = Record(runs.returns[row], runs.lengths[row], counts), runs.most_steps - taken
        place = _play_episodes(gauged, actor, place, min(steps, now), step_limit, record, rng)
        steps -= counts[STEPS] - taken
        if counts[EPISODES] == len(record.returns) or counts[STEPS] == runs.most_steps:
            actor.learner.end_episode()
            counts[0] = counts[1] = counts[2] = 0
            runs.finished[0] += 1
    return place


def runs_of(
    agent: TabularAgent,
    seeds: Sequence[int],
    by_seed: list[tuple[Array, Array]],
    record: tuple[int, int],
    most_steps: int,
) -> Runs:
    """`by_seed` are any other arrays that differ between runs, each with a row for each seed."""
    pairs = [
        *((array, array[None].copy()) for array in agent.live_knowledge().values()),
        (_state_of(agent.rng), np.array([_first_state(seed) for seed in seeds])),
        *by_seed,
    ]
    return Runs(
        arrays=tuple(array.reshape(-1).view(np.uint8) for array, _ in pairs),
        beginnings=tuple(rows.reshape(len(rows), -1).view(np.uint8) for _, rows in pairs),
        draws=agent.table.size * agent.drawn_at_first,
        returns=np.empty(record, np.float32),
        lengths=np.empty(record, np.int32),
        counts=np.zeros(3, np.int64),
        finished=np.zeros(1, np.int64),
        total=len(seeds),
        most_steps=most_steps,
    )


@functools.lru_cache(maxsize=10_000)  # every arm has the same seeds
def _first_state(seed: int) -> Array:
    return random_state(stream(seed, "training"))[:4]


def _state_of(rng: Generator) -> Array:
    """SFC64's own four words, which its C struct starts with. Writing to them reseeds it."""
    words = ctypes.cast(rng.bit_generator.ctypes.state, ctypes.POINTER(ctypes.c_uint64))
    return np.ctypeslib.as_array(words, (4,))
