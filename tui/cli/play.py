"""`qmaze`: the live app."""

import math
import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import QmazeError, SettingError
from engine.settings import Setting
from tui import autosave
from tui.cli import options
from tui.cli.output import Output
from tui.look import Look
from tui.screens.menus import require_grid
from tui.session import Session
from tui.system import no_collections

if TYPE_CHECKING:
    from tui.game import Game

_LATEST = object()
_SPEED = Setting("speed", 100.0, "", "", low=1, high=10**9)


def add_screen_arguments(parser: options.Parser) -> None:
    parser.add_argument("--speed", metavar="N|max", help="Steps a second. [it picks up by itself]")
    parser.add_argument("--light", action="store_true", help="Start in the light theme.")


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
    session = _resumed(args, out) if args.resume else Session([options.new_run(args)])
    require_grid(session.task.world)

    def greet(game: "Game") -> None:
        if args.resume:
            more = "\nu brings back the work from before your last rewind, reset or new maze."
            game.say("Resumed. Press space to go on." + more * bool(session.undos))
        elif autosave.saves():
            game.say(
                "Press space to train, s to take one step, or ? for help.\n"
                "Your last run is saved: `qmaze --resume` carries it on."
            )

    return show(session, args, out, greet)


def show(session: Session, args: Namespace, out: Output, opening: Callable[["Game"], None]) -> int:
    speed = _speed(args.speed)
    if (
        not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        or os.environ.get("TERM") == "dumb"
    ):
        raise QmazeError(
            "the live app needs a terminal that can draw (over SSH, use `ssh -t`).\n"
            "Without one, use `qmaze train`."
        )
    with no_collections():
        from tui.app import QmazeApp

    dark = not (args.light or "light" in os.environ.get("TEXTUAL_THEME", ""))
    app = QmazeApp(session, Look.detect(dark=dark, ascii=out.look.ascii), speed)
    app.opening = opening
    sys.setswitchinterval(0.001)  # or a key would wait 5 ms, many times over, for a busy thread
    try:
        app.run()
    finally:
        if app.watchdog:
            app.watchdog.cancel()
        elif not app.game.held:  # it did not leave of its own accord, so has not yet saved
            app.autosave.save_now()
    if app.autosave.problem or app.autosave.written:
        algos = (each.run.settings.algo for each in session.watches)
        again = shlex.join(["qmaze", "--resume", *(f"--algo={x}" for x in algos if ":" in x)][:3])
        out.complain(app.autosave.problem or f"Saved. `{again}` carries on from here.")
    return app.return_code or 0


def _resumed(args: Namespace, out: Output) -> Session:
    path = next(iter(autosave.saves()), None) if args.resume is _LATEST else args.resume
    if path is None:
        raise SettingError("resume", "there is no autosaved run yet. Start with plain `qmaze`.")
    return Session(*options.resumed(args, path, out))


def _speed(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return math.inf if text.lower() == "max" else float(_SPEED.parse(text))
    except SettingError as error:
        raise SettingError("speed", f"{error.problem[:-1]}, or max.") from None
