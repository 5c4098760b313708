"""Action selection. Each policy is one file, and one line here."""

from typing import Any

from gridplay.policies.built_in import Fixed, Learned
from gridplay.policies.epsilon_greedy import EpsilonGreedy
from gridplay.policies.epsilon_soft import EpsilonSoft
from gridplay.policies.greedy import Greedy
from gridplay.policies.softmax import Softmax
from gridplay.policies.ucb import UCB
from gridplay.policies.vdbe import VDBE, VDBESoftmax

POLICIES: dict[str, Any] = {
    "epsilon-greedy": EpsilonGreedy,
    "epsilon-soft": EpsilonSoft,
    "softmax": Softmax,
    "greedy": Greedy,
    "ucb": UCB,
    "vdbe": VDBE,
    "vdbe-softmax": VDBESoftmax,
    "learned": Learned,
    "fixed": Fixed,
}
