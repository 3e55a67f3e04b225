"""Transfers: reads and writes of a block, with a permutation, a mask, and clipping at the ends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.constraints import SHAPED
from memrefkit.dialects.control_flow import constant_integer
from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.dialects.vector.base import (
    MASK_WITH_DIMS,
    VECTOR,
    Maskable,
    dims_of,
    element_of,
    vector_of,
    vector_type,
)
from memrefkit.dialects.vector.casts import row_bits
from memrefkit.dialects.vector.causes import WrongType
from memrefkit.ir.builtin.attributes import FALSE, TRUE, AffineMapAttr, ArrayAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import (
    I1,
    INDEX,
    DialectType,
    FloatType,
    IndexType,
    IntegerType,
    TensorType,
    VectorType,
)
from memrefkit.ir.constraints import (
    AFFINE_MAP_ATTR,
    BOOL_ATTR,
    INDEX_TYPE,
    RANKED_TENSOR,
    Constraint,
)
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.accesses import IndexedAccess, Redirection
from memrefkit.ir.interfaces.effects import Access, Effect, Elements, Read, UnknownEffect, Write
from memrefkit.ir.interfaces.lanes import extents_of
from memrefkit.ir.interfaces.values import DestinationStyle, RankedType
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    Operand,
    OptionalOperand,
    OptionalResult,
    Result,
    VariadicOperand,
    segment_sizes,
)
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.layout.affine import AffineDim, AffineMap, constant, dim

_FLAGS = Constraint(
    "1-bit boolean array attribute", ArrayAttr, lambda array: all(map(BOOL_ATTR.holds, array.items))
)
_NO_MASKS = "does not support masks with vector element type"


@lru_cache(maxsize=256)
def _minor_identity(rank: int, count: int) -> AffineMapAttr:
    return AffineMapAttr(AffineMap(rank, 0, map(dim, range(rank - count, rank))))


@lru_cache(maxsize=256)
def _flags(*values: bool) -> ArrayAttr:
    return ArrayAttr([TRUE if value else FALSE for value in values])


def _default_map(base: RankedType, vector: VectorType) -> AffineMapAttr:
    if not base.rank and vector.shape == (1,):
        return AffineMapAttr(AffineMap(0, 0, [0]))
    return _minor_identity(base.rank, max(_transfer_rank(base, vector), 0))


def _transfer_rank(base: RankedType, vector: VectorType) -> int:
    """The vector's other dims are those of the base's elements."""
    return vector.rank - len(dims_of(base.element_type))


def _base_dims(map: AffineMap) -> list[int | None]:
    return [one.position if isinstance(one, AffineDim) else None for one in map.results]


def _in_base_order(map: AffineMap) -> list[int]:
    """The vector's dims that are no broadcast, in the order that they have in the base."""
    moved = {along: at for at, along in [*enumerate(_base_dims(map))][::-1] if along is not None}
    return [at for _, at in sorted(moved.items())]


@lru_cache(maxsize=1024)
def _mask_type(vector: VectorType, map: AffineMap) -> VectorType:
    dims = dims_of(vector)
    kept = [dims[at] for at in _in_base_order(map) if at < len(dims)]
    return vector_of(kept or [(1, False)], I1)


def _lane_map(permutation: AffineMap) -> AffineMap:
    """From a lane of the mask to its distance from the indices."""
    along = sorted(one for one in _base_dims(permutation) if one is not None)
    distances = [
        dim(along.index(one)) if one in along else 0 for one in range(permutation.num_dims)
    ]
    return AffineMap(max(len(along), 1), 0, distances)


@lru_cache(maxsize=1024)
def _lanes(vector: VectorType, map: AffineMap, in_bounds: ArrayAttr) -> Elements:
    """What the transfers of one signature share: all but the indices and the masks."""
    extents, flags = extents_of(vector), zip(_base_dims(map), in_bounds.items, strict=True)
    clipped = tuple([along for along, flag in flags if along is not None and flag != TRUE])
    order = _in_base_order(map)
    lanes = tuple([extents[at] for at in order] or [1])
    return Elements((), lanes, _lane_map(map), (), clipped, is_transposed=order != sorted(order))


