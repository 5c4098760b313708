"""Maps and reward matrices drawn from a seed. Each has a way from its start to its goal."""

import numpy as np

from gridplay.worlds.catalog import defaults, describe_text, make_world


def scattered(rng, side, cells, header=""):
    """A square of `cells`, which gives each symbol's share; the first fills the rest."""
    floor, *others = cells
    shares = [1 - sum(cells.values()), *(cells[symbol] for symbol in others)]
    while True:
        grid = rng.choice([floor, *others], (side, side), p=shares)
        grid[0, 0], grid[-1, -1] = "S", "G"
        text = header + "\n".join("".join(row) for row in grid)
        if not make_world(defaults(describe_text("drawn.map", text))).remarks:
            return text


def labyrinth(rng, side, header=""):
    """One winding way between any two cells, dug by a depth-first walk."""
    grid, trail = np.full((side, side), "#"), [(0, 0)]
    grid[0, 0] = "S"
    while trail:
        row, column = trail[-1]
        near = [(row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2)]
        if near := [c for c in near if min(c) >= 0 and max(c) < side and grid[c] == "#"]:
            trail.append(ahead := near[rng.integers(len(near))])
            grid[ahead] = grid[(row + ahead[0]) // 2, (column + ahead[1]) // 2] = "."
        else:
            trail.pop()
    grid[-1, -1] = "G"
    return header + "\n".join("".join(row) for row in grid)


def rooms(rng, count):
    """Each room has a door to an earlier one, and room 0 is the goal."""
    rewards = np.full((count, count), -1)
    for room in range(1, count):
        other = rng.integers(max(room - 4, 0), room)
        rewards[room, other] = rewards[other, room] = 0
    rewards[0, 0] = 0
    rewards[rewards[:, 0] == 0, 0] = 100
    return "\n".join(",".join(map(str, row)) for row in rewards)


WALLS = {".": 0, "#": 0.2}
HAZARDS = {".": 0, "#": 0.1, "H": 0.05, "E": 0.01, "~": 0.08, "<": 0.03, "^": 0.03}
ICE = {"F": 0, "H": 0.12}
ONLY_THE_GOAL = "step: 0\nG: goal +1\n"

# Each kind's name, which ends in its file's suffix, and how to draw one.
KINDS = {
    "walls-6.map": lambda rng: scattered(rng, 6, WALLS),
    "walls-20.map": lambda rng: scattered(rng, 20, WALLS),
    "walls-100.map": lambda rng: scattered(rng, 100, WALLS),
    "labyrinth-11.map": lambda rng: labyrinth(rng, 11),
    "labyrinth-31.map": lambda rng: labyrinth(rng, 31),
    "hazards-8.map": lambda rng: scattered(rng, 8, HAZARDS),
    "hazards-20.map": lambda rng: scattered(rng, 20, HAZARDS),
    "slippery-hazards-10.map": lambda rng: scattered(rng, 10, HAZARDS, "slip: 0.2\n"),
    "slippery-walls-30.map": lambda rng: scattered(rng, 30, WALLS, "slip: 0.3\n"),
    "goal-only-15.map": lambda rng: scattered(rng, 15, WALLS, ONLY_THE_GOAL),
    "large-rewards-10.map": lambda rng: scattered(rng, 10, WALLS, "step: -50\nG: goal +1000\n"),
    "small-rewards-10.map": lambda rng: scattered(rng, 10, WALLS, "step: -0.001\nG: goal +0.02\n"),
    "lake-6.map": lambda rng: scattered(rng, 6, ICE),
    "firm-lake-16.map": lambda rng: scattered(rng, 16, ICE, "slip: 0\n"),
    "rooms-30.csv": lambda rng: rooms(rng, 30),
}
