"""Blobs: a player hunts food and avoids an enemy on a square grid."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gridplay.arrays import Array, random_below
from gridplay.compiled import rule
from gridplay.directions import DIAGONAL, STRAIGHT, Cell
from gridplay.errors import GridplayError
from gridplay.settings import Settings, changed
from gridplay.settings.derived.traits import Traits
from gridplay.settings.world import BlobSettings
from gridplay.worlds.base import CONTINUES, FAILED, GOAL, Observation, State, World

MOVES = {"cardinal": STRAIGHT, "diagonal": DIAGONAL, "king": STRAIGHT | DIAGONAL | {"stay": (0, 0)}}
STILL, WANDER, CHASE = range(3)
MOTIONS = {"still": STILL, "wander": WANDER, "chase": CHASE}

# A state is these four cells, one after another. With one food, the second is NOWHERE.
PIECES = ("player", "food", "second food", "enemy")
NOWHERE = (-100, -100)
RED, GREEN, BLUE = range(3)
COLOURS = np.array([BLUE, GREEN, GREEN, RED])


@rule
def pieces(state: State) -> tuple[Cell, Cell, Cell, Cell]:
    return (state[0], state[1]), (state[2], state[3]), (state[4], state[5]), (state[6], state[7])


@rule
def same(a: Cell, b: Cell) -> bool:
    return (a[0] == b[0]) & (a[1] == b[1])


@rule
def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@rule
def moved(cell: Cell, moves: Array, action: int, size: int) -> Cell:
    """Each axis stops at the walls by itself, so a diagonal move slides along them."""
    row, column = cell[0] + int(moves[action, 0]), cell[1] + int(moves[action, 1])
    return min(max(row, 0), size - 1), min(max(column, 0), size - 1)


@rule
def free_cell(size: int, a: Cell, b: Cell, c: Cell, rng: Generator) -> Cell:
    while True:
        cell = random_below(size, rng), random_below(size, rng)
        if not (same(cell, a) | same(cell, b) | same(cell, c)):
            return cell


@rule
def meeting(player: Cell, food: Cell, second: Cell, enemy: Cell) -> int:
    if same(player, enemy):
        return FAILED
    return GOAL if same(player, food) | same(player, second) else CONTINUES


@rule
def stirred(
    rules: "BlobRules", motion: int, cell: Cell, player: Cell, a: Cell, b: Cell, rng: Generator
) -> Cell:
    """Where a food or the enemy goes. It waits rather than step on `a` or `b`, the other two."""
    if motion == STILL or same(cell, NOWHERE):
        return cell
    target = moved(cell, rules.moves, random_below(len(rules.moves), rng), rules.size)
    if motion == CHASE:
        for action in range(len(rules.moves)):
            option = moved(cell, rules.moves, action, rules.size)
            if distance(option, player) < distance(target, player):
                target = option
    return cell if same(target, a) | same(target, b) else target


def pictures_of(states: Array, size: int) -> Array:
    """Pictures as torch takes them: (pictures, colours, rows, columns), from 0 to 1."""
    cells = states.astype(np.int64).reshape(-1, 4, 2)
    pictures = np.zeros((len(cells), 3, size, size), np.float32)
    which, piece = np.nonzero(cells[..., 0] >= 0)
    pictures[which, COLOURS[piece], *cells[which, piece].T] = 1
    return pictures


class BlobRules(NamedTuple):
    size: int
    moves: Array
    foods: int
    food_motion: int
    enemy_motion: int
    rewards: Array  # by outcome: a move, food, the enemy

    def start(self, rng: Generator) -> State:
        player = free_cell(self.size, NOWHERE, NOWHERE, NOWHERE, rng)
        food = free_cell(self.size, player, NOWHERE, NOWHERE, rng)
        enemy = free_cell(self.size, player, food, NOWHERE, rng)
        second = free_cell(self.size, player, food, enemy, rng) if self.foods == 2 else NOWHERE
        return player + food + second + enemy

    def step(self, state: State, action: int, rng: Generator) -> tuple[State, float, int]:
        player, food, second, enemy = pieces(state)
        player = moved(player, self.moves, action, self.size)
        outcome = meeting(player, food, second, enemy)
        if outcome == CONTINUES and self.food_motion + self.enemy_motion != STILL:
            food = stirred(self, self.food_motion, food, player, second, enemy, rng)
            second = stirred(self, self.food_motion, second, player, food, enemy, rng)
            enemy = stirred(self, self.enemy_motion, enemy, player, food, second, rng)
            outcome = meeting(player, food, second, enemy)
        return player + food + second + enemy, self.rewards[outcome], outcome

    def observe(self, state: State) -> Observation:
        """The player's x and y offsets from the nearer food, then from the enemy."""
        player, food, second, enemy = pieces(state)
        if distance(player, second) < distance(player, food):
            food = second
        return player[1] - food[1], player[0] - food[0], player[1] - enemy[1], player[0] - enemy[0]

    def row(self, observation: Observation) -> int:
        reach, width = self.size - 1, 2 * self.size - 1
        a, b, c, d = observation
        return (((a + reach) * width + b + reach) * width + c + reach) * width + d + reach


