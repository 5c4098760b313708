"""An episode outside training: played by a person, or by the agent with learning off."""

from numpy.random import Generator

from gridplay.agents.base import Agent, Decision, Step
from gridplay.worlds.base import CONTINUES, State, World, with_limit


class Episode:
    def __init__(self, world: World, start: State, rng: Generator) -> None:
        self.world, self.start, self.rng = world, start, rng
        self.state, self.total, self.outcome = start, 0.0, CONTINUES
        self.steps: list[Step] = []

    @property
    def over(self) -> bool:
        return self.outcome != CONTINUES

    @property
    def trail(self) -> list[State]:
        return [self.start, *(step.after for step in self.steps)]

    def take(self, decision: Decision) -> Step:
        after, reward, outcome = self.world.rules.step(self.state, decision.action, self.rng)
        return self.record(decision, after, float(reward), int(outcome))

    def record(self, decision: Decision, after: State, reward: float, outcome: int) -> Step:
        number = len(self.steps) + 1
        self.total += reward
        self.outcome = with_limit(outcome, number, self.world.settings.step_limit)
        step = Step(decision, self.state, after, reward, self.outcome, 0, number, self.total)
        self.steps.append(step)
        self.state = after
        return step

    def greedy_decision(self, agent: Agent) -> Decision:
        return agent.decide(self.world.rules.observe(self.state), self.rng)

    def play_out(self, agent: Agent, most_steps: int = 2000) -> "Episode":
        """Let the agent play to the end, or as far as is worth showing."""
        while not self.over and len(self.steps) < most_steps:
            self.take(self.greedy_decision(agent))
        return self
