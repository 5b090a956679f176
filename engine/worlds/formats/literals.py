"""A maze as Python or JSON has it, pasted or in memory. The text is parsed, and never run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from engine.settings import MAX_SIDE
from engine.worlds.formats.source import PAST_THE_LIMIT, Fault, Row, numbered
from engine.worlds.formats.tokens import Grid, Tokens, token
from engine.worlds.maze import Cell

# The text around it: a prompt's, or JavaScript's comments.
_NO_CODE = re.compile(r"(?m)^(>>> [^[\n]*$|>>> |\.\.\. (?=.*[][])|Out\[\d+\]:| *//.*)")
_MAY_BE_CODE = re.compile(
    r"""(?m)[\[(]|'{3}|"{3}|^ *["'][^"'\n]*["'],?$"""
)  # but not a CSV with quotes
_SURELY_CODE = re.compile(r"=\s*(\[|[\w.]+\()|array\(")
# What its names say that a value is.
_GRID = re.compile(r"(?i)(maze|grid|map|world|level|lake|layout|board|desc)_?\d*$")
_ENDS = {"start": r"(\b|_)(start|source|src|entr)", "goal": r"(\b|_)(goal|end|exit|target|dest)"}
_PLACES = re.compile("(?i)wall|obstacle|block|trap|hole|pit")
# Calls that leave a grid as it is. A capital is a class's.
_HARMLESS = re.compile(
    r"(as)?array|matrix|tensor|list|tuple|dedent|split.*|strip|astype|make|[A-Z]\w*"
)
_NEVER_RUN = "qmaze never runs code, so paste the grid that it prints."

Named = tuple[str, Any]  # a name, and the node of its value


def in_memory(rows: Any) -> Grid:
    """An array, a list of lists or a list of strings."""
    rows = np.atleast_1d(rows) if isinstance(rows, np.ndarray) else rows
    if all(isinstance(row, str) for row in rows):
        return Grid(lines=numbered("\n".join(row.rstrip("\r\n") for row in rows)))
    if not all(isinstance(x, list | tuple | np.ndarray) and np.ndim(x[:1]) == 1 for x in rows):
        raise Fault("this is no grid. Give it two dimensions: rows of cells, or a string for each.")
    if max(len(rows), *map(len, rows)) > MAX_SIDE:
        raise Fault(f"this is {PAST_THE_LIMIT}.")
    cells = ([*map(_token, row)] for row in rows)
    return Grid([Tokens(row, line, range(1, len(row) + 1)) for line, row in enumerate(cells, 1)])


def in_code(text: str) -> Grid | None:
    """The one grid in this code, with any start and goal beside it. None if it is no code."""
    code = textwrap.dedent(_NO_CODE.sub("", text))
    if re.search(r"\d\.?, \.\.\., ", code):
        raise Fault("numpy has left part of it out. Print it with .tolist().")
    try:
        with warnings.catch_warnings(action="ignore"):
            grid = _only_grid(ast.parse(code), code) if _MAY_BE_CODE.search(code) else None
    except SyntaxError as error:
        if _SURELY_CODE.search(code):
            raise Fault(f"this is not valid Python: {error.msg}.", error.lineno or 0) from None
        return None
    except ValueError, RecursionError, MemoryError:
        grid = None
    if grid is None and _SURELY_CODE.search(code):
        raise Fault(f"no grid is written out here. {_NEVER_RUN}")
    return grid


def _only_grid(tree: ast.Module, code: str) -> Grid | None:
    named = [*_named(tree)]
    grids = [(name, grid) for name, node in named if (grid := _grid(node))]
    if any(_GRID.search(name) for name, _ in named):
        grids = [each for each in grids if _GRID.search(each[0])]
    if grids[1:]:
        raise Fault(f"there are {len(grids)} grids here. Keep one.")
    if not grids:
        return None
    [(name, grid)] = grids
    others = [each for each in named if each[0] != name or not name]
    adding = (x for y, x in others if _PLACES.search(y) and any(map(_pair, _items(x))))
    if change := next(_changes(tree, name), None) or next(adding, None):
        raise Fault(f"this changes the grid. {_NEVER_RUN}", change.lineno)
    return replace(grid, ends=_ends(others, code))


def _named(node: Any, name: str = "") -> Iterator[Named]:
    """Each value that is written out, even inside np.array(…). One that is worked out is None."""
    match node:
        case ast.Module(body=[_, _, *_]) if all(type(x) is ast.Expr for x in node.body):
            rows: list[Any] = [x.value for x in node.body if type(x) is ast.Expr]
            if len({x.lineno for x in rows}) == len(rows):  # one to a line, with no list round them
                yield "", ast.List([x.elts[0] if _is_a_row_and_a_comma(x) else x for x in rows])
        case ast.List() | ast.Tuple() | ast.Constant():
            yield name, node
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            for target, value in zip(names, values, strict=False):
                yield from _named(value, ast.unparse(target))
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) if node.value:
            yield from _named(node.value, ast.unparse(target))
        case ast.keyword(arg=str() as keyword):
            yield from _named(node.value, keyword)
        case ast.Dict():
            for key, value in zip(node.keys, node.values, strict=True):
                yield from _named(value, str(getattr(key, "value", "")))
        case _ if _works_on_it(node):
            yield name, None
            inside = (x for child in ast.iter_child_nodes(node) for x in _named(child))
            yield from (
                each for each in inside if _pair(each[1]) and "np." not in ast.unparse(node)
            )
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _named(child, name)


