"""What the seeds of an arm add up to."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gridplay.arrays import Array
from gridplay.training.compare_trials import Moments, Trial
from gridplay.training.measures import MEASURES, Measure

CONFIDENCE = 0.95


@dataclass(frozen=True)
class ArmResult:
    """With no seeds the arrays are empty and the numbers NaN. One seed gives no band or margin.

    The curve is the measure's. Only the return's comparison has greedy scores and an optimum.
    """

    label: str
    seeds: int  # finished so far, without those that diverged
    episodes: Array  # or steps, if the measure goes by those
    mean: Array
    low: Array
    high: Array
    lengths: Array
    mean_return: float  # over the last tenth of training
    mean_return_margin: float
    greedy_return: float
    greedy_margin: float
    optimum: float | None
    gap: float | None  # how far the greedy return falls short of the optimum
    diverged: int = 0
    measure: Measure = MEASURES["return"]
    average: float = math.nan  # the measure's mean over the whole run
    average_margin: float = math.nan
    final: float = math.nan  # its mean over the last tenth, or a cumulative reward's last value
    final_margin: float = math.nan
    greedy_steps: float = math.nan
    cut_off: int = 0  # the step at which scoring episodes were given up, if any were


@functools.cache
def student_t(freedom: int) -> float:
    """How many standard errors a confidence interval reaches to each side."""
    # With t = √ν·tan θ, Student's density becomes cos^(ν−1) θ on a finite range, easily summed.
    edges = np.linspace(0, np.pi / 2, 4001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, edges[1:]))


def mean_and_margin(samples: Array) -> tuple[Array, Array]:
    """The mean down the first axis, and half the width of its confidence interval."""
    return pooled([Moments.of(samples)])


def pooled(groups: Sequence[Moments]) -> tuple[Array, Array]:
    """The same for the seeds of several groups together."""
    seeds, means, squares = map(np.array, zip(*groups, strict=True))
    count, mean = int(seeds.sum()), np.average(means, axis=0, weights=seeds)
    if count < 2:
        return mean, mean * np.nan
    spread = squares.sum(axis=0) + np.einsum("i,i...", seeds, (means - mean) ** 2)
    return mean, student_t(count - 1) * np.sqrt(spread / (count - 1) / count)


def summarise(
    label: str,
    outcomes: Sequence[Trial | None],
    optimum: float | None,
    measure: Measure = MEASURES["return"],
) -> ArmResult:
    trials = [trial for trial in outcomes if trial is not None]
    parts = trials[0].parts if trials else {}
    found = {name: pooled([trial.parts[name] for trial in trials]) for name in parts}
    ends = trials[0].ends if trials else np.empty(0)
    (mean, margin), (lengths, _) = (
        found.get(name, (ends * np.nan,) * 2) for name in ("curve", "lengths")
    )
    online, greedy, average, final, steps = (
        tuple(map(float, found.get(name, (math.nan,) * 2)))
        for name in ("mean_return", "greedy_return", "average", "final", "greedy_steps")
    )
    return ArmResult(
        label=label,
        seeds=sum(trial.parts["curve"].seeds for trial in trials),
        episodes=ends,
        mean=mean,
        low=mean - np.nan_to_num(margin),
        high=mean + np.nan_to_num(margin),
        lengths=lengths,
        mean_return=online[0],
        mean_return_margin=online[1],
        greedy_return=greedy[0],
        greedy_margin=greedy[1],
        optimum=optimum,
        gap=None if optimum is None or not trials else optimum - greedy[0],
        diverged=len(outcomes) - len(trials),
        measure=measure,
        average=average[0],
        average_margin=average[1],
        final=final[0],
        final_margin=final[1],
        greedy_steps=steps[0],
        cut_off=max((trial.cut_off for trial in trials), default=0),
    )
