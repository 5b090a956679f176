"""The docs' examples run, their links lead somewhere, and their tables match the code."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.tables import rewritten
from tui.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.slow
@each_page
def test_examples_run(page, capsys):
    """A block with a title is a file. The page's Python is one script, run after its commands."""
    script = []
    for info, body in re.findall(r"^```(.*)\n((?s:.*?))^```", page.read_text(), re.MULTILINE):
        if "title=" in info:
            Path(info.partition("title=")[2]).write_text(body)
        elif info == "python":
            script.append(body)
        elif info == "sh":
            for line in re.findall(
                r"^qmaze ((?:train|solve|sweep|book|check|play.* --\w+)\b.*)", body, re.MULTILINE
            ):
                assert main(shlex.split(line, comments=True)) == 0, line
                assert not (line.startswith("book") and "✗" in capsys.readouterr().out), line
    Path("example.py").write_text("\n".join(script))
    done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings}


@each_page
def test_tables_match_the_code(page):
    assert page.read_text() == rewritten(page.read_text()), "run `make docs`"
