"""Seeded truncations and token mutations of `.mlir` files. From `tests/`:

python -m fuzz.driver --seconds 600 --finds /tmp/finds FOLDER...
"""

import argparse
import signal
import time
import traceback
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from random import Random

from fuzz.mutations import mutate_program, mutate_saved, saved_samples, text_samples
from fuzz.targets import TARGETS

SECONDS_PER_INPUT = 10


class Hang(BaseException):
    """Not an `Exception`, so that no handler in the product takes it."""


@contextmanager
def time_limit():
    def stop(*_):
        raise Hang

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_INPUT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def samples_and_mutator(target, folders):
    if target == "load":
        return saved_samples(), mutate_saved
    return text_samples(folders), mutate_program


def inputs(target, folders, seed):
    samples, mutate = samples_and_mutator(target, folders)
    random = Random(seed)
    while True:
        yield mutate(random.choice(samples), random)


def attempt(target, data, finds):
    """Run a target. Of the inputs that fail at one line, the shortest is kept in `finds`."""
    try:
        with time_limit():
            TARGETS[target](data)
    except (Exception, Hang) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        name = f"{target}-{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        path = finds / f"{name}.input"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            path.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")


def make_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", nargs="*", default=[Path(__file__).parents[1] / "lit"])
    parser.add_argument("--target", choices=TARGETS, default="check")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--finds", type=Path, required=True, help="a folder for failing inputs")
    return parser


def main():
    options = make_parser("Run a target on damaged samples.").parse_args()
    options.finds.mkdir(parents=True, exist_ok=True)
    damaged = inputs(options.target, options.folders, options.seed)
    deadline = time.monotonic() + options.seconds
    for runs in count(1):
        attempt(options.target, next(damaged), options.finds)
        if time.monotonic() > deadline:
            finds = len(list(options.finds.glob("*.input")))
            print(f"{options.target}: {runs} runs in {options.seconds} s, {finds} finds")
            return bool(finds)


if __name__ == "__main__":
    raise SystemExit(main())
