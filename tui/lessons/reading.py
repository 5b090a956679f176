"""From a TOML file to a lesson. All that can be wrong with it is found now, and not in class."""

from pathlib import Path

import engine
from engine import World, learners
from engine.experiments.claims import COMPARISONS, TRENDS, Claim
from engine.experiments.experiment import Variant
from engine.experiments.measures import MEASURES, Measure
from engine.loading import BUILT_IN_WORLDS
from engine.options import checked
from engine.settings import Options, Settings
from engine.worlds.formats.maze_file import Reading, numbered, read_maze
from engine.worlds.formats.source import Fault, read_text
from engine.worlds.formats.toml import Section
from tui.lessons.lesson import Lesson, Part
from tui.reports.scenes import VIEWS

MAX_LABEL = 16
_NUMBERS = [name for name, each in MEASURES.items() if each.kind != "word"]
_STAGE = ("world", "map")


def read(path: Path, name: str) -> Lesson:
    try:
        return _lesson(Section.of(read_text(path)), path.parent, name)
    except Fault as fault:
        raise fault.within(str(path)) from None


def _lesson(file: Section, folder: Path, name: str) -> Lesson:
    file.allow("title", "summary", "part")
    title, summary = file.line("title"), file.line("summary", "")
    parts = tuple(_part(each, folder) for each in file.sections("part", 1, 20))
    return Lesson(name, title, summary, parts)


def _part(part: Section, folder: Path) -> Part:
    part.allow(
        "text",
        "question",
        "choices",
        "answer",
        "explanation",
        "view",
        "seeds",
        *_STAGE,
        "settings",
        "measures",
        "variant",
        "claim",
    )
    choices, variants = part.texts("choices", 2, 6), _variants(part, folder)
    labels = tuple(variant.label for variant in variants)
    return Part(
        text=part.prose("text"),
        question=part.line("question"),
        choices=choices,
        answer=part.whole("answer", 1, len(choices)) - 1,
        explanation=part.prose("explanation"),
        view=part.among("view", part.line("view", "value"), VIEWS),
        variants=variants,
        seeds=part.whole("seeds", 1, 1000, default=20),
        measures=tuple(_measure(part, name) for name in part.texts("measures", 1, 5)),
        claims=tuple(_claim(each, labels) for each in part.sections("claim", 0, 100)),
    )


def _measure(section: Section, name: str) -> Measure:
    return MEASURES[section.among("measure", name, _NUMBERS)]


def _variants(part: Section, folder: Path) -> tuple[Variant, ...]:
    shared = _settings(part, part.get("settings", dict, {}))
    variants: dict[str, Variant] = {}
    for section in part.sections("variant", 1, 4):
        variant = _variant(section, part, folder, shared)
        if variants.setdefault(variant.label, variant) is not variant:
            raise section.refusal(f"there is already a variant called {variant.label!r}.")
    return tuple(variants.values())


def _variant(section: Section, part: Section, folder: Path, shared: Options) -> Variant:
    label = section.line("label")
    if len(label) > MAX_LABEL:
        raise section.refusal(f"label has {len(label)} characters. Use at most {MAX_LABEL}.")
    own = {key: value for key, value in section.table.items() if key not in ("label", *_STAGE)}
    settings = {**shared, **_settings(section, own)}
    moves = settings.get("moves")
    world = _world(section, folder, moves) or _world(part, folder, moves)
    variant = Variant(label, world, settings)
    if ":" in variant.settings.get("algo", ""):
        known = ", ".join(learners.BUILT_IN)
        raise section.refusal(f"algo: a lesson file never loads code. Use one of {known}.")
    with section.blamed():
        task = variant.task()
        if task.settings.gamma == 1:
            engine.optimum(task.mdp, 1.0)  # refuses rewards that add up without bound
    return variant


def _settings(section: Section, options: Options) -> Options:
    for name, value in options.items():
        if isinstance(value, list | dict):
            raise section.refusal(f"{name!r:.40} must be one value, not a list or a table.")
    with section.blamed():
        return checked(options)


def _world(section: Section, folder: Path, moves: str | None) -> World | None:
    if all(key in section for key in _STAGE):
        raise section.refusal("it has both a world and a map. Keep one.")
    if "map" in section:
        return _drawn_world(section, moves)
    return _named_world(section, folder, moves) if "world" in section else None


def _drawn_world(section: Section, moves: str | None) -> World:
    how = Reading(rules=Settings(moves=moves or Settings.moves))
    try:
        maze, _ = read_maze(numbered(section.get("map", str)), how)
    except Fault as fault:
        raise section.refusal(str(fault.within("map"))) from None
    return World(maze)


def _named_world(section: Section, folder: Path, moves: str | None) -> World:
    name = section.line("world")
    if name.lower().startswith("gym:"):
        raise section.refusal("world: a lesson file never loads code, and gym: would.")
    with section.blamed():
        source = name if name.lower() in BUILT_IN_WORLDS else folder / name
        return engine.load_world(source, moves=moves)


def _claim(claim: Section, labels: tuple[str, ...]) -> Claim:
    claim.allow("measure", "of", "trend", *COMPARISONS, "within")
    relations = [key for key in ("trend", *COMPARISONS) if key in claim]
    if len(relations) != 1:
        raise claim.refusal(f"give exactly one of {', '.join(COMPARISONS)} or trend.")
    measure, subjects = _measure(claim, claim.line("measure")), _subjects(claim, labels)
    within = abs(claim.number("within")) if "within" in claim else 0.0
    (relation,) = relations
    if relation == "trend":
        if len(subjects) < 2:
            raise claim.refusal("a trend needs two or more variants.")
        trend = claim.among("trend", claim.line("trend"), TRENDS)
        return Claim(measure, subjects, trend, None, within)
    named = isinstance(claim.table[relation], str)
    target = _measure(claim, claim.line(relation)) if named else claim.number(relation)
    return Claim(measure, subjects, relation, target, within)


def _subjects(claim: Section, labels: tuple[str, ...]) -> tuple[str, ...]:
    """The variants that a claim is about: one, several, or by default all."""
    if "of" not in claim:
        return labels
    named = (claim.line("of"),) if isinstance(claim.table["of"], str) else claim.texts("of", 1, 4)
    return tuple(claim.among("variant", label, labels) for label in named)
