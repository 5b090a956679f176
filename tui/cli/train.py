"""`qmaze train`"""

import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.diagnosis import Finding, diagnose
from engine.history import RECENT
from engine.metrics import Assessment, Progress, Truth
from engine.run import ENDLESS, Run
from engine.wording import count, number
from tui import scenes, verdicts
from tui.cli import options, printing, records
from tui.cli.output import Output, check_file, check_folder, strict_json, writing
from tui.cli.progress import ProgressBar
from tui.slices import Slicer


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s [options]"
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
    parser.add_argument("--plot", action="store_true", help="Write two PNG figures.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="Where figures go. [.]")
    parser.add_argument("--save", type=Path, metavar="FILE", help="Save the run.")
    parser.add_argument("--resume", type=Path, metavar="FILE", help="Go on with a saved run.")
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    learning, *rivals = (
        options.resumed(args, args.resume, out)[0] if args.resume else [options.new_run(args)]
    )
    timeline = None
    if args.plot:
        from engine.timeline import Timeline
        from tui import figures

        figures.require_matplotlib()
        timeline = Timeline()
    if args.plot or args.out:
        check_folder("--out", args.out or Path())
    if args.save:
        check_file("--save", args.save)
    # Only with γ = 1 can the value be unbounded, and that is better said before training.
    truth = Truth(learning.task) if learning.settings.gamma == 1 else None

    budget, slicer = learning.settings.episodes, Slicer(0.03)
    with _patient_interrupt() as interrupts, ProgressBar(out, "episode", budget) as bar:
        while learning.episodes < budget and not interrupts:
            most = max(1, timeline.due(learning) - learning.steps) if timeline else ENDLESS
            slicer.run(lambda steps: learning.advance(steps, budget), most)
            if timeline:
                timeline.follow(learning)
            bar.update(learning.episodes + learning.length / learning.settings.max_steps)
    if interrupts:
        out.complain(f"Interrupted after {count(learning.episodes, 'episode')}. So far:")

    try:
        if args.save:
            from engine.snapshot import snapshot
            from engine.storage import write

            with writing("--save", args.save):
                write([[snapshot(each) for each in (learning, *rivals)]], args.save)
            out.complain(f"Saved {args.save}")
        truth = truth or Truth(learning.task)
        if timeline:
            with writing("--out", args.out or Path()):
                paths = figures.write_run(learning, timeline.moments, truth, args.out or Path())
            out.complain(f"Wrote {' and '.join(map(str, paths))}")
    finally:  # a full disk must not cost the result as well
        assessment = Assessment(Progress.of(learning), truth or Truth(learning.task))
        findings = diagnose(assessment)
        if args.json:
            print(strict_json(records.training(learning, assessment, findings)))
        else:
            _report(out, learning, assessment, findings)
    return 130 if interrupts else 0


@contextmanager
def _patient_interrupt() -> Iterator[list[int]]:
    """The first Ctrl+C is only noted, so that the run stops between steps. A second is obeyed."""
    interrupts: list[int] = []

    def note(number: int, _: object) -> None:
        interrupts.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    previous = signal.signal(signal.SIGINT, note)
    try:
        yield interrupts
    finally:
        signal.signal(signal.SIGINT, previous)


def _report(out: Output, learning: Run, assessment: Assessment, findings: list[Finding]) -> None:
    task, progress, truth = learning.task, assessment.progress, assessment.truth
    printing.print_world(out, task, learning.algorithm.title)
    falling = ["alpha_final"] * (task.settings.alpha_final != task.settings.alpha)
    out.say(verdicts.described(task, "alpha", *falling, "gamma", "episodes", "max_steps"))
    scene = scenes.learned("value", progress, truth, scenes.exact_scale(truth))
    printing.print_arrows(out, task, scene)
    out.say(verdicts.verdict(assessment))
    out.say()

    trained = f"{count(learning.episodes, 'episode')}, {count(learning.steps, 'step')}"
    out.fact("trained", trained + f", {count(learning.falls, 'fall')}" * bool(learning.falls))
    if learning.episodes:
        mean = {
            name: learning.history.recent(name).mean() for name in ("success", "reward", "steps")
        }
        out.fact(
            "success",
            f"{mean['success']:.0%} of the last {min(RECENT, learning.episodes)} episodes, "
            f"{learning.goals / learning.episodes:.0%} of all",
        )
        out.fact("lately", f"reward {number(mean['reward'])} in {number(mean['steps'])} steps")
    if task.maze and task.mdp.shortest:
        out.fact("shortest route", count(task.mdp.shortest, "move"))
    out.fact(
        "greedy value", f"{number(assessment.value, 5)}; best {number(truth.optimum.value, 5)}"
    )
    if learning.algorithm.on_policy:
        best = truth.best_exploring(assessment.floor)
        out.fact("exploring", f"{number(assessment.exploring_value)}; best ε-greedy {number(best)}")
    out.fact(
        "arrows right",
        f"{assessment.on_route.right:.0%} on the route, {assessment.overall.right:.0%} overall"
        + " (cells it avoids stop learning)" * (assessment.overall.right < 1),
    )
    for finding in findings:
        out.say(f"\n{finding.code}: {finding.message}")
