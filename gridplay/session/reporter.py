"""Takes snapshots of a session."""

import math
import time
from dataclasses import replace

import numpy as np

from gridplay.arrays import Array
from gridplay.compiled import COMPILING
from gridplay.files.saving import formats_for
from gridplay.session.answers import Answers
from gridplay.session.documents import Documents
from gridplay.session.messages import Chart, ComparisonView, Probe, Scene, Snapshot
from gridplay.session.race import CHART_SECONDS
from gridplay.session.scenes import chart_of, scene_of
from gridplay.session.scoring import PresentScore
from gridplay.session.session import Session
from gridplay.session.sweeper import Sweeper
from gridplay.session.workbench import Workbench
from gridplay.settings.own import files_of
from gridplay.training.checkpoints import Checkpoint, same_world
from gridplay.training.diagnosis import UNFINISHED, diagnose


class Reporter:
    def __init__(self, session: Session, documents: Documents, workbench: Workbench) -> None:
        self.session, self.documents, self.workbench = session, documents, workbench
        self.answers, self.score, self.sweeper = Answers(), PresentScore(), Sweeper()
        self._chart: tuple[float, int, Chart] | None = None
        self._probed: dict[tuple[int, Checkpoint], Array] = {}

    @property
    def waiting(self) -> bool:
        """Whether something that belongs on screen is still being worked out."""
        return self.answers.awaited or self.score.awaited or self.sweeper.work.awaited

    @property
    def has_news(self) -> bool:
        return self.answers.arrived or self.score.due or self.sweeper.work.arrived

    def snapshot(self, heard: int) -> Snapshot:
        snapshot, race, request = (
            self._of_run(heard),
            self.session.contests.race_shown,
            self.session.request,
        )
        if race is None:
            return snapshot
        worlds = (run.settings for run in race.runs)
        same = all(same_world(settings, snapshot.settings) for settings in worlds)
        view = race.view(request, snapshot.chart.optimum if same else None)
        lane = view.lanes[min(request.lane, len(view.lanes) - 1)]
        return replace(
            snapshot,
            race=view,
            scene=lane.scene,
            before=lane.before,
            running=race.running,
            episodes=view.stops[-1],
            steps=sum(run.history.steps for run in race.runs),
            checkpoints=[(episode, math.nan) for episode in view.stops],
            viewing=race.viewing,
        )

    def _of_run(self, heard: int) -> Snapshot:
        session, run, pacer = self.session, self.session.run, self.session.pacer
        optimum, autosave = self.answers.optimum(run.world), session.autosave
        standing = self.score.of(run, pacer.running, session.viewing)
        chart = self._recent_chart(heard, optimum)
        chart.score, chart.random = (
            standing.present or chart.score,
            self.answers.random_play(run.world),
        )
        scene = self._scene()
        return Snapshot(
            heard=heard,
            settings=run.settings,
            scene=scene,
            before=pacer.scene_before(scene.shown),
            chart=chart,
            speed=pacer.speed,
            running=pacer.running,
            episodes=run.history.episodes,
            steps=run.history.steps,
            goals=run.history.goals,
            steps_per_second=pacer.steps_per_second if pacer.running else 0.0,
            checkpoints=[(c.episode, c.score.mean_return) for c in run.checkpoints],
            best=standing.best,
            best_score=standing.best_score,
            score=standing.viewed or chart.score,
            scoring=self.score.awaited,
            viewing=session.viewing.episode if session.viewing else None,
            probe=self._probe(),
            game=session.game.view if session.game else None,
            comparison=self._comparison(),
            has_work=run.has_work,
            as_begun=run.as_begun,
            origin=session.origin,
            advice=self._advice(optimum),
            busy=self._busy(),
            can_undo=bool(session.history.undos),
            formats=[form for form in formats_for(run) if form != ".pkl"],
            file=autosave.file.path if autosave.file else None,
            safe_copy=autosave.latest.path if autosave.latest else None,
            code=self.workbench.view,
            absent=bool(run.world.absent),
            sweeps=self.sweeper.view(run.agent, session.request.sweeping),
        )

    def _advice(self, optimum: float | None) -> str:
        run = self.session.run
        # How a maze's symbols were read gives way to advice once training has begun.
        outdated = getattr(run.world, "how_read", "") if run.history.episodes else ""
        remarks = [remark for remark in run.world.remarks if remark != outdated]
        slow = "" if files_of(run.settings) else run.agent.slowed_by.removeprefix(COMPILING)
        advice = run.world.absent or next(iter(remarks), "") or slow or diagnose(run, optimum) or ""
        return (
            f"{advice} Press Train on to give it as long again." if advice == UNFINISHED else advice
        )

    def _scene(self) -> Scene:
        session, request = self.session, self.session.request
        if session.game:
            shown, steps = session.game.shown, session.game.episode.steps
        elif session.still:
            shown, steps = session.still, []
        else:
            shown, steps = session.pacer.shown, session.pacer.steps
        scene = scene_of(session.agent, shown, steps, request.axes)
        scene.inside = session.agent.look_inside(
            scene.state, shown.step, request.inside, request.axes
        )
        self.answers.fill_in(scene, session.agent.world, request.answer, request.sweeps)
        return scene

    def _recent_chart(self, heard: int, optimum: float | None) -> Chart:
        """While training runs, the chart is worked out less often than the scene."""
        session, now = self.session, time.monotonic()
        if self._chart and session.pacer.running:
            made, heard_then, chart = self._chart
            if heard == heard_then and now - made < CHART_SECONDS:
                return chart
        chart = chart_of(session.run, optimum, session.request.measure, session.request.window)
        self._chart = now, heard, chart
        return chart

    def _probe(self) -> Probe | None:
        run, row = self.session.run, self.session.request.probe
        if row is None or row >= run.world.rows or not run.world.has_table:
            self._probed = {}
            return None
        rows, known = np.array([row]), self._probed
        self._probed = {
            (row, c): known[row, c]
            if (row, c) in known
            else self.session.rewinder.agent_at(c).q_rows(rows)
            for c in run.checkpoints
        }
        episodes = [*(c.episode for c in run.checkpoints), run.history.episodes]
        return Probe(
            np.array(episodes), np.concatenate([*self._probed.values(), run.agent.q_rows(rows)])
        )

    def _comparison(self) -> ComparisonView | None:
        comparison = self.session.contests.comparison
        if comparison is None:
            return None
        results, running = comparison.results(), self.session.contests.comparing
        return ComparisonView(
            results, comparison.seeds, comparison.progress, running, comparison.random
        )

    def _busy(self) -> str:
        if self.session.pacer.running and self.session.run.agent.slowed_by == COMPILING:
            return COMPILING
        label, share = self.session.jobs.label, self.documents.progress
        return label and (f"{label}…" if share is None else f"{label}: {share:.0%}")
