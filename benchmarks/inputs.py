"""Inputs for the benchmarks. The compiler output is really that: `mlir-opt-22` makes it."""

import random
import subprocess
from functools import cache

from harness import MLIR_OPT

_MATMUL = """
func.func @matmul{index}(%a: {a}, %b: {b}, %c: {c}) {{
  linalg.matmul {{tiling{tiling}}} ins(%a, %b : {a}, {b}) outs(%c : {c})
  return
}}
"""
_TILING = """
    %found{n} = transform.structured.match attributes {{tiling{n}}} in %root : (!op) -> !op
    %outer{n}, %loops{n}:3 = transform.structured.tile_using_for %found{n} tile_sizes {outer}
      : (!op) -> (!op, !op, !op, !op)
    %inner{n}, %more{n}:3 = transform.structured.tile_using_for %outer{n} tile_sizes {inner}
      : (!op) -> (!op, !op, !op, !op)
"""
_SCRIPT = """
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !op {{transform.readonly}}) {{
    {tilings}
    transform.yield
  }}
}}
"""
_TILINGS = 12
_BYTES_PER_MATMUL = 2750


def mlir_opt(text: str, *flags: str) -> str:
    command = [MLIR_OPT, "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


@cache
def tiled_matmuls(size: int = 5_000_000, seed: int = 0, lowered: bool = True) -> str:
    """About `size` bytes of matmuls of many shapes, tiled twice and lowered to loops."""
    chance = random.Random(seed)
    functions = []
    for index in range(max(size // _BYTES_PER_MATMUL, 1)):
        m, n, k = (
            chance.choice([chance.randrange(65, 1024), 64 * chance.randrange(2, 16)]) for _ in "mnk"
        )
        element = chance.choice(["f32", "f32", "f16", "f64", "i32"])
        a, b, c = (f"memref<{x}x{y}x{element}>" for x, y in ((m, k), (k, n), (m, n)))
        functions.append(_MATMUL.format(index=index, a=a, b=b, c=c, tiling=index % _TILINGS))
    tilings = "".join(
        _TILING.format(
            n=n,
            outer=[chance.choice([16, 32, 64]) for _ in "mnk"],
            inner=[chance.choice([4, 8]) for _ in "mnk"],
        )
        for n in range(_TILINGS)
    )
    text = "!op = !transform.any_op\n" + "".join(functions) + _SCRIPT.format(tilings=tilings)
    tiled = mlir_opt(text, "--transform-interpreter")
    tiled = tiled[: tiled.rindex("  module attributes")] + "}\n"
    return mlir_opt(tiled, *["--convert-linalg-to-loops"] * lowered)
