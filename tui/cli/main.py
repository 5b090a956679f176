"""The entry point: pick a command, and turn whatever goes wrong into a message and a status."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from engine.errors import QmazeError
from tui.cli.options import COMMANDS, parse
from tui.cli.output import Output, WriteError
from tui.system import no_collections

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    out = Output(ascii="--ascii" in words)
    try:
        command = words.pop(0).lower() if words and words[0].lower() in COMMANDS else "play"
        # Each command imports only what it needs, so `train` never waits for Textual.
        with no_collections():
            module = import_module(f"tui.cli.{command}")
        status: int = module.run(parse(command, module.add_arguments, words, out), out)
        sys.stdout.flush()
        return status
    except QmazeError as error:
        out.complain(f"qmaze: {error}")
        return FAILED if isinstance(error, WriteError) else BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        if isinstance(error, BrokenPipeError):
            return DONE
        out.complain(f"qmaze: {error.filename or 'output'}: {error.strerror}.")
        return FAILED
