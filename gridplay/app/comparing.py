"""What the Compare screen is set up to compare."""

import contextlib
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from gridplay.app.views.comparison import label_of
from gridplay.app.views.words import name_of
from gridplay.errors import GridplayError
from gridplay.learners import LEARNERS
from gridplay.session.messages import ComparisonView
from gridplay.settings import FIELDS, Field, Settings
from gridplay.settings.fields import agents_for, policies_for
from gridplay.settings.own import files_of
from gridplay.training.compare_arms import Arm, arms_of, built_in
from gridplay.training.figure import OWN, YOURS, Figure
from gridplay.training.figure_results import Plotted, scored_as
from gridplay.training.measures import Measure, measures_for

MOST_VALUES = 6  # that get a slider each
THREE_POLICIES = ["epsilon-greedy", "epsilon-soft", "softmax"]
LINGER = 0.5  # seconds for which the last picture stays, so that a slider does not blank it


class CompareSetup:
    def __init__(self, settings: Settings) -> None:
        self._followed = self.base = settings
        self.figure = Figure((("policy", THREE_POLICIES),), seeds=_affordable_seeds(settings))
        # Once started, the comparison is redone whenever the set-up changes.
        self.started = False
        self.plotted: Plotted | None = None  # what is on screen
        self._sent: object = None
        self._sent_at = 0.0
        self._made: tuple[object, list[Arm], list[Measure]] = None, [], []

    def follow(self, settings: Settings, as_begun: Settings | None = None) -> None:
        """Start from the run's settings whenever those have changed."""
        if settings != self._followed:
            figure, seeds = self.figure, _affordable_seeds(settings)
            if settings.world != self._followed.world:
                figure = Figure(figure.vary[:1])
            self._followed, self.base, self.started = settings, as_begun or settings, False
            self.figure = replace(figure, seeds=seeds, title="", held=frozenset())
        if not self.arms:
            self._vary_what_suits()
        if self.figure.measure and self.figure.measure not in [m.name for m in self.measures]:
            self.measure(None)

    def _vary_what_suits(self) -> None:
        for field in self.variable_fields():
            with contextlib.suppress(GridplayError):
                self.vary(field.name)
                return

    @property
    def arms(self) -> list[Arm]:
        """None if the figure does not suit the settings."""
        if self._made[0] != self._work:
            try:
                self._make(self.figure)
            except GridplayError:
                self._made = self._work, [], []
        return self._made[1]

    @property
    def measures(self) -> list[Measure]:
        """Those that suit every arm."""
        return self._made[2] if self.arms else []

    @property
    def users(self) -> list[Settings]:
        """The settings that a control may matter to: those of each line."""
        arms = self.arms
        return (
            [arms[line.arms[0]].settings for line in self.figure.lines()] if arms else [self.base]
        )

    def _make(self, figure: Figure) -> None:
        if OWN in dict(figure.vary) and not files_of(self.base):
            raise GridplayError("There is no code of yours to compare.")
        arms = arms_of(self.base, figure)
        first, *others = map(
            measures_for, {arm.settings.agent: arm.settings for arm in arms}.values()
        )
        names = [{measure.name for measure in other} for other in others]
        shared = [measure for measure in first if all(measure.name in each for each in names)]
        self.figure = figure
        self._made = self._work, arms, shared

    @property
    def _work(self) -> object:
        """All that the results depend on."""
        return self.base, replace(self.figure, log="", y_range=None, title=""), self.figure.held

    def change(self, **parts: Any) -> None:
        """Change the figure, or raise and leave it as it was."""
        self._make(replace(self.figure, **parts))

    def hold(self, names: Iterable[str]) -> None:
        self.figure = replace(self.figure, held=self.figure.held | set(names))

    def measure(self, name: str | None) -> None:
        by_step = any(each.name == name and each.by == "step" for each in self.measures)
        steps = self.figure.steps if by_step else None
        self.figure = replace(self.figure, measure=name, steps=steps, lengths=False, y_range=None)

    def variable_fields(self) -> list[Field]:
        users = self.users
        fields = [f for f in FIELDS.values() if f.about.group and any(map(f.applies, users))]
        fields = [f for f in fields if not f.about.form and f.name != "seed"]
        first = ("policy", "agent", "alpha", "learning_rate", "gamma", "epsilon")
        fields.sort(key=lambda f: (f.name not in first, f.name != "policy"))
        return [FIELDS[OWN]] * bool(files_of(self.base)) + fields

    def vary(self, name: str) -> None:
        """Vary this setting and nothing else."""
        self._make(Figure(((name, self.first_values(name)),), seeds=self.figure.seeds))

    def put(self, place: int, name: str | None, values: Sequence[Any] | None = None) -> None:
        """Set the first or the second varied setting, or with no name drop it."""
        vary = list(self.figure.vary)
        vary[place : place + 1] = [(name, values or self.first_values(name))] if name else []
        same = values is not None
        self.change(vary=tuple(vary), study=self.figure.study and same)

    def first_values(self, name: str) -> list[Any]:
        """A setting's present value and a neighbour or two."""
        field, now = FIELDS[name], self.base[name]
        if name == OWN:
            return [arm.label for arm in yours_and_ours(self.base)]
        if field.type is bool:
            return [True, False]
        if name == "policy" and set(THREE_POLICIES) <= set(policies_for(self.base)):
            return list(THREE_POLICIES)
        if name == "agent":  # first those that learn the same kind of thing
            learns, others = self.base.learns, agents_for(self.base.kind)
            others.sort(key=lambda agent: getattr(LEARNERS.get(agent), "learns", "q") != learns)
            return list(dict.fromkeys([now, *others]))[:2]
        if field.choices:
            return list(dict.fromkeys([now, *field.choices]))[:2]
        low, high = field.limits(self.base.kind)
        now = max(low, 10) if now is None else now
        other = now / 2 if now / 2 >= low and now else min(max(now * 2, (high - low) / 10), high)
        return sorted([now, round(other) if field.whole else other])

    def set_up(self, base: Settings, figure: Figure) -> None:
        self.base, self.figure = base, figure
        self.started, self._sent, self.plotted = False, None, None

    def varies_as(self, other: Figure) -> bool:
        return (self.figure.vary, self.figure.groups) == (other.vary, other.groups)

    def start(self) -> None:
        self.started, self._sent = True, None

    def out_of_date(self) -> list[Arm] | None:
        """The arms to run now, if what is running or shown is not what is set up."""
        if not self.started or self.shown:
            return None
        self._sent, self._sent_at = self._work, time.monotonic()
        return self.arms

    @property
    def shown(self) -> bool:
        """Whether the worker has been sent this set-up."""
        return self._sent == self._work

    def receive(self, comparison: ComparisonView | None) -> None:
        """Take the results of a worker that has heard every command."""
        results = comparison.results if comparison and self.shown else []
        if not (comparison and results) or [arm.label for arm in results] != [
            arm.label for arm in self.arms
        ]:
            self.plotted = None
        elif (
            all(arm.seeds for arm in results)
            or not (self.plotted and comparison.running)
            or time.monotonic() > self._sent_at + LINGER
        ):
            self.plotted = Plotted(self.figure, results, comparison.random, scored_as(self.arms))


def yours_and_ours(base: Settings) -> list[Arm]:
    ours = built_in(base)
    name = name_of(ours.agent if base.agent_file or base.network_file else ours.policy)
    return [Arm(YOURS, base), Arm(name, ours)] if files_of(base) else []


def labelled_arms(base: Settings, figure: Figure) -> list[Arm]:
    """With the names that the screen gives them."""
    arms = zip(figure.cells(), arms_of(base, figure), strict=True)
    return [Arm(label_of(cell), arm.settings) for cell, arm in arms]


def _affordable_seeds(settings: Settings) -> int:
    if settings.uses_network:
        return 2
    return 100 if settings.episodes <= 2000 else 10 if settings.episodes <= 100_000 else 4
