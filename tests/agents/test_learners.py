from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridplay.agents.history import History
from gridplay.agents.tabular import TabularAgent
from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.learners import LEARNERS
from gridplay.learners.base import Transition
from gridplay.learners.expected_sarsa import ExpectedSarsa
from gridplay.policies import POLICIES
from gridplay.policies.base import ILLEGAL, chances_of
from gridplay.policies.epsilon_greedy import EpsilonGreedy
from gridplay.settings import Settings, changed
from gridplay.settings.presets import as_asked
from gridplay.solving.solver import answer_for, best_return
from gridplay.training.run import Run
from gridplay.worlds.base import CONTINUES, GOAL
from gridplay.worlds.catalog import defaults, describe_text, settings_for
from gridplay.worlds.finite import FiniteWorld, finite_rules
from tests.agents.making import policy_of

RIGHT = 1
CORRIDOR = "step: 0\nG: goal +8\nS . . G"


def corridor(**asked):
    by_hand = {"alpha": 0.5, "gamma": 0.5, "epsilon": 0.0, "planning_steps": 0} | asked
    return Run(as_asked(defaults(describe_text("corridor", CORRIDOR)), by_hand))


def learn(agent, s, a, reward, s2, terminal=False, epsilon=0.0):
    step = Transition(s, a, reward, s2, terminal, False)
    return agent.learner.update(step, EpsilonGreedy(epsilon), agent.rng)


def trained(name, **asked):
    run = Run(settings_for(name, {"checkpoint_every": 50_000_000} | asked))
    run.advance(10**9)
    return run


@pytest.mark.parametrize(
    ("learner", "next_value"),
    [("q", 8), ("dyna-q", 8), ("double-q", 8), ("expected-sarsa", 0.625 * 8 + 0.125 * 4)],
)
def test_one_update_by_hand(learner, next_value):
    agent = corridor(agent=learner).agent
    agent.set_table(np.array([[0, 2, 0, 0], [4, 8, 0, 0], [0] * 4, [0] * 4]))
    update = learn(agent, 0, RIGHT, 1.0, 1, epsilon=0.5)
    assert update.new == 2 + 0.5 * (1 + 0.5 * next_value - 2)


@pytest.mark.parametrize("name", POLICIES)
def test_expected_sarsa_weighs_by_the_chances_shown(name):
    q, policy = np.array([1.0, ILLEGAL, 3.0, -2.0, 3.0]), policy_of(name, 5, 0.7)
    mean = chances_of(policy, q)[q != ILLEGAL] @ q[q != ILLEGAL]
    policy = SimpleNamespace(in_state=lambda _, policy=policy: policy)
    step = Transition(0, 0, 0.0, 0, False, False)
    update = ExpectedSarsa(q[None], 0.5, 1.0, np.empty(5)).update(step, policy, None)
    assert update.next_value == pytest.approx(mean)


def test_sarsa_learns_from_the_action_that_it_then_takes():
    run = corridor(agent="sarsa", epsilon=1.0, initial_spread=5)
    seen = set()
    for _ in range(60):
        table, step = run.agent.table.copy(), run.step()
        if step.outcome == CONTINUES:
            s, a, s2 = step.before[0], step.decision.action, step.after[0]
            learned, taken = run.agent.table[s, a], run.step().decision.action
            assert learned == pytest.approx(table[s, a] / 2 + table[s2, taken] / 4)
            seen.add(taken)
    assert len(seen) == 4


def test_double_q_lets_one_table_pick_and_the_other_judge():
    agent, results = corridor(agent="double-q").agent, set()
    for _ in range(20):
        agent.learner.pair[:] = 0
        agent.learner.pair[:, 1, :2] = [[8, 4], [2, 6]]
        learn(agent, 0, RIGHT, 0.0, 1)
        results.add((*agent.learner.pair[:, 0, RIGHT], agent.table[0, RIGHT]))
    assert results == {(0.5, 0, 0.25), (0, 1, 0.5)}


