"""Saved runs: a zip of one JSON document and plain numpy arrays. It holds no code and no pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine import learners
from engine.errors import QmazeError
from engine.files import replacing
from engine.learners.base import Learner
from engine.maze import Maze
from engine.mdp import MDP
from engine.run import Run
from engine.settings import check
from engine.snapshot import Snapshot, restore, snapshot
from engine.task import Task
from engine.world import World

FORMAT, VERSION = "qmaze-run", 1
MOST_BYTES = 512 * 2**20  # unpacked
_INDEX = "run.json"
_LABELS = ("name", "title", "note", "generated", "edited")

# The runs that share a maze, with the one on show first. In a file, the first group is the
# present, and any others are what undo would bring back.
Group = Sequence[Snapshot]
Algo = str | type[Learner] | None


def save(run: Run, path: str | Path) -> None:
    """Write a run to a file. If that fails, an earlier file of the same name is unharmed."""
    write([[snapshot(run)]], path)


def load(path: str | Path, algo: Algo = None) -> Run:
    """Read a run back. If it used your own learner, name that again as `algo`."""
    return open_groups(path, algo)[0][0]


def open_groups(path: str | Path, algo: Algo = None) -> tuple[list[Run], list[Group]]:
    """The runs in a file, ready to go on, and the earlier groups that it holds."""
    with _explained(path):
        present, *earlier = _read(path, algo)
        return [restore(moment) for moment in present], earlier


def write(groups: Sequence[Group], path: str | Path) -> None:
    arrays: list[NDArray[Any]] = []
    described = [[_describe(moment, arrays) for moment in group] for group in groups]
    for array in arrays:
        if array.dtype.hasobject:
            raise QmazeError(
                f"The learner holds a {type(array.flat[0]).__name__}, which cannot be saved. "
                "Keep its state in numbers, text, lists, tuples, sets, dicts and arrays."
            )
    index = {"format": FORMAT, "version": VERSION, "groups": described}
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_INDEX, json.dumps(index))
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)


def _describe(moment: Snapshot, arrays: list[NDArray[Any]]) -> dict[str, Any]:
    def keep(more: Sequence[NDArray[Any]]) -> list[int]:
        arrays.extend(more)
        return list(range(len(arrays) - len(more), len(arrays)))

    task, world = moment.task, moment.task.world
    table = [getattr(world.table, part.name) for part in fields(MDP)] if world.table else []
    return {
        "world": {
            **{name: getattr(world, name) for name in _LABELS},
            "settings": dict(world.settings),
            "flags": world.flags,
            "like_a_step": world.like_a_step,
            "experiment": dict(world.experiment),
            "learners": world.learners,
            "maze": world.maze and {"lines": world.maze.lines, "push": world.maze.push},
            "table": keep(table),
        },
        "settings": task.settings.options(),
        "given": dict(task.given),
        "auto": sorted(task.auto),
        "facts": moment.facts,
        "arrays": keep(moment.arrays),
    }


def _read(path: str | Path, algo: Algo) -> list[Group]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise QmazeError(f"it is past the limit of {MOST_BYTES >> 20} MB for a saved run.")
        index = json.loads(archive.read(_INDEX))
        if index["format"] != FORMAT:
            raise zipfile.BadZipFile
        if index["version"] > VERSION:
            raise QmazeError(
                f"a newer qmaze saved it, in format {index['version']}. Upgrade to open it."
            )

        # A file never loads code: a learner's own file must be named again by the user.
        groups, shown = index["groups"], _algo(index["groups"][0][0])
        named = learners.name_of(algo) if algo else ""
        for own in map(_algo, groups[0]):
            if own not in learners.BUILT_IN and _class_name(own) != _class_name(named):
                raise QmazeError(f"it holds a run of {own}. To load that code, add --algo {own}")
        if named and _class_name(named) not in (_class_name(_algo(each)) for each in groups[0]):
            raise QmazeError(f"its learner is {shown}, not {named}. Leave --algo out.")
        known = dict(learners.BUILT_IN)
        if algo:
            known[_class_name(named)] = learners.load(algo)
        opened = (
            [
                _snapshot(each, known[_class_name(_algo(each))], archive)
                for each in group
                if _class_name(_algo(each)) in known
            ]
            for group in groups
        )
        present, *earlier = (group for group in opened if group)
        # The learner that was asked for comes first, and so is the one that goes on.
        present.sort(key=lambda each: _class_name(each.task.settings.algo) != _class_name(named))
        return [present, *earlier]


def _algo(described: dict[str, Any]) -> str:
    return str(described["settings"]["algo"])


def _class_name(algo: str) -> str:
    """A student's file may have moved since the run was saved; the class is what counts."""
    return algo.rpartition(":")[2]


def _snapshot(
    described: dict[str, Any], algorithm: learners.Algorithm, archive: zipfile.ZipFile
) -> Snapshot:
    def arrays(numbers: list[int]) -> list[Any]:
        return [np.lib.format.read_array(archive.open(f"{number}.npy")) for number in numbers]

    about = described["world"]
    maze, table = about["maze"], arrays(about["table"])
    world = World(
        maze=maze and Maze(tuple(maze["lines"]), tuple(maze["push"])),
        table=MDP(*table) if table else None,
        settings=check(about["settings"]),
        flags=tuple(about["flags"]),
        like_a_step=tuple(about.get("like_a_step", ())),
        experiment=check(about.get("experiment", {})),
        learners=tuple(about.get("learners", ())),
        **{name: about[name] for name in _LABELS},
    )
    auto = frozenset(described["auto"])
    task = Task.exactly(world, described["settings"], check(described["given"]), auto, algorithm)
    return Snapshot(task, algorithm, described["facts"], arrays(described["arrays"]))


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    """Whatever is wrong with a file, say so in one line that names it."""
    try:
        yield
    except QmazeError as error:
        raise QmazeError(f"{path}: {error}") from error
    except OSError as error:
        raise QmazeError(f"{path}: cannot be read: {error.strerror or error}.") from error
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError),
        *(ValueError, LookupError, TypeError, AttributeError),
    ) as error:
        raise QmazeError(f"{path}: this is not a saved qmaze run, or it is cut short.") from error
