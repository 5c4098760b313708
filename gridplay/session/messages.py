"""What passes between the window and the worker. A snapshot holds only what is on screen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gridplay.agents.base import Score, Step
from gridplay.agents.inside import Inside, Wish
from gridplay.arrays import Array, Arrays
from gridplay.session.sweep_messages import SweepsView, SweepWish
from gridplay.settings import Settings
from gridplay.settings.showing import Control, Measure, Speed
from gridplay.training.curves import Curve
from gridplay.worlds.base import State

if TYPE_CHECKING:
    from gridplay.solving.answer import Answer
    from gridplay.teaching.marking.marks import Marks
    from gridplay.training.compare import ArmResult
    from gridplay.training.run import Mark


class Command(NamedTuple):
    """A call of one of the worker's methods, which `Link.send` has mypy check."""

    number: int
    method: Callable[..., None]
    arguments: tuple[Any, ...]


class Cue(Enum):
    READY = "the window has drawn the last snapshot"
    QUIT = "autosave and end"


@dataclass(frozen=True)
class Request:
    """What the window wants to look at."""

    answer: bool = False
    sweeps: int | None = None  # of value iteration; None is the final answer
    measure: Measure = "return"
    window: int | None = None  # episodes in the chart's mean; None grows with the run
    probe: int | None = None  # a table row whose Q-values over time are wanted
    axes: tuple[int, int] | None = None  # the two observed numbers to map
    inside: Wish | None = None  # for the Network view
    stages: bool = False  # whether the scene from before each step is wanted too
    lane: int = 0  # the agent of a race whose step is explained
    sweeping: SweepWish | None = None  # for the Solve screen


@dataclass
class Shown:
    """The episode on screen, as far as it has got."""

    trail: list[State]
    step: Step | None = None
    caption: str = ""
    by_hand: bool = False  # whether a person chose the step
    pace: float = 0.15  # seconds that the step takes on screen
    plan: list[State] = field(default_factory=list)  # the agent's greedy path from the start


@dataclass
class Scene:
    """All that a world's view draws. The arrays have one entry for each cell of its picture."""

    settings: Settings
    shown: Shown
    rows: Array
    q: Array
    known: Array  # whether the agent has learned anything there
    layers: Arrays
    recent_q: Array  # (steps, actions): the Q-values met in this episode
    answer: Answer | None = None
    no_answer: str = ""
    picture: Array | None = None  # from a world that draws itself
    axes: tuple[int, int] | None = None  # as asked for
    inside: Inside | None = None
    moves: list[tuple[int, float]] = field(default_factory=list)  # a bandit's pulls and rewards

    @property
    def state(self) -> State:
        return self.shown.trail[-1]


@dataclass
class Chart:
    measure: Measure
    window: int | None  # None for a mean over the last third so far
    planned: int
    curve: Curve
    former: Curve | None
    scores: list[tuple[int, float]]
    other_rules: list[tuple[int, float]]  # scores from before the world's rules last changed
    score: Score | None  # the latest; None until the world as it now is has been scored
    marks: list[Mark]
    optimum: float | None
    approximate: bool  # whether the optimum is
    random: Score | None = None  # what random play earns
    score_name: str = "greedy"

    @property
    def greedy(self) -> float | None:
        return self.score.mean_return if self.score else None


@dataclass
class Probe:
    """One state's Q-values at each checkpoint, and now."""

    episodes: Array
    q: Array


class Result(NamedTuple):
    total: float
    steps: int
    outcome: int


@dataclass
class GameView:
    control: Control
    learning: bool
    waiting: bool  # a real-time world that has not had its first key yet
    yours: Result
    agents: Result
    games: int  # finished under this control
    goals: int  # how many of them reached the goal


@dataclass
class ComparisonView:
    results: list[ArmResult]
    seeds: int
    progress: float
    running: bool
    random: Score | None


@dataclass
class Lane:
    """One agent of a race."""

    label: str
    scene: Scene
    before: Scene | None
    chart: Chart
    episode: int
    greedy: float | None


@dataclass
class RaceView:
    lanes: list[Lane]
    stops: list[int]  # the episodes that it can be rewound to, and the present one
    finished: bool


@dataclass
class CodeView:
    """Of the user's own code."""

    sliders: dict[str, float]  # its settings, with their defaults
    printed: str
    slowed_by: str
    waiting: list[str]  # the run's files that have not been asked for


@dataclass
class Snapshot:
    heard: int  # the number of the last command obeyed
    settings: Settings
    scene: Scene
    before: Scene | None  # the same before the step on screen, for showing that in stages
    chart: Chart
    speed: Speed
    running: bool
    episodes: int
    steps: int
    goals: int
    steps_per_second: float
    checkpoints: list[tuple[int, float]]
    best: int | None  # the episode of a checkpoint that is clearly better than the present
    best_score: Score | None
    score: Score | None  # of the agent on screen, under the rules of `scene.settings`
    scoring: bool  # whether these are about to be replaced by scores on fresh episodes
    viewing: int | None  # the episode of the checkpoint on screen
    probe: Probe | None
    game: GameView | None
    comparison: ComparisonView | None
    has_work: bool
    as_begun: Settings
    origin: str  # how its file was read, if it came from one
    advice: str
    busy: str
    can_undo: bool
    formats: list[str]  # the extensions that the run can be saved with
    file: Path | None  # the file that the user keeps this run in
    safe_copy: Path | None  # the latest file that holds this run
    code: CodeView
    absent: bool = False  # whether the run is waiting for its world's code
    # While a race is on screen, the scene, the speed and the timeline above are the race's.
    race: RaceView | None = None
    sweeps: SweepsView | None = None

    @property
    def finished(self) -> bool:
        return self.race.finished if self.race else self.episodes >= self.settings.episodes


@dataclass
class Notice:
    text: str
    problem: bool = False
    undoable: bool = False
    file: Path | None = None  # one that was just opened or saved
    opened: bool = False
    resettable: bool = False


@dataclass
class Report:
    """A mistake in the user's code, or what a check made of it. An empty one clears the last."""

    text: str
    good: bool = True


@dataclass
class Marked:
    assignment: Path
    file: Path
    marks: Marks


@dataclass
class Conflict:
    """A save was held back, because the file has changed since this window last had it."""

    path: Path


@dataclass
class Leaving:
    """The answer to a wish to quit: why a run is not on disk, or nothing if all are."""

    problem: str


@dataclass
class Busy:
    """Sent before something that keeps the worker from answering for a second or two."""

    text: str


@dataclass
class Readings:
    """The ways in which a file could be read, each with its greedy score."""

    name: str
    options: list[tuple[str, float]]


@dataclass
class Assumed:
    """How a network would be read. Each row is a label, the answer taken, and numbered answers."""

    name: str
    summary: str
    doubt: str
    score: float
    rows: list[tuple[str, str, dict[str, int]]]


@dataclass
class Movie:
    path: Path
    settings: Settings
    frames: list[tuple[Scene, Chart]]
    seconds_per_frame: float


Message = (
    Snapshot | Notice | Report | Marked | Conflict | Leaving | Busy | Readings | Assumed | Movie
)
