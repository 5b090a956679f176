"""The runs on the current maze, and every change to them, with undo."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.errors import QmazeError
from engine.learners import BUILT_IN
from engine.saving.snapshot import MISFITS, Snapshot, restore, snapshot
from engine.saving.storage import NOT_LOADED
from engine.saving.timeline import Timeline, size_of
from engine.settings import MAZE, SETTINGS, Options
from engine.support.wording import setting_text
from engine.training.run import Run
from engine.training.task import Task
from engine.worlds.maze import Maze
from engine.worlds.world import World
from tui.watch import Watch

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
    """The first watch is the one on show. The second is its rival in a race."""

    def __init__(self, runs: Sequence[Run], earlier: Sequence[Sequence[Snapshot]] = ()) -> None:
        self.watches = [Watch(run) for run in runs]
        self.asleep = [group for group in earlier if group[0].algorithm is NOT_LOADED]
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
    def watch(self) -> Watch:
        return self.watches[0]

    @property
    def run(self) -> Run:
        return self.watch.run

    @property
    def task(self) -> Task:
        return self.run.task

    @property
    def other_algo(self) -> str:
        return "sarsa" if self.run.settings.algo == "q-learning" else "q-learning"

    def switch(self, algo: str, place: int = 0) -> None:
        """Bring this algorithm's run on show, or to be the rival. It is made if there is none."""
        kept = (each for each in self.watches[place:] if each.run.settings.algo == algo)
        watch = next(kept, None)
        if watch is None:
            task = self.task.alongside({**self.task.given, "algo": algo}, self.algorithms[algo])
            watch = Watch(Run(task, self.algorithms[algo]))
        self.promote(watch, place)

    def promote(self, watch: Watch, place: int = 0) -> None:
        if watch.task.mdp is not self.task.mdp:  # the world has changed while it was away
            same = watch.task.maze == self.task.maze
            rules = watch.task.moved_to(self.task)
            watch.change(rules, "" if same and rules.settings == watch.task.settings else "world")
        self.watches = [each for each in self.watches if each is not watch]
        self.watches.insert(place, watch)
        self.changes += 1

    def start_over(self, what: str, task: Task) -> None:
        """Fresh runs of the learner on show and of its rival."""
        runs = [Run(task, self.run.algorithm)]
        for rival in (each.run for each in self.watches[1:2]):
            own = {**rival.task.given, "algo": rival.settings.algo}
            runs.append(Run(task.alongside(own, rival.algorithm), rival.algorithm))
        self._remember(what)
        self._show([Watch(run) for run in runs])

    def new_maze(self) -> None:
        self.start_over("the new maze", self.task.remade(seed=self.run.settings.seed + 1))

    def choose_world(self, world: World | None) -> None:
        """A world comes with its own settings, so only the learner and the seed carry over."""
        rules = self.run.settings
        task = Task.make(world, {"algo": rules.algo, "seed": rules.seed}, self.run.algorithm)
        fresh = Watch(Run(task, self.run.algorithm))
        self._remember("the change of world")
        self._show([fresh])

    def reset(self, count: int = 1) -> None:
        fresh = [Watch(Run(each.task, each.run.algorithm)) for each in self.watches[:count]]
        self._remember("the reset")
        self.watches[:count] = fresh

    def configure(self, options: Options, place: int = 0) -> bool:
        """Apply settings, live where they can be; None means auto. True if that made a new maze."""
        watch = self.watches[place]
        if any(SETTINGS[name].group == MAZE for name in options):
            self.start_over("the new maze", self.task.remade(**options))
            return True
        autos = [name for name, value in options.items() if value is None]
        task = watch.task.changed(**options)
        task = task.refitted(autos) if autos else task
        old, new = watch.task.settings.options(), task.settings.options()
        self._remember(_SETTINGS)
        changed = [
            f"{name} {setting_text(new[name])}" for name in options if new[name] != old[name]
        ]
        watch.change(task, ", ".join(changed))
        if place and task.mdp is not self.task.mdp:
            self.watch.change(self.task.moved_to(task), "world")
        return False

    def edit(self, maze: Maze, *, same_stroke: bool = False) -> None:
        task = self.task.edited(maze)
        _ = task.mdp.distance  # found now, off the event loop, rather than at the next frame
        if not same_stroke:
            self._remember(_EDIT)
        self.changes += 1
        self.watch.change(task, "edit")

    def rewind(self, forward: bool) -> bool:
        """Go to the moment before or after this one, if there is one."""
        timeline, steps = self.watch.timeline, self.run.steps
        moment = timeline.after(steps) if forward else timeline.before(steps)
        if moment is None:
            return False
        if timeline.after(steps) is None and not forward:
            self._remember("the rewind")
            timeline.keep(self.undos[-1].runs[0])
        self.watch.jump(restore(moment))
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
        self._show([Watch(first, Timeline(entry.past)), *map(Watch, rest)])
        return entry.what

    def groups(self) -> list[Sequence[Snapshot]]:
        """For saving: the runs now, and then all that undo holds, the latest first."""
        entries = reversed([*self.undos, *(each for each in self.redos if each.worked)])
        earlier = ([replace(run, before=each.what) for run in each.runs] for each in entries)
        return [self._entry("").runs, *earlier, *self.asleep]

    def _entry(self, what: str) -> Entry:
        runs = [snapshot(each.run) for each in self.watches]
        return Entry(what, runs, self.watch.timeline.moments)

    def _remember(self, what: str) -> None:
        # What was undone may hold training too, so it joins the past rather than being dropped.
        now = self._entry(what)
        for entry in self.redos:
            if entry.worked:
                _push(self.undos, entry)
        self.redos = []
        _push(self.undos, now)
        self.changes += 1

    def _show(self, watches: list[Watch]) -> None:
        if watches[0].run.mdp.states != self.run.mdp.states:
            self.cursor = None
        self.watches = watches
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
