"""An agent whose Q is a table. It owns the arrays; the learning happens in `loop`."""

import numpy as np
from numpy.random import Generator

from gridplay.agents import loop
from gridplay.agents.base import (
    Agent,
    Arrays,
    Decision,
    Line,
    Score,
    Step,
    copy_into,
    random_state,
    set_random_state,
)
from gridplay.agents.explain import explain
from gridplay.agents.history import History
from gridplay.agents.learners import DOUBLE_Q, DYNA_Q, LEARNERS, Q_LEARNING, Model, Traces
from gridplay.agents.loop import UNDECIDED, Knobs, Memory, Place, Update
from gridplay.agents.policies import ILLEGAL, POLICIES, chances_of
from gridplay.agents.schedules import level_at, schedule_of
from gridplay.errors import GridplayError
from gridplay.settings import FIELDS, Settings
from gridplay.worlds.base import Array, Observation, State, World, is_terminal, stream

# A trail holds each step of an episode at most once.
LONGEST_TRAIL = int(FIELDS["step_limit"].limits()[1]) + 1


def _blank_memory(world: World, settings: Settings) -> Memory:
    rows, actions = world.rows, len(world.actions)
    entries = rows * actions if settings.agent == "dyna-q" else 0
    trail = min(rows * actions, LONGEST_TRAIL)
    return Memory(
        q=np.zeros((rows, actions)),
        visits=np.zeros(rows, np.int64),
        epsilon=np.ones(0),
        pair=np.zeros((2, rows if settings.agent == "double-q" else 0, actions)),
        model=Model(
            np.zeros(entries),
            np.zeros(entries, np.int32),
            np.zeros(entries, bool),
            np.zeros(entries, np.int32),
            np.zeros(1, np.int64),
        ),
        traces=Traces(
            np.zeros(trail, np.int32),
            np.zeros(trail, np.int32),
            np.zeros(trail),
            np.zeros(1, np.int64),
        ),
        scratch=np.zeros(actions),
        drawn_from=np.zeros(actions + 2),
    )


