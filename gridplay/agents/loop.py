"""The training loop of every tabular learner, at every speed."""

from typing import NamedTuple

from numpy.random import Generator

from gridplay.agents import learners
from gridplay.agents.learners import DOUBLE_Q, DYNA_Q, EXPECTED_SARSA, SARSA, Model, Traces
from gridplay.agents.policies import (
    VDBE,
    VDBE_SOFTMAX,
    Blend,
    adapted_epsilon,
    best_action,
    best_value,
    blend_of,
    choose,
    count_legal,
)
from gridplay.agents.schedules import Schedule, level_at
from gridplay.compiled import kernel, rule
from gridplay.worlds.base import CONTINUES, Array, Rules, State, is_success, is_terminal, with_limit

UNDECIDED = -1


class Memory(NamedTuple):
    """Everything that a tabular agent knows. Parts that its settings don't use are empty."""

    q: Array  # (rows, actions); for Double Q-learning, the mean of the pair
    visits: Array  # (rows,)
    epsilon: Array  # (rows,): VDBE's ε(s)
    pair: Array  # (2, rows, actions): Double Q-learning's two tables
    model: Model
    traces: Traces
    scratch: Array  # (actions,)
    drawn_from: Array  # (actions + 2,): the Q and the blend when SARSA drew its next action


class Knobs(NamedTuple):
    """The settings, as numbers."""

    learner: int
    policy: int
    schedule: Schedule
    alpha: float
    gamma: float
    trace_decay: float
    sigma: float
    planning_steps: int
    step_limit: int


class Place(NamedTuple):
    """How far the run has got, down to the step."""

    episode: int
    goals: int  # episodes that reached the goal
    step: int
    total: float
    action: int  # SARSA's next action, or UNDECIDED


class Update(NamedTuple):
    """The numbers of one update."""

    old: float
    next_worth: float
    target: float
    new: float
    table: int  # which of Double Q-learning's tables changed
    next_action: int


@rule
def blend_at(memory: Memory, knobs: Knobs, s: int, level: float) -> Blend:
    adaptive = knobs.policy == VDBE or knobs.policy == VDBE_SOFTMAX
    return blend_of(knobs.policy, level, memory.epsilon[s] if adaptive else 0.0)


@rule
def learn(
    memory: Memory,
    knobs: Knobs,
    s: int,
    a: int,
    reward: float,
    s2: int,
    terminal: bool,
    level: float,
    rng: Generator,
) -> Update:
    """One update of Q(s, a), after a step to `s2`."""
    q, table, a2 = memory.q, 0, UNDECIDED
    if knobs.learner == SARSA:
        blend = blend_at(memory, knobs, s2, level)
        a2 = choose(q[s2], blend, memory.scratch, rng)
        next_worth = learners.sarsa(q[s2], a2)
        for action in range(q.shape[1]):
            memory.drawn_from[action] = q[s2, action]
        memory.drawn_from[-2], memory.drawn_from[-1] = blend
    elif knobs.learner == EXPECTED_SARSA:
        blend = blend_at(memory, knobs, s2, level)
        next_worth = learners.expected_sarsa(q[s2], blend, memory.scratch)
    elif knobs.learner == DOUBLE_Q:
        table = int(rng.random() < 0.5)
        q = memory.pair[table]
        next_worth = learners.double_q(q[s2], memory.pair[1 - table, s2], rng)
    else:
        next_worth = learners.q_learning(q[s2])

    old, target = q[s, a], learners.td_target(reward, knobs.gamma, next_worth, terminal)
    learners.td_update(q, s, a, target, knobs.alpha)
    new = q[s, a]

    if knobs.learner == DOUBLE_Q:
        memory.q[s, a] = (memory.pair[0, s, a] + memory.pair[1, s, a]) / 2
    if knobs.learner == DYNA_Q:
        learners.remember(memory.model, s * q.shape[1] + a, reward, -1 if terminal else s2)
        learners.plan(q, memory.model, knobs.planning_steps, knobs.alpha, knobs.gamma, rng)
    if knobs.trace_decay > 0:
        learners.spread(q, memory.traces, s, a, new - old, knobs.gamma * knobs.trace_decay)
    if knobs.policy == VDBE or knobs.policy == VDBE_SOFTMAX:
        legal = count_legal(q[s])
        memory.epsilon[s] = adapted_epsilon(memory.epsilon[s], new - old, knobs.sigma, legal)
    memory.visits[s] += 1
    return Update(old, next_worth, target, new, table, a2)


@kernel
def train(
    rules: Rules,
    memory: Memory,
    knobs: Knobs,
    state: State,
    place: Place,
    steps: int,
    returns: Array,
    lengths: Array,
    rng: Generator,
) -> tuple[int, State, Place, tuple[State, int, float, int], Update]:
    """Take up to `steps` steps, stopping early once `returns` is full.

    Gives the number taken, where that leaves the run, and the last step with its update.
    """
    return _train(rules, memory, knobs, state, place, steps, returns, lengths, rng)


@rule
def _train(
    rules: Rules,
    memory: Memory,
    knobs: Knobs,
    state: State,
    place: Place,
    steps: int,
    returns: Array,
    lengths: Array,
    rng: Generator,
) -> tuple[int, State, Place, tuple[State, int, float, int], Update]:
    episode, goals, step, total, planned = place
    level = level_at(knobs.schedule, episode)
    s = rules.row(rules.observe(state))
    taken, after, a, reward, outcome = 0, state, 0, 0.0, CONTINUES
    update = Update(0.0, 0.0, 0.0, 0.0, 0, UNDECIDED)
    while taken < steps and episode < len(returns):
        a = planned
        if a == UNDECIDED:
            a = choose(memory.q[s], blend_at(memory, knobs, s, level), memory.scratch, rng)
        if (
            knobs.trace_decay > 0
            and knobs.learner != SARSA
            and memory.q[s, a] < best_value(memory.q[s])
        ):
            memory.traces.length[0] = 0  # Watkins: exploring cuts the trail

        after, reward, outcome = rules.step(state, a, rng)
        s2 = rules.row(rules.observe(after))
        update = learn(memory, knobs, s, a, reward, s2, is_terminal(outcome), level, rng)

        state, s, planned = after, s2, update.next_action
        taken, step, total = taken + 1, step + 1, total + reward
        outcome = with_limit(outcome, step, knobs.step_limit)
        if outcome != CONTINUES:
            returns[episode], lengths[episode] = total, step
            episode, goals = episode + 1, goals + is_success(outcome)
            state, step, total, planned = rules.start(rng), 0, 0.0, UNDECIDED
            s, level = rules.row(rules.observe(state)), level_at(knobs.schedule, episode)
            memory.traces.length[0] = 0
    place = Place(episode, goals, step, total, planned)
    return taken, state, place, (after, a, reward, outcome), update


@kernel
def play_greedily(
    rules: Rules, q: Array, episodes: int, step_limit: int, rng: Generator
) -> tuple[float, int]:
    """The summed return and the number of successes of greedy episodes, with learning off."""
    total, goals = 0.0, 0
    for _ in range(episodes):
        state, step, outcome = rules.start(rng), 0, CONTINUES
        while outcome == CONTINUES:
            action = best_action(q[rules.row(rules.observe(state))], rng)
            state, reward, outcome = rules.step(state, action, rng)
            total, step = total + reward, step + 1
            outcome = with_limit(outcome, step, step_limit)
        goals += is_success(outcome)
    return total, goals
