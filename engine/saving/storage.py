"""Saved runs: a zip of one JSON document and plain numpy arrays. It holds no code and no pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine import learners
from engine.errors import QmazeError
from engine.learners.base import Learner
from engine.saving.snapshot import MISFITS, Snapshot, check_fit, restore, snapshot
from engine.saving.stored_task import NOT_LOADED, describe_task, described_task, learned_by, typed
from engine.support.files import replacing
from engine.training.run import Run

FORMAT, VERSION = "qmaze-run", 2
MOST_BYTES = 8 * 2**30  # unpacked
_INDEX = "run.json"
_KEEP_TO = "Keep its state in numbers, text, lists, tuples, sets, dicts and arrays."

# The runs that share a maze, with the one on show first. In a file, the first group is the
# present, and any others are what undo would bring back, the latest first.
Group = Sequence[Snapshot]
Algo = str | type[Learner] | None


class DamagedError(QmazeError):
    """The file is no saved run, or no longer a whole one."""


def save(run: Run, path: str | Path) -> None:
    """Write a run to a file. If that fails, an earlier file of the same name is unharmed."""
    moment = snapshot(run)
    if problem := shortfall([[moment]]):
        raise QmazeError(problem)
    write([[moment]], path)


def load(path: str | Path, algo: Algo = None) -> Run:
    """Read a run back. If it used your own learner, name that again as `algo`."""
    return open_groups(path, algo)[0][0]


def open_groups(path: str | Path, algo: Algo = None) -> tuple[list[Run], list[Group]]:
    """The runs in a file, ready to go on, and the earlier groups that it holds."""
    with _explained(path):
        present, *earlier = _read(path, algo)
        return [restore(moment) for moment in present], earlier


def holds_handiwork(path: Path) -> bool:
    """Whether a saved file has a maze that was edited, or a run that was driven."""
    with _explained(path), zipfile.ZipFile(path) as archive:
        runs = (each for group in json.loads(archive.read(_INDEX))["groups"] for each in group)
        return any(each["world"]["edited"] or each["facts"]["by_hand"] for each in runs)


def shortfall(groups: Sequence[Group]) -> str:
    """What `write` has to leave out, if anything."""
    for moment in (each for group in groups for each in group):
        for name, kind in moment.unfit_for_files.items():
            title = moment.task.algorithm.title
            return f"{title}'s self.{name} holds a {kind}, which cannot be saved. {_KEEP_TO}"
    return ""


def write(groups: Sequence[Group], path: str | Path) -> None:
    """Save all that can be saved. A run notes any attribute of its learner that is left out."""
    arrays: list[NDArray[Any]] = []
    described = [[_describe(moment.for_file(), arrays) for moment in group] for group in groups]
    index = json.dumps({"format": FORMAT, "version": VERSION, "groups": described})
    _check_size(len(index) + sum(array.nbytes + 256 for array in arrays))
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_INDEX, index)
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=array.nbytes > 2**30) as member:
                np.save(member, array, allow_pickle=False)


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise QmazeError(f"it is past the limit of {MOST_BYTES >> 30} GB for a saved run.")


def _describe(moment: Snapshot, arrays: list[NDArray[Any]]) -> dict[str, Any]:
    def keep(more: Sequence[NDArray[Any]]) -> list[int]:
        arrays.extend(more)
        return list(range(len(arrays) - len(more), len(arrays)))

    return {
        **describe_task(moment.task, keep),
        "facts": moment.facts,
        "arrays": keep(moment.arrays),
        "before": moment.before,
    }


def _read(path: str | Path, algo: Algo) -> list[Group]:
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
        index = json.loads(archive.read(_INDEX))
        if index["format"] != FORMAT:
            raise zipfile.BadZipFile
        if index["version"] > VERSION:
            raise QmazeError(
                f"a newer qmaze saved it, in format {index['version']}. Upgrade to open it."
            )
        try:
            groups = [[_snapshot(each, archive) for each in group] for group in index["groups"]]
        except QmazeError as error:  # no setting or maze that would be refused is ever saved
            raise ValueError from error
    return _with_learner(groups, algo)


def _with_learner(groups: list[list[Snapshot]], algo: Algo) -> list[Group]:
    """A file never loads code: a learner's own file must be named again by the user.

    The learner that is named comes first, and so is the one that goes on.
    """
    shown = groups[0][0].task.settings.algo
    if algo:
        named = learners.name_of(algo)

        def is_named(moment: Snapshot) -> bool:
            """A student's file may have moved since the run was saved; the class is what counts."""
            return moment.task.settings.algo.rpartition(":")[2] == named.rpartition(":")[2]

        if not any(is_named(each) for group in groups for each in group):
            raise QmazeError(f"its learner is {shown}, not {named}. Leave --algo out.")
        loaded = learners.load(algo)
        groups = [
            [replace(x, task=learned_by(x.task, loaded)) if is_named(x) else x for x in group]
            for group in groups
        ]
        place = next(at for at, group in enumerate(groups) if any(map(is_named, group)))
        groups.insert(0, groups.pop(place))
        groups[0].sort(key=lambda each: not is_named(each))
    elif groups[0][0].task.algorithm is NOT_LOADED:
        raise QmazeError(f"it holds a run of {shown}. To load that code, add --algo {shown}")
    parted = (
        [each for each in group if (each.task.algorithm is NOT_LOADED) == asleep]
        for group in groups
        for asleep in (False, True)
    )
    return [group for group in parted if group]


def _snapshot(described: dict[str, Any], archive: zipfile.ZipFile) -> Snapshot:
    def arrays(numbers: list[int]) -> list[Any]:
        return [np.lib.format.read_array(archive.open(f"{number}.npy")) for number in numbers]

    task = described_task(described, arrays)
    before = typed(described.get("before", ""), str)
    moment = Snapshot(task, described["facts"], arrays(described["arrays"]), before)
    check_fit(moment)
    return moment


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    """Whatever is wrong with a file, say so in one line that names it."""
    try:
        yield
    except QmazeError as error:
        raise QmazeError(f"{path}: {error}") from error
    except OSError as error:
        raise DamagedError(f"{path}: cannot be read: {error.strerror or error}.") from error
    except MemoryError as error:
        raise DamagedError(f"{path}: there is not enough memory to open it.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, *MISFITS) as error:
        raise DamagedError(
            f"{path}: this is not a saved qmaze run, or it is damaged or cut short."
        ) from error
