"""Why a run is going nowhere, or has not got there yet, in a sentence."""

import numpy as np

from gridplay.agents.memory import Store
from gridplay.agents.schedules import level_at, schedule_of
from gridplay.policies import POLICIES
from gridplay.policies.base import chances_of
from gridplay.solving.solver import best_return, is_approximate
from gridplay.training.adjust import usual_length
from gridplay.training.limits import limit_of, return_at_gamma, solves_at_once
from gridplay.training.mastery import falls_short
from gridplay.training.run import Run
from gridplay.training.scoring import CLEARLY

UNFINISHED = "It has not finished learning."


def diagnose(run: Run, optimum: float | None = None) -> str | None:
    """`UNFINISHED` is for the caller to follow with its own way of training on."""
    settings, history = run.settings, run.history
    if history.episodes < min(settings.episodes, max(20, settings.episodes // 5)):
        return None
    if not settings.uses_network and settings["alpha"] == 0:
        return "Nothing is being learned, because the learning rate α is 0."
    if settings.learns == "v":  # its policy is fixed, so its score has nowhere to go
        return None
    if not history.goals and run.world.has_goal:
        return limit_of(settings) or (
            f"The goal has not been reached once in {history.episodes:,} episodes, so nothing "
            "points the way yet: train for longer, explore differently or allow more steps."
        )
    if _collapsed(run):
        return (
            f"The {settings.score_name} score has fallen far below its best: lower the learning "
            "rate α, or pause and restore the best checkpoint."
        )
    if optimum is None:
        return UNFINISHED if run.finished and _cut_short(run) else None
    stuck, short = _stuck_below(run, optimum), run.finished and _ends_below(run, optimum)
    if not (stuck or short):
        return None
    if settings.gamma < 0.5:
        return f"With γ at {settings.gamma:g} a reward a few steps away counts for almost nothing."
    if short:
        return limit_of(settings) or _impatient(run) or UNFINISHED
    if not _exploring(run):
        return (
            "Exploration has gone and the score is stuck below the optimum: try raising it again."
        )
    return None


def optimum_if_quick(run: Run) -> float | None:
    """The best return, unless working it out would be felt beside the run itself."""
    world, work = run.world, run.history.steps * (300 if run.settings.uses_network else 1)
    long = work > (1e8 if is_approximate(world) else 5e6)
    return best_return(world) if run.finished and (long or solves_at_once(world)) else None


def _latest(run: Run) -> tuple[list[float], float]:
    """The greedy scores, and how far luck may have moved the last."""
    error = run.checkpoints[-1].score.standard_error if run.checkpoints else 0.0
    return [score for _, score in run.comparable_scores], CLEARLY * error


def _ends_below(run: Run, optimum: float) -> bool:
    scores, luck = _latest(run)
    return bool(scores) and falls_short(min(scores), scores[-1] + luck, optimum)


def _cut_short(run: Run) -> bool:
    """With no optimum to go by: whether it is far shorter than usual, and was still improving."""
    (scores, luck), settings = _latest(run), run.settings
    earlier = [s for episode, s in run.comparable_scores if episode <= run.history.episodes / 2]
    if not earlier or scores[-1] - earlier[-1] <= luck + 0.02 * (max(scores) - min(scores)):
        return False
    return 2 * run.history.episodes <= usual_length(settings)


def _impatient(run: Run) -> str:
    """A run that has settled where γ, and not its learning, keeps it from the best return."""
    scores, luck = _latest(run)
    earned = return_at_gamma(run.world)
    if earned is None or falls_short(min(scores), scores[-1] + luck, earned):
        return ""
    return (
        f"It has learned what is best at γ = {run.settings.gamma:g}, which prefers a quick reward "
        "to a larger one later: raise γ for a higher return."
    )


def _collapsed(run: Run) -> bool:
    """Whether the last five scores have all lost most of what had been gained."""
    best, scores = run.best, [score for _, score in run.comparable_scores]
    if best is None or len(scores) < 8 or best.episode >= run.scores[-5][0]:
        return False
    gain = best.score.mean_return - scores[0]
    return gain > 0.2 * abs(scores[0]) and max(scores[-5:]) < scores[0] + 0.25 * gain


def _stuck_below(run: Run, optimum: float) -> bool:
    """Whether the last ten greedy scores are all well short, and no better than before."""
    scores = [score for _, score in run.comparable_scores]
    if len(scores) <= 10:
        return False
    recent, margin = max(scores[-10:]), 0.1 * abs(optimum)
    return recent < optimum - margin and recent <= scores[-11] + margin / 5


def _exploring(run: Run) -> bool:
    """Whether a scheduled policy still gives a slightly worse action a chance."""
    settings = run.settings
    if POLICIES[settings.policy].needs:  # it decides for itself, state by state
        return True
    policy = Store(run.world).build(POLICIES[settings.policy], settings)
    policy = policy.at_level(level_at(schedule_of(settings), run.history.episodes))
    q = np.where(np.arange(len(run.world.actions)), -0.03, 0.0)
    return bool(chances_of(policy, q)[1:].sum() > 0.004)
