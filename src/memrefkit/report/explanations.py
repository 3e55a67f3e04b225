"""Adding to MLIR's message what a person needs: the wrong field, the arithmetic, what to write."""

from __future__ import annotations

from typing import Any

from memrefkit.dialects import memref
from memrefkit.dialects.func import SignatureMismatch
from memrefkit.dialects.memref import causes
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.report.reasons import conversions, counts, reshapes, results, subviews, uses, views
from memrefkit.syntax.names import TypeConflict

#: The first entry that fits the cause and the op explains the error.
_EXPLAINERS: list[tuple[type, type, Any]] = [
    (TypeConflict, Operation, uses.explain_conflict),
    (SignatureMismatch, Operation, uses.explain_signature),
    (causes.ResultMismatch, memref.SubViewOp, subviews.explain_result),
    (causes.ResultMismatch, memref.ReassociatingOp, reshapes.explain_result),
    (causes.ResultMismatch, memref.TransposeOp, views.explain_transpose),
    (causes.ResultMismatch, memref.ReinterpretCastOp, views.explain_reinterpret_cast),
    (causes.ResultMismatch, memref.ViewOp, views.explain_view),
    (causes.ResultMismatch, Operation, results.explain_result),
    (causes.OutOfBounds, memref.SubViewOp, subviews.explain_bounds),
    (causes.NonContiguous, memref.CollapseShapeOp, reshapes.explain_gap),
    (causes.BadReassociation, memref.ReassociatingOp, reshapes.explain_groups),
    (causes.UnsupportedSource, Operation, views.explain_source),
    (causes.CastMismatch, memref.CastLikeOp, conversions.explain_cast),
    (causes.CastMismatch, memref.CopyOp, conversions.explain_copy),
    (causes.CountMismatch, Operation, counts.explain_count),
]


def explain(diagnostic: Diagnostic) -> None:
    """Fill `label`, `explanation` and `help`, while the diagnostic has its `op` and `cause`.

    One that has a label or an explanation is left as it is.
    """
    op, cause = diagnostic.op, diagnostic.cause
    if op is None or diagnostic.rule != "verify" or diagnostic.label or diagnostic.explanation:
        return
    for kind_of_cause, kind_of_op, explainer in _EXPLAINERS:
        if isinstance(cause, kind_of_cause) and isinstance(op, kind_of_op):
            explainer(diagnostic, op, cause)
            return
    # MLIR's constraints on operands and attributes have no cause, and nor have these few.
    if isinstance(op, memref.ExpandShapeOp) and op.is_well_formed:
        reshapes.explain_output_shape(diagnostic, op)
    elif isinstance(op, memref.SlicingOp) and op.is_well_formed:
        counts.explain_lists(diagnostic, op)
    elif isinstance(op, memref.TransposeOp) and op.is_well_formed:
        views.explain_permutation(diagnostic, op)
