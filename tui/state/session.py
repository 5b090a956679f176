"""The runs on the current maze, and every change to them, with undo."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.errors import QmazeError
from engine.learners import BUILT_IN
from engine.options import SETTINGS
from engine.saving.snapshot import MISFITS, Snapshot, restore, snapshot
from engine.saving.stored_task import NOT_LOADED
from engine.saving.timeline import Timeline, size_of
from engine.settings import Options
from engine.support.wording import setting_text
from engine.training.run import Run
from engine.training.task import FIXED, Task
from engine.worlds.maze import Maze
from engine.worlds.world import World
from tui.state.tracked_run import TrackedRun

MOST_UNDO, FEWEST_UNDO, UNDO_BYTES = 100, 4, 4 * 2**20


_EDIT, _SETTINGS = "the edit", "the change of settings"


@dataclass(eq=False)
class Entry:
    """The runs as they were before something was done."""

    what: str
    runs: Sequence[Snapshot]
    past: Sequence[Snapshot] = field(default_factory=list)  # what the first could be rewound to

    @property
    def steps(self) -> int:
        return sum(each.steps for each in self.runs)

    @property
    def worked(self) -> bool:
        return any(each.worked for each in self.runs)

    @property
    def handiwork(self) -> set[object]:
        """What a person made, which no amount of training would bring back."""
        driven = {each for each in self.runs if each.facts["by_hand"]}
        return {each.task.maze for each in self.runs if each.task.world.edited} | driven


class Session:
    """The first run is the one on show. The second is its rival in a race."""

    def __init__(self, runs: Sequence[Run], earlier: Sequence[Sequence[Snapshot]] = ()) -> None:
        self.tracked_runs = [TrackedRun(run) for run in runs]
        self.asleep = [group for group in earlier if group[0].task.algorithm is NOT_LOADED]
        awake = [group for group in reversed(earlier) if group not in self.asleep]
        self.undos = [Entry(group[0].before or "the last change", group) for group in awake]
        self.redos: list[Entry] = []
        tasks = [*(each.task for group in awake for each in group), *(run.task for run in runs)]
        self.algorithms = {**BUILT_IN, **{task.settings.algo: task.algorithm for task in tasks}}
        self.changes = 0
        self.view = "value"
        self.cursor: int | None = None
        self.zoomed = False

    @property
    def tracked(self) -> TrackedRun:
        return self.tracked_runs[0]

    @property
    def run(self) -> Run:
        return self.tracked.run

    @property
    def task(self) -> Task:
        return self.run.task

    @property
    def other_algo(self) -> str:
        return "sarsa" if self.run.settings.algo == "q-learning" else "q-learning"

    def switch(self, algo: str, place: int = 0) -> None:
        """Bring this algorithm's run on show, or to be the rival. It is made if there is none."""
        kept = (each for each in self.tracked_runs[place:] if each.run.settings.algo == algo)
        tracked = next(kept, None)
        if tracked is None:
            options = {**self.task.given, "algo": algo}
            tracked = TrackedRun(Run(self.task.for_learner(self.algorithms[algo], options)))
        self.promote(tracked, place)

    def promote(self, tracked: TrackedRun, place: int = 0) -> None:
        moved = tracked.task.moved_to(self.task)  # the world may have changed while it was away
        if moved.mdp is not tracked.task.mdp:
            tracked.change(moved, "world")
        elif moved.world is not tracked.task.world or moved.settings != tracked.task.settings:
            tracked.change(moved, "")
        self.tracked_runs = [each for each in self.tracked_runs if each is not tracked]
        self.tracked_runs.insert(place, tracked)
        self.changes += 1

    def start_over(self, what: str, task: Task) -> None:
        """Fresh runs of the learner on show and of its rival."""
        runs = [Run(task)]
        for rival in (each.run for each in self.tracked_runs[1:2]):
            own = {**rival.task.given, "algo": rival.settings.algo}
            runs.append(Run(task.for_learner(rival.algorithm, own)))
        self._remember(what)
        self._show([TrackedRun(run) for run in runs])

    def new_maze(self) -> None:
        self.start_over("the new maze", self._remade({"seed": self.run.settings.seed + 1}))

    def _remade(self, options: Options, same_map: bool = False) -> Task:
        task = self.task
        return Task.make(task.world, {**task.given, **options}, task.algorithm, same_map=same_map)

    def choose_world(self, world: World | None) -> None:
        """A world comes with its own settings, so only the learner and the seed carry over."""
        rules, algorithm = self.run.settings, self.run.algorithm
        own = {k: v for k, v in self.task.given.items() if k == "explore" or k not in SETTINGS}
        fresh = TrackedRun(
            Run(Task.make(world, {**own, "algo": rules.algo, "seed": rules.seed}, algorithm))
        )
        self._remember("the change of world")
        self._show([fresh])

    def reset(self, count: int = 1) -> None:
        fresh = [TrackedRun(Run(each.task)) for each in self.tracked_runs[:count]]
        self._remember("the reset")
        self.tracked_runs[:count] = fresh

    def configure(self, options: Options, place: int = 0) -> bool:
        """Apply settings, live where they can be. True if that had to start a new run."""
        tracked = self.tracked_runs[place]
        if fixed := FIXED & options.keys():
            same_map = fixed == {"moves"}
            self.start_over(
                "the new moves" if same_map else "the new maze", self._remade(options, same_map)
            )
            return True
        task = tracked.task.changed(**options)
        old, new = tracked.task.settings.options(), task.settings.options()
        self._remember(_SETTINGS)
        changed = [
            f"{name} {setting_text(new[name])}" for name in options if new[name] != old[name]
        ]
        tracked.change(task, ", ".join(changed))
        if place and (moved := self.task.moved_to(task)).mdp is not self.task.mdp:
            self.tracked.change(moved, "world")
        return False

    def edit(self, maze: Maze, *, same_stroke: bool = False) -> None:
        task = replace(self.task, world=self.task.world.with_maze(maze, self.task.stage))
        _ = task.mdp.distance  # found now, off the event loop, rather than at the next frame
        if not same_stroke:
            self._remember(_EDIT)
        self.changes += 1
        self.tracked.change(task, "edit")

    def rewind(self, forward: bool) -> bool:
        """Go to the moment before or after this one, if there is one."""
        timeline, steps = self.tracked.timeline, self.run.steps
        moment = timeline.after(steps) if forward else timeline.before(steps)
        if moment is None:
            return False
        if timeline.after(steps) is None and not forward:
            self._remember("the rewind")
            timeline.keep(self.undos[-1].runs[0])
        self.tracked.jump(restore(moment))
        self.changes += 1
        return True

    def undo(self, again: bool = False) -> str | None:
        """Go back, or with `again` forward. Returns what was undone or redone."""
        source, other = (self.redos, self.undos) if again else (self.undos, self.redos)
        if not source:
            return None
        entry = source[-1]
        try:
            first, *rest = map(restore, entry.runs)
        except QmazeError:
            raise
        except MISFITS:
            source.pop()
            raise QmazeError(
                "That earlier run was damaged in its file. u goes further back."
            ) from None
        _push(other, self._entry(entry.what))
        source.pop()
        self._show([TrackedRun(first, Timeline(entry.past)), *map(TrackedRun, rest)])
        return entry.what

    def groups(self) -> list[Sequence[Snapshot]]:
        """For saving: the runs now, and then all that undo holds, the latest first."""
        entries = reversed([*self.undos, *(each for each in self.redos if each.worked)])
        earlier = ([replace(run, before=each.what) for run in each.runs] for each in entries)
        return [self._entry("").runs, *earlier, *self.asleep]

    def _entry(self, what: str) -> Entry:
        runs = [snapshot(each.run) for each in self.tracked_runs]
        return Entry(what, runs, self.tracked.timeline.moments)

    def _remember(self, what: str) -> None:
        # What was undone may hold training too, so it joins the past rather than being dropped.
        now = self._entry(what)
        for entry in self.redos:
            if entry.worked:
                _push(self.undos, entry)
        self.redos = []
        _push(self.undos, now)
        self.changes += 1

    def _show(self, tracked_runs: list[TrackedRun]) -> None:
        if tracked_runs[0].run.mdp.states != self.run.mdp.states:
            self.cursor = None
        self.tracked_runs = tracked_runs
        self.changes += 1


def _push(stack: list[Entry], entry: Entry) -> None:
    """Past the limits, it is the entry with the least to lose that goes."""
    for older in stack:
        older.past = []
    stack.append(entry)
    while len(stack) > FEWEST_UNDO and (
        len(stack) > MOST_UNDO or size_of([run for each in stack for run in each.runs]) > UNDO_BYTES
    ):
        worth = _worth(stack)
        stack.remove(min(stack[: 1 - FEWEST_UNDO], key=worth.__getitem__))


def _worth(stack: Sequence[Entry]) -> dict[Entry, tuple[bool, bool, bool, int]]:
    """Untouched runs count least; then those that went on after the change; then training.

    The last copy of something made by hand counts most.
    """
    worth, later = {}, set[object]()
    for entry in reversed(stack):
        ended = entry.what not in (_EDIT, _SETTINGS)
        worth[entry] = entry.worked, ended, ended and bool(entry.handiwork - later), entry.steps
        later |= entry.handiwork if ended else set()
    return worth
