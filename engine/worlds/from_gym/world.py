"""A Gymnasium environment's transition table, as a world."""

import copy
import inspect
import warnings
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from gymnasium.spaces import Discrete

from engine.errors import QmazeError
from engine.options import SETTINGS
from engine.settings import check
from engine.support.arrays import Floats
from engine.support.wording import printable
from engine.worlds.from_gym.arguments import gym_flags
from engine.worlds.from_gym.tables import general_mdp, grid_mdp
from engine.worlds.from_gym.wrappers import check_it_follows, step_limit, wrapped_table
from engine.worlds.maze import Maze
from engine.worlds.tiles import CLIFF, FLOOR, GOAL, START, TRAP
from engine.worlds.world import World

# The grids that can be drawn, and their own numbers for up, down, left and right.
ACTION_ORDERS: dict[type, tuple[int, ...]] = {
    FrozenLakeEnv: (3, 1, 0, 2),
    CliffWalkingEnv: (0, 2, 3, 1),
}
_RESETS = 1000


def gym_world(env_id: str, arguments: Mapping[str, Any], seed: int = 0) -> World:
    """The world of any environment that has a transition table, `env.unwrapped.P`."""
    arguments = {k: v.item() if isinstance(v, np.generic) else v for k, v in arguments.items()}
    try:
        with warnings.catch_warnings(action="ignore"):
            drawn = _seeded_lake(env_id, arguments, seed)
            unseen = {name: each for name, each in arguments.items() if name != "render_mode"}
            with closing(gymnasium.make(env_id, **{**unseen, **drawn})) as env:
                _check_switches(env.unwrapped, arguments)
                _check_tabular(env.unwrapped)
                world = _world(env, env_id, endless=arguments.get("max_episode_steps") == -1)
    except Exception as error:  # an environment is somebody else's code, and may raise anything
        raise QmazeError(f"gym:{printable(env_id)}: {_cause(error, arguments)}") from error
    return replace(
        world,
        name=f"gym:{env_id}",
        flags=gym_flags(arguments),
        for_seed=partial(gym_world, env_id, dict(arguments)) if drawn else None,
    )


def env_world(env: gymnasium.Env[Any, Any]) -> World:
    """That of an environment that is in use. Finding it out takes steps, so a copy takes them."""
    title = printable(env.spec.id if env.spec else type(env.unwrapped).__name__)
    try:
        _check_tabular(env.unwrapped)
        # A window cannot be copied, and must not be drawn in.
        left_out = {id(x): None for x in vars(env.unwrapped).values() if "pygame" in str(type(x))}
        own = copy.deepcopy(env, left_out)
        own.unwrapped.render_mode = None
        with warnings.catch_warnings(action="ignore"):
            return _world(own, title, endless=False)
    except Exception as error:
        raise QmazeError(f"{title}: {_cause(error, {})}") from error


def action_letters(env: Any) -> str:
    """Its own order of up, down, left and right, if it is a grid."""
    order = ACTION_ORDERS.get(type(env.unwrapped), ())
    return "".join("udlr"[order.index(action)] for action in range(len(order)))


