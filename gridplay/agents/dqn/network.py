"""The Q-network: a few layers with ReLUs, then one or more heads, each of them plain or dueling."""

import math

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from gridplay.agents.dqn.layers import Weights, forward
from gridplay.agents.policies import ILLEGAL
from gridplay.settings import Settings
from gridplay.worlds.base import Array, World, stream
from gridplay.worlds.finite import FiniteWorld


def dueling_q(outputs: Tensor, kind: str, legal: Tensor | None) -> Tensor:
    """Q = V + A − (mean or max of A) (Wang and others, 2016).

    The mean or max is over one state's legal actions, never over the batch.
    """
    advantage, value = outputs.split_with_sizes([outputs.shape[-1] - 1, 1], -1)
    if kind == "max":
        allowed = advantage if legal is None else advantage.where(legal, ILLEGAL)
        baseline = allowed.amax(-1, keepdim=True)
    elif legal is None:
        baseline = advantage.mean(-1, keepdim=True)
    else:
        baseline = (advantage * legal).sum(-1, keepdim=True) / legal.sum(-1, keepdim=True)
    return advantage + (value - baseline)


class Inputs:
    """Observations as the network takes them, with what does not depend on its weights."""

    def __init__(self, network: "Network", observations: Array) -> None:
        world = network.world
        rows = observations[:, 0].astype(np.int64) if network.one_hot else None
        # Cloning aligns the memory, on which the last bit of a matrix product can depend.
        self.x = torch.from_numpy(world.features(observations) if rows is None else rows).clone()
        self.legal: Tensor | None = None
        if world.legal is not None:
            legal = world.legal[rows][:, None]
            # Nothing is legal where an episode has ended, yet the arithmetic must stay finite.
            self.legal = torch.from_numpy(legal | ~legal.any(-1, keepdims=True))
        self.prior = forward(network.prior, self.x)[-1] if network.prior else None


class Network:
    """Q for each observation, head and action. A plain DQN has one head."""

    def __init__(self, world: World, settings: Settings) -> None:
        self.world, self.dueling, self.scale = world, settings.dueling, settings.reward_scale
        self.heads = settings.heads if settings.agent == "bootstrapped-dqn" else 1
        self.one_hot = isinstance(world, FiniteWorld)
        self.sizes = [
            world.features(world.observations(np.zeros(1, int))).shape[1],
            *[settings.hidden_units] * settings.hidden_layers,
            self.heads * (len(world.actions) + (self.dueling != "none")),
        ]
        rng = stream(settings.seed, "weights")
        self.weights = Weights(self.sizes)
        self.weights.randomise(self.one_hot, 1.0, rng)
        self.prior: Weights | None = None
        if self.heads > 1 and settings.prior_scale:
            self.prior = self._random_prior(settings.prior_scale * self.scale, rng)

    def _random_prior(self, size: float, rng: Generator) -> Weights:
        """A second network that never learns (Osband and others, 2018).

        The heads learn to cancel it where they have data, and go on disagreeing elsewhere.
        """
        prior = Weights(self.sizes)
        prior.randomise(self.one_hot, math.sqrt(6), rng)
        sample = self.world.observations(rng.integers(self.world.rows, size=256))
        outputs = forward(prior, Inputs(self, sample).x)[-1]
        prior.parts[-1] -= outputs.mean(0)
        spread = float((outputs - outputs.mean(0)).std())
        for part in prior.parts[-2:]:
            part *= size / (spread or 1)
        return prior

    def by_head(self, outputs: Tensor, inputs: Inputs) -> Tensor:
        """Shaped (observations, heads, actions), with V as one more action if it is dueling."""
        if inputs.prior is not None:
            outputs = outputs + inputs.prior
        return outputs.view(outputs.shape[0], self.heads, self.sizes[-1] // self.heads)

    def scaled_q(self, outputs: Tensor, inputs: Inputs) -> Tensor:
        """From the last layer's outputs, Q times the reward scale: what the network learns."""
        outputs = self.by_head(outputs, inputs)
        return outputs if self.dueling == "none" else dueling_q(outputs, self.dueling, inputs.legal)

    def q_by(self, weights: Weights, inputs: Inputs) -> Array:
        """Q in the world's units, −∞ where illegal, shaped (observations, heads, actions)."""
        q = self.scaled_q(forward(weights, inputs.x)[-1], inputs).numpy() / self.scale
        return q if inputs.legal is None else np.where(inputs.legal.numpy(), q, ILLEGAL)

    def q(self, observations: Array) -> Array:
        return self.q_by(self.weights, Inputs(self, observations))

    def value(self, observations: Array) -> Array:
        """A dueling network's V(s), shaped (observations, heads)."""
        inputs = Inputs(self, observations)
        outputs = self.by_head(forward(self.weights, inputs.x)[-1], inputs)
        return outputs.numpy()[..., -1] / self.scale
