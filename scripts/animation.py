"""Record the README's animation from the real app, in a pty. It needs the font DejaVu Sans Mono."""

import copy
import tempfile
import time
from pathlib import Path

from PIL import Image

from tests.support.screenshot import draw_screen
from tests.support.terminal import ESCAPE, launch

TARGET = Path(__file__).parent.parent / "docs" / "qmaze.gif"
FLAGS = ("--rows", "21", "--cols", "31", "--braid", "0.15", "--seed", "2", "--speed", "20000")
SIZE = {"cols": 100, "rows": 28}
FRAME = 0.16
# What is typed, and for how many seconds the result is recorded.
SCRIPT = (
    ("", 1.8),
    (" ", 15),
    (" s", 2.5),
    (f"{ESCAPE}wcliff\rc---", 0.6),
    (" ", 9),
)


def main() -> None:
    screens = []
    with tempfile.TemporaryDirectory() as home, launch(Path(home), *FLAGS, **SIZE) as app:
        for keys, seconds in SCRIPT:
            app.send(keys)
            for _ in range(round(seconds / FRAME)):
                time.sleep(FRAME)
                with app.lock:
                    screens.append(copy.deepcopy(app.screen))
    images = [draw_screen(screen) for screen in screens]
    first, *rest = (each.quantize(96, Image.Quantize.FASTOCTREE) for each in images)
    first.save(TARGET, save_all=True, append_images=rest, duration=1000 * FRAME, loop=0)


if __name__ == "__main__":
    main()
