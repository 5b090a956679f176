"""With QMAZE_COMPILE=1, mypyc compiles the modules that run at every step."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup

NOT_HOT = {"__init__", "custom", "surroundings", "algorithm", "parameters", "task", "defaults"}
HOT = [
    "engine/streams.py",
    "engine/mdp/graph.py",
    *(
        path.as_posix()
        for package in ("learners", "training")
        for path in sorted(Path("engine", package).glob("*.py"))
        if path.stem not in NOT_HOT
    ),
]

C_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds once where Python rounds twice
    "-fvisibility=hidden",  # calls to mypyc's own helpers then go direct
]


def extensions() -> list[Extension]:
    if os.environ.get("QMAZE_COMPILE") != "1":
        return []
    from mypyc.build import mypycify

    # The rest of the engine is read for its types only, and its optional extras may be absent.
    flags = ["--follow-imports=silent", "--ignore-missing-imports", "--config-file="]
    compiled = mypycify([*flags, *HOT], group_name="engine.compiled", debug_level="0")
    for extension in compiled if os.name == "posix" else ():
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS]
    return compiled


# setuptools ships whatever an earlier build left in build/, so each build gets a new folder.
with TemporaryDirectory() as scratch:
    setup(ext_modules=extensions(), options={"build": {"build_base": scratch}})
