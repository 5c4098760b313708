"""Some seeds of one arm, trained and measured."""

import copy
import functools
import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gridplay.agents import gauges
from gridplay.agents.base import Score
from gridplay.agents.gauges import Dial, Gauged
from gridplay.agents.history import History
from gridplay.agents.loop import starting_at
from gridplay.agents.many_runs import play_runs, runs_of
from gridplay.agents.tabular import TabularAgent
from gridplay.arrays import Array
from gridplay.compiled import is_plain_python
from gridplay.errors import Diverged
from gridplay.settings import Settings
from gridplay.settings.fields import OF_THE_WORLD, replaced
from gridplay.settings.own import files_of
from gridplay.solving.finite_model import optimal_q
from gridplay.training.agents import make_agent
from gridplay.training.curves import sample_points
from gridplay.training.exact import estimates_of, true_values
from gridplay.training.measures import ACTION, MEASURES, Measure, action_of
from gridplay.training.scoring import bounded_score
from gridplay.training.slices import slice_sizes
from gridplay.worlds.bandit import Bandit
from gridplay.worlds.base import World
from gridplay.worlds.catalog import make_world

# Hears what share of a trial is done. It may raise, to stop the trial.
Report = Callable[[float], None]


class Plan(NamedTuple):
    measure: Measure = MEASURES["return"]
    steps: int = sys.maxsize  # in a run, if the measure goes by step
    points: int = 200  # on the curve, at most

    def length(self, settings: Settings) -> int:
        return self.steps if self.measure.by == "step" else settings.episodes

    def ends(self, settings: Settings) -> Array:
        return sample_points(self.length(settings), self.length(settings), self.points)


class Moments(NamedTuple):
    """What a mean and its interval need of some seeds' numbers, however many seeds there are."""

    seeds: int
    mean: Array
    squares: Array  # the sum of the squared distances from that mean

    @classmethod
    def of(cls, rows: Any) -> "Moments":
        rows = np.asarray(rows, float)
        apart = rows - (mean := rows.mean(axis=0))
        return cls(len(rows), mean, np.einsum("i...,i...->...", apart, apart))


class Trial(NamedTuple):
    """Each point of a curve covers the episodes or steps since the previous one of `ends`."""

    measure: Measure
    ends: Array
    parts: dict[str, Moments]  # named as in `ArmResult`
    cut_off: int = 0


def run_trial(settings: Settings, report: Report, plan: Plan | None = None) -> Trial | None:
    """Train as a `Run` does, without its checkpoints. None if the learning diverged."""
    plan = plan or Plan()
    agent, history = make_agent(world_for(settings), settings), History()
    length, sizes = plan.length(settings), slice_sizes(settings)
    dial = Dial.empty(1, plan.ends(settings))
    world = _put_gauge_on(agent, plan, dial)
    try:
        while history.episodes < length and history.steps < plan.steps:
            report((history.steps if plan.measure.by == "step" else history.episodes) / length)
            if not world.steps_to_change(history.steps):
                settings = world.settings_after_change(settings)
                agent.configure(world_for(settings), settings)
                world = _put_gauge_on(agent, plan, dial)
            left = min(plan.steps - history.steps, world.steps_to_change(history.steps))
            agent.advance(min(next(sizes), left), length, history)
    except Diverged:
        return None
    scored = plan.measure.name == "return"
    score = bounded_score(agent, settings.score_episodes) if scored else None
    return _trial(plan, dial, history.returns[None], history.lengths[None], score)


def can_run_together(settings: Settings, plan: Plan) -> bool:
    """Whether its seeds differ only in their random stream, and need nothing but the loop."""
    world = world_for(settings)
    drawn = settings["initial_spread"] or (world.drawn_by_seed and not isinstance(world, Bandit))
    plain = settings.uses_network or files_of(settings) or is_plain_python(world.rules)
    return not (drawn or plain or world.changes_at or plan.measure.name == "return")


