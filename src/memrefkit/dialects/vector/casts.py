"""Ops that see the bits of a vector, or the bytes of a memref, as other elements."""

from __future__ import annotations

from memrefkit.dialects.common import CAST_FORMAT
from memrefkit.dialects.constraints import STATIC_MEMREF
from memrefkit.dialects.memref.base import (
    as_ranked,
    has_unknown_layout,
    may_be_identity,
    ranked_type,
)
from memrefkit.dialects.vector.base import VECTOR, element_of, unmet, vector_type
from memrefkit.dialects.vector.causes import WrongType
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import ComplexType, VectorType
from memrefkit.ir.constraints import RANKED_MEMREF
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.transforms import Regroup, Transform
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result
from memrefkit.layout.dynamic import Size


def row_bits(type: Type) -> int | None:
    """The bits along the last dim of a vector, or of a scalar. None if a dialect decides them."""
    if isinstance(type, ComplexType):
        return 2 * type.element_type.width
    width: int | None = getattr(element_of(type), "width", None)
    return width and width * (getattr(type, "shape", None) or (1,))[-1]


@register_op
class BitCastOp(Operation):
    name = "vector.bitcast"
    is_pure = True

    source = Operand(VECTOR)
    result = Result(VECTOR)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, type: VectorType) -> BitCastOp:
        return cls([source], [type])

    def verify_types(self) -> None:
        source, result = vector_type(self.source), vector_type(self.result)
        if source.rank != result.rank:
            raise unmet(self, "all of {source, result} have same rank")
        for dim, size in enumerate(source.shape[:-1]):
            if size != result.shape[dim]:
                cause = self._should_be(result.shape[-1], "only the last dim changes")
                raise self.error(f"dimension size mismatch at: {dim}", cause=cause)
        ours, theirs = row_bits(source), row_bits(result)
        if ours is None or theirs is None or ours == theirs:
            return
        if not source.rank:
            raise self.error("source/result bitwidth of the 0-D vector element types must be equal")
        count, rest = divmod(ours * result.shape[-1], theirs or 1)
        rule = f"the last dim has {ours} bits in the source, and {theirs} in the result"
        raise self.error(
            "source/result bitwidth of the minor 1-D vectors must be equal",
            cause=self._should_be(count, rule) if count and not rest else None,
        )

    def _should_be(self, last_size: int, rule: str) -> WrongType:
        shape, written = vector_type(self.source).shape, vector_type(self.result)
        right = VectorType([*shape[:-1], last_size], written.element_type, written.scalable)
        return WrongType(self.result, right, rule)


def _all_sizes(type: MemRefType) -> tuple[Size, ...]:
    element = type.element_type
    return (*type.shape, *element.shape) if isinstance(element, VectorType) else type.shape


@register_op
class TypeCastOp(ViewLike):
    name = "vector.type_cast"

    source = Operand(STATIC_MEMREF)
    result = Result(RANKED_MEMREF)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, type: MemRefType | None = None) -> TypeCastOp:
        """With no `type`, the result holds one vector."""
        if type is None:
            old = ranked_type(source)
            sizes = [size if isinstance(size, int) else 0 for size in _all_sizes(old)]
            whole = VectorType(sizes, element_of(old.element_type))
            type = MemRefType((), whole, None, old.memory_space)
        return cls([source], [type])

    def transform(self) -> Transform:
        return Regroup([size for size in ranked_type(self.result).shape if isinstance(size, int)])

    def infer_result_type(self, source: MemRefType) -> BufferType:
        written = ranked_type(self.result)
        return MemRefType(written.shape, written.element_type, None, as_ranked(source).memory_space)

    def verify_types(self) -> None:
        source, result = ranked_type(self.source), ranked_type(self.result)
        if not may_be_identity(source.canonical()):
            raise self.error("expects operand to be a memref with identity layout")
        if not may_be_identity(result):
            raise self.error("expects result to be a memref with identity layout")
        is_unsure = has_unknown_layout(source) or has_unknown_layout(result)
        if source.memory_space != result.memory_space and not is_unsure:
            raise self.error("expects result in same memory space")
        if element_of(source.element_type) != element_of(result.element_type):
            raise self.error(
                f"expects result and operand with same underlying scalar type: '{result}'"
            )
        if _all_sizes(source) != _all_sizes(result):
            raise self.error(
                f"expects concatenated result and operand shapes to be equal: '{result}'"
            )
