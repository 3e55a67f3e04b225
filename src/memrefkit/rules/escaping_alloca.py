from __future__ import annotations

from memrefkit.analysis.events import Escape
from memrefkit.rules.context import Context, history, name_of, note
from memrefkit.rules.rule import Rule

_NAME = "escaping-alloca"


def _check(context: Context, event: Escape) -> None:
    buffer, scope = event.buffer, event.op.parent_op
    ending = [one for _, one in buffer.places if one.kind == "stack" and one.scope is scope]
    if found := context.certainly_in(buffer, ending):
        witness, allocation = found
        what = "function" if event.op.name == "func.return" else "scope"
        message = f"{name_of(buffer)} is returned, but its stack memory ends with this {what}"
        notes = note("allocated on the stack here", allocation.op), *history(buffer)[:-1]
        help = "allocate it with `memref.alloc`, or outside"
        context.report(_NAME, event.op, witness, message, *notes, help=help)


RULE = Rule(
    _NAME,
    "a stack buffer that outlives its function or scope",
    """
    A function or a `memref.alloca_scope` returns one of its own stack buffers, or a view of one.
    The memory ends at that return, and the next call writes over it.
    """,
    bad="""
    func.func @make_point() -> memref<?xf64> {
      %point = memref.alloca() : memref<3xf64>
      %any = memref.cast %point : memref<3xf64> to memref<?xf64>
      return %any : memref<?xf64>
    }
    """,
    good="""
    func.func @make_point() -> memref<?xf64> {
      %point = memref.alloc() : memref<3xf64>
      %any = memref.cast %point : memref<3xf64> to memref<?xf64>
      return %any : memref<?xf64>
    }
    """,
    checks={Escape: _check},
)
