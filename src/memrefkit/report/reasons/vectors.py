"""Errors that only ops on vectors have."""

from __future__ import annotations

from memrefkit.dialects.vector.base import dims_of, shown
from memrefkit.dialects.vector.causes import LoopMismatch, PastTheEnd, WrongType
from memrefkit.dialects.vector.transfers import TransferOp
from memrefkit.ir.builtin.memref_type import Conflict
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.element import Type
from memrefkit.ir.source import Span
from memrefkit.phrasing import counted
from memrefkit.report.reasons.differences import worded
from memrefkit.report.reasons.spans import field_span, written_operand, written_result
from memrefkit.report.wording import name_of
from memrefkit.syntax.names import TypeConflict


def explain(diagnostic: Diagnostic, op: Operation, cause: object) -> bool:
    """Whether the error is one of these."""
    if isinstance(cause, WrongType):
        _explain_type(diagnostic, op, cause)
    elif isinstance(cause, LoopMismatch):
        _explain_loop(diagnostic, op, cause)
    elif isinstance(cause, PastTheEnd):
        _explain_end(diagnostic, op, cause)
    elif isinstance(cause, TypeConflict) and isinstance(op, TransferOp) and _is_mask(op, cause):
        diagnostic.explanation.append(op.mask_rule)
        diagnostic.help.append(f"make a mask of the type {op.mask_type()}")
    else:
        return False
    return True


def _is_mask(op: TransferOp, conflict: TypeConflict) -> bool:
    return op.is_well_formed and op.mask is conflict.use


def _span(op: Operation, value: Value, conflict: Conflict) -> Span | None:
    is_result = value.op is op
    written = written_result(op, value.position) if is_result else written_operand(op, value)
    return field_span(written, conflict)


def _first_difference(written: Type, wanted: Type) -> Conflict:
    if not (isinstance(written, VectorType) and isinstance(wanted, VectorType)):
        return Conflict("type", written, wanted)
    if written.rank != wanted.rank:
        return Conflict("rank", written.rank, wanted.rank)
    for dim, (ours, theirs) in enumerate(zip(dims_of(written), dims_of(wanted), strict=True)):
        if ours != theirs:
            return Conflict("size", shown(ours), shown(theirs), dim)
    return Conflict("element type", written.element_type, wanted.element_type)


def _explain_type(diagnostic: Diagnostic, op: Operation, cause: WrongType) -> None:
    value, expected, rule = cause
    conflict = _first_difference(value.type, expected)
    diagnostic.label = Note(worded(conflict), _span(op, value, conflict))
    diagnostic.explanation.append(rule)
    subject = "the result" if value.op is op else name_of(value)
    diagnostic.help.append(f"{subject} would fit as a {expected}")


def _explain_loop(diagnostic: Diagnostic, op: Operation, cause: LoopMismatch) -> None:
    loop, first, first_dim, second, second_dim = cause
    sizes = shown(dims_of(second.type)[second_dim]), shown(dims_of(first.type)[first_dim])
    conflict = Conflict("size", *sizes, second_dim)
    diagnostic.label = Note(
        worded(conflict, f"but {name_of(first)} has"), _span(op, second, conflict)
    )
    diagnostic.explanation.append(
        f"by the indexing maps, the loop d{loop} runs along dim {first_dim} of {name_of(first)} "
        f"and along dim {second_dim} of {name_of(second)}"
    )


def _explain_end(diagnostic: Diagnostic, op: Operation, cause: PastTheEnd) -> None:
    value, dim, first, length = cause
    size = dims_of(value.type)[dim][0]
    span = _span(op, value, Conflict("size", size, first + length, dim))
    diagnostic.label = Note(f"dim {dim} has {counted(size, 'lane')}", span)
    lanes = f"lane {first}" if length == 1 else f"the lanes {first}..{first + length - 1}"
    diagnostic.explanation.append(f"the op names {lanes} of that dim")
