"""A table's defaults. The constants were fitted on tests/benchmarks/grid.py's seeds up to 101."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gridplay.learners import LEARNERS
from gridplay.settings.derived.traits import Traits, falling, rounded, temperatures
from gridplay.settings.fields import FIELDS
from gridplay.settings.schema import Settings

# The steps that a run may take once it plays well, compiled and in plain Python.
BUDGET, SLOW_BUDGET = 80_000_000, 300_000
SHORTEST = 500  # episodes
LARGE = 10_000_000  # pairs × horizon: the steps that it takes to try everything once
RARELY = 0.05  # random play that wins less often than this needs a hopeful table


class Exploration(NamedTuple):
    """τ, σ and c are in action gaps, so they follow the size of the rewards."""

    epsilon: float
    temperature: float
    last_temperature: float
    sigma: float
    bonus: float  # UCB's c
    share: float = 0.8  # of the run, in which ε and τ fall


FAINT = Exploration(0.1, 0.4, 0.002, 10, 0.3, 0.75)  # where a random move spoils a long manoeuvre
LIGHT = Exploration(0.1, 1, 0.03, 10, 1)  # where untried actions look best anyway
MEDIUM = Exploration(0.5, 3, 0.03, 5, 3)
BROAD = Exploration(0.9, 3, 0.03, 0.1, 3)
BLIND = Exploration(1.0, 10, 0.3, 0.001, 3)  # where only luck finds the first reward


class Plan(NamedTuple):
    alpha: float  # the rate that the world's noise allows
    passes: float  # episodes × α for each pair of a state and an action
    exploration: Exploration
    initial_q: float = 0.0
    highest_alpha: float = 0.5  # for a run that is too short for its passes
    least_episodes: float = SHORTEST
    budget: float = BUDGET


def table_defaults(traits: Traits, settings: Settings, fixed: Mapping[str, Any]) -> dict[str, Any]:
    plan = _plan(traits, settings, may_hope="initial_q" not in fixed)
    most = max(plan.budget / traits.horizon, SHORTEST)
    work = plan.passes * traits.pairs
    needed = min(max(work / plan.alpha, plan.least_episodes), most, 10_000_000)
    episodes = settings.episodes if "episodes" in fixed else int(rounded(needed))
    hurried = work / episodes > 1.1 * plan.alpha
    alpha = rounded(min(work / episodes, plan.highest_alpha) if hurried else plan.alpha, plan.alpha)

    gap, explore = traits.gap(settings.gamma), plan.exploration
    until = explore.share * episodes
    # Dyna-Q's model keeps one outcome for each action, so where there are more it plans little.
    plans = not (traits.chance or traits.blur) and needed * traits.horizon < LARGE
    return {
        "episodes": episodes,
        "score_episodes": _scoring_episodes(traits),
        "alpha": alpha,
        "initial_q": rounded(plan.initial_q, -1000, 1000),
        **falling("epsilon", explore.epsilon, 0.0, until),
        **temperatures(explore.temperature * gap, explore.last_temperature * gap, until),
        "sigma": rounded(explore.sigma * gap * alpha, 1e-4, 1e3),
        "planning_steps": 20 if plans else 1,
        "ucb_c": rounded(explore.bonus * gap, high=1000),
        # Even an action that is left untried for the whole run earns less than one gap.
        "kappa": rounded(0.3 * gap / (episodes * traits.horizon) ** 0.5, 1e-7, 1),
    } | (_ascent(traits, settings) if settings.learns == "policy" else {})


def _ascent(traits: Traits, settings: Settings) -> dict[str, Any]:
    """A preference moves by α times a reward, so α is set against the size of the rewards."""
    alpha = (1.0 if settings.learner.td else 0.3) / traits.value(settings.gamma)
    return {"alpha": rounded(alpha, high=1), "initial_q": 0.0}


def _plan(traits: Traits, settings: Settings, may_hope: bool) -> Plan:
    learner, gamma = LEARNERS[settings.agent], settings.gamma
    if traits.slow:
        return Plan(0.1, 2, MEDIUM, highest_alpha=0.1, least_episodes=3000, budget=SLOW_BUDGET)
    if traits.blur:
        plan = _binned(traits, gamma, learner.off_policy)
    elif traits.scattered and traits.numbers:
        plan = _scattered(traits, gamma, learner.off_policy)
        highest = plan.highest_alpha if learner.td else 0.2
        return plan._replace(highest_alpha=highest, budget=BUDGET / _effort(traits, settings))
    elif traits.guided:
        plan = _guided(traits)
    else:
        plan = _unguided(traits, may_hope and learner.td and learner.learns == "q")
    if learner.td:
        return plan
    # A whole return is noisier than one step's target, and says nothing of actions not taken.
    exploration = BLIND if plan.exploration is BLIND else MEDIUM
    return plan._replace(
        alpha=plan.alpha / 5, exploration=exploration, initial_q=0.0, highest_alpha=0.1
    )


def _binned(traits: Traits, gamma: float, off_policy: bool) -> Plan:
    """The states that share a bin pull its Q different ways, so wider bins need smaller steps."""
    alpha = min(0.24 / traits.blur**2, 0.7 if off_policy else 0.25)
    if traits.step > 0:  # it is paid to hold out, so a table of zeros would never try anything new
        return Plan(alpha, 1.63, MEDIUM._replace(temperature=5), traits.value(gamma))
    if traits.pairs * traits.horizon <= LARGE:
        return Plan(alpha, 1.63, FAINT)
    # Starting near the true values spares it wearing down a hopeful 0 in every bin.
    start = traits.steps_worth((0.7 if off_policy else 0.5) * traits.horizon, gamma)
    return Plan(alpha, 1.63, FAINT, start, highest_alpha=alpha, budget=2 * BUDGET)


def _scattered(traits: Traits, gamma: float, off_policy: bool) -> Plan:
    """Episodes start everywhere, so every state is seen, but each of them seldom."""
    # Starting at what wandering for ever is worth, it keeps to the first good way that it finds.
    large = traits.pairs * traits.horizon > LARGE
    lowest = traits.steps_worth(200, gamma) if large else 0.0
    if not off_policy:  # its own random moves are noise in its targets
        return Plan(0.1, 2, LIGHT._replace(epsilon=0.3), lowest)
    explore = BROAD._replace(share=1.0) if large else BROAD
    return Plan(0.1, 1, explore, lowest) if traits.chance else Plan(0.5, 5.1, explore, lowest, 1.0)


def _effort(traits: Traits, settings: Settings) -> float:
    """How many times as long as Q-learning's an episode takes, in a table too big for the cache."""
    if FIELDS["planning_steps"].applies(settings):
        return 7 if traits.pairs * traits.horizon > LARGE else 4
    return 3 if settings.learns == "policy" else 1


def _guided(traits: Traits) -> Plan:
    """Each step costs, so a table of zeros is hopeful and tries everything by itself."""
    if traits.chance:
        return Plan(0.01, 2, MEDIUM, least_episodes=20_000)
    # One unlucky penalty must not bury a good action.
    return Plan(0.1 if traits.penalty else 0.5, 2, LIGHT)


def _unguided(traits: Traits, may_hope: bool) -> Plan:
    """Nothing shows the way before the first prize."""
    alpha, passes = (0.02, 10) if traits.chance else (0.25, 5)
    if traits.endless and not traits.chance:  # its values creep up on a sum that has no end
        return Plan(0.8 if traits.scattered else alpha, passes, BLIND, least_episodes=2000)
    if may_hope and traits.luck < RARELY:
        return Plan(alpha, passes, LIGHT, traits.prize)
    return Plan(alpha, passes, BLIND, least_episodes=min(100 / max(traits.luck, 1e-9), 200_000))


def _scoring_episodes(traits: Traits) -> int:
    if traits.slow:
        return 50
    return 2000 if traits.scattered and traits.numbers else 1000 if traits.chance else 100
