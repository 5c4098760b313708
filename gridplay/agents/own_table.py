"""A table that a user's `choose`, `update` or `Agent` works on."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from gridplay.agents.base import Step
from gridplay.agents.history import History
from gridplay.agents.loop import play_episodes, starting_at
from gridplay.agents.own_calls import Link, code_of
from gridplay.agents.own_compiled import Compilation, compilation_of
from gridplay.agents.own_rules import OwnLearner, OwnPolicy, OwnTraining
from gridplay.agents.schedules import schedule_of
from gridplay.agents.table_actors import Training
from gridplay.agents.tabular import TabularAgent
from gridplay.arrays import Arrays
from gridplay.compiled import COMPILING, Kernel, waits
from gridplay.declare import memories_of
from gridplay.errors import GridplayError
from gridplay.learners.explain import Line
from gridplay.learners.sarsa import UNDECIDED, Sarsa
from gridplay.own import compiling
from gridplay.own.blame import blame_function
from gridplay.own.registry import Code, asked
from gridplay.policies.base import ILLEGAL
from gridplay.settings import Settings
from gridplay.settings.own import files_of
from gridplay.worlds.base import World

# Compiling takes seconds, so a run that is over within this many steps does without.
WORTH_COMPILING = 100_000
# It keeps the GIL, which its callbacks would otherwise fight other threads for at every step.
_with_callbacks = Kernel(play_episodes.function, nogil=False)  # type: ignore[attr-defined]


class OwnTable(TabularAgent):
    """It needs the code only to train, so a saved one opens and is scored without it."""

    def __init__(self, world: World, settings: Settings) -> None:
        self.kept: Arrays = {}  # what it knows besides the table, under names that start "own."
        self.connected = False
        self._copies: dict[Code, Code] = {}
        self._compilation: Compilation | None = None
        self._refusal = ""
        super().__init__(world, settings)
        self.link = Link(self.table, self.rng, settings.seed)

    def configure(self, world: World, settings: Settings) -> None:
        self._next_action = self.store.array("next_action", memories_of(Sarsa)["next_action"])
        if settings.agent_file and settings != self.settings:
            self._next_action[0] = UNDECIDED
        super().configure(world, settings)
        self.connected = False

    def place(self, state: Any) -> None:
        super().place(state)
        self._next_action[0] = UNDECIDED

    def connect(self) -> None:
        settings = self.settings
        agent = code_of(settings, "agent") if settings.agent_file else None
        policy = code_of(settings, "policy") if settings.policy_file else None
        codes = [code for code in (policy, agent) if code]
        self.link.set_up(settings, codes)
        if any(code.asks("counts") for code in codes):
            counts = self.kept.get("own.counts", np.empty(0))
            if (counts.shape, counts.dtype) != (self.table.shape, np.int64):
                counts = self.kept["own.counts"] = np.zeros(self.table.shape, np.int64)
            self.link.shared = self.link.shared._replace(counts=counts)
        self._looks_ahead = bool(agent and agent.asks("next_action"))
        self.connect_functions(policy, agent)
        self._built_in = self.actor[:5]
        self.actor = self._actor_with(self.link.callbacks)
        self.learner, self.connected = self.actor.learner, True

    def connect_functions(self, policy: Code | None, agent: Code | None) -> None:
        self._compilation = compilation_of(policy, agent, tuple(self.link.sliders))
        for role, code in (("choose", policy), ("update", agent)):
            if code and self._compilation.obstacle:  # it may keep things in global variables
                if code not in self._copies:
                    self._copies[code] = code.again()
                code = self._copies[code]
            if code:
                self.link.connect(role, code.definitions[role], code.calls[role])

    def _actor_with(self, caller: Any) -> Any:
        settings, shared, built_in = self.settings, self.link.shared, Training(*self._built_in)
        learner = OwnLearner(self.table, caller, shared, self._looks_ahead, self._next_action)
        return OwnTraining(
            learner if settings.agent_file else built_in.learner,
            OwnPolicy(caller, shared, 0) if settings.policy_file else built_in.policy,
            *built_in[2:],
            shared,
            schedule_of(settings, "epsilon"),
            schedule_of(settings, "temperature"),
        )

    @contextlib.contextmanager
    def training(self) -> Iterator[None]:
        if not self.connected:
            self.connect()
        try:
            with self.link.guard():
                yield
        except GridplayError:
            self._place = starting_at(self.world.rules.start(self.rng))
            self.place(self.state)
            self._mend_table()
            raise
        self.refresh()
        if wrong := self._mend_table():
            raise blame_function(self.link.functions.get("update"), wrong)

    def _mend_table(self) -> str:
        """The loop checks only the value that was meant to change."""
        with np.errstate(all="ignore"):  # one pass will mostly do, and the table may be large
            if self.world.legal is None and np.isfinite(self.table.sum()):
                return ""
        legal = True if self.world.legal is None else self.world.legal
        if (np.isfinite(self.table) == legal).all() and not np.isnan(self.table.max()):
            return ""
        state, action = np.argwhere((np.isfinite(self.table) != legal) | np.isnan(self.table))[0]
        cause = f"It made q[{state}, {action}] {self.table[state, action]}, which has been reset."
        self.table[:] = np.where(legal, np.nan_to_num(self.table, posinf=0, neginf=0), ILLEGAL)
        return cause

    def advance(self, steps: int, until_episode: int, history: History) -> None:
        history.reserve(self.settings.episodes)
        self._choices.clear()
        with self.training(), history.recording(until_episode) as record:
            rules, _, *rest = self._arguments(steps, record)
            compilation, taken = self._compilation, record.counts[-1]
            if compilation and not compilation.obstacle:
                arguments = rules, self._actor_with(compilation.caller), *rest
                if compiled := self._compiled(compilation, arguments):
                    self._place = compiled(arguments)
                    return
                if not self._refusal:
                    rest[1] = min(steps, WORTH_COMPILING)
            self._place = _with_callbacks(rules, self.actor, *rest)
            if compilation:
                compilation.steps += record.counts[-1] - taken

    def _compiled(self, compilation: Compilation, arguments: tuple[Any, ...]) -> Any:
        if waits() and compilation.steps < WORTH_COMPILING:
            return None
        entry, error = compilation.loop.compiled_for(arguments)
        self._refusal = compiling.refusal(error, *compilation.functions) if error else ""
        return entry

    @property
    def slowed_by(self) -> str:
        if why := (self._compilation and self._compilation.obstacle) or self._refusal:
            return f"Running as plain Python: {why}."
        versions = self._compilation.loop.versions.values() if self._compilation else ()
        return "" if all(version.done() for version in versions) else COMPILING

    def step(self, until_episode: int, history: History) -> Step | None:
        with self.training():
            return super().step(until_episode, history)

    def learn_from(self, step: Step) -> list[Line]:
        with self.training():
            if self._looks_ahead:
                raise GridplayError(
                    "An update that asks for next_action cannot learn from your moves."
                )
            return super().learn_from(step)

    def warm_up(self) -> None:
        if all(map(asked, files_of(self.settings))):
            super().warm_up()

    def off_policy_learner(self) -> Any:
        return self.learner if self.settings.agent_file else super().off_policy_learner()

    def live_knowledge(self) -> Arrays:
        return super().live_knowledge() | self.kept

    def restore(self, knowledge: Arrays, working_state: Arrays | None = None) -> None:
        self.kept = {name: a.copy() for name, a in knowledge.items() if name.startswith("own.")}
        if working_state is not None:
            working_state = {"next_action": np.full(1, UNDECIDED, np.int32)} | working_state
        super().restore(knowledge, working_state)
