"""All the settings of a run, as one value that can be saved, compared and sent to the worker."""

from functools import partial
from typing import Annotated, Literal

from gridplay.settings.declare import about
from gridplay.settings.exploration import MOST_EPISODES
from gridplay.settings.network import NetworkSettings

AgentName = Literal["q", "sarsa", "expected-sarsa", "double-q", "dyna-q", "dqn", "bootstrapped-dqn"]
NETWORK_AGENTS = ("dqn", "bootstrapped-dqn")

_start = partial(about, low=-1000, high=1000, when=("table",), live=False)


class Settings(NetworkSettings, frozen=True, kw_only=True):
    agent: Annotated[
        AgentName, about("Agent", "The learning algorithm.", group="agent", live=False)
    ] = "q"
    alpha: Annotated[
        float,
        about(
            "Learning rate α",
            "How far each update moves Q towards its target.",
            0,
            1,
            when=("table",),
            group="agent",
        ),
    ] = 0.5
    gamma: Annotated[
        float,
        about("Discount γ", "What a reward one step later is worth now.", 0, 1, group="agent"),
    ] = 0.95
    trace_decay: Annotated[
        float,
        about(
            "Traces λ",
            "How far back each update reaches; 0 is one step.",
            0,
            1,
            when=("q", "sarsa"),
        ),
    ] = 0.0
    planning_steps: Annotated[
        int,
        about(
            "Planning steps",
            "Remembered steps replayed after each real one.",
            0,
            1000,
            log=True,
            when=("dyna-q",),
            group="agent",
        ),
    ] = 20
    episodes: Annotated[
        int, about("Episodes", "The length of the run.", 1, MOST_EPISODES, log=True)
    ] = 500
    seed: Annotated[
        int, about("Seed", "One seed gives one result.", 0, 2**32 - 1, log=True, live=False)
    ] = 0
    initial_q: Annotated[float, _start("Starting Q", "What the table starts at.")] = 0.0
    initial_spread: Annotated[
        float,
        _start("Starting spread", "Each entry starts up to this much lower, at random.", low=0),
    ] = 0.0
    checkpoint_every: Annotated[
        int | None,
        about(
            "Checkpoint every",
            "Episodes between greedy scores and checkpoints; unset, a fiftieth of the run.",
            1,
            MOST_EPISODES,
            log=True,
            unset="auto",
        ),
    ] = None
    checkpoint_memory: Annotated[
        int,
        about(
            "Checkpoint memory",
            "Megabytes of checkpoints to keep; more are thinned out.",
            0,
            1000,
            log=True,
        ),
    ] = 100
    score_episodes: Annotated[
        int,
        about(
            "Scoring episodes", "Greedy episodes behind each greedy score.", 1, 100_000, log=True
        ),
    ] = 100

    @property
    def uses_network(self) -> bool:
        return self.agent in NETWORK_AGENTS

    @property
    def tags(self) -> set[str]:
        """What `About.when` is matched against."""
        return {self.kind, "network" if self.uses_network else "table", self.agent, self.policy}
