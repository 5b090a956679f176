"""The parts that every experiment's file has: variants, measures and claims."""

from dataclasses import replace
from pathlib import Path

from engine import learners
from engine.exact.dynamic_programming import optimum
from engine.experiments import measures
from engine.experiments.claims import COMPARISONS, TRENDS, Claim
from engine.experiments.measures import MEASURES, Measure
from engine.experiments.variant import Variant
from engine.loading import load_world
from engine.options import checked
from engine.settings import Options, Settings
from engine.support.wording import quoted
from engine.worlds.built_in import BUILT_IN_WORLDS
from engine.worlds.formats.maze_file import pasted, read_maze
from engine.worlds.formats.reading import Reading
from engine.worlds.formats.source import Fault
from engine.worlds.formats.toml import Section
from engine.worlds.world import World, is_gym

WORLD_KEYS = "world", "map"
_NO_CODE = f"this file never loads code. Use one of {', '.join(learners.BUILT_IN)}."
_NUMBERS = [name for name, each in MEASURES.items() if each.kind != "word"]


def read_measure(section: Section, name: str) -> Measure:
    if " " in name and (found := measures.named(name)):
        return found
    if " " in name and name.split()[0] in measures.CURVES:
        raise section.refusal(
            f"{quoted(name, 50)} is no part of a curve. "
            'Write it as "goals at step 1000", "steps over episodes 2 to 50" '
            'or "reward over all episodes".',
            "measure",
        )
    return MEASURES[section.among("measure", name, _NUMBERS)]


def read_variants(
    part: Section, folder: Path, most: int, longest_label: int
) -> tuple[Variant, ...]:
    shared = read_settings(part, part.get("settings", dict, {}))
    variants: dict[str, Variant] = {}
    for section in part.sections("variant", 1, most):
        if (length := len(section.line("label"))) > longest_label:
            raise section.refusal(
                f"label has {length} characters. Use at most {longest_label}.", "label"
            )
        variant = read_variant(section, part, folder, shared)
        if variants.setdefault(variant.label, variant) is not variant:
            raise section.refusal(f"there is already a variant called {variant.label!r}.", "label")
    return tuple(variants.values())


def read_variant(section: Section, part: Section, folder: Path, shared: Options) -> Variant:
    own = {key: value for key, value in section.table.items() if key not in ("label", *WORLD_KEYS)}
    settings = {**shared, **(given := read_settings(section, own))}
    if "alpha" in given and "sample_average" not in given:
        settings.pop("sample_average", None)
    moves = settings.get("moves")
    world = read_its_world(section, folder, moves) or read_its_world(part, folder, moves)
    variant = Variant(section.line("label"), world, settings)
    with section.blamed():
        learners.built_in_name(settings.get("algo", Settings.algo), _NO_CODE)
        task = variant.task()
        if task.settings.gamma == 1:
            optimum(task.mdp, 1.0)  # refuses rewards that add up without bound
    return variant


def read_settings(section: Section, options: Options) -> Options:
    for name, value in options.items():
        if isinstance(value, list | dict):
            raise section.refusal(f"{name!r:.40} must be one value, not a list or a table.", name)
    with section.blamed():
        return checked(options)


def read_its_world(section: Section, folder: Path, moves: str | None) -> World | None:
    if all(key in section for key in WORLD_KEYS):
        raise section.refusal("it has both a world and a map. Keep one.", "map")
    if "map" in section:
        return _drawn_world(section, moves)
    return _named_world(section, folder, moves) if "world" in section else None


def _drawn_world(section: Section, moves: str | None) -> World:
    how = Reading(rules=Settings(moves=moves or Settings.moves), takes_flags=False)
    try:
        return replace(read_maze(pasted(section.get("map", str)), how), note="")
    except Fault as fault:
        raise section.refusal(str(fault.within("map")), "map") from None


def _named_world(section: Section, folder: Path, moves: str | None) -> World:
    name = section.line("world")
    if is_gym(name):
        raise section.refusal("world: this file never loads code, and gym: would.", "world")
    with section.blamed():
        source = name if name.lower() in BUILT_IN_WORLDS else folder / name
        return load_world(source, moves=moves)


def read_claim(claim: Section, labels: tuple[str, ...]) -> Claim:
    claim.allow("measure", "of", "trend", *COMPARISONS, "within")
    relations = [key for key in ("trend", *COMPARISONS) if key in claim]
    if len(relations) != 1:
        raise claim.refusal(f"give exactly one of {', '.join(COMPARISONS)} or trend.")
    measure = read_measure(claim, claim.line("measure"))
    subjects = read_subjects(claim, labels)
    within = abs(claim.number("within")) if "within" in claim else 0.0
    (relation,) = relations
    if relation == "trend":
        if len(subjects) < 2:
            raise claim.refusal("a trend needs two or more variants.", "trend")
        trend = claim.among("trend", claim.line("trend"), TRENDS)
        return Claim(measure, subjects, trend, None, within)
    named = isinstance(claim.table[relation], str)
    target = read_measure(claim, claim.line(relation)) if named else claim.number(relation)
    return Claim(measure, subjects, relation, target, within)


def read_subjects(claim: Section, labels: tuple[str, ...]) -> tuple[str, ...]:
    """The variants that a claim is about: one, several, or by default all."""
    if "of" not in claim:
        return labels
    named = (claim.line("of"),) if isinstance(claim.table["of"], str) else claim.texts("of", 1, 100)
    return tuple(claim.among("variant", label, labels) for label in named)
