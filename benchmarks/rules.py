"""The rules on linalg and vector code, calls, parallel nests and GPU kernels, and `mk.analyze`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import MEMREF, Row, in_turn, peak_memory, peer_on, process
from inputs import tiled_layers

_ROW = "memref<64xf32, strided<[1], offset: ?>>"
_SHARED = "memref<64xf32, #gpu.address_space<workgroup>>"
_NEST_DEPTH = 12

#: Asks about each loop, integer and buffer of a file.
_ASKING = """
import sys
import memrefkit as mk

module = mk.parse_file(sys.argv[1])
facts = mk.analyze(module)
with facts.unchanged():
    for op in module.walk()[1:]:
        if isinstance(op, mk.LoopLike):
            facts.is_parallel(op), facts.in_bounds(op), facts.range_of(op.induction_variables[0])
        elif op.name == "memref.alloc":
            facts.live_range(op.results[0])
        elif op.name == "memref.subview":
            facts.overlap(op.results[0], op.operands[0])
"""


def calls(count: int) -> str:
    """Each of `count` functions calls two before it, so the paths of calls are past counting."""
    functions = [
        f"""func.func private @step{n}(%rows: memref<?x64xf32>, %at: index, %x: f32) {{
  %row = memref.subview %rows[%at, 0] [1, 64] [1, 1] : memref<?x64xf32> to {_ROW}
  affine.for %i = 0 to {64 - n % 7} {{
    affine.store %x, %row[%i] : {_ROW}
  }}
"""
        + "".join(
            f"  call @step{callee}(%rows, %at, %x) : (memref<?x64xf32>, index, f32) -> ()\n"
            for callee in ([n // 2, n // 3] if n else [])
        )
        + "  return\n}\n"
        for n in range(count)
    ]
    entries = [
        f"""func.func @entry{n}(%x: f32) {{
  %count = arith.constant {n + 1} : index
  %rows = memref.alloc(%count) : memref<?x64xf32>
  affine.for %at = 0 to {n + 1} {{
    func.call @step{n}(%rows, %at, %x) : (memref<?x64xf32>, index, f32) -> ()
  }}
  memref.dealloc %rows : memref<?x64xf32>
  return
}}
"""
        for n in range(count)
    ]
    return "".join(functions + entries)


def parallel_nests(count: int, depth: int = _NEST_DEPTH) -> str:
    """One function. Each loop takes its part of a view, and the innermost updates an element."""
    lines = ["func.func @nests(%x: f32) {"]
    for n in range(count):
        sizes = [2 + (n + level) % 3 for level in range(depth)]
        whole = f"memref<{'x'.join(map(str, sizes))}xf32>"
        indices = ", ".join(f"%i{level}" for level in range(depth))
        lines.append(f"%m{n} = memref.alloc() : {whole}")
        lines.append(f"linalg.fill ins(%x : f32) outs(%m{n} : {whole})")
        lines += [f"affine.parallel (%i{at}) = (0) to ({size}) {{" for at, size in enumerate(sizes)]
        lines.append(f"%old = affine.load %m{n}[{indices}] : {whole}")
        lines.append("%new = arith.addf %old, %x : f32")
        lines.append(f"affine.store %new, %m{n}[{indices}] : {whole}")
        lines += ["}"] * depth
        lines.append(f"memref.dealloc %m{n} : {whole}")
    return "\n".join([*lines, "return\n}\n"])


def gpu_kernels(count: int) -> str:
    """Kernels that turn a tile around in shared memory, and one function that launches them."""
    kernels = "".join(
        f"""gpu.func @turn{n}(%data: memref<{64 * (n + 1)}xf32>)
    workgroup(%tile : {_SHARED}) kernel {{
  %thread = gpu.thread_id x
  %block = gpu.block_id x
  %at = affine.apply affine_map<()[b, t] -> (b * 64 + t)>()[%block, %thread]
  %value = memref.load %data[%at] : memref<{64 * (n + 1)}xf32>
  memref.store %value, %tile[%thread] : {_SHARED}
  gpu.barrier
  %other = affine.apply affine_map<()[t] -> (63 - t)>()[%thread]
  %turned = memref.load %tile[%other] : {_SHARED}
  memref.store %turned, %data[%at] : memref<{64 * (n + 1)}xf32>
  gpu.return
}}
"""
        for n in range(count)
    )
    launches = "".join(
        f"""%blocks{n} = arith.constant {n + 1} : index
%data{n} = gpu.alloc () : memref<{64 * (n + 1)}xf32>
linalg.fill ins(%x : f32) outs(%data{n} : memref<{64 * (n + 1)}xf32>)
gpu.launch_func @kernels::@turn{n} blocks in (%blocks{n}, %one, %one)
    threads in (%threads, %one, %one) args(%data{n} : memref<{64 * (n + 1)}xf32>)
gpu.dealloc %data{n} : memref<{64 * (n + 1)}xf32>
"""
        for n in range(count)
    )
    return f"""module attributes {{gpu.container_module}} {{
gpu.module @kernels {{
{kernels}}}
func.func @host(%x: f32) {{
%one = arith.constant 1 : index
%threads = arith.constant 64 : index
{launches}return
}}
}}
"""


def rows() -> Iterator[Row]:
    yield from _against_the_peer()
    yield from _against_a_tenth()


def _against_the_peer() -> Iterator[Row]:
    for work, size, repeats, target in (
        ("one small bufferized kernel, all rules, cold", 1, 31, 2),
        ("5 MB of tiled linalg and vector code, all rules", 5_000_000, 7, None),
    ):
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "layers.mlir")
            path.write_text(tiled_layers(size), encoding="utf-8")
            times = in_turn(process(MEMREF, "check", path), peer_on(path), repeats=repeats)
            yield Row(work, *times, target=target)


def _against_a_tenth() -> Iterator[Row]:
    check, ask = (MEMREF, "check", "-j1"), (sys.executable, "-c", _ASKING)
    for work, command, make, count in (
        ("the rules on {:,} functions that call each other", check, calls, 2000),
        (f"the rules on {{:,}} parallel nests, {_NEST_DEPTH} deep", check, parallel_nests, 2000),
        ("the rules on {:,} GPU kernels and their launches", check, gpu_kernels, 2000),
        ("`mk.analyze` on each loop of {:,} such nests", ask, parallel_nests, 500),
    ):
        with TemporaryDirectory() as scratch:
            small, large = Path(scratch, "small.mlir"), Path(scratch, "large.mlir")
            small.write_text(make(count // 10), encoding="utf-8")
            large.write_text(make(count), encoding="utf-8")
            times = in_turn(process(*command, large), process(*command, small), repeats=3)
            yield Row(work.format(count), *times, "a tenth", 12)
            memory = peak_memory(*command, large), peak_memory(*command, small)
            yield Row("its memory", *memory, "a tenth", 12, "MB")
