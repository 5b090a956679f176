"""What a figure is: an experiment, the panels that show it, and what is said of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from engine.errors import SettingError
from engine.experiments.claims import Claim
from engine.experiments.measures import Curve, Measure
from engine.experiments.variant import Variant
from engine.options import ONE_OVER_N, merged, steps_by_one_over_n, used_by
from engine.settings import Options
from engine.support.wording import dashed, setting_text
from engine.worlds.world import World

SCALE = "scale"  # may go across a figure as a setting does: each cell is made so many to a side


@dataclass(frozen=True)
class CurvePanel:
    title: str
    of: tuple[str, ...]  # variants, by label
    curve: Curve
    by: str
    exact: tuple[Measure | Curve, ...]
    up_to: float
    limits: tuple[float, float] | None


@dataclass(frozen=True)
class AcrossPanel:
    """One measure, for each value of the setting that goes across the figure."""

    title: str
    of: tuple[str, ...]
    measure: Measure
    exact: tuple[Measure, ...]
    limits: tuple[float, float] | None
    log: bool


@dataclass(frozen=True)
class ValuesPanel:
    """Exact values, which take no training."""

    title: str
    policy: str
    iterations: int | None
    about: Sequence[Sequence[float]]  # what its first rows are claimed to be
    within: float


Panel = CurvePanel | AcrossPanel | ValuesPanel


class Across(NamedTuple):
    name: str
    values: Sequence[Any]

    def label(self, variant: Variant, value: object) -> str:
        return f"{variant.label}, {dashed(self.name)} {setting_text(value)}"

    def variant(self, variant: Variant, value: Any) -> Variant:
        label, world = self.label(variant, value), variant.world
        if self.name != SCALE:
            return Variant(label, world, merged(variant.settings, {self.name: value}))
        if not (world and world.maze) or world.table or world.changes:
            raise SettingError("world", "only a map that never changes can be scaled.")
        return Variant(label, replace(world, maze=world.maze.magnified(value)), variant.settings)


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    source: str  # where the book has it
    see: str
    differs: str  # how the result differs from the book's words
    live: str  # what to do, once the app is open
    base: Variant  # the world and the settings that all its variants start from
    variants: tuple[Variant, ...]
    across: Across | None
    seeds: int
    points: int
    until: str
    panels: tuple[Panel, ...]
    measures: tuple[Measure, ...]
    claims: tuple[Claim, ...]
    changed: bool = False  # so its words and claims are about other settings

    @property
    def all_variants(self) -> list[Variant]:
        if (across := self.across) is None:
            return list(self.variants)
        return [across.variant(each, value) for each in self.variants for value in across.values]

    def what_if(self, options: Options, world: World | None = None) -> Figure:
        """These beat the file's. A variant whose label might then mislead is named anew."""
        asked = {**options, "alpha": ONE_OVER_N} if options.get("sample_average") else options
        if self.across and isinstance(asked.get(self.across.name), str):
            raise SettingError(self.across.name, "goes across this figure, so it must be a number.")

        def altered(old: Variant) -> Variant:
            new = Variant(old.label, world or old.world, merged(old.settings, options))
            telling = self._telling_apart(old)
            before = _described(old)
            after = _described(new)
            moved = world and any(each.world != old.world for each in self.variants)
            if moved or any(before.get(name) != after.get(name) for name in telling):
                told = [after[name] for name in telling if name in after]
                return replace(new, label=", ".join(told) or after["algo"])
            return new

        variants = {each.label: altered(each) for each in self.variants}
        across, panels = self.across, list(self.panels)
        if across and across.name in options:
            across = Across(across.name, [options[across.name]])
        figure = replace(
            self,
            base=altered(self.base),
            variants=tuple({each.label: each for each in variants.values()}.values()),
            across=across,
        )
        if not (world or options.keys() - {"seed"}):
            return figure
        for place, panel in enumerate(panels):
            if isinstance(panel, ValuesPanel):
                panels[place] = replace(panel, about=())
            else:
                of = tuple(dict.fromkeys(variants[label].label for label in panel.of))
                title = (
                    panel.curve.title if world and isinstance(panel, CurvePanel) else panel.title
                )
                panels[place] = replace(panel, title=title, of=of, limits=None)
        return replace(figure, panels=tuple(panels), claims=(), changed=True)

    def _telling_apart(self, variant: Variant) -> list[str]:
        """The settings in which it differs from the variants that it is drawn beside."""
        groups = (each.of for each in self.panels if not isinstance(each, ValuesPanel))
        beside = {label for group in groups if variant.label in group for label in group}
        others = [each.settings for each in self.variants if each.label in beside]
        names = dict.fromkeys(name for each in others for name in each)
        own = variant.settings
        return [name for name in names if any(each.get(name) != own.get(name) for each in others)]


def _described(variant: Variant) -> dict[str, str]:
    """Each setting that has any effect on it."""
    task = variant.task()
    values = {
        name: task.settings.options()[name] for name in used_by(task.algorithm, task.settings)
    }
    if steps_by_one_over_n(task.algorithm, task.settings):
        values["alpha"] = ONE_OVER_N
    return {name: f"{dashed(name)} {setting_text(x)}" for name, x in values.items()}
