"""`linalg.transpose` and `linalg.broadcast`"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.linalg import bodies, indexing
from memrefkit.dialects.linalg.attributes import RANKED
from memrefkit.dialects.linalg.causes import SizeConflict
from memrefkit.dialects.linalg.indexing import shape_of, stored_sizes
from memrefkit.dialects.linalg.named import ImplicitBodyOp
from memrefkit.dialects.linalg.operands import (
    Items,
    Operands,
    merged,
    show_operands,
    tensor_types,
)
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import I64
from memrefkit.ir.constraints import ANY_TENSOR, I64_ARRAY_ATTR
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Draft
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, VariadicResult
from memrefkit.layout.affine import AffineMap
from memrefkit.syntax.formats.parser import check_inherent


class RearrangingOp(ImplicitBodyOp):
    """It moves the elements of one input, as a list of dims says."""

    scalar_body = bodies.MOVE
    #: The name of that list.
    keyword: ClassVar[str]

    input = Operand(RANKED)
    init = Operand(RANKED)
    result = VariadicResult(ANY_TENSOR)

    @classmethod
    def build(cls, input: Value, output: Value, dims: Iterable[int]) -> Self:
        attributes = {cls.keyword: DenseArrayAttr(I64, dims)}
        return cls([input, output], tensor_types([output]), attributes)

    @property
    def destinations(self) -> Sequence[Value]:
        return self.operands[1:]

    @property
    def iterator_types(self) -> Sequence[str]:
        return ("parallel",) * len(shape_of(self.init.type))

    @classmethod
    def parse(
        cls,
        before: Attributes | None,
        groups: Sequence[Items | None],
        dims: Sequence[int],
        after: Attributes | None,
    ) -> Draft:
        operands = Operands(groups)
        check_inherent(cls, before or {})
        attributes = merged(before, {cls.keyword: DenseArrayAttr(I64, dims)}, after)
        return Draft(operands.names, operands.types, operands.tensor_outputs, attributes)

    def print(self, printer: OpPrinter) -> None:
        dims: Any = self.attributes[self.keyword]
        printer.write(f"{show_operands(printer, self)} {self.keyword} = {list(dims.values)} ")
        printer.write(printer.attributes(self, [self.keyword]))


@register_op
class TransposeOp(RearrangingOp):
    name = "linalg.transpose"
    keyword = "permutation"

    permutation = Attr(I64_ARRAY_ATTR)

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        order = self.permutation.values
        inverse = tuple(sorted(range(len(order)), key=order.__getitem__))
        return indexing.projection(len(order), inverse), indexing.identity(len(order))

    def result_names(self) -> Iterable[str | None]:
        return ("transposed",)

    def verify_own(self) -> None:
        order = self.permutation.values
        source, output = (stored_sizes(shape_of(value.type)) for value in self.operands)
        if sorted(order) != list(range(len(order))):
            raise self.error("permutation is not valid")
        if len(source) != len(output):
            raise self.error(f"input rank {len(source)} does not match init rank {len(output)}")
        if len(source) != len(order):
            raise self.error(
                f"size of permutation {len(order)} does not match the argument rank {len(source)}"
            )
        for dim, origin in enumerate(order):
            if output[dim] != source[origin]:
                raise self.error(
                    f"dim(result, {dim}) = {output[dim]} doesn't match "
                    f"dim(input, permutation[{dim}]) = {source[origin]}",
                    cause=SizeConflict(1, dim),
                )


@register_op
class BroadcastOp(RearrangingOp):
    name = "linalg.broadcast"
    keyword = "dimensions"

    dimensions = Attr(I64_ARRAY_ATTR)

    @property
    def _kept(self) -> tuple[int, ...]:
        loops = range(len(self.iterator_types))
        return tuple([loop for loop in loops if loop not in self.dimensions.values])

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        loops = len(self.iterator_types)
        return indexing.projection(loops, self._kept), indexing.identity(loops)

    def result_names(self) -> Iterable[str | None]:
        return ("broadcasted",)

    def verify_own(self) -> None:
        added = self.dimensions.values
        source, output = (stored_sizes(shape_of(value.type)) for value in self.operands)
        if len(source) + len(added) != len(output):
            raise self.error(
                "input rank plus added dimensions does not match init rank. input rank: "
                f"{len(source)}, dimensions size: {len(added)}, init rank: {len(output)}"
            )
        for number, dim in enumerate(added):
            if not 0 <= dim < len(output):
                raise self.error(
                    f"dimension {number} is out of range. expected range: "
                    f"[0, {len(output) - 1}], got: {dim}"
                )
        for number, (size, dim) in enumerate(zip(source, self._kept, strict=False)):
            if size != output[dim]:
                raise self.error(
                    f"input dim {number} should match init dim {dim}. input: {size}, "
                    f"init: {output[dim]}",
                    cause=SizeConflict(1, dim) if len(self._kept) == len(source) else None,
                )
