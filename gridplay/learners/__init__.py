"""The rules that learn. Each learner is one file, and one line here."""

from typing import Any

from gridplay.learners.actor_critic import ActorCritic
from gridplay.learners.bandit import ActionValues
from gridplay.learners.double_q import DoubleQ
from gridplay.learners.dyna_q import DynaQ
from gridplay.learners.dyna_q_plus import DynaQPlus
from gridplay.learners.expected_sarsa import ExpectedSarsa
from gridplay.learners.mc_prediction import MonteCarloPrediction
from gridplay.learners.monte_carlo import MonteCarlo
from gridplay.learners.n_step_sarsa import NStepSarsa
from gridplay.learners.q_learning import QLearning
from gridplay.learners.reinforce import Reinforce
from gridplay.learners.sarsa import Sarsa
from gridplay.learners.td_prediction import TDPrediction
from gridplay.learners.tile_sarsa import TileSarsa

LEARNERS: dict[str, Any] = {
    "q": QLearning,
    "sarsa": Sarsa,
    "expected-sarsa": ExpectedSarsa,
    "double-q": DoubleQ,
    "dyna-q": DynaQ,
    "dyna-q-plus": DynaQPlus,
    "monte-carlo": MonteCarlo,
    "bandit": ActionValues,
    "tile-sarsa": TileSarsa,
    "reinforce": Reinforce,
    "actor-critic": ActorCritic,
    "td-prediction": TDPrediction,
    "mc-prediction": MonteCarloPrediction,
}
# The learner that takes over when `n_step` is above 1.
N_STEP: dict[str, Any] = {"sarsa": NStepSarsa}
