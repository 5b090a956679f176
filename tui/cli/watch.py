"""`qmaze`: the live app."""

import math
import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

from engine.errors import QmazeError, SettingError
from engine.saving.storage import DamagedError
from engine.settings import Setting
from tui.cli import options
from tui.cli.output import Output
from tui.cli.resuming import resumed
from tui.cli.screen_options import add_screen_arguments
from tui.state import autosave
from tui.state.session import Session, require_picture
from tui.state.stuck import StuckGuard
from tui.style.theme import Theme
from tui.terminal.system import no_collections, take_keys_from_terminal
lazy from tui.controller import Controller

_LATEST = object()
_SPEED = Setting("speed", 100.0, "", "", low=1, high=10**9)


def add_arguments(parser: options.Parser) -> None:
    add_screen_arguments(parser)
    parser.add_argument(
        "--resume",
        nargs="?",
        const=_LATEST,
        type=Path,
        metavar="FILE",
        help="Go on with a saved run; with no file, from where you left off.",
    )
    options.add_settings(parser)


def run(args: Namespace, out: Output) -> int:
    session, remark = _resumed(args, out) if args.resume else (Session([options.new_run(args)]), "")
    require_picture(session.task.world)
    if args.world == "-":
        take_keys_from_terminal()

    def greet(controller: Controller) -> None:
        if args.resume:
            controller.say(
                f"Resumed. Press space to go on.\n{remark or _also_held(session)}".strip()
            )
        elif autosave.saves():
            controller.say(
                "Press space to train, s to take one step, or ? for help.\n"
                "Your last run is saved: `qmaze --resume` carries it on."
            )

    return show(session, args, out, greet)


def _also_held(session: Session) -> str:
    if session.asleep:
        return (
            f"Your own learner's run is kept: add --algo {session.asleep[0][0].task.settings.algo}"
        )
    return (
        "u brings back the work from before your last rewind, reset or new maze."
        if session.undos
        else ""
    )


def show(
    session: Session, args: Namespace, out: Output, opening: Callable[[Controller], object]
) -> int:
    speed = _speed(args.speed)
    if (
        not (sys.stdin and sys.stdin.isatty() and out.stream.isatty())
        or os.environ.get("TERM") == "dumb"
    ):
        raise QmazeError(
            "the live app needs a terminal that can draw (over SSH, use `ssh -t`).\n"
            "Without one, use `qmaze train`."
        )
    with no_collections():
        from tui.app import QmazeApp

    dark = not (args.light or "light" in os.environ.get("TEXTUAL_THEME", ""))
    app = QmazeApp(session, Theme.detect(dark=dark, ascii=out.theme.ascii), speed)
    app.opening = opening
    sys.setswitchinterval(0.001)  # or a key would wait 5 ms, many times over, for a busy thread
    try:
        with StuckGuard(session.algorithms.values()) as guard, redirect_stdout(out.stream):
            session.before_own_code = guard.start
            app.run()
    finally:
        if app.watchdog:
            app.watchdog.cancel()
        else:  # it did not leave of its own accord, so has not yet saved
            app.autosave.save_now()
    for problem in filter(None, (app.controller.last_hang, app.autosave.problem)):
        out.complain(problem)
    if app.autosave.written:
        out.complain(_way_back(session))
    return app.return_code or 0


def _way_back(session: Session) -> str:
    """A saved file never loads code, so a user's learner has to be named."""
    own = [name for name, each in session.algorithms.items() if each.own]
    if not own:
        return "Saved. `qmaze --resume` carries on from here."
    named = shlex.join(["qmaze", "--resume", f"--algo={own[0]}"])
    if session.run.algorithm.own:
        return f"Saved. `{named}` carries on from here."
    return f"Saved. `{named}` carries on with your learner; leave --algo out for the one on show."


def _resumed(args: Namespace, out: Output) -> tuple[Session, str]:
    """The session, and a word on any newer autosave that was passed over."""
    if args.resume is not _LATEST:
        return Session(*resumed(args, args.resume, out)[:2]), ""
    damage: list[str] = []
    for path in autosave.saves():
        try:
            session = Session(*resumed(args, path, out)[:2])
        except DamagedError as error:
            damage.append(str(error))
        else:
            return (
                session,
                "The newest autosave is damaged, so this is an earlier one." if damage else "",
            )
    raise SettingError(
        "resume",
        damage[0] if damage else "there is no autosaved run yet. Start with plain `qmaze`.",
    )


def _speed(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return math.inf if text.lower() == "max" else float(_SPEED.parse(text))
    except SettingError as error:
        raise SettingError("speed", f"{error.problem[:-1]}, or max.") from None
