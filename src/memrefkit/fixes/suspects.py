"""Which written type an error blames."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from memrefkit.dialects.func import SignatureMismatch
from memrefkit.dialects.memref.base import describe_mismatch
from memrefkit.dialects.shaped.causes import CastMismatch, ResultMismatch
from memrefkit.fixes.retyping.assumptions import is_valid_with
from memrefkit.fixes.retyping.propagation import Suspect
from memrefkit.fixes.retyping.signatures import isolated_around
from memrefkit.fixes.retyping.view_types import (
    differ_only_in_layout,
    takes_only_plain,
    valid_result,
)
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.interfaces.transforms import Expand
from memrefkit.ir.interfaces.values import DestinationStyle, ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.ir.verification.verifier import first_error
from memrefkit.syntax.names import TypeConflict


def cause_of(diagnostic: Diagnostic) -> object:
    """A view op need not give one: its result type is the cause if the inferred one passes."""
    op = diagnostic.op
    if diagnostic.cause is None and diagnostic.rule == "verify" and isinstance(op, ViewLike):
        own = first_error(op)
        if own and own.message == diagnostic.message and op.is_well_formed:
            diagnostic.cause = _result_mismatch(op)
    return diagnostic.cause


def _result_mismatch(op: ViewLike) -> ResultMismatch | None:
    written, right = op.result_type, valid_result(op, op.source_type)
    if not (isinstance(written, MemRefType) and isinstance(right, MemRefType)):
        return None
    # An expansion gives its sizes twice, and either may be the ones that are meant.
    is_unclear = isinstance(op.transform(), Expand) and written.shape != right.shape
    return None if is_unclear else describe_mismatch(right, written)


def wrong_type_in(diagnostic: Diagnostic) -> Suspect | None:
    """The result or the use whose written type an error blames."""
    op, cause = diagnostic.op, cause_of(diagnostic)
    if op is None:
        return None
    if isinstance(cause, BaseMemRefType):  # a rule has found the right type
        return Suspect(op.results[0], cause)
    if isinstance(cause, ResultMismatch) and cause.expected is not None and op.results:
        if cause.reason == "layout" and takes_only_plain(op):
            return Suspect(op.results[0], cause.expected) if cause.is_sound else None
        return Suspect(op.results[0], None if isinstance(op, ViewLike) else cause.expected)
    if isinstance(cause, CastMismatch) and isinstance(op, ViewLike):
        # Of other sizes or elements we cannot tell which side the author meant.
        is_layout = cause.conflict.field in ("stride", "offset", "layout")
        return Suspect(op.results[0]) if is_layout else None
    if isinstance(cause, SignatureMismatch) and cause.value.op is op:
        is_layout = differ_only_in_layout(cause.value.type, cause.expected)
        return Suspect(cause.value) if is_layout else None
    if isinstance(cause, TypeConflict) and (actual := cause.use.actual) is not None:
        is_layout = differ_only_in_layout(cause.use.type, actual.type)
        return Suspect(cause.use, actual.type) if is_layout and not _is_guessed(actual) else None
    if isinstance(op, DestinationStyle) and diagnostic.rule == "verify" and op.is_well_formed:
        return _untied_result(op)
    return None


def _untied_result(op: DestinationStyle) -> Suspect | None:
    """A result that has not the type of its destination, if nothing else is wrong with the op."""
    types = {one: to.type for one, to in op.tied_results().items() if one.type != to.type}
    return Suspect(next(iter(types))) if types and is_valid_with(op, types) else None


def _is_guessed(value: Value) -> bool:
    """An opaque op's value has the type of its first use, which may be the wrong one."""
    owner = value.owner
    is_opaque = isinstance(owner, OpaqueOp) and bool(owner.template)
    return is_opaque or isinstance(value, UnresolvedValue)


def by_function(diagnostics: Iterable[Diagnostic]) -> dict[Operation, list[Diagnostic]]:
    """The errors of ops under the isolated op around them."""
    grouped = defaultdict(list)
    for diagnostic in diagnostics:
        if diagnostic.op is not None and (diagnostic.rule == "verify" or wrong_type_in(diagnostic)):
            grouped[isolated_around(diagnostic.op)].append(diagnostic)
    return grouped
