"""Defaults fitted to the world, so that a run works with nothing given but its size.

γ = 0.9 and 500 episodes suit a 16-move route and fail beyond it: far from the goal, the goal's
pull is smaller than the noise from exploring.
"""

import math
from typing import Any

import numpy as np

from engine.exact.arrival import mean_length
from engine.exact.dynamic_programming import optimum
from engine.learners import Algorithm
from engine.mdp import MDP, Event
from engine.settings import CORE, Options, Settings
from engine.worlds.world import World

_CELLS, _ROUTE = 81, 16  # of the 9×9 maze that the plain defaults suit
_EPISODES = 500
_EPISODES_A_MOVE = 30  # value creeps back along a route by only about α moves an episode
_MANY_CELLS = 900
_PATIENT = 5000  # episodes
_LIGHT_NOISE = 0.25  # up to here, the calm world's step cap has room to spare


def fit(mdp: MDP, world: World, algorithm: Algorithm, chosen: Options) -> dict[str, Any]:
    """A value for each "auto" setting that is not among those `chosen`."""
    plain, maze, events = Settings.of(chosen), world.maze, mdp.event[mdp.live]
    route = max(1, int(mdp.distance.max())) if plain.random_starts else mdp.shortest or _ROUTE
    traps = bool((events == Event.TRAP).any())
    # A tile that costs more than a bump makes exploring as dear as a trap does.
    costly = maze is not None and any(
        tile.reward is not None and tile.reward < plain.bump_reward
        for tile in maze.present.values()
    )
    risky = mdp.noisy or traps or costly or mdp.noise is not None
    # Under noise a constant α never settles. In a longer maze, SARSA's exploring is noise too.
    restless = algorithm.on_policy and (mdp.states > _CELLS or route > _ROUTE)
    unsettled = risky or (restless and "episodes" not in chosen)
    # Where only the goal pays and traps end the search for it, as on a frozen lake, a learner must
    # think well of what it has not tried, and try for long.
    unguided = traps and not mdp.reward[mdp.live][events == Event.MOVE].any()
    # In an open room under noise, many routes are nearly as good, and the first found would stay.
    gusty = mdp.noisy and maze is not None and maze.loops > mdp.states / 4
    gusty = gusty and chosen.get("episodes", _PATIENT) >= _PATIENT / 2
    gusty = gusty and chosen.get("total_steps", math.inf) >= _PATIENT * route

    if maze is None:
        gamma, episodes = 0.99, max(20_000.0 if unguided else _PATIENT, 20 * mdp.states)
    else:
        gamma = 1 - 0.1 * min(1, _ROUTE / route) ** 2
        by_size = _EPISODES * max(1, mdp.states / _CELLS) * (2 if risky else 1)
        settling = route if risky else max(0, route - _ROUTE) if unsettled else 0
        episodes = max(by_size, _EPISODES_A_MOVE * (route + settling))
        episodes = max(episodes, _PATIENT if gusty else 0)
        episodes *= 4 if plain.random_starts else 1
        if unguided or (traps and world.table is not None):
            episodes = max(episodes, 40_000 if mdp.noisy else 10_000)

    # Among many loops, a learner keeps the first good route unless untried moves look better.
    lost_in_loops = mdp.states > _MANY_CELLS and not (risky or restless)
    lost_in_loops = lost_in_loops and maze is not None and maze.loops > 0
    hopeful = lost_in_loops or unguided or gusty
    if world.changes:  # time to get to the last change, and then to learn it all again
        episodes += world.changes[-1].step / (route if mdp.shortest else 4 * mdp.states)
    # How far apart good and bad actions are: 1 in the default maze, whose goal pays 100.
    unit = float(np.abs(mdp.reward[mdp.live][events != Event.TRAP]).max(initial=0)) / 100 or 1.0
    temperature = chosen.get(
        "temperature", max(unit * plain.temperature, chosen.get("temperature_min", 0))
    )
    fitted = {
        "maze_seed": plain.seed,
        "gamma": gamma,
        "episodes": None
        if "total_steps" in chosen
        else min(10**9, round(episodes * algorithm.rule.effort)),
        "total_steps": None,
        "max_steps": 4 * mdp.states,
        "alpha_final": plain.alpha / 100 if unsettled and "alpha" not in chosen else plain.alpha,
        "epsilon_decay": 0.999 if unguided or gusty else plain.epsilon_decay,
        "epsilon_min": min(plain.epsilon_min, plain.epsilon),
        "temperature": temperature,
        "temperature_decay": 0.999 if unguided or gusty else plain.temperature_decay,
        "temperature_min": min(unit * Settings.temperature_min, temperature),
        "ucb_c": unit * Settings.ucb_c,
        "q_init": float(mdp.reward[mdp.event == Event.GOAL].max(initial=0)) if hopeful else 0.0,
    }
    prizes = not mdp.has_goal or world.has_tiles
    if prizes and plain.explore != "epsilon-greedy" and "q_init" not in chosen:
        # Softmax and UCB soon stop straying, and the first prize found would hide the rest.
        best = optimum(mdp, min(chosen.get("gamma", gamma), 0.999)).values[mdp.reachable].max()
        fitted["q_init"] = float(max(0, math.ceil(best)))
    if world.names and not mdp.terminated[mdp.live].any():  # so that a return is all but whole
        horizon = 1 / max(0.01, 1 - chosen.get("gamma", gamma))
        fitted["max_steps"] = max(4 * mdp.states, round(5 * horizon))
    heavy_noise = plain.wind + plain.slip > _LIGHT_NOISE or (mdp.noisy and world.table is not None)
    if heavy_noise and "max_steps" not in chosen:
        fitted["max_steps"] = roomy_cap(mdp, Settings.of({**fitted, **chosen}))
    fitted["trap_reward"] = trap_reward(Settings.of({**fitted, **chosen}))
    return {name: value for name, value in fitted.items() if name not in chosen}


def roomy_cap(mdp: MDP, rules: Settings) -> int:
    """A step cap that seldom cuts the optimal policy short, unless that policy loiters."""
    length = mean_length(mdp, optimum(mdp, min(rules.gamma, 1 - 1e-6)).policy)
    at_random = 4 * mdp.states * (mdp.shortest or _ROUTE)  # even a random walk is quicker
    cap = (
        5 * length if length < at_random else 4 * mdp.states / max(0.1, 1 - rules.wind - rules.slip)
    )
    return int(min(max(cap, 4 * mdp.states), CORE["max_steps"].high))


def trap_reward(rules: Settings) -> float:
    """No better than walking for ever, so that a trap is never the way out."""
    astray = rules.wind + rules.slip
    each_move = (1 - astray) * rules.step_reward + astray * min(
        rules.bump_reward, rules.step_reward
    )
    moves = 1 / (1 - rules.gamma) if rules.gamma < 1 else rules.max_steps
    for_ever = math.floor(each_move * moves * 1e6) / 1e6 + min(0.0, rules.goal_reward)
    return max(-1e9, min(Settings.trap_reward, for_ever))
