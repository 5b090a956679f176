"""Finding out now, not after an hour of training, whether a result can safely go somewhere."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import QmazeError, SettingError
from engine.support.files import is_stream, refuse_read_only, standard_stream
from engine.worlds.world import World
from tui.cli.output import Output
from tui.reports.plotting import require_matplotlib
from tui.state.overwriting import refuse_if_precious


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


def check_file(
    flag: str, path: Path, world: World | None, algos: Iterable[str], *, run: bool = True
) -> None:
    """It must be writable, and be none of the files that the work is made from."""
    try:
        refuse_if_precious(path, world, algos, run=run)
    except QmazeError as error:
        raise QmazeError(f"{flag}: {error}") from None
    with writing(flag, path):
        stream, there = is_stream(path), path.exists()
        refuse_read_only(path)
    if not stream:
        check_folder(flag, path.parent)
        if there and not path.is_file():
            raise WriteError(
                f"{flag}: {path} is not a file. Name a file, such as {path / 'results'}."
            )


def add_figure_arguments(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--plot", action="store_true", help=f"Write {what} as PNG.")
    parser.add_argument(
        "--out", type=Path, metavar="DIR|FILE", help="Where to: a folder, or a .png, .pdf or .svg."
    )


def plots(args: Namespace) -> bool:
    return bool(args.plot or args.out)


def check_figures(
    paths: Iterable[Path], world: World | None, other: Path | None, its_flag: str
) -> None:
    """They can be drawn and written, and none is where some `other` result goes."""
    require_matplotlib()
    for path in paths:
        check_file("--out", path, world, ())
        refuse_the_same(its_flag, other, path, "a figure")


def refuse_the_same(name: str, path: Path | None, other: Path | None, what: str) -> None:
    if path and other and path.resolve() == other.resolve():
        raise SettingError(name, f"{path} is where {what} goes. Name another file.")


def share_stdout(out: Output, flag: str, path: Path, *, json: bool) -> None:
    """If the file goes to stdout, the report makes way for it."""
    if standard_stream(path) == 1 and not path.samefile(os.devnull):
        if json:
            raise QmazeError(f"{flag}: {path} is where --json goes. Name another file.")
        out.report_on_stderr()
