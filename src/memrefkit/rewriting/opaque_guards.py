"""Refusing the changes that the text of an opaque op would not show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.ir.opaque import OpaqueOp


def check_fits_text(op: Operation, operands: Sequence[Value]) -> None:
    """An opaque op in a custom form is printed from its text, with only the names filled in."""
    if not isinstance(op, OpaqueOp) or op.template is None:
        return
    if len(operands) != len(op.operands):
        message = f"cannot change the number of operands of '{op.name}', which is opaque"
        raise RewriteError(Diagnostic(message, op.span, op=op))
    for old, new in zip(op.operands, operands, strict=True):
        if old.type != new.type:
            keep_off_opaque(old, [op])


def keep_off_opaque(value: Value, ops: Iterable[Operation]) -> None:
    """An opaque op's text may spell the value's type, and we could not mend that."""
    for op in ops:
        if isinstance(op, OpaqueOp):
            message = f"cannot change the type '{value.type}' for '{op.name}', which is opaque"
            raise RewriteError(Diagnostic(message, op.span, op=op))
