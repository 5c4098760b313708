"""An agent whose Q is a table. It puts a learner and a policy into the episode loop."""

from collections import deque
from typing import Any

import numpy as np
from numpy.random import Generator

from gridplay.agents.base import Agent, Decision, Score, Step
from gridplay.agents.history import History
from gridplay.agents.loop import Record, carry_on, play, play_episodes, starting_at
from gridplay.agents.memory import Store, parts_with
from gridplay.agents.saved import copied, fill, random_state, require, restore_random_state
from gridplay.agents.schedules import schedule_of
from gridplay.agents.table_actors import Training, Watched, width_of
from gridplay.agents.table_scoring import score_table
from gridplay.arrays import Array, Arrays, stream
from gridplay.compiled import as_python, slowed_by
from gridplay.declare import LONGEST_EPISODE, Memory
from gridplay.errors import GridplayError
from gridplay.learners import LEARNERS
from gridplay.learners.base import Transition
from gridplay.learners.explain import Line
from gridplay.policies import POLICIES
from gridplay.policies.base import ILLEGAL, chances_of
from gridplay.policies.greedy import Greedy
from gridplay.settings import Settings
from gridplay.settings.fields import replaced
from gridplay.settings.table import TableSettings
from gridplay.worlds.base import CONTINUES, Observation, State, World, is_terminal

COUNTS_SHOWN = ("pulls", "tries")  # arrays with a number for each action


