"""`memref.cast` and `memref.memory_space_cast`"""

from __future__ import annotations

from memrefkit.dialects.common import CAST_FORMAT
from memrefkit.dialects.memref.base import ViewLikeOp, memref_type, under_each_reading
from memrefkit.dialects.messages import incompatible_cast
from memrefkit.dialects.shaped.causes import CastMismatch
from memrefkit.dialects.shaped.refusals import Refusal, first_difference
from memrefkit.ir.builtin.memref_type import (
    BaseMemRefType,
    Conflict,
    MemRefType,
    UnrankedMemRefType,
)
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.transforms import Cast, Transform
from memrefkit.ir.registry import register_op
from memrefkit.layout.dynamic import DYNAMIC, Size, may_equal
from memrefkit.layout.strided import Layout


class CastLikeOp(ViewLikeOp):
    """A view with the sizes, strides and offset of its source."""

    assembly_format = CAST_FORMAT


def _refuse(
    source: BaseMemRefType, result: BaseMemRefType, conflict: Conflict | None
) -> Refusal | None:
    if conflict is None:
        return None
    message = incompatible_cast([source], result)
    return Refusal(message, CastMismatch(conflict), prefixed=True)


@register_op
class CastOp(CastLikeOp):
    name = "memref.cast"
    result_name = "cast"

    @classmethod
    def build(cls, source: Value, result_type: BaseMemRefType) -> CastOp:
        if refusal := under_each_reading(_refuse_cast, memref_type(source), result_type):
            raise VerifyError(refusal.message)
        return cls([source], [result_type])

    def result_type_for(self, source: BaseMemRefType) -> BaseMemRefType:
        """The written type, with each field that contradicts the source taken from the source."""
        written = self.result_type
        if source.is_cast_compatible(written):
            return written
        if not isinstance(written, MemRefType):
            closest: BaseMemRefType = UnrankedMemRefType(source.element_type, source.memory_space)
        elif isinstance(source, MemRefType) and source.rank == written.rank:
            closest = _agreeing_type(source, written)
        else:
            closest = MemRefType(
                written.shape, source.element_type, written.layout, source.memory_space
            )
        if refusal := _refuse_cast(source, closest):
            raise refusal.at(self)
        return closest

    def transform(self) -> Transform:
        return Cast()

    def verify_types(self) -> None:
        self.check(_refuse_cast)


def _refuse_cast(source: BaseMemRefType, result: BaseMemRefType) -> Refusal | None:
    refusal = _refuse(source, result, source.cast_conflict(result))
    return refusal and refusal._replace(help=_help_if_sound(source, result))


def _help_if_sound(source: BaseMemRefType, result: BaseMemRefType) -> str | None:
    if source == result:
        return "this changes nothing, so it is sound, but MLIR 22 refuses it; use the operand"
    if not (isinstance(source, MemRefType) and isinstance(result, MemRefType)):
        return None
    if source.rank != result.rank or result.strided is None:
        return None
    dims = zip(source.shape, result.shape, result.strides, strict=True)
    strides = [DYNAMIC if 1 in sizes else stride for *sizes, stride in dims]
    between = result.with_layout(result.strided._replace(strides=tuple(strides)))
    if source.cast_conflict(between) is not None:
        return None
    return (
        "only the strides of unit dims differ, so this is sound, but MLIR 22 refuses it; it takes "
        f"a cast to {between} and another from there"
    )


def _agreeing_type(source: MemRefType, written: MemRefType) -> MemRefType:
    def agree(true: Size, claimed: Size) -> Size:
        return claimed if may_equal(true, claimed) else true

    shape = tuple(map(agree, source.shape, written.shape))
    same_layout = MemRefType(shape, source.element_type, written.layout, source.memory_space)
    if source.is_cast_compatible(same_layout):
        return same_layout
    if not (source.is_strided and written.is_strided):
        return MemRefType(shape, source.element_type, source.layout, source.memory_space)
    strides, offset = source.strides, source.offset
    if written.layout is not None:
        strides = tuple(map(agree, strides, written.strides))
        offset = agree(offset, written.offset)
    else:
        # No layout was written, so nothing that the source leaves open may be promised.
        pairs = zip(strides, written.strides, strict=True)
        strides = tuple([DYNAMIC if claimed is DYNAMIC else true for true, claimed in pairs])
    return source.with_layout(Layout(shape, strides, offset))


@register_op
class MemorySpaceCastOp(CastLikeOp):
    name = "memref.memory_space_cast"
    result_name = "memspacecast"

    @classmethod
    def build(cls, source: Value, memory_space: Attribute | int | None) -> MemorySpaceCastOp:
        return cls([source], [_in_space(memref_type(source), memory_space)])

    def result_type_for(self, source: BaseMemRefType) -> BaseMemRefType:
        return _in_space(source, self.result_type.memory_space)

    def transform(self) -> Transform:
        return Transform()

    def verify_types(self) -> None:
        self.check(lambda source, result: _refuse(source, result, _space_conflict(source, result)))


def _in_space(type: BaseMemRefType, space: Attribute | int | None) -> BaseMemRefType:
    if isinstance(type, MemRefType):
        return MemRefType(type.shape, type.element_type, type.layout, space)
    return UnrankedMemRefType(type.element_type, space)


def _space_conflict(source: BaseMemRefType, result: BaseMemRefType) -> Conflict | None:
    """Only the memory space may differ."""
    if source.element_type != result.element_type:
        return Conflict("element type", source.element_type, result.element_type)
    ranks = getattr(source, "rank", "*"), getattr(result, "rank", "*")
    if ranks[0] != ranks[1]:
        return Conflict("rank", *ranks)
    if isinstance(source, MemRefType) and isinstance(result, MemRefType):
        if (dim := first_difference(source.shape, result.shape)) is not None:
            return Conflict("size", source.shape[dim], result.shape[dim], dim)
        if source.layout != result.layout:
            return Conflict("layout", source.layout, result.layout)
    return None
