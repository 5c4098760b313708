"""Adam, on one vector of weights."""

import torch
from torch import Tensor
from torch.optim.adam import adam

# Arithmetic on numbers near the smallest float is many times slower on some processors.
NEGLIGIBLE = 1e-25


class Adam:
    """Torch's fused Adam without `torch.optim.Adam`, whose bookkeeping outweighs a small step."""

    def __init__(self, weights: Tensor) -> None:
        self.weights = weights
        # Running means of the gradient and of its square.
        self.moments = torch.zeros(2, len(weights))
        self.steps = torch.zeros(())
        self._mean, self._square = self.moments

    def step(self, gradient: Tensor, rate: float) -> None:
        adam(
            [self.weights],
            [gradient],
            [self._mean],
            [self._square],
            [],
            [self.steps],
            fused=True,
            lr=rate,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            weight_decay=0.0,
            amsgrad=False,
            maximize=False,
        )

    def drop_negligible(self) -> None:
        """The moments of a unit that never fires fade for ever."""
        self.moments.copy_(self.moments.hardshrink(NEGLIGIBLE))

    def reset(self) -> None:
        self.moments.zero_()
        self.steps.zero_()
