"""`memref check` on the log of a pipeline, against a tenth of it."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import MEMREF, MLIR_OPT, Row, in_turn, peak_memory, process
from inputs import tiled_matmuls

_PASSES = "convert-linalg-to-loops,canonicalize,loop-invariant-code-motion,lower-affine,cse"


def pass_log(module_size: int, *flags: str) -> str:
    """A dump after each of five passes, for each function of a module of tiled matmuls."""
    pipeline = f"--pass-pipeline=builtin.module(func.func({_PASSES}))"
    command = [MLIR_OPT, pipeline, "--mlir-print-ir-after-all", "--mlir-disable-threading", *flags]
    text = tiled_matmuls(module_size, lowered=False)
    done = subprocess.run(
        [*command, "-o", os.devnull], input=text, capture_output=True, text=True, check=True
    )
    return done.stderr


def rows() -> Iterator[Row]:
    check = MEMREF, "check", "-j1"
    for kind, log in (
        ("whole modules", pass_log(250_000, "--mlir-print-ir-module-scope")),
        ("single functions", pass_log(5_000_000)),
    ):
        with TemporaryDirectory() as scratch:
            small, large = Path(scratch, "small.log"), Path(scratch, "large.log")
            small.write_text(log[: log.index("// -----// IR", len(log) // 10)], encoding="utf-8")
            large.write_text(log, encoding="utf-8")
            times = in_turn(process(*check, large), process(*check, small), repeats=1)
            yield Row(f"a pass log of {len(log) / 1e6:.0f} MB, of {kind}", *times, "a tenth", 12)
            memory = peak_memory(*check, large), peak_memory(*check, small)
            yield Row("its memory", *memory, "a tenth", 12, "MB")
