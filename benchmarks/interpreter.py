"""A scalar matmul in our interpreter and in xDSL's. Both start from a parsed module."""

from collections.abc import Iterator

import numpy as np

import memrefkit
from harness import Row, in_turn
from memrefkit.runtime import run

SIZE = 24
MATRIX = f"memref<{SIZE}x{SIZE}xf32>"
MATMUL = f"""
func.func @main(%a: {MATRIX}, %b: {MATRIX}, %c: {MATRIX}) {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant {SIZE} : index
  scf.for %i = %zero to %size step %one {{
    scf.for %j = %zero to %size step %one {{
      scf.for %k = %zero to %size step %one {{
        %x = memref.load %a[%i, %k] : {MATRIX}
        %y = memref.load %b[%k, %j] : {MATRIX}
        %old = memref.load %c[%i, %j] : {MATRIX}
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        memref.store %new, %c[%i, %j] : {MATRIX}
      }}
    }}
  }}
  func.return
}}
"""


def rows() -> Iterator[Row]:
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
    peer = Interpreter(Parser(context, MATMUL).parse_module())
    register_implementations(peer, context)
    module = memrefkit.parse(MATMUL)
    a, b = np.random.default_rng(0).integers(-9, 9, (2, SIZE, SIZE)).astype(np.float32)
    expected = (a @ b).ravel().tolist()

    def ours() -> None:
        c = np.zeros_like(a)
        run(module, a, b, c)
        assert c.ravel().tolist() == expected

    def theirs() -> None:
        lists = [matrix.ravel().tolist() for matrix in (a, b, np.zeros_like(a))]
        arrays = tuple(ShapedArray(TypedPtr.new_float32(one), [SIZE, SIZE]) for one in lists)
        peer.call_op("main", arrays)
        assert list(arrays[2].data) == expected

    yield Row(
        f"interpret a {SIZE}x{SIZE} scalar matmul", *in_turn(ours, theirs, repeats=3), "xDSL", 0.1
    )
