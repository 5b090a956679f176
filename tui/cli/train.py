"""`qmaze train`"""

from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path

from engine.analysis.assessment import Assessment
from engine.analysis.diagnosis import Finding, diagnose
from engine.analysis.progress import Progress, lately
from engine.analysis.truth import Truth
from engine.errors import LearnerError, SettingError
from engine.learners.exploration import EpsilonGreedy
from engine.mdp.policies import best_of
from engine.options import SETTINGS, averages, no_effect, steps_by_one_over_n, used_by
from engine.settings import Settings
from engine.support.progress import ProgressBar
from engine.support.slices import Slicer
from engine.support.wording import count, number
from engine.training.run import Run
from engine.training.schedule import ENDLESS
from tui.cli import options, printing, records
from tui.cli.checkpoints import Checkpoints
from tui.cli.destinations import (
    WriteError,
    add_figure_arguments,
    check_figures,
    check_file,
    plots,
    share_stdout,
    writing,
)
from tui.cli.output import Output, strict_json
from tui.cli.resuming import resumed
from tui.cli.stopping import Stop, noting_signals
from tui.reports import scenes, verdicts
lazy from engine.saving.snapshot import snapshot
lazy from engine.saving.storage import Group, shortfall, write
lazy from engine.saving.timeline import Timeline
lazy from tui.reports import figures
lazy from tui.state.stuck import StuckGuard


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s [options]"
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
    add_figure_arguments(parser, "two figures")
    parser.add_argument("--save", type=Path, metavar="FILE", help="Save the run.")
    parser.add_argument("--resume", type=Path, metavar="FILE", help="Go on with a saved run.")
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    runs, earlier = _resumed(args, out) if args.resume else ([options.new_run(args)], [])
    learning, timeline, drawn = runs[0], None, []
    if not learning.algorithm.own:  # which may read any setting
        used = used_by(learning.algorithm, learning.settings)
        for name in (each for each in options.given(args) if each not in used):
            if not averages(name, getattr(args, name)):
                out.complain(no_effect(name))
    if plots(args):
        timeline, drawn = Timeline(), figures.files_of(learning, args.out)
        check_figures(drawn, learning.task.world, args.save, "save")
    if args.save:
        check_file("--save", args.save, learning.task.world, (x.settings.algo for x in runs))
        share_stdout(out, "--save", args.save, json=args.json)
        _check_fit_to_save(learning)
    # Only with γ = 1 can the value be unbounded, and that is better said before training.
    stages = range(len(learning.task.world.changes) + 1) if learning.settings.gamma == 1 else ()
    known = {stage: Truth(learning.task.at_stage(stage)) for stage in stages}

    def save(path: Path) -> None:
        write(_groups(runs, earlier), path)

    checkpoints = Checkpoints(args.save, args.resume, save) if args.save else None
    with noting_signals() as stop:
        try:
            _train(out, learning, timeline, stop, checkpoints)
        except LearnerError:
            if checkpoints and learning.episodes:
                _save(out, runs, earlier, checkpoints.place())
            raise
        if stop:
            out.complain(f"Interrupted after {count(learning.episodes, 'episode')}. So far:")
        truth = cache(lambda: known.get(learning.task.stage) or Truth(learning.task))
        try:
            if args.save:
                _save(out, runs, earlier, args.save)
            if checkpoints:
                checkpoints.tidy()
            stop.saved = True
            if timeline:
                with writing("--out", args.out or Path()):
                    paths = figures.write_run(learning, timeline.moments, truth(), args.out)
                out.complain(f"Wrote {' and '.join(map(str, paths))}")
        finally:  # a full disk must not cost the result as well
            assessment = Assessment(Progress.of(learning), truth())
            findings = diagnose(assessment)
            with stop.terminal_may_be_gone(out):
                if args.json:
                    out.write(strict_json(records.training(learning, assessment, findings)))
                else:
                    _report(out, learning, assessment, findings)
    return stop.status


def _resumed(args: Namespace, out: Output) -> tuple[list[Run], list[Group]]:
    runs, earlier, changed = resumed(args, args.resume, out)
    if (run := runs[0]).finished:
        by_steps = run.steps >= run.schedule.steps
        done, noun, flag = (
            (run.steps, "step", "total-steps")
            if by_steps
            else (run.episodes, "episode", "episodes")
        )
        spent = f"{args.resume} has had its {count(done, noun)}"
        more = f"To train on, give a new total, such as --{flag} {2 * done}."
        if unused := [
            name for name in changed if name not in options.LENGTHS and name in options.given(args)
        ]:
            raise SettingError(unused[0], f"{spent}, so this would change nothing.\n{more}")
        out.complain(f"{spent}, so none is added. {more}")
    return runs, earlier


