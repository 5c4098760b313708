"""Our worlds as Gymnasium environments. Importing this registers them all."""

import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gridplay.agents.loop import Given, play, starting_at
from gridplay.errors import GridplayError
from gridplay.worlds.base import CONTINUES, is_success, is_terminal
from gridplay.worlds.catalog import TITLES, make_world, settings_for


class GridplayEnv(gymnasium.Env[Any, Any]):
    """`world` is a built-in name or a file; the other keywords are settings, such as `size=5`."""

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, world: str | os.PathLike[str], render_mode: str | None = None, **settings: Any
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise GridplayError(f"render_mode must be human or rgb_array, not {render_mode!r}.")
        self.world, self.render_mode = (
            make_world(settings_for(os.fspath(world), settings)),
            render_mode,
        )
        self.metadata = self.metadata | ({"render_fps": 30} if self.world.real_time else {})
        self.action_space = spaces.Discrete(len(self.world.actions))
        self.observation_space = spaces.Discrete(self.world.rows)
        if bounds := self.world.bounds:
            self.observation_space = spaces.Box(*bounds, dtype=bounds[0].dtype.type)
        self._place = starting_at(())
        self._steps = 0
        self._renderer: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        self._place = starting_at(self.world.rules.start(self.np_random))
        return self._observed()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            last = len(self.world.actions) - 1
            raise GridplayError(f"An action is a whole number from 0 to {last}, not {action!r}.")
        if not self.world.steps_to_change(self._steps):
            self._change_walls()
        self._steps += 1
        place, limit = self._place._replace(outcome=CONTINUES), self.world.settings.step_limit
        self._place = play(self.world.rules, Given(int(action)), place, 1, limit, self.np_random)
        (observation, info), outcome = self._observed(), int(self._place.outcome)
        # An ending whose future still counts is what Gymnasium calls truncated.
        terminated = is_terminal(outcome)
        truncated = outcome != CONTINUES and not terminated
        info["is_success"] = is_success(outcome)
        return observation, float(self._place.reward), terminated, truncated, info

    def _change_walls(self) -> None:
        """A wall waits for the player to step out of its way."""
        world = make_world(self.world.settings_after_change(self.world.settings))
        if world.allows(self._place.state):
            self.close()
            self.world, self._renderer = world, None

    def _observed(self) -> tuple[Any, dict[str, Any]]:
        world, state = self.world, self._place.state
        if self.render_mode == "human":
            self.render()
        observation = world.as_array(world.rules.observe(state))
        if world.legal is None:
            return observation, {}
        return observation, {"action_mask": world.legal[world.row_of(state)].astype(np.int8)}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from gridplay.app.renderer import Renderer  # pygame is loaded only for pictures

        self._renderer = self._renderer or Renderer(self.world)
        if self.render_mode == "human":
            return self._renderer.show(self._place.state, self.metadata["render_fps"])
        return self._renderer.pixels(self._place.state)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()


def gym_id(name: str) -> str:
    return f"gridplay/{''.join(word.capitalize() for word in name.split('-'))}-v0"


for _name in TITLES:
    gymnasium.register(gym_id(_name), f"{__name__}:GridplayEnv", kwargs={"world": _name})
