"""`qmaze play`"""

import shutil
import textwrap
from argparse import Namespace

from engine.api import start
from engine.errors import QmazeError
from engine.game import campaign, rules
from engine.game.answer import Answer
from engine.game.judge import SEEDS, Result
from engine.game.level import Level
from engine.settings import Setting
from tui.cli import options
from tui.cli.output import Output, strict_json
from tui.cli.screen_options import add_screen_arguments
from tui.reports import levels
from tui.state.examiner import Examination
from tui.state.scores import Scores
from tui.style.theme import Ink
lazy from tui.cli import watch
lazy from tui.modes.play.chapters import PlayMode
lazy from tui.state.session import Session

_SEED = Setting("seed", 0, "", "The first of the judge's seeds. [0]", low=0, high=10**15 - SEEDS)


def add_arguments(parser: options.Parser) -> None:
    parser.usage = "%(prog)s [NAME | daily | FILE.toml] [options]"
    parser.add_argument("name", nargs="?", metavar="NAME", help="With none, the map of the levels.")
    parser.add_argument("--list", action="store_true", help="List the levels, with your stars.")
    parser.add_argument("--answer", metavar="TEXT", help="Judge this answer, without a screen.")
    parser.add_argument("--solution", action="store_true", help="Judge the level's own answer.")
    parser.add_argument("--seed", default="0", metavar="N", help=_SEED.help)
    parser.add_argument("--json", action="store_true", help="Print the list or verdict as JSON.")
    parser.add_argument("--trust", action="store_true", help="Run the Python of someone's level.")
    parser.add_argument("--source", action="store_true", help="Print its file, to make your own.")
    add_screen_arguments(parser)


def run(args: Namespace, out: Output) -> int:
    seed, judging = int(_SEED.parse(args.seed)), args.answer is not None or args.solution
    if args.list and (args.name or judging):
        raise QmazeError("--list lists every level. Leave it out, or give nothing else but --json.")
    if args.list or (args.json and not (args.name or judging)):
        _list(args, out)
        return 0
    level = None if args.name is None else campaign.load(args.name)
    if not (judging or args.json or args.source):
        return _open(args, out, level, seed)
    if level is None:
        raise QmazeError("Name a level. `qmaze play --list` lists them.")
    if args.source:
        out.say(level.source.text.rstrip())
        if level.starter:
            files = [level.starter, *([level.solution.file] if level.solution else [])]
            out.complain(f"Copy these beside it: {', '.join(map(str, files))}")
        return 0
    answer = _answer(args, level)
    result = Result(level, list(Examination(level, answer, seed)), level.cost(answer))
    if args.json:
        out.write(strict_json(_record(result, answer, seed)))
    else:
        _report(out, result)
    return 0


def _open(args: Namespace, out: Output, level: Level | None, seed: int) -> int:
    return watch.show(Session([start()]), args, out, lambda it: PlayMode.start(it, level, seed))


def _list(args: Namespace, out: Output) -> None:
    scores, entries = Scores(), campaign.contents()
    if scores.problem:
        out.complain(scores.problem)
    if args.json:
        told = [{**each._asdict(), "stars": scores.of(each.name).stars} for each in entries]
        out.write(strict_json({"levels": told}))
        return
    rows = [
        [x.number, x.name, x.kind, x.title, levels.stars(scores.of(x.name).stars)] for x in entries
    ]
    out.table([["", "name", "kind", "title", ""], *rows], left=5)
    out.say("\nPlay one with `qmaze play NAME`, or today's puzzle with `qmaze play daily`.")


def _answer(args: Namespace, level: Level) -> Answer:
    if args.solution and args.answer is not None:
        raise QmazeError("--answer and --solution each say what to judge. Keep one.")
    if args.solution and level.solution is None:
        raise QmazeError(f"{level.name} has no stored solution. Give one with --answer.")
    answer = (
        level.solution
        if args.solution and level.solution
        else rules.read_answer(level, args.answer or "")
    )
    theirs = args.solution or not answer.file
    if level.starter and theirs and not (level.source.ours or args.trust):
        raise QmazeError(
            f"This would run {answer.file or level.starter}, which came with the level, and can do "
            "whatever you can.\nRead it first. If you trust it, add --trust."
        )
    return answer


def _record(result: Result, answer: Answer, seed: int) -> dict[str, object]:
    level = result.level
    return {
        "name": level.name,
        "kind": level.kind,
        "answer": rules.written(answer),
        "seed": seed,
        "seeds": SEEDS,
        "stars": result.stars,
        "passes": result.passes,
        "better": result.better,
        "cost": result.cost,
        "par": level.par,
        "why": result.why,
        "error": bool(result.error),
    }


def _report(out: Output, result: Result) -> None:
    level, width = result.level, max(40, min(100, shutil.get_terminal_size().columns - 1))
    out.heading(f"{level.title}  {levels.stars(result.stars)}")
    ticks = (("✓", Ink.GOOD) if x.passed else ("✗", Ink.BAD) for x in result.marks)
    out.write("".join(out.styled(*each) for each in ticks))
    for earned, aim, standing in levels.aims(level, result, result.cost):
        out.say(f"{'★' if earned else '☆'} {aim}" + (f": {standing}" if standing else ""))
    if told := result.why or ". ".join(filter(None, (level.idea, level.moral))):
        out.say("\n" + (told if result.error else textwrap.fill(told, width)))
