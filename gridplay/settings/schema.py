"""All the settings of a run, as one value that can be saved, compared and sent to the worker."""

import dataclasses
import functools
import re
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, TypeVar

from gridplay.declare import LONGEST_EPISODE, MOST_EPISODES, Setting
from gridplay.learners import LEARNERS, N_STEP
from gridplay.settings.network import NETWORKS
from gridplay.settings.own import PREFIX
from gridplay.settings.owners import OWNED, SWITCHES

T = TypeVar("T")
_hidden = partial(Setting, group=None)
NO_CHOICE = ("learns_v", "learns_policy")  # such agents bring their own policy


@functools.lru_cache(maxsize=8)
def _has_changing_walls(source: str) -> bool:
    return bool(re.search(r"(?im)^\s*\S\s*[:=].*\b(opens|closes)\b", source))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """The run's own settings. Those of its world and algorithms are in `settings.of(Owner)`."""

    world: Annotated[str, _hidden("World", "The world's name.", live=False)] = "blobs"
    kind: Annotated[str, _hidden("Kind", "Which rules and view it uses.", live=False)] = "blobs"
    source: Annotated[str, _hidden("Source", "The text of a map or reward matrix.")] = ""
    agent_file: Annotated[str, _hidden("Whose code", "The user's `update` or `Agent`.")] = ""
    policy_file: Annotated[
        str, _hidden("Action selection", "The user's `choose`.", unless=NO_CHOICE)
    ] = ""
    network_file: Annotated[str, _hidden("Network", "The user's `network`.")] = ""
    step_limit: Annotated[
        int,
        Setting(
            "Step limit",
            "An episode is cut off after this many steps.",
            1,
            LONGEST_EPISODE,
            log=True,
            group="rules",
        ),
    ] = 200
    agent: Annotated[
        str, Setting("Agent", "The learning algorithm.", group="agent", live=False)
    ] = "q"
    policy: Annotated[
        str,
        Setting(
            "Action selection", "How the agent picks its actions.", group="policy", unless=NO_CHOICE
        ),
    ] = "epsilon-greedy"
    gamma: Annotated[
        float,
        Setting(
            "Discount γ",
            "What a reward one step later is worth now.",
            0,
            1,
            group="agent",
            unless=("bandit",),
        ),
    ] = 0.95
    episodes: Annotated[
        int, Setting("Episodes", "The length of the run.", 1, MOST_EPISODES, log=True)
    ] = 500
    seed: Annotated[
        int, Setting("Seed", "One seed gives one result.", 0, 2**32 - 1, log=True, live=False)
    ] = 0
    checkpoint_every: Annotated[
        int | None,
        Setting(
            "Checkpoint every",
            "Episodes between greedy scores and checkpoints; unset, up to 40, mostly early.",
            1,
            MOST_EPISODES,
            log=True,
            unset="auto",
        ),
    ] = None
    checkpoint_memory: Annotated[
        int,
        Setting(
            "Checkpoint memory",
            "Megabytes of checkpoints to keep; more are thinned out.",
            0,
            1000,
            log=True,
        ),
    ] = 100
    score_episodes: Annotated[
        int,
        Setting(
            "Scoring episodes", "Greedy episodes behind each greedy score.", 1, 100_000, log=True
        ),
    ] = 100
    owned: Mapping[str, Any] = dataclasses.field(
        default_factory=lambda: {field.name: field.default for field in OWNED}, hash=False
    )

    def __getitem__(self, name: str) -> Any:
        """Any setting by name, whoever owns it."""
        if name in self.owned or name.startswith(PREFIX):
            return self.owned.get(name)
        return getattr(self, name)

    def of(self, owner: type[T]) -> T:
        return owner(*(self[name] for name in owner.__annotations__))

    @property
    def uses_network(self) -> bool:
        return self.agent in NETWORKS

    @property
    def learner(self) -> Any:
        """The class of a tabular agent."""
        return (self["n_step"] > 1 and N_STEP.get(self.agent)) or LEARNERS[self.agent]

    @property
    def learns(self) -> str:
        """ "q", a fixed policy's "v", or a "policy"."""
        return "q" if self.uses_network else LEARNERS[self.agent].learns

    @property
    def score_name(self) -> str:
        """What plays when learning is off: the greedy policy, or else the agent's own."""
        return "greedy" if self.learns == "q" else "policy"

    @property
    def tags(self) -> set[str]:
        """What a setting's `when` and a policy's `needs` are matched against."""
        tags = {self.kind, "own" if self.agent_file else self.agent, self.policy}
        tags |= {"binned"} if '"binned":true' in self["spaces"] else set()
        tags |= {"changing"} if _has_changing_walls(self.source) else set()
        if self.uses_network:
            return tags | {
                "network",
                "own" if self.network_file else "widths" if self["widths"] else "even",
            }
        tags |= {name if self[name] else f"no_{name}" for name in SWITCHES[self.agent]}
        stepwise = self.learner.td and self.learns == "q"
        return tags | {"table", f"learns_{self.learns}"} | ({"td"} if stepwise else set())
