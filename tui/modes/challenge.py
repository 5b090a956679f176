"""The challenge: a fresh maze in fog, first for you and then for the learner."""

from dataclasses import replace

from engine.mdp import Event
from engine.support.wording import count, number
from engine.training.run import Run
from engine.training.task import Task
from tui.controller import Controller
from tui.keys import Key, key
from tui.mode import View
from tui.modes import live
from tui.modes.base import DIRECTIONS, BaseMode, Entrance
from tui.reports import scenes
from tui.state.tracked_run import TrackedRun
from tui.style.text import BLANK, Row, heading, table, wrapped
from tui.style.theme import Ink
from tui.widgets.panels import progress

_SIDE = 11  # larger is no fun on foot
_SHOWN = 5


class Challenge(BaseMode):
    name = "the challenge"
    entrance = Entrance(
        "f",
        "Fog challenge",
        "Play a fresh maze in fog, and then see the learner try it.",
        inside="driving",
    )

    def __init__(self, controller: Controller, rounds: int = 1) -> None:
        super().__init__(controller)
        rules, algorithm = self.session.run.settings, self.session.run.algorithm
        shape = {
            "rows": min(rules.rows, _SIDE),
            "cols": min(rules.cols, _SIDE),
            "braid": rules.braid,
        }
        shape = shape if self.session.task.world.generated else {}
        seed = (rules.seed + 1000 + rounds) % 10**15
        task = Task.make(None, {**shape, "seed": seed, "algo": rules.algo}, algorithm)
        self._yours, self._theirs = TrackedRun(Run(task)), TrackedRun(Run(task))
        self._rounds, self._handed_over = rounds, False
        self._seen = {self._yours.run.state}
        self._scene = scenes.blank(task.mdp)

    @property
    def tracked(self) -> TrackedRun:
        return self._theirs if self._handed_over else self._yours

    @property
    def footer(self) -> tuple[str, ...]:
        return "up", "space", "r", "escape", "?"

    def label(self, bound: Key) -> str:
        waiting = "space" in bound.names and not self._handed_over
        return "Learner's turn" if waiting else super().label(bound)

    def view(self, eager: bool) -> View:
        tracked = self.tracked
        if self._handed_over:
            tracked.update_scene(self.controller.jobs, 0, "value", tracked.scale, eager)
            return View([self.picture(tracked, "the learner's turn")], self._panel, self._result())
        picture = replace(
            self.picture(tracked, "fog"), scene=self._scene, seen=frozenset(self._seen)
        )
        told = "Find the goal, knowing only what the agent would: your place, and the rewards."
        if tracked.run.episodes:
            told = "Play again to do better, or press space to let the learner try."
        return View([picture], self._panel, told)

    def _panel(self, width: int, _: int) -> list[Row]:
        run, recent = self.tracked.run, self._yours.recent
        rows: list[Row] = [progress.counts(self.tracked, width), BLANK]
        if not self._handed_over:
            rows += [
                progress.figure(
                    "reward", number(recent[-1].reward) if recent else progress.UNKNOWN
                ),
                progress.figure(
                    "so far", number(run.episode.reward), count(run.episode.length, "move")
                ),
                BLANK,
            ]
        yours, theirs = (
            each.run.history["steps"].astype(int).tolist() for each in (self._yours, self._theirs)
        )

        def told(moves: int) -> str:
            return "cut off" if moves >= run.settings.max_steps else str(moves)

        first = max(0, len(yours) - _SHOWN)
        moves = [["episode", "you", "learner"]]
        for episode in range(first, max(len(yours), min(len(theirs), first + _SHOWN), 1)):
            cells = (
                told(each[episode]) if episode < len(each) else "–" for each in (yours, theirs)
            )
            moves.append([str(episode + 1), *cells])
        moves.append(["best", *(told(min(each)) if each else "–" for each in (yours, theirs))])
        rows += [heading("moves"), table(moves, gap=4), BLANK]
        if self._handed_over:
            rows += wrapped(f"The shortest route is {run.mdp.shortest} moves.", width, Ink.MUTED)
        return rows

    def _result(self) -> str:
        yours, theirs = self._yours.run.history, self._theirs.run.history
        won = yours["steps"][yours["success"] > 0]
        if not len(won):
            return "You did not reach the goal. " + live.verdict(self._theirs, self.training)[0]
        best = int(won.min())
        played = int(((yours["steps"] == best) & (yours["success"] > 0)).argmax()) + 1
        matched = theirs["episode"][(theirs["steps"] <= best) & (theirs["success"] > 0)]
        learner = (
            f"needed {count(int(matched[0]) + 1, 'episode')} to match that"
            if len(matched)
            else "has not matched that yet"
        )
        return f"You got to the goal in {best} moves in episode {played}. The learner {learner}."

    def pace(self) -> float:
        return 100 + 3 * super().pace()

    def advance(self, steps: int) -> None:
        self._theirs.train(steps)
        if self._theirs.spent:
            self.playback.pause()

    @key("up down left right", "Move", "Move through the fog.")
    def move(self, pressed: str) -> None:
        if self._handed_over:
            self.controller.say("It is the learner's turn. r starts another challenge.")
            return
        action = DIRECTIONS.index(pressed)
        taken = self._yours.step(action)
        self._seen.add(
            self.moved(taken.state, pressed) if taken.event == Event.BUMP else taken.next_state
        )

    @key("space", "Train", "Let the learner play the same maze, or pause it.")
    def toggle(self) -> None:
        self._handed_over = True
        super().toggle()

    @key("r", "Another", "Start another challenge.")
    def again(self) -> None:
        self.controller.open(Challenge(self.controller, self._rounds + 1))
