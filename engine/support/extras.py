"""How to add an optional package to this very installation."""

import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


def how_to_install(package: str) -> str:
    """By the package's own name, since reinstalling qmaze would undo an editable install."""
    if Path(sys.prefix, "pipx_metadata.json").exists():
        words = ["pipx", "inject", Path(sys.prefix).name, package]
    elif find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", package]
    else:  # uv makes environments without pip
        words = ["uv", "pip", "install", "--python", sys.executable, package]
    return f"Add it with:\n{shlex.join(words)}"
