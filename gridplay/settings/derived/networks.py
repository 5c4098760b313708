"""A network's defaults: a recipe for its kind of input, scaled to the world."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from gridplay.settings.derived.traits import Traits, falling, rounded, temperatures
from gridplay.settings.schema import Settings

# What a run in a finite world may take even if every episode is played to the step limit.
MOST_STEPS, MOST_UPDATES = 4_000_000, 30_000


class Recipe(NamedTuple):
    episodes: float
    copies: int  # of the world; each round of their steps earns one update
    epsilon: tuple[float, float]  # the first and the last
    temperature: tuple[float, float]  # the same, in action gaps
    exploring: float  # the share of the run in which those fall
    halvings: float  # of the learning rate, over the run
    more: dict[str, Any]


def network_defaults(
    traits: Traits, settings: Settings, fixed: Mapping[str, Any]
) -> dict[str, Any]:
    if traits.scattered and traits.numbers:
        recipe = _scattered(traits, settings)
    elif traits.numbers:
        recipe = _steered(traits)
    elif traits.deceptive:
        recipe = _deceptive(traits, settings)
    else:
        recipe = _one_hot(traits, settings)
    episodes = settings.episodes if "episodes" in fixed else int(rounded(recipe.episodes))
    gap, until = traits.gap(settings.gamma), recipe.exploring * episodes
    return {
        "episodes": episodes,
        "score_episodes": 20,
        "copies": recipe.copies,
        "update_every": recipe.copies,
        "reward_scale": _reward_scale(traits, settings.gamma),
        "prior_scale": rounded(traits.value(settings.gamma) / 20, high=1000),
        # A run that is cut short keeps its usual rates, or it would stop learning too soon.
        "rate_half_life": int(rounded(max(episodes, recipe.episodes) / recipe.halvings)),
        **falling("epsilon", *recipe.epsilon, until),
        **temperatures(recipe.temperature[0] * gap, recipe.temperature[1] * gap, until),
        **recipe.more,
    }


def _reward_scale(traits: Traits, gamma: float) -> float:
    """A network learns best when its outputs are about 5, and none is far above that."""
    scale = 1 / max(traits.value(gamma) / 6.5, -traits.penalty / 15)
    steps = [step * 10.0**power for power in range(-4, 2) for step in (1, 2, 5)]
    return rounded(min([*steps, 100], key=lambda step: abs(math.log(step / scale))))


def _scattered(traits: Traits, settings: Settings) -> Recipe:
    """Short episodes that start anywhere, as the blob's do.

    Random moves would free it from going in circles, and so hide the cost. Hence ε ends early, at
    0, and the replay is long enough to remember those episodes.
    """
    return Recipe(
        episodes=120_000,
        copies=128,
        epsilon=(0.5, 0.0),
        temperature=(1.6, 0.16),
        exploring=1 / 8,
        halvings=6,
        more={
            "score_episodes": 300,
            "batch_size": 256,
            "learning_starts": 2000,
            "replay_size": 400_000,
            "hidden_layers": 3,
            # Raw offsets make one cell a large step.
            "scale_inputs": settings["sees"] != "offsets",
            "loss": "huber",  # or the penalty would drown out the prize
            "double": False,
            "n_step": 3,
            "target_period": 10,
            "learning_rate": 0.004,
        },
    )


def _steered(traits: Traits) -> Recipe:
    """Many small pushes that add up. Long returns and held actions let it feel their effect."""
    more: dict[str, Any] = {
        "double": False,
        "target_period": 4,
        "replay_size": 300_000,
        "learning_rate": 0.005,
    }
    deep = more | {"hidden_layers": 3, "batch_size": 256, "n_step": 8}
    if traits.slow:
        more = deep | {"score_episodes": 10, "learning_starts": 1000, "hold": 10}
        return Recipe(1500, 32, (0.3, 0.02), (1, 0.05), 0.27, 5, more)
    if traits.step > 0:  # it must hold out, and brief held pushes show it how to recover
        return Recipe(1500, 64, (0.3, 0.03), (3, 0.3), 0.8, 6, more | {"n_step": 20, "hold": 5})
    # A long memory and a little lasting exploration keep it from settling for a slower way.
    more = deep | {"learning_starts": 2000, "replay_size": 600_000, "learning_rate": 0.006}
    more |= {"hold": round(0.4 * traits.horizon), "init": "he", "bins": 48}
    return Recipe(75 * traits.horizon, 128, (0.1, 0.01), (0.4, 0.04), 4 / 15, 5.8, more)


def _deceptive(traits: Traits, settings: Settings) -> Recipe:
    """The prize is found so seldom that one find must be learned at once."""
    more: dict[str, Any] = {
        "hidden_layers": 1,
        "hidden_units": 128,
        "target_period": 4,
        "learning_starts": 100,
    }
    size = rounded(traits.value(settings.gamma), 0.01, 1000)
    more |= {"learning_rate": 0.01, "reward_scale": rounded(1 / size), "prior_scale": size}
    if settings.agent == "bootstrapped-dqn":  # only the heads' disagreement explores
        more |= {"epsilon": 0.0, "epsilon_end": 0.0, "epsilon_schedule": "constant"}
        more |= {"mask_chance": 1.0}
    return Recipe(2000, 4, (1.0, 0.05), (10, 1), 1 / 2, 10 / 3, more | {"score_episodes": 1})


def _one_hot(traits: Traits, settings: Settings) -> Recipe:
    """Each state has weights of its own, so like a table it must visit them all."""
    wanted: float = max(4000 if traits.chance else 1200, traits.pairs)
    if not traits.guided and traits.luck > 1 / 1500:
        wanted = max(wanted, 10 / traits.luck)
    episodes = max(min(wanted, MOST_STEPS / settings.step_limit), 20)
    # A world with more states has more weights to update, and so can afford fewer updates.
    updates = MOST_UPDATES / (1 + traits.states / 2000)
    copies = _power_of_two(4 * traits.horizon, 8, 64)
    every = _power_of_two(episodes * settings.step_limit / updates, copies, 1024)
    # Returns of several steps carry a distant prize back sooner, but they also carry more noise.
    far = traits.horizon > 5 and not (traits.scattered or traits.endless)
    more = {
        "score_episodes": 100 if traits.chance or traits.scattered else 20,
        "update_every": every,
        "learning_starts": 8 * copies,
        "batch_size": 256,
        "replay_size": 200_000,
        "double": False,
        "n_step": 1 if not far else 2 if traits.chance else 4,
        "hold": 5 if far and not traits.chance else 1,
        "target_period": 4,
        "learning_rate": 0.005 if far or traits.states > 30 else 0.015,
    }
    if traits.endless:  # its values creep up on an endless sum, which every action is a part of
        return Recipe(episodes, copies, (1.0, 0.8), (10, 1), 0.4, 3, more)
    return Recipe(episodes, copies, (1.0, 0.02), (10, 0.3), 0.4, 4, more)


def _power_of_two(number: float, low: int, high: int) -> int:
    return int(min(max(2 ** round(math.log2(max(number, 1))), low), high))