def _is_a_row_and_a_comma(node: Any) -> bool:
    return type(node) is ast.Tuple and len(node.elts) == 1


def _works_on_it(node: Any) -> bool:
    if type(node) is ast.Call:
        return not _HARMLESS.fullmatch(getattr(node.func, "attr", getattr(node.func, "id", "")))
    return type(node) in (ast.BinOp, ast.UnaryOp, ast.Subscript) or getattr(node, "attr", 0) == "T"


def _changes(tree: ast.Module, name: str) -> Iterator[Any]:
    """Statements that store in the grid, add to it, or work out another of its name."""
    changing = re.compile(rf"{re.escape(name)}(\[.*\] \S?=| \S=|\.(append|insert|pop|extend|rev))")
    for node in (
        ast.walk(tree) if name and tree.body[1:] + getattr(tree.body[0], "body", []) else ()
    ):
        if isinstance(node, ast.AugAssign | ast.Expr | ast.Assign) and not _grid(node.value):
            line = ast.unparse(node)
            if changing.match(line) or (name, None) in _named(node):
                yield node


def _ends(others: list[Named], code: str) -> dict[str, Cell | None]:
    """An end that the code may speak of, but not as one plain pair, is None."""
    pairs = [(name.lower(), cell) for name, node in others if (cell := _pair(node))]
    stray = any(not re.search("|".join(["size|shape", *_ENDS.values()]), x) for x, _ in pairs)
    ends = {}
    for end, words in _ENDS.items():
        cells = {cell for name, cell in pairs if re.search(words, name)}
        if stray or re.search(rf"""(?i){words}\w{{0,20}}["']? *[=:,]""", code):
            ends[end] = cells.pop() if len(cells) == 1 else None
    return ends


def _grid(node: Any) -> Grid | None:
    if isinstance(text := getattr(node, "value", None), str) and "\n" in text.strip():
        return Grid(lines=[Row.of(x.text, x.line + node.lineno - 1) for x in numbered(text)])
    rows = [*map(_unwrapped, _items(node))]
    texts = [getattr(row, "value", None) for row in rows]
    if rows and all(isinstance(text, str) and len(text) > 1 for text in texts):
        return Grid(lines=[Row.of(row.value, row.lineno, row.col_offset + 2) for row in rows])
    if rows and all(len(_items(row)) > 1 for row in rows):
        return Grid([*map(_tokens, rows)])
    return None


def _tokens(row: Any) -> Tokens:
    return Tokens([*map(_cell, row.elts)], row.lineno, [x.col_offset + 1 for x in row.elts])


def _pair(node: Any) -> Cell | None:
    cells = [*map(_cell, _items(node)[:3])]
    plain = len(cells) == 2 and all(map(str.isdecimal, cells))
    return (int(cells[0]), int(cells[1])) if plain else None


def _items(node: Any) -> list[Any]:
    return getattr(node, "elts", [])


def _unwrapped(node: Any) -> Any:
    """list("S.G") and np.int64(1) are what they hold."""
    return node.args[0] if type(node) is ast.Call and len(node.args) == 1 else node


def _cell(node: Any) -> str:
    node = _unwrapped(node)
    plain = node.value if type(node) is ast.Constant else getattr(node, "id", None)
    return _token(ast.unparse(node) if plain is None else plain)


def _token(value: object) -> str:
    return token(value.decode(errors="replace") if isinstance(value, bytes) else str(value))
