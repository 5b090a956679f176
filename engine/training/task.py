"""A task: one world, every setting decided, and the MDP that the two make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine import learners
from engine.errors import SettingError
from engine.learners import Algorithm
from engine.mdp import MDP
from engine.settings import LEARNING, MAZE, RULES, SETTINGS, Options, Settings, check
from engine.training import defaults
from engine.worlds.dynamics import maze_mdp, rewards
from engine.worlds.generation import generate
from engine.worlds.maze import ACTIONS, Maze
from engine.worlds.world import World

_SHAPE = ("rows", "cols", "braid", "traps")


@dataclass(frozen=True, eq=False)
class Task:
    world: World
    settings: Settings
    given: Options  # what the user asked for, which is enough to make the task again
    mdp: MDP
    auto: frozenset[str]  # the settings that were fitted to the world
    algorithm: Algorithm  # the learner that they were fitted for

    @property
    def maze(self) -> Maze | None:
        return self.world.maze

    def place(self, state: int) -> str:
        """A state in words."""
        return "({},{})".format(*self.maze.cell(state)) if self.maze else f"state {state}"

    def action_name(self, action: int) -> str:
        return ACTIONS[action] if self.maze else f"action {action}"

    @classmethod
    def make(
        cls, world: World | None, options: Options, algorithm: Algorithm | None = None
    ) -> "Task":
        """Decide every setting: an option beats the world's own, which beats the default.

        With no world, or a generated one, the options make a maze. No code is loaded, so a learner
        that is not built in comes as `algorithm`.
        """
        given = _checked(options)
        shape = Settings.of({"maze_seed": given.get("seed", 0), **given})
        if world is None or world.generated:
            world = _generated(shape)
        elif world.for_seed:
            world = world.for_seed(shape.maze_seed)
        return cls._fitted(world, given, algorithm)

    @classmethod
    def _fitted(cls, world: World, given: Options, algorithm: Algorithm | None) -> "Task":
        inherited = world.settings_for(given)
        algo = {**inherited, **given}.get("algo", "")
        algorithm = learners.BUILT_IN.get(algo) or algorithm or learners.BUILT_IN[Settings.algo]
        chosen = {**algorithm.defaults, **inherited, **given}
        if world.maze is not None:
            chosen = {"rows": world.maze.rows, "cols": world.maze.cols, **chosen}

        layout = _mdp(world, Settings.of(chosen))
        fitted = defaults.fit(layout, world, algorithm, chosen)
        settings = Settings.of({**fitted, **chosen})
        _check_together(world, settings, given)
        mdp = layout if world.table else layout.repaid(rewards(layout.event, layout.live, settings))
        return cls(world, settings, given, mdp, frozenset(fitted), algorithm)

    def remade(self, **options: Any) -> "Task":
        """A task made afresh, as if these options had been given too. None takes one back."""
        return Task.make(self.world, {**self.given, **options}, self.algorithm)

    def alongside(self, learning: Options, algorithm: Algorithm) -> "Task":
        """The very same MDP for another learner, with only these learning options given."""
        given = {**_of_group(self.given, MAZE, RULES), **_checked(_of_group(learning, LEARNING))}
        return self._fitted(self.world, given, algorithm).moved_to(self)

    def moved_to(self, other: "Task") -> "Task":
        """These learning settings, in the other's maze and under its rules."""
        values = {**other.settings.options(), **_of_group(self.settings.options(), LEARNING)}
        given = {**_of_group(other.given, MAZE, RULES), **_of_group(self.given, LEARNING)}
        return replace(
            other,
            settings=Settings.of(values),
            given=given,
            auto=self.auto - set(given),
            algorithm=self.algorithm,
        )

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
        if "step_reward" in new:
            tied = (name for name in self.world.like_a_step if name not in self.given)
            follows |= dict.fromkeys(tied, new["step_reward"])
        settings = Settings.of({**old, **follows, **new})
        _check_together(self.world, settings, new)
        kept = {name: value for name, value in self.given.items() if name not in follows}
        ruled = any(SETTINGS[name].group == RULES for name in new)
        mdp = _mdp(self.world, settings) if ruled else self.mdp
        return replace(
            self, settings=settings, given={**kept, **new}, mdp=mdp, auto=self.auto - set(new)
        )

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
    def exactly(
        cls,
        world: World,
        values: Options,
        given: Options,
        auto: frozenset[str],
        algorithm: Algorithm,
    ) -> "Task":
        """A task whose settings were all decided before."""
        shape = {name: int(values[name]) for name in ("rows", "cols")}  # a file's may be even
        rest = check({name: value for name, value in values.items() if name not in shape})
        settings = Settings.of({**shape, **rest})
        return cls(world, settings, given, _mdp(world, settings), auto, algorithm)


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
