"""A task: one world, every setting decided, and the MDP that the two make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine import defaults, learners
from engine.dynamics import maze_mdp, rewards
from engine.errors import SettingError
from engine.generation import generate
from engine.maze import Maze
from engine.mdp import MDP
from engine.settings import LEARNING, MAZE, RULES, SETTINGS, Options, Settings, check
from engine.world import World

_SHAPE = ("rows", "cols", "braid", "traps")


@dataclass(frozen=True, eq=False)
class Task:
    world: World
    settings: Settings
    given: Options  # what the user asked for, which is enough to make the task again
    mdp: MDP
    auto: frozenset[str]  # the settings that were fitted to the world

    @property
    def maze(self) -> Maze | None:
        return self.world.maze

    @classmethod
    def make(cls, world: World | None, options: Options) -> "Task":
        """Decide every setting: an option beats the world's own, which beats the default.

        With no world, or a generated one, the options make a maze.
        """
        given = _checked(options)
        if world is None or world.generated:
            world = _generated(Settings.of({"maze_seed": given.get("seed", 0), **given}))
        return cls._fitted(world, given)

    @classmethod
    def _fitted(cls, world: World, given: Options) -> "Task":
        inherited = _inherited(world, given)
        algo = {**inherited, **given}.get("algo", "")
        algorithm = learners.BUILT_IN.get(algo, learners.BUILT_IN[Settings.algo])
        chosen = {**algorithm.defaults, **inherited, **given}
        if world.maze is not None:
            chosen = {"rows": world.maze.rows, "cols": world.maze.cols, **chosen}

        layout = _mdp(world, Settings.of(chosen))
        fitted = defaults.fit(layout, world.maze, algorithm, chosen)
        settings = Settings.of({**fitted, **chosen})
        _check_together(world, settings, given)
        mdp = layout if world.table else layout.repaid(rewards(layout.event, layout.live, settings))
        return cls(world, settings, given, mdp, frozenset(fitted))

    def remade(self, **options: Any) -> "Task":
        """A task made afresh, as if these options had been given too. None takes one back."""
        return Task.make(self.world, {**self.given, **options})

    def alongside(self, learning: Options) -> "Task":
        """The very same MDP for another learner, with only these learning options given."""
        given = {**_of_group(self.given, MAZE, RULES), **_checked(_of_group(learning, LEARNING))}
        return self._fitted(self.world, given).moved_to(self)

    def moved_to(self, other: "Task") -> "Task":
        """These learning settings, in the other's maze and under its rules."""
        values = {**other.settings.options(), **_of_group(self.settings.options(), LEARNING)}
        given = {**_of_group(other.given, MAZE, RULES), **_of_group(self.given, LEARNING)}
        return Task(other.world, Settings.of(values), given, other.mdp, self.auto - set(given))

    def changed(self, **options: Any) -> "Task":
        """The same maze under other settings, mid-run. Nothing is fitted again."""
        new, old = _checked(options), self.settings.options()
        new = {name: value for name, value in new.items() if value != old[name]}
        if fixed := [name for name in new if SETTINGS[name].group == MAZE or name == "algo"]:
            raise SettingError(fixed[0], "cannot change in the middle of a run. Start a new one.")
        follows = {}
        if "alpha" in new and ("alpha_final" in self.auto or old["alpha_final"] == old["alpha"]):
            follows["alpha_final"] = new["alpha"]
        if "epsilon" in new and "epsilon_min" in self.auto:
            follows["epsilon_min"] = min(Settings.epsilon_min, new["epsilon"])
        for one, other in ("wind", "slip"), ("slip", "wind"):
            if new.get(one):
                follows[other] = 0.0
        settings = Settings.of({**old, **follows, **new})
        _check_together(self.world, settings, new)
        kept = {name: value for name, value in self.given.items() if name not in follows}
        ruled = any(SETTINGS[name].group == RULES for name in new)
        mdp = _mdp(self.world, settings) if ruled else self.mdp
        return Task(self.world, settings, {**kept, **new}, mdp, self.auto - set(new))

    def refitted(self, names: Sequence[str]) -> "Task":
        """With these settings back at auto, mid-run."""
        fresh = self.remade(**dict.fromkeys(names))
        task = self.changed(**{name: fresh.settings.options()[name] for name in names})
        given = {name: value for name, value in task.given.items() if name not in names}
        return replace(task, given=given, auto=task.auto | (fresh.auto & set(names)))

    def edited(self, maze: Maze) -> "Task":
        """The same settings in a changed maze of the same size."""
        if self.world.table is not None:
            raise SettingError("world", "its rules are a ready-made table, so it can't be edited.")
        world = replace(self.world, maze=maze, edited=True)
        return replace(self, world=world, mdp=_mdp(world, self.settings))

    @classmethod
    def exactly(cls, world: World, values: Options, given: Options, auto: frozenset[str]) -> "Task":
        """A task whose settings were all decided before."""
        shape = {name: int(values[name]) for name in ("rows", "cols")}  # a file's may be even
        rest = check({name: value for name, value in values.items() if name not in shape})
        settings = Settings.of({**shape, **rest})
        return cls(world, settings, given, _mdp(world, settings), auto)


def _checked(options: Options) -> dict[str, Any]:
    given = check(options)
    if "algo" in given:
        given["algo"] = learners.canonical(str(given["algo"]))
    return given


def _of_group(options: Options, *groups: str) -> dict[str, Any]:
    return {name: value for name, value in options.items() if SETTINGS[name].group in groups}


def _generated(shape: Settings) -> World:
    maze = generate(
        shape.rows, shape.cols, braid=shape.braid, traps=shape.traps, seed=shape.maze_seed
    )
    return World(maze, generated=True)


def _inherited(world: World, given: Options) -> dict[str, Any]:
    """The world's own settings, less those that an option overrules at one remove."""
    overruled = {"alpha": "alpha_final", "wind": "slip", "slip": "wind"}
    dropped = {other for name, other in overruled.items() if given.get(name)}
    if given.get("epsilon", 1.0) < world.settings.get("epsilon_min", 0.0):
        dropped.add("epsilon_min")
    return {name: value for name, value in world.settings.items() if name not in dropped}


def _mdp(world: World, settings: Settings) -> MDP:
    if world.table is not None:
        return world.table
    assert world.maze is not None, "a world has a maze or a table"
    return maze_mdp(world.maze, settings)


def _check_together(world: World, settings: Settings, given: Options) -> None:
    """Refuse settings that are each fine alone, but not with each other or in this world."""
    if settings.wind and settings.slip:
        raise SettingError("wind", "cannot be used together with --slip. Keep one.")
    if settings.epsilon_min > settings.epsilon:
        raise SettingError(
            "epsilon_min",
            f"{settings.epsilon_min:g} is above --epsilon. Use at most {settings.epsilon:g}.",
        )
    for name, value in given.items():
        if name in _SHAPE and not world.generated and value != 0:
            raise SettingError(name, "shapes a generated maze. Leave it out, or drop --world.")
        if SETTINGS[name].group == RULES and world.table is not None:
            raise SettingError(name, "this world has its own rules. Set them with --gym-arg.")
