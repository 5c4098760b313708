"""The few facts about a world that its defaults are worked out from."""

import math
from typing import NamedTuple


class Traits(NamedTuple):
    states: int  # that episodes can reach
    actions: int
    horizon: float  # the steps of a good episode
    step: float = 0.0  # the usual reward
    prize: float = 1.0  # the reward that a good episode ends on
    penalty: float = 0.0  # the worst reward, if that is worse than usual
    chance: float = 0.0  # how often an action has another outcome than its likeliest
    blur: float = 0.0  # how many steps it takes to cross one of a table's bins
    luck: float = 1.0  # the chance that random play wins an episode
    endless: bool = False  # whether the prize keeps coming
    scattered: bool = False  # whether an episode can start in any state
    numbers: int = 0  # that a network can generalise over; 0 where a state is only a name
    alike: bool = False  # whether states that need different actions look the same
    slow: bool = False  # whether its steps are plain Python

    @property
    def pairs(self) -> int:
        return self.states * self.actions

    @property
    def guided(self) -> bool:
        """Whether steps cost enough to make tried actions look worse than untried ones."""
        return -self.step * self.horizon > abs(self.prize) / 50

    @property
    def deceptive(self) -> bool:
        """Whether small costs lead away from a rare prize, as in deep sea."""
        return self.step < 0 and not self.guided and self.luck < 0.1

    def steps_worth(self, steps: float, gamma: float) -> float:
        """The discounted return of so many usual steps."""
        return self.step * (steps if gamma == 1 else (1 - gamma**steps) / (1 - gamma))

    def value(self, gamma: float) -> float:
        """About how large the Q-values of good play get."""
        prize = self.prize / max(1 - gamma, 0.01) if self.endless else self.prize
        return max(abs(self.steps_worth(self.horizon, gamma)), abs(prize)) or 1.0

    def gap(self, gamma: float) -> float:
        """The action gap: about what one wasted step costs, half-way through a good episode."""
        if self.step > 0:  # it is paid to hold out, so a mistake costs steps
            return self.step
        prize = self.prize if self.endless else (1 - gamma) * self.prize
        gap = (abs(self.step) + abs(prize)) * gamma ** (self.horizon / 2)
        return max(gap, self.value(gamma) / 10_000)


def rounded(number: float, low: float = -math.inf, high: float = math.inf) -> float:
    """Within these limits and to two figures, as a person would have typed it."""
    return float(f"{min(max(number, low), high):.2g}")


def falling(name: str, start: float, end: float, until: float) -> dict[str, object]:
    """A linear schedule for ε or τ."""
    parts = {"": start, "_schedule": "linear", "_end": end, "_until": max(round(until), 1)}
    return {name + part: value for part, value in parts.items()}


def temperatures(start: float, end: float, until: float) -> dict[str, object]:
    return falling("temperature", rounded(start, 1e-6, 1e4), rounded(end, 1e-6, 1e4), until)
