"""Any qmaze world as a Gymnasium environment, for your own agent to learn."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import ArrayLike, NDArray

from engine.api import Place, make_task
from engine.errors import QmazeError
from engine.support.arrays import Floats, Ints
from engine.worlds.from_gym.tables import Outcome, transitions
from engine.worlds.from_gym.world import ACTION_ORDERS
from engine.worlds.picture import AGENT, GROUND, colours


class MazeEnv(gymnasium.Env[Any, Any]):
    """In a maze, an observation is row · cols + col, and the actions are those of `moves`.

    `world` and `settings` are as for `engine.train`.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own form)

    def __init__(
        self, world: Place = None, render_mode: str | None = None, **settings: Any
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise QmazeError(f"render_mode is {render_mode!r}. Use 'ansi', 'rgb_array' or None.")
        self.render_mode = render_mode
        self.task = make_task(world, **settings)
        mdp = self.task.mdp
        self.observation_space = Discrete(mdp.states)
        self.action_space = Discrete(mdp.actions)
        self._masked = not mdp.allowed.all()
        self.state: int | None = None
        self.steps = self.total_steps = 0

    @property
    def initial_state_distrib(self) -> Floats:
        return self.task.mdp.starts(anywhere=self.task.settings.random_starts)

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """P[state][action] lists (probability, next state, reward, terminated)."""
        return transitions(self.task.mdp)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """A world's map changes here, once its step has come. A seed goes back to the first map."""
        super().reset(seed=seed)
        self.total_steps = self.total_steps if seed is None else 0
        if (stage := self.task.world.stage_at(self.total_steps)) != self.task.stage:
            self.task = self.task.at_stage(stage)
            vars(self).pop("P", None)
        chances = self.initial_state_distrib
        starts = np.flatnonzero(chances)
        self.state = int(self.np_random.choice(starts, p=chances[starts]))
        self.steps = 0
        return self.state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        mdp = self.task.mdp
        if self.state is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if not self.action_space.contains(action):
            raise QmazeError(f"Action {action!r} is not one of 0 to {mdp.actions - 1}.")
        if not mdp.live[self.state]:
            return self.state, 0.0, True, False, self._info()
        if not mdp.allowed[self.state, action]:
            raise QmazeError(f"Action {action} is not allowed here. See info['action_mask'].")
        limits = mdp.prob[self.state, action].cumsum()
        outcome = limits.searchsorted(self.np_random.random() * limits[-1], side="right")
        move = self.state, action, outcome
        self.state, terminated = int(mdp.next_state[move]), bool(mdp.terminated[move])
        self.steps, self.total_steps = self.steps + 1, self.total_steps + 1
        reward = float(mdp.reward[move])
        if mdp.noise is not None and mdp.noise[move]:
            reward = float(self.np_random.normal(reward, mdp.noise[move]))
        truncated = not terminated and self.steps >= self.task.settings.max_steps
        return self.state, reward, terminated, truncated, self._info()

    def _info(self) -> dict[str, Any]:
        allowed = self.task.mdp.allowed
        return {"action_mask": allowed[self.state].astype(np.int8)} if self._masked else {}

    def render(self) -> Any:
        """The maze as pixels; or as text, with the agent as @."""
        maze = self.task.maze
        if self.render_mode != "ansi":
            return self._pixels() if self.render_mode else None
        if maze is None:
            return f"state {self.state}\n"
        picture = [list(line) for line in maze.lines]
        if self.state is not None:
            row, col = maze.cell(self.state)
            picture[row][col] = "@"
        return "".join("".join(line) + "\n" for line in picture)

    def _pixels(self) -> NDArray[np.uint8]:
        """A world with no map is a row of its states."""
        maze, states = self.task.maze, self.task.mdp.states
        cells = colours(maze) if maze else np.full((1, states, 3), GROUND, np.uint8)
        size = max(2, min(32, 640 // max(cells.shape[:2])))
        image = cells.repeat(size, axis=0).repeat(size, axis=1)
        if self.state is not None:
            top, left = (size * each + size // 4 for each in divmod(self.state, cells.shape[1]))
            image[top : top + size // 2, left : left + size // 2] = AGENT
        return image


gymnasium.register("Maze-v0", f"{__name__}:MazeEnv")


def env_policy(env: gymnasium.Env[Any, Any], policy: ArrayLike) -> Ints:
    """A qmaze policy in the action numbers of `env`, ready for `env.step(actions[state])`."""
    actions = np.asarray(policy, np.int64)
    order = ACTION_ORDERS.get(type(env.unwrapped))
    return actions if order is None else np.take(order, actions)
