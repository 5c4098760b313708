"""Compiles the loops for every kind of world while the window is already up."""

from gridplay.agents.tabular import TabularAgent
from gridplay.session.jobs import in_background
from gridplay.worlds.base import World
from gridplay.worlds.catalog import make_world, settings_for

# One world for each class of rules; every finite world shares the same compiled code.
EXAMPLES = ("blobs", "mountain-car", "cliff")


class Compiler:
    def __init__(self, first: World) -> None:
        self._wanted = type(first.rules)
        self._ready: set[type] = set()
        self._job = in_background(self._compile_all)

    def _compile_all(self) -> None:
        worlds = [make_world(settings_for(name)) for name in EXAMPLES]
        while worlds:
            worlds.sort(key=lambda world: type(world.rules) is self._wanted)
            world = worlds.pop()
            TabularAgent(world, world.settings).warm_up()
            self._ready.add(type(world.rules))

    def ready_for(self, world: World) -> bool:
        """Whether it can train at once. If not, it is next in line."""
        self._wanted = type(world.rules)
        return self._wanted in self._ready or self._job.done()
