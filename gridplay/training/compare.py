"""Training each arm on many seeds, in the background and on all cores."""

import contextlib
import functools
import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from gridplay.agents.base import Score
from gridplay.declare import MOST_EPISODES
from gridplay.errors import GridplayError
from gridplay.settings import FIELDS, Settings
from gridplay.settings.fields import OF_THE_WORLD
from gridplay.settings.own import files_of
from gridplay.solving.solver import best_return
from gridplay.training.compare_arms import Arm, arms_for
from gridplay.training.compare_results import ArmResult, summarise
from gridplay.training.compare_trials import (
    Plan,
    Trial,
    can_run_together,
    run_together,
    run_trial,
    steps_in_a_run,
    world_for,
)
from gridplay.training.figure import MOST_ARMS
from gridplay.training.measures import MEASURES, measure_in, usual_measure
from gridplay.training.scoring import random_score
from gridplay.training.trial_process import TrialProcess
from gridplay.worlds.catalog import make_world

__all__ = ["Arm", "ArmResult", "Comparison", "arms_for"]

MOST_SEEDS = 10_000
MOST_WORKERS = 256
# The mean of this many seeds is smooth enough to be drawn in finer detail, as the book's are.
MANY_SEEDS, FINE_POINTS = 100, 1000
# Seeds that are run together are shared out in at least so many jobs, each within these limits.
LEAST_JOBS, MOST_TOGETHER, EPISODES_TOGETHER = 16, 500, (10_000, 1_000_000)

Job = tuple[int, range | None]  # an arm, and some of its seeds; None stands for its optimum


class _Cancelled(Exception):
    pass


