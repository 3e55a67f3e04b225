from __future__ import annotations

from memrefkit.analysis.events import Access
from memrefkit.analysis.integers.terms import highest
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of, note

_NAME = "write-to-constant"


def _writes_nothing(event: Access) -> bool:
    """As an empty copy does, or a store with all its lanes off."""
    if event.lanes is not None:
        return event.lanes.is_on is False or any(lane.high < 0 for lane in event.lanes.trips)
    lengths = event.buffer.sizes if event.indices is None else event.lengths
    return any(highest(length) < 1 for length in lengths or ())


def _check(context: Context, event: Access) -> None:
    if not (context.state.globals and event.is_write):
        return
    buffer = event.buffer
    constants = [one for _, one in buffer.places if one.kind == "constant"]
    if _writes_nothing(event):
        return
    if found := context.certainly_in(buffer, constants):
        witness, allocation = found
        symbol = allocation.op and allocation.op.symbol_name
        message = f"this writes {name_of(buffer)}, which lies in the constant global @{symbol}"
        notes = note("declared constant here", allocation.op), *history(buffer)
        help = "drop `constant` from the global, or write to a copy"
        context.report(_NAME, event.op, witness, message, *notes, help=help)


RULE = Rule(
    _NAME,
    "a write to a constant global",
    """
    A store, an atomic op, a copy or a DMA writes to a `constant` global, directly or through
    views, casts and branches. Such memory is mostly read-only, and loads from it may already have
    been replaced by its initial values.
    """,
    bad="""
    memref.global "private" constant @counts : memref<4xi32> = dense<0>
    func.func @record(%count: i32) {
      %counts = memref.get_global @counts : memref<4xi32>
      affine.store %count, %counts[1] : memref<4xi32>
      return
    }
    """,
    good="""
    memref.global "private" @counts : memref<4xi32> = dense<0>
    func.func @record(%count: i32) {
      %counts = memref.get_global @counts : memref<4xi32>
      affine.store %count, %counts[1] : memref<4xi32>
      return
    }
    """,
    checks={Access: _check},
)
