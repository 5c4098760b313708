"""What the screen calls each choice."""

from gridplay.settings import Field

NAMES = {
    "q": "Q-learning",
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
    "double-q": "Double Q-learning",
    "dyna-q": "Dyna-Q",
    "dqn": "DQN",
    "bootstrapped-dqn": "Bootstrapped DQN",
    "epsilon-greedy": "ε-greedy",
    "epsilon-soft": "ε-soft",
    "vdbe": "VDBE",
    "vdbe-softmax": "VDBE-softmax",
    "cardinal": "4 moves",
    "king": "8 + stay",
    "exponential": "Exponential",
}

MEANINGS = {
    "q": "Learns from the best action that it could take next.",
    "sarsa": "Learns from the action that it really takes next, exploration and all.",
    "expected-sarsa": "Learns from the mean over the actions that it might take next.",
    "double-q": "Keeps two tables, so that one lucky estimate does not feed on itself.",
    "dyna-q": "Q-learning that also replays remembered steps.",
    "dqn": "A neural network in place of the table.",
    "bootstrapped-dqn": "Several heads that disagree; it follows one for a whole episode.",
    "epsilon-greedy": "A random action with probability ε, otherwise the best one.",
    "epsilon-soft": "The best action with probability ε, otherwise a random one.",
    "softmax": "Better actions are likelier, in proportion to exp(Q/τ).",
    "greedy": "Always the best action; ties are drawn at random.",
    "vdbe": "ε-greedy, with an ε for each state that falls as its Q settles.",
    "vdbe-softmax": "VDBE's ε for each state, exploring by softmax.",
}

LAYER_NAMES = {
    "plain": ("Plain", "The world alone."),
    "values": ("Values", "Each state's best Q, with an arrow for its best action."),
    "actions": ("Q per action", "Every action's Q in every state."),
    "visits": ("Visits", "How often the agent has acted from each state."),
    "epsilon": ("ε map", "VDBE's ε for each state."),
    "heads": ("Heads", "Where the heads disagree."),
    "surface": ("3D", "The values as a landscape. Drag to turn it."),
    "answer": ("Answer key", "The exact values and best actions."),
    "check": ("Mark the learner", "The learner's arrows, ringed where they are not optimal."),
    "paint": ("Paint", "Change the map, even while the agent trains."),
}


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
