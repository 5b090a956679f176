"""Finding out now, not after an hour of training, whether a result can safely go somewhere."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import QmazeError
from engine.support.files import is_stream, refuse_read_only, standard_stream
from engine.worlds.world import World
from tui.cli.output import Output


class WriteError(QmazeError):
    """A file could not be written."""


@contextmanager
def writing(flag: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(
            f"{flag}: cannot write {path}: {error.strerror}. Name a place that you can write to."
        ) from None
    except QmazeError as error:
        raise WriteError(f"{flag}: cannot write {path}: {error}") from None


def check_folder(flag: str, folder: Path) -> None:
    with writing(flag, folder):
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / f".qmaze-{os.getpid()}.tmp"
        probe.touch()
        probe.unlink()


def check_file(flag: str, path: Path, world: World | None, algos: Iterable[str]) -> None:
    """It must be writable, and be none of the files that the work is made from."""
    inputs = {algo.rpartition(":")[0]: "the learner's source" for algo in algos if ":" in algo}
    if world and world.name:
        from engine.loading import is_reserved

        inputs |= {} if is_reserved(world.name) else {world.name: "the world file"}
    for name, what in inputs.items():
        with suppress(OSError):
            if path.samefile(os.path.expanduser(name)):  # noqa: PTH111
                raise QmazeError(f"{flag}: {path} is {what}, and would be lost. Name another file.")
    with writing(flag, path):
        stream, there = is_stream(path), path.exists()
        refuse_read_only(path)
    if there and path.suffix == ".py":
        raise QmazeError(f"{flag}: {path} is Python source, and would be lost. Name another file.")
    if not stream:
        check_folder(flag, path.parent)
        if there and not path.is_file():
            raise WriteError(
                f"{flag}: {path} is not a file. Name a file, such as {path / 'results'}."
            )


def share_stdout(out: Output, flag: str, path: Path, *, json: bool) -> None:
    """If the file goes to stdout, the report makes way for it."""
    if standard_stream(path) == 1 and not path.samefile(os.devnull):
        if json:
            raise QmazeError(f"{flag}: {path} is where --json goes. Name another file.")
        out.report_on_stderr()
