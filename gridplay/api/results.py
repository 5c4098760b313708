"""What the Python API gives back. Each result draws itself in a notebook."""

import functools
import io
import os
from pathlib import Path
from typing import Any

from gridplay.arrays import Array, stream
from gridplay.cli.compare import in_words, report_of
from gridplay.cli.figure import write_values
from gridplay.cli.targets import check_not_world
from gridplay.cli.train import final_score
from gridplay.files.runs.records import write_csv
from gridplay.files.saving import save_as, table_of
from gridplay.session.sweep_messages import SweepsView
from gridplay.solving.answer import Answer
from gridplay.training.figure_results import Plotted
from gridplay.training.run import Run
from gridplay.worlds.base import World

PathLike = str | os.PathLike[str]


class Plottable:
    def drawing(self, exports: Any) -> Any:
        raise NotImplementedError

    def plot(self, path: PathLike | None = None) -> Any:
        """The window's own picture of it, as a PIL image, which is saved as a PNG if asked."""
        from gridplay.app import exports  # pygame is loaded only for pictures

        picture = exports.picture_of(self.drawing(exports), exports.SLIDE, 2)
        if path is not None:
            exports.write_png(picture, Path(path))
        return picture

    def _repr_png_(self) -> bytes:
        self.plot().reduce(2).save(file := io.BytesIO(), "PNG")
        return file.getvalue()


class Report(dict[str, Any]):
    """A command's JSON, whose keys are attributes too."""

    def __getattribute__(self, name: str) -> Any:
        # A report's own `values` hides the dict's method.
        return (
            self["values"] if name == "values" and name in self else super().__getattribute__(name)
        )

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"There is no {name!r}; there are {', '.join(self)}.")
        return self[name]


class TrainedRun(Plottable):
    """A table or a network, with the record of its training."""

    def __init__(self, run: Run) -> None:
        self._run, self._rng = run, stream(0, "ties")
        self.returns, self.lengths = run.history.returns, run.history.lengths
        self.episodes, self.steps, self.finished = (
            run.history.episodes,
            run.history.steps,
            run.finished,
        )
        self.scores = run.scores  # (episode, greedy return) at each checkpoint

    @functools.cached_property
    def q(self) -> Array:
        """The table, shaped as in an exported .npy file. A network's is its Q in each bin.

        A policy-gradient agent's holds each action's chance, and a predictor's holds V for each.
        """
        return table_of(self._run.agent).reshape(*self._run.world.shape, -1)

    @functools.cached_property
    def _score(self) -> Any:
        return final_score(self._run)

    @property
    def greedy_return(self) -> float:
        return float(self._score.mean_return)

    @property
    def success_rate(self) -> float:
        return float(self._score.success_rate)

    def q_values(self, observation: Any) -> Array:
        """Q for each action, with −∞ for an illegal one."""
        return self._run.agent.q_values(self._run.world.read(observation))

    def act(self, observation: Any) -> int:
        """The greedy action. Ties are broken at random, the same way each time it is loaded."""
        return int(self._run.agent.greedy_action(self._run.world.read(observation), self._rng))

    def save(self, path: PathLike) -> None:
        """Save the run, or its table, in the format that the extension names."""
        check_not_world([Path(path)], self._run.settings.source)
        save_as(self._run, Path(path))

    def drawing(self, exports: Any) -> Any:
        return exports.run_drawing(self._run)

    def __repr__(self) -> str:
        return (
            f"<{self._run.settings.agent} on {self._run.world.title}, {self.episodes:,} episodes>"
        )


class Solution(Plottable, Report):
    def __init__(self, world: World, answer: Answer, report: dict[str, Any]) -> None:
        super().__init__(report)
        self._world, self._answer = world, answer

    def drawing(self, exports: Any) -> Any:
        return exports.answer_drawing(self._world, self._answer)


class Boards(Plottable, Report):
    """A figure of sweeps. Its `values` hold each board's, by its number of sweeps."""

    def __init__(self, sweeps: SweepsView, values: dict[str, list[float]]) -> None:
        super().__init__(values=values)
        self._sweeps = sweeps

    def save(self, path: PathLike) -> None:
        write_values(self["values"], Path(path))

    def plot(self, path: PathLike | None = None) -> Any:
        from gridplay.app import exports

        if path is not None:
            exports.write_sweeps(self._sweeps, Path(path))
        return super().plot()

    def drawing(self, exports: Any) -> Any:
        return exports.sweeps_drawing(self._sweeps)


class ComparisonResult(Plottable, Report):
    """Each of its `arms` also has its curve: `episodes`, `mean`, `low`, `high` and `lengths`."""

    def __init__(self, plotted: Plotted) -> None:
        report = report_of(plotted)
        super().__init__(report, arms=[Report(arm) for arm in report["arms"]])
        for fields, arm in zip(self.arms, plotted.results, strict=True):
            vars(fields).update({n: v for n, v in vars(arm).items() if n not in fields})
        self._plotted = plotted

    def save(self, path: PathLike) -> None:
        """Write the curves as CSV."""
        write_csv(Path(path), *self._plotted.rows())

    def plot(self, path: PathLike | None = None) -> Any:
        """The figure as a PIL image, which is saved if asked: as an SVG, or else as a PNG."""
        from gridplay.app import exports

        if path is not None:
            exports.write_figure(self._plotted, Path(path))
        return exports.figure_picture(self._plotted)

    def __repr__(self) -> str:
        return in_words(self._plotted)
