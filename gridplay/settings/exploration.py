"""Settings of action selection. Each policy keeps its own parameter and schedule."""

from functools import partial
from typing import Annotated, Literal

from gridplay.settings.declare import about
from gridplay.settings.world import WorldSettings

MOST_EPISODES = 50_000_000

Policy = Literal["epsilon-greedy", "epsilon-soft", "softmax", "greedy", "vdbe", "vdbe-softmax"]
Shape = Literal["constant", "linear", "exponential"]

# The scheduled setting that each policy reads.
PARAMETER = {
    "epsilon-greedy": "epsilon",
    "epsilon-soft": "soft_epsilon",
    "softmax": "temperature",
    "vdbe-softmax": "temperature",
}
SCHEDULE_PARTS = ("schedule", "end", "from", "until", "decay")

_GREEDY = {"when": ("epsilon-greedy",)}
_SOFT = {"when": ("epsilon-soft",)}
_SOFTMAX = {"when": ("softmax", "vdbe-softmax")}

_part = partial(about, group="schedule")
_shape = partial(_part, "Schedule", "Constant, a straight line between two episodes, or a curve.")
_end = partial(_part, "Ends at", "The value that the schedule heads for.")
_from = partial(_part, "From episode", "Where the change begins.", 0, MOST_EPISODES, log=True)
_until = partial(
    _part, "Until episode", "Where a linear schedule ends.", 0, MOST_EPISODES, log=True
)
_decay = partial(
    _part,
    "Decay",
    "The share of the distance to the end that an exponential schedule keeps each episode.",
    0,
    1,
)


class ExplorationSettings(WorldSettings, frozen=True, kw_only=True):
    policy: Annotated[
        Policy, about("Action selection", "How the agent picks its actions.", group="policy")
    ] = "epsilon-greedy"

    epsilon: Annotated[
        float,
        about("Exploration ε", "The chance of a random action.", 0, 1, group="policy", **_GREEDY),
    ] = 0.1
    epsilon_schedule: Annotated[Shape, _shape(**_GREEDY)] = "constant"
    epsilon_end: Annotated[float, _end(0, 1, **_GREEDY)] = 0.0
    epsilon_from: Annotated[int, _from(**_GREEDY)] = 0
    epsilon_until: Annotated[int, _until(**_GREEDY)] = 400
    epsilon_decay: Annotated[float, _decay(**_GREEDY)] = 0.99

    soft_epsilon: Annotated[
        float,
        about(
            "Greediness ε",
            "ε-soft's chance of the best action. (Sutton and Barto use "
            "“ε-soft” for any policy that gives each action at least ε/n.)",
            0,
            1,
            group="policy",
            **_SOFT,
        ),
    ] = 0.9
    soft_epsilon_schedule: Annotated[Shape, _shape(**_SOFT)] = "constant"
    soft_epsilon_end: Annotated[float, _end(0, 1, **_SOFT)] = 1.0
    soft_epsilon_from: Annotated[int, _from(**_SOFT)] = 0
    soft_epsilon_until: Annotated[int, _until(**_SOFT)] = 400
    soft_epsilon_decay: Annotated[float, _decay(**_SOFT)] = 0.99

    temperature: Annotated[
        float,
        about(
            "Temperature τ",
            "High is nearly random, low is nearly greedy.",
            1e-6,
            1e4,
            log=True,
            group="policy",
            **_SOFTMAX,
        ),
    ] = 1.0
    temperature_schedule: Annotated[Shape, _shape(**_SOFTMAX)] = "constant"
    temperature_end: Annotated[float, _end(1e-6, 1e4, log=True, **_SOFTMAX)] = 0.01
    temperature_from: Annotated[int, _from(**_SOFTMAX)] = 0
    temperature_until: Annotated[int, _until(**_SOFTMAX)] = 400
    temperature_decay: Annotated[float, _decay(**_SOFTMAX)] = 0.99

    sigma: Annotated[
        float,
        about(
            "Tolerance σ",
            "VDBE keeps exploring a state while its Q changes by more than about σ.",
            1e-4,
            1e3,
            log=True,
            group="policy",
            when=("vdbe", "vdbe-softmax"),
        ),
    ] = 1.0
