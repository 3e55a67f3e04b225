"""Ops that give a tensor's elements another shape or another type."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

from memrefkit.dialects.common import CAST_FORMAT
from memrefkit.dialects.constraints import is_signless_or_index
from memrefkit.dialects.messages import incompatible_cast
from memrefkit.dialects.shaped.causes import BadReassociation, CastMismatch, ResultMismatch
from memrefkit.dialects.shaped.reassociation import Collapsing, Expanding, Regrouping
from memrefkit.dialects.tensor.base import TensorOp, as_ranked, tensor_type
from memrefkit.dialects.tensor.creation import FromElementsOp
from memrefkit.ir.builtin import tensor_rules
from memrefkit.ir.builtin.types import (
    BaseTensorType,
    FloatType,
    IntegerType,
    TensorType,
    UnrankedTensorType,
)
from memrefkit.ir.builtin.view_rules import Conflict, collapsed_size
from memrefkit.ir.constraints import ANY_TENSOR, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Allocate, Effect, Write
from memrefkit.ir.interfaces.quantities import Contents, sizes_like
from memrefkit.ir.interfaces.transforms import Cast, Reshape, Transform
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result
from memrefkit.layout.dynamic import DYNAMIC, Size, may_equal

_NUMBERS = Constraint(
    "tensor of signless integer or unsigned integer or signed integer or floating-point values",
    BaseTensorType,
    lambda type: isinstance(type.element_type, IntegerType | FloatType),
)
_SHAPE = Constraint(
    "1D tensor of signless integer or index values",
    TensorType,
    lambda type: type.rank == 1 and is_signless_or_index(type.element_type),
)


class TensorViewOp(TensorOp, ViewLike):
    source = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR)


class ReassociatingOp(Regrouping, TensorViewOp):
    @staticmethod
    def as_ranked(type: Type) -> TensorType:
        return as_ranked(type)

    def check_types(self, collapsed: TensorType, expanded: TensorType) -> None:
        if message := _grouping_message(collapsed, expanded, self.reassociation):
            raise self.error(message, cause=self.cause_of_misfit(expanded))
        if collapsed.element_type != expanded.element_type:
            expected = TensorType(collapsed.shape, expanded.element_type)
            right = TensorType(as_ranked(self.result_type).shape, self.source_type.element_type)
            raise self.error(
                f"expected collapsed type to be '{expected}', but got '{collapsed}'",
                cause=ResultMismatch("element type", right),
            )

    def ranked_types(self) -> tuple[TensorType, TensorType]:
        """MLIR 22 crashes on others."""
        source, result = self.source_type, self.result_type
        if not (isinstance(source, TensorType) and isinstance(result, TensorType)):
            raise self.error(f"expects ranked tensor types, but got '{source}' and '{result}'")
        return source, result


def _grouping_message(
    collapsed: TensorType, expanded: TensorType, groups: Sequence[Sequence[int]]
) -> str | None:
    if expanded.rank < collapsed.rank:
        return (
            f"expected the expanded type, '{expanded}' to have a higher (or same) rank than the "
            f"collapsed type, '{collapsed}'."
        )
    if collapsed.rank != len(groups):
        return (
            f"expected collapsed rank ({collapsed.rank}) to equal the number of reassociation "
            f"maps ({len(groups)})."
        )
    dims = [(position, dim) for position, group in enumerate(groups) for dim in group]
    if groups and (count := max([0, *(dim for _, dim in dims)]) + 1) != expanded.rank:
        return (
            "expected reassociation map #0 to have size equal to the expanded rank "
            f"({expanded.rank}), but it is  {count}."
        )
    for wanted, (position, dim) in enumerate(dims):
        if dim != wanted:
            return f"expected reassociation map #{position} to be valid and contiguous."
    if not all(groups):
        return "reassociation indices must not be empty"
    for dim, (size, group) in enumerate(zip(collapsed.shape, groups, strict=True)):
        product = collapsed_size([expanded.shape[inner] for inner in group])
        if size != product:
            return f"expected dimension {dim} of collapsed type to be " + (
                "dynamic since one or more of the corresponding dimensions in the expanded type "
                "is dynamic"
                if product is DYNAMIC
                else f"static value of {product}"
            )
    return None


@register_op
class CollapseShapeOp(Collapsing, ReassociatingOp):
    name = "tensor.collapse_shape"
    result_name = "collapsed"

    def verify_types(self) -> None:
        if not all(groups := self.reassociation):
            message = "reassociation indices must not be empty"
            raise self.error(message, cause=BadReassociation(groups))
        source, result = self.ranked_types()
        self.check_types(result, source)


@register_op
class ExpandShapeOp(Expanding, ReassociatingOp):
    name = "tensor.expand_shape"
    result_name = "expanded"

    @staticmethod
    def allows(size: Size, entry: Size) -> bool:
        """Unlike a memref's, a tensor's size may be a number where `output_shape` has a value."""
        return may_equal(size, entry)

    def verify_types(self) -> None:
        source, result = self.ranked_types()
        self.check_output_shape("dims")
        self.check_types(source, result)


@register_op
class ReshapeOp(TensorViewOp):
    name = "tensor.reshape"
    result_name = "reshape"

    shape = Operand(_SHAPE)
    assembly_format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    @classmethod
    def build(cls, source: Value, shape: Value, result_type: BaseTensorType) -> ReshapeOp:
        return cls([source, shape], [result_type])

    def transform(self) -> Transform:
        maker = self.shape.op
        is_listed = isinstance(maker, FromElementsOp)
        return Reshape(maker.operands if maker and is_listed else Contents(self.shape))

    def infer_result_type(self, source: BufferType) -> BaseTensorType:
        return _with_element_type(tensor_type(self.result), source.element_type)

    def verify_types(self) -> None:
        source, result = self.source_type, self.result_type
        if source.element_type != result.element_type:
            raise self.error(
                "element types of source and destination tensor types should be the same",
                cause=ResultMismatch("element type", self.infer_result_type(source)),
            )
        if not isinstance(result, TensorType):
            return
        is_static = isinstance(source, TensorType) and DYNAMIC not in source.shape + result.shape
        if is_static and as_ranked(source).num_elements != result.num_elements:
            message = "source and destination tensor should have the same number of elements"
            raise self.error(message)
        (length,) = as_ranked(self.shape.type).shape
        if length is DYNAMIC:
            raise self.error(
                "cannot use shape operand with dynamic length to reshape to statically-ranked "
                "tensor type"
            )
        if length != result.rank:
            raise self.error("length of shape operand differs from the result's tensor rank")


def _with_element_type(type: BaseTensorType, element_type: Type) -> BaseTensorType:
    if isinstance(type, TensorType):
        return TensorType(type.shape, element_type, type.encoding)
    return UnrankedTensorType(element_type)


def _check_cast(op: TensorOp, conflict: Conflict | None) -> None:
    if conflict is not None:
        source, result = op.operands[0].type, op.results[0].type
        message = incompatible_cast([source], result)
        raise op.error(message, cause=CastMismatch(conflict))


@register_op
class CastOp(TensorViewOp):
    name = "tensor.cast"
    result_name = "cast"
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, result_type: BaseTensorType) -> CastOp:
        if conflict := tensor_type(source).cast_conflict(result_type):
            raise VerifyError(f"cannot cast '{source.type}' to '{result_type}': {conflict}")
        return cls([source], [result_type])

    def transform(self) -> Transform:
        return Cast()

    def infer_result_type(self, source: BufferType) -> BaseTensorType:
        """The written type, with each field that contradicts the source taken from the source."""
        closest = _with_element_type(tensor_type(self.result), source.element_type)
        if not (isinstance(source, TensorType) and isinstance(closest, TensorType)):
            return closest
        if source.rank != closest.rank:
            raise self.error(f"has no result type of rank {closest.rank} for '{source}'")
        pairs = zip(source.shape, closest.shape, strict=True)
        return closest.with_shape(
            claim if may_equal(true, claim) else true for true, claim in pairs
        )

    def verify_types(self) -> None:
        _check_cast(self, tensor_type(self.source).cast_conflict(tensor_type(self.result)))


@register_op
class BitcastOp(TensorOp):
    name = "tensor.bitcast"

    source = Operand(_NUMBERS)
    result = Result(_NUMBERS)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, element_type: Type) -> BitcastOp:
        return cls([source], [_with_element_type(tensor_type(source), element_type)])

    def effects(self) -> Iterable[Effect]:
        sizes = sizes_like(self.result, self.source)
        return Allocate(self.result, sizes), Write(self.result, data=self.source)

    def verify_types(self) -> None:
        source, result = cast("Any", self.source.type), cast("Any", self.result.type)
        widths = source.element_type.width, result.element_type.width
        if widths[0] != widths[1]:
            _check_cast(self, Conflict("element width", *widths))
        shapes = getattr(source, "shape", None), getattr(result, "shape", None)
        _check_cast(self, tensor_rules.shape_conflict(*shapes))
