from __future__ import annotations

from memrefkit.analysis.atoms import Trip
from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import (
    ANY_DEPTH,
    Condition,
    all_of,
    any_of,
    below,
    differs,
)
from memrefkit.analysis.events import Copy
from memrefkit.analysis.terms import Symbolic, Term, highest
from memrefkit.layout.strided import Layout
from memrefkit.rules.context import Context, history, name_of
from memrefkit.rules.rule import Rule

_NAME = "overlapping-copy"


def _share_allocation(source: Buffer, target: Buffer) -> Condition:
    pairs = [(ours, theirs) for ours in source.places for theirs in target.places]
    return any_of(*[all_of(a[0], b[0]) for a, b in pairs if a.allocation is b.allocation])


def _candidates(layout: Layout, distance: Term) -> list[Term]:
    """The indices of elements that may lie about `distance` after the first."""
    indices: list[Term] = []
    for size, stride in zip(layout.sizes, layout.strides, strict=True):
        if size == 1:
            indices.append(0)
        elif isinstance(stride, int):
            indices.append(Trip(size, 1, ANY_DEPTH + 1))  # like a loop inside all others
        else:
            # An index times such a stride is not linear, so read the index off the distance.
            atom, factor = next(iter(stride.parts.items()))
            strides_apart = distance.parts.get(atom, 0) if isinstance(distance, Symbolic) else 0
            indices.append(max(strides_apart // factor, 0))
    return indices


def _check(context: Context, event: Copy) -> None:
    source, target = event.source, event.buffer
    shared = _share_allocation(source, target)
    if shared is False or source.is_suspect or target.is_suspect:
        return
    ours, theirs, width = source.layout, target.layout, source.element_bytes
    if ours is None or theirs is None or width is None or ours.rank != theirs.rank:
        return
    sizes = (*ours.sizes, *theirs.sizes)
    if source.shift is None or target.shift is None or any(highest(size) < 1 for size in sizes):
        return
    if context.is_reported("shape-mismatch", event.op):
        return
    distance = theirs.offset - ours.offset
    read, written = _candidates(ours, distance), _candidates(theirs, -distance)
    shift = target.shift - source.shift
    gap = shift + (theirs.address(written) - ours.address(read)) * width
    dims = zip(ours.sizes, ours.strides, theirs.strides, strict=True)
    moves: Condition = any_of(
        differs(shift + distance * width, 0),
        *[all_of(differs(a, b), below(1, size)) for size, a, b in dims],
    )
    if context.ask(moves, for_any_input=True).witness:
        moves = True  # it is no idle copy, so a trip in which the views coincide counts too
    exist = [
        below(n, size) for n, size in zip(read + written, sizes, strict=True) if type(n) is int
    ]
    fault = all_of(shared, moves, below(gap, width), below(-width, gap), *exist)
    has_elements = all_of(*[below(0, size) for size in sizes])
    if witness := context.certain(fault, *read, *written, assumed=has_elements):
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
