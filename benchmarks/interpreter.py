"""`memref run` against xDSL's interpreter, NumPy, and lowering for `mlir-runner-22`."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import memrefkit
from harness import MEMREF, MLIR_OPT, Row, in_turn, process
from memrefkit.runtime import run

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.oracle import runner_library

LOWERING = (
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
RUNNER = "mlir-opt-22 and mlir-runner-22"


def scalar_matmul(size: int) -> str:
    matrix = f"memref<{size}x{size}xf32>"
    return f"""
func.func @matmul(%a: {matrix}, %b: {matrix}, %c: {matrix}) {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant {size} : index
  scf.for %i = %zero to %size step %one {{
    scf.for %j = %zero to %size step %one {{
      scf.for %k = %zero to %size step %one {{
        %x = memref.load %a[%i, %k] : {matrix}
        %y = memref.load %b[%k, %j] : {matrix}
        %old = memref.load %c[%i, %j] : {matrix}
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        memref.store %new, %c[%i, %j] : {matrix}
      }}
    }}
  }}
  func.return
}}
"""


def linalg_matmul(size: int | str) -> str:
    matrix = f"memref<{size}x{size}xf32>"
    return f"""
func.func @matmul(%a: {matrix}, %b: {matrix}, %c: {matrix}) {{
  linalg.matmul ins(%a, %b : {matrix}, {matrix}) outs(%c : {matrix})
  func.return
}}
"""


def with_main(matmul: str, size: int) -> str:
    """A program that multiplies two matrices of ones, and prints an element."""
    matrix = f"memref<{size}x{size}xf32>"
    filled = "".join(
        f"  %{name} = memref.alloc() : {matrix}\n"
        f"  linalg.fill ins(%one : f32) outs(%{name} : {matrix})\n"
        for name in "abc"
    )
    return f"""{matmul}
func.func @main() {{
  %one = arith.constant 1.0 : f32
{filled}  call @matmul(%a, %b, %c) : ({matrix}, {matrix}, {matrix}) -> ()
  %first = affine.load %c[0, 0] : {matrix}
  vector.print %first : f32
  return
}}
"""


def after(text: str, *flags: str) -> str:
    """With what it prints on standard error."""
    command = [MLIR_OPT, "--mlir-disable-threading", *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stderr + done.stdout


def in_branches(size: int) -> str:
    """A scalar matmul that is no nest of loops, and so runs trip by trip."""
    return after(with_main(scalar_matmul(size), size), "--convert-scf-to-cf")


def compiled_run(path: Path) -> Callable[[], None]:
    """Lowers the program, and runs it."""
    lowered, libraries = path.with_suffix(".llvm"), runner_library("mlir_c_runner_utils")
    lower = process(MLIR_OPT, path, *LOWERING, "-o", lowered)
    execute = process(
        "mlir-runner-22", lowered, "--entry-point-result=void", f"--shared-libs={libraries}"
    )
    return lambda: (lower(), execute())


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from commands(Path(folder, "program.mlir"), Path(folder, "smaller.mlir"))
    yield elementwise()
    yield against_xdsl(24)


def commands(path: Path, smaller: Path) -> Iterator[Row]:
    for work, text in {
        "a 4x4 `linalg.matmul`, cold": with_main(linalg_matmul(4), 4),
        "a 512x512 `linalg.matmul`": with_main(linalg_matmul(512), 512),
        "a 128x128x128 scalar matmul": with_main(scalar_matmul(128), 128),
        "the same in `cf` branches": in_branches(128),
    }.items():
        path.write_text(text, encoding="utf-8")
        times = in_turn(process(MEMREF, "run", path), compiled_run(path), repeats=3)
        yield Row(f"`memref run` on {work}", *times, RUNNER)
    smaller.write_text(in_branches(59), encoding="utf-8")
    times = in_turn(process(MEMREF, "run", path), process(MEMREF, "run", smaller), repeats=1)
    yield Row("its growth", *times, "a tenth of the trips", 12)


def elementwise() -> Row:
    vector = "tensor<1000000xf32>"
    module = memrefkit.parse(f"""
func.func @main(%a: {vector}, %b: {vector}) -> {vector} {{
  %c = linalg.map ins(%a, %b : {vector}, {vector}) outs(%a : {vector})
      (%x: f32, %y: f32, %_: f32) {{
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %x : f32
    %root = math.sqrt %sum : f32
    linalg.yield %root : f32
  }}
  return %c : {vector}
}}""")
    a, b = np.random.default_rng(0).random((2, 1_000_000), np.float32)
    times = in_turn(lambda: run(module, a, b), lambda: np.sqrt(a * b + a))
    return Row("`run` on a `linalg.map` of a million elements", *times, "NumPy")


def against_xdsl(size: int) -> Row:
    """Both start from a parsed module."""
    from xdsl.context import Context
    from xdsl.dialects import arith, builtin, func, memref, scf
    from xdsl.interpreter import Interpreter
    from xdsl.interpreters import register_implementations
    from xdsl.interpreters.shaped_array import ShapedArray
    from xdsl.interpreters.utils.ptr import TypedPtr
    from xdsl.parser import Parser

    context = Context()
    for dialect in builtin.Builtin, arith.Arith, func.Func, memref.MemRef, scf.Scf:
        context.load_dialect(dialect)
    peer = Interpreter(Parser(context, scalar_matmul(size)).parse_module())
    register_implementations(peer, context)
    module = memrefkit.parse(scalar_matmul(size))
    a, b = np.random.default_rng(0).integers(-9, 9, (2, size, size)).astype(np.float32)
    expected = (a @ b).ravel().tolist()

    def ours() -> None:
        c = np.zeros_like(a)
        run(module, a, b, c, entry="matmul")
        assert c.ravel().tolist() == expected

    def theirs() -> None:
        lists = [matrix.ravel().tolist() for matrix in (a, b, np.zeros_like(a))]
        arrays = tuple(ShapedArray(TypedPtr.new_float32(one), [size, size]) for one in lists)
        peer.call_op("matmul", arrays)
        assert list(arrays[2].data) == expected

    return Row(
        f"interpret a {size}x{size} scalar matmul", *in_turn(ours, theirs, repeats=3), "xDSL", 0.1
    )
