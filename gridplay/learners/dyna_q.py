from typing import Annotated, Any, NamedTuple

from numpy.random import Generator

from gridplay.arrays import Array, random_below
from gridplay.compiled import rule
from gridplay.declare import Memory, Setting
from gridplay.learners.base import Transition, Update, learner
from gridplay.learners.explain import Line, td_lines
from gridplay.policies.base import Policy, best_value

TERMINAL, MOST_PLANNING = -1, 1000
PLANNING = Setting(
    "Planning steps",
    "Remembered steps replayed after each real one.",
    0,
    MOST_PLANNING,
    log=True,
    group="agent",
)


class Model(NamedTuple):
    """What each action did the last time."""

    model_reward: Annotated[Array, Memory("states", "actions")]
    model_next_state: Annotated[Array, Memory("states", "actions", holds="states")]
    model_known: Annotated[Array, Memory("states", "actions", holds="flags")]
    # A list of the known ones, each as s × actions + a, to draw from.
    model_tried: Annotated[Array, Memory("pairs", holds="pairs")]
    model_length: Annotated[Array, Memory(1, holds="counts")]
    # The latest planning updates, for the screen: rows of s, a and the change in Q.
    planned: Annotated[Array, Memory(MOST_PLANNING, 3, lasts="step")]
    planning_steps: Annotated[int, PLANNING] = 20

    def plans(self) -> Array:
        return self.planned[: self.planning_steps].copy()

    def note(self) -> str:
        moved = (self.plans()[:, 2] != 0).sum()
        return f"Then {self.planning_steps} updates on remembered steps; {moved} changed a Q."


@rule
def remember(model: Model, s: int, a: int, reward: float, s2: int) -> None:
    model.model_reward[s, a], model.model_next_state[s, a] = reward, s2
    if not model.model_known[s, a]:
        model.model_known[s, a] = True
        model.model_tried[model.model_length[0]] = s * model.model_known.shape[1] + a
        model.model_length[0] += 1


@rule
def recall(model: Model, rng: Generator) -> tuple[int, int, float, int]:
    """Any remembered step: s, a, r and s′."""
    pair = model.model_tried[random_below(model.model_length[0], rng)]
    s, a = divmod(pair, model.model_known.shape[1])
    return s, a, model.model_reward[s, a], model.model_next_state[s, a]


@rule
def q_learning(dyna: Any, s: int, a: int, reward: float, s2: int) -> Update:
    q = dyna.q
    next_value = 0.0 if s2 == TERMINAL else best_value(q[s2])
    old, target = q[s, a], reward + dyna.gamma * next_value
    q[s, a] += dyna.alpha * (target - q[s, a])
    return Update(old, next_value, target, q[s, a])


@rule
def show(model: Model, i: int, s: int, a: int, update: Update) -> None:
    model.planned[i, 0], model.planned[i, 1], model.planned[i, 2] = s, a, update.new - update.old


@learner("Dyna-Q", "Q-learning that also replays remembered steps.", off_policy=True)
class DynaQ(NamedTuple):
    """Q-learning on each real step, and then on steps from a model (Sutton and Barto, 8.2)."""

    q: Array
    alpha: float
    gamma: float
    model: Model

    def update(self, step: Transition, policy: Policy, rng: Generator) -> Update:
        s2 = TERMINAL if step.terminated else step.next_state
        update = q_learning(self, step.state, step.action, step.reward, s2)
        remember(self.model, step.state, step.action, step.reward, s2)

        for i in range(self.model.planning_steps):
            s, a, reward, s2 = recall(self.model, rng)
            show(self.model, i, s, a, q_learning(self, s, a, reward, s2))
        return update

    def explain(self, step: Transition, update: Update) -> list[Line]:
        return td_lines(self, step, update, "max Q(s′)")
