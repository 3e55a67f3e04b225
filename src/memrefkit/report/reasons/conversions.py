"""Errors of casts and copies."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.shaped.causes import CastMismatch
from memrefkit.fixes.retyping.view_types import valid_result
from memrefkit.ir.builtin.memref_type import BaseMemRefType, Conflict, MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.effects import Write
from memrefkit.ir.interfaces.transforms import Cast, Transform
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Number
from memrefkit.report.reasons.arithmetic import meaning_of_plain
from memrefkit.report.reasons.differences import worded
from memrefkit.report.reasons.results import advise_result, copying
from memrefkit.report.reasons.spans import field_span, written_operand, written_result
from memrefkit.report.wording import listed, name_of

#: What does change a field that a cast cannot.
OTHER_WAYS = {
    "element type": "memref.view gives a buffer of i8 another element type; no cast converts data",
    "memory space": "memref.memory_space_cast changes the memory space",
    "rank": "collapse_shape, expand_shape and subview change the rank",
    "size": "memref.subview takes a part of a memref",
}
TENSOR_WAYS = {
    "element type": "arith's casts convert the elements, and tensor.bitcast keeps their bits",
    "rank": "collapse_shape, expand_shape and extract_slice change the rank",
    "size": "tensor.extract_slice takes a part of a tensor, and tensor.pad adds to it",
}


def is_always_true_of(source: BaseMemRefType, target: BaseMemRefType) -> bool:
    """Whether a cast is valid and promises nothing that the source's type leaves open."""
    if source.cast_conflict(target) is not None:
        return False
    if not isinstance(target, MemRefType):
        return True
    if not isinstance(source, MemRefType):
        return False
    pairs = list(zip(source.shape, target.shape, strict=True))
    if source.layout != target.layout:
        if not (source.is_strided and target.is_strided):
            return False
        # The ? strides of a plain type are not free: they follow from its sizes.
        if target.has_identity_layout and not source.is_contiguous:
            return False
        pairs += zip(
            (source.offset, *source.strides), (target.offset, *target.strides), strict=True
        )
    return all(claim is DYNAMIC or claim == true for true, claim in pairs)


def holds(larger: Sequence[Number], smaller: Sequence[Number]) -> bool:
    """For two static shapes of one rank."""
    return all(outer >= inner for outer, inner in zip(larger, smaller, strict=True))


def _seen_from_target(conflict: Conflict) -> Conflict:
    return conflict._replace(source=conflict.target, target=conflict.source)


def explain_cast(
    diagnostic: Diagnostic, op: ViewLike, transform: Transform, cause: CastMismatch
) -> None:
    conflict, source, target = cause.conflict, op.source_type, op.result_type
    span = field_span(written_result(op), conflict)
    if conflict.source == conflict.target == "*":
        diagnostic.label = Note("unranked, like the source", span)
        return
    diagnostic.label = Note(worded(_seen_from_target(conflict), "but the source's is"), span)
    lines, is_of_layout = diagnostic.explanation, conflict.field in ("stride", "offset", "layout")
    if not isinstance(transform, Cast):
        lines.append("a memory_space_cast changes the memory space alone")
    elif conflict.field == "layout":
        lines.append("a cast needs two strided layouts, or the same layout twice")
    else:
        lines.append("a cast moves no data: it can turn a number into ? or back, and nothing else")
    if is_of_layout and isinstance(target, MemRefType) and target.layout is None:
        lines.append(meaning_of_plain(target))
    advise_result(diagnostic, op, valid_result(op, source))
    if not isinstance(transform, Cast):
        return
    if not is_of_layout:
        ways = OTHER_WAYS if isinstance(source, BaseMemRefType) else TENSOR_WAYS
        diagnostic.help.append(ways[conflict.field])
    elif isinstance(source, MemRefType) and isinstance(target, MemRefType) and not target.layout:
        diagnostic.help.append(f"if {name_of(op.operands[0])} must become plain, {copying(source)}")


def explain_copy(diagnostic: Diagnostic, op: Operation, cause: CastMismatch) -> None:
    """Also of an op whose target is its result."""
    read, written = (op.operands + op.results)[:2]
    for effect in op.effects():
        if isinstance(effect, Write) and effect.data is not None:
            read, written = effect.data, effect.value
    conflict, source, target = cause.conflict, read.type, written.type
    node = written_result(op) if written.op is op else written_operand(op, written)
    span = field_span(node, conflict)
    diagnostic.label = Note(worded(_seen_from_target(conflict), "but the source's is"), span)
    if not (isinstance(source, BaseMemRefType) and isinstance(target, BaseMemRefType)):
        diagnostic.explanation.append(f"{op.name} keeps the {conflict.field}")
        return
    diagnostic.explanation.append(
        "a copy needs the same shape and element type on both sides; the layouts may differ"
    )
    if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
        return
    if conflict.field == "rank":
        diagnostic.help.append(OTHER_WAYS["rank"])
    elif conflict.field == "size" and source.has_static_shape and target.has_static_shape:
        for larger, smaller, value in (source, target, read), (target, source, written):
            if holds(larger.shape, smaller.shape):
                part = f"a subview of {name_of(value)} with the sizes {listed(smaller.shape)}"
                diagnostic.help.append(f"to copy a part, take {part}")