class Comparison:
    """Starts at once. Seed k of an arm is the run that its settings give with `seed + k`.

    For a measure that goes by step, a run takes `steps` steps: unless given, about as many as the
    first arm's episodes take.
    """

    def __init__(
        self,
        arms: Sequence[Arm],
        seeds: int,
        workers: int | None = None,
        measure: str | None = None,
        steps: int | None = None,
    ) -> None:
        workers = min(os.cpu_count() or 1, MOST_WORKERS) if workers is None else workers
        _check_sizes(arms, seeds, workers, steps)
        self.arms, self.seeds = list(arms), seeds
        usual = {usual_measure(arm.settings) for arm in _unlike(arms)}
        name = measure or (usual.pop() if len(usual) == 1 else "return")
        self.measure, *_ = [measure_in(name, make_world(arm.settings)) for arm in _unlike(arms)]
        if steps and self.measure.by != "step":
            raise GridplayError(f"{name} goes by episode, so give --episodes in place of --steps.")
        self._plan = Plan(self.measure, steps or sys.maxsize)
        if seeds >= MANY_SEEDS and self.measure.name != "return":
            self._plan = self._plan._replace(points=FINE_POINTS)
        self._planning = threading.Lock()
        self.error: str | None = None
        self._cancelled = False
        self._trials: list[dict[int, Trial | None]] = [{} for _ in arms]
        self._optima: list[float | None] = [None for _ in arms]
        self.random: Score | None = None  # what random play earns, if the arms share their world
        self._shares: dict[int, float] = {}  # how many seeds each thread has got through in its job
        self._finished: list[int] = []  # the seeds in each job that is done
        self._summaries: dict[int, tuple[int, ArmResult]] = {}
        self._jobs = self._all_jobs()
        count = min(workers, len(arms) * seeds, len(self._jobs))
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    @property
    def progress(self) -> float:
        return min(1.0, (sum(self._finished) + sum(self._shares.copy().values())) / self._total)

    @property
    def done(self) -> bool:
        """Whether all work has stopped: finished, failed or cancelled."""
        return not any(thread.is_alive() for thread in self._threads)

    def cancel(self) -> None:
        """Drop whatever is unfinished, without waiting. Finished seeds stay in the results."""
        self._cancelled = True

    def wait(self, timeout: float | None = None) -> None:
        """Wait until done, or for at most `timeout` seconds."""
        deadline = None if timeout is None else time.monotonic() + timeout
        for thread in self._threads:
            thread.join(None if deadline is None else deadline - time.monotonic())

    def results(self) -> list[ArmResult]:
        return [self._summary(arm) for arm in range(len(self.arms))]

    @property
    def _total(self) -> int:
        return len(self.arms) * self.seeds

    def _summary(self, arm: int) -> ArmResult:
        trials, optimum = self._trials[arm].copy(), self._optima[arm]
        count, summary = self._summaries.get(arm, (0, None))
        if summary is None or (count, summary.optimum) != (len(trials), optimum):
            # In order of seed, so that not even the rounding depends on which finished first.
            in_order = [trials[k] for k in sorted(trials)]
            summary = summarise(self.arms[arm].label, in_order, optimum, self.measure)
            self._summaries[arm] = len(trials), summary
        return summary

    def _all_jobs(self) -> deque[Job]:
        """Every arm gets a curve first."""
        jobs: list[tuple[float, Job]] = []
        share = math.ceil(self.seeds / math.ceil(LEAST_JOBS / len(self.arms)))
        for arm, (_, settings, *_) in enumerate(self.arms):
            fewest, most = (episodes // settings.episodes for episodes in EPISODES_TOGETHER)
            size = max(min(max(share, fewest), MOST_TOGETHER, most), 1)
            size = size if can_run_together(settings, self._plan) else 1
            jobs += [
                (k, (arm, range(self.seeds)[k : k + size])) for k in range(0, self.seeds, size)
            ]
            # Each seed's bandit has an optimum of its own.
            if self.measure.name == "return" and settings.kind != "bandit":
                jobs.append((0.5, (arm, None)))
        return deque(job for _, job in sorted(jobs, key=lambda pair: pair[0]))

    def _work(self) -> None:
        with contextlib.closing(TrialProcess()) as process:
            try:
                while job := self._next_job():
                    self._do(*job, process)
            except _Cancelled:
                pass
            except Exception as error:
                expected = isinstance(error, GridplayError)
                self.error = str(error) if expected else f"The comparison failed: {error!r}."
                self.cancel()

    def _next_job(self) -> Job | None:
        with contextlib.suppress(IndexError):
            return None if self._cancelled else self._jobs.popleft()
        return None

    def _do(self, arm: int, ks: range | None, process: TrialProcess) -> None:
        settings = self.arms[arm].settings
        if ks is None:
            world = make_world(settings)  # as it is when the greedy scores are taken
            last = make_world(world.settings_after_change(settings)) if world.changes_at else world
            self._optima[arm] = best_return(last)
            if not arm and len({tuple(s[n] for n in OF_THE_WORLD) for _, s in self.arms}) == 1:
                self.random = random_score(last)
            return
        plan, settings = self._whole_plan(process), replace(settings, seed=settings.seed + ks[0])
        report = functools.partial(self._report, len(ks))
        if len(ks) > 1:
            self._trials[arm][ks[0]] = run_together(settings, report, plan, len(ks))
        else:
            self._trials[arm][ks[0]] = _trainer(settings, process)(settings, report, plan)
        self._shares[threading.get_ident()] = 0.0
        self._finished.append(len(ks))

    def _whole_plan(self, process: TrialProcess) -> Plan:
        """With a run's steps filled in, which may take a run to find out."""
        with self._planning:
            if self.measure.by == "step" and self._plan.steps == sys.maxsize:
                settings, pilot = self.arms[0].settings, Plan(MEASURES["steps"])
                steps = (world_for(settings).episode_steps or 0) * settings.episodes
                if not steps:
                    report = functools.partial(self._report, 0)
                    trial = _trainer(settings, process)(settings, report, pilot)
                    steps = min(steps_in_a_run(trial, settings), MOST_EPISODES)
                self._plan = self._plan._replace(steps=steps)
        return self._plan

    def _report(self, seeds: int, share: float) -> None:
        if self._cancelled:
            raise _Cancelled
        self._shares[threading.get_ident()] = seeds * share


def _trainer(settings: Settings, process: TrialProcess) -> Callable[..., Trial | None]:
    """A table's kernels release the GIL, so a thread will do. A function cannot be sent away."""
    apart = settings.uses_network and not any(key.startswith("<") for key in files_of(settings))
    return process.run_trial if apart else run_trial


def _unlike(arms: Sequence[Arm]) -> Iterable[Arm]:
    """One arm for each agent and world among them."""
    return {(arm.settings.agent, arm.settings.world): arm for arm in arms}.values()


def _check_sizes(arms: Sequence[Arm], seeds: int, workers: int, steps: int | None) -> None:
    for name, count, most in (
        ("values", len(arms), MOST_ARMS),
        ("seeds", seeds, MOST_SEEDS),
        ("workers", workers, MOST_WORKERS),
        ("steps", 1 if steps is None else steps, MOST_EPISODES),
    ):
        if not 1 <= count <= most:
            raise GridplayError(f"A comparison takes from 1 to {most:,} {name}, not {count:,}.")
    last = int(FIELDS["seed"].limits()[1])
    if any(arm.settings.seed + seeds - 1 > last for arm in arms):
        raise GridplayError(f"The seeds would run past {last:,}; start from a lower seed.")