class TransferOp(Maskable, IndexedAccess):
    mask_rule = "the mask has the dims that are transferred, in the order that they have in memory"

    map_attr = Attr(AFFINE_MAP_ATTR, "permutation_map")
    in_bounds_attr = Attr(_FLAGS, "in_bounds")
    # Annotations only: the order of the operands differs from op to op.
    base: Operand
    indices: VariadicOperand
    mask: OptionalOperand
    vector: Any

    @property
    def base_type(self) -> RankedType:
        return cast("RankedType", self.base.type)

    @property
    def permutation_map(self) -> AffineMap:
        return self.map_attr.map

    @property
    def in_bounds(self) -> list[bool]:
        return [flag == TRUE for flag in self.in_bounds_attr.items]

    @property
    def base_dims(self) -> list[int | None]:
        """The dim of the base that each dim of the vector runs along; None for a broadcast."""
        return _base_dims(self.permutation_map)

    def mask_type(self) -> VectorType:
        return _mask_type(vector_type(self.vector), self.permutation_map)

    def access(self, kind: type[Access]) -> Effect:
        base, data = self.base, self.vector
        vector, element = vector_type(data), cast("RankedType", base.type).element_type
        is_same = vector.element_type is element
        if not is_same and row_bits(vector.element_type) != row_bits(element_of(element)):
            return UnknownEffect()  # MLIR does not say which elements the lanes then are
        lanes = _lanes(vector, self.permutation_map, self.in_bounds_attr)
        masks = [one for one in (self.mask, self.enclosing_mask) if one is not None]
        block = Elements(self.indices, lanes.extents, lanes.map, masks, lanes.clipped)
        block.is_transposed = lanes.is_transposed
        return kind(base, block, data)

    def outermost(self) -> Operation:
        return self.parent_op if self.parent_op and self.enclosing_mask else self

    def attributes_without_clipping(self) -> Mapping[str, Attribute]:
        def fits(along: int | None, count: object) -> bool:
            if along is None:
                return False
            start, size = constant_integer(self.indices[along]), self.base_type.shape[along]
            if start is None or not (isinstance(count, int) and isinstance(size, int)):
                return False
            return 0 <= start <= size - count

        counts = extents_of(vector_type(self.vector))
        dims = zip(self.base_dims, counts, self.in_bounds, strict=False)
        flags = [is_inside or fits(along, count) for along, count, is_inside in dims]
        # As in MLIR, a broadcast is in bounds once all else is.
        if all(flag or along is None for flag, along in zip(flags, self.base_dims, strict=True)):
            flags = [True] * len(flags)
        return {"in_bounds": _flags(*flags)} if flags != self.in_bounds else {}

    def redirect(self, buffer: Value, indices: Sequence[object], to: Redirection) -> None:
        results = [0 if along is None else dim(to.dims[along]) for along in self.base_dims]
        super().redirect(buffer, indices, to)
        self.set_attribute("permutation_map", AffineMapAttr(AffineMap(len(to.indices), 0, results)))

    # Reading and printing.

    @classmethod
    def attributes_for(
        cls,
        base: Type,
        vector: VectorType,
        map: AffineMap | None,
        in_bounds: Sequence[bool] | None,
    ) -> dict[str, Attribute]:
        if not isinstance(base, MemRefType | TensorType):
            raise SyntaxFault("requires memref or ranked tensor type", in_op=True)
        map_attr = _default_map(base, vector) if map is None else AffineMapAttr(map)
        flags = _flags(*([False] * len(map_attr.map.results) if in_bounds is None else in_bounds))
        return {"permutation_map": map_attr, "in_bounds": flags}

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        if "masked" in draft.attributes:  # before release 13
            raise IsOpaque
        map = draft.attributes.get("permutation_map")
        if "in_bounds" in draft.attributes or not isinstance(map, AffineMapAttr):
            return draft
        attributes = {**draft.attributes, "in_bounds": _flags(*[False] * len(map.map.results))}
        return draft.replace(attributes=attributes, outdated="needs 'in_bounds'")

    @classmethod
    def fault_since_earlier_releases(cls, draft: Draft) -> bool:
        """Before release 16 the dims of a mask had the vector's order."""
        map, segments = draft.attributes.get("permutation_map"), draft.attributes.get(SEGMENT_SIZES)
        if not isinstance(map, AffineMapAttr) or getattr(segments, "values", ())[-1:] != (1,):
            return False
        order = _in_base_order(map.map)
        return order != sorted(order)

    @classmethod
    def written_attributes(
        cls, base: Type, vector: Type, written: Attributes | None, mask: str | None
    ) -> tuple[dict[str, Attribute], list[Type]]:
        """With their defaults; and the type of the mask, if there is one."""
        written = written or {}
        if "masked" in written:
            raise IsOpaque
        if not isinstance(base, MemRefType | TensorType):
            raise SyntaxFault("requires memref or ranked tensor type", in_op=True)
        if not isinstance(vector, VectorType):
            raise SyntaxFault("requires vector type", in_op=True)
        given = written.get("permutation_map")
        if given is None and base.rank < _transfer_rank(base, vector):
            message = "expected a custom permutation_map when rank(source) != rank(destination)"
            raise SyntaxFault(message, in_op=True)
        map = (given if isinstance(given, AffineMapAttr) else _default_map(base, vector)).map
        attributes = {**cls.attributes_for(base, vector, map, None), **written}
        if mask is None:
            return attributes, []
        if isinstance(base.element_type, VectorType):
            raise SyntaxFault(_NO_MASKS, mask, in_op=True)
        if vector.rank != len(map.results):
            message = "expected the same rank for the vector and the results of the permutation map"
            raise SyntaxFault(message, in_op=True)
        return attributes, [_mask_type(vector, map)]

    def printed_tail(self, printer: OpPrinter, *typed: Value) -> str:
        map = self.permutation_map
        elided = [] if any(self.in_bounds) else ["in_bounds"]
        if len(map.results) <= map.num_dims:
            elided += ["permutation_map"] * (
                self.map_attr == _minor_identity(map.num_dims, len(map.results))
            )
        mask = f", {printer.value(self.mask)}" if self.mask else ""
        return f"{mask}{printer.attributes(self, elided)} : {printer.types(typed)}"

    # Verifying.

    def verify_index_count(self) -> None:
        rank = getattr(self.base.type, "rank", len(self.indices))
        if len(self.indices) != rank:
            cause = CountMismatch("indices", rank, len(self.indices))
            raise self.error(f"requires {rank} indices", cause=cause)

    def verify_transfer(self) -> None:
        if not isinstance(self.base.type, MemRefType | TensorType):
            raise self.error("requires source to be a memref or ranked tensor type")
        base, vector, map = self.base_type, vector_type(self.vector), self.permutation_map
        has_vectors = isinstance(base.element_type, VectorType)
        ours, theirs = row_bits(vector), row_bits(base.element_type)
        if ours and theirs and ours % theirs:
            unit = "minor 1-D vector of the source" if has_vectors else "source element type"
            raise self.error(
                "requires the bitwidth of the minor 1-D vector to be an integral multiple of the "
                f"bitwidth of the {unit}"
            )
        if (rank := _transfer_rank(base, vector)) < 0:
            raise self.error("requires source vector element and vector result ranks to match.")
        if len(map.results) != rank:
            raise self.error(
                "requires a permutation_map with result dims of the same rank as the vector type"
            )
        if has_vectors and self.mask:
            raise self.error(_NO_MASKS)
        if map.num_symbols:
            raise self.error("requires permutation_map without symbols")
        if map.num_dims != base.rank:
            raise self.error(
                "requires a permutation_map with input dims of the same rank as the source type"
            )
        if self.mask and self.mask.type != (expected := self.mask_type()):
            raise self.error(
                f"inferred mask type ('{expected}') and mask operand type ('{self.mask.type}') "
                "don't match",
                cause=WrongType(self.mask, expected, self.mask_rule),
            )
        if rank != len(self.in_bounds):
            raise self.error(
                "expects the in_bounds attr of same rank as permutation_map results: "
                f"{self.map_attr} vs inBounds of size: {len(self.in_bounds)}"
            )

    def verify_permutation(self) -> None:
        results = self.permutation_map.results
        for position, result in enumerate(results):
            if not isinstance(result, AffineDim):
                if result != constant(0):
                    raise self.error(
                        "requires a projected permutation_map (at most one dim or the zero "
                        "constant can appear in each result)"
                    )
            elif result in results[:position]:
                raise self.error(
                    "requires a permutation_map that is a permutation (found one dim used more "
                    "than once)"
                )


