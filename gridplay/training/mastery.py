"""How far a run's greedy scores have come, from the first towards the optimum."""

from typing import Literal

Level = Literal["blundering", "improving", "mastered"]
ENOUGH = 0.95  # of the gap, for a run to count as having learned its world


def level_of(first: float, latest: float, optimum: float) -> Level:
    """Mastered is within a tenth of the optimum, and nine tenths of the way to it."""
    if optimum - latest <= 0.1 * min(abs(optimum), max(optimum - first, 0)) + 1e-9:
        return "mastered"
    return "improving" if latest - first > 0.1 * (optimum - first) else "blundering"


def gap_closed(score: float, random: float, optimum: float) -> float:
    """The share of the way from random play to the optimum."""
    return (score - random) / (optimum - random) if optimum - random > 1e-9 else 1.0


def falls_short(worst: float, latest: float, optimum: float) -> bool:
    """Whether much is left to gain. Where the worst is dire, even a hundredth of the gap is."""
    gap = optimum - worst
    return optimum - latest > min((1 - ENOUGH) * gap, max(abs(optimum) / 10, gap / 100)) + 1e-9
