"""From a TOML file to a level. Reading one never runs code."""

import re
from dataclasses import replace
from pathlib import Path

from engine import learners
from engine.errors import QmazeError
from engine.experiments.reading import read_claim, read_settings, read_variant
from engine.experiments.variant import Variant
from engine.game.answer import NAMED_TILES, Answer, tile_name
from engine.game.level import LEARNER, YOU, Goal, Knob, Level, Note, Source
from engine.game.rules import read_answer
from engine.options import SETTINGS
from engine.settings import MAZE, RULES, Options, Settings, find
from engine.training.task import Task
from engine.worlds.formats.reading import Reading
from engine.worlds.formats.source import Fault
from engine.worlds.formats.toml import Section
from engine.worlds.formats.world_file import read_layout
from engine.worlds.tiles import KEYS

_WORDS = "title", "kind", "brief", "hints", "idea", "moral", "book", "note"
_WORLD = "world", "map", "tiles", "push", "change", "states", "start", "settings"
_JUDGING = "goal", "better", "solution", "par", "patience"
_TOUCHES = {  # what each kind must have one of, and what else it may have
    "tune": (["knobs"], []),
    "pay": (["knobs", "paint"], []),
    "build": (["paint"], ["knobs"]),
    "show": (["walk"], ["knobs"]),
    "fog": (["walk"], []),
    "rule": (["starter"], []),
}
_MOST_KNOBS, _MOST_VALUES, _MOST_STATES = 6, 20, 10_000
_FOLLOWERS = {"alpha": "alpha_final", "epsilon": "epsilon_min", "temperature": "temperature_min"}
# Measures that come out of the rewards and γ, which a player who sets those could simply buy.
_DISCOUNTED = "value|return|bias|error|mistakes|solved|right-arrows|closed|positive"
_NO_CODE = "a level never loads code this way. Make it a rule level."


def read(source: Source) -> Level:
    try:
        return _level(Section.of(source.text), source)
    except Fault as fault:
        raise fault.within(source.name) from None


def _level(file: Section, source: Source) -> Level:
    kind, folder = file.among("kind", file.line("kind"), _TOUCHES), Path(source.folder)
    needed, optional = _TOUCHES[kind]
    for key in ("knobs", "paint", "walk", "starter"):
        if key in file and key not in (*needed, *optional):
            raise file.fault(key, f"a {kind} level has none. It has {' or '.join(needed)}.")
    file.allow(*_WORDS, *_WORLD, *_JUDGING, *needed, *optional)
    if not any(file.table.get(key) for key in needed):
        raise file.fault("kind", f"a {kind} level needs {' or '.join(needed)}.")
    walk = file.whole("walk", 1, 1000) if "walk" in file else 0
    task = _start(file, folder, {"total_steps": walk, "episodes": 10**9} if kind == "fog" else {})
    knobs, paint = _knobs(file, task), _paint(file, task)
    if walk and not (task.maze and task.mdp.actions == 4 and _is_certain(task)):
        raise file.fault(
            "walk", "this needs a map with four moves, no chance and no random starts."
        )
    level = Level(
        source=source,
        title=file.line("title"),
        kind=kind,
        brief=file.line("brief"),
        hints=file.texts("hints", 0, 6),
        idea=file.line("idea", ""),
        moral=file.line("moral", ""),
        book=file.line("book", ""),
        world=replace(task.world, generated=False),
        settings=_held_still(task, knobs),
        knobs=knobs,
        paint=paint,
        longest_walk=walk,
        starter=_starter(file, folder),
        patience=file.whole("patience", 1, 600, default=2),
        goal=_goal(file, "goal", kind),
        better=_goal(file, "better", kind) if "better" in file else None,
    )
    _refuse_what_can_be_bought(file, level)
    symbols = task.maze.legend if task.maze else {}
    for name in (each.measure.name for each in level.claims):
        if name.startswith("moves onto") and name[-1] not in symbols:
            raise file.fault("goal", f"{name}: this world has no such symbol.")
    return _with_answers(file, level, folder)


def _start(file: Section, folder: Path, forced: Options) -> Task:
    section = file.inner("settings")
    settings = {**read_settings(section, section.table), **forced}
    if "seed" in settings:
        raise section.fault("seed", "the judge picks the seeds. For a maze, use maze-seed.")
    own = "map" in file or "states" in file
    if own and "world" in file:
        raise file.fault("world", "it names a world, and has one of its own. Keep one.")
    if not own and (strays := file.table.keys() & {"tiles", "push", "change", "start"}):
        raise file.fault(min(strays), "this needs a map or states in the same file.")
    named = replace(file, table={key: file.table[key] for key in file.table.keys() & {"world"}})
    with section.blamed():
        learners.built_in_name(settings.get("algo", Settings.algo), _NO_CODE)
    if own:
        world = read_layout(file, settings.get("moves", Settings.moves), Reading(takes_flags=False))
        variant = Variant(LEARNER, world, settings)
    else:
        variant = read_variant(replace(section, table={"label": LEARNER}), named, folder, settings)
    with section.blamed():
        task = variant.task()
    if task.mdp.states > _MOST_STATES:
        raise file.refusal(
            f"its world has {task.mdp.states:,} states; the limit is {_MOST_STATES:,}."
        )
    return task


