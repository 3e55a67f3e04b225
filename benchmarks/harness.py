"""Timing ours against a peer: in turn, so that both meet the same machine, and by medians."""

import os
import statistics
import subprocess
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MEMREF = str(Path(sysconfig.get_path("scripts"), "memref"))
MEMREF_OPT = str(Path(sysconfig.get_path("scripts"), "memref-opt"))
MLIR_OPT = "mlir-opt-22"


class Row(NamedTuple):
    """One line of the table. The ratio is `ours / peer`, so less is better."""

    work: str
    ours: float
    peer: float
    peer_name: str = MLIR_OPT
    #: The largest ratio that meets the target, if there is one.
    target: float | None = None
    unit: str = "s"


def in_turn(*contestants: Callable[[], object], repeats: int = 7) -> list[float]:
    """The median seconds of each function, after one run of each to warm the file cache."""
    times = [[] for _ in contestants]
    for _ in range(repeats + 1):
        for contestant, taken in zip(contestants, times, strict=True):
            start = time.perf_counter()
            contestant()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def process(*command: object, statuses: tuple[int, ...] = (0,)) -> Callable[[], None]:
    """A function that runs a command, and fails if it ends with another status."""
    words = [str(word) for word in command]

    def run() -> None:
        done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        if done.returncode not in statuses:
            raise RuntimeError(f"{' '.join(words)}: {done.stderr[-2000:].decode(errors='replace')}")

    return run


def peer_on(path: object, *flags: str) -> Callable[[], None]:
    return process(MLIR_OPT, path, *flags, "-o", os.devnull)


def peak_memory(*command: object) -> float:
    """The most megabytes that a command and its children held at once.

    It is the sum of their proportional set sizes, so a page that they share counts once.
    """
    import psutil

    words = [str(word) for word in command]
    peak = 0
    with psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as parent:
        while parent.poll() is None:
            try:
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            except psutil.Error:  # one of them has just ended
                continue
    return peak / 2**20
