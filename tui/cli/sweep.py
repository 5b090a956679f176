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

from engine.errors import QmazeError, SettingError
from engine.experiments.sweeps import COLUMNS, MOST_RUNS, Sweep
from engine.settings import find
from engine.support.files import replacing
from tui import figures
from tui.cli import options, sweep_report
from tui.cli.destinations import check_file, check_folder, share_stdout, writing
from tui.cli.output import Aside, Output, strict_json
from tui.cli.progress import ProgressBar
from tui.cli.stopping import noting_signals
from tui.system import START_METHOD, stop_signals, usable_cores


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
    sweep = Sweep(_axes(args.axes), options.chosen_world(args), seeds, options.given(args))
    if args.plot:
        figures.require_matplotlib()
        check_folder("--out", args.out or Path())
    if args.csv:
        check_file(
            "--csv", args.csv, sweep.world, (x.settings.algo for x in sweep.combinations), run=False
        )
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
    return stop.status or int(any(each.errors for each in sweep.combinations))


def _write_files(args: Namespace, out: Output, sweep: Sweep) -> None:
    if args.csv and sweep.done:  # with no run to show, an earlier file is worth more
        with writing("--csv", args.csv):
            _write_csv(sweep, args.csv)
        out.complain(f"Wrote {args.csv}")
    if args.plot and any(each.curves for each in sweep.combinations):
        with writing("--out", args.out or Path()):
            path = figures.write_sweep(sweep, sweep_report.labels(sweep), args.out or Path())
        out.complain(f"Wrote {path}")


def _axes(words: list[str]) -> dict[str, list[str]]:
    axes: dict[str, list[str]] = {}
    for word in words:
        name, equals, values = word.partition("=")
        if not equals:
            raise QmazeError(f"{word}: expected NAME=V1,V2 with no spaces, such as gamma=0.5,0.9.")
        if (name := find(name).name) in axes:
            raise SettingError(name, "is swept twice. List all its values together.")
        axes[name] = [value.strip() for value in values.split(",") if value.strip()]
    return axes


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
    for number, record in enumerate(run for each in sweep.combinations for run in each.runs):
        out.write(f", {strict_json(record)}" if number else strict_json(record), end="")
    out.write(f'], "summary": {strict_json(sweep.summary)}}}')


def _write_csv(sweep: Sweep, path: Path) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text)
        writer.writerow(COLUMNS)
        for each in sweep.combinations:
            writer.writerows([_inert(run[name]) for name in COLUMNS] for run in each.runs)
        text.detach()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
