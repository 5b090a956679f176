"""The files that no result may take the place of."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
lazy from zipfile import is_zipfile

from engine.errors import QmazeError
from engine.worlds.world import World
lazy from engine.loading import is_reserved


def refuse_if_precious(path: Path, world: World | None, algos: Iterable[str], *, run: bool) -> None:
    """Those that the work is made from, any Python, and a saved run unless `run` replaces it."""

    precious = {algo.rpartition(":")[0]: "the learner's source" for algo in algos if ":" in algo}
    if world and world.name and not is_reserved(world.name):
        precious[world.name] = "the world file"
    if path.is_file():
        if path.suffix == ".py":
            precious.setdefault(str(path), "Python source")
        elif not run and is_zipfile(path):
            precious[str(path)] = "a saved run or another archive"
    for name, what in precious.items():
        with suppress(OSError):
            if path.samefile(os.path.expanduser(name)):  # noqa: PTH111
                raise QmazeError(f"{path} is {what}, and would be lost. Name another file.")
