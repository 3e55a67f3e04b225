"""Errors that only ops on tensors have."""

from __future__ import annotations

from memrefkit.dialects.shaped.causes import ResultMismatch, SourceMismatch
from memrefkit.dialects.tensor import ConcatOp, InsertingOp, PadOp
from memrefkit.dialects.tensor.base import ranked_type
from memrefkit.ir.builtin.view_rules import first_conflict
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.report.reasons.arithmetic import shown
from memrefkit.report.reasons.differences import blamed, differences, worded
from memrefkit.report.reasons.results import advise_result, label_result
from memrefkit.report.reasons.spans import field_span, written_operand
from memrefkit.report.reasons.subviews import shape_lines
from memrefkit.report.wording import listed, name_of


def explain(diagnostic: Diagnostic, op: Operation, cause: object) -> bool:
    """Whether the error is one of these."""
    if isinstance(op, InsertingOp) and isinstance(cause, SourceMismatch):
        _explain_source(diagnostic, op, cause)
    elif isinstance(op, PadOp | ConcatOp) and isinstance(cause, ResultMismatch):
        label_result(diagnostic, op, cause)
        diagnostic.explanation += (
            _padding_lines(op) if isinstance(op, PadOp) else _joining_lines(op)
        )
        advise_result(diagnostic, op, cause.expected)
    elif isinstance(op, ConcatOp) and "non-concatenated" in diagnostic.message:
        _explain_inputs(diagnostic, op)
    else:
        return False
    return True


def _explain_source(diagnostic: Diagnostic, op: InsertingOp, cause: SourceMismatch) -> None:
    named = blamed(differences(op.source.type, cause.expected), cause.reason)
    diagnostic.label = Note(worded(named), field_span(written_operand(op, op.source), named))
    if cause.reason == "element type":
        diagnostic.explanation.append("the source has the destination's element type")
        return
    diagnostic.explanation += shape_lines(op.sizes)
    source = ranked_type(op.source)
    if source.is_cast_compatible(
        expected := source.with_shape(getattr(cause.expected, "shape", ()))
    ):
        cast = f"tensor.cast {name_of(op.source)} : {source} to {expected}"
        diagnostic.help.append(f"if it has those sizes at run time, cast it first: {cast}")
    if source.rank == len(op.sizes) and source.has_static_shape:
        diagnostic.help.append(f"to insert all of it, write the sizes {listed(source.shape)}")


def _padding_lines(op: PadOp) -> list[str]:
    shape, written = ranked_type(op.source).shape, op.result_type.shape
    if len(shape) != len(written):
        return ["the result has the rank of the source"]
    return [
        f"dim {dim}: {low} before + {size} + {high} after = {low + size + high}"
        for dim, (low, size, high) in enumerate(zip(op.low, shape, op.high, strict=True))
        if isinstance(low, int) and isinstance(high, int)
        if low + size + high not in (DYNAMIC, written[dim])
    ]


def _joining_lines(op: ConcatOp) -> list[str]:
    lengths = [ranked_type(one).shape[op.dim] for one in op.inputs]
    total = f"{' + '.join(map(shown, lengths))} = {sum(lengths)}"
    return [f"along dim {op.dim} the inputs have {total}; in other dims they keep their size"]


def _explain_inputs(diagnostic: Diagnostic, op: ConcatOp) -> None:
    shapes = {
        one: [DYNAMIC if dim == op.dim else n for dim, n in enumerate(ranked_type(one).shape)]
        for one in op.inputs
    }
    for position, (later, shape) in enumerate(shapes.items()):
        for earlier in list(shapes)[:position]:
            if conflict := first_conflict("size", shape, shapes[earlier]):
                span = field_span(written_operand(op, later), conflict)
                diagnostic.label = Note(worded(conflict, f"but {name_of(earlier)} has"), span)
                diagnostic.explanation.append(f"the inputs may differ only along dim {op.dim}")
                return
