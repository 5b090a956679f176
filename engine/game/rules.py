"""An answer as text, and the rules of a level that it must keep to."""

import os
import re
import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path

from engine import learners
from engine.errors import QmazeError, SettingError
from engine.game.answer import STEPS, Answer, tile_name
from engine.game.level import Knob, Level
from engine.settings import Settings, Value
from engine.support.wording import count, dashed, quoted, setting_text
from engine.worlds.maze import Cell
from engine.worlds.tiles import FLOOR
from engine.worlds.world import World

LONGEST_ANSWER = 20_000


def written(answer: Answer) -> str:
    words = [f"{name}={setting_text(value)}" for name, value in answer.knobs.items()]
    words += [f"{tile_name(x)}={row},{col}" for (row, col), x in sorted(answer.tiles.items())]
    words += [f"walk={answer.walk}"] if answer.walk else []
    return " ".join([*words, *([f"file={answer.file}"] if answer.file else [])])


def line_to_share(level: Level, answer: Answer) -> str:
    """A file goes by its name alone, as it has to be sent along."""
    words = written(replace(answer, file=Path(answer.file).name))
    return shlex.join(["qmaze", "play", level.name, "--answer", words])


def read_answer(level: Level, text: str) -> Answer:
    """From words such as `gamma=0.9 wall=2,1 walk=RRD`. A `file=` takes the rest of the line."""
    if len(text) > LONGEST_ANSWER:
        raise QmazeError(f"An answer has at most {LONGEST_ANSWER:,} characters.")
    if whole_line := re.fullmatch(r"\s*qmaze play .* --answer '?(.*?)'?\s*", text):
        text = whole_line[1]
    text, *file = re.split(r"(?:^|\s)file\s*=\s*", text, maxsplit=1)
    answer, seen = Answer(file=os.path.expanduser("".join(file).strip())), set[object]()  # noqa: PTH111 (Path's raises for ~nobody)
    knobs = {name.lower(): each for name, each in level.knobs.items()}
    symbols = {tile_name(each): each for each in level.paint}
    for word in re.sub(r"\s*([=,])\s*", r"\1", text).split():
        name, equals, value = word.partition("=")
        key: object = dashed(name.lower()).lstrip("-")
        if equals and name in symbols:
            key = cell = _cell(word, value)
            answer = answer.placing(cell, symbols[name])
        elif equals and key in knobs:
            knob = knobs[str(key)]
            answer = level.turning(answer, knob, _value(knob, value))
        elif equals and key == "walk" and level.longest_walk:
            answer = replace(answer, walk=value.upper())
        else:
            raise QmazeError(f"{quoted(word)} is not allowed in this level. {allowed(level)}")
        if key in seen:
            raise QmazeError(f"{quoted(word)} says again what the answer has said. Keep one.")
        seen.add(key)
    check(level, answer)
    return answer


def allowed(level: Level) -> str:
    ways = [f"{name}= one of {each.choices}" for name, each in level.knobs.items()]
    ways += [
        f"{tile_name(x)}=ROW,COL up to {count(most, 'time')}" for x, most in level.paint.items()
    ]
    ways += [f"walk= up to {level.longest_walk} of U, D, L and R"] if level.longest_walk else []
    ways += ["file= your own learner's file"] if level.starter else []
    return f"It takes {'; '.join(ways)}."


def _value(knob: Knob, text: str) -> Value:
    try:
        value = learners.canonical(text) if knob.name == "algo" else knob.setting.parse(text)
    except SettingError:
        value = text
    if value not in knob.values:
        raise QmazeError(
            f"In this level, {knob.name} is one of {knob.choices}, not {quoted(text)}."
        )
    return value


def _cell(word: str, text: str) -> Cell:
    if not (found := re.fullmatch(r"\(?([0-9]{1,6}),([0-9]{1,6})\)?", text)):
        raise QmazeError(f"{quoted(word)}: a place is ROW,COL, counted from 0, such as 2,1.")
    return int(found[1]), int(found[2])


def check(level: Level, answer: Answer) -> None:
    """Refuse an answer that breaks a rule, with the rule."""
    if answer.file and not level.starter:
        raise QmazeError(f"This level takes no file. {allowed(level)}")
    if answer.file and not Path(answer.file).is_file():
        raise QmazeError(f"There is no file {quoted(answer.file, 200)}.")
    if set(answer.walk) - set(STEPS):
        raise QmazeError("A walk is made of the letters U, D, L and R.")
    if len(answer.walk) > level.longest_walk:
        raise QmazeError(f"You have only {count(level.longest_walk, 'move')}.")
    for symbol, placed in Counter(answer.tiles.values()).items():
        if placed > level.paint[symbol]:
            most = level.paint[symbol]
            raise QmazeError(f"You may place only {most} of {tile_name(symbol)}. Take one away.")
    if answer.tiles:
        _check_places(level, answer)


def _check_places(level: Level, answer: Answer) -> None:
    maze = level.world.maze
    assert maze is not None
    for row, col in answer.tiles:
        if row >= maze.rows or col >= maze.cols or maze[row, col] != FLOOR:
            raise QmazeError(f"Only plain floor can be built on, and ({row},{col}) is not that.")
    rules = Settings.of(level.settings)
    if not _endings(level.world, rules) <= _endings(level.world_for(answer), rules):
        raise QmazeError(
            "That would shut off a goal or another ending. Each must stay within reach."
        )


def _endings(world: World, rules: Settings) -> set[int]:
    mdp = world.mdp(rules)
    ends = mdp.reachable[:, None, None] & mdp.terminated & (mdp.prob > 0)
    return set(mdp.next_state[ends].tolist())
