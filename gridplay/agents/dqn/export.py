"""The network as the state dict of a plain `torch.nn.Sequential`."""

import numpy as np
import torch
from torch import Tensor

from gridplay.agents.dqn.network import Network


def state_dict(network: Network) -> dict[str, Tensor]:
    """Linear layers with ReLUs between, from raw observations to the world's reward units."""
    parts = network.weights.parts
    if network.prior:
        parts = _side_by_side(parts, network.prior.parts)
    parts = [part.double() for part in parts]
    if not network.one_hot:
        # Features are observations scaled and shifted, which the first layer can do itself.
        numbers = len(parts[0])
        shift = torch.from_numpy(network.world.features(np.zeros((1, numbers)))).double()
        scaling = torch.from_numpy(network.world.features(np.eye(numbers))).double() - shift
        parts[:2] = scaling @ parts[0], parts[1] + shift[0] @ parts[0]
    parts[-2:] = (part / network.scale for part in parts[-2:])
    return {
        f"{i - i % 2}.{'bias' if i % 2 else 'weight'}": part.t().float().contiguous()
        for i, part in enumerate(parts)
    }


def _side_by_side(a: list[Tensor], b: list[Tensor]) -> list[Tensor]:
    """One network, twice as wide, whose output is the sum of these two networks'."""
    parts = [torch.cat([a[0], b[0]], 1), torch.cat([a[1], b[1]])]
    for i in range(2, len(a) - 2, 2):
        parts += [torch.block_diag(a[i], b[i]), torch.cat([a[i + 1], b[i + 1]])]
    return [*parts, torch.cat([a[-2], b[-2]]), a[-1] + b[-1]]
