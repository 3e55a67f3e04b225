"""Ops that make and free buffers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self, cast

from memrefkit.dialects.memref.base import (
    ALIGNMENT_ATTR,
    MemRefOp,
    alignment_attributes,
    as_ranked,
    has_unknown_layout,
    may_be_identity,
    ranked_type,
    under_each_reading,
)
from memrefkit.dialects.shaped.causes import (
    CountMismatch,
    Field,
    ResultMismatch,
    UnsupportedSource,
)
from memrefkit.dialects.shaped.mixed import (
    Mixed,
    split_mixed,
    with_dynamic_sizes,
)
from memrefkit.dialects.shaped.refusals import Refusal, check_dynamic_size_count
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.constraints import ANY_MEMREF, INDEX_TYPE, RANKED_MEMREF, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Allocate, Effect, Free
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Operand,
    OptionalAttr,
    OptionalOperand,
    Result,
    VariadicOperand,
    segment_sizes,
)

_RANK_ONE = Constraint("1D memref of any type values", MemRefType, lambda type: type.rank == 1)

# Releases after 22 write the alignment outside the braces.
_ALIGNMENT = "accepts(`alignment` `=` $alignment_attr)"


class AllocatingOp(MemRefOp):
    """An op whose result is a new buffer."""

    alignment_attr = OptionalAttr(ALIGNMENT_ATTR, "alignment")
    result = Result(RANKED_MEMREF)

    @property
    def alignment(self) -> int | None:
        """In bytes."""
        return None if self.alignment_attr is None else self.alignment_attr.value

    @property
    def result_type(self) -> MemRefType:
        return cast("MemRefType", self.results[0].type)


class AllocLikeOp(AllocatingOp):
    """`memref.alloc` or `memref.alloca`. `symbols` bind the symbols of the layout's map."""

    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    symbols = VariadicOperand(INDEX_TYPE)
    assembly_format = f"""
        `(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? {_ALIGNMENT} attr-dict `:` type($result)
    """

    @classmethod
    def build(
        cls,
        type: MemRefType,
        dynamic_sizes: Sequence[Value] = (),
        symbols: Sequence[Value] = (),
        *,
        alignment: int | None = None,
    ) -> Self:
        segments = segment_sizes(len(dynamic_sizes), len(symbols))
        attributes = {**alignment_attributes(alignment), SEGMENT_SIZES: segments}
        return cls([*dynamic_sizes, *symbols], [as_ranked(type)], attributes)

    @property
    def sizes(self) -> tuple[Mixed, ...]:
        return with_dynamic_sizes(self.result_type.shape, self.dynamic_sizes)

    def verify_types(self) -> None:
        type = self.result_type
        if self.operands or type.layout is not None or not type.has_static_shape:
            verify_allocation(self, type, self.dynamic_sizes, self.symbols)


def verify_allocation(
    op: Operation,
    type: MemRefType,
    dynamic_sizes: Sequence[Value],
    symbols: Sequence[Value],
    terse: bool = False,
) -> None:
    check_dynamic_size_count(op, type, len(dynamic_sizes))
    if any(map(has_unknown_layout, type.readings())):
        return
    expected = 0 if type.has_identity_layout else type.affine_map.num_symbols
    if (count := len(symbols)) != expected:
        raise op.error(
            "symbol operand count does not equal memref symbol count"
            + ("" if terse else f": expected {expected}, got {count}"),
            cause=CountMismatch("symbols", expected, count),
        )


@register_op
class AllocOp(AllocLikeOp):
    name = "memref.alloc"
    result_name = "alloc"

    def effects(self) -> Iterable[Effect]:
        return (Allocate(self.result, self.sizes, False, self.alignment, self.symbols),)


@register_op
class AllocaOp(AllocLikeOp):
    name = "memref.alloca"
    result_name = "alloca"

    def effects(self) -> Iterable[Effect]:
        return (Allocate(self.result, self.sizes, True, self.alignment, self.symbols),)

    def verify_context(self) -> None:
        if not any(op.is_allocation_scope for op in self.ancestors()):
            raise self.error("requires an ancestor op with AutomaticAllocationScope trait")


@register_op
class ReallocOp(AllocatingOp):
    """Frees `source`, and gives a buffer of another size with the same leading elements."""

    name = "memref.realloc"

    source = Operand(_RANK_ONE)
    dynamic_size = OptionalOperand(INDEX_TYPE)
    result = Result(_RANK_ONE)
    assembly_format = f"""
        $source (`(` $dynamic_size^ `)`)? accepts(`(` `)`) {_ALIGNMENT} attr-dict
        `:` type($source) `to` qualified(type($result))
    """

    @classmethod
    def build(cls, source: Value, size: Mixed, *, alignment: int | None = None) -> ReallocOp:
        shape, values = split_mixed([size])
        result = ranked_type(source).with_shape(shape)
        return cls([source, *values], [result], alignment_attributes(alignment))

    @property
    def sizes(self) -> tuple[Mixed, ...]:
        return with_dynamic_sizes(self.result_type.shape, self.operands[1:])

    def effects(self) -> Iterable[Effect]:
        return Free(self.source), Allocate(self.result, self.sizes, alignment=self.alignment)

    def verify_types(self) -> None:
        result = self.result_type
        if refusal := under_each_reading(_refuse_realloc, ranked_type(self.source), result):
            raise refusal.at(self)
        expected, count = result.num_dynamic_dims, len(self.operands) - 1
        if count != expected:
            raise self.error(
                f"{'missing' if expected else 'unnecessary'} dimension operand for result type "
                f"'{result}'",
                prefixed=False,
                cause=CountMismatch("dynamic sizes", expected, count),
            )


def _refuse_realloc(source: MemRefType, result: MemRefType) -> Refusal | None:
    if not may_be_identity(source):
        message = f"unsupported layout for source memref type '{source}'"
        return Refusal(message, UnsupportedSource("identity"))
    expected = source.with_shape(result.shape)
    if not may_be_identity(result):
        message = f"unsupported layout for result memref type '{result}'"
        return Refusal(message, ResultMismatch("layout", expected))
    reason: Field
    if source.memory_space != result.memory_space:
        reason = "memory space"
    elif source.element_type != result.element_type:
        reason = "element type"
    else:
        return None
    return Refusal(
        f"different {reason}s specified for source memref type '{source}' and result memref type "
        f"'{result}'",
        ResultMismatch(reason, expected),
    )


@register_op
class DeallocOp(MemRefOp):
    name = "memref.dealloc"

    memref = Operand(ANY_MEMREF)
    assembly_format = "$memref attr-dict `:` type($memref)"

    @classmethod
    def build(cls, memref: Value) -> DeallocOp:
        return cls([memref])

    def effects(self) -> Iterable[Effect]:
        return (Free(self.memref),)
