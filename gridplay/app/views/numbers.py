"""Numbers as they appear on screen."""

from gridplay.agents.base import Score
from gridplay.learners.explain import number_format, plain, rounded
from gridplay.training.scoring import margin_of


def count(value: float) -> str:
    """412k, 3.2M."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size * 0.9995:
            return plain(float(f"{value / size:.3g}")) + letter
    return plain(float(f"{value:.3g}"))


def score(value: float) -> str:
    if abs(value) >= 1e4:
        return count(value)
    return f"{value:z.{1 if abs(value) >= 10 else 2}f}".replace("-", "−")


def short(value: float) -> str:
    """A score without noughts after the point."""
    return score(value).removesuffix(".0").removesuffix(".00")


def with_margin(result: Score) -> str:
    """A mean return, with its 95% interval where that shows in the digits."""
    mean, margin = result.mean_return, margin_of(result)
    digits = 1 if abs(mean) >= 10 else 2
    return score(mean) + (f" ± {margin:,.{digits}f}" if round(margin, digits) else "")


def in_steps(result: Score) -> str:
    """Where any walk gets to the goal in the end, only the steps show what has been learned."""
    steps = result.mean_steps
    return f" in {count(steps)} step{'s' * (steps != 1)}" if steps else ""


def brief(value: float, most_decimals: int = 3) -> str:
    """Three digits, for the inside of a cell."""
    if abs(value) >= 1000 or value == 0:
        return count(value)
    decimals = (
        0 if abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2 if abs(value) >= 0.9995 else 3
    )
    return f"{value:z.{min(decimals, most_decimals)}f}".replace("-", "−")


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + plain(float(f"{value:.4g}"))


def percent(share: float) -> str:
    """Never rounds a small chance to none, or a large one to certainty."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-12:
        return ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


__all__ = ["number_format", "plain", "rounded"]
