"""The help page: what the screen shows, the keys by group, and what each figure means."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from tui.keys import Group, Key
from tui.style.text import BLANK, Row, badge, heading, inked, line, strong
from tui.style.theme import DIM, LIT, Ink
from tui.widgets.maze.captions import ramp

FIGURES = {
    "episode": "One try: from the start until a goal, a trap or the step cap.",
    "return": "An episode's rewards added up, each counting γ times as much as the one before. "
    "Where it says avg, and in a race, it is the mean of the latest few.",
    "value": "The return that is to be had from a cell. Q is the same for one move from it.",
    "wave": "From how many moves away the arrows lead to the goal, out of the shortest route's.",
    "ε": "The chance of exploring: of a random move in place of the arrow's.",
    "α": "The step size: how far each update moves Q toward its target.",
    "γ": "The discount: how much a reward counts if it comes one move later.",
    "arrived lately": "The share of the last 100 episodes that reached a goal.",
    "arrows earn": "The greedy value: the exact return of always following the arrows.",
    "exploring earns": "The same while exploring with ε at its floor, which is what SARSA aims at.",
    "arrows right": "The share of arrows that are best, on the route and then overall.",
    "values off by": "How far Q is from the exact Q* (root mean square), likewise.",
}


def page(keys: Sequence[Key]) -> list[Row]:
    rows: list[Row] = [heading("In the maze"), _two_columns(_legend())]
    for group in Group:
        grouped = sorted(
            (x for x in keys if x.group == group), key=lambda x: "space" not in x.names
        )
        if grouped:
            listed = ((strong(each.shown, Ink.ACCENT), each.help) for each in grouped)
            rows += [BLANK, heading(f"Keys: {group}"), _two_columns(listed)]
    figures = ((strong(name), meaning) for name, meaning in FIGURES.items())
    return [*rows, BLANK, heading("The figures"), _two_columns(figures)]


def _legend() -> list[tuple[Text, str]]:
    places = (
        badge("@", Ink.AGENT),
        strong("S", Ink.GOOD),
        badge("G", Ink.GOAL),
        strong("× C", Ink.BAD),
    )
    return [
        (Text(" ").join(places), "The agent, the start, a goal, a trap and the cliff."),
        (inked("→ ↖ ↗ ↙ ↘", DIM[-1]), "The best move that it knows, straight or diagonal."),
        (ramp(LIT, 10), "The wave: arrows that reach a goal. Bright is best."),
        (line("━━►━┓"), "The greedy route: where the arrows lead from S."),
        (inked("≈ ^ * ░", Ink.FROST), "Wind, a column's upward wind, ice and fog."),
        (line(badge("A", Ink.SKY)), "Any other letter is a tile: inspect it."),
    ]


def _two_columns(rows: Iterable[tuple[Text, str]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(width=15)
    for name, meaning in rows:
        grid.add_row(name, inked(meaning))
    return grid
