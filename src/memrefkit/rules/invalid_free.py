from __future__ import annotations

from memrefkit.analysis.events import Release
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of, note

_NAME = "invalid-free"


def _check(context: Context, event: Release) -> None:
    buffer = event.buffer
    unowned = [one for _, one in buffer.places if not one.can_be_freed]
    if found := context.certainly_in(buffer, unowned):
        witness, allocation = found
        where = "on the stack" if allocation.kind == "stack" else "in a global"
        message = f"this frees {name_of(buffer)}, which lies {where} and not on the heap"
        notes = note("its memory comes from here", allocation.op), *history(buffer)[:-1]
        context.report(_NAME, event.op, witness, message, *notes)


RULE = Rule(
    _NAME,
    "freeing a stack buffer or a global",
    """
    A `dealloc` or a `realloc` is given memory of an `alloca` or a global, directly or through
    views, casts and branches. The allocator never handed that memory out.
    """,
    bad="""
    func.func @grow() -> memref<32xi32> {
      %small = memref.alloca() : memref<8xi32>
      %large = memref.realloc %small : memref<8xi32> to memref<32xi32>
      return %large : memref<32xi32>
    }
    """,
    good="""
    func.func @grow() -> memref<32xi32> {
      %small = memref.alloc() : memref<8xi32>
      %large = memref.realloc %small : memref<8xi32> to memref<32xi32>
      return %large : memref<32xi32>
    }
    """,
    checks={Release: _check},
)
