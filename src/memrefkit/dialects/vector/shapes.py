"""Ops that give the lanes of vectors another shape or order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from memrefkit.dialects.common import CAST_FORMAT
from memrefkit.dialects.vector.base import (
    FIXED_VECTOR,
    POISON,
    VECTOR,
    VECTOR_WITH_DIMS,
    ListingOp,
    check_same_element,
    check_same_type,
    dims_of,
    not_as_inferred,
    other_element,
    shown,
    unmet,
    vector_of,
    vector_type,
)
from memrefkit.dialects.vector.causes import WrongType
from memrefkit.dialects.vector.positions import flat_index, indices_at, lane_of
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import I64, VectorType
from memrefkit.ir.constraints import I64_ARRAY_ATTR
from memrefkit.ir.core import Value
from memrefkit.ir.directives import Derived, same_as
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.lanes import LaneSource, Rearrangement
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result
from memrefkit.layout.affine import constant


@register_op
class BroadcastOp(Rearrangement):
    name = "vector.broadcast"

    source = Operand()
    result = Result(VECTOR)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, type: VectorType) -> BroadcastOp:
        return cls([source], [type])

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        dims, lane = dims_of(self.source.type), lane_of(self.result.type)
        pairs = zip(dims, lane[len(lane) - len(dims) :], strict=True)
        kept = [constant(0) if dim == (1, False) else index for dim, index in pairs]
        return (LaneSource(self.source, kept),)

    def verify_types(self) -> None:
        check_same_element(self, self.source, self.result, "source operand and result")
        result = vector_type(self.result)
        if self.source.type != result.element_type and not VECTOR.holds(self.source.type):
            raise self.error("source type is not a vector")
        ours, theirs = dims_of(self.source.type), dims_of(result)
        if (leading := len(theirs) - len(ours)) < 0:
            raise self.error("source rank higher than destination rank")
        for position, dim in enumerate(ours, leading):
            if dim not in ((1, False), theirs[position]):
                right = [*theirs[:position], dim, *theirs[position + 1 :]]
                rule = "the source's dims line up with the result's last, and only a 1 is stretched"
                raise self.error(
                    f"dimension mismatch ({shown(dim)} vs. {shown(theirs[position])})",
                    cause=WrongType(self.result, vector_of(right, result.element_type), rule),
                )


@register_op
class ShapeCastOp(Rearrangement):
    name = "vector.shape_cast"

    source = Operand(VECTOR)
    result = Result(VECTOR)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, type: VectorType) -> ShapeCastOp:
        return cls([source], [type])

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        ours, theirs = dims_of(self.source.type), dims_of(self.result.type)
        unit = 1, False
        if [dim for dim in ours if dim != unit] == [dim for dim in theirs if dim != unit]:
            # With only unit dims added or dropped, the indices need no division.
            pairs = zip(theirs, lane_of(self.result.type), strict=True)
            kept = (index for dim, index in pairs if dim != unit)
            lane = [constant(0) if dim == unit else next(kept) for dim in ours]
        else:
            lane = indices_at(flat_index(vector_type(self.result)), vector_type(self.source))
        return (LaneSource(self.source, lane),)

    def verify_types(self) -> None:
        source, result = vector_type(self.source), vector_type(self.result)
        if source.element_type != result.element_type:
            cause = other_element(self.result, source.element_type)
            raise self.error("has different source and result element types", cause=cause)
        for noun, ours, theirs in (
            ("elements", prod(source.shape), prod(result.shape)),
            ("scalable dims", len(source.scalable), len(result.scalable)),
        ):
            if ours != theirs:
                raise self.error(
                    f"has different number of {noun} at source ({ours}) and result ({theirs})"
                )


def _permuted(type: VectorType, order: Sequence[int]) -> VectorType:
    dims = dims_of(type)
    return vector_of([dims[dim] for dim in order], type.element_type)


@register_op
class TransposeOp(ListingOp, Rearrangement):
    name = "vector.transpose"
    earlier_properties = ("transp",)

    source = Operand(VECTOR)
    permutation = Attr(I64_ARRAY_ATTR)
    result = Result(VECTOR)
    assembly_format = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    @classmethod
    def build(cls, source: Value, permutation: Sequence[int]) -> TransposeOp:
        type = vector_type(source)
        if sorted(permutation) == list(range(type.rank)):
            type = _permuted(type, permutation)
        return cls([source], [type], {"permutation": DenseArrayAttr(I64, permutation)})

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        order, lane = self.permutation.values, lane_of(self.result.type)
        return (LaneSource(self.source, [lane[order.index(dim)] for dim in range(len(order))]),)

    def verify_types(self) -> None:
        check_same_element(self, self.source, self.result, "operand and result")
        source, result = vector_type(self.source), vector_type(self.result)
        order = self.permutation.values
        if source.rank != result.rank:
            raise self.error(f"vector result rank mismatch: {result.rank}")
        if len(order) != result.rank:
            raise self.error(f"transposition length mismatch: {len(order)}")
        for position, dim in enumerate(order):
            if not 0 <= dim < result.rank:
                raise self.error(f"transposition index out of range: {dim}")
            if dim in order[:position]:
                raise self.error(f"duplicate position index: {dim}")
            if result.shape[position] != source.shape[dim]:
                cause = None
                if sorted(order) == list(range(source.rank)):
                    rule = f"dim {position} of the result is dim {dim} of the source"
                    cause = WrongType(self.result, _permuted(source, order), rule)
                raise self.error(f"dimension size mismatch at: {dim}", cause=cause)


def _shuffled(first: Type, mask: DenseArrayAttr) -> Type:
    if not isinstance(type := first, VectorType):
        return first  # which the verifier refuses
    if not mask.values:
        raise SyntaxFault("'vector.shuffle' op invalid mask length", rule="verify")
    return VectorType([len(mask.values), *type.shape[1:]], type.element_type)


@register_op
class ShuffleOp(ListingOp, Rearrangement):
    name = "vector.shuffle"
    earlier_properties = ("mask",)

    first = Operand(FIXED_VECTOR)
    second = Operand(FIXED_VECTOR)
    mask = Attr(I64_ARRAY_ATTR)
    result = Result(VECTOR_WITH_DIMS, Derived(_shuffled, "first", "mask"))
    assembly_format = "$first `,` $second $mask attr-dict `:` type(operands)"

    @classmethod
    def build(cls, first: Value, second: Value, mask: Sequence[int]) -> ShuffleOp:
        rows = DenseArrayAttr(I64, mask)
        type = _shuffled(vector_type(first), rows) if mask else first.type
        return cls([first, second], [type], {"mask": rows})

    def _rows(self, operand: Value) -> int:
        return (vector_type(operand).shape or (1,))[0]

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        (row, *rest), split = lane_of(self.result.type), self._rows(self.first)
        rank = vector_type(self.first).rank
        for position, chosen in enumerate(self.mask.values):
            if chosen != POISON:
                source, at = (
                    (self.first, chosen) if chosen < split else (self.second, chosen - split)
                )
                yield LaneSource(
                    source, [constant(at), *rest][:rank], [row - position, position - row]
                )

    def verify_types(self) -> None:
        check_same_element(self, self.first, self.result, "first operand v1 and result")
        check_same_element(self, self.result, self.second, "second operand v2 and result")
        first, second, result = map(vector_type, (*self.operands, self.result))
        if first.rank != second.rank or max(first.rank, 1) != result.rank:
            raise self.error("rank mismatch")
        if not first.shape[1:] == second.shape[1:] == result.shape[1:]:
            raise self.error("dimension mismatch")
        if not (mask := self.mask.values):
            raise self.error("invalid mask length")
        if len(mask) != result.shape[0]:
            raise self.error("mask length mismatch")
        for position, chosen in enumerate(mask):
            if not POISON <= chosen < self._rows(self.first) + self._rows(self.second):
                raise self.error(f"mask index #{position + 1} out of range")
        if result.scalable:
            raise not_as_inferred(self, _shuffled(first, self.mask), "a shuffle has a fixed length")


def _with_last_size(type: VectorType, size: int) -> VectorType:
    return VectorType([*type.shape[:-1], size], type.element_type, type.scalable)


def doubled(type: VectorType) -> VectorType:
    return _with_last_size(type, 2 * (type.shape or (1,))[-1])


def _halved(type: VectorType) -> VectorType:
    return _with_last_size(type, max((type.shape or (1,))[-1] // 2, 1))


@register_op
class InterleaveOp(Rearrangement):
    name = "vector.interleave"

    lhs = Operand(VECTOR)
    rhs = Operand(VECTOR, same_as("lhs"))
    result = Result(VECTOR_WITH_DIMS)
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"

    @classmethod
    def build(cls, lhs: Value, rhs: Value) -> InterleaveOp:
        return cls([lhs, rhs], [doubled(vector_type(lhs))])

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        *leading, last = lane_of(self.result.type)
        lane = [*leading, last.floordiv(2)][: vector_type(self.lhs).rank]
        return LaneSource(self.lhs, lane, [-last.mod(2)]), LaneSource(self.rhs, lane)

    def verify_types(self) -> None:
        check_same_type(self, "lhs, rhs", self.lhs, [self.rhs])
        if self.result.type != (expected := doubled(vector_type(self.lhs))):
            cause = WrongType(self.result, expected, "the last dim holds the lanes of both")
            raise unmet(self, "type of 'result' is double the width of the inputs", cause)


@register_op
class DeinterleaveOp(Rearrangement):
    name = "vector.deinterleave"

    source = Operand(VECTOR_WITH_DIMS)
    even = Result(VECTOR_WITH_DIMS)
    odd = Result(VECTOR_WITH_DIMS, same_as("even"))
    assembly_format = "$source attr-dict `:` type($source) `->` type($even)"

    @classmethod
    def build(cls, source: Value) -> DeinterleaveOp:
        return cls([source], [_halved(vector_type(source))] * 2)

    def result_names(self) -> Iterable[str | None]:
        return "res1", "res2"

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        *leading, last = lane_of(self.even.type)
        return (LaneSource(self.source, [*leading, last * 2 + result]),)

    def verify_types(self) -> None:
        source = vector_type(self.source)
        if source.shape[-1] % 2:
            raise unmet(
                self, "the trailing dimension of the source vector has an even number of elements"
            )
        if self.even.type != (expected := _halved(source)):
            raise unmet(
                self,
                "the trailing dimension of the results is half the width of source trailing "
                "dimension",
                WrongType(self.even, expected, "each result has every other lane of the last dim"),
            )
        check_same_type(self, "res1, res2", self.even, [self.odd])
