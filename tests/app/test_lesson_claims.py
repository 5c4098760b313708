"""What the lessons say holds on other seeds than their own. GRIDPLAY_LONG=1 tries many."""

import numpy as np
import pytest

from gridplay.directions import STRAIGHT
from gridplay.settings import changed
from gridplay.teaching.lesson_checks import figure_facts
from gridplay.teaching.lessons import read_lesson, shipped_lessons
from gridplay.training.compare import Comparison
from gridplay.training.compare_arms import arms_for, arms_of
from gridplay.training.curves import trend_of
from gridplay.training.episode import Episode
from gridplay.training.figure_results import Plotted
from gridplay.training.run import Run
from gridplay.worlds.base import CONTINUES, FAILED
from tests.app.student import ANSWERS, LONG, after_the_blob

PAGES = {page.title: page for path in shipped_lessons() for page in read_lesson(path).pages}


def seeded(title):
    """The page's settings with other seeds, far enough apart that comparisons share none."""
    settings = PAGES[title].setup.settings
    slow = settings.uses_network or settings.episodes > 100_000
    count = (6 if slow else 30) if LONG else (1 if slow else 3)
    if settings.uses_network and PAGES[title].setup.compare:
        count = 3  # each is several runs
    apart = max(1000, figure.seeds if (figure := PAGES[title].setup.compare) else 0)
    return [changed(settings, {"seed": apart * (k + 1)}) for k in range(count)]


def trained(settings):
    run = Run(settings)
    run.advance(10**12)
    return run


def top_q(run):
    return run.agent.q_rows(run.world.map_rows(run.agent.state).ravel()).max()


def facts_at_the_end(settings):
    run = trained(settings)
    scores = [score for _, score in run.scores]
    return {
        "online": trend_of(run.history.returns, settings.episodes).mean[-1],
        "greedy": scores[-1],
        "best_greedy": max(scores),
        "goals_reached": run.history.goals,
        "top_q": top_q(run),
        "finished": True,
    }


def facts_by_steps(settings, check):
    run, facts = Run(settings), {}
    while not check.holds(facts):
        decision = run.step().decision
        facts = {"steps_done": run.history.steps, "top_q": top_q(run)}
        if decision.value is not None:
            facts["best_advantage"] = decision.q.max() - decision.value
    return facts


def facts_compared(settings, figure):
    comparison = Comparison(
        arms_of(settings, figure), figure.seeds, None, figure.measure, figure.steps
    )
    comparison.wait()
    return figure_facts(Plotted(figure, comparison.results()))


def test_every_prediction_has_an_expected_answer():
    assert ANSWERS.keys() == {title for title, page in PAGES.items() if page.choices}


@pytest.mark.parametrize(
    "title",
    [
        pytest.param(title, marks=[pytest.mark.slow] * PAGES[title].setup.settings.uses_network)
        for title in ANSWERS
        if not PAGES[title].setup.solve
    ],
)
def test_the_explained_answer_is_the_one_that_comes_true(title):
    page = PAGES[title]
    if page.setup.compare and page.setup.settings.uses_network and not LONG:
        pytest.skip("slow; without GRIDPLAY_LONG=1, test_lessons.py compares these on three seeds")
    if page.setup.compare and page.setup.compare.measure and not LONG:
        pytest.skip("a mean over many seeds already; test_lessons.py makes it on the page's own")
    for settings in seeded(title):
        if page.setup.compare:
            facts = facts_compared(settings, page.setup.compare)
        elif page.setup.race:
            lanes = [facts_at_the_end(arm.settings) for arm in arms_for(settings, *page.setup.race)]
            facts = {f"online_{number}": lane["online"] for number, lane in enumerate(lanes, 1)}
        elif page.setup.speed == "step":
            facts = facts_by_steps(settings, page.check)
        else:
            facts = facts_at_the_end(settings)
        answer = next((choice.text for choice in page.choices if choice.check.holds(facts)), None)
        assert answer == ANSWERS[title], (settings.seed, facts)


def test_a_random_blob_meets_the_enemy_about_as_often_as_the_food():
    for settings in seeded("Knowing nothing"):
        returns = trained(settings).history.returns
        # Only the enemy takes a return below −200, and only the food above it.
        assert 0.7 < (returns < -200).sum() / (returns > -200).sum() < 1.4


def test_doors_that_pay_nothing_gain_value_within_twenty_episodes():
    for settings in seeded("Value flows backwards"):
        q = trained(changed(settings, {"episodes": 20})).agent.q_rows(np.arange(6))
        assert q[:, :5].max() > 0


def test_a_high_epsilon_spoils_the_return_but_not_the_path():
    for settings in seeded("The price of exploring"):
        run = trained(settings)
        run.change(changed(settings, {"epsilon": 0.45, "episodes": 2 * settings.episodes}))
        run.advance(10**12)
        assert run.history.returns[-200:].mean() < -150 and run.scores[-1][1] == -13


def test_vdbe_stops_exploring_along_its_path():
    for settings in seeded("VDBE"):
        run = trained(settings)
        assert run.agent.layers(np.arange(24, 37))["epsilon"].max() < 0.01


def test_most_of_a_short_runs_table_is_never_visited():
    for settings in seeded("A table learns row by row"):
        run = trained(settings)
        assert run.world.rows == 130_321
        assert (run.agent.layers(np.arange(run.world.rows))["visits"] > 0).mean() < 0.2


def share_caught(run):
    """By someone who steers the enemy straight at the blob."""
    world, rng, caught = run.world.steered("enemy"), np.random.default_rng(0), 0
    for _ in range(200):
        episode = Episode(world, world.rules.start(rng), rng)
        while not episode.over:
            action = list(STRAIGHT).index(after_the_blob(episode.state))
            episode.state, _, episode.outcome = world.nudge(episode.state, "enemy", action)
            if episode.outcome == CONTINUES:
                episode.take(episode.greedy_decision(run.agent))
        caught += episode.outcome == FAILED
    return caught / 200


def test_the_blob_is_caught_within_a_few_episodes_and_less_once_it_has_been_hunted():
    for naive, hunted in zip(seeded("Catch it"), seeded("Catch it now"), strict=True):
        before, after = share_caught(trained(naive)), share_caught(trained(hunted))
        assert before > 0.15 and after < before / 2


def test_mean_advantages_add_up_to_nothing():
    for settings in seeded("Two questions"):
        run = trained(settings)
        for room in range(6):
            decision = run.agent.decide((room,), np.random.default_rng(0))
            doors = decision.q[np.isfinite(decision.q)]
            assert decision.value > 100 and doors.mean() == pytest.approx(decision.value, abs=0.01)
