from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.atoms import Trip
from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import ANY_DEPTH, Condition, all_of, any_of, below
from memrefkit.analysis.events import Copy
from memrefkit.analysis.terms import Term, highest
from memrefkit.rules.context import Context, history, name_of
from memrefkit.rules.rule import Rule

_NAME = "overlapping-copy"


def _any_index(sizes: Sequence[Term]) -> list[Term]:
    """Indices that range over a shape, like loops inside all others."""
    return [0 if size == 1 else Trip(size, 1, ANY_DEPTH + 1) for size in sizes]


def _share_allocation(source: Buffer, target: Buffer) -> Condition:
    pairs = [(ours, theirs) for ours in source.places for theirs in target.places]
    return any_of(*[all_of(a[0], b[0]) for a, b in pairs if a.allocation is b.allocation])


def _check(context: Context, event: Copy) -> None:
    source, target = event.source, event.buffer
    shared, width = _share_allocation(source, target), source.element_bytes
    if shared is False or source.is_suspect or target.is_suspect:
        return
    if (
        source.sizes is None
        or target.sizes is None
        or context.is_reported("shape-mismatch", event.op)
    ):
        return
    sizes = [*source.sizes, *target.sizes]
    if any(highest(size) < 1 for size in sizes):
        return
    has_elements = all_of(*[below(0, size) for size in sizes])
    firsts: list[list[Term]] = [[0] * len(one) for one in (source.sizes, target.sizes)]
    # The first elements come first, as that question stays linear whatever the strides are.
    for read, written in firsts, map(_any_index, (source.sizes, target.sizes)):
        here, there = source.byte_position(read), target.byte_position(written)
        if here is None or there is None or width is None:
            if source is not target or read is not firsts[0]:
                return
            here = there = 0
        reach = width or 1
        fault = all_of(shared, below(here, there + reach), below(there, here + reach))
        if witness := context.certain(fault, *read, *written, assumed=has_elements):
            message = (
                f"the source element {name_of(source)}{list(map(witness.value, read))} is also "
                f"the target element {name_of(target)}{list(map(witness.value, written))}"
            )
            notes = dict.fromkeys([*history(source), *history(target)])
            help = "copy through a temporary buffer"
            context.report(_NAME, event.op, witness, message, *notes, help=help)
            return


RULE = Rule(
    _NAME,
    "a copy whose source and target share an element",
    """
    The source and the target of a `memref.copy` share an element. The copy may become a `memcpy`
    or run in any order, so that element may be overwritten before it is read.

    The test is exact. Views that interleave, such as the even and the odd elements or the left
    and right halves of a matrix, share nothing. Two arguments are not taken to overlap.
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
