"""What a notebook shows. Text goes in as text."""

from collections.abc import Iterable, Sequence
from html import escape

_MOST_ROWS = 40


def captioned(caption: str, html: str) -> str:
    return f"<div><pre>{escape(caption)}</pre>{html}</div>"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(each)}</{tag}>' for each in cells)}</tr>"

    shown = [*rows[:_MOST_ROWS], *([["…"] * len(header)] if rows[_MOST_ROWS:] else [])]
    return f"<table>{row('th', header)}{''.join(row('td', each) for each in shown)}</table>"
