"""Finds where in a run the agent learns, by training a twin of it ahead of time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridplay.agents.history import History
from gridplay.settings import Settings
from gridplay.solving.solver import best_return
from gridplay.training.agents import make_agent
from gridplay.training.curves import log_points
from gridplay.training.scoring import bounded_score
from gridplay.training.slices import slice_sizes
from gridplay.worlds.catalog import make_world

SHORTEST = 6  # episodes
# A rise within this ratio of episodes is a jump, as when a greedy path at last reaches the goal.
JUMP = 1.6


class Sample(NamedTuple):
    episode: int
    score: float
    goals: int


def learning_span(settings: Settings, stopped: Callable[[], bool] = bool) -> tuple[int, int] | None:
    """The episodes at 10% and 90% of the improvement. None if there is none, or if stopped."""
    world, history = make_world(settings), History()
    if settings.learns == "v" or world.changes_at:  # its score is flat, or rises twice
        return None
    agent, samples = make_agent(world, settings), list[Sample]()
    # Where every walk earns the same in the end, only the discount tells a good one.
    optimum = best_return(world) if world.returns_vary else None
    points, knee = (30, 20) if settings.uses_network else (70, 1)
    for episode in (0, *log_points(settings.episodes, points, knee).tolist()):
        sizes = slice_sizes(settings)
        while history.episodes < episode and not stopped():
            agent.advance(next(sizes), episode, history)
        if stopped():
            return None
        played = bounded_score(agent, settings.score_episodes, patience=0.2)
        score = played.mean_return if world.returns_vary else played.discounted_return
        samples.append(Sample(episode, score, history.goals))
        if optimum is not None and optimum - score <= 0.02 * (optimum - _floor(samples)):
            break
    return span_of(samples)


def _floor(samples: list[Sample]) -> float:
    """The score before learning. Standing still can beat random play without having learned."""
    return max(sample.score for sample in samples[:2] if not sample.goals)


def span_of(samples: list[Sample]) -> tuple[int, int] | None:
    episodes, scores, goals = np.array(samples).T
    floor = _floor(samples)
    if scores.max() <= floor:
        return None
    share = (scores - floor) / (scores.max() - floor)
    last = int(np.argmax(share >= 0.9))
    first = max(int(np.argmax(share > 0.1)) - 1, 0)
    if episodes[last] <= JUMP * episodes[first] and goals[last]:
        # What leads up to a jump is value flowing back, which begins with the first goal.
        first = min(first, max(int(np.argmax(goals > 0)) - 1, 0))
    return int(episodes[first]), int(max(episodes[last], episodes[first] + SHORTEST))
