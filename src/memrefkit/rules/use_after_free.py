from __future__ import annotations

from memrefkit.analysis.events import Access, Escape, Pass
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.rules.context import Context
from memrefkit.rules.lifetimes import report_if_freed
from memrefkit.rules.rule import Rule

_NAME = "use-after-free"


def _check(context: Context, event: Access) -> None:
    if context.state.log.frees:
        report_if_freed(context, event, _NAME, event.verb)


def _check_return(context: Context, event: Escape) -> None:
    if isinstance(event.op.parent_op, FunctionLike):
        report_if_freed(context, event, _NAME, "returns")


def _check_call(context: Context, event: Pass) -> None:
    callees = context.state.callees
    if context.state.log.frees and not callees.has_body(callees.of(event.op)):
        report_if_freed(context, event, _NAME, "passes")


RULE = Rule(
    _NAME,
    "a read or a write of freed memory",
    """
    A load, store, copy or DMA touches memory that a `dealloc` or a `realloc` has freed, perhaps
    in an earlier trip of a loop; or such memory is returned, or passed to a function that has no
    body. Freeing a buffer ends every view and cast of it.

    Only the first such use is reported. Taking a view or a `dim` touches no element, and what an
    opaque op does with its operands is not known; these are not reported.
    """,
    bad="""
    func.func @first(%value: f32) -> f32 {
      %scratch = memref.alloc() : memref<2x3xf32>
      %flat = memref.collapse_shape %scratch [[0, 1]] : memref<2x3xf32> into memref<6xf32>
      affine.store %value, %scratch[0, 0] : memref<2x3xf32>
      memref.dealloc %scratch : memref<2x3xf32>
      %first = affine.load %flat[0] : memref<6xf32>
      return %first : f32
    }
    """,
    good="""
    func.func @first(%value: f32) -> f32 {
      %scratch = memref.alloc() : memref<2x3xf32>
      %flat = memref.collapse_shape %scratch [[0, 1]] : memref<2x3xf32> into memref<6xf32>
      affine.store %value, %scratch[0, 0] : memref<2x3xf32>
      %first = affine.load %flat[0] : memref<6xf32>
      memref.dealloc %scratch : memref<2x3xf32>
      return %first : f32
    }
    """,
    checks={Access: _check, Escape: _check_return, Pass: _check_call},
)
