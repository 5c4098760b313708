"""The DQN's settings. They stand apart from it so that reading them does not load torch."""

from functools import partial
from typing import Annotated, Literal, NamedTuple

import msgspec

from gridplay.declare import MOST_EPISODES, Setting

# Each agent's label and help.
NETWORKS = {
    "dqn": ("DQN", "A neural network in place of the table."),
    "bootstrapped-dqn": (
        "Bootstrapped DQN",
        "Several heads that disagree; it follows one for a whole episode.",
    ),
}
ACTIVATION_NAMES = {
    name.lower().replace(" ", "-"): name
    for name in ("ReLU", "Tanh", "Leaky ReLU", "ELU", "GELU", "SiLU", "Sigmoid")
}

_network = partial(Setting, when=("network",), group="network")
_count = partial(_network, log=True)
_heads = partial(_network, when=("bootstrapped-dqn",))
_HOLD = "An exploratory action is repeated for a random number of steps, at most this many."
_even = partial(_network, when=("even",), live=False)
WIDEST, DEEPEST = 2048, 8
_WIDTH = r"([1-9]\d{0,2}|1\d{3}|20[0-3]\d|204[0-8])"
_LAYERS = rf"(0|{_WIDTH}(,{_WIDTH}){{0,{DEEPEST - 1}}})"
Widths = Annotated[str, msgspec.Meta(pattern=rf"^{_LAYERS}(/{_LAYERS}/{_LAYERS})?$")]


class NetworkSettings(NamedTuple):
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
    double: Annotated[
        bool,
        _network("Double targets", "The network picks the next action; the frozen copy values it."),
    ] = True
    n_step: Annotated[
        int,
        _count(
            "n-step return",
            "Real rewards in a target before it turns to an estimate.",
            1,
            512,
            when=("sarsa", "td-prediction", "network"),
            high_for=(("network", 20),),
            group="agent",
        ),
    ] = 1
    hold: Annotated[int, _count("Hold up to", _HOLD, 1, 200)] = 1

    hidden_layers: Annotated[int, _even("Hidden layers", "The depth of the network.", 1, 4)] = 2
    hidden_units: Annotated[
        int, _even("Units per layer", "The width of the network.", 4, 512, log=True)
    ] = 64
    widths: Annotated[
        Widths | None,
        _network(
            "Layer widths",
            "Each hidden layer's units. Three lists are a dueling network's shared, value and "
            "advantage layers, and 0 is no layer.",
            when=("widths",),
            live=False,
            unset="even",
            form=f"like 120,84 or 128/64/64 (up to {DEEPEST} layers of {WIDEST}), or even",
        ),
    ] = None
    activation: Annotated[
        Literal["relu", "tanh", "leaky-relu", "elu", "gelu", "silu", "sigmoid"],
        _network("Activation", "The function after each hidden layer.", live=False),
    ] = "relu"
    init: Annotated[
        Literal["torch", "he"],
        _network(
            "First weights",
            "As torch draws them, or large enough to keep signals' size (He and others, 2015).",
            live=False,
        ),
    ] = "torch"
    pretrained: Annotated[
        bool, _network("Pretrained", "Its first weights came from a file.", group=None, live=False)
    ] = False
    scale_inputs: Annotated[
        bool,
        _network(
            "Scale inputs",
            "Scale observations to ±2. Off, the network gets them raw, as in most papers.",
            live=False,
        ),
    ] = True
    replay_size: Annotated[
        int, _count("Replay size", "How many steps are remembered.", 100, 1_000_000, live=False)
    ] = 50_000
    batch_size: Annotated[int, _count("Batch size", "Steps in each update.", 1, 1024)] = 128
    target_period: Annotated[
        int, _count("Target period", "Updates between refreshes of the frozen copy.", 1, 100_000)
    ] = 50
    learning_starts: Annotated[
        int, _count("Learning starts", "Steps to collect before the first update.", 0, 1_000_000)
    ] = 500
    update_every: Annotated[
        int, _count("Update every", "Steps, over all copies, between bursts of updates.", 1, 1024)
    ] = 16
    updates: Annotated[int, _count("Updates per burst", "Updates in each burst.", 1, 64)] = 1
    copies: Annotated[
        int,
        _count(
            "World copies",
            "Episodes that are played side by side; the window shows one of them.",
            1,
            1024,
            live=False,
        ),
    ] = 16
    loss: Annotated[
        Literal["squared", "huber"],
        _network("Loss", "Huber caps the pull of large errors, and so underrates rare disasters."),
    ] = "squared"
    reward_scale: Annotated[
        float,
        _network(
            "Reward scale",
            "The network's outputs are Q times this. Q is always shown in the world's own units.",
            1e-4,
            100,
            log=True,
            live=False,
        ),
    ] = 1.0
    rate_half_life: Annotated[
        int | None,
        _count(
            "α half-life",
            "Episodes in which the learning rate halves, on its way to a fiftieth of its start.",
            1,
            MOST_EPISODES,
            unset="never",
        ),
    ] = None

    heads: Annotated[
        int,
        _heads("Heads", "How many Q-functions share the body.", 2, 32, group="agent", live=False),
    ] = 10
    mask_chance: Annotated[
        float, _heads("Mask chance", "The chance that a head may learn from a given step.", 0.05, 1)
    ] = 0.5
    prior_scale: Annotated[
        float,
        _heads(
            "Prior scale",
            "The size, in reward units, of a fixed random function added to each head; 0 is none.",
            0,
            1000,
            log=True,
            live=False,
        ),
    ] = 1.0

    def hidden_widths(self) -> list[list[int]]:
        """One list of layers; or three, for the shared ones, the value's and the advantage's."""
        if not self.widths:
            return [[self.hidden_units] * self.hidden_layers]
        parts = [[int(n) for n in part.split(",") if n != "0"] for part in self.widths.split("/")]
        return [parts[0] + parts[2]] if len(parts) == 3 and self.dueling == "none" else parts
