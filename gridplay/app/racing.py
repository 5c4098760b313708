"""The races that one click starts, and the race that is set up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gridplay.app.comparing import THREE_POLICIES, labelled_arms, yours_and_ours
from gridplay.settings import Settings
from gridplay.settings.own import files_of
from gridplay.training.adjust import adjusted, with_agent
from gridplay.training.compare_arms import built_in
from gridplay.training.figure import Figure

Lanes = Sequence[tuple[str, Settings]]
# Makes a race's labelled settings from those of the run.
LineUp = Callable[[Settings], Lanes]


class Offer(NamedTuple):
    title: str
    about: str
    line_up: LineUp


@dataclass
class RaceSetup:
    line_up: LineUp
    base: Settings  # the run's settings when it was lined up


def varying(setting: str, values: Sequence[Any]) -> LineUp:
    figure = Figure(((setting, values),))
    return lambda base: labelled_arms(built_in(base) if setting == "agent" else base, figure)


def _table_and_network(base: Settings) -> Lanes:
    """Both get the network's number of episodes, since it could not play a table's millions."""
    base = built_in(base)
    table, network = (
        base if base.uses_network == (agent == "dqn") else with_agent(base, agent)
        for agent in ("q", "dqn")
    )
    return [("Q-table", adjusted(table, {"episodes": network.episodes}, 0)), ("DQN", network)]


OFFERS = [
    Offer(
        "ε-greedy, ε-soft and softmax",
        "Three ways to explore. Which pays least for it?",
        varying("policy", THREE_POLICIES),
    ),
    Offer(
        "Q-learning and SARSA",
        "One learns from the best next move, the other from its real one. Try the cliff.",
        varying("agent", ["q", "sarsa"]),
    ),
    Offer(
        "A table and a DQN",
        "A number for every state, or one network for them all. Try the blobs.",
        _table_and_network,
    ),
    Offer(
        "Four learners",
        "Q-learning, SARSA, Expected SARSA and Dyna-Q.",
        varying("agent", ["q", "sarsa", "expected-sarsa", "dyna-q"]),
    ),
]


def offers_for(settings: Settings) -> list[Offer]:
    about = "The file that you chose, beside the built-in one with the same settings."
    yours = [Offer("Your code against ours", about, yours_and_ours)]
    return yours * bool(files_of(settings)) + OFFERS