def _train(
    out: Output,
    learning: Run,
    timeline: Timeline | None,
    stop: Stop,
    checkpoints: Checkpoints | None,
) -> None:
    rules, slicer = learning.settings, Slicer(0.03)
    noun, total = ("step", rules.total_steps) if rules.total_steps else ("episode", rules.episodes)
    assert total
    with _way_out(learning, stop), ProgressBar(out.progress, noun, total) as bar:
        while not (learning.finished or stop):
            most = max(1, timeline.due(learning) - learning.steps) if timeline else ENDLESS
            slicer.run(learning.train_for, most)
            if timeline:
                timeline.follow(learning)
            if checkpoints:
                checkpoints.keep_if_due(out)
            under_way = 0 if rules.total_steps else learning.episode.length / rules.max_steps
            bar.update(min(total, learning.progress * total + under_way))


def _way_out(learning: Run, stop: Stop) -> AbstractContextManager[object]:
    """A user's learner may take as long as it likes over a step, until it is asked to stop."""
    if not learning.algorithm.own:
        return nullcontext()

    return StuckGuard([learning.algorithm], when=lambda: bool(stop))


def _check_fit_to_save(learning: Run) -> None:
    if (
        learning.algorithm.own
        and not learning.steps
        and (problem := shortfall([[snapshot(learning)]]))
    ):
        raise SettingError("save", problem)


def _groups(runs: list[Run], earlier: list[Group]) -> list[Group]:
    """With the rivals, and all else that the file it was resumed from held."""
    return [[snapshot(each) for each in runs], *earlier]


def _save(out: Output, runs: list[Run], earlier: list[Group], path: Path) -> None:
    groups = _groups(runs, earlier)
    with writing("--save", path):
        write(groups, path)
    if problem := shortfall(groups):
        raise WriteError(f"--save: {problem} All else is in {path}.")
    out.complain(f"Saved {path}")


def _report(out: Output, learning: Run, assessment: Assessment, findings: list[Finding]) -> None:
    task, progress, truth = learning.task, assessment.progress, assessment.truth
    printing.print_world(out, task, learning.algorithm.title)
    falling = ["alpha_final"] if task.settings.alpha_final != task.settings.alpha else []
    lengths = [name for name in ("episodes", "total_steps") if getattr(task.settings, name)]
    rest = verdicts.described(task, "gamma", *lengths, "max_steps")
    by_count = steps_by_one_over_n(task.algorithm, task.settings)
    alpha = "α 1/n" if by_count else verdicts.described(task, "alpha", *falling)
    out.say(f"{alpha}  {rest}")
    special = [name for name in task.algorithm.parameters if name not in SETTINGS]
    if task.settings.explore != Settings.explore:
        special += ["explore", *learning.learner.exploration_rule.uses]
    if special:
        out.say(verdicts.described(task, *special))
    scene = scenes.learned("value", progress, truth, scenes.exact_scale(truth))
    printing.print_arrows(out, task, scene)
    if task.world.names:
        printing.print_states(out, task, progress.values, best_of(progress.q), truth.optimum)
    out.say(verdicts.verdict(assessment))
    out.say()

    trained = f"{count(learning.episodes, 'episode')}, {count(learning.steps, 'step')}"
    if learning.falls:
        trained += f", {count(learning.falls, 'fall')}"
    out.fact("trained", trained)
    if recent := len(lately(learning, "success")):
        mean = {name: lately(learning, name).mean() for name in ("success", "reward", "steps")}
        since = ", since the change" if recent < len(learning.history.recent("success")) else ""
        if task.mdp.has_goal:
            out.fact(
                "success",
                f"{mean['success']:.0%} of the last {count(recent, 'episode')}{since}, "
                f"{learning.goals / learning.episodes:.0%} of all",
            )
        out.fact("lately", f"reward {number(mean['reward'])} in {number(mean['steps'])} steps")
    if task.maze and task.mdp.shortest:
        out.fact("shortest route", count(task.mdp.shortest, "move"))
    if task.mdp.actions > 1:
        _report_policy(out, assessment)
    for finding in findings:
        out.say(f"\n{finding.code}: {finding.message}")


def _report_policy(out: Output, assessment: Assessment) -> None:
    progress, truth, task = assessment.progress, assessment.truth, assessment.progress.task
    out.fact(
        "greedy value", f"{number(assessment.value, 5)}; best {number(truth.optimum.value, 5)}"
    )
    if assessment.exploring:
        own, best = map(number, assessment.exploring)
        among = " ε-greedy" if progress.exploration is EpsilonGreedy else ""
        out.fact("exploring", f"{own}; best{among} {best}")
    if task.next_change:
        out.fact("next map", f"was due after step {task.next_change:,}, so it never came")
    out.fact(
        "arrows right",
        f"{assessment.on_route.right:.0%} on the route, {assessment.overall.right:.0%} overall"
        + (" (cells it avoids stop learning)" if assessment.overall.right < 1 else ""),
    )
