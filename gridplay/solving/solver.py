"""The answer key: the true values and best actions, to hold a learner against."""

from typing import Any

from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.settings.showing import Method
from gridplay.solving import blob_model, car_model, corridor_model, finite_model
from gridplay.solving.answer import Answer, Solver, rounded
from gridplay.worlds.base import State, World

# By a world's `solved_as`.
SOLVERS: dict[str | None, Solver] = {
    "table": finite_model,
    "layouts": blob_model,
    "grid": car_model,
    "corridor": corridor_model,
}


def _solver(world: World) -> Solver:
    if world.solved_as is None:
        raise GridplayError(f"There is no exact answer for {world.title}, as {world.why_unsolved}.")
    return SOLVERS[world.solved_as]


def is_approximate(world: World) -> bool:
    return world.solved_as is not None and _solver(world).APPROXIMATE


def answer_for(world: World, state: State, sweeps: int | None = None) -> Answer:
    """The optimum at the world's γ, or where value iteration stands after `sweeps` sweeps."""
    return _solver(world).answer(world, state, sweeps)


def best_return(world: World) -> float | None:
    """The best possible mean return within the step limit; None if unknown or too costly."""
    try:
        return _solver(world).best_return(world)
    except GridplayError:
        return None


def first_answer(world: World) -> Answer:
    """The optimum, as seen from the seed's first state."""
    return answer_for(world, world.rules.start(stream(world.settings.seed, "solving")))


def solution_report(world: World) -> dict[str, Any]:
    """What `gridplay solve` prints, ready for JSON."""
    answer = first_answer(world)
    return report_of(world, answer, "value-iteration") | _solver(world).report(world, answer)


def report_of(world: World, answer: Answer, method: Method) -> dict[str, Any]:
    return {
        "world": world.settings.world,
        "gamma": world.settings.gamma,
        "method": method,
        "start_value": rounded(answer.start_value),
        "approximate": answer.approximate,
        "sweeps": answer.sweeps,
    }
