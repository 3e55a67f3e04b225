"""Ops that take a block out of a vector, and put one in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.constraints import I64_LIST_ATTR
from memrefkit.dialects.vector.base import (
    VECTOR_WITH_DIMS,
    check_same_element,
    check_same_type,
    dims_of,
    unmet,
    vector_type,
)
from memrefkit.dialects.vector.causes import PastTheEnd, WrongType
from memrefkit.dialects.vector.positions import lane_of
from memrefkit.ir.builtin.attributes import ArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import I64, VectorType
from memrefkit.ir.constraints import I64_ATTR, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.directives import same_as
from memrefkit.ir.interfaces.lanes import LaneSource, Rearrangement, lane_counts
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result
from memrefkit.layout.affine import AffineExpr, constant, symbol

_Offsets = Sequence[int | AffineExpr]

_ROW = Constraint(" of ranks 1", VectorType, lambda type: type.rank == 1)
_SCALABLE_ROW = Constraint(_ROW.summary, VectorType, lambda type: type.rank == 1 and type.scalable)


def _numbers(array: ArrayAttr) -> list[int]:
    return [item.value for item in array.items if isinstance(item, IntegerAttr)]


def _array(numbers: Iterable[int]) -> ArrayAttr:
    return ArrayAttr([IntegerAttr(number, I64) for number in numbers])


def _taken(op: Rearrangement, source: Value, offsets: _Offsets) -> Iterable[LaneSource]:
    lane = lane_of(op.results[0].type)
    for dim, offset in enumerate(offsets):
        lane[dim] += offset
    return (LaneSource(source, lane),)


def _put(value: Value, dest: Value, offsets: _Offsets) -> Iterable[LaneSource]:
    lane, counts = lane_of(dest.type), lane_counts(vector_type(value))
    inner = [index - offset for index, offset in zip(lane, offsets, strict=True)]
    leading = len(lane) - len(counts)
    lasts: list[int | AffineExpr] = [*[0] * leading, *[count - 1 for count in counts]]
    where = [*inner, *[-index + last for index, last in zip(inner, lasts, strict=True)]]
    return LaneSource(value, inner[leading:], where), LaneSource(dest, lane)


class StridedSliceOp(Rearrangement):
    offsets_attr = Attr(I64_LIST_ATTR, "offsets")
    strides_attr = Attr(I64_LIST_ATTR, "strides")

    @property
    def offsets(self) -> list[int]:
        return _numbers(self.offsets_attr)

    def check_entries(self, name: str, entries: Sequence[int], whole: Value, least: int) -> None:
        """Each entry is a position in its dim, or from `least` = 1 on, a size."""
        for dim, (entry, size) in enumerate(zip(entries, vector_type(whole).shape, strict=False)):
            if not least <= entry < size + least:
                block = (self.offsets[dim], entry) if least else (entry, 1)
                raise self.error(
                    f"expected {name} dimension {dim} to be confined to [{least}, {size + least})",
                    cause=PastTheEnd(whole, dim, *block) if block[1] > 0 else None,
                )

    def check_ends(self, name: str, sizes: Sequence[int], whole: Value) -> None:
        if any(stride != 1 for stride in _numbers(self.strides_attr)):
            raise self.error("expected strides to be confined to [1, 2)")
        limits = vector_type(whole).shape
        for dim, (offset, size) in enumerate(zip(self.offsets, sizes, strict=True)):
            if offset + size > limits[dim]:
                raise self.error(
                    f"expected sum(offsets, {name}) dimension {dim} to be confined to "
                    f"[1, {limits[dim] + 1})",
                    cause=PastTheEnd(whole, dim, offset, size),
                )

    def check_whole_if_scalable(self, dim: int, size: int, base_size: int) -> None:
        if size != base_size:
            raise self.error(
                f"expected size at idx={dim} to match the corresponding base size from the input "
                f"vector ({size} vs {base_size})"
            )


def _sliced(source: VectorType, sizes: Sequence[int]) -> VectorType:
    return VectorType([*sizes, *source.shape[len(sizes) :]], source.element_type, source.scalable)


@register_op
class ExtractStridedSliceOp(StridedSliceOp):
    name = "vector.extract_strided_slice"

    source = Operand(VECTOR_WITH_DIMS)
    sizes_attr = Attr(I64_LIST_ATTR, "sizes")
    result = Result(VECTOR_WITH_DIMS)
    assembly_format = "$source attr-dict `:` type($source) `to` qualified(type($result))"

    @classmethod
    def build(
        cls, source: Value, offsets: Sequence[int], sizes: Sequence[int]
    ) -> ExtractStridedSliceOp:
        lists = {"offsets": offsets, "sizes": sizes, "strides": [1] * len(sizes)}
        attributes = {name: _array(numbers) for name, numbers in lists.items()}
        return cls([source], [_sliced(vector_type(source), sizes)], attributes)

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        return _taken(self, self.source, self.offsets)

    def verify_types(self) -> None:
        check_same_element(self, self.source, self.result, "operand and result")
        source, offsets, sizes = vector_type(self.source), self.offsets, _numbers(self.sizes_attr)
        if not len(offsets) == len(sizes) == len(self.strides_attr.items):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(offsets) > source.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        self.check_entries("offsets", offsets, self.source, 0)
        self.check_entries("sizes", sizes, self.source, 1)
        self.check_ends("sizes", sizes, self.source)
        if self.result.type != (expected := _sliced(source, sizes)):
            rule = "the result has the sizes, and then the other dims of the source"
            cause = WrongType(self.result, expected, rule)
            raise self.error(f"expected result type to be '{expected}'", cause=cause)
        for dim in source.scalable:
            self.check_whole_if_scalable(dim, expected.shape[dim], source.shape[dim])


@register_op
class InsertStridedSliceOp(StridedSliceOp):
    name = "vector.insert_strided_slice"

    value = Operand(VECTOR_WITH_DIMS)
    dest = Operand(VECTOR_WITH_DIMS)
    result = Result(VECTOR_WITH_DIMS, same_as("dest"))
    assembly_format = "$value `,` $dest attr-dict `:` type($value) `into` type($dest)"

    @classmethod
    def build(cls, value: Value, dest: Value, offsets: Sequence[int]) -> InsertStridedSliceOp:
        attributes = {"offsets": _array(offsets), "strides": _array([1] * vector_type(value).rank)}
        return cls([value, dest], [vector_type(dest)], attributes)

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        return _put(self.value, self.dest, self.offsets)

    def verify_types(self) -> None:
        check_same_element(self, self.result, self.value, "operand #0 and result")
        check_same_type(self, "dest, result", self.dest, self.results)
        part, whole = vector_type(self.value), vector_type(self.dest)
        if len(self.offsets) != whole.rank:
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides_attr.items) != part.rank:
            raise self.error("expected strides of same size as source vector rank")
        if (leading := whole.rank - part.rank) < 0:
            raise self.error("expected source rank to be no greater than destination rank")
        self.check_entries("offsets", self.offsets, self.dest, 0)
        self.check_ends("source vector shape", [*[0] * leading, *part.shape], self.dest)
        pairs = zip(dims_of(part), dims_of(whole)[leading:], strict=True)
        for dim, ((size, is_scalable), (base_size, should_be)) in enumerate(pairs):
            if is_scalable != should_be:
                raise self.error(f"mismatching scalable flags (at source vector idx={dim})")
            if is_scalable:
                self.check_whole_if_scalable(dim, size, base_size)


class ScalableSliceOp(Rearrangement):
    pos = Attr(I64_ATTR)

    def offset_of(self, part: Value) -> list[AffineExpr]:
        """For a part that is scalable itself, the position grows with it."""
        return [
            symbol(0) * self.pos.value if vector_type(part).scalable else constant(self.pos.value)
        ]

    def check_position(self, part: Value, role: str) -> None:
        if self.pos.value % 2**64 % vector_type(part).shape[0]:
            raise unmet(self, f"position is a multiple of the {role} length.")


@register_op
class ScalableExtractOp(ScalableSliceOp):
    name = "vector.scalable.extract"

    source = Operand(_SCALABLE_ROW)
    result = Result(_ROW)
    assembly_format = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"

    @classmethod
    def build(cls, source: Value, position: int, type: VectorType) -> ScalableExtractOp:
        return cls([source], [type], {"pos": IntegerAttr(position)})

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        return _taken(self, self.source, self.offset_of(self.result))

    def verify_types(self) -> None:
        check_same_element(self, self.source, self.result, "all of {source, result}")
        self.check_position(self.result, "result")


@register_op
class ScalableInsertOp(ScalableSliceOp):
    name = "vector.scalable.insert"

    value = Operand(_ROW)
    dest = Operand(_SCALABLE_ROW)
    result = Result(_SCALABLE_ROW, same_as("dest"))
    assembly_format = "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)"

    @classmethod
    def build(cls, value: Value, dest: Value, position: int) -> ScalableInsertOp:
        return cls([value, dest], [vector_type(dest)], {"pos": IntegerAttr(position)})

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        return _put(self.value, self.dest, self.offset_of(self.value))

    def verify_types(self) -> None:
        check_same_element(self, self.dest, self.value, "all of {valueToStore, dest}")
        check_same_type(self, "dest, result", self.dest, self.results)
        self.check_position(self.value, "source")
