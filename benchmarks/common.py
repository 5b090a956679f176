"""What the sections share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

HERE = Path(__file__).parent
# The environments that `make bench` makes: the default install, the compiled one, and the peers.
PURE = Path(sys.executable).parent
COMPILED = Path(os.environ.get("QMAZE_COMPILED_ENV", HERE.parent / ".venv-compiled")) / "bin"
PEERS = Path(os.environ.get("QMAZE_PEERS_ENV", HERE.parent / ".venv-peers")) / "bin"
UNSEEN_SEED = 5000  # no default was tuned on a seed from here up


def quickest_qmaze() -> Path:
    """For results, not for timings: the builds agree bit for bit."""
    return (COMPILED if COMPILED.exists() else PURE) / "qmaze"


def header(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The machine is noisy, and noise only ever adds."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def output(*command: object) -> str:
    words = [str(each) for each in command]
    return subprocess.run(words, check=True, capture_output=True, text=True, cwd=HERE).stdout


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def p95(samples: Iterable[float]) -> float:
    ranked = sorted(samples)
    return ranked[-(-len(ranked) * 95 // 100) - 1]
