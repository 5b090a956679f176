"""Holding a Q table from a student's own loop against the exact answer."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from engine.analysis.assessment import Assessment
from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.support.arrays import Floats
from engine.training.run import Run
from engine.training.task import Task

_OURS = "udlr"


def assess(table: Any, task: Task, actions: str, usual: str) -> Assessment:
    """`usual` is the order of the world's own actions, if that is not ours."""
    letters = actions.lower() or usual
    on_a_grid = task.maze is not None and task.mdp.actions == len(_OURS)
    if letters and not (on_a_grid and sorted(letters) == sorted(_OURS)):
        raise QmazeError('actions is the order of a grid\'s four moves, such as "urdl".')
    q, truth = _array(table, task, letters or _OURS), Truth(task)
    progress = Progress.of(Run(task, _in_our_order(q, letters or _OURS) if on_a_grid else q))
    tried = np.broadcast_to((progress.q != 0).any(axis=1)[:, None], q.shape)  # as far as is known
    seen = Assessment(replace(progress, visits=tried.astype(np.int64)), truth)
    if on_a_grid and not actions and not seen.solved:
        for order in map("".join, permutations(_OURS)):
            if truth.solves(_in_our_order(q, order).argmax(axis=1)):
                advice = (
                    f'With actions="{order}" it solves the world. Is that the order of its columns?'
                )
                warnings.warn(
                    f"In the order {letters or _OURS}, this Q fails. {advice}", stacklevel=3
                )
                break
    return seen


def _in_our_order(q: Floats, letters: str) -> Floats:
    return q[:, [letters.index(each) for each in _OURS]]


def _array(table: Any, task: Task, order: str) -> Floats:
    """From one indexed [state, action] or [row, col, action], or from a dict with such keys."""
    mdp = task.mdp
    shapes = [(mdp.states, mdp.actions), *([(*task.maze.shape, mdp.actions)] if task.maze else [])]
    try:
        q = (
            _of_a_dict(table, shapes, order)
            if isinstance(table, Mapping)
            else np.array(table, float)
        )
    except (TypeError, ValueError, IndexError) as error:
        raise QmazeError(f"This is no Q table for {task.world}: {error}") from None
    if q.shape not in shapes:
        raise QmazeError(
            f"Q's shape is {q.shape}. For {task.world}, it must be {' or '.join(map(str, shapes))}."
        )
    q = q.reshape(shapes[0])
    if np.isnan(q[mdp.allowed & mdp.live[:, None]]).any():
        raise QmazeError("Q has NaN in it.")
    return np.nan_to_num(q, posinf=1e299, neginf=-1e299)


def _of_a_dict(table: Mapping[Any, Any], shapes: list[tuple[int, ...]], order: str) -> Floats:
    entries = []
    for key, held in table.items():
        row = (
            held.items()
            if isinstance(held, Mapping)
            else enumerate(held)
            if np.ndim(held)
            else [((), held)]
        )
        entries += [(_flat((key, action), order), value) for action, value in row]
    q = np.zeros(shapes[-1] if entries and len(entries[0][0]) == 3 else shapes[0])
    for index, value in entries:
        q.flat[np.ravel_multi_index(index, q.shape)] = value
    return q


def _flat(key: Any, order: str) -> tuple[Any, ...]:
    if isinstance(key, str) and key.lower() in (*_OURS, "up", "down", "left", "right"):
        return (order.index(key[0].lower()),)
    return (
        tuple(x for each in key for x in _flat(each, order)) if isinstance(key, tuple) else (key,)
    )
