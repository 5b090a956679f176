"""Writing a file so that a failure never harms what was there."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: str | Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, and take its place only when all is safely on disk.

    A stream has no place to take, and is only added to.
    """
    if is_stream(path):
        yield (whole := io.BytesIO())
        shared = standard_stream(path)
        with Path(path).open("ab") if shared is None else open(shared, "wb", closefd=False) as end:
            end.write(whole.getvalue())
        return
    target = Path(os.path.realpath(path))
    refuse_read_only(target)
    draft = target.with_name(f".qmaze-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no earlier file, or its owner is not ours to give
                earlier = target.stat()
                draft.chmod(earlier.st_mode)
                if hasattr(os, "chown"):
                    os.chown(draft, earlier.st_uid, earlier.st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def refuse_read_only(path: Path) -> None:
    """Renaming over a file needs no leave to write to it, so that is asked for here."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def is_stream(path: str | Path) -> bool:
    """A pipe, a device, or a file that the shell has opened for us, such as /dev/stdout."""
    place = Path(path)
    if not place.exists() or place.is_dir():
        return False
    opened = place.absolute().parent.name == "fd" and place.is_symlink()
    return opened or not place.is_file() or standard_stream(path) is not None


def standard_stream(path: str | Path) -> int | None:
    """1 if stdout goes to this very file, and 2 if stderr does."""
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), Path(path).stat()):
                return descriptor
    return None


def names_a_file(name: str) -> bool:
    """Rather than a built-in figure, level or lesson that was mistyped."""
    return name.strip().lower().endswith(".toml") or "/" in name or os.path.lexists(name)
