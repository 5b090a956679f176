"""What all figure files share. They need matplotlib, the extra `plot`."""

import os
from pathlib import Path
from typing import Any

lazy from matplotlib.colors import Colormap, LinearSegmentedColormap
lazy from matplotlib.figure import Figure

from engine.errors import QmazeError, SettingError
from engine.support.extras import how_to_install
from engine.support.files import replacing
from tui.style.theme import EMBER, hex_of

FORMATS = ".png", ".pdf", ".svg", ".jpg", ".jpeg"
_OTHER_FORMATS = ".eps", ".ps", ".gif", ".bmp", ".tif", ".tiff", ".webp"


def is_figure_file(out: Path | None) -> bool:
    """`--out` is a folder, unless it ends as a figure's name does."""
    if out is None or out.is_dir():
        return False
    if out.suffix.lower() in _OTHER_FORMATS:
        raise SettingError("out", f"{out.suffix} cannot be written. Use {', '.join(FORMATS)}.")
    return out.suffix.lower() in FORMATS


def destination(out: Path | None, usual: str, tag: str = "") -> Path:
    """Where a figure goes. If `out` names one file for several, their tags tell them apart."""
    if out is None or not is_figure_file(out):
        return (out or Path()) / usual
    return out.with_stem(f"{out.stem}-{tag}") if tag else out


def require_matplotlib(*, own_process: bool = True) -> None:
    """Import it now, so that whatever is wrong shows before any training."""
    # Files need no back end, and a notebook passes on one that this environment may not have.
    backend = os.environ.pop("MPLBACKEND", None) if own_process else None
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise QmazeError(f"Figures need matplotlib. {how_to_install('matplotlib')}") from None
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend


def literal(text: str) -> str:
    return text.replace("$", r"\$")  # or matplotlib would read it as mathematics


def new_figure(width: float, height: float, title: str) -> Figure:
    figure = Figure((width, height), layout="constrained")
    figure.suptitle(title, weight="bold")
    return figure


def ember() -> Colormap:
    """The app's own shades of value."""
    return LinearSegmentedColormap.from_list("ember", [hex_of(each) for each in EMBER])


def dress(axes: Any, title: str, unit: str = "episode") -> None:
    axes.set(title=title, xlabel=unit)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.locator_params("x", nbins=5)


def save(figure: Figure, path: Path) -> Path:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=110)
    return path
