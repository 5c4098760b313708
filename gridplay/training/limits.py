"""Pairs of a method and a world that fail by their nature, and why."""

import functools
from typing import Any

import numpy as np

from gridplay.errors import GridplayError
from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings import Settings
from gridplay.settings.derived.traits import Traits
from gridplay.solving.finite_model import model_of, optimal_q
from gridplay.solving.policy_evaluation import following
from gridplay.solving.value_iteration import swept
from gridplay.training.adjust import usual_length
from gridplay.worlds.base import World
from gridplay.worlds.catalog import traits_of

FEWEST_FINDS = 5  # of the prize by luck, for its value to spread back to the start
WIDEST_BIN = 2  # in steps


def limit_of(settings: Settings) -> str:
    """What will keep this run from the optimum however it is tuned; empty if nothing is known."""
    traits = traits_of(settings)
    if traits is None or traits.slow or settings.agent_file or settings.policy_file:
        return ""
    table = not settings.uses_network
    if traits.alike and settings.learns == "q":
        return (
            "These states look alike, so the best policy is a random one, which the best Q "
            "cannot give: try REINFORCE."
        )
    if traits.alike and table and settings.learner.td:
        return "These states look alike, so the critic cannot tell a good step: try REINFORCE."
    if table and traits.step < 0 and traits.blur > WIDEST_BIN:
        return (
            "States that need different actions share a bin, so no table this coarse finds the "
            "best way: use more bins."
        )
    if table and not LEARNERS[settings.agent].td and traits.luck < 0.01:
        return (
            f"{LEARNERS[settings.agent].label} learns the way only from episodes that reach the "
            f"goal, which random play does {_how_often(traits)}: try Q-learning."
        )
    # A run that was merely cut short is no fault of its method.
    unlucky = traits.luck * max(settings.episodes, usual_length(settings)) < FEWEST_FINDS
    if not (table or traits.numbers) and traits.guided and unlucky:
        return (
            "A network soon loses the hope that makes a table try everything, and random moves "
            f"reach the goal {_how_often(traits)}: try a table."
        )
    if _hopeful(settings, traits) or settings.agent == "bootstrapped-dqn":
        return ""
    if unlucky and not traits.guided:
        remedy = (
            "Q-learning with a starting Q as high as the prize" if table else "the bootstrapped DQN"
        )
        return (
            f"Nothing points the way, and random moves reach the goal {_how_often(traits)}: "
            f"try {remedy}."
        )
    if traits.deceptive and POLICIES[settings.policy].needs == "td":
        return (
            "VDBE stops exploring wherever Q has settled, which here is before the prize is "
            "found: try ε-greedy."
        )
    if settings.policy == "greedy":
        return (
            "Greedy never explores, so it keeps to the first way that pays: "
            "try another action selection."
        )
    return ""


def _hopeful(settings: Settings, traits: Traits) -> bool:
    """Whether untried actions look better than tried ones, so that it explores without chance."""
    if not (settings.uses_network or (LEARNERS[settings.agent].td and settings.learns == "q")):
        return False
    start = 0 if settings.uses_network else settings["initial_q"]
    if traits.guided:
        return start > traits.steps_worth(traits.horizon, settings.gamma)
    return start >= 0.9 * traits.value(settings.gamma)


def _how_often(traits: Traits) -> str:
    if traits.luck < 1e-9:
        return "almost never"
    return f"about once in {float(f'{1 / traits.luck:.1g}'):,.0f} episodes"


def solves_at_once(world: World) -> bool:
    return world.solved_as == "table" and world.rows <= 1000


@functools.lru_cache(maxsize=2)
def return_at_gamma(world: Any) -> float | None:
    """The mean return of the answer key's policy, which γ may keep below the best return."""
    if not solves_at_once(world):
        return None
    try:
        policy = np.eye(len(world.actions))[optimal_q(world).argmax(1)]
        chain = following(model_of(world, stop_on_arrival=True), policy)
        return float(swept(chain, 1.0, world.settings.step_limit).values @ world.start_chances)
    except GridplayError:
        return None