class TabularAgent(Agent):
    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.store, self.rng = Store(world), stream(settings.seed, "training")
        # Q, shaped (rows, actions), with −∞ for illegal actions.
        self.table = self.store.array("q", Memory("states", "actions"))
        self.visits = self.store.array("visits", Memory("states", holds="counts"))
        _, initial_q, spread, lead = settings.of(TableSettings)
        self.drawn_at_first = bool(initial_q or spread or lead or world.legal is not None)
        if self.drawn_at_first:
            q = self.rng.random(out=self.table)  # in place, as it may be hundreds of megabytes
            q *= -spread
            q += initial_q
            q[:, 0] += lead
            self.set_table(q)
        self._place = starting_at(world.rules.start(self.rng))
        self._choices: deque[Decision] = deque()
        self.configure(world, settings)

    def configure(self, world: World, settings: Settings) -> None:
        old = self.settings
        super().configure(world, settings)
        self.learner = self.store.build(settings.learner, settings)
        self.policy = self.store.build(POLICIES[settings.policy], settings)
        self.actor: Any = Training(
            self.learner, self.policy, schedule_of(settings), self.visits, width_of(self.table)
        )
        # With learning off, an agent that has no Q to be greedy about keeps to its policy.
        self.playing: Any = Greedy() if settings.learns == "q" else self.policy
        if old.learner is not settings.learner:
            self.learner.end_episode()
        if not world.allows(self.state):
            self._place = starting_at(world.rules.start(self.rng))
            self.place(self.state)
        elif (old.policy, schedule_of(old)) != (settings.policy, self.actor.schedule):
            self._choices.clear()
            for forget in parts_with("forget_plans", self.learner):
                forget()

    @property
    def state(self) -> State:
        return self._place.state

    def place(self, state: State) -> None:
        self._place = self._place._replace(state=state)
        self._choices.clear()
        self.learner.end_episode()

    def set_table(self, q: Array) -> None:
        for table in self.store.tables:
            table[:] = q.reshape(self.table.shape)
            if self.world.legal is not None:
                table[..., ~self.world.legal] = ILLEGAL

    def advance(self, steps: int, until_episode: int, history: History) -> None:
        history.reserve(self.settings.episodes)
        self._choices.clear()
        with history.recording(until_episode) as record:
            self._place = play_episodes(*self._arguments(steps, record))
        self.refresh()

    def refresh(self) -> None:
        """Bring the table up to date, where it is worked out from weights."""
        if hasattr(self.learner, "refresh"):
            self.learner.refresh()

    def _arguments(self, steps: int, record: Record) -> tuple[Any, ...]:
        limit = self.settings.step_limit
        return self.world.rules, self.actor, self._place, steps, limit, record, self.rng

    @property
    def slowed_by(self) -> str:
        with History().recording(0) as record:
            return slowed_by(play_episodes, *self._arguments(0, record))

    def step(self, until_episode: int, history: History) -> Step | None:
        rules, episode, before = self.world.rules, history.episodes, self._place
        if episode >= until_episode:
            return None
        actor = Watched(self.actor.in_episode(episode), self._choices)
        after = as_python(play, rules, actor, before, 1, self.settings.step_limit, self.rng)
        with history.recording(until_episode) as record:
            self._place = carry_on(rules, before, after, record, self.rng)
        if after.outcome != CONTINUES:
            self._choices.clear()
        notes = [
            actor.decision.note,
            *(note() for note in parts_with("note", self.learner, self.policy)),
        ]
        actor.decision.note = " ".join(filter(None, notes))
        lines = as_python(self.learner.explain, actor.step, actor.update)
        step = Step.between(before.state, after, actor.decision, episode, lines)
        step.planned = next((plans() for plans in parts_with("plans", self.learner)), None)
        self.refresh()
        return step

    def learn_from(self, step: Step) -> list[Line]:
        if not self.is_q_table:
            return [Line("no update", "it learns only from its own moves")]
        learner = self.off_policy_learner()
        s, s2 = self.world.row_of(step.before), self.world.row_of(step.after)
        move = Transition(
            s, step.decision.action, step.reward, s2, is_terminal(step.outcome), False
        )
        update = as_python(self.actor._replace(learner=learner).learn, move, self.rng)
        return learner.explain(move, update)

    @property
    def is_q_table(self) -> bool:
        """Whether its table is Q itself, which Q-learning or a file can write to."""
        return self.settings.learns == "q" and not hasattr(self.learner, "refresh")

    def off_policy_learner(self) -> Any:
        """A person does not follow the agent's policy, so only an off-policy update is right."""
        kind = type(self.learner) if self.learner.off_policy else LEARNERS["q"]
        return self.store.build(kind, replaced(self.settings, {"trace_decay": 0.0}))

    def q_values(self, observation: Observation) -> Array:
        return self.q_rows(np.array([self.world.rules.row(observation)]))[0]

    def q_rows(self, rows: Array) -> Array:
        """An agent that has no Q gives what it has: each action's chance, or V for every one."""
        q = self.table.take(rows, axis=0)
        if self.settings.learns == "q":
            return q
        if self.settings.learns == "v":
            return np.where(q == ILLEGAL, ILLEGAL, self.learner.values[rows, None])
        weights = np.exp(q - q.max(axis=1, keepdims=True))
        return np.where(q == ILLEGAL, ILLEGAL, weights / weights.sum(axis=1, keepdims=True))

    def greedy_action(self, observation: Observation, rng: Generator) -> int:
        return int(self.playing.choose(self.table[self.world.rules.row(observation)], rng))

    def decide(self, observation: Observation, rng: Generator) -> Decision:
        row = self.table[self.world.rules.row(observation)].copy()
        return Decision(int(self.playing.choose(row, rng)), row, chances_of(self.playing, row))

    def layers(self, rows: Array) -> Arrays:
        saved, declared = self.store.saved("run"), self.store.declared
        layers = {
            name: array
            for name, array in saved.items()
            if declared[name].axes == ("states",) or name in COUNTS_SHOWN
        }
        for more in parts_with("layers", self.learner):
            layers |= more(self.world.rows)
        return {name: layer[rows] for name, layer in layers.items()}

    def score_within(self, episodes: int, steps: int, rng: Generator) -> Score:
        return score_table(
            self.table, self.playing, self.world, self.settings, episodes, steps, rng
        )

    def warm_up(self) -> None:
        self.advance(0, 0, History())
        brief = replaced(self.settings, {"step_limit": 1})
        score_table(self.table, self.playing, self.world, brief, 1, 1, stream(0, "unused"))

    def live_knowledge(self) -> Arrays:
        return self.store.saved("run")

    def working_state(self) -> Arrays:
        return (
            copied(self.store.saved("episode"))
            | self._place_saved()
            | {"random": random_state(self.rng)}
        )

    def _place_saved(self) -> Arrays:
        state, steps, total, *_ = self._place
        return {"state": np.array(state, np.float64), "place": np.array([steps, total], np.float64)}

    def restore(self, knowledge: Arrays, working_state: Arrays | None = None) -> None:
        self.store.restore("run", knowledge)
        legal = True if self.world.legal is None else self.world.legal
        if any(((table == ILLEGAL) == legal).any() for table in self.store.tables):
            raise GridplayError("its table does not match its world's legal actions")
        if working_state is not None:
            self.store.restore("episode", working_state)
            fill(saved := self._place_saved(), working_state)
            require(saved["place"][:1], 0, LONGEST_EPISODE - 1, "unfinished episode")
            steps, total = saved["place"].tolist()
            self._place = starting_at(self.world.state_from(saved["state"]))._replace(
                steps=int(steps), total=total
            )
            restore_random_state(self.rng, working_state)
        self._choices.clear()
        self.configure(self.world, self.settings)
