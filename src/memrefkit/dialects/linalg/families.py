"""What the rows of the table of named ops have in common: fixed loops, and sliding windows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from memrefkit.dialects.linalg.attributes import MEMOIZED_MAPS, maps_attribute, maps_in
from memrefkit.dialects.linalg.contractions import Contraction
from memrefkit.dialects.linalg.indexing import is_projected_permutation, plain_dims
from memrefkit.dialects.linalg.loop_nests import LoopNest
from memrefkit.dialects.linalg.named import NamedOp
from memrefkit.ir.builtin.attributes import ArrayAttr
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.types import I64, TensorType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.element import Attribute
from memrefkit.ir.schema import OptionalAttr
from memrefkit.layout.affine import AffineBinary, AffineDim, AffineExpr, AffineMap

_FACTORS = ("strides", "dilations")


class FixedOp(NamedOp):
    """Its loops are those of its `nest`."""

    nest: ClassVar[LoopNest]

    @property
    def iterator_types(self) -> Sequence[str]:
        return self.nest.iterator_types

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        memoized = self.attributes.get(MEMOIZED_MAPS)
        if isinstance(memoized, ArrayAttr):
            return maps_in(memoized)
        declared = self.schema.attribute_names
        given: list[Any] = [name in declared and self.attributes.get(name) for name in _FACTORS]
        return self.nest.maps(*[tuple(factors.values) if factors else () for factors in given])

    def attributes_with_defaults(self) -> Mapping[str, Attribute]:
        if not self.is_well_formed:
            return self.attributes
        return {MEMOIZED_MAPS: maps_attribute(self.indexing_maps), **self.attributes}


class FixedContraction(FixedOp, Contraction):
    pass


class Convolution(FixedOp):
    """A pooling is one too, whose second input only gives the size of the window."""

    @classmethod
    def attribute_for(cls, name: str, value: Any) -> Attribute:
        if name in _FACTORS and name in cls.schema.attribute_names and isinstance(value, Sequence):
            return DenseElementsAttr.from_values(value, TensorType([len(value)], I64))
        return super().attribute_for(name, value)

    def verify_own(self) -> None:
        maps = self.indexing_maps
        if len(self.ins) < 2 or len(self.outs) != 1:
            raise self.error("expected op with 2 inputs and 1 output", prefixed=False)
        if len(maps) < 3:
            return
        loops = [loop for result in maps[0].results for loop in _window_loops(result) or [-1]]
        window, output = set(plain_dims(maps[1])), set(plain_dims(maps[-1]))
        if -1 in loops:
            message = "unexpected input index map for convolutions"
        elif not (is_projected_permutation(maps[1]) and is_projected_permutation(maps[-1])):
            message = "expected output/filter indexing maps to be projected permutations"
        elif not window ^ output <= set(loops):
            message = "unexpected loop dimension for convolution op"
        else:
            return
        raise self.error(message, prefixed=False)


def _window_loops(index: AffineExpr) -> list[int]:
    """The loops of `d0` or `d0 * 2 + d1 * 3`; none for an index of another form."""
    if isinstance(index, AffineDim):
        return [index.position]
    if not (isinstance(index, AffineBinary) and index.kind == "+"):
        return []
    terms = [
        term.lhs if isinstance(term, AffineBinary) and term.kind == "*" else term
        for term in (index.lhs, index.rhs)
    ]
    loops = [term.position for term in terms if isinstance(term, AffineDim)]
    return loops if len(loops) == 2 else []


def strided_convolution(rank: int) -> type[Convolution]:
    """The base of those with `strides` and `dilations` for a window of this rank."""
    factors = Constraint(
        f"64-bit signless int elements attribute of shape [{rank}]",
        DenseElementsAttr,
        lambda dense: dense.element_type == I64 and dense.shape == (rank,),
    )

    class StridedConvolution(Convolution):
        strides = OptionalAttr(factors)
        dilations = OptionalAttr(factors)

    return StridedConvolution
