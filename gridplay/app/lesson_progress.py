"""How far a class has got through a lesson, and the facts that its checks ask about."""

import math
from dataclasses import dataclass
from typing import Literal

from gridplay.app.views import numbers
from gridplay.session.messages import ComparisonView, GameView, RaceView, Snapshot
from gridplay.session.sweep_messages import SweepsView
from gridplay.settings import FIELDS
from gridplay.teaching.lesson_checks import QUOTED, Facts, figure_facts
from gridplay.teaching.lessons import Lesson, Page
from gridplay.training.figure_results import Plotted
from gridplay.worlds.base import CONTINUES


@dataclass
class LessonProgress:
    lesson: Lesson
    number: int
    # A page that starts with a trained agent first waits for its run, and then trains it.
    stage: Literal["waiting", "training", "ready"] = "ready"
    guess: int | None = None
    begun: bool = False  # whether the task has been started
    done: bool = False
    revealed: bool = False  # whether the outcome is on screen
    outcome: int | None = None  # the choice that the run bore out
    explained: int | None = None  # the first outcome, which is the one that `reason` is for
    reason: str = ""  # the page's `then`, with the run's numbers in it
    announced: bool = False  # whether the outcome has been scrolled into view

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]

    @property
    def verdict(self) -> str:
        """In Markdown."""
        choices, guess, outcome = self.page.choices, self.guess, self.outcome
        if not choices:
            return f"**Done.** {self.reason}".strip()
        if outcome is None:
            return "This run bore out none of the answers."
        answer = choices[outcome].text.rstrip(".")
        if outcome != self.explained:
            return f"**With these settings: {answer}.**"
        lead = (
            "Answer" if guess is None else "Right" if guess == outcome else "Not this time. Answer"
        )
        return f"**{lead}: {answer}.** {self.reason}".strip()

    def check(self, facts: Facts) -> None:
        """A slider redraws a comparison, so there the answer follows each one that finishes."""
        page = self.page
        redrawn = page.setup.compare and facts.get("finished")
        if (redrawn or not self.done) and page.check and page.check.holds(facts):
            borne_out = (i for i, choice in enumerate(page.choices) if choice.check.holds(facts))
            self.outcome = next(borne_out, None)
            if not self.done:
                self.done, self.explained = True, self.outcome
            self.reason = QUOTED.sub(lambda name: _quoted(facts.get(name[1].lower())), page.then)


def _quoted(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return "(not known)"
    if value == round(value):
        return f"{round(value):,}".replace("-", "−")
    return numbers.score(value) if abs(value) >= 1 else numbers.plain(float(f"{value:.2g}"))


def run_facts(snapshot: Snapshot) -> Facts:
    """docs/lessons.md says what each means. One that is not known yet is left out, or None."""
    chart, step = snapshot.chart, snapshot.scene.shown.step
    facts: Facts = {name: snapshot.settings[name] for name in FIELDS}
    facts |= {
        "finished": snapshot.finished,
        "episodes_done": snapshot.episodes,
        "steps_done": snapshot.steps,
        "goals_reached": snapshot.goals,
        "rewound": snapshot.viewing is not None,
        "top_q": float(snapshot.scene.q.max()),
        "optimum": chart.optimum,
    }
    if chart.greedy is not None:
        best = snapshot.best_score.mean_return if snapshot.best_score else chart.greedy
        if snapshot.running:  # nothing has been scored on fresh episodes yet
            best = max([best, *(score for _, score in chart.scores)])
        facts |= {"greedy": chart.greedy, "best_greedy": best}
    if chart.measure == "return" and len(chart.curve.mean):
        facts["online"] = float(chart.curve.mean[-1])
    if step and (value := step.decision.value) is not None:
        facts |= {"state_value": value, "best_advantage": float(step.decision.q.max()) - value}
    return facts | (_game_facts(snapshot.game) if snapshot.game else {})


def _game_facts(game: GameView) -> Facts:
    facts: Facts = {"games": game.games, "wins": game.goals, "losses": game.games - game.goals}
    if game.yours.outcome != CONTINUES:
        facts |= {"your_return": game.yours.total, "agent_return": game.agents.total}
    return facts


def comparison_facts(comparison: ComparisonView | None, plotted: Plotted | None) -> Facts:
    """On a Compare page, `finished` is about the comparison, however far the run has got."""
    if not (comparison and plotted) or comparison.running or comparison.progress < 1:
        return {"finished": False}
    return figure_facts(plotted)


def sweep_facts(sweeps: SweepsView | None, probe: int | None) -> Facts:
    if not (sweeps and sweeps.fresh):
        return {"finished": False, "state_value": None}
    frame = max(sweeps.frames, key=lambda frame: frame.sweeps)
    return {
        "finished": sweeps.sweeps == sweeps.last,
        "sweeps_done": sweeps.sweeps,
        "largest_change": frame.change,
        "improvements": max(frame.improvements for frame in sweeps.frames),
        "state_value": None
        if probe is None or probe >= len(frame.values)
        else float(frame.values[probe]),
    }


def race_facts(race: RaceView | None) -> Facts:
    facts: Facts = {"finished": bool(race and race.finished)}
    for number, lane in enumerate(race.lanes if race else [], 1):
        known = lane.chart.measure == "return" and len(lane.chart.curve.mean)
        online = float(lane.chart.curve.mean[-1]) if known else None
        facts |= {f"online_{number}": online, f"greedy_{number}": lane.chart.greedy}
    return facts