def run_together(settings: Settings, report: Report, plan: Plan, count: int) -> Trial:
    """The same as `count` trials from this seed on, in one loop."""
    agent = TabularAgent(world_for(settings), settings)
    seeds, dial = (
        range(settings.seed, settings.seed + count),
        Dial.empty(count, plan.ends(settings)),
    )
    world, clocks = _put_gauge_on(agent, plan, dial), np.zeros((count, len(dial.clock)), np.int64)
    clocks[:, gauges.RUN] = range(count)
    by_seed = [(dial.clock, clocks)]
    if isinstance(world, Bandit):
        by_seed.append((world.means, np.array([world.means_for(seed) for seed in seeds])))
    record = 1 if plan.measure.by == "step" else count, plan.length(settings)
    runs = runs_of(agent, seeds, by_seed, record, plan.steps)
    place, rules = starting_at(agent.state), agent.world.rules
    sizes = slice_sizes(settings, first=50_000)
    while runs.finished[0] < count:
        report(runs.finished[0] / count)
        steps, limit = next(sizes), settings.step_limit
        place = play_runs(world.rules, rules, agent.actor, place, steps, limit, runs, agent.rng)
    return _trial(plan, dial, runs.returns, runs.lengths, None)


def _put_gauge_on(agent: Any, plan: Plan, dial: Dial) -> World:
    """Give the agent its world with the measure's gauge on it, and hand back the bare one."""
    world, name = agent.world, plan.measure.name
    gauge: Any
    if name in ("return", "steps"):  # which the history has
        return world
    if name == "error":
        gauge = gauges.Error(dial, estimates_of(agent), true_values(agent))
    elif name == "optimal":
        merits = world.means if isinstance(world, Bandit) else optimal_q(world)
        gauge = gauges.Optimal(dial, np.ascontiguousarray(merits))
    elif name.startswith(ACTION):
        gauge = gauges.FirstMove(dial, action_of(name, world))
    else:
        gauge = gauges.Rewards(dial)
    agent.world = copy.copy(world)
    agent.world.rules = Gauged(world.rules, gauge)
    return world


def _trial(plan: Plan, dial: Dial, returns: Array, lengths: Array, score: Score | None) -> Trial:
    """`returns` and `lengths` have a row for each run."""
    name, ends = plan.measure.name, dial.ends[:-1]
    widths = np.diff(ends, prepend=0)
    tenth = -max(1, ends[-1] // 10)

    def means(values: Array) -> Array:
        return np.add.reduceat(values, ends - widths, axis=1, dtype=np.float64) / widths

    parts: dict[str, Any] = {}
    if name in ("return", "steps"):
        parts["lengths"] = means(lengths)
        parts["mean_return"] = returns[:, tenth:].mean(axis=1, dtype=np.float64)
        curve = means(returns) if name == "return" else parts["lengths"]
        final = (returns if name == "return" else lengths)[:, tenth:].mean(axis=1, dtype=np.float64)
    else:
        curve = dial.sums[:, :-1]
        if name == "cumulative":
            curve = curve.cumsum(axis=1)
        elif name != "error" and widths[0] > 1:
            curve = curve / widths
        late = ends > ends[-1] + (-1 if name == "cumulative" else tenth)
        final = np.average(curve[:, late], axis=1, weights=widths[late])
    parts |= {
        "curve": curve,
        "final": final,
        "average": np.einsum("ij,j", curve, widths / ends[-1]),
    }
    if score:
        parts |= {"greedy_return": [score.mean_return], "greedy_steps": [score.mean_steps]}
    moments = {name: Moments.of(rows) for name, rows in parts.items()}
    return Trial(plan.measure, ends, moments, score.cut_off if score else 0)


def steps_in_a_run(trial: Trial | None, settings: Settings) -> int:
    """From a trial that measured steps, to two digits."""
    steps = trial.parts["average"].mean * settings.episodes if trial else settings.episodes
    return int(round(float(steps), 1 - math.floor(math.log10(steps))))


_SHAPING = (*OF_THE_WORLD, "gamma", "agent")


@functools.lru_cache(maxsize=20)
def _shared_world(*values: Any) -> World:
    return make_world(replaced(Settings(), dict(zip(_SHAPING, values, strict=True))))


def world_for(settings: Settings) -> World:
    """Reading a map takes longer than a short run, and gives the same world for every seed."""
    if settings.source:
        return _shared_world(*(settings[name] for name in _SHAPING))
    return make_world(settings)