def test_dyna_q_repeats_what_it_remembers():
    agent = corridor(agent="dyna-q", planning_steps=2).agent
    learn(agent, 2, RIGHT, 8.0, 3, terminal=True)
    assert agent.table[2, RIGHT] == 7  # 4, then 6, then 7


@pytest.mark.parametrize("learner", ["q", "sarsa"])
def test_traces_pass_the_reward_back_fading_by_gamma_lambda(learner):
    agent = corridor(agent=learner, trace_decay=0.5).agent
    for s, reward in enumerate([0.0, 0.0, 8.0]):
        learn(agent, s, RIGHT, reward, s + 1, terminal=s == 2)
    assert agent.table[:3, RIGHT].tolist() == [0.25, 1, 4]


@pytest.mark.parametrize(("learner", "cut"), [("q", True), ("sarsa", False)])
def test_exploring_cuts_only_q_learnings_trail(learner, cut):
    run = corridor(agent=learner, trace_decay=1.0, gamma=1.0, epsilon=1.0, initial_spread=5)
    lengths = set()
    for _ in range(100):
        step = run.step()
        if step.decision.explored and step.outcome == CONTINUES:
            lengths.add(run.agent.learner.traces.trace_length[0])
    assert (lengths == {1}) == cut


@pytest.mark.parametrize("trace_decay", [0.6, 0.9, 1])
@pytest.mark.parametrize("epsilon", [0, 0.1, 1])
@pytest.mark.parametrize("learner", ["q", "sarsa"])
def test_the_boldest_traces_do_not_blow_up_where_rewards_never_end(learner, epsilon, trace_decay):
    bold = {"alpha": 1, "gamma": 1, "trace_decay": trace_decay, "epsilon": epsilon}
    run = trained("jump-grid", agent=learner, **bold)
    assert abs(run.agent.table).max() <= 10 * run.history.steps  # no step pays more than 10


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("trace_states", [0, 4]),
        ("trace_actions", [RIGHT, -2]),
        ("trace_length", [-1]),
        ("next_action", [4]),
        ("place", [10**6, 0]),
        ("state", [-np.inf, 0]),
    ],
)
def test_an_episode_that_compiled_code_could_not_go_on_with_is_refused(name, numbers):
    run = corridor(agent="sarsa", trace_decay=0.9)
    run.agent.set_table(np.tile([0.0, 1, 0, 0], (4, 1)))
    run.advance(2)
    knowledge, working = run.agent.knowledge(), run.agent.working_state()
    assert working["trace_states"].tolist() == [0, 1]
    working[name][:] = numbers
    with pytest.raises(GridplayError):
        run.agent.restore(knowledge, working)


def test_a_lost_agent_is_scored_briefly_at_checkpoints_and_fully_when_asked():
    run = Run(settings_for("mountain-car", {"step_limit": 100_000}))
    run.agent.set_table(np.tile([0.0, 1, 0], (run.world.rows, 1)))  # it never pushes
    for steps, episodes in [(1, 1), (250_000, 3), (10**9, 8)]:
        within, whole = stream(0, "test"), stream(0, "test")
        assert run.agent.score_within(8, steps, within) == run.agent.score(episodes, whole)
        assert within.random() == whole.random()


@pytest.mark.parametrize(
    "learner",
    [name for name, cls in LEARNERS.items() if cls.td and cls.learns == "q" and not cls.only_for],
)
def test_a_time_out_bootstraps_and_a_terminal_step_does_not(learner):
    run = corridor(agent=learner, alpha=1.0, step_limit=1, initial_q=100)
    assert run.step().update[0].numbers.endswith("= 50.00")
    run.agent.set_table(np.tile([0.0, 100, 0, 0], (4, 1)))
    run.agent.place((2, 0))
    assert run.step().update[0].numbers == "8 = 8.00"
    assert run.agent.table[2, RIGHT] == (54 if learner == "double-q" else 8)


