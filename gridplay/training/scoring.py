"""Scores that can be trusted: bounded in time, beside random play, and on fresh episodes."""

import math

from gridplay.agents.base import Agent, Score
from gridplay.arrays import stream
from gridplay.compiled import is_plain_python
from gridplay.settings.fields import replaced
from gridplay.settings.own import FILES
from gridplay.training.agents import make_agent
from gridplay.worlds.base import World

# A lost agent with a high step limit could play for minutes, so a score stops at this many steps.
TABLE_STEPS, NETWORK_STEPS = 500_000, 100_000
PYTHON_STEPS = 5000  # in a world that cannot be compiled
FRESH_EPISODES = 10_000
# How many standard errors a difference must be, to be more than luck.
CLEARLY = 3


def bounded_score(
    agent: Agent, episodes: int, purpose: str = "scoring", patience: float = 1
) -> Score:
    """The greedy score, on fewer episodes where they are very long."""
    steps = NETWORK_STEPS if agent.settings.uses_network else max(TABLE_STEPS, 200 * episodes)
    steps = PYTHON_STEPS if is_plain_python(agent.world.rules) else steps
    return agent.score_within(episodes, int(patience * steps), stream(agent.settings.seed, purpose))


def fresh_score(agent: Agent) -> Score:
    """On many episodes that had no part in choosing the best checkpoint."""
    episodes = FRESH_EPISODES // 10 if agent.settings.uses_network else FRESH_EPISODES
    return bounded_score(agent, max(episodes, agent.settings.score_episodes), "fresh")


def random_score(world: World) -> Score:
    """What knowing nothing earns: in a blank table every action ties, and ties are drawn."""
    blank = replaced(
        world.settings,
        {
            "agent": "q",
            "policy": "greedy",
            **dict.fromkeys(FILES.values(), ""),
            "initial_q": 0.0,
            "initial_spread": 0.0,
            "initial_lead": 0.0,
        },
    )
    return bounded_score(make_agent(world, blank), FRESH_EPISODES, "random play")


def clearly_better(a: Score, b: Score) -> bool:
    """It earns more, beyond luck; or it earns no less, and sooner."""

    def beats(gain: float, *errors: float) -> bool:
        return gain > CLEARLY * math.hypot(*errors) + 1e-9

    gain, errors = a.mean_return - b.mean_return, (a.standard_error, b.standard_error)
    sooner = a.discounted_return - b.discounted_return
    return beats(gain, *errors) or (
        gain > -1e-9 and beats(sooner, a.discounted_error, b.discounted_error)
    )


def margin_of(score: Score) -> float:
    """Half the width of the mean return's 95% confidence interval."""
    return 1.96 * score.standard_error
