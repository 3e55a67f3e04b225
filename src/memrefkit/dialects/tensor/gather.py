"""`tensor.gather` and `tensor.scatter`"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from memrefkit.dialects.constraints import is_signless_or_index
from memrefkit.dialects.shaped.mixed import static_array
from memrefkit.dialects.tensor.base import RankedResultOp, ranked_type
from memrefkit.ir.builtin.attributes import UNIT
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.constraints import I64_ARRAY_ATTR, RANKED_TENSOR, UNIT_ATTR, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.effects import Allocate, Effect, Read, Write
from memrefkit.ir.interfaces.quantities import sizes_of
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, OptionalAttr, Result

_INDICES = Constraint(
    "ranked tensor of signless integer or index values",
    TensorType,
    lambda type: is_signless_or_index(type.element_type),
)


def _gathered_type(
    whole: TensorType, indices: TensorType, dims: Sequence[int], is_reduced: bool
) -> TensorType:
    """A slice of `whole` for each point, with the `dims` of size 1, or without them."""
    kept = [(at, size) for at, size in enumerate(whole.shape) if not (is_reduced and at in dims)]
    return whole.with_shape([*indices.shape[:-1], *(1 if at in dims else n for at, n in kept)])


class PointsOp(RankedResultOp):
    """The last dim of `indices` holds a point's index for each of the `dims` of a tensor."""

    indices: Operand
    dims_attr: Attr  # type: ignore[type-arg]
    unique = OptionalAttr(UNIT_ATTR)

    @property
    def dims(self) -> Sequence[int]:
        dims: Sequence[int] = self.dims_attr.values
        return dims

    def check_dims(self, whole: TensorType, role: str) -> None:
        dims, points = self.dims, ranked_type(self.indices).shape
        outside = next((dim for dim in dims if not 0 <= dim < whole.rank), None)
        if not dims:
            problem = "must be non-empty"
        elif len(dims) > whole.rank:
            problem = f"overflow {role} rank"
        elif points[-1:] != (len(dims),):
            problem = "length must match the size of last dimension of indices"
        elif outside is not None:
            problem = "value must be " + (
                "non-negative" if outside < 0 else f"smaller than {role} rank"
            )
        elif any(first >= second for first, second in pairwise(dims)):
            problem = "values must be strictly increasing"
        else:
            return
        raise self.error(f"{self.name.partition('.')[2]}_dims {problem}")

    def check_slices(self, whole: TensorType, slices: Value, role: str) -> None:
        full, reduced = (
            _gathered_type(whole, ranked_type(self.indices), self.dims, is_reduced)
            for is_reduced in (False, True)
        )
        if slices.type not in (full, reduced):
            raise self.error(
                f"{role} type mismatch: expected '{full}' or its rank-reduced variant "
                f"'{reduced}' (got: '{slices.type}')"
            )


@register_op
class GatherOp(PointsOp):
    name = "tensor.gather"
    result_name = "gather"

    source = Operand(RANKED_TENSOR)
    indices = Operand(_INDICES)
    dims_attr = Attr(I64_ARRAY_ATTR, "gather_dims")
    result = Result(RANKED_TENSOR)
    assembly_format = """
        $source `[` $indices `]` `gather_dims` `(` $dims_attr `)` (`unique` $unique^)? attr-dict
        `:` functional-type(operands, results)
    """

    @classmethod
    def build(
        cls, source: Value, indices: Value, dims: Sequence[int], *, drop_dims: bool = False
    ) -> GatherOp:
        result = _gathered_type(ranked_type(source), ranked_type(indices), dims, drop_dims)
        return cls([source, indices], [result], {"gather_dims": static_array(dims)})

    def effects(self) -> Iterable[Effect]:
        """Which elements of the source it reads is known only at run time."""
        sizes = sizes_of(self.indices)[:-1]
        is_reduced = self.result_type.rank < len(sizes) + ranked_type(self.source).rank
        for dim, size in enumerate(sizes_of(self.source)):
            sizes += [size] if dim not in self.dims else [] if is_reduced else [1]
        return Read(self.indices), Allocate(self.result, sizes), Write(self.result)

    def verify_types(self) -> None:
        self.check_dims(ranked_type(self.source), "source")
        self.check_slices(ranked_type(self.source), self.result, "result")


@register_op
class ScatterOp(PointsOp):
    name = "tensor.scatter"
    result_name = "scatter"

    source = Operand(RANKED_TENSOR)
    dest = Operand(RANKED_TENSOR)
    indices = Operand(_INDICES)
    dims_attr = Attr(I64_ARRAY_ATTR, "scatter_dims")
    result = Result(RANKED_TENSOR)
    assembly_format = """
        $source `into` $dest `[` $indices `]` `scatter_dims` `(` $dims_attr `)`
        (`unique` $unique^)? attr-dict `:` functional-type(operands, results)
    """

    @classmethod
    def build(cls, source: Value, dest: Value, indices: Value, dims: Sequence[int]) -> ScatterOp:
        attributes: dict[str, Attribute] = {"scatter_dims": static_array(dims), "unique": UNIT}
        return cls([source, dest, indices], [ranked_type(dest)], attributes)

    def effects(self) -> Iterable[Effect]:
        """MLIR does not tie the result's type to the destination's."""
        sizes = sizes_of(self.dest) if self.dest.type == self.result.type else None
        return Read(self.indices), Allocate(self.result, sizes), Write(self.result)

    def verify_types(self) -> None:
        self.check_dims(ranked_type(self.dest), "dest")
        if self.unique is None:
            raise self.error("requires 'unique' attribute to be set")
        self.check_slices(ranked_type(self.dest), self.source, "source")
