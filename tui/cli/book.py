"""`qmaze book`"""

import shutil
import textwrap
from argparse import Namespace
from pathlib import Path
from typing import Any

from engine import learners
from engine.errors import QmazeError
from engine.experiments import book
from engine.experiments.book.reading import MOST_SEEDS
from engine.experiments.book.study import Study
from engine.experiments.charts import Chart, Drawing
from engine.options import SETTINGS, checked, flags
from engine.settings import AUTO
from engine.worlds.formats.source import read_text
from tui.cli import destinations, options, printing, records, tables, workers
from tui.cli.output import Output, strict_json
from tui.cli.stopping import noting_signals
from tui.reports import captions, command_line, plotting, slides
from tui.style.theme import Ink

COLUMNS = (
    "figure",
    "panel",
    "series",
    "exact",
    "by",
    "at",
    "row",
    "col",
    "mean",
    "low",
    "high",
    "runs",
)


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s [NAME | all | FILE.toml] [options]"
    parser.add_argument("name", nargs="*", metavar="NAME", help="With none, they are listed.")
    parser.add_argument("--seeds", metavar="N", help="Runs of each variant. [the figure's own]")
    parser.add_argument("--jobs", metavar="N", help="Processes to use. [every core]")
    parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="Write a row for each point.")
    destinations.add_figure_arguments(parser, "the figure")
    parser.add_argument("--source", action="store_true", help="Print its file, to make your own.")
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    args.name = " ".join(args.name)  # as in: Example 6.6
    if not args.name:
        _list(args, out)
        return 0
    every = args.name.lower() == "all"
    if args.source:
        if every or args.world or options.given(args):
            raise QmazeError(
                "--source prints one figure's file as it is: qmaze book cliff --source."
            )
        out.say(read_text(book.path_of(args.name)).rstrip())
        return 0
    studies = _studies(args, book.NAMES if every else (args.name,))
    files, jobs = _check_files(args, out, studies), workers.how_many(args)

    made, raised = [], False
    with noting_signals() as stop:
        for study in studies:
            workers.run(study, jobs, out, stop, f"{study.figure.name}: run")
            made.append(study)
            raised |= workers.complain_of_errors(out, study)
            if not args.json:
                with stop.terminal_may_be_gone(out):
                    _print(args, out, study, first=len(made) == 1)
            if stop:
                break
        try:
            _write_files(args, out, made, files)
            stop.saved = True
        finally:
            if args.json:
                with stop.terminal_may_be_gone(out):
                    told = [_record(each) for each in made]
                    out.write(strict_json({"figures": told} if every else told[0]))
    return stop.status or int(raised)


def _list(args: Namespace, out: Output) -> None:
    if args.csv or args.plot or args.out or args.source or args.world or options.given(args):
        raise QmazeError(f"Name a figure: {', '.join(book.NAMES)}, all, or FILE.toml.")
    if args.json:
        out.write(strict_json({"figures": [each._asdict() for each in book.contents()]}))
        return
    out.heading("Sutton & Barto, Reinforcement Learning, 2nd edition\n")
    for name, source, title, _ in book.contents():
        out.write(
            out.styled(f"{name:<13}") + out.styled(f"{source:<13}", Ink.MUTED) + out.text(title)
        )
    out.say("\nMake one with `qmaze book NAME`, or every one with `qmaze book all`.")


def _studies(args: Namespace, names: tuple[str, ...]) -> list[Study]:
    seeds = options.whole_number("seeds", args.seeds, MOST_SEEDS) if args.seeds else None
    typed, world = options.given(args), options.chosen_world(args)
    asked = checked(typed, learners.load(args.algo) if args.algo else None)
    asked |= {
        name: AUTO for name, x in typed.items() if name in SETTINGS and SETTINGS[name].is_auto(x)
    }
    studies = []
    for name in names:
        figure = book.load(name)
        try:
            studies.append(Study(figure.what_if(asked, world), seeds))
        except QmazeError as error:
            if len(names) == 1:
                raise
            raise QmazeError(f"{name}: {error}") from None
    return studies


