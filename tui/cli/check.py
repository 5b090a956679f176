"""`qmaze check`"""

import json
import os
import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine import learners
from engine.analysis.checking import REFERENCES, THEMES, Marks, marking
from engine.errors import QmazeError
from engine.settings import CORE, Setting
from engine.support.files import replacing
from engine.support.progress import ProgressBar
from engine.support.wording import count, printable
from tui.cli import destinations, options, submissions, tables, workers
from tui.cli.output import Output, strict_json
from tui.cli.stopping import noting_signals
from tui.style.theme import Ink

_NO_SANDBOX = "This is no sandbox: each file is run, and can do whatever you can."
_TIMEOUT = Setting("timeout", 10.0, "", "Seconds for each file. [10]", low=0.1, high=86_400)
_COLUMNS = "file", "learner", "passed", "score", "out_of", "mistakes", "feedback"

Results = Sequence[tuple[str, Marks]]


def add_arguments(parser: options.Parser) -> None:
    parser.usage, parser.epilog = "%(prog)s FILE.py[:Class] ... [options]", _NO_SANDBOX
    parser.add_argument("files", nargs="+", metavar="FILE.py", help="Each has a Learner in it.")
    meant = f"What it is meant to be: {', '.join(REFERENCES)}. [q-learning]"
    parser.add_argument("--as", dest="reference", default="q-learning", metavar="ALGO", help=meant)
    for each in (learners.PARAMETERS[name] for name in marking.OPTIONS):
        parser.add_argument(each.flag, action="store_true", help=each.help)
    parser.add_argument("--seed", default="0", metavar="N", help="Of the random sequences. [0]")
    parser.add_argument("--timeout", default="10", metavar="X", help=_TIMEOUT.help)
    parser.add_argument("--jobs", metavar="N", help="Files at once. [every core]")
    parser.add_argument("--json", action="store_true", help="Print every check as JSON.")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="Write a row for each file.")
    parser.add_argument("--gradescope", type=Path, metavar="FILE", help="Write its results.json.")


def run(args: Namespace, out: Output) -> int:
    homework = submissions.Homework(
        reference=marking.reference_named(args.reference),
        seed=int(CORE["seed"].parse(args.seed)),
        options={name: getattr(args, name) for name in marking.OPTIONS},
        timeout=float(_TIMEOUT.parse(args.timeout)),
        with_prints=len(args.files) == 1,
    )
    jobs, found = workers.how_many(args), dict[int, Marks]()
    _check_files(args, out)
    if len(args.files) > 1:
        out.complain(_NO_SANDBOX)
    with (
        noting_signals() as stop,
        stop.at_once(),
        ProgressBar(out.progress, "file", len(args.files)) as bar,
    ):
        for place, marks in submissions.marked(args.files, homework, jobs):
            found[place] = marks
            bar.update(len(found))
    results = [(args.files[place], found[place]) for place in sorted(found)]
    if stop:  # part of a class must not take the place of a whole one's marks
        out.complain(f"Interrupted after {count(len(results), 'file')}. No file was written.")
    else:
        _write_files(args, out, results)
    if args.json:
        told = {"as": homework.reference, "seed": homework.seed}
        out.write(strict_json({**told, "results": [_record(*each) for each in results]}))
    elif results:
        (_report_class if len(args.files) > 1 else _report_one)(out, results)
    return stop.status or int(not all(marks.passed for _, marks in results))


def _check_files(args: Namespace, out: Output) -> None:
    files = [submissions.split(each)[0] for each in args.files]
    there = any(submissions.is_built_in(each) or os.path.lexists(each) for each in files)
    if not (there or args.gradescope):  # which needs marks even for a student who sent nothing
        raise QmazeError(f"There is no file {printable(files[0])}.")
    destinations.refuse_the_same("gradescope", args.gradescope, args.csv, "--csv")
    for flag, path in ("--csv", args.csv), ("--gradescope", args.gradescope):
        if path:
            destinations.check_file(flag, path, None, [f"{x}:" for x in files], run=False)
            destinations.share_stdout(out, flag, path, json=args.json)


def _record(file: str, marks: Marks) -> dict[str, Any]:
    return {
        "file": file,
        "learner": marks.learner,
        "passed": marks.passed,
        "score": marks.score,
        "out_of": len(marks.checks),
        "mistakes": list(marks.mistakes),
        "feedback": marks.feedback,
        "checks": [each._asdict() for each in marks.checks],
    }


def _write_files(args: Namespace, out: Output, results: Results) -> None:
    if args.csv:
        records = (_record(*each) for each in results)
        rows = ({**each, "mistakes": " ".join(each["mistakes"])} for each in records)
        tables.write_csv(out, "--csv", args.csv, _COLUMNS, rows)
    if path := args.gradescope:
        with destinations.writing("--gradescope", path), replacing(path) as file:
            file.write(json.dumps(_for_gradescope(results), indent=1).encode())
        out.complain(f"Wrote {path}")


def _for_gradescope(results: Results) -> dict[str, Any]:
    tests = [
        {
            "name": f"{file}: {THEMES[each.name]}" if results[1:] else THEMES[each.name],
            "score": int(each.passed),
            "max_score": 1,
            "status": "passed" if each.passed else "failed",
            "output": "" if each.passed else f"{each.mistake}: {each.feedback}",
        }
        for file, marks in results
        for each in marks.checks
    ]
    score = sum(marks.score for _, marks in results)
    return {"score": score, "test_output_format": "text", "tests": tests}


def _report_one(out: Output, results: Results) -> None:
    [(file, marks)] = results
    out.heading(f"{marks.learner or file}, checked as {learners.BUILT_IN[marks.reference].title}")
    for each in marks.checks if marks.learner else ():
        told = THEMES[each.name] + (f": {each.mistake}" if each.mistake else "")
        out.write(f"{_tick(out, each.passed)} {out.text(told)}")
    out.say(f"\n{marks.feedback}")


def _report_class(out: Output, results: Results) -> None:
    for file, marks in results:
        told = f"{marks.score}/{len(marks.checks)}  {printable(file)}  {' '.join(marks.mistakes)}"
        out.write(f"{_tick(out, marks.passed)} {out.text(told.rstrip())}")
    passed = sum(marks.passed for _, marks in results)
    title = learners.BUILT_IN[results[0][1].reference].title
    out.heading(f"\n{passed} of {count(len(results), 'file')} passed as {title}.")
    if common := Counter(name for _, marks in results for name in marks.mistakes).most_common(5):
        out.say(
            textwrap.fill(
                ", ".join(f"{name} ×{times}" for name, times in common), 79, break_on_hyphens=False
            )
        )
        out.say("--csv FILE and --json have the feedback for each.")


def _tick(out: Output, passed: bool) -> str:
    return out.styled("ok  ", Ink.GOOD) if passed else out.styled("FAIL", Ink.BAD)
