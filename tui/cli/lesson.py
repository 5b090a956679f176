"""`qmaze lesson`"""

from argparse import Namespace

from engine.api import start
from tui import lessons
from tui.cli import options, watch
from tui.cli.output import Output
from tui.cli.screen_options import add_screen_arguments
from tui.state.session import Session
lazy from tui.modes.lesson import LessonMode


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME|FILE", help="With none, they are listed.")
    add_screen_arguments(parser)


def run(args: Namespace, out: Output) -> int:
    if args.name is None:
        for number, each in enumerate(lessons.built_in(), 1):
            out.write(f"{number:>2}  {out.styled(each.name.ljust(13))}{out.text(each.title)}")
            out.say(f"{'':<4}{each.summary}")
        out.say("\nStart one with `qmaze lesson NAME`.")
        return 0

    lesson = lessons.load(args.name)
    return watch.show(
        Session([start()]), args, out, lambda controller: LessonMode.start(controller, lesson)
    )
