"""The command that repeats a run."""

import shlex

from engine.options import flags, used_by
from engine.settings import Settings
from engine.training.run import NEW_MAP, Run
from engine.training.task import Task


def obstacle(run: Run) -> str:
    """Why no command could repeat this run, if none could."""
    if run.task.world.edited:
        return "The maze was edited"
    if run.by_hand:
        return "You drove some of its moves"
    if run.steps and any(what != NEW_MAP for _, what in run.marks):
        return "Settings were changed along the way"
    return ""


def command(task: Task) -> str:
    """What the user gave, and whatever else a fresh start would now fit differently."""
    options = task.settings.options()
    given = {name: options[name] for name in task.given}
    while True:
        fresh = Task.make(task.world, given, task.algorithm).settings.options()
        differing = [
            name
            for name, value in options.items()
            if value not in (fresh[name], None) and name not in given
        ]
        if not differing:
            break
        given |= {name: options[name] for name in differing}

    words = ["qmaze"]
    if task.world.name:
        words += (
            [f"--world={task.world.name}"]
            if task.world.name[0] == "-"
            else ["--world", task.world.name]
        )
        words += task.world.flags
    return shlex.join([*words, *flags({"seed": Settings.seed, **given}, str)])


def briefest(task: Task) -> str:
    """The command, without the flags that would change nothing."""
    used = used_by(task.algorithm, task.settings)
    for name in task.given:
        fewer = {other: value for other, value in task.given.items() if other != name}
        shorter = Task.make(task.world, fewer, task.algorithm)
        old, new = task.settings.options(), shorter.settings.options()
        task = shorter if all(old[each] == new.get(each) for each in used) else task
    return command(task).replace(" --seed 0", "")