class TabularAgent(Agent):
    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.memory = _blank_memory(world, settings)
        self.rng = stream(settings.seed, "training")
        if settings.initial_q or settings.initial_spread or world.legal is not None:
            noise = self.rng.random(self.memory.q.shape) * settings.initial_spread
            self.set_table(settings.initial_q - noise)
        self._start_episode()
        self.configure(world, settings)

    def configure(self, world: World, settings: Settings) -> None:
        super().configure(world, settings)
        if settings.policy.startswith("vdbe") and not len(self.memory.epsilon):
            self.memory = self.memory._replace(epsilon=np.ones(world.rows))
        self.knobs = Knobs(
            learner=LEARNERS.index(settings.agent),
            policy=POLICIES.index(settings.policy),
            schedule=schedule_of(settings),
            alpha=settings.alpha,
            gamma=settings.gamma,
            trace_decay=settings.trace_decay if FIELDS["trace_decay"].applies(settings) else 0.0,
            sigma=settings.sigma,
            planning_steps=settings.planning_steps,
            step_limit=settings.step_limit,
        )
        if not self.knobs.trace_decay:
            self.memory.traces.length[0] = 0
        if not world.allows(self._state):
            self._start_episode()

    def _start_episode(self) -> None:
        self._step, self._total = 0, 0.0
        self.place(self.world.rules.start(self.rng))

    @property
    def state(self) -> State:
        return self._state

    def place(self, state: State) -> None:
        self._state, self._planned = state, UNDECIDED
        self.memory.traces.length[0] = 0

    @property
    def table(self) -> Array:
        """Q, shaped (rows, actions), with −∞ for illegal actions."""
        return self.memory.q

    def set_table(self, q: Array) -> None:
        self.memory.q[:] = q.reshape(self.memory.q.shape)
        if self.world.legal is not None:
            self.memory.q[~self.world.legal] = ILLEGAL
        if self.memory.pair.size:
            self.memory.pair[:] = self.memory.q

    def _train(
        self, steps: int, until_episode: int, history: History
    ) -> tuple[tuple[State, int, float, int], Update]:
        place = Place(history.episodes, history.goals, self._step, self._total, self._planned)
        taken, self._state, place, last_step, update = loop.train(
            self.world.rules,
            self.memory,
            self.knobs,
            self._state,
            place,
            steps,
            *history.room_for(until_episode),
            self.rng,
        )
        history.episodes, history.goals, self._step, self._total, self._planned = place
        history.steps += taken
        return last_step, update

    def advance(self, steps: int, until_episode: int, history: History) -> None:
        if steps > 0 and history.episodes < until_episode:
            self._train(steps, until_episode, history)

    def step(self, until_episode: int, history: History) -> Step | None:
        episode, before, number, total = history.episodes, self._state, self._step, self._total
        if episode >= until_episode:
            return None
        if self._planned == UNDECIDED:
            s, level = self.world.row_of(before), level_at(self.knobs.schedule, episode)
            q, blend = self.memory.q[s].copy(), loop.blend_at(self.memory, self.knobs, s, level)
        else:
            drawn_from = self.memory.drawn_from.copy()
            q, blend = drawn_from[:-2], (drawn_from[-2], drawn_from[-1])
        (after, action, reward, outcome), update = self._train(1, until_episode, history)
        lines = self._explain(self.knobs, update, reward, outcome)
        decision = Decision(action, q, chances_of(q, blend), self._side_effects())
        return Step(
            decision, before, after, reward, outcome, episode, number + 1, total + reward, lines
        )

    def _side_effects(self) -> str:
        if self.knobs.learner == DYNA_Q:
            return f"Then {self.knobs.planning_steps} more updates on remembered steps."
        if self.knobs.learner == DOUBLE_Q:
            return "Q is the mean of two tables; a coin picks one to update."
        if self.knobs.trace_decay:
            return "Earlier steps also move by α · error · their trace."
        return ""

    def _explain(self, knobs: Knobs, update: Update, reward: float, outcome: int) -> list[Line]:
        terminal = is_terminal(outcome)
        return explain(LEARNERS[knobs.learner], update, reward, terminal, knobs.alpha, knobs.gamma)

    def learn_from(self, step: Step) -> list[Line]:
        # A person does not follow the agent's policy, so only an off-policy update is right.
        learner = self.knobs.learner if self.knobs.learner in (DOUBLE_Q, DYNA_Q) else Q_LEARNING
        knobs = self.knobs._replace(learner=learner, trace_decay=0.0)
        s, s2 = self.world.row_of(step.before), self.world.row_of(step.after)
        action, terminal = step.decision.action, is_terminal(step.outcome)
        update = loop.learn(self.memory, knobs, s, action, step.reward, s2, terminal, 0.0, self.rng)
        return self._explain(knobs, update, step.reward, step.outcome)

    def q_values(self, observation: Observation) -> Array:
        return self.memory.q[self.world.rules.row(observation)].copy()

    def q_rows(self, rows: Array) -> Array:
        return self.memory.q.take(rows, axis=0)

    def layers(self, rows: Array) -> Arrays:
        layers = {"visits": self.memory.visits[rows]}
        if len(self.memory.epsilon):
            layers["epsilon"] = self.memory.epsilon[rows]
        if self.knobs.trace_decay:
            traces, length = self.memory.traces, self.memory.traces.length[0]
            by_row = np.zeros(self.world.rows, np.float32)
            np.maximum.at(by_row, traces.rows[:length], traces.strength[:length])
            layers["traces"] = by_row[rows]
        return layers

    def score(self, episodes: int, rng: Generator) -> Score:
        rules, limit = self.world.rules, self.settings.step_limit
        total, goals = loop.play_greedily(rules, self.memory.q, episodes, limit, rng)
        return Score(total / episodes, goals / episodes)

    def warm_up(self) -> None:
        rules, limit = self.world.rules, self.settings.step_limit
        loop.train(
            rules,
            self.memory,
            self.knobs,
            self._state,
            Place(0, 0, 0, 0.0, UNDECIDED),
            0,
            *History().room_for(0),
            self.rng,
        )
        loop.play_greedily(rules, self.memory.q, 0, limit, self.rng)

    def _knowledge(self) -> Arrays:
        memory = self.memory
        model = {f"model_{name}": part for name, part in memory.model._asdict().items()}
        return {
            "q": memory.q,
            "visits": memory.visits,
            "epsilon": memory.epsilon,
            "pair": memory.pair,
            **model,
        }

    def _working_state(self) -> Arrays:
        traces = {f"trace_{name}": part for name, part in self.memory.traces._asdict().items()}
        return {
            "drawn_from": self.memory.drawn_from.clip(max=1e308),
            "state": np.array(self._state, np.float64),
            "place": np.array([self._step, self._total, self._planned], np.float64),
            "random": random_state(self.rng),
            **traces,
        }

    def knowledge(self) -> Arrays:
        return {name: array.copy() for name, array in self._knowledge().items() if array.size}

    def working_state(self) -> Arrays:
        return {name: array.copy() for name, array in self._working_state().items()}

    def restore(self, knowledge: Arrays, working_state: Arrays | None = None) -> None:
        has_epsilon = "epsilon" in knowledge
        self.memory = self.memory._replace(epsilon=np.ones(self.world.rows * has_epsilon))
        copy_into({name: part for name, part in self._knowledge().items() if part.size}, knowledge)
        if working_state is not None:
            saved = self._working_state()
            copy_into(saved, working_state)
            self.memory.drawn_from[:] = np.where(
                saved["drawn_from"] < 1e308, saved["drawn_from"], np.inf
            )
            self._state = self.world.state_from(saved["state"])
            step, total, planned = saved["place"].tolist()
            self._step, self._total, self._planned = int(step), total, int(planned)
            set_random_state(self.rng, saved["random"])
        self._check_ranges()
        self.configure(self.world, self.settings)

    def _check_ranges(self) -> None:
        """Compiled code does not check its indices, so those from a file are checked here."""
        (rows, actions), model, traces = self.memory.q.shape, self.memory.model, self.memory.traces
        ranges = [
            (model.next_row, -1, rows - 1),
            (model.tried, 0, rows * actions - 1),
            (model.length, model.known.sum(), model.known.sum()),
            (traces.rows, 0, rows - 1),
            (traces.actions, 0, actions - 1),
            (traces.length, 0, min(self._step, len(traces.rows))),
            (np.array([self._planned]), UNDECIDED, actions - 1),
        ]
        if not all(((low <= part) & (part <= high)).all() for part, low, high in ranges):
            raise GridplayError("it points outside its own table")
        if (
            (self.memory.q == ILLEGAL) == (True if self.world.legal is None else self.world.legal)
        ).any():
            raise GridplayError("its table does not match its world's legal actions")
