"""What the memref ops share: constraints, mismatches, and the base of views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar, cast

from memrefkit.dialects.common import Attributes, NamedResult
from memrefkit.dialects.shaped.causes import Field, ResultMismatch
from memrefkit.dialects.shaped.refusals import Refusal, first_difference
from memrefkit.dialects.shaped.slices import SliceLists
from memrefkit.ir.builtin.attributes import DialectAttr, IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import I64
from memrefkit.ir.constraints import ANY_MEMREF, I64_ATTR, RANKED_MEMREF, Constraint
from memrefkit.ir.core import NO_ATTRIBUTES, Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import Operand, Result
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.syntax.formats.parser import check_inherent, of_kind

M = TypeVar("M", bound=BaseMemRefType)


def has_unknown_layout(type: BaseMemRefType) -> bool:
    return isinstance(type, MemRefType) and isinstance(type.layout, DialectAttr)


def may_be_identity(type: MemRefType) -> bool:
    return type.has_identity_layout or has_unknown_layout(type)


STRIDED_MEMREF = Constraint(
    "strided memref of any type values",
    MemRefType,
    lambda type: type.is_strided or has_unknown_layout(type),
)
ALIGNMENT_ATTR = Constraint(
    f"{I64_ATTR.summary} whose value is positive and whose value is a power of two > 0",
    IntegerAttr,
    lambda number: number.type == I64 and number.value > 0 and number.value.bit_count() == 1,
    I64,
)


# Parsing


def written_ranked(type: Type) -> MemRefType:
    """A type in a place where the custom form takes only a ranked memref."""
    return cast("MemRefType", of_kind(type, MemRefType))


def written_attributes(
    definition: type[Operation], written: Attributes | None, alignment: int | None = None
) -> Attributes:
    """The `{...}` of a custom form, whose inherent attributes MLIR checks as it parses."""
    if alignment is not None:
        written = {**(written or {}), "alignment": IntegerAttr(alignment)}
    if not written:
        return NO_ATTRIBUTES
    check_inherent(definition, written)
    return written


# Building


def ranked_type(value: Value) -> MemRefType:
    return as_ranked(value.type)


def memref_type(value: Value) -> BaseMemRefType:
    return as_memref(value.type)


def as_memref(type: Type) -> BaseMemRefType:
    return _of_kind(type, ANY_MEMREF)


def as_ranked(type: Type) -> MemRefType:
    return _of_kind(type, RANKED_MEMREF)


def _of_kind(type: Type, constraint: Constraint[M]) -> M:
    if not constraint.holds(type):
        raise VerifyError(f"expected a {constraint.summary}, but got '{type}'")
    return cast("M", type)


def alignment_attributes(alignment: int | None) -> Attributes:
    return NO_ATTRIBUTES if alignment is None else {"alignment": IntegerAttr(alignment)}


# Printing


def show_indexed(printer: OpPrinter, memref: Value, indices: Sequence[Value]) -> str:
    """`%m[%i, %j]`"""
    return f"{printer.value(memref)}[{printer.values(indices)}]"


# Verifying


def under_each_reading(
    check: Callable[..., Refusal | None], source: BaseMemRefType, result: BaseMemRefType, *rest: Any
) -> Refusal | None:
    """What `check` refuses, unless it passes once a dialect attribute is taken as a layout."""
    refusal = check(source, result, *rest)
    if refusal is None:
        return None
    pairs = [(ours, theirs) for ours in source.readings() for theirs in result.readings()]
    for pair in pairs[1:]:
        other = check(*pair, *rest)
        if other is None:
            return None
        # Spaces that may not be spaces make a poor reason, if there is another.
        if _blames_memory_space(refusal) and not _blames_memory_space(other):
            refusal = other
    return refusal


def _blames_memory_space(refusal: Refusal) -> bool:
    return isinstance(refusal.cause, ResultMismatch) and refusal.cause.reason == "memory space"


def describe_mismatch(expected: MemRefType, written: MemRefType) -> ResultMismatch:
    """The first field in which a written type differs from the one that was expected."""
    reason: Field
    dim = None
    if expected.rank != written.rank:
        reason = "rank"
    elif (dim := first_difference(expected.shape, written.shape)) is not None:
        reason = "sizes"
    elif expected.element_type != written.element_type:
        reason = "element type"
    elif expected.memory_space != written.memory_space:
        reason = "memory space"
    elif not (expected.is_strided and written.is_strided):
        reason = "layout"
    elif expected.offset != written.offset:
        reason = "offset"
    elif (dim := first_difference(expected.strides, written.strides)) is not None:
        reason = "strides"
    else:
        # With no layout, a `?` stride is the product of the sizes, which is a stronger claim.
        is_sound = not written.has_identity_layout or DYNAMIC not in written.strides
        return ResultMismatch("layout", expected, is_sound=is_sound)
    return ResultMismatch(reason, expected, dim)


def refuse_other_type(message: str, expected: MemRefType, written: MemRefType) -> Refusal:
    """The refusal of an op whose result type must be spelt as MLIR computes it."""
    cause = describe_mismatch(expected, written)
    help = (
        "this type has the right strides and offset, so it is sound, but MLIR 22 refuses its "
        f"spelling; it takes {expected}"
    )
    return Refusal(message, cause, True, help if cause.is_sound else None)


class MemRefOp(NamedResult):
    """An op of the memref dialect."""


class ViewLikeOp(MemRefOp, ViewLike):
    """A view of the memref dialect."""

    source = Operand(ANY_MEMREF)
    result = Result(ANY_MEMREF)
    source_kind: ClassVar[Constraint[Any]] = ANY_MEMREF

    @property
    def source_type(self) -> BaseMemRefType:
        return cast("BaseMemRefType", self.operands[0].type)

    @property
    def result_type(self) -> BaseMemRefType:
        return cast("BaseMemRefType", self.results[0].type)

    def infer_result_type(self, source: BufferType) -> Any:
        return self.result_type_for(_of_kind(source, self.source_kind))

    def result_type_for(self, source: Any) -> BaseMemRefType:
        """`infer_result_type`, for a source that is known to be of the `source_kind`."""
        raise NotImplementedError

    def check(self, check: Callable[..., Refusal | None], *rest: Any) -> None:
        refusal = under_each_reading(check, self.source_type, self.result_type, *rest)
        if refusal is not None:
            raise refusal.at(self)


class SlicingOp(SliceLists, ViewLikeOp):
    """A subview or a reinterpret_cast."""


class RankedViewOp(ViewLikeOp):
    """A view whose source and result both have a rank."""

    source_kind = RANKED_MEMREF

    @property
    def source_type(self) -> MemRefType:
        return cast("MemRefType", self.operands[0].type)

    @property
    def result_type(self) -> MemRefType:
        return cast("MemRefType", self.results[0].type)
