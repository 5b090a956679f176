"""The runs on the current maze, and every change to them, with undo.

A change does its slow part in the background, from tasks and snapshots, which cannot change. Then
it swaps the result in, all at once. So the session can be drawn or saved at any time.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from engine.errors import QmazeError
from engine.learners import BUILT_IN
from engine.options import SETTINGS
from engine.saving.snapshot import MISFITS, Snapshot, restore, snapshot
from engine.saving.stored_task import NOT_LOADED
from engine.saving.timeline import Timeline
from engine.settings import Options
from engine.support.wording import setting_text
from engine.training.run import Run
from engine.training.task import FIXED, Task
from engine.worlds.maze import Maze
from engine.worlds.world import World
from tui.state.jobs import in_background
from tui.state.tracked_run import TrackedRun
from tui.state.undo import EDIT, NEW_SETTINGS, Entry, push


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
        self.before_own_code: Callable[[], None] = lambda: None  # that is loaded later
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

    async def switch(self, algo: str, place: int = 0) -> None:
        """Bring this algorithm's run on show, or to be the rival. It is made if there is none."""
        kept = (each for each in self.tracked_runs[place:] if each.run.settings.algo == algo)
        task, algorithm = self.task, self.algorithms[algo]
        tracked = next(kept, None) or await in_background(
            lambda: _begun(task.for_learner(algorithm, {**task.given, "algo": algo}))
        )
        await self.promote(tracked, place)

    async def promote(self, tracked: TrackedRun, place: int = 0) -> None:
        moved = await _built(partial(tracked.task.moved_to, self.task))  # it may have changed
        if moved.mdp is not tracked.task.mdp:
            tracked.change(moved, "world")
        elif moved.world is not tracked.task.world or moved.settings != tracked.task.settings:
            tracked.change(moved, "")
        self.tracked_runs = [each for each in self.tracked_runs if each is not tracked]
        self.tracked_runs.insert(place, tracked)
        self.changes += 1

    async def new_maze(self) -> None:
        await self._start_over("the new maze", {"seed": self.run.settings.seed + 1})

    async def _start_over(self, what: str, options: Options, same_map: bool = False) -> None:
        """Fresh runs of the learner on show and of its rival."""
        old, *rivals = (each.task for each in self.tracked_runs[:2])

        def begin() -> list[TrackedRun]:
            task = Task.make(old.world, {**old.given, **options}, old.algorithm, same_map=same_map)
            others = (
                task.for_learner(rival.algorithm, {**rival.given, "algo": rival.settings.algo})
                for rival in rivals
            )
            return [_begun(each) for each in (task, *others)]

        self._replace(what, await in_background(begin))

    async def choose_world(self, world: World | None) -> None:
        """A world comes with its own settings, so only the learner and the seed carry over."""
        rules, algorithm = self.run.settings, self.run.algorithm
        own = {k: v for k, v in self.task.given.items() if k == "explore" or k not in SETTINGS}
        options = {**own, "algo": rules.algo, "seed": rules.seed}
        fresh = await in_background(lambda: _begun(Task.make(world, options, algorithm)))
        self._replace("the change of world", [fresh])

    async def take_up(self, task: Task, what: str) -> None:
        self._replace(what, [await in_background(partial(_begun, task))])

    async def reset(self, count: int = 1) -> None:
        tasks = [each.task for each in self.tracked_runs[:count]]
        fresh = await in_background(lambda: [_begun(task) for task in tasks])
        self._replace("the reset", fresh + self.tracked_runs[count:])

    async def configure(self, options: Options, place: int = 0) -> bool:
        """Apply settings, live where they can be. True if that had to start a new run."""
        if fixed := FIXED & options.keys():
            same_map = fixed == {"moves"}
            await self._start_over(
                "the new moves" if same_map else "the new maze", options, same_map
            )
            return True
        tracked = self.tracked_runs[place]
        task = await _built(partial(tracked.task.changed, **options))
        old, new = tracked.task.settings.options(), task.settings.options()
        self._remember(NEW_SETTINGS)
        changed = [
            f"{name} {setting_text(new[name])}" for name in options if new[name] != old[name]
        ]
        tracked.change(task, ", ".join(changed))
        if place and (moved := self.task.moved_to(task)).mdp is not self.task.mdp:
            self.tracked.change(moved, "world")
        return False

    async def edit(self, maze: Maze, *, same_stroke: bool = False) -> None:
        world = self.task.world.with_maze(maze, self.task.stage)
        task = await _built(partial(replace, self.task, world=world))
        if not same_stroke:
            self._remember(EDIT)
        self.changes += 1
        self.tracked.change(task, "edit")

    async def rewind(self, forward: bool) -> bool:
        """Go to the moment before or after this one, if there is one."""
        timeline, steps = self.tracked.timeline, self.run.steps
        moment = timeline.after(steps) if forward else timeline.before(steps)
        if moment is None:
            return False
        run = await in_background(partial(restore, moment))
        if timeline.after(steps) is None and not forward:
            self._remember("the rewind")
            timeline.keep(self.undos[-1].runs[0])
        self.tracked.jump(run)
        self.changes += 1
        return True

    async def undo(self, again: bool = False) -> str | None:
        """Go back, or with `again` forward. Returns what was undone or redone."""
        source, other = (self.redos, self.undos) if again else (self.undos, self.redos)
        if not source:
            return None
        entry = source[-1]

        def revive() -> list[TrackedRun]:
            first, *rest = map(restore, entry.runs)
            return [TrackedRun(first, Timeline(entry.past)), *map(TrackedRun, rest)]

        try:
            revived = await in_background(revive)
        except QmazeError:
            raise
        except MISFITS:
            source.pop()
            raise QmazeError(
                "That earlier run was damaged in its file. u goes further back."
            ) from None
        push(other, self._entry(entry.what))
        source.pop()
        self._show(revived)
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
                push(self.undos, entry)
        self.redos = []
        push(self.undos, now)
        self.changes += 1

    def _replace(self, what: str, tracked_runs: list[TrackedRun]) -> None:
        self._remember(what)
        self._show(tracked_runs)

    def _show(self, tracked_runs: list[TrackedRun]) -> None:
        if tracked_runs[0].run.mdp.states != self.run.mdp.states:
            self.cursor = None
        self.tracked_runs = tracked_runs
        self.changes += 1


def require_picture(world: World) -> World:
    if world.maze is None and world.names is None:
        raise QmazeError(
            f"{world.name or world.title} is no grid, so it can't be drawn. Use `qmaze train`."
        )
    return world


def _begun(task: Task) -> TrackedRun:
    return TrackedRun(Run(task))


async def _built(make: Callable[[], Task]) -> Task:
    """With its table and its distances worked out, which would otherwise hold up a frame."""
    task = await in_background(make)
    await in_background(lambda: task.mdp.distance)
    return task
