"""Everything a person sees: the command line, the live app, and `plot` and `animate`."""

lazy from tui.reports.animation import animate
lazy from tui.reports.plot import plot

__all__ = ["animate", "plot"]
