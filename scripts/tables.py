"""Rewrite the docs' tables of keys and settings from the code.

A table stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from engine.experiments import book
from engine.experiments.measures import CURVES, MEASURES
from engine.learners import BUILT_IN
from engine.options import SETTINGS
from engine.support.wording import setting_text
from tui.keys import Group
from tui.modes.base import BaseMode
from tui.modes.catalogue import MODES
from tui.modes.home import Home

DOCS = Path(__file__).parent.parent / "docs"


def table(heading: str, rows: Iterable[str]) -> str:
    rule = "|---" * (heading.count("|") + 1) + "|"
    return "\n".join([f"| {heading} |", rule, *(f"| {row} |" for row in rows)])


def keys(mode: type[BaseMode]) -> str:
    """A mode's keys, less those that it shares with the main screen."""
    shared = () if mode is Home else Home.keys_among(MODES)
    own = [each for each in mode.keys_among(MODES) if each not in shared]
    own.sort(key=lambda each: (list(Group).index(each.group), "space" not in each.names))
    return table(
        "Key | Does", (f"`{'` `'.join(each.shown.split())}` | {each.help}" for each in own)
    )


def settings() -> str:
    rows = (
        f"`{each.flag}` | {'auto' if each.auto else setting_text(each.default)} | {each.help} | "
        + each.allowed.removeprefix("a number ")
        .replace("1,000,000,000,000,000", "10¹⁵")
        .replace("1,000,000,000", "10⁹")
        for each in SETTINGS.values()
    )
    return table("Flag | Default | Meaning | Range", rows)


def learners() -> str:
    def source(rule: type) -> str:
        path = rule.__module__.replace(".", "/") + ".py"
        return f"[{Path(path).name}](../{path})"

    rows = (f"`{name}` | {each.summary} | {source(each.rule)}" for name, each in BUILT_IN.items())
    return table("`--algo` | Idea | Source", rows)


def measures() -> str:
    rows = (f"`{x.name}` | {x.heading} | {x.help}" for x in MEASURES.values() if x.kind != "word")
    return table("Name | Column | Meaning", (row.replace("*", r"\*") for row in rows))


def curves() -> str:
    rows = (f"`{x.name}` | {', '.join(x.units)} | {x.help}" for x in CURVES.values())
    return table("Curve | By | Meaning", (row.replace("*", r"\*") for row in rows))


def figures() -> str:
    rows = (f"`{each.name}` | {each.source} | {each.title}" for each in book.contents())
    return table("Name | In the book | Shows", rows)


TABLES = {
    "curves": curves,
    "figures": figures,
    "settings": settings,
    "learners": learners,
    "measures": measures,
    **{mode.__name__: partial(keys, mode) for mode in MODES},
}


def rewritten(text: str) -> str:
    pattern = r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)"
    return re.sub(pattern, lambda m: f"{m[1]}{TABLES[m[2]]()}\n{m[3]}", text, flags=re.DOTALL)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(rewritten(page.read_text("utf-8")), "utf-8")
