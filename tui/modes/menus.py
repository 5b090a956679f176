"""What the main screen opens: worlds, and ways to take a run with you."""

from functools import partial
from pathlib import Path

from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.saving.snapshot import restore, snapshot
from engine.worlds.world import World
from tui.controller import Controller
from tui.dialogs import Choice, Field, Form, Page, Picker
from tui.modes import forms
from tui.reports import command_line, figures, plotting
from tui.state.jobs import in_background
from tui.state.session import require_picture
from tui.style.text import BLANK, inked
from tui.style.theme import Ink
lazy from engine.loading import load_world
lazy from engine.worlds.built_in import BUILT_IN_WORLDS


def ask_for_world(controller: Controller) -> None:

    async def choose(world: World | None) -> None:
        controller.playback.pause()
        with controller.notice("Building the world"):
            await controller.session.choose_world(world)

    async def open_file(form: Form) -> None:
        name = form.fields[0].text.strip()
        told = {x.name: x.text.strip() or None for x in form.fields[1:]}
        source = Path(name) if name == "-" else name  # standard input has the keys
        with forms.closing(controller, form):
            with controller.notice("Reading"):
                world = await in_background(
                    lambda: load_world(
                        source, told["legend"], start=told["start"], goal=told["goal"]
                    )
                )
            await choose(require_picture(world))

    def ask_for_file() -> None:
        fields = [
            Field("file", "", "A maze file, a TOML world file, or gym:ID."),
            Field("legend", "", "Only if the file has symbols of its own: wall=w,start=a,goal=g"),
            *(
                Field(x, "", f"Only if it marks no {x}: ROW,COL, from 0.")
                for x in ("start", "goal")
            ),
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


async def show_command(controller: Controller) -> None:
    run = controller.session.run
    with controller.notice("Working out the command"):
        command = await in_background(partial(command_line.command, run.task))
    note = "Copied, if your terminal allows it. `qmaze train` takes the same options."
    if obstacle := command_line.obstacle(run):
        note = f"{obstacle}, so only a saved run (ctrl+s) can repeat it. This starts afresh."

    controller.shell.copy_to_clipboard(command)
    told = inked(command, Ink.ACCENT), BLANK, inked(note, Ink.WARN if obstacle else Ink.MUTED)
    controller.dialog = Page("Repeat this run", told)


async def ask_for_figures(controller: Controller) -> None:
    tracked = controller.session.tracked
    names = [path.name for path in figures.files_of(tracked.run, None)]
    if not tracked.run.episodes:
        raise QmazeError("There is nothing to plot yet. Press space to train first.")

    async def write(folder: Path) -> None:
        now, earlier, truth = snapshot(tracked.run), tracked.timeline.moments, tracked.truth
        folder.mkdir(parents=True, exist_ok=True)
        await in_background(
            lambda: figures.write_run(restore(now), earlier, truth or Truth(now.task), folder)
        )

    def use(folder: Path) -> str:
        return f"{' and '.join(names)} {'are' if names[1:] else 'is'} in {folder}"

    with controller.notice("Loading matplotlib"):
        await in_background(plotting.require_matplotlib)
    title = "Folder for the figures"
    forms.ask_to_write(
        controller, title, ".", write, use, lambda folder: [folder / name for name in names]
    )