@pytest.mark.parametrize(("terminated", "learned"), [(True, [1.5, 2]), (False, [2.5, 4])])
def test_monte_carlo_learns_each_return_once_the_episode_ends(terminated, learned):
    agent = corridor(agent="monte-carlo").agent
    agent.table[2] = 8
    learn(agent, 0, RIGHT, 1.0, 1)
    assert not agent.table[:2].any()
    agent.learner.update(Transition(1, RIGHT, 4.0, 2, terminated, not terminated), None, None)
    assert agent.table[:2, RIGHT].tolist() == learned


def test_a_blank_table_does_not_walk_into_a_wall_forever():
    assert corridor().score(50).success_rate == 1


@pytest.mark.parametrize("policy", ["epsilon-greedy", "epsilon-soft", "softmax"])
def test_rooms_converge_to_the_known_q(policy):
    run = trained("rooms", policy=policy)
    np.testing.assert_allclose(run.agent.table, answer_for(run.world, (0, 0)).q[0], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "within"),
    [
        ("deep-sea", 1e-6),
        ("cliff", 0),
        ("windy", 0),
        ("jump-grid", 0),
        ("book-grid", 0.03),
        ("frozen-lake", 0.04),
        ("frozen-lake-8x8", 0.09),
        ("gym:Taxi", 0.2),
    ],
)
def test_the_defaults_come_close_to_the_optimum(name, within):
    run = trained(name)
    assert run.score(5000).mean_return >= best_return(run.world) - within


@pytest.mark.parametrize(("name", "floor"), [("blobs", 18.8), ("mountain-car", -103)])
def test_the_defaults_learn_the_large_worlds(name, floor):
    assert trained(name).score(5000).mean_return >= floor


def test_on_the_cliff_sarsa_earns_more_and_q_learning_finds_the_better_path():
    q, sarsa = trained("cliff"), trained("cliff", agent="sarsa")
    assert sarsa.history.returns[200:].mean() > q.history.returns[200:].mean() + 10
    assert q.score().mean_return == -13 > sarsa.score().mean_return


def test_planning_finds_the_mazes_fourteen_steps_sooner():
    early = {"episodes": 10, "epsilon": 0.1}
    assert trained("maze").history.lengths[-1] == 14
    dyna, q = trained("maze", agent="dyna-q", **early), trained("maze", **early)
    assert dyna.history.lengths[3:].mean() < q.history.lengths[3:].mean() / 2


class RandomWorld(FiniteWorld):
    def __init__(self, settings, states, actions, branches):
        super().__init__(settings)
        rng, size = stream(settings.seed, "random world"), (states, actions, branches)
        self.shape, self.picture, self.actions = (states,), (1, states), ("?",) * actions
        self.habitable = np.ones(states, bool)
        self.rules = finite_rules(
            next_state=rng.integers(states, size=size),
            probability=rng.dirichlet(np.ones(branches), size[:2]),
            reward=rng.uniform(-1, 1, size),
            outcome=np.where(rng.random(size) < 0.2, GOAL, CONTINUES),
            start_chances=np.ones(states),
        )


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 3), st.integers(1, 3))
def test_q_learning_converges_to_the_solvers_q_on_random_worlds(seed, states, actions, branches):
    settings = changed(Settings(), {"seed": seed, "gamma": 0.7, "epsilon": 1, "step_limit": 3})
    world, history = RandomWorld(settings, states, actions, branches), History()
    agent = TabularAgent(world, settings)
    for alpha, steps in [(0.1, 20_000), (0.01, 50_000), (0.0005, 400_000)]:
        agent.configure(world, changed(settings, {"alpha": alpha}))
        agent.advance(steps, 500_000, history)
    np.testing.assert_allclose(agent.table, answer_for(world, (0, 0)).q[0], atol=0.08)