def _two(types: Sequence[Type]) -> Sequence[Type]:
    if len(types) != 2:
        raise SyntaxFault("requires two types", in_op=True)
    return types


@register_op
class TransferReadOp(TransferOp):
    name = "vector.transfer_read"
    takes_passthru = True

    base = Operand(SHAPED)
    indices = VariadicOperand(INDEX_TYPE)
    padding = Operand()
    mask = OptionalOperand(MASK_WITH_DIMS)
    vector = Result(VECTOR)

    @classmethod
    def build(
        cls,
        base: Value,
        indices: Sequence[Value],
        padding: Value,
        type: VectorType,
        *,
        mask: Value | None = None,
        permutation_map: AffineMap | None = None,
        in_bounds: Sequence[bool] | None = None,
    ) -> TransferReadOp:
        masks = [mask] if mask else []
        attributes = cls.attributes_for(base.type, type, permutation_map, in_bounds)
        attributes[SEGMENT_SIZES] = segment_sizes(1, len(indices), 1, len(masks))
        return cls([base, *indices, padding, *masks], [type], attributes)

    @classmethod
    def parse(
        cls,
        base: str,
        indices: Sequence[str],
        padding: str,
        mask: str | None,
        written: Attributes | None,
        types: Sequence[Type],
    ) -> Draft:
        base_type, vector = _two(types)
        attributes, masks = cls.written_attributes(base_type, vector, written, mask)
        attributes[SEGMENT_SIZES] = segment_sizes(1, len(indices), 1, len(masks))
        return Draft(
            [base, *indices, padding, *filter(None, [mask])],
            [base_type, *[INDEX] * len(indices), element_of(base_type), *masks],
            [vector],
            attributes,
        )

    def print(self, printer: OpPrinter) -> None:
        printer.write(
            f" {printer.value(self.base)}[{printer.values(self.indices)}], "
            f"{printer.value(self.padding)}{self.printed_tail(printer, self.base, self.vector)}"
        )

    def effects(self) -> Iterable[Effect]:
        return (self.access(Read),)

    def verify_types(self) -> None:
        self.verify_index_count()
        self.verify_transfer()
        element, padding = self.base_type.element_type, self.padding.type
        if isinstance(element, VectorType):
            if padding != element:
                raise self.error("requires source element type and padding type to match.")
        elif not isinstance(padding, IntegerType | IndexType | FloatType | DialectType):
            raise self.error("requires valid padding vector elemental type")
        elif padding != element:
            raise self.error("requires formal padding and source of the same elemental type")
        self.verify_permutation()


