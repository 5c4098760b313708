"""A map as a finite world. The state is row × columns + column."""

from functools import cached_property
from pathlib import PurePath

import numpy as np

from gridplay.arrays import Array
from gridplay.directions import STRAIGHT, Cell
from gridplay.files.maps import map_format
from gridplay.settings import Settings
from gridplay.worlds.base import CONTINUES, FAILED, GOAL
from gridplay.worlds.finite import FiniteWorld, finite_rules

# A move's three branches, in quarter turns: as intended, slipped left, slipped right.
TURNS = (0, -1, 1)
CLOCKWISE = tuple(STRAIGHT)
AFTER_CHANGE = {"wall": "floor", "floor": "wall"}
FAILURES = {"hole": "fell into a hole", "enemy": "met the enemy"}


class GridMap(FiniteWorld):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        written = map_format.parse(settings.source)
        self.title = written.title or PurePath(settings.world).stem
        self.picture, self.shape = written.grid.shape, (written.grid.size,)
        self.actions = written.actions
        self.directions = tuple(STRAIGHT[name] for name in self.actions)
        said = [line for line in written.header if line.startswith(map_format.HOW_READ)]
        self.how_read = said[0].removeprefix(map_format.HOW_READ)[:1000] if said else ""
        self._read_cells(written)
        self._make_rules(written)

    def actual_action(self, action: int, branch: int) -> int:
        """The move that was really made. A state's second number is its branch."""
        turned = CLOCKWISE.index(self.actions[action]) + TURNS[branch]
        return self.actions.index(CLOCKWISE[turned % 4])

    @cached_property
    def remarks(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(filter(None, (self._goal_out_of_reach(), self.how_read)))

    def _goal_out_of_reach(self) -> str:
        goals = self.cells.ravel() == "goal"
        missed = np.flatnonzero(goals & ~self.reachable())
        if not len(missed) or self.changes_at:
            return ""
        row, column = self._cell(missed[0])
        others = f" and {len(missed) - 1} more" if len(missed) > 1 else ""
        return f"The goal at ({row}, {column}){others} cannot be reached from the start."

    def _cell(self, state: int | np.integer) -> Cell:
        return divmod(int(state), self.picture[1])

    def _read_cells(self, written: map_format.Map) -> None:
        letters, first, index = np.unique(written.grid, return_index=True, return_inverse=True)
        symbols = [written.symbols[letter] for letter in letters]
        first_of = dict(zip(letters.tolist(), first.tolist(), strict=True))
        rewards = [np.nan if s.reward in (None, written.step) else s.reward for s in symbols]
        changed = self.settings["walls_changed"]
        kinds = [AFTER_CHANGE[s.kind] if s.changes and changed else s.kind for s in symbols]
        self.cells = np.array(kinds)[index]
        self.changing = np.array([s.changes for s in symbols])[index]
        if self.changing.any() and not changed:
            self.changes_at = self.settings["change_after"]
        self.cell_noise = np.array([s.noise for s in symbols])[index]
        self.walls = self.cells == "wall"
        self.cell_rewards = np.array(rewards, float)[index]
        self.wind = np.array([s.wind for s in symbols])[index]
        self._jump_to = np.array([first_of.get(s.target, -1) for s in symbols])[index].ravel()
        jumping = np.flatnonzero(self._jump_to >= 0)
        self.jumps = {self._cell(s): self._cell(self._jump_to[s]) for s in jumping}
        failures = sorted({FAILURES[s.kind] for s in symbols if s.kind in FAILURES})
        self.endings = ("reached the goal", " or ".join(failures))

    def _landings(self) -> Array:
        """The state that each move leads to from each cell, wind included: (states, actions)."""
        blocked = np.pad(self.cells == "wall", 1, constant_values=True)
        width = blocked.shape[1]
        inside = np.arange(blocked.size).reshape(blocked.shape)[1:-1, 1:-1].reshape(-1, 1)
        place = inside.repeat(4, axis=1)
        for axis, stride in ((1, 1), (0, width)):  # one cell at a time, so that walls stop it
            travel = self.wind[..., axis].reshape(-1, 1) + np.array(self.directions)[:, axis]
            for done in range(np.abs(travel).max()):
                ahead = place + np.sign(travel) * stride * (np.abs(travel) > done)
                place = np.where(blocked.ravel()[ahead], place, ahead)
        state_at = np.pad(np.arange(self.rows).reshape(self.picture), 1).ravel()
        return state_at[place]

    def _make_rules(self, written: map_format.Map) -> None:
        kind, own = self.cells.ravel(), self.cell_rewards.ravel()
        states, start, cliff = np.arange(self.rows), kind == "start", kind == "cliff"
        jump, failing = self._jump_to >= 0, (kind == "hole") | (kind == "enemy")
        ending = np.select([kind == "goal", failing | (kind == "wall")], [GOAL, FAILED], CONTINUES)
        pays = np.where(np.isnan(own), written.step, own)

        landing = self._landings()
        reward = np.where(jump, written.step, pays)[landing]  # a jump pays on leaving, not entering
        own_noise = self.cell_noise.ravel()
        noise = np.where(jump, 0, own_noise)[landing]
        if written.bump is not None:
            bumped = landing == states[:, None]
            reward[bumped], noise[bumped] = written.bump, 0
        noise[jump] = own_noise[jump, None]
        landing[jump], reward[jump] = self._jump_to[jump, None], pays[jump, None]
        landing[cliff[landing]] = start.argmax()
        reward += written.living_reward
        over = ending != CONTINUES
        landing[over], reward[over] = states[over, None], 0.0

        moves = [[self.actual_action(a, branch) for branch in range(3)] for a in range(4)]
        next_state, slip = landing.take(moves, axis=1), self.settings["slip"]
        self.habitable = ~over & ~cliff
        self.rules = finite_rules(
            next_state=next_state,
            probability=np.tile([1 - slip, slip / 2, slip / 2], (self.rows, 4, 1)),
            reward=reward.take(moves, axis=1),
            outcome=ending[next_state],
            start_chances=start,
            noise=np.hypot(noise, self.settings["noise"]).take(moves, axis=1),
        )
