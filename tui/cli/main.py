"""The entry point: pick a command, and turn whatever goes wrong into a message and a status."""

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from engine.errors import QmazeError
from tui.cli.destinations import WriteError
from tui.cli.options import COMMANDS, naming_parameters, parse
from tui.cli.output import Aside, Output, discard
from tui.terminal.system import no_collections

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # it was closed before we began
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    out = Output(ascii="--ascii" in words)
    try:
        command = words.pop(0).lower() if words and words[0].lower() in COMMANDS else "watch"
        # Each command imports only what it needs, so `train` never waits for Textual.
        with no_collections():
            module = import_module(f"tui.cli.{command}")
        with redirect_stdout(Aside(out)):  # a learner's prints are no part of the result
            args = parse(command, module.add_arguments, words, out)
            with naming_parameters(args):
                status: int = module.run(args, out)
        out.stream.flush()
        return status
    except QmazeError as error:
        out.complain(f"qmaze: {error}")
        return FAILED if isinstance(error, WriteError) else BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        discard(out.stream)
        if isinstance(error, BrokenPipeError) or error.errno == errno.EIO:  # its reader has gone
            return DONE
        out.complain(f"qmaze: {error.filename or 'output'}: {error.strerror}.")
        return FAILED
