"""Linear layers with ReLUs between them: the way forward, and the gradient's way back."""

import math
from itertools import pairwise

import torch
from numpy.random import Generator
from torch import Tensor

# A matrix product with fewer columns than this leaves most of the processor's lanes empty.
FEW_OUTPUTS = 8


class Weights:
    """All of a network's numbers in one vector, so that one call copies or updates them."""

    def __init__(self, sizes: list[int]) -> None:
        shapes = [shape for n, m in pairwise(sizes) for shape in ((n, m), (m,))]
        counts = [math.prod(shape) for shape in shapes]
        self.vector = torch.zeros(sum(counts))
        # Views into the vector: the first layer's matrix, its bias, the next layer's matrix...
        self.parts = [p.view(s) for p, s in zip(self.vector.split(counts), shapes, strict=True)]

    def randomise(self, one_hot: bool, gain: float, rng: Generator) -> None:
        """Uniform within ±gain/√(inputs). Of a one-hot input, only one is ever on."""
        for layer, (matrix, bias) in enumerate(zip(self.parts[::2], self.parts[1::2], strict=True)):
            alone = one_hot and layer == 0
            reach = gain / math.sqrt(1 if alone else len(matrix))
            matrix.numpy()[:] = rng.uniform(-reach, reach, matrix.shape)
            bias.numpy()[:] = 0 if alone else rng.uniform(-reach, reach, bias.shape)


def forward(weights: Weights, inputs: Tensor) -> list[Tensor]:
    """The inputs, then what each layer makes of them. Inputs are features, or states' numbers."""
    parts = weights.parts
    if inputs.is_floating_point():
        values = [inputs, torch.addmm(parts[1], inputs, parts[0])]
    else:  # multiplying by a one-hot row just picks a row of the matrix
        values = [inputs, parts[0].index_select(0, inputs).add_(parts[1])]
    for i in range(2, len(parts), 2):
        values.append(torch.addmm(parts[i + 1], values[-1].relu_(), parts[i]))
    return values


def backward(weights: Weights, values: list[Tensor], slope: Tensor, gradient: Weights) -> None:
    """Backpropagation: fill in `gradient` from the loss's slope at the outputs of `forward`.

    Autograd gives the same numbers, but at this size its bookkeeping costs more than the sums.
    """
    for layer in reversed(range(len(values) - 1)):
        fed, matrix, bias = values[layer], gradient.parts[2 * layer], gradient.parts[2 * layer + 1]
        torch.sum(slope, 0, out=bias)
        if not fed.is_floating_point():
            matrix.zero_().index_add_(0, fed, slope)
        elif slope.shape[1] < FEW_OUTPUTS:  # the same product as below, turned round
            matrix.copy_(slope.t().mm(fed).t())
        else:
            torch.mm(fed.t(), slope, out=matrix)
        if layer:  # a ReLU passes the slope on only where it fired
            slope = slope.mm(weights.parts[2 * layer].t()).mul_(fed.sign())
