"""Prints the figures of docs/performance.md.

usage: python benchmarks/run.py [TOPIC ...]

A topic is a file of this folder that has `rows()`. Time a regular install:
`pip install ".[bench]"`.
"""

import sys
from importlib import import_module
from multiprocessing import Process
from pathlib import Path

from harness import Row


def topics() -> list[str]:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return [file.stem for file in files if "\ndef rows(" in file.read_text(encoding="utf-8")]


def as_markdown(row: Row) -> str:
    ratio = row.ours / row.peer
    target = "" if row.target is None else f"{row.target:.3g}"
    if row.target is not None and ratio > row.target:
        target += ", missed"
    ours, peer = f"{row.ours:.3g} {row.unit}", f"{row.peer_name}: {row.peer:.3g} {row.unit}"
    return f"| {row.work} | {ours} | {peer} | {ratio:.2g} | {target} |"


def print_rows(topic: str) -> None:
    for row in import_module(topic).rows():
        print(as_markdown(row), flush=True)


def main() -> None:
    chosen = sys.argv[1:] or topics()
    if unknown := set(chosen) - set(topics()):
        sys.exit(f"no such topic: {', '.join(sorted(unknown))}; there are {', '.join(topics())}")
    print("| work | ours | compared with | ratio | target |\n|---|---|---|---|---|", flush=True)
    for topic in chosen:
        # A library that one topic loads would take a share of the memory measured by the next.
        child = Process(target=print_rows, args=[topic])
        child.start()
        child.join()
        if child.exitcode:
            sys.exit(f"the topic {topic} failed")


if __name__ == "__main__":
    main()
