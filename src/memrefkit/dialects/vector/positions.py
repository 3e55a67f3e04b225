"""The affine expressions with which ops say where their lanes come from."""

from __future__ import annotations

from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.lanes import lane_counts
from memrefkit.layout.affine import AffineExpr, constant, dim


def lane_of(type: Type) -> list[AffineExpr]:
    """The indices of a lane of the result, if it has this type."""
    return [dim(position) for position in range(type.rank if isinstance(type, VectorType) else 0)]


def zero_if_equal(first: AffineExpr, second: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
    """Otherwise one of the two is negative."""
    return first - second, second - first


def flat_index(type: VectorType) -> AffineExpr:
    """How many lanes come before one of a result of this type."""
    index = constant(0)
    for position, count in enumerate(lane_counts(type)):
        index = index * count + dim(position)
    return index


def indices_at(flat: AffineExpr, type: VectorType) -> list[AffineExpr]:
    """Those of the lane that has so many before it."""
    indices = []
    for count in lane_counts(type)[:0:-1]:
        indices.append(flat.mod(count))
        flat = flat.floordiv(count)
    return [flat, *reversed(indices)][: type.rank]
