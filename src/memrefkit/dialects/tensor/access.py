"""Ops that ask for a tensor's sizes, and that get and set its elements."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.dialects.shaped.queries import DimQuery, RankQuery
from memrefkit.dialects.tensor.base import TensorOp, ranked_type
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.constraints import ANY_TENSOR, ANY_TYPE, INDEX_TYPE, RANKED_TENSOR, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.directives import element_type_of, same_as
from memrefkit.ir.interfaces.effects import Effect, Elements, Read, Write
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result, VariadicOperand

_HAS_DIMS = Constraint(
    "non-0-ranked or unranked tensor", BaseTensorType, lambda type: getattr(type, "rank", 1)
)


@register_op
class DimOp(TensorOp, DimQuery):
    name = "tensor.dim"
    result_name = "dim"

    source = Operand(_HAS_DIMS)
    assembly_format = "attr-dict $source `,` $index `:` type($source)"


@register_op
class RankOp(TensorOp, RankQuery):
    name = "tensor.rank"
    result_name = "rank"

    source = Operand(ANY_TENSOR)


def _check_indices(op: TensorOp, tensor: Value, indices: Sequence[Value], message: str) -> None:
    if (rank := ranked_type(tensor).rank) != len(indices):
        raise op.error(message, cause=CountMismatch("indices", rank, len(indices)))


@register_op
class ExtractOp(TensorOp):
    name = "tensor.extract"
    result_name = "extracted"

    tensor = Operand(RANKED_TENSOR)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(
        ANY_TYPE, element_type_of("tensor", check="result type matches element type of tensor")
    )
    assembly_format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"

    @classmethod
    def build(cls, tensor: Value, indices: Sequence[Value] = ()) -> ExtractOp:
        return cls([tensor, *indices], [ranked_type(tensor).element_type])

    def effects(self) -> Iterable[Effect]:
        return (Read(self.tensor, Elements(self.indices), self.result),)

    def verify_types(self) -> None:
        message = "incorrect number of indices for extract_element"
        _check_indices(self, self.tensor, self.indices, message)


@register_op
class InsertOp(TensorOp, DestinationStyle):
    name = "tensor.insert"
    result_name = "inserted"

    value = Operand(ANY_TYPE, element_type_of("dest"))
    dest = Operand(RANKED_TENSOR)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(RANKED_TENSOR, same_as("dest", check="result type matches type of dest"))
    assembly_format = "$value `into` $dest `[` $indices `]` attr-dict `:` type($dest)"

    @classmethod
    def build(cls, value: Value, dest: Value, indices: Sequence[Value] = ()) -> InsertOp:
        return cls([value, dest, *indices], [ranked_type(dest)])

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.dest,)

    def effects(self) -> Iterable[Effect]:
        return (Write(self.dest, Elements(self.indices), self.value),)

    def verify_types(self) -> None:
        if self.value.type != ranked_type(self.dest).element_type:
            raise self.error("failed to verify that scalar type matches element type of dest")
        _check_indices(self, self.dest, self.indices, "incorrect number of indices")
