"""`tui.animate`: the wave of a run, as a GIF."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from PIL import Image

from engine.analysis.progress import Progress
from engine.analysis.truth import Truth
from engine.errors import QmazeError
from engine.support.files import replacing
from engine.training.run import Run
from tui.reports import figures
from tui.reports.plotting import new_figure, require_matplotlib
from tui.reports.scenes import exact_scale

_LOOKS = 200  # at the run, to find when its wave crosses


def animate(run: Run, path: str | PathLike[str], *, frames: int = 48, seconds: float = 6) -> Path:
    """A run keeps no past, so this trains it again, which gives the same run bit for bit."""
    require_matplotlib(own_process=False)

    if not (isinstance(run, Run) and run.steps and run.task.maze):
        raise QmazeError("Only a run that has trained in a maze can be animated.")
    if (file := Path(path)).suffix.lower() != ".gif" or not (2 <= frames <= 1000 and seconds > 0):
        raise QmazeError("Give a name that ends in .gif, 2 to 1,000 frames, and seconds above 0.")
    rows, cols = run.task.maze.shape
    figure = new_figure(8, min(7, 7.6 * rows / cols) + 0.9, figures.title(run))
    canvas: Any = FigureCanvasAgg(figure)
    axes, images = figure.add_subplot(), []
    scale, (first, last) = exact_scale(Truth(run.task)), _crossing(run)
    for progress in _replayed(run, [*np.linspace(first, last, frames - 1), run.steps]):
        axes.clear()
        figures.draw_values(axes, progress, scale)
        canvas.draw()
        figure.set_layout_engine("none")  # once is enough
        images.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    waits = [1000 * seconds / len(images)] * (len(images) - 1) + [2000]
    try:
        with replacing(file) as out:
            images[0].save(
                out, "GIF", save_all=True, append_images=images[1:], duration=waits, loop=0
            )
    except OSError as error:
        raise QmazeError(f"Cannot write {file}: {error.strerror}.") from None
    return file


def _crossing(run: Run) -> tuple[int, int]:
    """The steps just before the wave sets out, and at which it has come as far as it does."""
    end, first, last = Progress.of(run, with_policy=False), 0, run.steps
    for seen in _replayed(run, np.linspace(0, 1, _LOOKS) ** 2 * run.steps):
        if not (seen.reach or seen.goals or run.task.stage):
            first = seen.steps
        if seen.reach >= end.reach > 0 and not run.task.stage:
            last = min(last, seen.steps)
    if not np.array_equal(seen.q, end.q):
        raise QmazeError("This run was driven or changed on the way, so it cannot be played again.")
    return (first, last) if first < last else (0, run.steps)


def _replayed(run: Run, steps: Iterable[float]) -> Iterator[Progress]:
    again = Run(run.task)
    for each in sorted({*map(round, steps)}):
        again.advance(each - again.steps)
        yield Progress.of(again, with_policy=False)
