"""A world: a place to learn in, with the settings that it comes with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, NamedTuple

from engine.errors import ChangeError, QmazeError
from engine.learners import BUILT_IN
from engine.mdp import MDP
from engine.options import overruled
from engine.settings import Options, Settings
from engine.support.arrays import Flags, Floats
from engine.support.wording import number
from engine.worlds.dynamics import maze_mdp
from engine.worlds.maze import Maze
lazy from engine.support import html
lazy from engine.worlds.picture import as_html

GYM = "gym:"
LIKE_A_STEP = "goal_reward", "bump_reward"  # the rewards that may follow the step reward


class Change(NamedTuple):
    """The map becomes `maze` when the first episode ends at or after `step`."""

    step: int
    maze: Maze


class Names(NamedTuple):
    """What a table's states are called, and the actions of each."""

    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class World:
    """A maze, a ready-made table, or a table with a maze or names to draw it by."""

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
    for_seed: Callable[[int], World] | None = None  # if each seed gives a map of its own
    changes: tuple[Change, ...] = ()  # after n of them, the world is at stage n
    names: Names | None = None

    def __post_init__(self) -> None:
        if self.maze is None and self.table is None:
            raise QmazeError("A world needs a maze or a table.")
        before = 0
        for step, maze in self.changes:
            if step <= before:
                raise ChangeError("step", f"{step:,} must come after {before:,}.")
            if self.table or (self.maze and maze.shape != self.maze.shape):
                raise ChangeError(
                    "map", "a change must keep the rows and columns of the first map."
                )
            before = step

    def __str__(self) -> str:
        size = (
            "{}×{}".format(*self.maze.shape)
            if self.maze
            else f"{self.mdp(Settings()).states:,} states"
        )
        return f"{self.name or self.title or 'a maze'} ({size})"

    def __repr__(self) -> str:
        return f"<World: {self}>"

    def _repr_html_(self) -> str:
        return self.shown(f"{self}\n{self.note}".strip())

    def shown(self, caption: str, values: Floats | None = None, best: Flags | None = None) -> str:
        """For a notebook: with each state's value and best actions, if they are given."""

        if self.maze or values is None or best is None:
            return html.captioned(caption, as_html(self.maze, values, best) if self.maze else "")
        states, actions = self.names or (range(len(values)), [range(best.shape[1])] * len(values))
        rows = [
            [str(name), number(value, 5), " ".join(map(str, compress(own, chosen)))]
            for name, value, own, chosen in zip(states, values, actions, best, strict=True)
        ]
        return html.captioned(caption, html.table(["state", "value", "best"], rows))

    @property
    def has_tiles(self) -> bool:
        """Of its own, which may pay anything."""
        return self.maze is not None and bool(self.maze.tiles)

    @property
    def is_plain(self) -> bool:
        """Whether the settings' four rewards are all that it pays."""
        return self.table is None and not self.has_tiles

    def maze_at(self, stage: int) -> Maze | None:
        return self.changes[stage - 1].maze if stage else self.maze

    def stage_at(self, steps: int) -> int:
        return sum(change.step <= steps for change in self.changes)

    def mdp(self, rules: Settings, stage: int = 0) -> MDP:
        maze = self.maze_at(stage)
        if self.table or maze is None:
            assert self.table
            return self.table
        return maze_mdp(maze, rules)

    def with_maze(self, maze: Maze, stage: int = 0) -> World:
        """After an edit to the map of one stage."""
        if self.table is not None:
            raise QmazeError("This world's rules are a ready-made table, so it can't be edited.")
        changes = (
            each._replace(maze=maze) if number == stage else each
            for number, each in enumerate(self.changes, start=1)
        )
        return replace(self, maze=self.maze if stage else maze, changes=tuple(changes), edited=True)

    def settings_for(self, given: Options) -> dict[str, Any]:
        """Its own settings, less those that the `given` options overrule at one remove."""
        own = {**self.settings, **(self.experiment if self._is_its_experiment(given) else {})}
        step = {**own, **given}.get("step_reward", Settings.step_reward)
        own |= dict.fromkeys(self.like_a_step, step)
        return overruled(own, given)

    def _is_its_experiment(self, given: Options) -> bool:
        """A learner of your own counts, so that it can be compared with the one that it copies."""
        usual = Settings.of(self.settings).options()
        algo = given.get("algo", usual["algo"])
        chance = "wind", "slip", "gusts", "random_starts", "explore"
        unchanged = all(given.get(name, usual[name]) == usual[name] for name in chance)
        return unchanged and (algo in self.learners or algo not in BUILT_IN)


def is_gym(name: str) -> bool:
    """Whether a world's name is one of Gymnasium's, as in gym:Taxi-v4."""
    return name.lower().startswith(GYM)
