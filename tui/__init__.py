"""Everything a person sees: the command line, the live app, and `plot` and `animate`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui.reports.animation import animate
    from tui.reports.plot import plot

__all__ = ["animate", "plot"]

_LATER = {"animate": "animation", "plot": "plot"}  # so that importing this is quick


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module 'tui' has no attribute {name!r}")
    return getattr(import_module(f"tui.reports.{_LATER[name]}"), name)
