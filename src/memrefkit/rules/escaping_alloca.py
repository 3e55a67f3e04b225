from __future__ import annotations

from memrefkit.analysis.events import Escape
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.control import LoopLike, RegionChoice
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of, note

_NAME = "escaping-alloca"


def _scope_around(op: Operation) -> Operation | None:
    return next((one for one in op.ancestors() if one.is_allocation_scope), None)


def _check(context: Context, event: Escape) -> None:
    buffer, scope = event.buffer, event.op.parent_op
    if not isinstance(scope, FunctionLike | LoopLike | RegionChoice):
        return  # it may be an allocation scope, but that is not sure
    stack = [one for _, one in buffer.places if one.kind == "stack"]
    ending = [one for one in stack if one.op and _scope_around(one.op) is scope]
    if found := context.certainly_in(buffer, ending):
        witness, allocation = found
        deed, end = "returned", "function" if isinstance(scope, FunctionLike) else "scope"
        if isinstance(scope, LoopLike):
            deed, end = "yielded", "trip of the loop"
        message = f"{name_of(buffer)} is {deed}, but its stack memory ends with this {end}"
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
