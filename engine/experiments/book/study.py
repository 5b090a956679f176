"""A figure being made: its experiment, and what there is to show of that so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.analysis.answers import answer
from engine.analysis.truth import Truth
from engine.errors import SettingError
from engine.experiments.attempt import Plan
from engine.experiments.book.figure import AcrossPanel, CurvePanel, Figure, ValuesPanel
from engine.experiments.charts import Chart, Drawing, Series, ValueGrid, level
from engine.experiments.claims import Verdict
from engine.experiments.experiment import Experiment, Runs
from engine.experiments.measures import Curve, Measure
from engine.experiments.sweeps import MOST_RUNS
from engine.support.wording import dashed
from engine.training.task import Task


class Study(Experiment):
    def __init__(self, figure: Figure, seeds: int | None = None) -> None:
        self.figure, variants, seeds = figure, figure.all_variants, seeds or figure.seeds
        if len(variants) * seeds > MOST_RUNS:
            problem = f"{len(variants)} variants of {seeds:,} seeds is past {MOST_RUNS:,} runs."
            raise SettingError("seeds", problem)
        measures, curves = list(figure.measures), []
        for panel in figure.panels:
            if isinstance(panel, AcrossPanel):
                measures += [panel.measure, *panel.exact]
            elif isinstance(panel, CurvePanel):
                lines = panel.curve, *panel.exact
                measures += [each for each in lines if isinstance(each, Measure)]
                curves += [(each.name, panel.by) for each in lines if isinstance(each, Curve)]
        plan = Plan(curves=[*dict.fromkeys(curves)], points=figure.points, until=figure.until)
        super().__init__(variants, range(seeds), measures, figure.claims, plan, in_batches=True)
        self._runs = {each.variant.label: each for each in self.results}
        self._numbers = {each.label: number for number, each in enumerate(figure.variants)}
        self._exact = {
            place: _exact_values(figure.base.task(), panel)
            for place, panel in enumerate(figure.panels)
            if isinstance(panel, ValuesPanel)
        }

    @property
    def seeds_done(self) -> int:
        return min((len(each) - len(each.errors) for each in self.results), default=0)

    def drawings(self) -> list[Drawing]:
        """One for each panel that has anything to show."""
        drawn: list[Drawing | None] = []
        for place, panel in enumerate(self.figure.panels):
            if isinstance(panel, ValuesPanel):
                drawn.append(self._exact[place])
            else:
                drawn.append(
                    self._curve(panel) if isinstance(panel, CurvePanel) else self._across(panel)
                )
        values = np.concatenate([[], *(x.colours_by for x in drawn if isinstance(x, ValueGrid))])
        return [
            replace(x, colours_by=values) if isinstance(x, ValueGrid) else x for x in drawn if x
        ]

    def verdicts(self) -> list[Verdict]:
        exact = (
            _agreement(self._exact[place], panel)
            for place, panel in enumerate(self.figure.panels)
            if isinstance(panel, ValuesPanel) and panel.about
        )
        return [*exact, *(super().verdicts() if self.seeds_done else ())]

    def _curve(self, panel: CurvePanel) -> Chart | None:
        def drawn(runs: Runs, curve: Curve) -> Series:
            return runs.series(curve.name, panel.by).up_to(panel.up_to)

        chosen = [self._runs[label] for label in panel.of]
        series = self._numbered([drawn(runs, panel.curve) for runs in chosen])
        if not series:
            return None
        tasks = {runs: runs.variant.task() for runs in chosen}
        problems = {(task.mdp, task.settings.gamma): runs for runs, task in tasks.items()}.values()
        namings = {tuple(_names(task)) for task in tasks.values() if panel.by == "state"}
        names = namings.pop() if len(namings) == 1 else ()
        chart = Chart(panel.title, panel.by, series, (), panel.curve.kind, panel.limits, names)
        if panel.by == "step":
            steps = {change.step for task in tasks.values() for change in task.world.changes}
            chart = replace(chart, marks=sorted(steps))
        for each in panel.exact:
            if isinstance(each, Curve):
                chart = chart.beside(*(replace(drawn(x, each), label=each.title) for x in problems))
            else:
                chart = chart.beside(*(level(_label(each), x.estimate(each).mean) for x in chosen))
        return chart

    def _across(self, panel: AcrossPanel) -> Chart | None:
        if not (series := self._numbered([*self._lines(panel, panel.measure)])):
            return None
        assert self.figure.across
        by, kind = dashed(self.figure.across.name), panel.measure.kind
        exact = (
            replace(x, label=_label(each)) for each in panel.exact for x in self._lines(panel, each)
        )
        log = panel.log and all((each.mean > 0).all() for each in series)
        return Chart(panel.title, by, series, (), kind, panel.limits, log=log).beside(*exact)

    def _lines(self, panel: AcrossPanel, measure: Measure) -> Iterator[Series]:
        across = self.figure.across
        assert across
        for variant in (each for each in self.figure.variants if each.label in panel.of):
            runs = [self._runs[across.label(variant, value)] for value in across.values]
            estimates = (each.estimate(measure) for each in runs)
            mean, reach = np.array([(each.mean, each.reach) for each in estimates]).T
            known = np.isfinite(mean)
            done = min((len(each) for each in runs if each), default=0)
            at = np.array(across.values, float)
            yield Series(
                variant.label, at[known], mean[known], np.nan_to_num(reach[known], posinf=0), done
            )

    def _numbered(self, series: Sequence[Series]) -> list[Series]:
        return [replace(x, number=self._numbers[x.label]) for x in series if len(x.at)]


def _label(measure: Measure) -> str:
    return measure.label or measure.name.replace("-", " ")


def _names(task: Task) -> list[str]:
    return [task.place(state) for state in np.flatnonzero(task.mdp.live).tolist()]


def _exact_values(task: Task, panel: ValuesPanel) -> Drawing | None:
    solution, title = answer(task, Truth(task), panel.policy, panel.iterations)
    if task.maze:
        return ValueGrid(panel.title or title, task, solution, solution.values[task.mdp.live])
    values = solution.values[task.mdp.live]
    known = np.flatnonzero(np.isfinite(values))
    series = Series("value", known.astype(float), values[known], np.zeros(len(known)), 1)
    return (
        Chart(panel.title or title, "state", [series], names=_names(task)) if len(known) else None
    )


def _agreement(drawing: Drawing | None, panel: ValuesPanel) -> Verdict:
    """Without a grid, the states that can be acted in count as one row."""
    if isinstance(drawing, ValueGrid):
        rows = drawing.solution.values.reshape(-1, drawing.task.settings.cols)
    else:
        rows = drawing.series[0].mean[None] if drawing else np.empty((0, 0))
    title = drawing.title if drawing else panel.title
    if len(panel.about) > len(rows) or any(len(row) != rows.shape[1] for row in panel.about):
        return Verdict(
            "{}: its values come in {} rows of {}.".format(title, *rows.shape), False, False
        )
    off = float(np.abs(rows[: len(panel.about)] - panel.about).max())
    sentence = (
        f"{title}: the values are up to {off:.2g} from those claimed (within = {panel.within:g})."
    )
    return Verdict(sentence, off <= panel.within + 1e-9, False)
