"""World files: TOML with a `map` and any `tiles` and changes, or `states`; and any settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine import learners
from engine.errors import ChangeError, SettingError, TileError
from engine.options import SETTINGS
from engine.settings import (
    LEARNING,
    MAX_SIDE,
    MAZE,
    RULES,
    Options,
    Settings,
    Value,
    check_together,
)
from engine.support.wording import dashed, did_you_mean, printable, quoted
from engine.worlds.formats.maze_file import read_maze
from engine.worlds.formats.reading import Reading
from engine.worlds.formats.source import Fault, Row, numbered
from engine.worlds.formats.states import read_states
from engine.worlds.formats.tokens import Grid
from engine.worlds.formats.toml import Section
from engine.worlds.tiles import KEYS, STANDARD, Tile, check_symbol
from engine.worlds.world import LIKE_A_STEP, Change, World

MOST_CHANGES = 100
_SECTIONS = "tiles", "change", "states", "experiment"
_OF_A_GRID = {
    "map",
    "push",
    "tiles",
    "change",
    *(k for k, x in SETTINGS.items() if x.group == RULES),
}
_KEYS = ("title", "note", "map", "push", "start", *_SECTIONS, *SETTINGS)
_NO_CODE = "a world file cannot load code. Give your own with --algo."
_STEP_REWARD = "step-reward", "step_reward"


def is_world_file(text: str) -> bool:
    """Rather than Python that calls its grid `map`."""
    python = re.search(
        r"(?m)^(import |from |[ \t]{0,80}([\[(][-0-9'\"]|map *= *(\[\[|[\w.]+\()))", text
    )
    return not python and re.search(r"(?m)^[ \t]{0,80}map[ \t]*=", text) is not None


def read_world(text: str, how: Reading | None = None, moves: str | None = None) -> World:
    """The world that a TOML text describes. Reading one never loads code."""
    file = Section.of("\n".join(line.text for line in numbered(text))).plainly()
    for key, value in file.table.items():
        if key not in _KEYS:
            raise file.refusal(_unknown(key, value), key)
    tied = tuple(name for name in LIKE_A_STEP if file.table.get(name) in _STEP_REWARD)
    settings = {
        name: _setting(file, name) for name in file.table if name in SETTINGS and name not in tied
    }
    experiment, suited = _experiment(file)
    try:
        for each in settings, {**settings, **experiment}:
            check_together(each)
    except SettingError as error:
        raise file.fault(error.name, error.problem.replace("--", "")) from None

    world = read_layout(file, moves or str(settings.get("moves", Settings.moves)), how)
    return replace(
        world,
        title=_words(file, "title"),
        note=_words(file, "note") or world.note,
        settings={**world.settings, **settings},
        like_a_step=tied,
        experiment=experiment,
        learners=suited,
    )


def read_layout(file: Section, moves: str, how: Reading | None = None) -> World:
    """The map or the states, with no settings."""
    how = replace(how or Reading(), rules=Settings(moves=moves), needs_goal=False)
    return _of_states(file, how) if "states" in file else _of_a_grid(file, how)


def _of_a_grid(file: Section, how: Reading) -> World:
    if "start" in file:
        raise file.fault("start", "this is for [states]. In a map, S marks the start.")
    how = replace(how, push=_push(file), tiles=_tiles(file))
    if how.tiles and how.legend:
        raise file.fault("tiles", "these say what each symbol is, so leave --legend out.")
    world = _map(file, file, how)
    for section in file.sections("change", 0, MOST_CHANGES):
        world = _with_change(world, file, section.plainly(), how)
    return world


def _of_states(file: Section, how: Reading) -> World:
    if misplaced := _OF_A_GRID & file.table.keys():
        raise file.fault(
            min(misplaced), "this is for a grid, and [states] hold all their own rules."
        )
    if how.flags:
        raise file.fault("states", f"there is no map here, so leave {how.flags[0]} out.")
    table, names = read_states(file)
    return World(table=table, names=names)


def _unknown(key: str, value: object) -> str:
    if isinstance(value, dict):
        otherwise = "The only sections are [tiles], [[change]], [states] and [experiment]."
        return f"{quoted(key)} is a section. {did_you_mean(key, _SECTIONS, otherwise)}"
    hint = did_you_mean(key, _KEYS, "Use map, push, tiles, title, note or a flag's name.")
    return f"unknown key {quoted(dashed(key))}. {dashed(hint)}"


def _setting(section: Section, name: str) -> Value:
    if SETTINGS[name].group == MAZE and name != "seed":
        raise section.fault(name, "this shapes a generated maze, not a map. Delete it.")
    try:
        value = SETTINGS[name].parse(section.table[name])
        return learners.built_in_name(str(value), _NO_CODE) if name == "algo" else value
    except SettingError as error:
        raise section.fault(name, error.problem) from None


def _experiment(file: Section) -> tuple[Options, tuple[str, ...]]:
    """The settings under [experiment], and the learners that they are for."""
    if "experiment" not in file:
        return {}, ()
    section = replace(file.inner("experiment").plainly(), place="")
    if not isinstance(suited := section.table.pop("learners", None), list):
        raise file.fault("experiment", 'this section needs a list: learners = ["sarsa"].')
    for name in section.table:
        if name not in SETTINGS or SETTINGS[name].group != LEARNING or name == "algo":
            raise section.fault(name, "this is no learner's setting. Put it above [experiment].")
    try:
        names = tuple(learners.built_in_name(str(each), _NO_CODE) for each in suited)
    except SettingError as error:
        raise section.fault("learners", error.problem) from None
    return {name: _setting(section, name) for name in section.table}, names


def _tiles(file: Section) -> Mapping[str, Tile]:
    declared, tiles = file.inner("tiles"), {}
    for symbol, keys in declared.table.items():
        if symbol in _KEYS or symbol.replace("-", "_") in _KEYS:
            raise declared.fault(symbol, "this is no tile. Put it above [tiles].")
        if not isinstance(keys, dict):
            raise declared.fault(symbol, "a tile is a table, such as { reward = 10 }.")
        section = declared.inner(symbol).plainly()
        if unknown := section.table.keys() - KEYS.keys():
            key = min(unknown)
            hint = "Put it above the first [heading]." if key in _KEYS else did_you_mean(key, KEYS)
            raise section.fault(key, f"a tile has no such key. {hint}")
        ours = STANDARD.get(symbol, Tile()).kind
        if ours != "floor" and "kind" not in section:
            problem = (
                f'{symbol} is usually a {ours}. Say which you mean: kind = "{ours}", or "floor".'
            )
            raise declared.fault(symbol, problem)
        try:
            tiles[symbol] = Tile(**section.table)
            check_symbol(symbol, tiles[symbol])
        except TileError as error:
            raise _at_tile(file, symbol, error) from None
    return tiles


def _at_tile(file: Section, symbol: str, error: TileError, where: str = "") -> Fault:
    declared, problem = file.inner("tiles"), where + error.problem
    return (
        declared.inner(symbol).fault(error.key, problem)
        if error.key
        else declared.fault(symbol, problem)
    )


def _with_change(world: World, file: Section, section: Section, how: Reading) -> World:
    if unknown := section.table.keys() - {"step", "map"}:
        key = min(unknown)
        advice = "Put it above the first [[change]]." if key in _KEYS else "Use step and map."
        raise section.fault(key, f"a change has no such key. {advice}")
    step, maze = section.whole("step", 1, 10**15), _map(file, section, how).maze
    assert maze is not None
    change = Change(step, maze)
    try:
        return replace(world, changes=(*world.changes, change))
    except ChangeError as error:
        raise section.fault(error.key, error.problem) from None


def _words(file: Section, name: str) -> str:
    text = file.table.get(name, "")
    if not isinstance(text, str):
        raise file.fault(name, "this must be text, in quotes.")
    return printable(" ".join(text.split()))


def _push(file: Section) -> list[int]:
    push = file.table.get("push", [])
    if isinstance(push, list) and all(type(each) is int and abs(each) <= MAX_SIDE for each in push):
        return push
    raise file.fault(
        "push", f"give a whole number up to {MAX_SIDE} for each column, such as [0, 1, 2, 0]."
    )


def _map(file: Section, section: Section, how: Reading) -> World:
    if "map" not in section:
        raise section.refusal('there is no map. Add map = """, its rows, and a closing """.')
    rows = section.table["map"]
    rows = [rows] if isinstance(rows, str) else rows
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
        raise section.fault("map", 'this must be rows of text, between """ marks.')
    try:
        lines = _located(numbered("\n".join(rows).replace("\xa0", " ")), section.lines_from("map"))
        return read_maze(Grid(lines=lines), how)
    except TileError as error:
        raise _at_tile(
            file, error.symbol, error, f"in {section.place}" if section.place else ""
        ) from None
    except Fault as fault:
        raise Fault(f"{section.place}{fault}", fault.line, fault.column) from None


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
