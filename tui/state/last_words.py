"""Where a process was when it died, from faulthandler's account."""

import linecache
import re


def last_words(dump: str, file: str, overdue: str, called: str = "") -> str:
    """With the deepest line in `file`. `overdue` is what to say if its time ran out."""
    cause = "its process ended before the work was done."
    if dump.startswith("Timeout"):
        cause = f"{overdue} Is this an endless loop?"
    name = (called or file).encode("ascii", "backslashreplace").decode()
    if not (found := re.search(rf'File "{re.escape(name)}", line (\d+)', dump)):
        return cause[0].upper() + cause[1:]
    linecache.checkcache(file)
    code = linecache.getline(file, int(found[1])).strip()
    return f"{called or file}:{found[1]}: {cause}\n    {code}"
