"""A race: two to four runs from one seed, kept to the same episode."""

import time
from collections.abc import Sequence

from gridplay.errors import GridplayError
from gridplay.session.messages import Chart, Lane, RaceView, Request, Shown
from gridplay.session.pacing import Pacer
from gridplay.session.scenes import Rewinder, chart_of, plan_of, scene_of
from gridplay.session.tempo import Tempo
from gridplay.settings.showing import MOST_LANES, Speed
from gridplay.training.checkpoints import Checkpoint
from gridplay.training.run import Run

CHART_SECONDS = 0.1


def check_size(count: int) -> None:
    if not 2 <= count <= MOST_LANES:
        raise GridplayError(f"A race takes from 2 to {MOST_LANES} agents, not {count}.")


class Race:
    def __init__(self, labels: Sequence[str], runs: Sequence[Run], speed: Speed) -> None:
        self.labels, self.runs, self.speed, self.tempo = labels, runs, speed, Tempo(runs)
        self.pacers = [Pacer(run, speed, self.tempo) for run in runs]
        self.viewing: int | None = None
        self._rewinders = [Rewinder() for _ in runs]
        # When rewound: each run's checkpoint, if any, and its greedy path.
        self._stills: list[tuple[Checkpoint | None, Shown]] = []
        self._charts: tuple[float, object, list[Chart]] = 0, None, []

    @property
    def running(self) -> bool:
        return any(pacer.running for pacer in self.pacers)

    @property
    def finished(self) -> bool:
        return all(run.finished for run in self.runs)

    def set(self, speed: Speed, running: bool) -> None:
        self.speed = speed
        if running:
            self.viewing, self._stills = None, []
        for pacer in self.pacers:
            if not pacer.run.finished:  # or its last replay would be cut short
                pacer.set(speed, running)
        self.tempo.set(self.running and speed == "fast")

    def step(self, request: Request) -> None:
        for pacer in self.pacers:
            pacer.step_for(request)

    def rewind(self, episode: int | None) -> None:
        """Each shows its last checkpoint up to this episode."""
        self.set(self.speed, False)
        self.viewing, self._stills = episode, []
        for run, rewinder in zip(self.runs, self._rewinders, strict=True):
            earlier = [c for c in run.checkpoints if episode is not None and c.episode <= episode]
            agent = rewinder.agent_at(earlier[-1]) if earlier else run.agent
            self._stills.append((earlier[-1] if earlier else None, plan_of(agent, "")))

    @property
    def idle_for(self) -> float | None:
        return min((p.idle_for for p in self.pacers if p.idle_for is not None), default=None)

    def tick(self) -> bool:
        last = min((run.history.episodes for run in self.runs if not run.finished), default=0)
        for pacer in self.pacers:
            pacer.limit = int(last * 1.1) + 10
        try:
            return any([pacer.tick() for pacer in self.pacers])  # noqa: C419 (each must tick)
        except GridplayError:
            self.set(self.speed, False)
            raise

    def view(self, request: Request, optimum: float | None) -> RaceView:
        made, made_for, charts = self._charts
        if not self.running or made_for != request or time.monotonic() - made > CHART_SECONDS:
            predicting = all(run.settings.learns == "v" for run in self.runs)
            shared = request.measure == "steps" or (request.measure == "error" and predicting)
            measure = request.measure if shared else "return"
            charts = [chart_of(run, optimum, measure) for run in self.runs]
            self._charts = time.monotonic(), request, charts
        lanes = [self._lane(index, chart, request) for index, chart in enumerate(charts)]
        now = max(run.history.episodes for run in self.runs)
        stops = sorted({now, *(c.episode for run in self.runs for c in run.checkpoints)})
        return RaceView(lanes, stops, self.finished)

    def _lane(self, index: int, chart: Chart, request: Request) -> Lane:
        run, pacer = self.runs[index], self.pacers[index]
        kept, shown = self._stills[index] if self._stills else (None, pacer.shown)
        agent = self._rewinders[index].agent_at(kept) if kept else run.agent
        scene = scene_of(agent, shown, [] if self._stills else pacer.steps, request.axes)
        episode = kept.episode if kept else run.history.episodes
        greedy = kept.score.mean_return if kept else chart.greedy
        return Lane(self.labels[index], scene, pacer.scene_before(shown), chart, episode, greedy)
