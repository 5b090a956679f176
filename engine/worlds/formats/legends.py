"""What the symbols in a maze file mean. To read a new form, add a line to LEGENDS."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.errors import QmazeError
from engine.support.wording import quoted
from engine.worlds.tiles import CLIFF, FLOOR, GOAL, START, TRAP, WALL

ROLES = {"wall": WALL, "floor": FLOOR, "start": START, "goal": GOAL, "trap": TRAP, "cliff": CLIFF}
EXAMPLE = "--legend 'wall=w,floor=-,start=a,goal=g'"
_SPELT_OUT = {"space": " ", "comma": ","}


@dataclass(frozen=True)
class Legend:
    name: str
    meaning: Mapping[str, str]  # from the file's symbols to our own
    one_goal: bool = False

    @classmethod
    def of(cls, name: str, **roles: str) -> "Legend":
        """From the symbols for each role, which may be written in either case."""
        meaning = {each: ROLES[role] for role, symbols in roles.items() for each in symbols}
        return cls(name, {**_other_case(meaning), **meaning})

    def symbol(self, ours: str) -> str:
        """How this legend writes one of our symbols."""
        return next((each for each in reversed([*self.meaning]) if self.meaning[each] == ours), "")

    def key(self, text: str) -> str:
        """What each symbol in `text` means, in words."""
        used = set(text)
        return ", ".join(
            f"{'space' if each == ' ' else each} {role}"
            for role, ours in ROLES.items()
            for each in sorted(used)
            if self.meaning.get(each) == ours
        )


def _other_case(meaning: Mapping[str, str]) -> dict[str, str]:
    return {each.swapcase(): ours for each, ours in meaning.items() if len(each.swapcase()) == 1}


_PLAIN = {"wall": "#", "floor": " ."}
_MATRIX = {"wall": "1", "floor": "0", "start": "S"}
OURS = Legend.of("qmaze symbols", **_PLAIN, start="S", goal="G", trap="T", cliff="C")
LEGENDS = (
    OURS,
    Legend.of("a FrozenLake map", floor="F", start="S", goal="G", trap="H"),
    Legend.of("a mazelib maze", **_PLAIN, start="S", goal="E"),
    Legend.of("a MushroomRL grid", **_PLAIN, start="S", goal="G", trap="*"),
    Legend.of("an A-to-B maze", **_PLAIN, start="A", goal="B"),
    replace(Legend.of("a Pac-Man layout", wall="%", floor=" ", start="P", goal="."), one_goal=True),
    Legend.of("a sheet with 1 for walls", wall="1", floor=" ", start="S", goal="G", trap="T"),
    Legend.of("a 0/1 matrix", **_MATRIX, goal="G", trap="T", cliff="C"),
    Legend.of("a 0/1 matrix", **_MATRIX, goal="F"),
    Legend.of("a 0/1 matrix", **_MATRIX, goal="E"),
)


def closest(legends: Sequence[Legend], text: str) -> Legend:
    """The first legend that explains all of `text`, or else the one that explains most."""
    counts = Counter(text.replace(" ", ""))
    return max(legends, key=lambda legend: sum(counts[each] for each in legend.meaning))


def parse_legend(text: str) -> Legend:
    """A legend from ROLE=SYMBOLS pairs. Our own symbols fill in what it leaves unsaid."""
    given: dict[str, str] = {}
    for pair in re.split(r",(?=\s*\w+\s*=)", text):
        ours, symbols = _parse_pair(pair)
        for each in symbols:
            if given.setdefault(each, ours) != ours:
                raise QmazeError(f"--legend: {each!r} has two meanings. Keep one.")
    replaced = {START, GOAL} & set(given.values())
    kept = {each: ours for each, ours in OURS.meaning.items() if ours not in replaced}
    unsaid = {**_other_case(given), **kept}
    unsaid = {each: ours for each, ours in unsaid.items() if each not in given}
    return Legend("your legend's symbols", {**unsaid, **given})


def _parse_pair(pair: str) -> tuple[str, str]:
    role, _, symbols = pair.partition("=")
    role, symbols = role.strip().lower(), symbols.strip() or symbols[:1]
    if len(symbols) > 1:
        symbols = symbols.removesuffix(",")
    if role not in ROLES or not symbols:
        raise QmazeError(
            f"--legend: {quoted(pair)} is not ROLE=SYMBOLS, as in {EXAMPLE}.\n"
            f"The roles are {', '.join(ROLES)}."
        )
    if len(symbols) > 1 and "," in symbols:
        raise QmazeError(f"--legend: in {quoted(pair)}, write the symbols with nothing between.")
    return ROLES[role], _SPELT_OUT.get(symbols.lower(), symbols)
