"""How far a class has got through a lesson."""

from dataclasses import dataclass

from gridplay.files.lesson_checks import Facts
from gridplay.files.lessons import Lesson, Page
from gridplay.session.messages import Snapshot
from gridplay.settings import FIELDS
from gridplay.worlds.base import CONTINUES


@dataclass
class LessonProgress:
    lesson: Lesson
    number: int
    preparing: bool = False  # training the agent that the page starts with
    guess: int | None = None
    done: bool = False
    outcome: int | None = None  # the choice that the run bore out

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]

    def check(self, snapshot: Snapshot, comparing: bool) -> None:
        page, facts = self.page, facts_of(snapshot, comparing)
        if not self.done and page.check and page.check.holds(facts):
            self.done = True
            borne_out = (i for i, choice in enumerate(page.choices) if choice.check.holds(facts))
            self.outcome = next(borne_out, None)


def facts_of(snapshot: Snapshot, comparing: bool) -> Facts:
    """What a lesson's checks can ask about; `lesson_checks.FACTS` says what each means."""
    chart, game, scores = snapshot.chart, snapshot.game, snapshot.chart.scores
    facts: Facts = {name: getattr(snapshot.settings, name) for name in FIELDS}
    facts |= {
        "episodes_done": snapshot.episodes,
        "steps_done": snapshot.steps,
        "goals_reached": snapshot.goals,
        "finished": snapshot.finished,
        "rewound": snapshot.viewing is not None,
        "top_q": float(snapshot.scene.q.max()),
        "optimum": chart.optimum,
    }
    if scores:
        facts |= {"greedy": scores[-1][1], "best_greedy": max(score for _, score in scores)}
    if chart.measure == "return" and len(chart.curve.mean):
        facts["online"] = float(chart.curve.mean[-1])
    if game:
        facts |= {"games": game.games, "wins": game.goals, "losses": game.games - game.goals}
        if game.yours.outcome != CONTINUES:
            facts |= {"your_return": game.yours.total, "agent_return": game.agents.total}
    if comparing:
        comparison = snapshot.comparison
        facts["finished"] = bool(comparison and not comparison.running and comparison.progress == 1)
        for number, arm in enumerate(
            comparison.results if comparison and facts["finished"] else [], 1
        ):
            facts |= {f"online_{number}": arm.mean_return, f"greedy_{number}": arm.greedy_return}
    return facts
