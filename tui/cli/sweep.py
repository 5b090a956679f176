"""`qmaze sweep`"""

from argparse import Namespace
from itertools import product
from pathlib import Path
from typing import Any

from engine.errors import QmazeError, SettingError
from engine.experiments.measures.curves import UNITS
from engine.experiments.sweeps import CURVE_COLUMNS, LEARNING_CURVES, MOST_RUNS, Sweep
from engine.settings import plain_name
from engine.worlds.world import World, is_gym
from tui.cli import destinations, options, sweep_report, tables, workers
from tui.cli.output import Output, strict_json
from tui.cli.stopping import noting_signals
from tui.reports import plotting, slides
lazy from engine.loading import is_reserved, load_world
lazy from engine.worlds.from_gym.arguments import parse_gym_args

_FIGURE = "qlearning_sweep.png"


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s NAME=V1,V2 ... [options]"
    parser.add_argument("axes", nargs="*", metavar="NAME=V1,V2", help="A setting, and its values.")
    parser.add_argument("--seeds", default="10", metavar="N", help="Runs of each. [10]")
    parser.add_argument("--jobs", metavar="N", help="Processes to use. [every core]")
    parser.add_argument("--json", action="store_true", help="Print every run as JSON.")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="Write a row for each run.")
    parser.add_argument("--curves", type=Path, metavar="FILE", help="Write the curves as CSV.")
    parser.add_argument(
        "--show", action="append", type=str.lower, choices=LEARNING_CURVES, help="A curve to draw."
    )
    parser.add_argument("--by", type=str.lower, choices=UNITS, help="What the curves run along.")
    destinations.add_figure_arguments(parser, "the curves")
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    seeds = options.whole_number("seeds", args.seeds, MOST_RUNS)
    jobs = workers.how_many(args)
    axes: dict[str, list[Any]] = _axes(args.axes)
    if "world" in axes and args.world is None:
        axes["world"], world = _worlds(axes["world"], args), None
    else:
        world = options.chosen_world(args)
    sweep = Sweep(axes, world, seeds, options.given(args))
    _check_files(args, out, sweep)
    unit = args.by or sweep.unit

    with noting_signals() as stop:
        workers.run(sweep, jobs, out, stop)
        try:
            _write_files(args, out, sweep, unit)
            stop.saved = True
        finally:
            raised = workers.complain_of_errors(out, sweep)
            with stop.terminal_may_be_gone(out):
                if args.json:
                    _print_json(out, sweep)
                else:
                    sweep_report.print_summary(out, sweep, args.show, unit)
    return stop.status or int(raised)


def _check_files(args: Namespace, out: Output, sweep: Sweep) -> None:
    algos = {each.settings.algo for each in sweep.results}
    destinations.refuse_the_same("curves", args.curves, args.csv, "--csv")
    tables_to = ("csv", args.csv), ("curves", args.curves)
    for place, (name, path) in product(sweep.worlds.values(), tables_to):
        if destinations.plots(args):
            destinations.check_figures([plotting.destination(args.out, _FIGURE)], place, path, name)
        if path:
            destinations.check_file(f"--{name}", path, place, algos, run=False)
            destinations.share_stdout(out, f"--{name}", path, json=args.json)


def _write_files(args: Namespace, out: Output, sweep: Sweep, unit: str) -> None:
    """With no run to show, an earlier file is worth more."""
    if args.csv and sweep.done:
        tables.write_csv(out, "--csv", args.csv, sweep.columns, sweep.records())
    if args.curves and any(sweep.curve_rows()):
        columns = [*sweep.axes, *CURVE_COLUMNS]
        tables.write_csv(out, "--curves", args.curves, columns, sweep.curve_rows())
    if not destinations.plots(args):
        return
    title, charts, caption = slides.of_a_sweep(sweep, args.show or LEARNING_CURVES, unit)
    if charts:
        path = plotting.destination(args.out, _FIGURE)
        with destinations.writing("--out", path):
            plotting.save(slides.slide(title, charts, caption), path)
        out.complain(f"Wrote {path}")


def _axes(words: list[str]) -> dict[str, list[str]]:
    axes: dict[str, list[str]] = {}
    for word in words:
        name, equals, values = word.partition("=")
        if not equals:
            raise QmazeError(f"{word}: expected NAME=V1,V2 with no spaces, such as gamma=0.5,0.9.")
        if (name := plain_name(name)) in axes:
            raise SettingError(name, "is swept twice. List all its values together.")
        axes[name] = [value.strip() for value in values.split(",") if value.strip()]
    return axes


def _worlds(names: list[str], args: Namespace) -> list[World | None]:
    """`maze` is the generated one. --legend is for the files, and --gym-arg for Gymnasium's."""

    def load(name: str) -> World | None:
        if name == "maze" and not Path(name).exists():
            return None
        gym_args = parse_gym_args(args.gym_arg or ()) if is_gym(name) else None
        told = {} if is_reserved(name) else options.of_a_file(args)
        return load_world(name, gym_args=gym_args, moves=args.moves, **told)

    return [load(name) for name in dict.fromkeys(names)]


def _print_json(out: Output, sweep: Sweep) -> None:
    out.write('{"runs": ', end="")
    tables.print_json_list(out, sweep.records())
    out.write(f', "summary": {strict_json(sweep.summary)}, "curves": ', end="")
    tables.print_json_list(out, sweep.curve_rows())
    out.write("}")
