"""Draw every screen and dialog from the real app, in a pty. It needs the font DejaVu Sans Mono.

Each shot is one PNG, and each size and terminal gets one sheet of them all.
"""

import argparse
import copy
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tests.support.screenshot import draw_screen
from tests.support.terminal import DOWN, ESCAPE, LEFT, RIGHT, UP, launch, settle

ROOT = Path(__file__).parent.parent
SIZES = "80x24", "160x45"
TERMINALS: dict[str, tuple[dict[str, str], str]] = {
    "256": ({}, ""),
    "256-light": ({}, "--light"),
    "truecolor": ({"COLORTERM": "truecolor"}, ""),
    "16": ({"TERM": "linux"}, ""),
    "16-light": ({"TERM": "xterm"}, "--light"),
    "no-colour": ({"NO_COLOR": "1"}, ""),
    "ascii": ({}, "--ascii"),
    "ascii-no-colour": ({"NO_COLOR": "1"}, "--ascii"),
}


class Shot(NamedTuple):
    name: str
    keys: str  # typed after those of the shot before
    shows: str = ""  # a pattern to wait for


# The flags that start the app, and the shots that are taken of it in turn.
SESSIONS = {
    "": [
        Shot("first", ""),
        Shot("step", "ssssss", "step 6"),
        Shot("wave", "e" * 19, "episode 19"),
        Shot("inspector", f"{RIGHT * 6}{DOWN * 5}", "cell"),
        Shot("q", "v", "Q: the value"),
        Shot("visits", f"{ESCAPE}v", "visits"),
        Shot("error", "vv", "error against"),
        Shot("solved", "vv ", "Done after"),
        Shot("rewind", "[" * 14, "rewind"),
        Shot("help", "?", "In the maze"),
        Shot("settings", f"{ESCAPE}o{DOWN * 3}0.5", "Settings"),
        Shot("bad-value", "x\r", "0.5x"),
        Shot("worlds", f"{ESCAPE}w{DOWN}", "cliff"),
        Shot("open-file", "file\rmine.txt", "legend"),
        Shot("learners", f"{ESCAPE}A", "Dyna"),
        Shot("palette", f"{ESCAPE}\x10ra", "Commands"),
        Shot("command", f"{ESCAPE}y", "Repeat"),
        Shot("save", f"{ESCAPE}\x13", "run.qmaze"),
        Shot("overwrite", "\r\x13\r", "Overwrite"),
        Shot("drive", f"nd{RIGHT * 3}", "you chose"),
        Shot("fog", f"f{(RIGHT * 2 + DOWN * 2) * 4}", "fog"),
        Shot("edit", f"{ESCAPE}m{DOWN * 2}{RIGHT}t{RIGHT}", "brush"),
        Shot("lessons", f"{ESCAPE}l", "Foresight"),
        Shot("lesson-asks", f"wave\r{DOWN}", "part 1"),
        Shot("lesson-runs", "\r", "Done"),
        Shot("lesson-tells", "\r\r", "Means over"),
    ],
    "--world cliff": [Shot("race-start", "c", "to race"), Shot("race", " ", "★")],
    "--world corners": [Shot("bellman", f"bsss{UP}{LEFT}", "sweep 3")],
    "--rows 21 --cols 39 --braid 0.2 --episodes 330": [
        Shot("large", " ", "PAUSED[^$]*episode 330")
    ],
    "--world windy --moves king": [Shot("wind", " ", "PAUSED[^$]*arrows right")],
    "--world frozen-lake-8x8": [Shot("ice", " ", "PAUSED[^$]*arrows right")],
    "--world russell-norvig": [
        Shot("exits", " ", "PAUSED[^$]*arrows right"),
        Shot("exits-q", "v", "Q: the value"),
    ],
    "--seed 0": [
        Shot("book", "B", "Figure 6.5"),
        Shot("book-grids", "4.1\r", "At first"),
        Shot("book-cliff", f"{ESCAPE}Bedge of\r", "500 of 500"),
        Shot("book-notes", "n", "Against the book"),
        Shot("book-across", f"{ESCAPE}\rB7.2\r", "100 of 100"),
        Shot("book-walk", f"{ESCAPE}BTD against\r", "500 of 500"),
    ],
    "--seed 1": [
        Shot("play-map", "P", "You are the trainer"),
        Shot("play-first", "\r", "20 learners"),
        Shot("play-failed", "  ", "nothing to learn"),
        Shot("play-hint", "h", "Hint 1"),
        Shot("play-won", f"{RIGHT}  ", "share"),
        Shot("play-build", f"{ESCAPE}{ESCAPE}{DOWN}{RIGHT * 2}\r", "cursor"),
        Shot("play-built", f"{LEFT * 2}\r{UP * 2}\r  ", "best to"),
        Shot("play-fog", f"{ESCAPE}{RIGHT}\r{RIGHT * 2}{DOWN * 3}{RIGHT}", "74 of 80"),
        Shot("play-show", f"{ESCAPE}{DOWN * 3}{LEFT * 2}\r{RIGHT * 10}", "4 of 14"),
        Shot("play-rule", f"{ESCAPE}{DOWN}{LEFT}\r  ", "never saw"),
        Shot("play-casino", f"{ESCAPE}{RIGHT * 3}\r  ", "It believes|Its arrows"),
        Shot("play-daily", f"{ESCAPE}d", r"-\d\d: "),
    ],
    "--world random-walk": [
        Shot("walk-first", ""),
        Shot("walk-step", "eeesss", "one step"),
        Shot("walk", " ", "Done after"),
        Shot("walk-bellman", f"bsss{RIGHT}", "sweep 3"),
    ],
    "--world random-walk-19": [Shot("long-walk", " ", "Done after")],
    "--world max-bias": [
        Shot("bias", "e" * 30, "episode 30"),
        Shot("bias-q", f"v{LEFT}", "state B"),
        Shot("bias-race", f"{ESCAPE}c ", "episode 300"),
    ],
    f"--world {ROOT / 'tests/data/student.toml'}": [Shot("student", " ", "Done after")],
    "--world gridworld": [Shot("tiles", " ", "PAUSED[^$]*arrows right")],
}


