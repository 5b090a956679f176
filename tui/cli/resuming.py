"""Opening a saved run for --resume, under the flags that come with it."""

import argparse
from itertools import pairwise
from pathlib import Path

from engine.errors import SettingError
from engine.training.run import Run
from engine.training.schedule import Schedule
from engine.worlds.world import World
from tui.cli.options import LENGTHS, given, of_a_file
from tui.cli.output import Output
lazy from engine.saving.snapshot import NOT_SAVED
lazy from engine.saving.storage import Group, open_groups
lazy from engine.worlds.from_gym.arguments import gym_flags, parse_gym_args


def resumed(
    args: argparse.Namespace, path: Path, out: Output
) -> tuple[list[Run], list[Group], list[str]]:
    """The runs, the earlier groups, and the settings that were changed.

    Flags given with --resume act as live changes do. `--episodes` is the total to reach.
    """
    runs, earlier = open_groups(path, args.algo)
    run = runs[0]
    _refuse_another_world(args, run.task.world)
    task = run.task.changed(**{**given(args), "algo": None})
    old, new = run.settings.options(), task.settings.options()
    changed = [name for name in new if new[name] != old[name]]
    if "q_init" in changed and "q_init" in given(args):
        raise SettingError(
            "q_init", "a saved run has its Q already. Leave this out, or start anew."
        )
    for episode, what in run.marks:
        if episode == run.episodes and what.startswith(NOT_SAVED):
            out.complain(f"{path}: part of the learner {what}.")
    if LENGTHS & {*changed}:
        progress = max(run.progress, Schedule(task.settings).progress(run.episodes, run.steps))
        if old["alpha"] != old["alpha_final"] and progress > 0.5:
            out.complain("α falls over the second half of training, so its schedule has moved.")
        else:  # the past is just as it would have been
            changed = [name for name in changed if name not in LENGTHS]
    run.change(task, ", ".join(changed))
    return runs, earlier, changed


def _refuse_another_world(args: argparse.Namespace, saved: World) -> None:
    """The command that made a run may be typed again, but its world cannot be changed."""
    problem = "a saved run holds its own world. Leave this out, or start anew."
    if args.world is not None and args.world != saved.name:
        raise SettingError("world", problem)
    for name, value in of_a_file(args).items():
        if (f"--{name}", value) not in pairwise(saved.flags):
            raise SettingError(name, problem)
    if not set(gym_flags(parse_gym_args(args.gym_arg or ()))) <= set(saved.flags):
        raise SettingError("gym_arg", problem)
