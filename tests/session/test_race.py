import numpy as np
import pytest

from gridplay.session import tempo
from gridplay.training.run import Run
from gridplay.worlds.catalog import settings_for

LANES = [
    (agent, settings_for("cliff", {"agent": agent, "episodes": 200, "seed": seed}))
    for seed, agent in enumerate(["q", "sarsa"], 3)
]


@pytest.fixture
def window(open_window):
    window = open_window("cliff")
    window.do("start_race", LANES)
    window.do("show_race", True)
    return window


@pytest.mark.parametrize("speed", ["fast", "max"])
def test_each_agent_learns_what_it_would_alone_on_the_first_seed(window, monkeypatch, speed):
    monkeypatch.setattr(tempo, "FAST_RUN_SECONDS", 0.2)
    window.do("set_speed", speed)
    window.do("set_running", True)
    while window.session.contests.race.running:
        window.worker.tick()
    for raced, (agent, _) in zip(window.session.contests.race.runs, LANES, strict=True):
        alone = Run(settings_for("cliff", {"agent": agent, "episodes": 200, "seed": 3}))
        alone.advance(10**9)
        assert np.array_equal(raced.agent.table, alone.agent.table)
    assert window.run.history.steps == 0
    window.do("rewind", 0)
    assert [(lane.episode, lane.scene.q.any()) for lane in window.snapshot().race.lanes] == [
        (0, 0)
    ] * 2
    window.do("keep_lane", 1)
    assert (window.run.settings.agent, window.run.history.episodes) == ("sarsa", 200)


def test_at_fast_the_others_wait_for_a_slow_agent(window, monkeypatch):
    monkeypatch.setattr(tempo, "FAST_RUN_SECONDS", 0.001)
    window.do("set_running", True)
    quick, stuck = window.session.contests.race.pacers
    monkeypatch.setattr(stuck, "tick", bool)
    for _ in range(100):
        window.worker.tick()
    assert 0 < quick.run.history.episodes <= 11


def test_a_step_moves_every_agent_once(window):
    window.do("set_speed", "step")
    window.do("set_running", True)
    assert [run.history.steps for run in window.session.contests.race.runs] == [1, 1]


def test_five_agents_are_refused(window):
    window.do("start_race", LANES[:1] * 5)
    assert window.problems == ["A race takes from 2 to 4 agents, not 5."]


def test_fast_gives_most_of_its_time_to_the_span_of_learning(monkeypatch):
    monkeypatch.setattr(tempo.time, "monotonic", lambda: 0.0)
    pace = tempo.Tempo([Run(settings_for("cliff"))])
    pace.span = 10, 100
    pace._lay_out()
    assert [round(pace.due(seconds)) for seconds in (0, 2.4, 15.6, 20)] == [0, 10, 100, 1000]
