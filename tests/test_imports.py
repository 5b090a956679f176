"""Imports run one way, and nothing loads more than it needs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# A module may not import from a layer that comes before its own.
LAYERS = [
    ("tui.cli", "tui.__main__"),
    ("tui.app",),
    ("tui.stage",),
    ("tui.screens",),
    ("tui.widgets", "tui.cards"),
    ("engine.experiments", "engine.saving.storage"),
    ("engine.training.run",),
    ("engine.learners",),
    ("engine.mdp",),
]


def imports():
    for file in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("tui/**/*.py")]:
        module, tree = (
            ".".join(file.relative_to(ROOT).with_suffix("").parts),
            ast.parse(file.read_text()),
        )
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                yield from ((module, f"{node.module}.{each.name}") for each in node.names)
            elif isinstance(node, ast.Import):
                yield from ((module, each.name) for each in node.names)


def layer(name):
    return next(
        (k for k, each in enumerate(LAYERS) if f"{name}.".startswith(tuple(f"{x}." for x in each))),
        None,
    )


def test_imports_run_one_way():
    for module, imported in imports():
        assert not (
            module.startswith("engine") and imported.startswith(("tui", "textual", "rich"))
        ), module
        if layer(module) is not None and layer(imported) is not None:
            assert layer(module) <= layer(imported), f"{module} imports {imported}"


def test_only_the_link_touches_textuals_insides():
    private = {
        module for module, name in imports() if name.startswith(("textual._", "textual.driver"))
    }
    assert private == {"tui.link"}


def test_posix_only_modules_are_never_imported():
    assert not {
        name
        for _, name in imports()
        if name.split(".")[0] in ("termios", "fcntl", "tty", "resource")
    }


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("import engine; engine.train()", {"engine", "numpy"}),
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
