"""Ten times the input, for each command and each pass."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
from harness import MEMREF, MEMREF_OPT, Row, in_turn, peak_memory, process

PASSES = (
    "--canonicalize-layouts",
    "--canonicalize-views",
    "--fold-memref-alias-ops",
    "--expand-strided-metadata",
    "--pack-constants",
)
COMMANDS = {
    "`memref check`": (MEMREF, "check", "-j1"),
    "`memref check --diff`": (MEMREF, "check", "--diff"),
    "`memref-opt`": (MEMREF_OPT, "-o", os.devnull),
    **{f"`{flag}`": (MEMREF_OPT, flag, "-o", os.devnull) for flag in PASSES},
}


def module(size: int) -> str:
    """Something for each pass to do: views, layouts written as maps, and constants."""
    constants = "".join(
        f'memref.global "private" constant @g{n} : memref<2xi32> = dense<[{n}, 1]>\n'
        f"func.func @get{n}() -> memref<2xi32> {{\n"
        f"  %g = memref.get_global @g{n} : memref<2xi32>\n  return %g : memref<2xi32>\n}}\n"
        for n in range(size // 2000)
    )
    return inputs.tiled_matmuls(size // 2) + inputs.affine_layouts(size // 2) + constants


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.mlir"), Path(scratch, "large.mlir")
        small.write_text(module(500_000), encoding="utf-8")
        large.write_text(module(5_000_000), encoding="utf-8")
        for name, command in COMMANDS.items():
            times = in_turn(process(*command, large), process(*command, small), repeats=3)
            yield Row(f"{name} on 5 MB", *times, "0.5 MB", 12)
            memory = peak_memory(*command, large), peak_memory(*command, small)
            yield Row("its memory", *memory, "0.5 MB", 12, "MB")
