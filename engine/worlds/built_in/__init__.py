"""The worlds that `--world` knows by name. To add one: a file here, and its name below."""

BUILT_IN_WORLDS: tuple[str, ...] = (
    "corners",
    "traps",
    "cliff",
    "windy",
    "dyna",
    "russell-norvig",
    "frozen-lake",
    "frozen-lake-8x8",
    "gridworld",
    "random-walk",
    "random-walk-19",
    "max-bias",
    "blocking",
    "shortcut",
    "four-rooms",
    "cs188-book",
    "cs188-bridge",
    "cs188-discount",
)
