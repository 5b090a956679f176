"""python -m benchmarks [SECTION ...]"""

import os
import platform
import sys
from importlib import import_module

SECTIONS = (
    "speed",
    "peers",
    "exact",
    "features",
    "book",
    "keys",
    "link",
    "soak",
    "defaults",
    "remedies",
    "levels",
)


def main(chosen: list[str]) -> None:
    if unknown := set(chosen) - set(SECTIONS):
        sys.exit(f"Unknown section {min(unknown)}. Use {', '.join(SECTIONS)}.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for section in chosen or SECTIONS:
        print(f"\n## {section}")
        import_module(f"benchmarks.{section}").main()


main(sys.argv[1:])