class Blobs(World):
    rules: BlobRules
    pieces, solved_as = ("food", "enemy"), "layouts"
    names: tuple[str, ...] = ("x from food", "y from food", "x from enemy", "y from enemy")
    endings = ("reached the food", "met the enemy")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        own = settings.of(BlobSettings)
        moves, reach = MOVES[own.moves], np.full(4, own.size - 1, np.int64)
        self.title = f"Blobs {own.size}×{own.size}"
        self.actions, self.directions = tuple(moves), tuple(moves.values())
        self.shape, self.bounds = (2 * own.size - 1,) * 4, (-reach, reach)
        self.rules = BlobRules(
            own.size,
            np.array(self.directions, np.int64),
            own.foods,
            MOTIONS[own.food_motion],
            MOTIONS[own.enemy_motion],
            np.array([own.move_reward, own.food_reward, own.enemy_reward]),
        )

    @property
    def traits(self) -> Traits:
        rules, (move, food, enemy) = self.rules, self.rules.rewards.tolist()
        # The three pieces must fit on one board, which rules out many pairs of offsets.
        offsets = (3 * rules.size * (rules.size - 1) + 1) ** 2
        moving = (rules.food_motion != STILL) + (rules.enemy_motion != STILL)
        return Traits(
            states=offsets if self.settings["sees"] == "offsets" else rules.size**6,
            actions=len(self.actions),
            horizon=2 * rules.size / 3,
            step=move,
            prize=food,
            penalty=min(enemy, 0),
            chance=0.5 * bool(moving),
            scattered=True,
            numbers=len(self.names),
        )

    def steered(self, piece: str) -> "Blobs":
        if piece not in self.pieces:
            return self
        return type(self)(changed(self.settings, {f"{piece}_motion": "still"}))

    def nudge(self, state: State, piece: str, action: int) -> tuple[State, float, int]:
        """It may run into the player."""
        cells, index = list(pieces(state)), PIECES.index(piece)
        target = moved(cells[index], self.rules.moves, action, self.rules.size)
        if target not in cells[1:]:
            cells[index] = target
        outcome = meeting(*cells)
        return sum(cells, ()), float(self.rules.rewards[outcome]), outcome

    def allows(self, state: State) -> bool:
        player, food, second, enemy = pieces(state)
        cells = [player, food, enemy] if second == NOWHERE else [player, food, second, enemy]
        return all(0 <= number < self.rules.size for cell in cells for number in cell)

    def observations(self, rows: Array) -> Array:
        return np.stack(np.unravel_index(rows, self.shape), axis=1) - (self.rules.size - 1)

    def features(self, observations: Array) -> Array:
        return (observations * (2 / (self.rules.size - 1))).astype(np.float32)

    def sketch(self, observation: Array) -> Array:
        """Offsets do not say where the walls are, so the three are drawn in the middle."""
        cells = -np.append((0, 0), observation).reshape(3, 2)[:, ::-1]
        cells += (self.rules.size - 1 - cells.min(0) - cells.max(0)) // 2
        return pictures_of(cells[None, [0, 1, 1, 2]], self.rules.size)[0]

    def map_rows(self, state: State) -> Array:
        """Every cell that the player could be in, with the food and the enemy where they are."""
        side = range(self.rules.size)
        return np.array([[self.row_of((r, c, *state[2:])) for c in side] for r in side])

    def read(self, observation: Any) -> Observation:
        offsets, reach = super().read(observation), self.rules.size - 1
        if any(offset != int(offset) or abs(offset) > reach for offset in offsets):
            raise GridplayError(f"Offsets in {self.title} are whole, from {-reach} to {reach}.")
        return tuple(int(offset) for offset in offsets)
