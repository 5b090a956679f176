"""A task: one world, one learner, every setting decided, and the MDP that they make."""

from dataclasses import dataclass, field, replace
from typing import Any

from engine import learners
from engine.errors import SettingError
from engine.learners import Algorithm
from engine.mdp import MDP
from engine.options import SETTINGS, checked, known_to, suited_to
from engine.settings import CORE, LEARNING, MAZE, RULES, Options, Settings, check_together, find
from engine.support.arrays import Flags, Floats
from engine.training import defaults
from engine.worlds.generation import generate
from engine.worlds.maze import Maze
from engine.worlds.moves import MOVES
from engine.worlds.world import World, is_gym

_SHAPE = "rows", "cols", "braid", "traps"
# What a run is built around, and so cannot change while it goes on.
FIXED = {"algo", "moves", *(name for name, each in CORE.items() if each.group == MAZE)}


@dataclass(frozen=True, eq=False)
class Task:
    """`Task.make` decides the settings. `changed` and `moved_to` alter them mid-run."""

    world: World
    settings: Settings
    given: Options  # what the user asked for, which is enough to make the task again
    auto: frozenset[str]  # the settings that were fitted to the world
    algorithm: Algorithm  # the learner that they were fitted for
    stage: int = 0  # how many of the world's changes have come
    mdp: MDP = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "mdp", self.world.mdp(self.settings, self.stage))

    def __repr__(self) -> str:
        return f"<Task: {self.algorithm.title} in {self.world}, seed {self.settings.seed}>"

    def shown(self, caption: str, values: Floats, best: Flags) -> str:
        """For a notebook, on the map that is in force."""
        return replace(self.world, maze=self.maze).shown(
            caption, values, best & self.mdp.live[:, None]
        )

    @classmethod
    def make(
        cls,
        world: World | None,
        options: Options,
        algorithm: Algorithm | None = None,
        *,
        same_map: bool = False,
    ) -> Task:
        """Decide every setting: an option beats the world's own, which beats the default.

        With no world, or a generated one, the options make a maze, unless it is to keep the
        `same_map`. No code is loaded, so a learner that is not built in comes as `algorithm`.
        """
        given = checked(options, algorithm)
        if world is None or not same_map:
            world = _for_these(world, Settings.of({"maze_seed": given.get("seed", 0), **given}))
        inherited = world.settings_for(given)
        algo = {**inherited, **given}.get("algo", "")
        algorithm = learners.BUILT_IN.get(algo) or algorithm or learners.BUILT_IN[Settings.algo]
        suited = suited_to(algorithm, {**inherited, **given}.get("explore"))
        usual = {name: x.default for name, x in known_to(algorithm).items() if name not in CORE}
        chosen = {**usual, **suited, **inherited, **given}
        if world.maze is not None:
            chosen = {"rows": world.maze.rows, "cols": world.maze.cols, **chosen}

        _check_for(world, given)
        layout = world.mdp(Settings.of(chosen))
        fitted = defaults.fit(layout, world, algorithm, chosen)
        task = cls(world, Settings.of({**chosen, **fitted}), given, frozenset(fitted), algorithm)
        return task._checked()

    @property
    def maze(self) -> Maze | None:
        return self.world.maze_at(self.stage)

    @property
    def next_change(self) -> int | None:
        """The step from which the map is next due to change."""
        return next((each.step for each in self.world.changes[self.stage :]), None)

    @property
    def chosen(self) -> Options:
        """The rules and learning settings that the world or the user set."""
        names = {*self.world.settings_for(self.given), *self.given} - self.auto
        if self.settings.algo not in learners.BUILT_IN:
            names.discard("algo")
        return {
            name: each
            for name, each in self.settings.options().items()
            if name in names and name in SETTINGS and SETTINGS[name].group != MAZE
        }

    def place(self, state: int) -> str:
        """A state in words."""
        if self.world.names:
            return self.world.names.states[state]
        return "({},{})".format(*self.maze.cell(state)) if self.maze else f"state {state}"

    def action_name(self, state: int, action: int) -> str:
        if self.world.names:
            return self.world.names.actions[state][action]
        return MOVES[action].name if self.maze else f"action {action}"

    def reseeded(self, seed: int) -> Task:
        """The same but for its luck. Unless the seed picks the world, nothing needs fitting."""
        given = {**self.given, "seed": seed}
        if "maze_seed" not in self.auto:
            return replace(self, settings=replace(self.settings, seed=seed), given=given)
        if self.world.generated or self.world.for_seed:
            return Task.make(self.world, given, self.algorithm)
        settings = replace(self.settings, seed=seed, maze_seed=seed)
        return replace(self, settings=settings, given=given)

    def at_stage(self, stage: int) -> Task:
        return self if stage == self.stage else replace(self, stage=stage)

    def for_learner(self, algorithm: Algorithm, learning: Options) -> Task:
        """The very same world and rules, with another learner and these learning options."""
        known = known_to(algorithm)
        given = {
            **_of_the_world(self.given),
            **{k: v for k, v in _of_the_learner(learning).items() if k in known},
        }
        return Task.make(self.world, given, algorithm, same_map=True).moved_to(self)

    def moved_to(self, other: Task) -> Task:
        """This learner and its settings, in the other's world and under its rules."""
        values = {
            **_of_the_world(other.settings.options()),
            **_of_the_learner(self.settings.options()),
        }
        given = {**_of_the_world(other.given), **_of_the_learner(self.given)}
        return replace(
            self,
            world=other.world,
            settings=Settings.of(values),
            given=given,
            auto=self.auto - set(given),
        )

    def changed(self, **options: Any) -> Task:
        """The same world under other settings. Only those given as "auto" are fitted again."""
        old, known = self.settings.options(), known_to(self.algorithm)
        new = {k: v for k, v in checked(options, self.algorithm).items() if v != old[k]}
        if fixed := [name for name in new if name in FIXED]:
            raise SettingError(fixed[0], "cannot change in the middle of a run. Start a new one.")
        _check_for(self.world, new)
        autos = {
            find(name, known).name for name, x in options.items() if find(name, known).is_auto(x)
        }
        given = {name: value for name, value in {**self.given, **new}.items() if name not in autos}
        auto, follows = self.auto - set(new), self._following(new)
        if "total_steps" in {*new, *autos} and "episodes" not in given:
            autos.add("episodes")
        if "explore" in new:  # a learner may have other defaults for it
            ways = new["explore"], self.settings.explore
            suited = {name for way in ways for name in suited_to(self.algorithm, way)}
            autos |= {"q_init", *suited} - given.keys()
        if autos:
            fresh = Task.make(self.world, given, self.algorithm, same_map=True)
            new |= {name: fresh.settings.options()[name] for name in autos}
            auto = (auto - autos) | (fresh.auto & autos)
        given = {name: value for name, value in given.items() if name in new or name not in follows}
        settings = Settings.of({**old, **follows, **new})
        return replace(self, settings=settings, given=given, auto=auto)._checked()

    def _following(self, new: Options) -> dict[str, Any]:
        """The settings that change along with the `new` ones."""
        old, follows = self.settings, {}
        if "alpha" in new and ("alpha_final" in self.auto or old.alpha_final == old.alpha):
            follows["alpha_final"] = new["alpha"]
        if "alpha" in new:
            follows["sample_average"] = False
        # A floor gives way to a lower level, unless it is one that the user gave.
        if "epsilon" in new and "epsilon_min" in self.auto:
            follows["epsilon_min"] = min(Settings.epsilon_min, new["epsilon"])
        elif "epsilon" in new and "epsilon_min" not in self.given:
            follows["epsilon_min"] = min(old.epsilon_min, new["epsilon"])
        if "temperature" in new and "temperature_min" not in self.given:
            follows["temperature_min"] = min(old.temperature_min, new["temperature"])
        for one, other in ("wind", "slip"), ("slip", "wind"):
            if new.get(one):
                follows[other] = 0.0
        if "step_reward" in new:
            tied = (name for name in self.world.like_a_step if name not in self.given)
            follows |= dict.fromkeys(tied, new["step_reward"])
        return follows

    def _checked(self) -> Task:
        check_together(self.settings.options())
        if self.settings.gamma == 1:
            stages = (self.at_stage(k).mdp for k in range(len(self.world.changes) + 1))
            if not all(mdp.has_goal or mdp.terminated[mdp.live].any() for mdp in stages):
                problem = (
                    "nothing ends an episode here, so at 1 no value is finite. Use 0.9 or 0.99."
                )
                raise SettingError("gamma", problem)
        return self


def _for_these(world: World | None, shape: Settings) -> World:
    if world is None or world.generated:
        maze = generate(
            shape.rows, shape.cols, braid=shape.braid, traps=shape.traps, seed=shape.maze_seed
        )
        return World(maze, generated=True)
    return world.for_seed(shape.maze_seed) if world.for_seed else world


def _of_the_world(options: Options) -> dict[str, Any]:
    return {k: value for k, value in options.items() if k in CORE and CORE[k].group != LEARNING}


def _of_the_learner(options: Options) -> dict[str, Any]:
    return {k: value for k, value in options.items() if k not in CORE or CORE[k].group == LEARNING}


def _check_for(world: World, given: Options) -> None:
    for name, value in _of_the_world(given).items():
        if name in _SHAPE and not world.generated and value != 0:
            raise SettingError(name, "shapes a generated maze. Leave it out, or drop --world.")
        if CORE[name].group == RULES and world.table is not None:
            how = "Set them with --gym-arg." if is_gym(world.name) else "Leave this out."
            raise SettingError(name, f"this world has its own rules. {how}")
