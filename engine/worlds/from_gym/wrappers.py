"""What an environment does beyond its table. That is honoured, or else refused by name."""

import math
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers

from engine.errors import QmazeError
from engine.worlds.from_gym.tables import Transitions, merged

Env = gymnasium.Env[Any, Any]

_ONLY_WATCH = (
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.RenderCollection,
    wrappers.TimeLimit,
)
_TRIAL_STEPS = 3000


def step_limit(env: Env) -> int | None:
    limits = (each for each in _layers(env) if isinstance(each, wrappers.TimeLimit))
    return min((each._max_episode_steps for each in limits), default=None)


def wrapped_table(env: Env) -> Transitions:
    """The table as the wrappers leave it."""
    table: Transitions = env.unwrapped.P  # type: ignore[attr-defined]
    for layer in reversed(list(_layers(env))):
        if isinstance(layer, gymnasium.RewardWrapper):
            env.reset(seed=0)  # its reward may look at the state, which the trial then finds out
            table = _repaid(table, layer)
        elif type(layer) not in _ONLY_WATCH:
            raise QmazeError(
                f"its wrapper {type(layer).__name__} acts outside the transition table, so the "
                "exact answer could be wrong. Register the environment without it."
            )
    return table


def check_it_follows(env: Env, table: Transitions, reachable: list[int]) -> None:
    if departure := _departure(env, table, reachable):
        acting = (type(each).__name__ for each in _layers(env) if type(each) not in _ONLY_WATCH)
        suspects = " or ".join([*acting, f"{type(env.unwrapped).__name__}.step"])
        raise QmazeError(
            f"{suspects} does not follow the transition table, so the exact answer would be "
            f"wrong.\n{departure}"
        )


def _layers(env: Env) -> Iterator[gymnasium.Wrapper[Any, Any, Any, Any]]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def _repaid(table: Transitions, wrapper: gymnasium.RewardWrapper[Any, Any]) -> Transitions:
    return {
        state: {
            action: [
                (p, to, float(wrapper.reward(r)), ends) for p, to, r, ends in table[state][action]
            ]
            for action in range(len(table[state]))
        }
        for state in range(len(table))
    }


def _departure(env: Env, table: Transitions, reachable: list[int]) -> str:
    """Play at random, and describe the first thing seen that the table does not allow for."""
    inner: Any = env.unwrapped
    rng, starts = np.random.default_rng(0), getattr(inner, "initial_state_distrib", None)
    untried = [(state, action) for state in reachable for action in range(len(table[state]))]
    state, surprise, variance = None, 0.0, 1.0
    for step in range(_TRIAL_STEPS + len(untried)):
        if state is None:
            state = int(env.reset(seed=step if step == 0 else None)[0])
            if starts is not None and not starts[state]:
                return f"It began in state {state}, which initial_state_distrib rules out."
        action = int(rng.integers(len(table[state])))
        # Toy-text environments keep their state in `s`, so there even a far-off move can be tried.
        if untried and step >= _TRIAL_STEPS and getattr(inner, "s", None) == state:
            state, action = untried.pop()
            inner.s = state
        try:
            after, reward, terminated, truncated, _ = env.step(action)
        except NotImplementedError:  # the table is all that there is
            return ""
        chances = _chances(table, state, action)
        alike = (
            chance
            for (to, pay, ends), chance in chances.items()
            if (to, ends) == (after, terminated)
            and math.isclose(pay, reward, rel_tol=1e-6, abs_tol=1e-9)
        )
        if not (chance := next(alike, 0)):
            ending = " and ended" if terminated else ""
            return (
                f"In state {state}, action {action} led to {after}, paid {float(reward):g}{ending}."
            )
        if truncated and step_limit(env) is None:
            return "It cut an episode short by itself. Use max_episode_steps for that."
        expected = sum(p**2 for p in chances.values())
        surprise += chance - expected
        variance += sum(p**3 for p in chances.values()) - expected**2
        state = None if terminated or truncated else int(after)
    return "Its outcomes come at other odds." if abs(surprise) > 6 * variance**0.5 else ""


def _chances(table: Transitions, state: int, action: int) -> dict[tuple[int, float, bool], float]:
    return {(to, pay, ends): chance for chance, to, pay, ends in merged(table[state][action])}
