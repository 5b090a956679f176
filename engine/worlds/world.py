"""A world: a place to learn in, with the settings that it comes with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from engine.learners import BUILT_IN
from engine.mdp import MDP
from engine.settings import Options, Settings
from engine.worlds.maze import Maze

LIKE_A_STEP = "goal_reward", "bump_reward"  # the rewards that may follow the step reward


@dataclass(frozen=True, eq=False)
class World:
    """A maze, a ready-made table, or a table with a maze to draw it by."""

    maze: Maze | None = None
    table: MDP | None = None  # if there is one, it holds all the rules
    name: str = ""  # what `--world` calls it
    title: str = ""
    note: str = ""  # a sentence for the user: what it shows, or how its file was read
    settings: Options = field(default_factory=dict)
    flags: tuple[str, ...] = ()  # any other words that a command needs to load it
    generated: bool = False
    edited: bool = False
    like_a_step: tuple[str, ...] = ()  # rewards that are whatever the step reward is
    experiment: Options = field(default_factory=dict)  # settings that suit only `learners`
    learners: tuple[str, ...] = ()
    for_seed: "Callable[[int], World] | None" = None  # if each seed gives a map of its own

    def settings_for(self, given: Options) -> dict[str, Any]:
        """Its own settings, less those that the `given` options overrule at one remove."""
        own = {**self.settings, **(self.experiment if self._is_its_experiment(given) else {})}
        overruled = {"alpha": "alpha_final", "wind": "slip", "slip": "wind"}
        dropped = {other for name, other in overruled.items() if given.get(name)}
        if given.get("epsilon", 1.0) < own.get("epsilon_min", 0.0):
            dropped.add("epsilon_min")
        step = {**own, **given}.get("step_reward", Settings.step_reward)
        own |= dict.fromkeys(self.like_a_step, step)
        return {name: value for name, value in own.items() if name not in dropped}

    def _is_its_experiment(self, given: Options) -> bool:
        """A learner of your own counts, so that it can be compared with the one that it copies."""
        usual = Settings.of(self.settings).options()
        algo = given.get("algo", usual["algo"])
        chance = "wind", "slip", "random_starts"
        unchanged = all(given.get(name, usual[name]) == usual[name] for name in chance)
        return unchanged and (algo in self.learners or algo not in BUILT_IN)
