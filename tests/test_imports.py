"""Imports run one way, and nothing loads more than it needs."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from tui.modes.catalogue import MODES

ROOT = Path(__file__).parent.parent
SOURCE = [*ROOT.glob("engine/**/*.py"), *ROOT.glob("tui/**/*.py")]
FILES = [each for each in SOURCE if "levels" not in each.parts]  # a player's starters are data
# The packages and loose files. Each may import only from those after it.
ENGINE = [
    "gym",
    "game",
    "experiments",
    "api",
    "loading",
    "saving",
    "analysis",
    "training",
    "worlds",
    "options",
    "learners",
    "exact",
    "mdp",
    "settings",
    "streams",
    "support",
    "errors",
]
TUI = [
    "__main__",
    "cli",
    "app",
    "input_queue",
    "screen",
    "modes",
    "controller",
    "mode",
    "widgets",
    "dialogs",
    "lessons",
    "state",
    "reports",
    "keys",
    "terminal",
    "style",
]


def imports():
    for file in FILES:
        module, tree = (
            ".".join(file.relative_to(ROOT).with_suffix("").parts),
            ast.parse(file.read_text()),
        )
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                yield from ((module, f"{node.module}.{each.name}") for each in node.names)
            elif isinstance(node, ast.Import):
                yield from ((module, each.name) for each in node.names)


@cache
def graph():
    """Each module, and the modules of ours that it imports, even late or for types alone."""
    edges = {module.removesuffix(".__init__"): set() for module, _ in imports()}
    modules = {
        ".".join(x.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for x in FILES
    }
    for module, name in imports():
        target = name if name in modules else name.rpartition(".")[0]
        if target in modules:
            edges[module.removesuffix(".__init__")].add(target)
    return {module: edges.get(module, set()) for module in modules}


def test_every_module_imports_only_from_the_layers_below():
    layers = [*(f"tui.{each}" for each in TUI), "engine", *(f"engine.{each}" for each in ENGINE)]

    def layer(module):
        return layers.index(".".join(module.split(".")[:2]))

    for module, imported in graph().items():
        for each in imported if module != "tui" else ():  # which only offers `plot` and `animate`
            assert layer(module) <= layer(each), f"{module} imports {each}"


def test_the_engine_has_no_cycle_and_no_screen():
    TopologicalSorter({k: v for k, v in graph().items() if k.startswith("engine")}).prepare()
    for module, name in imports():
        assert not (module.startswith("engine") and name.startswith(("textual", "rich"))), module


def test_no_mode_knows_of_another():
    modules = {mode.__module__ for mode in MODES}
    assert not any(graph()[module] & modules for module in modules)


def test_only_the_terminal_and_the_footer_touch_textuals_insides():
    private = {module for module, name in imports() if re.match(r"textual.*\.(_|drivers?\.)", name)}
    assert private == {"tui.terminal.link", "tui.terminal.keyboard", "tui.widgets.footer"}


def test_only_one_file_knows_of_posix():
    posix = "termios", "fcntl", "tty", "resource"
    assert {x for x, name in imports() if name.split(".")[0] in posix} == {"tui.terminal.system"}


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("import engine; engine.train()", {"engine", "numpy"}),
        ("import tui", {"tui"}),
        ("from tui.cli.main import main; main(['train'])", {"engine", "numpy", "tui"}),
    ],
)
def test_what_gets_loaded(code, allowed):
    script = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    last = subprocess.check_output(
        [sys.executable, "-c", script], cwd=ROOT, text=True
    ).splitlines()[-1]
    loaded = {name.split(".")[0] for name in last.split()} - sys.stdlib_module_names
    assert {name for name in loaded if not name.startswith(("_", "cython"))} == allowed
