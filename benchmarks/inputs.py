"""Inputs for the benchmarks. The compiler output is really that: `mlir-opt-22` makes it."""

import random
import subprocess
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

from harness import MLIR_OPT

_MATMUL = """
func.func @matmul{index}(%a: {a}, %b: {b}, %c: {c}) {{
  linalg.matmul {{tiling{tiling}}} ins(%a, %b : {a}, {b}) outs(%c : {c})
  return
}}
"""
_LAYER = """
#same{index} = affine_map<(i, j) -> (i, j)>
func.func @layer{index}(%a: {a}, %b: {b}, %c: {c}, %zero: {element}) {{
  linalg.fill ins(%zero : {element}) outs(%c : {c})
  linalg.matmul {{tiling{tiling}}} ins(%a, %b : {a}, {b}) outs(%c : {c})
  linalg.generic {{indexing_maps = [#same{index}], iterator_types = ["parallel", "parallel"]}}
      outs(%c : {c}) {{
  ^bb0(%sum: {element}):
    %positive = arith.{maximum} %sum, %zero : {element}
    linalg.yield %positive : {element}
  }}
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
_VECTORIZING = "transform.structured.vectorize %inner{n} vector_sizes {inner} : !op"
_SCRIPT = """
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !op {{transform.readonly}}) {{
    {tilings}
    transform.yield
  }}
}}
"""
_TILINGS = 12
_BYTES_PER_MATMUL, _BYTES_PER_LAYER = 2750, 3000


def mlir_opt(text: str, *flags: str) -> str:
    command = [MLIR_OPT, "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def _tiled(function: str, count: int, seed: int, vectorized: int = 0) -> str:
    """Functions with a matmul each, tiled twice. The first few tilings are `vectorized` too."""
    chance = random.Random(seed)
    functions = []
    for index in range(max(count, 1)):
        m, n, k = (
            chance.choice([chance.randrange(65, 1024), 64 * chance.randrange(2, 16)]) for _ in "mnk"
        )
        element = chance.choice(["f32", "f32", "f16", "f64", "i32"])
        a, b, c = (f"memref<{x}x{y}x{element}>" for x, y in ((m, k), (k, n), (m, n)))
        maximum = "maxsi" if element == "i32" else "maximumf"
        parts = {"a": a, "b": b, "c": c, "element": element, "maximum": maximum}
        functions.append(function.format(index=index, tiling=index % _TILINGS, **parts))
    tilings = "".join(
        (_TILING + _VECTORIZING * (n < vectorized)).format(
            n=n,
            outer=[chance.choice([16, 32, 64]) for _ in "mnk"],
            inner=[chance.choice([4, 8]) for _ in "mnk"],
        )
        for n in range(_TILINGS)
    )
    text = "!op = !transform.any_op\n" + "".join(functions) + _SCRIPT.format(tilings=tilings)
    tiled = mlir_opt(text, "--transform-interpreter")
    return tiled[: tiled.rindex("  module attributes")] + "}\n"


@cache
def tiled_matmuls(size: int = 5_000_000, seed: int = 0, lowered: bool = True) -> str:
    """About `size` bytes of matmuls of many shapes, tiled twice and lowered to loops."""
    tiled = _tiled(_MATMUL, size // _BYTES_PER_MATMUL, seed)
    return mlir_opt(tiled, *["--convert-linalg-to-loops"] * lowered)


def tiled_layers(size: int = 5_000_000) -> str:
    """A fill, a tiled matmul and a `linalg.generic` each. Half of the matmuls are vectorized."""
    return mlir_opt(_tiled(_LAYER, size // _BYTES_PER_LAYER, 0, _TILINGS // 2), "--canonicalize")


def generic_form(size: int = 5_000_000) -> str:
    return mlir_opt(tiled_matmuls(size * 10 // 19), "--mlir-print-op-generic")


def mostly_opaque(size: int = 5_000_000) -> str:
    """Tiled matmuls that stay `linalg` ops, with the views and loops in a dialect of no one's."""
    text = tiled_matmuls(size * 5 // 4, lowered=False)
    return text.replace("memref.subview", "tile.slice").replace("affine.min", "tile.clamp")


def _functions(bodies: Iterable[str], each: int) -> str:
    lines = iter(bodies)
    groups = iter(lambda: "".join(islice(lines, each)), "")
    return "".join(
        f"func.func @f{number}(%i: index) {{\n{group}  return\n}}\n"
        for number, group in enumerate(groups)
    )


def _windows(count: int, spell: Callable[[int, int], str]) -> Iterator[str]:
    """A buffer, a window of it and a load; `spell` writes a layout from a pitch and an offset."""
    chance = random.Random(1)
    for n in range(count):
        rows, columns, top, left = (chance.randrange(low, 4000) for low in (2000, 2000, 1, 1))
        height, width = chance.randrange(1, 500), chance.randrange(1, 500)
        whole = f"memref<{top + rows}x{left + columns}xf32>"
        layout = spell(left + columns, top * (left + columns) + left)
        window = f"memref<{height}x{width}xf32, {layout}>"
        yield (
            f"  %a{n} = memref.alloc() : {whole}\n"
            f"  %v{n} = memref.subview %a{n}[{top}, {left}] [{height}, {width}] [1, 1]"
            f" : {whole} to {window}\n"
            f"  %x{n} = memref.load %v{n}[%i, %i] : {window}\n"
        )


def _strided(pitch: int, offset: int) -> str:
    return f"strided<[{pitch}, 1], offset: {offset}>"


def no_two_alike(size: int = 5_000_000) -> str:
    return _functions(_windows(size // 300, _strided), 20)


def one_function(size: int = 5_000_000) -> str:
    return _functions(_windows(size // 300, _strided), size)


def affine_layouts(size: int = 5_000_000) -> str:
    spelling = "affine_map<(d0, d1) -> (d0 * {} + d1 + {})>"
    return _functions(_windows(size // 330, spelling.format), 20)


def large_constant(size: int = 200_000_000) -> str:
    data = random.Random(2).randbytes(size // 2).hex()
    return f'memref.global "private" constant @w : memref<{size // 8}xi32> = dense<"0x{data}">\n'