def _seeded_lake(env_id: str, arguments: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """With no map, FrozenLake would draw one that no seed could repeat."""
    spec = gymnasium.registry.get(env_id.rpartition(":")[2])
    given = {**(spec.kwargs if spec else {}), **arguments}
    if given.get("map_name", "") is None and given.get("desc") is None:
        return {"desc": generate_random_map(seed=seed)}
    return {}


def _world(env: gymnasium.Env[Any, Any], title: str, *, endless: bool) -> World:
    inner: Any = env.unwrapped
    limit = step_limit(env) or (SETTINGS["max_steps"].high if endless else None)
    settings = {"gamma": 0.99, "max_steps": limit}
    start, maze, transitions = _start(inner), _maze(inner), wrapped_table(env)
    if maze is None:
        table = general_mdp(transitions, start, int(inner.action_space.n))
    else:
        table = grid_mdp(transitions, start, maze, ACTION_ORDERS[type(inner)])
    check_it_follows(env, transitions, np.flatnonzero(table.reachable).tolist())
    note = f"Gymnasium's own table of {table.states:,} states and {table.actions} actions."
    if not hasattr(inner, "initial_state_distrib"):
        note += f" Its starts are estimated from {_RESETS:,} resets."
    return World(maze, table, title=title, note=note, settings=check(settings))


def _start(env: Any) -> Floats:
    states = int(env.observation_space.n)
    if hasattr(env, "initial_state_distrib"):
        return np.array(env.initial_state_distrib, float).reshape(states)
    seen = [env.reset(seed=seed)[0] for seed in range(_RESETS)]
    return np.bincount(seen, minlength=states) / _RESETS


def _maze(env: Any) -> Maze | None:
    if type(env) is CliffWalkingEnv:
        rows, cols = env.shape
        return Maze((*[FLOOR * cols] * (rows - 1), START + CLIFF * (cols - 2) + GOAL))
    if type(env) is not FrozenLakeEnv:
        return None
    letters = np.asarray(env.desc).tobytes().decode()
    if unknown := set(letters) - set("SFHG"):
        raise QmazeError(f"desc has {min(unknown)!r} in it. Use rows of S, F, H and G.")
    # A Maze marks one start. Any others are drawn as floor, and the table still starts there.
    before, start, after = letters.replace("F", FLOOR).replace("H", TRAP).partition(START)
    text = before + start + after.replace(START, FLOOR)
    return Maze(tuple(text[at : at + env.ncol] for at in range(0, len(text), env.ncol)))


def _check_switches(env: object, arguments: Mapping[str, Any]) -> None:
    """To Python, a misspelt "flase" is true."""
    for name, parameter in inspect.signature(type(env)).parameters.items():
        if isinstance(parameter.default, bool) and arguments.get(name, True) not in (True, False):
            raise QmazeError(f"{name} is {arguments[name]!r}. Use true or false.")


def _check_tabular(env: gymnasium.Env[Any, Any]) -> None:
    for what, space in ("observations", env.observation_space), ("actions", env.action_space):
        if not _is_countable(space):
            raise QmazeError(
                f"its {what} are continuous, or too many to list, so no table can hold them.\n"
                "This is where function approximation, such as DQN, takes over."
            )
    if not hasattr(env, "P"):
        raise QmazeError(
            "it has no transition table (env.unwrapped.P), which the exact answer needs.\n"
            "FrozenLake, CliffWalking and Taxi each have one."
        )
    for space in env.observation_space, env.action_space:
        if not isinstance(space, Discrete) or space.start != 0:
            raise QmazeError("its states and actions must each be Discrete, counting from 0.")
    if getattr(env, "fickle_passenger", False):
        raise QmazeError(
            "fickle_passenger acts outside the transition table, so the exact answer would be "
            "wrong. Leave it out."
        )


def _is_countable(space: gymnasium.Space[Any]) -> bool:
    if isinstance(space, gymnasium.spaces.Tuple):
        return all(_is_countable(part) for part in space.spaces)
    return isinstance(space, Discrete | gymnasium.spaces.MultiDiscrete)


def _cause(error: Exception, arguments: Mapping[str, Any]) -> str:
    if isinstance(error, QmazeError):
        return str(error)
    said = printable(" ".join(str(error).partition(" was raised from")[0].split())[:300])
    if isinstance(error, gymnasium.error.DependencyNotInstalled):
        return (
            f"{said}\nIf it is a physics or video game, no table can hold it anyway: "
            "that takes function approximation, such as DQN."
        )
    if isinstance(error, gymnasium.error.Error):
        return said
    advice = f"\nCheck --gym-arg {printable(', '.join(arguments))}." if arguments else ""
    return f"it could not be loaded. {type(error).__name__}: {said}{advice}"
