"""Loads and stores of vectors: plain, masked, gathered, expanding and compressing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import ClassVar, Self, cast

from memrefkit.dialects.memref.base import ALIGNMENT_ATTR, has_unknown_layout, ranked_type
from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.dialects.vector.base import (
    MASK_WITH_DIMS,
    VECTOR,
    VECTOR_WITH_DIMS,
    Maskable,
    other_element,
    vector_type,
    with_element,
)
from memrefkit.dialects.vector.causes import WrongType
from memrefkit.dialects.vector.transfers import updated_types
from memrefkit.ir.builtin.attributes import FALSE
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import (
    I1,
    BaseTensorType,
    IndexType,
    IntegerType,
    TensorType,
    VectorType,
)
from memrefkit.ir.constraints import (
    BOOL_ATTR,
    INDEX_TYPE,
    RANKED_MEMREF,
    RANKED_TENSOR,
    Constraint,
)
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.effects import Effect, Elements, Read, Write
from memrefkit.ir.interfaces.lanes import extents_of
from memrefkit.ir.interfaces.values import DestinationStyle, RankedType
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, OptionalAttr, OptionalResult, Result, VariadicOperand
from memrefkit.ir.syntax_fault import IsOpaque

_FIXED_MASK = Constraint(
    f"fixed-length {MASK_WITH_DIMS.summary}",
    VectorType,
    lambda type: MASK_WITH_DIMS.holds(type) and not type.scalable,
)
_BUFFER = Constraint(
    "Tensor or MemRef of any type values",
    Type,
    lambda type: isinstance(type, BaseMemRefType | BaseTensorType),
)
_OFFSETS = Constraint(
    "vector of integer or index values",
    VectorType,
    lambda type: type.shape and isinstance(type.element_type, IntegerType | IndexType),
)


class AccessOp(IndexedAccess):
    """An op that reads its result, or else writes its `vector`, from `base[indices]` on."""

    is_write: ClassVar[bool] = False

    alignment_attr = OptionalAttr(ALIGNMENT_ATTR, "alignment")
    # Annotations only: the order of the operands differs from op to op.
    base: Operand
    indices: VariadicOperand
    vector: Operand | Result

    @property
    def base_type(self) -> RankedType:
        return cast("RankedType", self.base.type)

    @property
    def role(self) -> str:
        """What MLIR's messages call the vector."""
        return "valueToStore" if self.is_write else "result"

    def elements(self) -> Elements:
        raise NotImplementedError

    def effects(self) -> Iterable[Effect]:
        alignment = None if self.alignment_attr is None else self.alignment_attr.value
        kind = Write if self.is_write else Read
        return (kind(self.base, self.elements(), self.vector, alignment),)

    def verify_place(self, element: Type, noun: str = "type") -> None:
        if vector_type(self.vector).element_type != element:
            cause = other_element(self.vector, element)
            raise self.error(f"base and {self.role} element {noun} should match", cause=cause)
        if len(self.indices) != (rank := self.base_type.rank):
            cause_of_count = CountMismatch("indices", rank, len(self.indices))
            raise self.error(f"requires {rank} indices", cause=cause_of_count)


class _PlainAccessOp(AccessOp):
    nontemporal = OptionalAttr(BOOL_ATTR, default=FALSE)

    def elements(self) -> Elements:
        if isinstance(self.base_type.element_type, VectorType):
            return Elements(self.indices)
        return Elements(self.indices, extents_of(vector_type(self.vector)))

    def verify_types(self) -> None:
        base, vector = ranked_type(self.base), vector_type(self.vector)
        is_one_lane = prod(vector.shape) == 1 and not vector.scalable
        if not (is_one_lane or _has_unit_stride(base)):
            raise self.error("most minor memref dim must have unit stride")
        if base.rank < vector.rank:
            raise self.error(
                "source memref has lower rank than the vector to store"
                if self.is_write
                else "destination memref has lower rank than the result vector"
            )
        element = base.element_type
        if isinstance(element, VectorType):
            if element != vector:
                raise self.error(
                    f"base memref and {self.role} vector types should match",
                    cause=WrongType(self.vector, element, "it is one element of the memref"),
                )
            element = element.element_type
        self.verify_place(element, "type" if self.is_write else "types")


def _has_unit_stride(type: MemRefType) -> bool:
    return has_unknown_layout(type) or (type.is_strided and type.strides[-1:] in ((), (1,)))


@register_op
class LoadOp(_PlainAccessOp):
    name = "vector.load"

    base = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    vector = Result(VECTOR)
    assembly_format = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($vector)"

    @classmethod
    def build(cls, base: Value, indices: Sequence[Value], type: VectorType) -> LoadOp:
        return cls([base, *indices], [type])


@register_op
class StoreOp(_PlainAccessOp):
    name = "vector.store"
    is_write = True

    vector = Operand(VECTOR)
    base = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    assembly_format = """
        $vector `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($vector)
    """

    @classmethod
    def build(cls, vector: Value, base: Value, indices: Sequence[Value]) -> StoreOp:
        return cls([vector, base, *indices])


