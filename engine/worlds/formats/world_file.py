"""World files: TOML with a `map`, a `push` for each column, and any settings by flag name."""

import json
import re
import tomllib
from collections.abc import Sequence
from typing import Any

from engine import learners
from engine.errors import SettingError
from engine.settings import LEARNING, MAX_SIDE, MAZE, SETTINGS, Options, Value
from engine.support.wording import did_you_mean, printable, quoted
from engine.training.task import Task
from engine.worlds.formats.legends import Legend
from engine.worlds.formats.maze_file import numbered, read_maze
from engine.worlds.formats.source import Fault, Row
from engine.worlds.maze import Maze
from engine.worlds.world import LIKE_A_STEP, World

_KEYS = ("title", "note", "map", "push", "experiment", *SETTINGS)
_STEP_REWARD = "step-reward", "step_reward"
_POSITION = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)


def is_world_file(text: str) -> bool:
    return re.search(r"^[ \t]{0,80}map[ \t]*=", text, re.MULTILINE) is not None


def read_world(text: str, legend: Legend | None = None) -> World:
    """The world that a TOML text describes. Reading one never loads code."""
    document = _Document(text)
    tied = tuple(name for name in LIKE_A_STEP if document.values.get(name) in _STEP_REWARD)
    named = (name for name in document.values if name in SETTINGS and name not in tied)
    settings = {name: _setting(document, name, document.values[name]) for name in named}
    experiment, suited = _experiment(document)
    try:  # some settings rule others out
        for each in settings, {**settings, **experiment}:
            Task.make(World(Maze(("SG",)), settings=each), {})
    except SettingError as error:
        raise document.fault(error.name, error.problem.replace("--", "")) from None
    maze, how = read_maze(_map(document), legend, _push(document))
    return World(
        maze,
        title=_words(document, "title"),
        note=_words(document, "note") or how,
        settings=settings,
        like_a_step=tied,
        experiment=experiment,
        learners=suited,
    )


def world_text(maze: Maze, settings: Options) -> str:
    """The TOML that `read_world` reads back as this maze and these settings."""
    values = {"push": maze.push, **settings} if maze.push else settings
    lines = [f"{name.replace('_', '-')} = {json.dumps(value)}\n" for name, value in values.items()]
    return f'map = """\n{maze}\n"""\n' + "".join(lines)


class _Document:
    """The values by their keys' plain names, and the lines, to say where each was written."""

    def __init__(self, text: str) -> None:
        self.lines = numbered(text)
        self.values: dict[str, Any] = {}
        self._written: dict[str, str] = {}
        for key, value in _parsed("\n".join(line.text for line in self.lines)).items():
            name = _plain(key)
            self._written[name] = key
            if name in self.values:
                raise self.fault(name, "this is set twice. Keep one.")
            if name not in _KEYS:
                raise Fault(_unknown(key, name, value), *self.place(name))
            self.values[name] = value

    def place(self, name: str) -> tuple[int, int]:
        key = re.escape(self._written.get(name, name.replace("_", "-")))
        pattern = re.compile(rf"""([\s[]*)["']?{key}["']?\s*[]=.]""")
        found = ((line, pattern.match(line.text)) for line in self.lines)
        return next(((line.line, match.end(1) + 1) for line, match in found if match), (0, 0))

    def fault(self, name: str, problem: str) -> Fault:
        return Fault(f"{name.replace('_', '-')}: {problem}", *self.place(name))


def _plain(key: str) -> str:
    return key.lower().replace("-", "_").strip("_")


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = _POSITION.fullmatch(str(error))
        cause, line, column = found.groups("0") if found else ("A value is too big", "0", "0")
        raise Fault(
            f"this is not valid TOML. {printable(cause[:100])}.\n"
            'Write lines like gamma = 0.9 and algo = "sarsa", and put the map between """ marks.',
            int(line),
            int(column),
        ) from None


def _unknown(key: str, name: str, value: object) -> str:
    if isinstance(value, dict):
        return f"{quoted(key)} is a section, and only experiment may be. Delete its heading."
    hint = did_you_mean(name, _KEYS, "Use map, push, title, note or a flag's name.")
    return f"unknown key {quoted(key)}. {hint.replace('_', '-')}"


def _setting(document: _Document, name: str, given: object) -> Value:
    if SETTINGS[name].group == MAZE and name != "seed":
        raise document.fault(name, "this shapes a generated maze, not a map. Delete it.")
    try:
        value = SETTINGS[name].parse(given)
        if name == "algo" and ":" in str(value):
            raise SettingError(name, "a world file cannot load code. Give your own with --algo.")
        return learners.canonical(str(value)) if name == "algo" else value
    except SettingError as error:
        raise document.fault(name, error.problem.replace(", or FILE.py:Class", "")) from None


def _experiment(document: _Document) -> tuple[Options, tuple[str, ...]]:
    """The settings under [experiment], and the learners that they are for."""
    section = document.values.get("experiment", {"learners": []})
    entries = {_plain(k): v for k, v in section.items()} if isinstance(section, dict) else {}
    if not isinstance(suited := entries.pop("learners", None), list):
        raise document.fault("experiment", 'this section needs a list: learners = ["sarsa"].')
    for name in entries:
        if name not in SETTINGS or SETTINGS[name].group != LEARNING or name == "algo":
            problem = "this is no learner's setting. Put it above [experiment]."
            raise document.fault(printable(name), problem)
    try:
        names = tuple(learners.canonical(str(each)) for each in suited)
    except SettingError as error:
        raise document.fault("learners", error.problem.replace(", or FILE.py:Class", "")) from None
    return {name: _setting(document, name, value) for name, value in entries.items()}, names


def _words(document: _Document, name: str) -> str:
    text = document.values.get(name, "")
    if not isinstance(text, str):
        raise document.fault(name, "this must be text, in quotes.")
    return printable(" ".join(text.split()))


def _push(document: _Document) -> list[int]:
    push = document.values.get("push", [])
    if isinstance(push, list) and all(type(each) is int and abs(each) <= MAX_SIDE for each in push):
        return push
    raise document.fault(
        "push", f"give a whole number up to {MAX_SIDE} for each column, such as [0, 1, 2, 0]."
    )


def _map(document: _Document) -> list[Row]:
    if "map" not in document.values:
        raise Fault('there is no map. Add map = """, the rows of the maze, and a closing """.')
    rows = document.values["map"]
    rows = [rows] if isinstance(rows, str) else rows
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
        raise document.fault("map", 'this must be rows of text, between """ marks.')
    line, _ = document.place("map")
    return _located(numbered("\n".join(rows)), document.lines[max(0, line - 1) :])


def _located(rows: Sequence[Row], lines: Sequence[Row]) -> list[Row]:
    """The map's rows, numbered as in the file. `lines` begins with the one that says `map =`."""
    text = "\n".join(line.text for line in lines)
    located, at = [], text.find("=") + 1
    for row in rows:
        found = text.find(row.text, at)
        begins, at = (at, at) if found < 0 else (found, found + len(row.text))
        line = lines[0].line + text.count("\n", 0, begins)
        located.append(Row.of(row.text, line, begins - text.rfind("\n", 0, begins)))
    return located
