"""From a run to what the views draw, for the window and for movies alike."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from gridplay.agents.base import Agent, Score, Step
from gridplay.agents.history import History
from gridplay.arrays import stream
from gridplay.errors import GridplayError
from gridplay.policies.base import ILLEGAL
from gridplay.session.messages import Chart, Movie, Scene, Shown
from gridplay.settings.showing import Measure
from gridplay.solving.solver import best_return, is_approximate
from gridplay.training.agents import make_agent
from gridplay.training.checkpoints import Checkpoint
from gridplay.training.curves import Curve, curve_of, trend_of
from gridplay.training.episode import Episode
from gridplay.training.exact import predicted_values
from gridplay.training.run import Run
from gridplay.worlds.base import State, World
from gridplay.worlds.catalog import make_world

LONGEST_MOVIE = 200


def scene_of(
    agent: Agent, shown: Shown, steps: list[Step], axes: tuple[int, int] | None = None
) -> Scene:
    world, state = agent.world, shown.trail[-1]
    (rows, seen), settings = world.map_of(state, axes), agent.settings
    q, layers = agent.on_map(rows.ravel(), seen)
    if (exact := predicted_values(agent)) is not None:
        layers["exact V"] = exact[rows.ravel()]
    q = q.reshape(*rows.shape, -1)
    layers = {name: layer.reshape(*rows.shape, *layer.shape[1:]) for name, layer in layers.items()}
    known = (layers["visits"] > 0) | (settings.uses_network and settings["pretrained"])
    if "learns_q" in settings.tags and not (settings["initial_spread"] or settings["initial_lead"]):
        # A table from elsewhere has no visit counts, but its values show where it has been.
        for values in np.moveaxis(q, -1, 0):
            known |= (values != settings["initial_q"]) & (values != ILLEGAL)
    return Scene(
        settings=settings,
        shown=shown,
        rows=rows,
        q=q,
        known=known,
        layers=layers,
        recent_q=np.array([step.decision.q for step in steps[-200:]]),
        moves=[(step.decision.action, step.reward) for step in steps]
        if world.episode_steps
        else [],
        picture=world.render(state),
        axes=axes,
    )


def bare_scene(world: World, state: State) -> Scene:
    """The world alone, with no agent."""
    rows = world.map_rows(state)
    q, known = np.zeros((*rows.shape, len(world.actions))), np.zeros(rows.shape, bool)
    if world.legal is not None:
        q[~world.legal[rows]] = ILLEGAL
    return Scene(
        world.settings, Shown([state]), rows, q, known, {}, np.empty(0), picture=world.render(state)
    )


def chart_of(
    run: Run,
    optimum: float | None,
    measure: Measure = "return",
    window: int | None = None,
    upto: int | None = None,
) -> Chart:
    planned = max(
        run.settings.episodes, run.history.episodes, run.former.episodes if run.former else 0
    )

    def curve(history: History, upto: int | None = None) -> Curve:
        if measure in ("loss", "error"):
            episodes, losses = np.array(history.losses).reshape(-1, 2).T
            return Curve(episodes, losses, losses, losses)
        values = history.returns if measure == "return" else history.lengths
        values = values[:upto]
        return curve_of(values, window, planned) if window else trend_of(values, planned)

    last = run.history.episodes if upto is None else upto
    scores = [score for score in run.comparable_scores if score[0] <= last]
    taken = [score for score in run.scores if score[0] <= last]
    latest = None
    if scores and scores[-1] == taken[-1]:
        kept = (c.score for c in run.checkpoints if c.episode == scores[-1][0])
        latest = next(kept, Score(scores[-1][1], math.nan))
    return Chart(
        measure=measure,
        window=window,
        planned=planned,
        curve=curve(run.history, upto),
        former=curve(run.former) if run.former else None,
        scores=scores,
        other_rules=sorted(set(taken) - set(scores)),
        score=latest,
        marks=list(run.marks),
        optimum=optimum,
        approximate=is_approximate(run.world),
        score_name=run.settings.score_name,
    )


def greedy_episode(agent: Agent, start: State | None = None) -> Episode:
    """The agent with learning off, on a stream of its own, so that it always starts alike."""
    rng = stream(agent.settings.seed, "example")
    return Episode(agent.world, start or agent.world.rules.start(rng), rng).play_out(agent)


def plan_of(agent: Agent, caption: str, start: State | None = None) -> Shown:
    """The agent at a start, with the greedy path that it would take from there."""
    if agent.world.absent:
        return Shown([agent.state])
    episode = greedy_episode(agent, start)
    return Shown([episode.start], caption=caption, plan=episode.trail)


class Rewinder:
    """A spare agent that checkpoints are loaded into, to look at them."""

    def __init__(self) -> None:
        self._agent: Agent | None = None
        self._loaded: Checkpoint | None = None

    def agent_at(self, checkpoint: Checkpoint) -> Agent:
        settings = checkpoint.settings
        if self._agent is None or self._agent.settings != settings:
            self._agent, self._loaded = make_agent(make_world(settings), settings), None
        if self._loaded is not checkpoint:
            self._agent.restore(checkpoint.knowledge)
            self._loaded = checkpoint
        return self._agent


def movie_of(run: Run, path: Path, of: Literal["learning", "episode"]) -> Movie:
    optimum = best_return(run.world)
    if of == "episode":
        episode, chart = greedy_episode(run.agent), chart_of(run, optimum)
        scene = scene_of(run.agent, Shown([episode.start]), [])
        frames = [(scene, chart)]
        for count, step in enumerate(episode.steps[:LONGEST_MOVIE], 1):
            shown = Shown(episode.trail[: count + 1], step, f"step {count}, return {step.total:g}")
            # Where the map does not depend on the state, all frames share one copy of it.
            same = (
                scene.picture is None
                and run.world.map_of(step.after)[1] is None
                and np.array_equal(run.world.map_rows(step.after), scene.rows)
            )
            frames.append(
                (replace(scene, shown=shown) if same else scene_of(run.agent, shown, []), chart)
            )
        return Movie(path, run.settings, frames, 0.04 if run.world.real_time else 0.25)
    if len(run.checkpoints) < 2:
        raise GridplayError(
            "A movie of learning needs two or more checkpoints; train first, or film an episode."
        )
    rewinder, frames = Rewinder(), []
    for checkpoint in run.checkpoints:
        agent = rewinder.agent_at(checkpoint)
        shown = plan_of(agent, f"after {checkpoint.episode:,} episodes")
        frames.append((scene_of(agent, shown, []), chart_of(run, optimum, upto=checkpoint.episode)))
    return Movie(path, run.settings, frames, 0.2)
