"""Adding to MLIR's message what a person needs: the wrong field, the arithmetic, what to write."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from memrefkit.dialects import memref
from memrefkit.dialects.func import SignatureMismatch
from memrefkit.dialects.shaped import causes
from memrefkit.dialects.shaped.reassociation import Expanding
from memrefkit.dialects.shaped.slices import SliceLists
from memrefkit.fixes.suspects import cause_of
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.interfaces.transforms import (
    Base,
    Collapse,
    Expand,
    Reinterpret,
    Retype,
    Slice,
    Transform,
    Transpose,
)
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.report.reasons import conversions, counts, reshapes, results, subviews, uses, views
from memrefkit.syntax.names import TypeConflict

#: For a view, the first entry that fits the cause and the op's transform explains the error.
_OF_VIEWS: list[tuple[type, Any, Any]] = [
    (causes.ResultMismatch, Slice, subviews.explain_result),
    (causes.ResultMismatch, Collapse | Expand, reshapes.explain_result),
    (causes.ResultMismatch, Transpose, views.explain_transpose),
    (causes.ResultMismatch, Reinterpret, views.explain_reinterpret_cast),
    (causes.ResultMismatch, Retype, views.explain_view),
    (causes.NonContiguous, Collapse, reshapes.explain_gap),
    (causes.BadReassociation, Collapse | Expand, reshapes.explain_groups),
    (causes.CastMismatch, Transform, conversions.explain_cast),
]
#: The modules that are asked first, and imported only then.
_OF_DIALECTS = {"linalg": "linalg", "tensor": "tensors", "vector": "vectors"}
_OF_ANY_OP: dict[type, Any] = {
    TypeConflict: uses.explain_conflict,
    SignatureMismatch: uses.explain_signature,
    causes.ResultMismatch: results.explain_result,
    causes.OutOfBounds: subviews.explain_bounds,
    causes.UnsupportedSource: views.explain_source,
    causes.CastMismatch: conversions.explain_copy,
    causes.CountMismatch: counts.explain_count,
}


def explain(diagnostic: Diagnostic) -> None:
    """Fill `label`, `explanation` and `help`, while the diagnostic has its `op` and `cause`.

    One that has a label or an explanation is left as it is.
    """
    op, cause = diagnostic.op, cause_of(diagnostic)
    if op is None or diagnostic.rule != "verify" or diagnostic.label or diagnostic.explanation:
        return
    name = _OF_DIALECTS.get(op.dialect)
    if name and import_module(f"memrefkit.report.reasons.{name}").explain(diagnostic, op, cause):
        return
    for kind_of_cause, kind_of_transform, explainer in _OF_VIEWS:
        if isinstance(cause, kind_of_cause) and isinstance(op, ViewLike):
            transform = op.transform()
            if isinstance(transform, kind_of_transform) and not isinstance(transform, Base):
                explainer(diagnostic, op, transform, cause)
                return
    if type(cause) in _OF_ANY_OP:
        _OF_ANY_OP[type(cause)](diagnostic, op, cause)
    # MLIR's constraints on operands and attributes have no cause, and nor have these few.
    elif isinstance(op, Expanding) and op.is_well_formed:
        reshapes.explain_output_shape(diagnostic, op)
    elif isinstance(op, SliceLists) and op.is_well_formed:
        counts.explain_lists(diagnostic, op)
    elif isinstance(op, memref.TransposeOp) and op.is_well_formed:
        views.explain_permutation(diagnostic, op)
