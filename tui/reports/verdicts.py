"""Sentences about a task or a run, shared by the app and the command line."""

from engine.analysis.assessment import Assessment
from engine.analysis.progress import Progress
from engine.settings import Settings
from engine.support.wording import count, number, setting_text, share
from engine.training.task import Task
from engine.worlds.dynamics import is_gusty


def world_name(task: Task) -> str:
    if task.maze and (task.world.generated or not task.world.name):
        return f"{task.settings.rows}×{task.settings.cols}"
    return task.world.title or task.world.name


def weather(task: Task) -> list[str]:
    rules = task.settings
    named = {"wind": rules.wind, "slip": rules.slip}
    told = [f"{name} {number(chance, 2)}" for name, chance in named.items() if chance]
    if rules.moves != Settings.moves:
        told.append(f"{rules.moves} moves")
    if task.maze and is_gusty(task.maze, rules):
        told.append("gusts")
    if task.world.changes:
        told.append(f"map {task.stage + 1} of {len(task.world.changes) + 1}")
    return told


def described(task: Task, *names: str) -> str:
    """Some settings, with those that were fitted to the world marked."""
    symbols = {
        "alpha": "α",
        "gamma": "γ",
        "epsilon": "ε",
        "alpha_final": "final α",
        "temperature": "τ",
    }
    values = task.settings.options()
    return "  ".join(
        f"{symbols.get(name, name.replace('_', ' '))} {setting_text(values[name])}"
        + (" (auto)" if name in task.auto else "")
        for name in names
    )


def route_verdict(progress: Progress) -> str:
    """Where the greedy route goes, against the shortest."""
    task, route, shortest = progress.task, progress.route, progress.task.mdp.shortest
    if shortest is None:
        return "No route leads from the start to a goal."
    if route.outcome == "goal":
        against = "the shortest" if route.moves == shortest else f"the shortest is {shortest:,}"
        if route.moves > task.settings.max_steps:
            against = f"more than the step cap of {task.settings.max_steps:,}"
        return f"The greedy route reaches the goal in {count(route.moves, 'move')}: {against}."
    fate = "loops" if route.outcome == "loop" else "ends in a trap"
    return f"The greedy route {fate} at {task.place(route.states[-1])}. {wave_verdict(progress)}"


def has_arrived(progress: Progress) -> bool:
    """Whether the wave has reached the start."""
    mdp = progress.task.mdp
    return mdp.has_goal and bool(progress.lit[mdp.first_state])


def wave_reach(progress: Progress) -> int:
    """A side passage can be lit from as far away as the start, before the start is."""
    shortest = progress.task.mdp.shortest or 1
    return shortest if has_arrived(progress) else min(progress.reach, shortest - 1)


def wave_verdict(progress: Progress) -> str:
    if not (reach := wave_reach(progress)):
        return "No arrow leads to the goal yet."
    shortest = count(progress.task.mdp.shortest or 0, "move")
    return f"Arrows lead to the goal from {reach:,} of {shortest} away."


def verdict(assessment: Assessment) -> str:
    """With wind, the best move can point at a wall, so there one route says too little."""
    truth = assessment.truth
    if truth.mdp.actions == 1:
        error = number(assessment.overall.error, 2)
        return f"With one action it can only predict. Its values are off by {error} (RMS)."
    if assessment.learned_to_stay_away:
        return (
            f"Not solved: it learned the optimum, and that does not arrive. It gets there "
            f"{share(assessment.arrival)} of the time; {share(truth.best_arrival)} is possible."
        )
    if not truth.by_value:
        return route_verdict(assessment.progress)
    arrives = f", and arrives {share(assessment.arrival)}" if truth.mdp.has_goal else ""
    return (
        f"{'Solved' if assessment.solved else 'Not solved'}: the greedy policy is worth "
        f"{number(round(assessment.value, 9))} (best {number(truth.optimum.value)}){arrives}."
    )
