"""Parse plus verify through the library, against xDSL, on one module in the generic form.

Each run is a new process, so no cache is warm; the clock starts after the imports. `inference.py`
compares the inference of subview types.
"""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Row
from inputs import mlir_opt, tiled_matmuls

OURS = """
import memrefkit as mk
from memrefkit.dialects import affine, arith, func, memref, scf

def read(text):
    assert mk.parse(text).verify() == []
"""
XDSL = """
from xdsl.context import Context
from xdsl.dialects import affine, arith, builtin, func, memref, scf
from xdsl.parser import Parser

def read(text):
    context = Context()
    for dialect in affine.Affine, arith.Arith, builtin.Builtin, func.Func, memref.MemRef, scf.Scf:
        context.load_dialect(dialect)
    Parser(context, text).parse_module().verify()
"""
TIMED = """
import pathlib, sys, time
text = pathlib.Path(sys.argv[1]).read_text()
start = time.process_time()
read(text)
print(time.process_time() - start)
"""


def seconds(program: str, path: Path) -> float:
    command = [sys.executable, "-c", program + TIMED, path]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def rows() -> Iterator[Row]:
    text = mlir_opt(tiled_matmuls(1_000_000), "--mlir-print-op-generic")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "generic.mlir")
        path.write_text(text)
        runs = [(seconds(OURS, path), seconds(XDSL, path)) for _ in range(3)]
    medians = map(statistics.median, zip(*runs, strict=True))
    yield Row(f"parse and verify {len(text) / 1e6:.1f} MB, generic form", *medians, "xDSL", 1 / 20)
