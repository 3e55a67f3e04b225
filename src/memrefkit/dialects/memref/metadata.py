"""Ops that ask about a memref, or make a promise about one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from memrefkit.dialects.common import types_of
from memrefkit.dialects.memref.base import (
    STRIDED_MEMREF,
    MemRefOp,
    RankedViewOp,
    describe_mismatch,
    ranked_type,
)
from memrefkit.dialects.messages import incompatible_results
from memrefkit.dialects.shaped.queries import DimQuery, RankQuery
from memrefkit.dialects.shaped.refusals import Refusal
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import I32, INDEX
from memrefkit.ir.constraints import ANY_MEMREF, I32_ATTR, INDEX_TYPE, RANKED_MEMREF, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.directives import same_as
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Flow, Forwarding
from memrefkit.ir.interfaces.effects import Capture, Distinct, Effect
from memrefkit.ir.interfaces.quantities import (
    AddressOf,
    OffsetOf,
    Quantity,
    SizeOf,
    StrideOf,
)
from memrefkit.ir.interfaces.transforms import Align, Base, Transform
from memrefkit.ir.interfaces.values import Computation
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result, VariadicOperand, VariadicResult

_HAS_DIMS = Constraint(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    BaseMemRefType,
    lambda type: not isinstance(type, MemRefType) or type.shape,
)
_BASE_BUFFER = Constraint(
    f"{STRIDED_MEMREF.summary} of rank 0",
    MemRefType,
    lambda type: not type.shape and STRIDED_MEMREF.holds(type),
)
_POSITIVE_I32_ATTR = Constraint(
    f"{I32_ATTR.summary} whose value is positive",
    IntegerAttr,
    lambda number: number.type == I32 and number.value > 0,
    I32,
)


@register_op
class DimOp(MemRefOp, DimQuery):
    name = "memref.dim"
    result_name = "dim"

    source = Operand(_HAS_DIMS)
    assembly_format = "attr-dict $source `,` $index `:` qualified(type($source))"


@register_op
class RankOp(MemRefOp, RankQuery):
    name = "memref.rank"

    source = Operand(ANY_MEMREF)


@register_op
class ExtractAlignedPointerAsIndexOp(MemRefOp, Computation):
    """The address of the allocation. The source's offset is not added to it."""

    name = "memref.extract_aligned_pointer_as_index"
    result_name = "intptr"

    source = Operand(ANY_MEMREF)
    result = Result(INDEX_TYPE)
    assembly_format = "$source `:` type($source) `->` type(results) attr-dict"

    @classmethod
    def build(cls, source: Value) -> ExtractAlignedPointerAsIndexOp:
        return cls([source], [INDEX])

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: AddressOf(self.source)}

    def effects(self) -> Iterable[Effect]:
        return (Capture(self.source),)


