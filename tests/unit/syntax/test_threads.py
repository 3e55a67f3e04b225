"""The library changes nothing of the process, and threads that use it do not disturb each other."""

import subprocess
import sys

from support.oracle import ROOT

LIT_FILES = sorted((ROOT / "tests" / "lit").rglob("*.mlir"))[::6]

#: Each runs in a new process, where nothing is imported or cached yet.
SETTINGS = """
import gc, sys
def settings():
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getrecursionlimit()
before, seen = settings(), set()
import memrefkit as mk
sys.setprofile(lambda frame, event, argument: seen.add(settings()[::3]))
module = mk.parse("%a = memref.alloc() : memref<4xf32>")
module.verify(), str(module), mk.parse_type("memref<4xf32>")
sys.setprofile(None)
mk.parse("".join(f"%v{n} = memref.alloc() : memref<4xf32>\\n" for n in range(20_000)))
assert (settings(), seen) == (before, {before[::3]})
"""
THREADS = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import memrefkit as mk

texts = [case for path in sys.argv[1:] for case in Path(path).read_text().split("// -----")[:12]]
texts += [f"%a = memref.alloc() : memref<8xf32, affine_map<(i) -> (i mod {n})>>" for n in (2, 3)]
start = threading.Barrier(6)

def outcome(text):
    try:
        module = mk.parse(text)
    except mk.ParseError as error:
        return str(error)
    return [str(error) for error in module.verify()], str(module)

def work(number):
    first = number * len(texts) // start.parties
    start.wait()
    return {text: outcome(text) for text in texts[first:] + texts[:first]}

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(start.parties) as pool:
    results = list(pool.map(work, range(start.parties)))
alone = {text: outcome(text) for text in texts}
assert len(alone) > 20 and all(result == alone for result in results)
"""


def run(program, *arguments):
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_collector_and_the_recursion_limit_are_left_alone():
    run(SETTINGS)


def test_threads_parse_verify_and_print_as_one_thread_does():
    run(THREADS, *sorted((ROOT / "grammar" / "common").glob("*.mlir")), *LIT_FILES)
