"""What the screen calls each choice."""

from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings import Field, Settings
from gridplay.settings.network import ACTIVATION_NAMES, NETWORKS

_ALGORITHMS = {
    name: (cls.label, cls.help) for name, cls in (LEARNERS | POLICIES).items()
} | NETWORKS
NAMES = {name: label for name, (label, _) in _ALGORITHMS.items()} | {
    "cardinal": "4 moves",
    "king": "8 + stay",
    **ACTIVATION_NAMES,
}
MEANINGS = {name: help for name, (_, help) in _ALGORITHMS.items()}

LAYER_NAMES = {
    "plain": ("Plain", "The world alone."),
    "values": ("Values", "Each state's best Q, with an arrow for its best action."),
    "actions": ("Q per action", "Every action's Q in every state."),
    "exact": ("Exact V", "What the fixed policy is really worth in each state."),
    "error": ("Error", "Each estimate less its exact value."),
    "tiles": ("Tilings", "The tiles that the car is in: one from each tiling."),
    "visits": ("Visits", "How often the agent has acted from each state."),
    "epsilon": ("ε map", "VDBE's ε for each state."),
    "heads": ("Heads", "Where the heads disagree."),
    "network": ("Network", "Inside the network, its replay and its target network."),
    "surface": ("3D", "The values as a landscape. Drag to turn it."),
    "answer": ("Answer key", "The exact values and best actions."),
    "check": ("Mark the learner", "The learner's arrows, ringed where they are not optimal."),
    "paint": ("Paint", "Change the map, even while the agent trains."),
}
# Where they differ, for an agent that learns V or a policy.
_OTHER_NAMES = {
    ("v", "values"): ("Estimated V", "What it takes the fixed policy to be worth."),
    ("policy", "values"): ("Policy", "An arrow for each action, as large as it is likely."),
    ("policy", "actions"): ("Chances", "Every action's probability in every state."),
}
# What the numbers for each action are called.
QUANTITIES = {"q": "Q", "v": "V", "policy": "chance"}


def layer_name(layer: str, settings: Settings) -> tuple[str, str]:
    return _OTHER_NAMES.get((settings.learns, layer), LAYER_NAMES[layer])


def name_of(choice: str) -> str:
    return NAMES.get(choice, choice.capitalize())


def value_of(field: Field, value: object) -> str:
    if value is None:
        return field.about.unset
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return name_of(value)
    return (f"{value:,}" if isinstance(value, int) else f"{value:.5g}").replace("-", "−")
