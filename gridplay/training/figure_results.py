"""A figure's results as a table to read, and as rows for a CSV file."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gridplay.agents.base import Score
from gridplay.training.compare_arms import Arm
from gridplay.training.compare_results import ArmResult
from gridplay.training.figure import Figure, Line

# Writes a mean and its margin, which is NaN where there is none.
Estimate = Callable[[float, float], str]


class Plotted(NamedTuple):
    figure: Figure
    results: Sequence[ArmResult]  # one for each of its cells
    random: Score | None = None
    scored: str = "greedy"  # what plays in the scoring episodes
    command: str = ""  # that makes it again

    def points(self, line: Line) -> tuple[Any, Any, Any, Any]:
        """A line's x, its mean, and the two edges of its band. Arms with no seed yet have none."""
        if not self.figure.study:
            arm = self.results[line.arms[0]]
            curves = (arm.lengths,) * 3 if self.figure.lengths else (arm.mean, arm.low, arm.high)
            return arm.episodes, curves[0], curves[1], curves[2]
        arms = [(x, self.results[arm]) for x, arm in zip(line.x, line.arms, strict=True)]
        x = [x for x, arm in arms if arm.seeds]
        means = [(arm.average, arm.average_margin) for _, arm in arms if arm.seeds]
        low, high = ([mean + side * margin for mean, margin in means] for side in (-1, 1))
        return x, [mean for mean, _ in means], low, high

    def rows(self) -> tuple[list[str], list[list[Any]]]:
        """A header, and one row for each point of each line."""
        measure, rows = self.results[0].measure, []
        column = "mean_return" if measure.name == "return" else measure.name
        if self.figure.study:
            for line in self.figure.lines():
                seeds = [count for arm in line.arms if (count := self.results[arm].seeds)]
                for count, x, *values in zip(seeds, *self.points(line), strict=True):
                    rows.append([line.cell.label, count, line.along, x, *_banded(count, *values)])
            return ["arm", "seeds", "setting", "value", column, "low", "high"], rows
        returns = measure.name == "return"
        for arm in self.results:
            columns = (arm.episodes, arm.mean, arm.low, arm.high, *[arm.lengths] * returns)
            for x, mean, low, high, *steps in zip(*(c.tolist() for c in columns), strict=True):
                rows.append([arm.label, arm.seeds, x, *_banded(arm.seeds, mean, low, high), *steps])
        return ["arm", "seeds", measure.by, column, "low", "high", *["mean_steps"] * returns], rows

    def table(self, estimate: Estimate) -> list[list[str]]:
        """A header, a row for each arm and one for random play, all without their labels."""

        def cell(mean: float | None, margin: float = math.nan) -> str:
            return "–" if mean is None or math.isnan(mean) else estimate(mean, margin)

        name = self.results[0].measure.name
        if name != "return" or self.figure.study:
            end = "at the end" if name == "cumulative" else "last tenth"
            rows = [
                [_seeds(r), cell(r.average, r.average_margin), cell(r.final, r.final_margin)]
                for r in self.results
            ]
            return [["seeds", "mean of the whole run", end], *rows]
        rows = [
            [
                _seeds(r),
                cell(r.mean_return, r.mean_return_margin),
                cell(r.greedy_return, r.greedy_margin),
                cell(r.greedy_steps),
                cell(r.gap),
            ]
            for r in self.results
        ]
        header = ["seeds", "online, last tenth", self.scored, f"{self.scored} steps"]
        return [[*header, "gap to optimum"], *rows]

    def remarks(self, number: Callable[[float], str]) -> list[str]:
        """What a reader needs beside the greedy scores."""
        remarks = []
        if random := self.random:
            earns, steps = number(random.mean_return), number(random.mean_steps)
            remarks.append(f"Random play earns {earns} in {steps} steps.")
        if cut := max(arm.cut_off for arm in self.results):
            remarks.append(f"A network's greedy episodes were cut off at {cut:,} steps.")
        return remarks


def scored_as(arms: Sequence[Arm]) -> str:
    """An agent that learns no Q is scored by its own policy, which is not greedy."""
    names = {arm.settings.score_name for arm in arms}
    return names.pop() if len(names) == 1 else "scored"


def _banded(seeds: int, mean: float, low: float, high: float) -> list[Any]:
    return [mean, low, high] if seeds > 1 else [mean, "", ""]


def _seeds(arm: ArmResult) -> str:
    return f"{arm.seeds:,}" + f" (+{arm.diverged} diverged)" * bool(arm.diverged)
