"""What is said about a level and its result, by the command and by the app."""

from engine.game.judge import ENOUGH, SEEDS, Result
from engine.game.level import Level
from engine.options import steps_by_one_over_n
from engine.support.wording import count, number, setting_text
from engine.training.task import Task
from engine.worlds.tiles import FLOOR, GOAL, START

WORDS = (
    "Q is its guess at what each move is worth, and an arrow is the move with the best Q. After "
    "each step, Q goes a share α of the way to a target: the reward, and γ times the Q that "
    "follows. ε is the chance of a random move. An episode is one go, from S. The exact answer is "
    "what a perfect learner would know."
)
PAR = (
    "Par is the least that is known to meet both goals. Each notch that a knob is turned from its "
    "start counts one, and so does each tile, move, or changed line."
)


def stars(earned: int) -> str:
    return "★" * earned + "☆" * (3 - earned)


def counted(level: Level, cost: int) -> str:
    if level.starter:
        return count(cost, "line")
    if level.knobs and not (level.paint or level.longest_walk):
        return f"{cost} notch" if cost == 1 else f"{cost} notches"
    return count(cost, "change" if level.knobs else "tile" if level.paint else "move")


def aims(
    level: Level, result: Result | None, cost: int, with_par: bool = True
) -> list[tuple[bool, str, str]]:
    """For each star: whether it is earned, what it asks, and how that stands.

    Until a level is won, par would give its answer away.
    """
    earned = result.earned if result else (False,) * 3
    marks = result.marks if result and not result.error else ()
    tallies = (
        [f"{x} of {len(marks)}" if marks else "" for x in (result.passes, result.better)]
        if result
        else ["", ""]
    )
    better = f"{ENOUGH} of {SEEDS} {level.better.say}" if level.better else "comes with the first"
    par = "comes with the first" if level.par is None else f"par: {counted(level, level.par)}"
    par = par if with_par or level.par is None else "match par, which a win reveals"
    return [
        (earned[0], f"{ENOUGH} of {SEEDS} {level.goal.say}", tallies[0]),
        (earned[1], better, tallies[1] if level.better else ""),
        (earned[2], par, f"yours {cost}"),
    ]


def facts(level: Level, task: Task) -> str:
    """How things stand, so that the player can work the answer out."""
    rules = task.settings
    alpha = "1/n" if steps_by_one_over_n(task.algorithm, rules) else setting_text(rules.alpha)
    if rules.alpha_final != rules.alpha and alpha != "1/n":
        alpha += f"→{setting_text(rules.alpha_final)}"
    told = [f"α {alpha}", f"γ {setting_text(rules.gamma)}", f"ε {setting_text(rules.epsilon)}"]
    told += [f"Q₀ {number(rules.q_init)}"] if rules.q_init else []
    told += ["starts anywhere"] if rules.random_starts else []
    length = (rules.total_steps, "step") if rules.total_steps else (rules.episodes or 0, "episode")
    learner = "Your rule" if level.starter else task.algorithm.title
    return f"{learner}: {', '.join(told)}, {count(*length)}.{_pay(level, task)}"


def _pay(level: Level, task: Task) -> str:
    rules, maze = task.settings, task.maze
    if level.kind == "fog" or maze is None or task.world.table:
        return ""
    tiles = {**maze.present, **{each: maze.legend[each] for each in level.paint}}
    pays = [f"step {number(rules.step_reward)}", f"bump {number(rules.bump_reward)}"]
    for symbol, tile in sorted(tiles.items(), key=lambda each: each[0] != GOAL):
        if symbol not in (FLOOR, START) and tile.kind != "wall":
            name = symbol if symbol in (GOAL, *maze.tiles) else tile.kind
            noise = f" ± {number(tile.noise)}" if tile.noise else ""
            pays.append(f"{name} {number(tile.pays(rules))}{noise}")
    return f" Pay: {', '.join(pays)}."
