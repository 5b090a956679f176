"""Running an experiment on every core."""

import multiprocessing
import os
import signal
import sys
import threading
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

from engine.experiments.experiment import Experiment
from engine.support.progress import ProgressBar
from engine.support.wording import count
from tui.cli import options
from tui.cli.output import Aside, Output
from tui.cli.stopping import Stop
from tui.terminal.system import START_METHOD, stop_signals


def how_many(args: Namespace) -> int:
    if args.jobs:
        return options.whole_number("jobs", args.jobs, 1024)
    return os.process_cpu_count() or 1


def run(experiment: Experiment, jobs: int, out: Output, stop: Stop, noun: str = "run") -> None:
    """Until it is done, or a signal comes."""
    total = experiment.total
    with stop.at_once(), ProgressBar(out.progress, noun, total) as bar:
        while experiment.done < total and not stop:  # again with new workers, whenever one dies
            with suppress(BrokenExecutor), _workers(min(jobs, total)) as pool:
                experiment.run(pool, ahead=16 * jobs, on_result=lambda: bar.update(experiment.done))
    if stop:
        out.complain(f"Interrupted after {experiment.done:,} of {total:,} runs. So far:")


def complain_of_errors(out: Output, experiment: Experiment) -> bool:
    errors = Counter(error for each in experiment.results for error in each.errors)
    for message, times in errors.most_common(5):
        out.complain(f"{count(times, 'run')} raised: {message}")
    return bool(errors)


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