@register_op
class ExtractStridedMetadataOp(RankedViewOp, Computation):
    """A memref's parts: `base_buffer` (also `result`), `base_offset`, `sizes` and `strides`."""

    name = "memref.extract_strided_metadata"

    source = Operand(STRIDED_MEMREF)
    result = Result(_BASE_BUFFER)
    base_offset = Result(INDEX_TYPE)
    sizes_and_strides = VariadicResult()
    assembly_format = "$source `:` type($source) `->` type(results) attr-dict"

    @classmethod
    def build(cls, source: Value) -> ExtractStridedMetadataOp:
        return cls([source], _metadata_types(ranked_type(source)))

    @property
    def base_buffer(self) -> Value:
        return self.results[0]

    @property
    def sizes(self) -> tuple[Value, ...]:
        return self.sizes_and_strides[: len(self.sizes_and_strides) // 2]

    @property
    def strides(self) -> tuple[Value, ...]:
        return self.sizes_and_strides[len(self.sizes_and_strides) // 2 :]

    def result_type_for(self, source: MemRefType) -> MemRefType:
        return source.with_shape(())

    def transform(self) -> Transform:
        return Base()

    def formulas(self) -> Mapping[Value, Quantity]:
        return {
            self.base_offset: OffsetOf(self.source),
            **{size: SizeOf(self.source, dim) for dim, size in enumerate(self.sizes)},
            **{stride: StrideOf(self.source, dim) for dim, stride in enumerate(self.strides)},
        }

    def verify_types(self) -> None:
        # MLIR splits the rest into two halves, and so never looks at an odd one out.
        paired = self.results[: len(self.results) // 2 * 2]
        for position, value in enumerate(paired[2:], 2):
            if value.type != INDEX:
                raise self.error(
                    f"result #{position} must be variadic of index, but got '{value.type}'"
                )
        self.check(_refuse_metadata, types_of(self.results))

    def result_names(self) -> Iterable[str | None]:
        rest = [None] * (len(self.sizes) - 1)
        return ["base_buffer", "offset", "sizes", *rest, "strides", *rest][: len(self.results)]


def _metadata_types(source: MemRefType) -> tuple[Type, ...]:
    return (source.with_shape(()), *[INDEX] * (1 + 2 * source.rank))


def _refuse_metadata(source: MemRefType, base: MemRefType, all: tuple[Type, ...]) -> Refusal | None:
    inferred = _metadata_types(source)
    if inferred == all:
        return None
    expected = source.with_shape(())
    return Refusal(
        incompatible_results(inferred, all),
        None if expected == base else describe_mismatch(expected, base),
        prefixed=True,
    )


@register_op
class AssumeAlignmentOp(RankedViewOp):
    """Promises that the source's first element lies at a multiple of `alignment` bytes."""

    name = "memref.assume_alignment"
    result_name = "assume_align"

    source = Operand(RANKED_MEMREF)
    result = Result(RANKED_MEMREF, same_as("source"))
    alignment_attr = Attr(_POSITIVE_I32_ATTR, "alignment")
    assembly_format = "$source `,` $alignment_attr attr-dict `:` type($source)"

    @classmethod
    def build(cls, source: Value, alignment: int) -> AssumeAlignmentOp:
        return cls([source], [ranked_type(source)], {"alignment": IntegerAttr(alignment, I32)})

    @property
    def alignment(self) -> int:
        return self.alignment_attr.value

    def result_type_for(self, source: MemRefType) -> MemRefType:
        return source

    def transform(self) -> Transform:
        return Align(self.alignment)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 21 it had no result."""
        return draft.replace(result_types=draft.result_types or draft.operand_types[:1])

    def verify_types(self) -> None:
        source, result = self.source_type, self.result_type
        if source.element_type != result.element_type or not source.with_shape(
            source.shape
        ).is_cast_compatible(source.with_shape(result.shape)):
            raise self.error(
                "requires the same type for all operands and results",
                cause=describe_mismatch(source, result),
            )
        if self.alignment.bit_count() != 1:
            raise self.error("alignment must be power of 2")
        if source != result:
            raise self.error(
                incompatible_results([source], [result]),
                cause=describe_mismatch(source, result),
            )


@register_op
class DistinctObjectsOp(MemRefOp, Forwarding):
    """Gives back its operands, with the promise that no two of them share memory."""

    name = "memref.distinct_objects"
    is_pure = True

    sources = VariadicOperand(RANKED_MEMREF)
    outputs = VariadicResult(RANKED_MEMREF, same_as("sources"))
    assembly_format = "$sources attr-dict `:` type($sources)"

    @classmethod
    def build(cls, sources: Sequence[Value]) -> DistinctObjectsOp:
        return cls(sources, types_of(sources))

    def flows(self) -> Iterable[Flow]:
        yield Flow([self.operands], [self.results])

    def effects(self) -> Iterable[Effect]:
        return (Distinct(self.operands),)

    def verify_types(self) -> None:
        if types_of(self.operands) != types_of(self.results):
            raise self.error("operand types and result types must match")
        if not self.operands:
            raise self.error("expected at least one operand")