def _check_files(args: Namespace, out: Output, studies: list[Study]) -> dict[Study, Path]:
    """Returns where each figure is to be drawn."""
    files = {}
    for study in studies if destinations.plots(args) else ():
        name = study.figure.name
        files[study] = plotting.destination(
            args.out, f"qmaze-{name}.png", name if studies[1:] else ""
        )
    for world in {x.world for each in studies for x in (each.figure.base, *each.figure.variants)}:
        if files:
            destinations.check_figures(files.values(), world, args.csv, "csv")
        if args.csv:
            destinations.check_file("--csv", args.csv, world, [args.algo or ""], run=False)
    if args.csv:
        if args.csv.resolve() == Path(args.name).resolve():
            raise QmazeError(f"--csv: {args.csv} is the figure's file, and would be lost.")
        destinations.share_stdout(out, "--csv", args.csv, json=args.json)
    return files


def _write_files(args: Namespace, out: Output, made: list[Study], files: dict[Study, Path]) -> None:
    """With nothing to show, an earlier file is worth more."""
    drawn = {study: drawings for study in made if (drawings := study.drawings())}
    if args.csv and drawn:
        rows = (
            {"figure": study.figure.name, "panel": each.title, **row}
            for study, drawings in drawn.items()
            for each in drawings
            for row in each.rows()
        )
        tables.write_csv(out, "--csv", args.csv, COLUMNS, rows)
    for study in (each for each in drawn if each in files):
        caption = f"{_what_if(args, study) or study.figure.see} {captions.method(study)}"
        with destinations.writing("--out", files[study]):
            plotting.save(slides.slide(captions.title(study), drawn[study], caption), files[study])
        out.complain(f"Wrote {files[study]}")


def _what_if(args: Namespace, study: Study) -> str:
    words = [*(["--world", args.world] if args.world else []), *flags(options.given(args))]
    return f"What if {' '.join(words)}?" if study.figure.changed else ""


def _print(args: Namespace, out: Output, study: Study, first: bool) -> None:
    figure, drawings = study.figure, study.drawings()
    width = min(100, max(40, shutil.get_terminal_size().columns - 1))

    def paragraph(label: str, text: str) -> None:
        for row in textwrap.wrap(out.text(text), width - 15, break_on_hyphens=False):
            out.fact(label, row)
            label = ""

    out.heading(
        ("" if first else "\n\n") + f"{captions.title(study)}  {_what_if(args, study)}".strip()
    )
    printing.print_drawings(out, drawings, height=20)
    if rows := captions.table(study):
        out.say()
        out.table(rows)
    out.say(f"\n{captions.method(study)}")
    if study.seeds_done and len(drawings) < len(figure.panels):
        out.say("A panel is left out: under these settings, it has nothing to show.")
    paragraph("as it was" if figure.changed else "see", figure.see)
    paragraph("the book", "" if figure.changed else figure.differs)
    for number, each in enumerate(captions.claims(study.verdicts())):
        paragraph("" if number else "claims", each)
    if live := _live(study):
        out.fact("watch it live", live)
        paragraph("", "" if figure.changed else figure.live)


def _live(study: Study) -> str | None:
    """No command can name a map that is drawn in the figure's own file."""
    task = captions.live_task(study)
    return command_line.briefest(task) if task.world.name or task.world.generated else None


def _record(study: Study) -> dict[str, Any]:
    figure = study.figure
    return {
        "name": figure.name,
        "title": figure.title,
        "source": figure.source,
        "see": figure.see,
        "differs": figure.differs,
        "live": _live(study),
        "what_if": figure.changed,
        "seeds": study.seeds_done,
        "complete": study.done == study.total,
        "panels": [_panel(each) for each in study.drawings()],
        "variants": [
            {
                "label": runs.variant.label,
                "settings": runs.settings.options(),
                "runs": len(runs),
                "errors": len(runs.errors),
                "measures": {each.name: runs.estimate(each)._asdict() for each in study.measures},
            }
            for runs in study.results
        ],
        "claims": [each._asdict() for each in study.verdicts()],
    }


def _panel(drawing: Drawing) -> dict[str, Any]:
    if isinstance(drawing, Chart):
        return {"title": drawing.title, "by": drawing.by, "points": list(drawing.rows())}
    task, solution = drawing.task, drawing.solution
    values = records.grid(task, solution.values)
    best = records.best_actions(task, solution.tied)
    return {"title": drawing.title, "values": values, "best_actions": best}
