"""Defaults fitted to the world, so that a run works with nothing given but its size.

γ = 0.9 and 500 episodes suit a 16-move route and fail beyond it: far from the goal, the goal's
pull is smaller than the noise from exploring.
"""

import math
from typing import Any

from engine.learners import Algorithm
from engine.maze import Maze
from engine.mdp import MDP, Event
from engine.settings import Options, Settings

_CELLS, _ROUTE = 81, 16  # of the 9×9 maze that the plain defaults suit
_EPISODES_A_MOVE = 30  # value creeps back along a route by only about α moves an episode
_MANY_CELLS = 900


def fit(mdp: MDP, maze: Maze | None, algorithm: Algorithm, chosen: Options) -> dict[str, Any]:
    """A value for each "auto" setting that is not among those `chosen`."""
    plain = Settings.of(chosen)
    risky = mdp.noisy or bool((mdp.event[mdp.live] == Event.TRAP).any())
    # Under noise a constant α never settles. In a larger maze, SARSA's exploring is noise enough.
    restless = algorithm.on_policy and mdp.states > _CELLS
    unsettled = risky or (restless and "episodes" not in chosen)

    if maze is None:
        gamma, episodes = 0.99, max(5000.0, 20 * mdp.states)
    else:
        route = max(1, int(mdp.distance.max())) if plain.random_starts else mdp.shortest or _ROUTE
        gamma = 1 - 0.1 * min(1, _ROUTE / route) ** 2
        episodes = plain.episodes * max(1, mdp.states / _CELLS) * (2 if risky else 1)
        if mdp.states > _CELLS:
            episodes = max(episodes, _EPISODES_A_MOVE * route * (2 if unsettled else 1))
        episodes *= 4 if plain.random_starts else 1

    # Among many loops, a learner keeps the first good route unless untried moves look better.
    hopeful = mdp.states > _MANY_CELLS and not (risky or restless)
    hopeful = hopeful and maze is not None and maze.loops > 0
    fitted = {
        "maze_seed": plain.seed,
        "gamma": gamma,
        "episodes": round(episodes * algorithm.effort),
        "max_steps": 4 * mdp.states,
        "alpha_final": plain.alpha / 100 if unsettled and "alpha" not in chosen else plain.alpha,
        "epsilon_min": min(plain.epsilon_min, plain.epsilon),
        "q_init": max(0.0, plain.goal_reward) if hopeful else 0.0,
    }
    fitted["trap_reward"] = trap_reward(Settings.of({**fitted, **chosen}))
    return {name: value for name, value in fitted.items() if name not in chosen}


def trap_reward(rules: Settings) -> float:
    """No better than walking for ever, so that a trap is never the way out."""
    astray = rules.wind + rules.slip
    each_move = (1 - astray) * rules.step_reward + astray * min(
        rules.bump_reward, rules.step_reward
    )
    moves = 1 / (1 - rules.gamma) if rules.gamma < 1 else rules.max_steps
    for_ever = math.floor(each_move * moves * 1e6) / 1e6 + min(0.0, rules.goal_reward)
    return max(-1e9, min(Settings.trap_reward, for_ever))
