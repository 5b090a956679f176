"""What the tokens of a maze mean. To read a new form, add a line to LEGENDS."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.errors import QmazeError
from engine.support.wording import quoted
from engine.worlds.tiles import CLIFF, FLOOR, GOAL, START, TRAP, WALL

ROLES = {"wall": WALL, "floor": FLOOR, "start": START, "goal": GOAL, "trap": TRAP, "cliff": CLIFF}
SPELT_OUT = {"space": " ", "comma": ","}


class Legend(NamedTuple):
    name: str
    meaning: Mapping[str, str]  # from the file's tokens to our own symbols

    def key(self, used: Collection[str]) -> str:
        """What each of these tokens means, in words."""
        return ", ".join(
            f"{each.strip() or 'space'} {role}"
            for role, ours in ROLES.items()
            for each in sorted(used)
            if self.meaning.get(each) == ours
        )


def _legend(name: str, **roles: str) -> Legend:
    meaning = {each: ROLES[role] for role, symbols in roles.items() for each in symbols}
    return Legend(name, {**{each.swapcase(): ours for each, ours in meaning.items()}, **meaning})


_PLAIN, _MATRIX = {"wall": "#", "floor": " ."}, {"wall": "1", "floor": "0"}
_ENDS = [
    {"start": "S", "goal": "G", "trap": "T", "cliff": "C"},
    *({"start": start, "goal": goal} for start, goal in ("SF", "SE", "AB")),
]
PAC_MAN = _legend("a Pac-Man layout", wall="%", floor=" ", start="P", goal=".")
LEGENDS = (
    _legend("qmaze symbols", **_PLAIN, **_ENDS[0]),
    _legend("a FrozenLake map", floor="F", start="S", goal="G", trap="H"),
    _legend("a mazelib maze", **_PLAIN, start="S", goal="E"),
    _legend("a MushroomRL grid", **_PLAIN, start="S", goal="G", trap="*"),
    _legend("an A-to-B maze", **_PLAIN, start="A", goal="B"),
    _legend("a maze with a finish", **_PLAIN, start="S", goal="F"),
    PAC_MAN,
    _legend("a sheet with 1 for walls", wall="1", floor=" ", start="S", goal="G", trap="T"),
    *(_legend("a 0/1 matrix", **_MATRIX, **each) for each in _ENDS),
    *(_legend("a maze of Xs", wall="X", floor=" .", **each) for each in _ENDS),
    *(_legend("a maze of blocks", wall="█▓■⬛", floor=" .·░□⬜", **each) for each in _ENDS),
)


def closest(legends: Sequence[Legend], tokens: Iterable[str]) -> Legend:
    """The first legend that explains most of the tokens, and if it can, finds both ends."""
    used = {*tokens} - {" "}

    def fit(legend: Legend) -> tuple[int, int]:
        meant = [legend.meaning[each] for each in used & legend.meaning.keys()]
        return len(meant), len({START, GOAL} & {*meant})

    return max(legends, key=fit)


def overlaid(text: str | None, tokens: Collection[str] = ()) -> Sequence[Legend]:
    """Each of LEGENDS, where it fills in what the user's ROLE=SYMBOLS pairs leave unsaid."""
    if text is None:
        return LEGENDS
    given: dict[str, str] = {}
    for ours, symbols in map(_pair, re.split(r",(?=\s*\w+\s*=)", text)):
        for each in [symbols] if symbols in tokens else symbols:  # -1 may be one token, or two
            if given.setdefault(each, ours) != ours and tokens:
                raise QmazeError(f"--legend: {each!r} has two meanings. Keep one.")
    other_case = {each.swapcase(): ours for each, ours in given.items()}
    replaced = {START, GOAL} & set(given.values())
    kept = (
        {x: ours for x, ours in each.meaning.items() if ours not in replaced} for each in LEGENDS
    )
    return [Legend("your legend's symbols", {**other_case, **each, **given}) for each in kept]


def _pair(pair: str) -> tuple[str, str]:
    role, _, symbols = pair.partition("=")
    role, symbols = role.strip().lower(), symbols.strip() or symbols[:1]
    symbols = symbols.removesuffix(",") or symbols
    if role not in ROLES or not symbols:
        raise QmazeError(
            f"--legend: {quoted(pair)} is not ROLE=SYMBOLS, as in wall=w,start=a,goal=g.\n"
            f"The roles are {', '.join(ROLES)}."
        )
    if len(symbols) > 1 and "," in symbols:
        raise QmazeError(f"--legend: in {quoted(pair)}, write the symbols with nothing between.")
    return ROLES[role], SPELT_OUT.get(symbols.lower(), symbols)
