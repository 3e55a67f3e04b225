from __future__ import annotations

from memrefkit.analysis.events import View
from memrefkit.analysis.integers.conditions import differs
from memrefkit.ir.interfaces.transforms import Reinterpret
from memrefkit.rules.context import Context, dims_are_filled
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of

_NAME = "dropped-offset"


def _check(context: Context, event: View) -> None:
    source, after = event.source, event.buffer.layout
    if source.is_suspect or after is None or after.offset != 0 or source.layout is None:
        return
    offset = source.layout.offset
    if witness := context.certain(differs(offset, 0), offset, assumed=dims_are_filled(offset)):
        message = (
            f"{name_of(source)} starts at offset {witness.value(offset)}, but offset 0 here goes "
            "back to the start of its allocation"
        )
        help = "to stay in place, pass on the offset that `memref.extract_strided_metadata` gives"
        context.report(_NAME, event.op, witness, message, *history(source), help=help)


RULE = Rule(
    _NAME,
    "a reinterpret_cast that forgets where a view starts",
    """
    A `memref.reinterpret_cast` sets offset 0 on a view that is known to start elsewhere. The new
    offset replaces the old one and is not added to it, so the result shows the start of the
    whole allocation. That is legal, and seldom meant.

    Where it is meant, cast the base buffer that `memref.extract_strided_metadata` gives.
    """,
    bad="""
    func.func @second_plane(%planes: memref<3x16xf32>) -> memref<4x4xf32> {
      %plane = memref.subview %planes[1, 0] [1, 16] [1, 1]
        : memref<3x16xf32> to memref<16xf32, strided<[1], offset: 16>>
      %square = memref.reinterpret_cast %plane to offset: [0], sizes: [4, 4], strides: [4, 1]
        : memref<16xf32, strided<[1], offset: 16>> to memref<4x4xf32>
      return %square : memref<4x4xf32>
    }
    """,
    good="""
    !square = memref<4x4xf32, strided<[4, 1], offset: 16>>
    func.func @second_plane(%planes: memref<3x16xf32>) -> !square {
      %plane = memref.subview %planes[1, 0] [1, 16] [1, 1]
        : memref<3x16xf32> to memref<16xf32, strided<[1], offset: 16>>
      %square = memref.reinterpret_cast %plane to offset: [16], sizes: [4, 4], strides: [4, 1]
        : memref<16xf32, strided<[1], offset: 16>> to !square
      return %square : !square
    }
    """,
    checks={Reinterpret: _check},
    severity="warning",
)
