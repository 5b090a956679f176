"""The flags. Those for settings are made from the engine's one declaration of each."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn
lazy from importlib.metadata import version

from engine import learners
from engine.api import start
from engine.errors import QmazeError, SettingError
from engine.options import SETTINGS
from engine.settings import LEARNING, Setting, plain_name
from engine.support.wording import did_you_mean, quoted, setting_text
from engine.training.run import Run
from engine.worlds.world import World
from tui.cli.output import Output
lazy from engine.loading import STDIN, load_world
lazy from engine.worlds.from_gym.arguments import parse_gym_args

COMMANDS = {
    "play": "Play the game, in which you are the trainer.",
    "train": "Train without a screen, and print the result.",
    "solve": "Print the exact answer.",
    "sweep": "Compare settings over many seeds.",
    "book": "Make Sutton & Barto's figures, or list them.",
    "lesson": "Take a guided experiment, or list them.",
    "check": "Mark your own learner, or a whole class's.",
}
OF_A_FILE = "legend", "start", "goal"
LENGTHS = {"episodes", "total_steps"}
_ABOUT = "Watch Q-learning and SARSA learn a maze, beside the exact answer."


class Parser(argparse.ArgumentParser):
    out: Output

    def error(self, message: str) -> NoReturn:
        raise QmazeError(f"{message.removeprefix('argument ')}. See `{self.prog} --help`.")

    def print_help(self, file: object = None) -> None:
        self.out.say(self.format_help().rstrip())


def parse(
    command: str, add_arguments: Callable[[Parser], None], words: list[str], out: Output
) -> argparse.Namespace:
    others = "".join(f"\n  qmaze {name:<8}{about}" for name, about in COMMANDS.items())
    parser = Parser(
        prog="qmaze" if command == "watch" else f"qmaze {command}",
        usage=argparse.SUPPRESS if command == "watch" else None,
        description=COMMANDS.get(command, f"{_ABOUT}\n\n  qmaze {'':<8}Open the live app.{others}"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        color=False,  # its codes would be spelt out with the rest
    )
    parser.out = out
    parser.add_argument("--ascii", action="store_true", help="Use only ASCII characters.")
    parser.add_argument("--version", action="store_true", help="Show the version and the build.")
    add_arguments(parser)
    if "--version" in words:
        out.say(_version())
        parser.exit()
    args, unknown = parser.parse_known_intermixed_args(_with_negatives_attached(words))
    if unknown:
        names = [*re.findall(r"--[a-z-]+", parser.format_help()), *COMMANDS]
        hint = did_you_mean(
            unknown[0].partition("=")[0].lower(), names, f"See `{parser.prog} --help`."
        )
        if any(":" in word and ".py" in word for word in words) and unknown[0].startswith("--"):
            hint += " For a parameter of your own, use --param NAME=VALUE."
        raise QmazeError(f"{unknown[0]}: `{parser.prog}` does not take this. {hint}")
    return args


def add_settings(parser: Parser) -> None:
    world, learning = (parser.add_argument_group(title) for title in ("world", "learning"))
    world.add_argument(
        "--world", metavar="NAME|FILE|gym:ID", help="A world, in place of a new maze. - is stdin."
    )
    world.add_argument("--legend", help="A file's own symbols, such as 'wall=w,start=a,goal=g'.")
    for end in "start", "goal":
        world.add_argument(f"--{end}", metavar="ROW,COL", help=f"A file's {end}, counted from 0.")
    world.add_argument(
        "--gym-arg", action="append", metavar="KEY=VALUE", help="An option for Gymnasium."
    )
    for setting in SETTINGS.values():
        group = learning if setting.group == LEARNING else world
        if isinstance(setting.default, bool):
            group.add_argument(setting.flag, action="store_const", const=True, help=setting.help)
        else:
            metavar = {int: "N", float: "X", str: "NAME"}[type(setting.default)]
            group.add_argument(setting.flag, metavar=metavar, help=_help(setting))
    learning.add_argument(
        "--param", action="append", metavar="NAME=VALUE", help="A parameter of your own learner."
    )


def given(args: argparse.Namespace) -> dict[str, Any]:
    """The settings that were typed."""
    typed = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
    for pair in args.param or ():
        name, equals, value = pair.partition("=")
        if not (equals and (name := plain_name(name.strip()))):
            raise SettingError("param", f"{quoted(pair)} is not NAME=VALUE, as in bonus=2.")
        if name in typed or name == "world":
            raise SettingError("param", f"{name} is given twice, or has a flag of its own.")
        typed[name] = value
    return typed


@contextmanager
def naming_parameters(args: argparse.Namespace) -> Iterator[None]:
    """A user's own parameter has no flag, so a complaint about one must not show it as a flag."""
    try:
        yield
    except SettingError as error:
        typed = {
            plain_name(pair.partition("=")[0].strip())
            for pair in getattr(args, "param", None) or ()
        }
        if error.name not in typed - SETTINGS.keys() - {"param"}:
            raise
        problem = error.problem
        if problem.startswith("no such setting"):
            problem = "the learner has no such parameter. Is --algo FILE.py:Class right?"
        raise QmazeError(f"--param {error.name}: {problem}") from None


def chosen_world(args: argparse.Namespace) -> World | None:
    if args.world is None:
        if idle := [each for each in (*OF_A_FILE, "gym_arg") if getattr(args, each)]:
            raise SettingError(idle[0], "needs --world as well.")
        return None

    if args.world == STDIN and sys.stdin and sys.stdin.isatty():
        print("Paste the maze, and then press Ctrl+D on a line of its own.", file=sys.stderr)
    gym_args = parse_gym_args(args.gym_arg or ()) or None
    return load_world(args.world, gym_args=gym_args, moves=args.moves, **of_a_file(args))


def of_a_file(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in OF_A_FILE if (value := getattr(args, name)) is not None}


def new_run(args: argparse.Namespace) -> Run:
    return start(chosen_world(args), **given(args))


def whole_number(flag: str, text: str, most: int) -> int:
    return int(Setting(flag, min(10, most), "", "", low=1, high=most).parse(text))


def _help(setting: Setting) -> str:
    names = f" One of {', '.join(learners.BUILT_IN)}." if setting.name == "algo" else ""
    if setting.choices:
        names = f" One of {setting.allowed}."
    return f"{setting.help}{names} [{'auto' if setting.auto else setting_text(setting.default)}]"


def _with_negatives_attached(words: list[str]) -> list[str]:
    """argparse takes -1e3 and -inf for flags, unless they follow an equals sign."""
    joined: list[str] = []
    for word in words:
        negative = re.match(r"-(\d|\.\d|inf|nan)", word, re.IGNORECASE)
        if negative and joined and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _version() -> str:
    build = "compiled" if hasattr(Run, "__mypyc_attrs__") else "pure Python"
    return f"qmaze {version('qmaze')} ({build})"
