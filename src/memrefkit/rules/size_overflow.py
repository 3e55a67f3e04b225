from __future__ import annotations

from memrefkit.analysis.events import Allocate
from memrefkit.analysis.integers.conditions import below
from memrefkit.layout.dynamic import INT64_MAX
from memrefkit.layout.strided import product
from memrefkit.phrasing import counted
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule

_NAME = "size-overflow"


def _check(context: Context, event: Allocate) -> None:
    buffer = event.buffer
    if buffer.sizes is None or buffer.is_suspect:
        return
    width = buffer.element_bytes or 1
    total = product(buffer.sizes) * width
    if witness := context.certain(below(INT64_MAX, total), total, *buffer.sizes):
        shape = "x".join([str(witness.value(size)) for size in buffer.sizes])
        message = (
            f"{shape} elements of {counted(width, 'byte')} take at least "
            f"2^{witness.value(total).bit_length() - 1} bytes, but a size must be below 2^63"
        )
        context.report(_NAME, event.op, witness, message)
        buffer.is_suspect = True


RULE = Rule(
    _NAME,
    "a buffer whose size in bytes does not fit in 64 bits",
    """
    The size in bytes of an allocation or a global is more than a signed 64-bit integer holds.
    The lowering multiplies the sizes with no check, so it allocates a small buffer, or none, and
    accesses that look right run past it.
    """,
    bad="""
    func.func @grid() -> memref<?x?xf64> {
      %side = arith.constant 2147483648 : index
      %grid = memref.alloc(%side, %side) : memref<?x?xf64>
      return %grid : memref<?x?xf64>
    }
    """,
    good="""
    func.func @grid() -> memref<?x?xf64> {
      %side = arith.constant 32768 : index
      %grid = memref.alloc(%side, %side) : memref<?x?xf64>
      return %grid : memref<?x?xf64>
    }
    """,
    checks={Allocate: _check},
)
