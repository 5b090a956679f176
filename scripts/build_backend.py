"""setuptools, which asks for the compiler only when QMAZE_COMPILE=1 asks for a compiled build."""

import os

from setuptools.build_meta import *  # noqa: F403


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return ["mypy>=2.5", "numpy>=2.6"] if os.environ.get("QMAZE_COMPILE") == "1" else []
