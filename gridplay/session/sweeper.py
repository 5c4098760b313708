"""Dynamic programming for the Solve screen, worked out once and off the worker's thread."""

from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np

from gridplay.agents.base import Agent
from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.files.saving import policy_of
from gridplay.session.answers import PATIENCE_SECONDS, Latest
from gridplay.session.sweep_messages import Frame, SweepsView, SweepWish
from gridplay.settings.fields import OF_THE_WORLD
from gridplay.settings.showing import Method
from gridplay.solving.bellman import bellman_sum
from gridplay.solving.course import Course
from gridplay.solving.finite_model import model_of, optimal_values
from gridplay.solving.policy_evaluation import exact_values, random_policy
from gridplay.solving.policy_iteration import greedy_policy, improvable
from gridplay.solving.sweeping import Progress, Task, is_time_to_improve
from gridplay.solving.undiscounted import without
from gridplay.solving.value_iteration import backup
from gridplay.worlds.finite import FiniteWorld

Courses = dict[Method, Course]
NEVER_ENDS = "With γ = 1 this policy has no finite values, since it may never end; set γ below 1."


class Sweeper:
    def __init__(self) -> None:
        self.work = Latest()
        self._done: tuple[FiniteWorld, Courses] | None = None

    def view(self, agent: Agent, wish: SweepWish | None) -> SweepsView | None:
        """While γ is dragged, the last sweeps that are ready stay on screen."""
        world, settings = agent.world, agent.world.settings
        if wish is None or not isinstance(world, FiniteWorld):
            self.work.awaited = False
            return None
        policy = policy_of(agent) if wish.of_agent else None
        rules = [settings[name] for name in (*OF_THE_WORLD, "gamma", "seed")]
        key = rules, wish.patience, policy is None or policy.tobytes()
        work = partial(courses_of, world, policy, wish.patience)
        if done := self.work.get(key, work, PATIENCE_SECONDS):
            self._done = done.result()
        return self._done and replace(view_of(*self._done, wish), fresh=bool(done))


def courses_of(
    world: FiniteWorld, given: Array | None, patience: int | None
) -> tuple[FiniteWorld, Courses]:
    # Cells that nobody can be in, such as a cliff's, would only add to Δ.
    task = Task(without(model_of(world), ~world.habitable), world.settings.gamma, patience)
    policy = random_policy(task.model) if given is None else given

    def of_policy() -> Array:
        values = exact_values(task.model, policy, task.gamma)
        if np.isnan(values).any():
            raise GridplayError(NEVER_ENDS)
        return values

    def optimal() -> Array:
        return np.where(world.habitable, optimal_values(world), 0.0)

    exact = {"policy-evaluation": of_policy}
    return world, {m: Course(m, task, policy, exact.get(m, optimal)) for m in get_args(Method)}


def view_of(world: FiniteWorld, courses: Courses, wish: SweepWish) -> SweepsView:
    shown = list(courses.values()) if wish.method == "all" else [courses[wish.method]]
    asked = [(course, label) for course in shown for label in wish.figure or [wish.sweeps]]
    view = SweepsView(
        world.settings,
        wish,
        [_frame(course, label) for course, label in asked],
        max(course.last.sweeps for course in shown),
        {method: course.errors for method, course in courses.items()},
        {method: course.changes for method, course in courses.items()},
        no_answer=next((course.no_answer for course in shown if course.no_answer), ""),
    )
    index, state = wish.pointed or (len(asked), 0)
    if index < len(asked) and world.allows((state, 0)):
        (course, label), frame = asked[index], view.frames[index]
        maximises = course.method == "value-iteration" or frame.improving
        policy = None if maximises else _progress(course, label).policy
        model, gamma, _ = course.task
        if np.isfinite(frame.values).all():
            view.sum = bellman_sum(world, model, gamma, frame.values, policy, state)
    return view


def _progress(course: Course, label: int | None) -> Progress:
    if label is not None:
        return course.after(label)
    # Policy iteration may have been cut off, or be stuck, so its limit has the optimum's policy.
    fixed = course.method == "policy-evaluation" or course.no_answer
    policy = course.last.policy if fixed else course.task.greedy(np.nan_to_num(course.exact))
    return course.last._replace(values=course.exact, policy=policy, change=0.0)


def _frame(course: Course, label: int | None) -> Frame:
    now, (model, gamma, _) = _progress(course, label), course.task
    known = np.isfinite(now.values)
    q = backup(without(model, ~known) if label is None else model, np.nan_to_num(now.values), gamma)
    greedy = greedy_policy(q) * known[:, None]
    policy = greedy if course.method == "value-iteration" else now.policy
    iterating = course.method == "policy-iteration" and label is not None
    at_end = now.sweeps == course.last.sweeps
    return Frame(
        method=course.method,
        label=label if label is None or course.finishes else now.sweeps,
        sweeps=now.sweeps,
        values=now.values,
        last_values=course.last.values,
        q=q.T,
        policy=policy > 0,
        greedy=greedy > 0,
        improvable=improvable(policy, greedy) & known,
        change=now.change,
        error=0.0 if label is None else float(course.errors[now.sweeps]),
        improvements=now.improvements,
        improved_at=now.improved_at,
        improving=iterating and is_time_to_improve(course.task, now),
        at_end=at_end,
        settled=at_end and course.finishes,
    )
