from __future__ import annotations

from memrefkit.analysis.events import Copy
from memrefkit.analysis.integers.conditions import Condition, all_of, any_of, below, differs
from memrefkit.analysis.memory.overlap import overlap
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of

_NAME = "overlapping-copy"


def _check(context: Context, event: Copy) -> None:
    source, target = event.source, event.buffer
    if source.is_tensor or target.is_tensor:
        return
    if source.is_suspect or target.is_suspect or (common := overlap(source, target)) is None:
        return
    ours, theirs = source.layout, target.layout
    start, other_start = source.byte_position(), target.byte_position()
    if ours is None or theirs is None or start is None or other_start is None:
        return
    if ours.rank != theirs.rank or context.is_reported("shape-mismatch", event.op):
        return
    dims = zip(ours.sizes, ours.strides, theirs.strides, strict=True)
    moves: Condition = any_of(
        differs(other_start - start, 0),
        *[all_of(differs(a, b), below(1, size)) for size, a, b in dims],
    )
    if context.questions.ask(moves, for_any_input=True).witness:
        moves = True  # it is no idle copy, so a trip in which the views coincide counts too
    fault, read, written = all_of(common.condition, moves), common.first, common.second
    if witness := context.certain(fault, *read, *written, assumed=common.has_elements):
        message = (
            f"the source element {name_of(source)}{list(map(witness.value, read))} is also "
            f"the target element {name_of(target)}{list(map(witness.value, written))}"
        )
        notes = dict.fromkeys([*history(source), *history(target)])
        help = "copy through a temporary buffer"
        context.report(_NAME, event.op, witness, message, *notes, help=help)


RULE = Rule(
    _NAME,
    "a copy whose source and target share an element",
    """
    The source and the target of a `memref.copy` share an element. The copy may become a `memcpy`
    or run in any order, so that element may be overwritten before it is read.

    The test is exact. Views that interleave, such as the even and the odd elements or the left
    and right halves of a matrix, share nothing. Two arguments are not taken to overlap. A copy that
    always takes each element onto itself is not reported: bufferization emits those, and MLIR
    erases them.
    """,
    bad="""
    func.func @scroll(%lines: memref<6x40xi8>) {
      %lower = memref.subview %lines[2, 0] [4, 40] [1, 1]
        : memref<6x40xi8> to memref<4x40xi8, strided<[40, 1], offset: 80>>
      %upper = memref.subview %lines[0, 0] [4, 40] [1, 1]
        : memref<6x40xi8> to memref<4x40xi8, strided<[40, 1]>>
      memref.copy %lower, %upper
        : memref<4x40xi8, strided<[40, 1], offset: 80>> to memref<4x40xi8, strided<[40, 1]>>
      return
    }
    """,
    good="""
    func.func @scroll(%lines: memref<6x40xi8>) {
      %lower = memref.subview %lines[2, 0] [4, 40] [1, 1]
        : memref<6x40xi8> to memref<4x40xi8, strided<[40, 1], offset: 80>>
      %upper = memref.subview %lines[0, 0] [4, 40] [1, 1]
        : memref<6x40xi8> to memref<4x40xi8, strided<[40, 1]>>
      %kept = memref.alloca() : memref<4x40xi8>
      memref.copy %lower, %kept : memref<4x40xi8, strided<[40, 1], offset: 80>> to memref<4x40xi8>
      memref.copy %kept, %upper : memref<4x40xi8> to memref<4x40xi8, strided<[40, 1]>>
      return
    }
    """,
    checks={Copy: _check},
)
