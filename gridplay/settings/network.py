"""Settings of the DQN."""

from functools import partial
from typing import Annotated, Literal

from gridplay.settings.declare import about
from gridplay.settings.exploration import ExplorationSettings

_network = partial(about, when=("network",), group="network")


class NetworkSettings(ExplorationSettings, frozen=True, kw_only=True):
    learning_rate: Annotated[
        float, _network("Learning rate α", "Adam's step size.", 1e-6, 1, log=True, group="agent")
    ] = 0.002
    dueling: Annotated[
        Literal["none", "mean", "max"],
        _network(
            "Dueling", "Split Q into a state's value and each action's advantage.", live=False
        ),
    ] = "none"
    replay: Annotated[
        bool, _network("Replay", "Learn from a random batch of old steps, not the latest ones.")
    ] = True
    target_network: Annotated[
        bool, _network("Target network", "Take targets from a frozen copy of the network.")
    ] = True
    heads: Annotated[
        int,
        _network(
            "Heads",
            "How many Q-functions share the body.",
            2,
            32,
            when=("bootstrapped-dqn",),
            group="agent",
            live=False,
        ),
    ] = 10
