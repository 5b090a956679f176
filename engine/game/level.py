"""What a level is: a failing learner, what the player may touch, and what would count as a win."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from engine.experiments.claims import Claim
from engine.experiments.variant import Variant
from engine.game import code
from engine.game.answer import STEPS, Answer
from engine.learners.base import Learner
from engine.settings import Options, Setting, Value
from engine.support.wording import setting_text
from engine.worlds.world import World

LEARNER, YOU = "learner", "you"  # the variants. Only in fog are you one


@dataclass(frozen=True)
class Knob:
    name: str  # a setting's, with dashes; or `A-pays`, for what the tile A pays
    setting: Setting
    values: tuple[Value, ...]
    start: Value
    tile: str = ""

    def notches(self, value: Value) -> int:
        """How far it is turned. Names are in no order, so any other is one away."""
        turned = abs(self.values.index(value) - self.values.index(self.start))
        return min(turned, 1) if isinstance(value, str) else turned

    @property
    def choices(self) -> str:
        return ", ".join(map(setting_text, self.values))


class Goal(NamedTuple):
    """A seed meets it if all its claims hold of that one run."""

    say: str
    claims: tuple[Claim, ...]


class Note(NamedTuple):
    when: Answer  # a failed try that has turned these knobs
    say: str


class Source(NamedTuple):
    """All that it takes to read a level again."""

    name: str  # what `qmaze play` calls it
    text: str
    folder: str
    ours: bool = False  # so its Python may run unasked


@dataclass(frozen=True)
class Level:
    source: Source
    title: str
    kind: str
    brief: str
    hints: tuple[str, ...]
    idea: str
    moral: str
    book: str
    world: World
    settings: Options  # every one that the player may not touch is held still here
    knobs: Mapping[str, Knob]
    paint: Mapping[str, int]  # how many of each symbol may be placed
    longest_walk: int
    starter: Path | None
    patience: float  # seconds that one run of the player's own rule may take
    goal: Goal
    better: Goal | None
    notes: tuple[Note, ...] = ()
    solution: Answer | None = None
    par: int | None = None

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def claims(self) -> list[Claim]:
        return [*self.goal.claims, *(self.better.claims if self.better else ())]

    def turning(self, answer: Answer, knob: Knob, value: Value) -> Answer:
        values = {**answer.knobs, knob.name: value}
        turned = (
            each for each in self.knobs.values() if values.get(each.name, each.start) != each.start
        )
        return replace(answer, knobs={each.name: values[each.name] for each in turned})

    def cost(self, answer: Answer) -> int:
        """What is held against par."""
        notches = sum(self.knobs[name].notches(value) for name, value in answer.knobs.items())
        lines = sum(max(len(old), len(new)) for old, new in self.edits(answer))
        return notches + len(answer.tiles) + len(answer.walk) + lines

    def edits(self, answer: Answer) -> list[tuple[list[str], list[str]]]:
        return code.edits(self.starter, answer.file) if self.starter and answer.file else []

    def variants(self, answer: Answer, rule: type[Learner] | None = None) -> list[Variant]:
        """The learner as this answer leaves it; and in fog, the player beside it."""
        world, settings = self.world_for(answer), dict(self.settings)
        for name, value in answer.knobs.items():
            if not self.knobs[name].tile:
                settings[self.knobs[name].setting.name] = value
        if rule:
            settings["algo"] = rule
        walk = tuple(map(STEPS.index, answer.walk))
        if self.kind != "fog":
            return [Variant(LEARNER, world, settings, walk)]
        yours = {**settings, "total_steps": len(walk) or 1}
        return [Variant(LEARNER, world, settings), Variant(YOU, world, yours, walk)]

    def world_for(self, answer: Answer) -> World:
        pay = {
            x.tile: answer.knobs[name]
            for name, x in self.knobs.items()
            if x.tile and name in answer.knobs
        }
        if not (self.world.maze and (answer.tiles or pay)):
            return self.world
        maze = self.world.maze.painted(dict(answer.tiles))
        tiles = {**maze.tiles, **{x: replace(maze.tiles[x], reward=float(pay[x])) for x in pay}}
        return replace(self.world, maze=replace(maze, tiles=tiles))
