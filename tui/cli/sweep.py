"""`qmaze sweep`"""

import csv
import io
import multiprocessing
import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.errors import QmazeError, SettingError
from engine.experiments.sweeps import MOST_RUNS, Sweep
from engine.settings import plain_name
from engine.support.files import replacing
from engine.worlds.world import World
from tui.cli import options, sweep_report
from tui.cli.destinations import check_file, check_folder, share_stdout, writing
from tui.cli.output import Aside, Output, strict_json
from tui.cli.progress import ProgressBar
from tui.cli.stopping import noting_signals
from tui.reports import figures
from tui.terminal.system import START_METHOD, stop_signals, usable_cores


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s NAME=V1,V2 ... [options]"
    parser.add_argument("axes", nargs="*", metavar="NAME=V1,V2", help="A setting, and its values.")
    parser.add_argument("--seeds", default="10", metavar="N", help="Runs of each. [10]")
    parser.add_argument("--jobs", metavar="N", help="Processes to use. [every core]")
    parser.add_argument("--json", action="store_true", help="Print every run as JSON.")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="Write a row for each run.")
    parser.add_argument("--plot", action="store_true", help="Write the curves as a PNG.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="Where the figure goes. [.]")
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    seeds = options.whole_number("seeds", args.seeds, MOST_RUNS)
    jobs = options.whole_number("jobs", args.jobs, 1024) if args.jobs else usable_cores()
    axes: dict[str, list[Any]] = _axes(args.axes)
    if "world" in axes and args.world is None:
        axes["world"], world = _worlds(axes["world"], args), None
    else:
        world = options.chosen_world(args)
    sweep = Sweep(axes, world, seeds, options.given(args))
    if args.plot:
        figures.require_matplotlib()
        check_folder("--out", args.out or Path())
    if args.csv:
        algos = {each.settings.algo for each in sweep.results}
        for place in sweep.worlds.values():
            check_file("--csv", args.csv, place, algos, run=False)
        share_stdout(out, "--csv", args.csv, json=args.json)

    with noting_signals() as stop:
        with stop.at_once(), ProgressBar(out, "run", sweep.total) as bar:
            while sweep.done < sweep.total:  # again with new workers, whenever one dies
                with suppress(BrokenExecutor), _workers(min(jobs, sweep.total)) as pool:
                    sweep.run(pool, ahead=16 * jobs, on_result=lambda: bar.update(sweep.done))
        if stop:
            out.complain(f"Interrupted after {sweep.done:,} of {sweep.total:,} runs. So far:")
        try:
            _write_files(args, out, sweep)
            stop.saved = True
        finally:
            sweep_report.complain_of_errors(out, sweep)
            with stop.terminal_may_be_gone(out):
                (_print_json if args.json else sweep_report.print_summary)(out, sweep)
    return stop.status or int(any(each.errors for each in sweep.results))


def _write_files(args: Namespace, out: Output, sweep: Sweep) -> None:
    if args.csv and sweep.done:  # with no run to show, an earlier file is worth more
        with writing("--csv", args.csv):
            _write_csv(sweep, args.csv)
        out.complain(f"Wrote {args.csv}")
    if args.plot and any(each.curves for each in sweep.results):
        with writing("--out", args.out or Path()):
            path = figures.write_sweep(sweep, args.out or Path())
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
    from engine.loading import is_reserved, load_world, parse_gym_args

    def load(name: str) -> World | None:
        if name == "maze" and not Path(name).exists():
            return None
        gym_args = parse_gym_args(args.gym_arg or ()) if name.lower().startswith("gym:") else None
        return load_world(name, None if is_reserved(name) else args.legend, gym_args, args.moves)

    return [load(name) for name in dict.fromkeys(names)]


@contextmanager
def _workers(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context(START_METHOD), initializer=_serve_parent
    )
    try:
        yield pool
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown()


def _serve_parent() -> None:
    """A worker leaves Ctrl+C and hang-ups to its parent, and never outlives it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    for number in stop_signals():
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    sys.stdout = Aside(Output(ascii=True))
    threading.Thread(target=follow, daemon=True).start()


def _print_json(out: Output, sweep: Sweep) -> None:
    """Run by run, so that a large sweep is never all in memory as text."""
    out.write('{"runs": [', end="")
    for number, record in enumerate(sweep.records()):
        out.write(f", {strict_json(record)}" if number else strict_json(record), end="")
    out.write(f'], "summary": {strict_json(sweep.summary)}}}')


def _write_csv(sweep: Sweep, path: Path) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text)
        writer.writerow(sweep.columns)
        writer.writerows([_inert(run[name]) for name in sweep.columns] for run in sweep.records())
        text.detach()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
