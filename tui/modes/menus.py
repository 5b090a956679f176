"""What the main screen opens: worlds, lessons, and ways to take a run with you."""

from functools import partial
from pathlib import Path

from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.worlds.world import World
from tui.controller import Controller
from tui.dialogs import Choice, Field, Form, Page, Picker
from tui.modes import forms
from tui.reports import command_line, figures
from tui.style.lines import Line, wrapped
from tui.style.theme import Ink


def require_grid(world: World | None) -> World | None:
    if world is not None and world.maze is None:
        raise QmazeError(
            f"{world.name or world.title} is no grid, so it can't be drawn. Use `qmaze train`."
        )
    return world


def ask_for_world(controller: Controller) -> None:
    from engine.loading import BUILT_IN_WORLDS, load_world

    def choose(world: World | None) -> None:
        controller.playback.pause()
        controller.change_session(
            "Building the world", partial(controller.session.choose_world, world)
        )

    def open_file(form: Form) -> None:
        name, legend = (each.text.strip() for each in form.fields)
        source = str(Path.home()) + name[1:] if name.startswith("~/") else name

        def work() -> None:
            controller.session.choose_world(require_grid(load_world(source, legend or None)))

        controller.playback.pause()
        controller.change_session(
            "Reading", work, lambda _: setattr(form, "done", True), partial(forms.refuse, form)
        )

    def ask_for_file() -> None:
        fields = [
            Field("file", "", "A maze file, a TOML world file, or gym:ID."),
            Field("legend", "", "Only if the file has symbols of its own: wall=w,start=a,goal=g"),
        ]
        controller.dialog = Form("Open a world", fields, open_file)

    choices = [
        Choice("maze", "A generated maze; o sets its size, loops and traps.", partial(choose, None))
    ]
    choices += [
        Choice(name, world.note, partial(choose, world))
        for name, world in ((name, load_world(name)) for name in BUILT_IN_WORLDS)
    ]
    controller.dialog = Picker(
        "World", [*choices, Choice("file…", "Open a file of your own.", ask_for_file)]
    )


def ask_for_lesson(controller: Controller) -> None:
    from tui import lessons
    from tui.modes.lesson import LessonMode

    def offer(course: list[lessons.Lesson]) -> None:
        choices = [
            Choice(
                f"{number}. {each.title}", each.summary, partial(LessonMode.begin, controller, each)
            )
            for number, each in enumerate(course, 1)
        ]
        controller.dialog = Picker("Lessons", choices)

    controller.change_session("Reading the lessons", lessons.built_in, offer)


def show_command(controller: Controller) -> None:
    run = controller.session.run

    def show(command: str) -> None:
        obstacle = command_line.obstacle(run)
        note = "Copied, if your terminal allows it. `qmaze train` takes the same options."
        if obstacle:
            note = f"{obstacle}, so only a saved run (ctrl+s) can repeat it. This starts afresh."

        def page(width: int, _: int) -> list[Line]:
            return [
                *wrapped(command, width, Ink.ACCENT),
                (),
                *wrapped(note, width, Ink.WARN if obstacle else Ink.MUTED),
            ]

        controller.shell.copy_to_clipboard(command)
        controller.dialog = Page("Repeat this run", page)

    controller.change_session(
        "Working out the command", partial(command_line.command, run.task), show
    )


def ask_for_figures(controller: Controller) -> None:
    tracked = controller.session.tracked
    if not tracked.run.episodes:
        raise QmazeError("There is nothing to plot yet. Press space to train first.")

    def write(folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        figures.write_run(
            tracked.run, tracked.timeline.moments, tracked.truth or Truth(tracked.task), folder
        )

    names = figures.OF_A_RUN

    def use(folder: Path) -> str:
        return f"{' and '.join(names)} are in {folder}"

    def ask(_: None) -> None:
        title = "Folder for the figures"
        forms.ask_to_write(
            controller, title, ".", write, use, lambda folder: [folder / x for x in names]
        )

    controller.change_session("Loading matplotlib", figures.require_matplotlib, ask)