def shoot(flags: str, size: str, terminal: str, wanted: list[str]) -> dict[str, Image.Image]:
    (cols, rows), (env, more), screens = map(int, size.split("x")), TERMINALS[terminal], {}
    words = f"{flags} {more} --speed max".split()
    shots = SESSIONS[flags]
    while shots and wanted and shots[-1].name not in wanted:
        shots = shots[:-1]
    if not shots:
        return {}
    with (
        tempfile.TemporaryDirectory() as home,
        launch(Path(home), *words, cols=cols, rows=rows, env=env) as app,
    ):
        for shot in shots:
            app.send(shot.keys)
            app.wait_for(shot.shows.replace("★", "[★*]"), 60)
            if shot.name in wanted or not wanted:
                settle(app, quiet=0.6)
                with app.lock:
                    screens[shot.name] = copy.deepcopy(app.screen)
    return {name: draw_screen(screen) for name, screen in screens.items()}


def sheet(shots: dict[str, Image.Image], across: int) -> Image.Image:
    width, height = (side + 24 for side in next(iter(shots.values())).size)
    page = Image.new("RGB", (across * width, -(-len(shots) // across) * height), "#555")
    font = ImageFont.truetype("DejaVuSansMono-Bold.ttf", 14)
    for index, (name, image) in enumerate(shots.items()):
        x, y = index % across * width + 12, index // across * height
        ImageDraw.Draw(page).text((x, y + 3), name, "white", font)
        page.paste(image, (x, y + 22))
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "contact-sheet")
    parser.add_argument("--sizes", nargs="+", default=SIZES)
    parser.add_argument("--terminals", nargs="+", default=TERMINALS, choices=TERMINALS)
    parser.add_argument("--shots", nargs="+", default=[])
    parser.add_argument("--across", type=int, default=4)
    args = parser.parse_args()
    for size, terminal in product(args.sizes, args.terminals):
        with ThreadPoolExecutor(3) as pool:
            taken = [pool.submit(shoot, flags, size, terminal, args.shots) for flags in SESSIONS]
        shots = {name: image for each in taken for name, image in each.result().items()}
        (folder := args.out / f"{size}-{terminal}").mkdir(parents=True, exist_ok=True)
        for name, image in shots.items():
            image.save(folder / f"{name}.png")
        sheet(shots, args.across).save(folder.with_suffix(".png"))
        print(folder.with_suffix(".png"))


if __name__ == "__main__":
    main()
