"""Rooms joined by doors: R[s, a] is the reward for going from room s to room a."""

import re
from pathlib import PurePath

import numpy as np

from gridplay.errors import GridplayError
from gridplay.settings import Settings
from gridplay.worlds.base import ARRIVED, CONTINUES, FAILED, GOAL, Array
from gridplay.worlds.finite import FiniteWorld, finite_rules
from gridplay.worlds.map_symbols import LARGEST_REWARD
from gridplay.worlds.spreadsheet import counts_up, read_sheet

NO_DOOR = -1.0
MOST_ROOMS = 300


def parse(text: str) -> tuple[tuple[str, ...], Array]:
    """The rooms' names, and R with NaN where there is no door."""
    if "[[" in text:  # pasted from a program
        text = re.sub(r"(?m)^.*\[|\].*$", "", re.sub(r"\],? *\[", "\n", text))
    sheet = read_sheet(text)
    rewards, across, down = sheet.numbers, sheet.column_names, sheet.row_names
    # Headings that are numbers give themselves away by making the matrix too tall or too wide.
    if len(rewards) == rewards.shape[1] + 1 and not across and counts_up(rewards[0]):
        across, rewards, down = tuple(f"{n:g}" for n in rewards[0]), rewards[1:], down[1:]
    elif len(rewards) + 1 == rewards.shape[1] and not down and counts_up(rewards[:, 0]):
        down, rewards, across = tuple(f"{n:g}" for n in rewards[:, 0]), rewards[:, 1:], across[1:]
    rooms, columns = rewards.shape
    if rooms != columns or rooms < 2:
        raise GridplayError(
            f"it has {rooms} row(s) of {columns} number(s) from line {sheet.lines[0]}, "
            "but a reward matrix is square, with a row and a column for each of 2 or more rooms"
        )
    if rooms > MOST_ROOMS:
        raise GridplayError(f"it has {rooms} rooms, and the limit is {MOST_ROOMS}")
    if sorted(across) == sorted(down) and len(set(down)) == rooms:
        rewards = rewards[:, [across.index(name) for name in down]]
    rewards = np.where(np.isin(rewards, (NO_DOOR, -np.inf)), np.nan, rewards)
    if np.isnan(rewards).all():
        raise GridplayError("it has no doors; put 0 or a reward where one room leads to another")
    if np.nanmax(np.abs(rewards)) > LARGEST_REWARD:
        raise GridplayError(f"its rewards must be within ±{LARGEST_REWARD:,.0f}")
    names = down or across or ("",) * rooms
    return tuple(name[:40] or str(room) for room, name in enumerate(names)), rewards


class RewardMatrix(FiniteWorld):
    legal: Array
    endings = ("reached the goal", "got stuck in a room with no way out")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.names, self.rewards = parse(settings.source)
        rooms, doors = np.arange(len(self.names)), ~np.isnan(self.rewards)
        self.title = "Rooms" if settings.world == "rooms" else PurePath(settings.world).stem
        self.shape, self.picture = (len(rooms),), (1, len(rooms))
        self.actions = tuple(f"to {name}" for name in self.names)
        # Of several columns with the top reward, one whose room loops to itself is the goal.
        top = self.rewards == np.nanmax(self.rewards)
        self.goal = int(np.argmax(top.any(axis=0) * 1 + top.diagonal()))

        # Entering a room with no way out ends the episode. No episode is ever in one, but every
        # row of a table needs a legal action, so there it is staying put.
        self.habitable = doors.sum(axis=1) > 0
        self.legal = doors | np.diag(~self.habitable)
        entering = np.where(self.habitable, CONTINUES, FAILED)
        entering[self.goal] = ARRIVED if self.habitable[self.goal] else GOAL
        self.rules = finite_rules(
            next_state=np.where(doors, rooms, rooms[:, None])[..., None],
            probability=np.ones((*doors.shape, 1)),
            reward=np.where(doors, self.rewards, NO_DOOR * ~self.legal)[..., None],
            outcome=np.where(self.legal, entering, CONTINUES)[..., None],
            start_chances=self.habitable,
        )
        self.remarks = self._remarks(doors, int(top.any(axis=0).sum()))

    def _remarks(self, doors: Array, top_columns: int) -> tuple[str, ...]:
        leads_to_goal = np.arange(self.rows) == self.goal
        for _ in range(self.rows):
            leads_to_goal |= (doors & leads_to_goal).any(axis=1)
        cut_off, goal = np.flatnonzero(~leads_to_goal), self.names[self.goal]
        remarks = []
        if top_columns > 1:
            remarks.append(f"{top_columns} columns share the top reward; the goal is room {goal}.")
        if len(cut_off):
            names = ", ".join(self.names[room] for room in cut_off[:5]) + "…" * (len(cut_off) > 5)
            remarks.append(f"The goal, room {goal}, cannot be reached from room {names}.")
        return tuple(remarks)
