"""The forms and lists that several modes open."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from engine.errors import QmazeError, SettingError
from engine.options import known_to, used_by
from engine.settings import AUTO, CORE, LEARNING, MAZE, RULES, Setting
from engine.support.wording import dashed, setting_text
from engine.training.task import FIXED, Task
from tui.controller import Controller
from tui.dialogs import Choice, Field, Form, Picker, Question
from tui.keys import Action, perform
from tui.style.theme import Ink


def ask_for_settings(controller: Controller, place: int = 0, then: Action = lambda: None) -> None:
    """Live settings for the run on show or, at place 1, for its rival."""
    tracked = controller.session.tracked_runs[place]
    task, values = tracked.task, tracked.task.settings.options()
    known = known_to(task.algorithm)
    fields = [
        Field(
            each.name,
            setting_text(values[each.name]),
            _help(each),
            f"(auto) {each.help}" if each.name in task.auto else each.help,
            partial(_parse, each),
        )
        for each in _offered(task, place)
    ]

    async def submit(form: Form) -> None:
        options = {name: _parse(known[name], text) for name, text in form.changes.items()}
        options = {name: value for name, value in options.items() if value != values[name]}
        with closing(controller, form):
            if not options:
                return
            with controller.notice("Applying"):
                fresh = await controller.session.configure(options, place)
            if fresh:
                controller.say("A new run. u undoes it.")
            elif "q_init" in options:
                controller.say("q-init applies when Q is next made afresh: press 0.")
            else:
                controller.say("Changed. What was learned is kept.")
            await perform(then)

    controller.dialog = Form(f"Settings: {tracked.run.algorithm.title}", fields, submit)


def _offered(task: Task, place: int) -> list[Setting]:
    groups = [LEARNING]
    if task.world.table is None:
        groups.append(RULES)
    if not place:
        groups.append(MAZE)
    used = used_by(task.algorithm, task.settings)
    if not (task.maze and any(task.maze.push)):
        del used["gusts"]
    used |= {"alpha": CORE["alpha"]} if task.settings.sample_average else {}  # a value ends that
    if place:
        del used["moves"]
    offered = [each for group in groups for each in used.values() if each.group == group]
    return [
        each
        for each in offered
        if each.name != "algo"
        and (each.group != MAZE or task.world.generated or each.name == "seed")
    ]


def _help(setting: Setting) -> str:
    effect = " It starts a new run." if setting.name in FIXED else ""
    return f"{setting.help}{effect}\nUse {setting.allowed}{', or auto' if setting.auto else ''}."


def _parse(setting: Setting, text: str) -> object:
    """A choice may be cut short, so long as that leaves only one."""
    begun = [each for each in setting.choices if each.startswith(text.lower())]
    return AUTO if setting.is_auto(text) else setting.parse(begun[0] if len(begun) == 1 else text)


@contextmanager
def closing(controller: Controller, form: Form) -> Iterator[None]:
    """Close the form if all goes well. If not, say in it what was wrong."""
    try:
        yield
    except SettingError as error:
        form.refuse(f"{dashed(error.name)}: {error.problem}", error.name)
    except OSError as error:
        form.refuse(f"Cannot write there: {error.strerror}.")
    except QmazeError as error:
        form.refuse(str(error))
    else:
        controller.dialog = None


def ask_for_learner(
    controller: Controller, title: str, pick: Callable[[str], object], *more: Choice
) -> None:
    algorithms = controller.session.algorithms
    choices = [
        Choice(
            each.title,
            each.summary,
            partial(pick, name),
            name.rpartition("/")[2][-24:],
        )
        for name, each in algorithms.items()
    ]
    controller.dialog = Picker(
        title, [*choices, *more], list(algorithms).index(controller.session.run.settings.algo)
    )


def ask_to_write(
    controller: Controller,
    title: str,
    suggestion: str,
    write: Callable[[Path], Awaitable[None]],
    use: Callable[[Path], str],
    made: Callable[[Path], list[Path]] = lambda path: [path],
    guard: Callable[[Path], None] = lambda path: None,
) -> None:
    """Ask where, ask again before overwriting, and say how to `use` the result."""

    async def go(form: Form, path: Path) -> None:
        controller.dialog = form
        with closing(controller, form):
            with controller.notice("Saving"):
                await write(path)
            controller.say(f"Saved. {use(path)}", Ink.GOOD)

    async def submit(form: Form) -> None:
        try:
            path = Path(form.fields[0].text.strip()).expanduser()
            there = [str(each) for each in made(path) if each.is_file()]
            guard(path)
        except QmazeError as error:
            form.refuse(str(error))
            return
        except (OSError, RuntimeError) as error:
            form.refuse(f"That is no place to write: {getattr(error, 'strerror', error)}")
            return
        if there:
            text = f"Overwrite {' and '.join(there)}?"
            controller.dialog = Question("It is there already", text, partial(go, form, path))
        else:
            await go(form, path)

    where = f"A name, or a whole path. Names are taken from {Path().absolute()}"
    controller.dialog = Form(title, [Field("to", suggestion, where)], submit)
