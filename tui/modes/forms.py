"""The forms and lists that several modes open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import QmazeError, SettingError
from engine.options import known_to, used_by
from engine.settings import AUTO, LEARNING, MAZE, RULES, Setting
from engine.support.wording import setting_text
from engine.training.task import FIXED, Task
from tui.controller import Controller
from tui.dialogs import Choice, Field, Form, Picker, Question
from tui.style.theme import Ink


def ask_for_settings(
    controller: Controller, place: int = 0, then: Callable[[], None] = lambda: None
) -> None:
    """Live settings for the run on show or, at place 1, for its rival."""
    tracked = controller.session.tracked_runs[place]
    task, values = tracked.task, tracked.task.settings.options()
    known = known_to(task.algorithm)
    fields = [
        Field(
            each.name,
            setting_text(values[each.name]),
            _help(each),
            "auto" if each.name in task.auto else "",
            partial(_parse, each),
        )
        for each in _offered(task, place)
    ]

    def submit(form: Form) -> None:
        options = {name: _parse(known[name], text) for name, text in form.changes.items()}
        options = {name: value for name, value in options.items() if value != values[name]}

        def applied(fresh: bool) -> None:
            form.done = True
            controller.say(
                "A new run. u undoes it." if fresh else "Changed. What was learned is kept."
            )
            if "q_init" in options and not fresh:
                controller.say("q-init applies when Q is next made afresh: press 0.")
            then()

        form.done = not options
        if options:
            work = partial(controller.session.configure, options, place)
            controller.change_session("Applying", work, applied, partial(refuse, form))

    controller.dialog = Form(f"Settings: {tracked.run.algorithm.title}", fields, submit)


def _offered(task: Task, place: int) -> list[Setting]:
    groups = [LEARNING]
    if task.world.table is None:
        groups.append(RULES)
    if not place:
        groups.append(MAZE)
    used = used_by(task.algorithm, task.settings.explore)
    if not (task.maze and any(task.maze.push)):
        del used["gusts"]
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
    return AUTO if setting.is_auto(text) else setting.parse(text)


def refuse(form: Form, error: Exception) -> None:
    """Keep the form open, and say in it what was wrong."""
    if isinstance(error, SettingError):
        form.refuse(f"{error.name.replace('_', '-')}: {error.problem}", error.name)
    elif isinstance(error, OSError):
        form.refuse(f"Cannot write there: {error.strerror}.")
    elif isinstance(error, QmazeError):
        form.refuse(str(error))
    else:
        raise error


def ask_for_learner(
    controller: Controller, title: str, pick: Callable[[str], None], *more: Choice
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
    write: Callable[[Path], object],
    use: Callable[[Path], str],
    made: Callable[[Path], list[Path]] = lambda path: [path],
    guard: Callable[[Path], None] = lambda path: None,
) -> None:
    """Ask where, ask again before overwriting, and say how to `use` the result."""

    def go(form: Form, path: Path) -> None:
        def written(_: object) -> None:
            form.done = True
            controller.say(f"Saved. {use(path)}", Ink.GOOD)

        controller.dialog = form
        controller.change_session("Saving", partial(write, path), written, partial(refuse, form))

    def submit(form: Form) -> None:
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
            go(form, path)

    where = f"A name, or a whole path. Names are taken from {Path().absolute()}"
    controller.dialog = Form(title, [Field("to", suggestion, where)], submit)