class MaskedAccessOp(AccessOp):
    """Its last operand is what it stores, or what it gives in the lanes that are off."""

    #: The lanes that are on lie next to each other in memory.
    is_packed: ClassVar[bool] = False
    mask: Operand

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        """Later releases pack scalable vectors too."""
        scalable = [getattr(type, "scalable", ()) for type in draft.operand_types[-2:]]
        if cls.is_packed and scalable and all(scalable):
            raise IsOpaque
        return draft

    complete_generic = complete_custom

    def elements(self) -> Elements:
        extents = extents_of(vector_type(self.vector))
        return Elements(self.indices, extents, masks=[self.mask], is_packed=self.is_packed)

    def verify_types(self) -> None:
        self.verify_place(self.base_type.element_type)
        self.verify_shapes()
        if not self.is_write and (passthru := self.operands[-1]).type != self.vector.type:
            cause = WrongType(passthru, self.vector.type, "it gives the lanes that are off")
            raise self.error("expected pass_thru of same type as result type", cause=cause)

    def verify_shapes(self) -> None:
        if self.is_packed:
            self.verify_shape(self.mask, "dim to match mask dim", 1)
        else:
            self.verify_shape(self.mask, "shape to match mask shape")

    def verify_shape(self, other: Value, claim: str, dims: int | None = None) -> None:
        ours, theirs = vector_type(self.vector), vector_type(other)
        if ours.shape[:dims] != theirs.shape[:dims]:
            rule = "it has a lane for each lane of the vector"
            cause = WrongType(other, with_element(ours, theirs.element_type), rule)
            raise self.error(f"expected {self.role} {claim}", cause=cause)


class _MaskedReadOp(MaskedAccessOp):
    base = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    mask = Operand(MASK_WITH_DIMS)
    passthru = Operand(VECTOR_WITH_DIMS)
    vector = Result(VECTOR_WITH_DIMS)
    assembly_format = """
        $base `[` $indices `]` `,` $mask `,` $passthru attr-dict
        `:` type($base) `,` type($mask) `,` type($passthru) `into` type($vector)
    """

    @classmethod
    def build(cls, base: Value, indices: Sequence[Value], mask: Value, passthru: Value) -> Self:
        return cls([base, *indices, mask, passthru], [passthru.type])


class _MaskedWriteOp(MaskedAccessOp):
    is_write = True

    base = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    mask = Operand(MASK_WITH_DIMS)
    vector = Operand(VECTOR_WITH_DIMS)
    assembly_format = """
        $base `[` $indices `]` `,` $mask `,` $vector attr-dict
        `:` type($base) `,` type($mask) `,` type($vector)
    """

    @classmethod
    def build(cls, base: Value, indices: Sequence[Value], mask: Value, vector: Value) -> Self:
        return cls([base, *indices, mask, vector])


@register_op
class MaskedLoadOp(_MaskedReadOp):
    name = "vector.maskedload"


@register_op
class MaskedStoreOp(_MaskedWriteOp):
    name = "vector.maskedstore"


@register_op
class ExpandLoadOp(_MaskedReadOp):
    name = "vector.expandload"
    is_packed = True
    mask = Operand(_FIXED_MASK)


@register_op
class CompressStoreOp(_MaskedWriteOp):
    name = "vector.compressstore"
    is_write = is_packed = True
    mask = Operand(_FIXED_MASK)


class IndexedAccessOp(MaskedAccessOp):
    """Each lane is as far from `base[indices]` as its lane of `offsets` says."""

    base = Operand(_BUFFER)
    indices = VariadicOperand(INDEX_TYPE)
    offsets = Operand(_OFFSETS)
    mask = Operand(MASK_WITH_DIMS)

    def elements(self) -> Elements:
        extents = extents_of(vector_type(self.vector))
        return Elements(self.indices, extents, masks=self.masks(), offsets=self.offsets)

    def masks(self) -> Sequence[Value]:
        return (self.mask,)

    def verify_types(self) -> None:
        if not isinstance(self.base.type, MemRefType | TensorType):
            raise self.error("requires base to be a memref or ranked tensor type")
        super().verify_types()

    def verify_shapes(self) -> None:
        self.verify_shape(self.offsets, "dim to match indices dim")
        self.verify_shape(self.mask, "dim to match mask dim")


@register_op
class GatherOp(IndexedAccessOp, Maskable):
    name = "vector.gather"
    takes_passthru = True

    passthru = Operand(VECTOR_WITH_DIMS)
    vector = Result(VECTOR_WITH_DIMS)
    assembly_format = """
        $base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $passthru attr-dict
        `:` type($base) `,` type($offsets) `,` type($mask) `,` type($passthru) `into` type($vector)
    """

    @classmethod
    def build(
        cls, base: Value, indices: Sequence[Value], offsets: Value, mask: Value, passthru: Value
    ) -> GatherOp:
        return cls([base, *indices, offsets, mask, passthru], [passthru.type])

    def masks(self) -> Sequence[Value]:
        return [one for one in (self.mask, self.enclosing_mask) if one is not None]

    def mask_type(self) -> VectorType:
        return with_element(vector_type(self.offsets), I1)


@register_op
class ScatterOp(IndexedAccessOp, DestinationStyle):
    name = "vector.scatter"
    is_write = True

    vector = Operand(VECTOR_WITH_DIMS)
    result = OptionalResult(RANKED_TENSOR)
    assembly_format = """
        $base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $vector attr-dict
        `:` type($base) `,` type($offsets) `,` type($mask) `,` type($vector) (`->` type($result)^)?
    """

    @classmethod
    def build(
        cls, base: Value, indices: Sequence[Value], offsets: Value, mask: Value, vector: Value
    ) -> ScatterOp:
        return cls([base, *indices, offsets, mask, vector], updated_types(base.type))

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.base,)