@register_op
class TransferWriteOp(TransferOp, DestinationStyle):
    name = "vector.transfer_write"

    vector = Operand(VECTOR)
    base = Operand(SHAPED)
    indices = VariadicOperand(INDEX_TYPE)
    mask = OptionalOperand(MASK_WITH_DIMS)
    result = OptionalResult(RANKED_TENSOR)

    @classmethod
    def build(
        cls,
        vector: Value,
        base: Value,
        indices: Sequence[Value],
        *,
        mask: Value | None = None,
        permutation_map: AffineMap | None = None,
        in_bounds: Sequence[bool] | None = None,
    ) -> TransferWriteOp:
        masks = [mask] if mask else []
        attributes = cls.attributes_for(base.type, vector_type(vector), permutation_map, in_bounds)
        attributes[SEGMENT_SIZES] = segment_sizes(1, 1, len(indices), len(masks))
        return cls([vector, base, *indices, *masks], updated_types(base.type), attributes)

    @classmethod
    def parse(
        cls,
        vector: str,
        base: str,
        indices: Sequence[str],
        mask: str | None,
        written: Attributes | None,
        types: Sequence[Type],
    ) -> Draft:
        type, base_type = _two(types)
        if not isinstance(type, VectorType):
            raise SyntaxFault("requires vector type", in_op=True)
        attributes, masks = cls.written_attributes(base_type, type, written, mask)
        attributes[SEGMENT_SIZES] = segment_sizes(1, 1, len(indices), len(masks))
        return Draft(
            [vector, base, *indices, *filter(None, [mask])],
            [*types, *[INDEX] * len(indices), *masks],
            updated_types(base_type),
            attributes,
        )

    def print(self, printer: OpPrinter) -> None:
        printer.write(
            f" {printer.values(self.operands[:2])}[{printer.values(self.indices)}]"
            f"{self.printed_tail(printer, self.vector, self.base)}"
        )

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.base,)

    def effects(self) -> Iterable[Effect]:
        return (self.access(Write),)

    def verify_types(self) -> None:
        self.verify_index_count()
        if constant(0) in self.permutation_map.results:
            raise self.error("should not have broadcast dimensions")
        self.verify_transfer()
        self.verify_permutation()
        expected = updated_types(self.base.type)
        if len(self.results) != len(expected):
            raise self.error(
                f"expected the number of tensor results ({len(self.results)}) to be equal to the "
                f"number of output tensors ({len(expected)})"
            )
        if self.result and self.result.type != self.base.type:
            raise self.error(
                f"expected type of operand #1 ('{self.base.type}') to match type of corresponding "
                f"result ('{self.result.type}')"
            )


def updated_types(base: Type) -> list[Type]:
    """The results of an op that writes to a `base` of this type."""
    return [base] if isinstance(base, TensorType) else []
