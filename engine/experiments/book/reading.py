"""From a TOML file to a figure. All that can be wrong with it is found before anything runs."""

import math
from dataclasses import replace
from pathlib import Path

from engine.analysis.answers import MOST_SWEEPS, POLICIES
from engine.experiments.book.figure import (
    SCALE,
    Across,
    AcrossPanel,
    CurvePanel,
    Figure,
    Panel,
    ValuesPanel,
)
from engine.experiments.measures import CURVES, MEASURES
from engine.experiments.reading import (
    WORLD_KEYS,
    read_claim,
    read_measure,
    read_settings,
    read_subjects,
    read_variant,
    read_variants,
)
from engine.experiments.variant import Variant
from engine.options import SETTINGS
from engine.settings import Setting, find, plain_name
from engine.worlds.formats.source import Fault, read_text
from engine.worlds.formats.toml import Section

MOST_SEEDS = 100_000
_MOST_VARIANTS, _LONGEST_LABEL, _MOST_ACROSS = 12, 24, 30
_WORDS = "title", "source", "see", "differs", "live"
_RUNS = "settings", "variant", "across", "seeds", "points", "until"
_SCALE = Setting(SCALE, 1, "", "", low=1, high=20)


def read(path: Path, name: str) -> Figure:
    try:
        return _figure(Section.of(read_text(path)), path.parent, name)
    except Fault as fault:
        raise fault.within(str(path)) from None


def _figure(file: Section, folder: Path, name: str) -> Figure:
    file.allow(*_WORDS, *WORLD_KEYS, *_RUNS, "panel", "measures", "claim")
    shared = read_settings(file, file.get("settings", dict, {}))
    base = read_variant(Section({"label": "all"}, "settings: "), file, folder, shared)
    trains = "variant" in file
    variants = read_variants(file, folder, _MOST_VARIANTS, _LONGEST_LABEL) if trains else ()
    across, labels = _across(file), tuple(each.label for each in variants)
    shares = [name for name, each in MEASURES.items() if each.kind == "share" and not each.gauges]
    figure = Figure(
        name=name,
        title=file.line("title"),
        source=file.line("source", ""),
        see=file.line("see", ""),
        differs=file.line("differs", ""),
        live=file.line("live", ""),
        base=base,
        variants=variants,
        across=across,
        seeds=file.whole("seeds", 1, MOST_SEEDS, default=30),
        points=file.whole("points", 1, 1000, default=100),
        until=file.among("measure", file.line("until"), shares) if "until" in file else "",
        panels=tuple(_panel(each, labels, across) for each in file.sections("panel", 1, 9)),
        measures=tuple(read_measure(file, each) for each in file.texts("measures", 0, 6)),
        claims=(),
    )
    with replace(file, place="across: ").blamed():
        every = tuple(_checked(each).label for each in figure.all_variants)
    if "claim" in file and not trains:
        raise file.refusal("a claim is about variants, and there are none.", "claim")
    claims = tuple(read_claim(each, every) for each in file.sections("claim", 0, 100))
    return replace(figure, claims=claims)


def _checked(variant: Variant) -> Variant:
    variant.task()
    return variant


def _across(file: Section) -> Across | None:
    if "across" not in file:
        return None
    section = file.inner("across")
    if len(section.table) != 1:
        raise file.fault("across", "give one setting and its values: { alpha = [0.1, 0.5] }.")
    (key,) = section.table
    values = section.get(key, list)
    with section.blamed():
        setting = _SCALE if plain_name(key) == SCALE else find(key, SETTINGS)
        if isinstance(setting.default, bool | str) or not 0 < len(values) <= _MOST_ACROSS:
            raise file.fault("across", f"give a setting 1 to {_MOST_ACROSS} numbers.")
        return Across(setting.name, sorted({setting.parse(each) for each in values}))


def _panel(panel: Section, labels: tuple[str, ...], across: Across | None) -> Panel:
    if misplaced := panel.table.keys() & {*_WORDS[1:], *WORLD_KEYS, *_RUNS, "measures", "claim"}:
        raise panel.fault(min(misplaced), "this is the figure's. Put it above the first [[panel]].")
    kinds = [key for key in ("curve", "measure", "values") if key in panel]
    if len(kinds) != 1:
        raise panel.refusal("give exactly one of curve, measure or values.")
    if "values" in panel:
        return _values(panel)
    if not labels:
        raise panel.refusal("there is no variant to draw. Add variant = [{ label = … }].")
    if "curve" in panel and across:
        raise panel.refusal("with across, a panel shows a measure, not a curve.", "curve")
    if "measure" in panel and not across:
        raise panel.refusal("a measure needs a setting to go across: across = { alpha = […] }.")
    return _curve(panel, labels) if "curve" in panel else _measure(panel, labels)


def _curve(panel: Section, labels: tuple[str, ...]) -> CurvePanel:
    panel.allow("title", "of", "curve", "by", "exact", "up-to", "limits")
    curve = CURVES[panel.among("curve", panel.line("curve"), CURVES)]
    by = panel.among("by", panel.line("by", curve.units[0]), curve.units)
    lines = {
        name: each for name, each in CURVES.items() if by in each.units and name not in MEASURES
    }
    return CurvePanel(
        title=panel.line("title", curve.title),
        of=read_subjects(panel, labels),
        curve=curve,
        by=by,
        exact=tuple(lines.get(x) or read_measure(panel, x) for x in panel.texts("exact", 0, 3)),
        up_to=panel.whole("up-to", 1, 10**15) if "up-to" in panel else math.inf,
        limits=_limits(panel),
    )


def _measure(panel: Section, labels: tuple[str, ...]) -> AcrossPanel:
    panel.allow("title", "of", "measure", "exact", "limits", "log")
    measure, log = read_measure(panel, panel.line("measure")), panel.get("log", bool, False)
    if log and "limits" in panel and min(_limits(panel) or ()) <= 0:
        raise panel.fault("limits", "on a log scale, both must be above 0.")
    return AcrossPanel(
        title=panel.line("title", measure.name.capitalize()),
        of=read_subjects(panel, labels),
        measure=measure,
        exact=tuple(read_measure(panel, name) for name in panel.texts("exact", 0, 3)),
        limits=_limits(panel),
        log=log,
    )


def _values(panel: Section) -> ValuesPanel:
    panel.allow("title", "values", "iterations", "about", "within")
    return ValuesPanel(
        title=panel.line("title", ""),
        policy=panel.among("policy", panel.line("values"), POLICIES),
        iterations=panel.whole("iterations", 0, MOST_SWEEPS) if "iterations" in panel else None,
        about=[_numbers(panel, "about", row) for row in panel.get("about", list, [])],
        within=abs(panel.number("within")) if "within" in panel else 0.0,
    )


def _limits(panel: Section) -> tuple[float, float] | None:
    if "limits" not in panel:
        return None
    limits = _numbers(panel, "limits", panel.table["limits"])
    if len(limits) != 2 or limits[0] >= limits[1]:
        raise panel.fault("limits", "give the bottom and then the top, such as [-100, 0].")
    return limits[0], limits[1]


def _numbers(panel: Section, key: str, row: object) -> list[float]:
    if not isinstance(row, list):
        raise panel.fault(key, f"expected a [list] of numbers, not {row!r:.20}.")
    return [replace(panel, table={key: each}).number(key) for each in row]