def _is_certain(task: Task) -> bool:
    return not (task.mdp.noisy or task.mdp.noise is not None or task.settings.random_starts)


def _held_still(task: Task, knobs: dict[str, Knob]) -> Options:
    """Or turning one knob would have qmaze fit the other settings anew."""
    loose = {_FOLLOWERS.get(each.setting.name) for each in knobs.values()} - task.given.keys()
    groups = (MAZE, RULES) if task.world.table else (MAZE,)
    values = task.settings.options().items()
    held = {k: v for k, v in values if v is not None and SETTINGS[k].group not in groups}
    return {"seed": 0, **{name: value for name, value in held.items() if name not in loose}}


def _knobs(file: Section, task: Task) -> dict[str, Knob]:
    section, knobs = file.inner("knobs"), {}
    if len(section.table) > _MOST_KNOBS:
        raise file.fault("knobs", f"there can be at most {_MOST_KNOBS}.")
    for key in section.table:
        with replace(section, place="knobs: ").blamed():
            knob = _knob(key, section.get(key, list), task)
        if not 2 <= len(knob.values) <= _MOST_VALUES:
            raise section.fault(key, f"give it 2 to {_MOST_VALUES} different values.")
        if knob.start not in knob.values:
            raise section.fault(
                key, f"it starts at {knob.start}, so that must be one of its values."
            )
        if not knob.tile and (knob.setting.group == MAZE or knob.name == "moves"):
            raise section.fault(key, "this would make another world, so it can be no knob.")
        knobs[knob.name] = knob
    return knobs


def _knob(key: str, values: list[object], task: Task) -> Knob:
    tiles = task.maze.tiles if task.maze else {}
    if key[1:] == "-pays" and key[0] in tiles:
        parsed = sorted({replace(KEYS["reward"], name=key).parse(each) for each in values})
        return Knob(key, KEYS["reward"], tuple(parsed), tiles[key[0]].pays(task.settings), key[0])
    setting = find(key, SETTINGS)
    parsed = list(dict.fromkeys(map(setting.parse, values)))
    if setting.name == "algo":
        parsed = [learners.built_in_name(str(each), _NO_CODE) for each in parsed]
    if setting.group == RULES and task.world.table:
        raise QmazeError(f"{key}: this world has its own rules.")
    ordered = parsed if isinstance(setting.default, str) else sorted(parsed)
    return Knob(setting.flag[2:], setting, tuple(ordered), task.settings.options()[setting.name])


def _paint(file: Section, task: Task) -> dict[str, int]:
    section, maze = file.inner("paint"), task.maze
    if section.table and (maze is None or task.world.changes):
        raise file.fault("paint", "this needs a map that does not change.")
    tiles = maze.tiles if maze else {}
    landings = {each.to for each in tiles.values()}
    placeable = (x for x in (*NAMED_TILES, *tiles) if x not in {*landings, "S", "."})
    symbols = {tile_name(each): each for each in placeable}
    return {
        symbols[section.among("tile", x, symbols)]: section.whole(x, 1, 50) for x in section.table
    }


def _starter(file: Section, folder: Path) -> Path | None:
    if "starter" not in file:
        return None
    path = folder / file.line("starter")
    if path.suffix != ".py" or not any(path == each for each in folder.glob("*.py")):
        raise file.fault("starter", "this must name a .py file that is beside the level.")
    return path


def _goal(file: Section, key: str, kind: str) -> Goal:
    section = file.inner(key)
    if key not in file:
        raise file.refusal('there is no goal. Add goal = { say = "…", claim = [{ measure = … }] }.')
    section.allow("say", "claim")
    labels = (LEARNER, YOU) if kind == "fog" else (LEARNER,)
    claims = tuple(read_claim(each, labels) for each in section.sections("claim", 1, 6))
    return Goal(section.line("say"), claims)


def _refuse_what_can_be_bought(file: Section, level: Level) -> None:
    tiles = level.world.maze.legend if level.world.maze else {}
    pays = any(x.tile or x.name.endswith("reward") for x in level.knobs.values())
    pays = pays or any(tiles[each].reward is not None for each in level.paint)
    if not (pays or "gamma" in level.knobs):
        return
    for measure in (each for claim in level.claims for each in claim.measures):
        if re.search(f"{_DISCOUNTED}|reward" if pays else _DISCOUNTED, measure.name):
            problem = f"the player sets the rewards or γ, so {measure.name} cannot judge them."
            raise file.fault("goal", f"{problem} Use route, success, falls or the like.")


def _with_answers(file: Section, level: Level, folder: Path) -> Level:
    def answer(section: Section, key: str) -> Answer:
        text = section.line(key, "")
        try:
            return read_answer(level, text.replace("file=", f"file={folder}/"))
        except QmazeError as error:
            raise section.fault(key, str(error)) from None

    notes = []
    for section in file.sections("note", 0, 20):
        section.allow("when", "say")
        notes.append(Note(answer(section, "when"), section.line("say")))
    solution = answer(file, "solution") if "solution" in file else None
    par = (
        file.whole("par", 0, 10**6) if "par" in file else level.cost(solution) if solution else None
    )
    return replace(level, notes=tuple(notes), solution=solution, par=par)
