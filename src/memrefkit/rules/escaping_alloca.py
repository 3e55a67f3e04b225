from __future__ import annotations

from memrefkit.analysis.events import Escape
from memrefkit.analysis.memory_ops import scope_around
from memrefkit.rules.context import Context, history, name_of, note
from memrefkit.rules.rule import Rule

_NAME = "escaping-alloca"


def _check(context: Context, event: Escape) -> None:
    buffer, scope = event.buffer, event.op.parent_op
    stack = [one for _, one in buffer.places if one.kind == "stack"]
    ending = [one for one in stack if one.op and scope_around(one.op) is scope]
    if scope is not None and (found := context.certainly_in(buffer, ending)):
        witness, allocation = found
        ends = {"func.func": "function", "memref.alloca_scope": "scope"}.get(scope.name)
        message = (
            f"{name_of(buffer)} is {'returned' if ends else 'yielded'}, "
            f"but its stack memory ends with this {ends or 'trip of the loop'}"
        )
        notes = note("allocated on the stack here", allocation.op), *history(buffer)[:-1]
        help = "allocate it with `memref.alloc`, or outside"
        context.report(_NAME, event.op, witness, message, *notes, help=help)


RULE = Rule(
    _NAME,
    "a stack buffer that outlives its function, scope or loop",
    """
    A function or a `memref.alloca_scope` returns one of its own stack buffers, or a view of one.
    The memory ends at that return, and the next call writes over it. The body of a `for`, `forall`
    or `parallel` loop is such a scope too, so it must not yield a buffer that it allocates there.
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
