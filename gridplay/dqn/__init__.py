"""Deep Q-learning. Read `networks`, `replay`, `loss` and `learner`, in that order."""

from gridplay.pytorch import load_torch

load_torch()  # so that a computer without it is told why there are no networks
