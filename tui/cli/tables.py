"""Records as a CSV file, or as JSON that is never all in memory as text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from engine.support.files import replacing
from engine.support.wording import printable
from tui.cli.destinations import writing
from tui.cli.output import Output, strict_json

Records = Iterable[Mapping[str, Any]]


def print_json_list(out: Output, records: Records) -> None:
    out.write("[", end="")
    for number, record in enumerate(records):
        out.write(f", {strict_json(record)}" if number else strict_json(record), end="")
    out.write("]", end="")


def write_csv(out: Output, flag: str, path: Path, columns: Sequence[str], records: Records) -> None:
    with writing(flag, path), replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows([_inert(record.get(name)) for name in columns] for record in records)
        text.detach()
    out.complain(f"Wrote {path}")


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return printable(f"'{value}" if formula else value, keep="\n")
