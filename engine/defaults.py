"""Defaults fitted to the world, so that a run works with nothing given but its size.

γ = 0.9 and 500 episodes suit a 16-move route and fail beyond it: far from the goal, the goal's
pull is smaller than the noise from exploring.
"""

import math
from typing import Any

from engine.mdp import MDP, Event
from engine.settings import Options, Settings

_CELLS, _ROUTE = 81, 16  # of the 9×9 maze that the plain defaults suit


def fit(mdp: MDP, chosen: Options, *, grid: bool, effort: float = 1.0) -> dict[str, Any]:
    """A value for each "auto" setting. Those in `chosen` are taken as they are.

    `effort` is how many times the usual number of episodes the learner needs.
    """
    plain = Settings.of(chosen)
    risky = mdp.noisy or bool((mdp.event[mdp.live] == Event.TRAP).any())
    if grid:
        route = int(mdp.distance.max()) if plain.random_starts else mdp.shortest or _ROUTE
        gamma = 1 - 0.1 * min(1, _ROUTE / max(route, 1)) ** 2
        episodes = plain.episodes * max(1, mdp.states / _CELLS) * (2 if risky else 1)
    else:
        gamma, episodes = 0.99, max(5000, 20 * mdp.states)
    fitted = {
        "maze_seed": plain.seed,
        "gamma": gamma,
        "episodes": round(episodes * effort),
        "max_steps": 4 * mdp.states,
        # Under noise a constant α never settles. One that somebody chose is left constant.
        "alpha_final": plain.alpha / 100 if risky and "alpha" not in chosen else plain.alpha,
        "epsilon_min": min(plain.epsilon_min, plain.epsilon),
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
