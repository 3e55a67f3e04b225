"""Ops that make, move and combine the lanes of vectors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.ir.interfaces.quantities import AffineResult, Quantity, VectorScale
from memrefkit.layout.affine import AffineExpr, AffineMap, constant, symbol


def lane_counts(type: VectorType) -> list[AffineExpr]:
    """For each dim. The first symbol is `vscale`."""
    return [
        symbol(0) * size if dim in type.scalable else constant(size)
        for dim, size in enumerate(type.shape)
    ]


def extents_of(type: VectorType) -> Sequence[Quantity]:
    """How many lanes it has along each dim."""
    if not type.scalable:
        return type.shape
    counts = AffineMap(0, 1, lane_counts(type))
    return [
        AffineResult(counts, dim, [VectorScale()]) if dim in type.scalable else size
        for dim, size in enumerate(type.shape)
    ]


class LaneSource(NamedTuple):
    """A scalar `value`, or one `lane` of a vector. It applies `where` none of these is negative."""

    value: Value
    lane: Sequence[AffineExpr] = ()
    where: Sequence[AffineExpr] = ()


class Rearrangement(Operation):
    """An op that only copies lanes of its operands, or scalars, into its results."""

    is_pure = True

    @property
    def lane_symbols(self) -> Sequence[Value]:
        """The symbols of its sources from the second on. The first is `vscale`."""
        return ()

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        """Where a lane of a result comes from. The lane's indices are the dims.

        The first source that applies counts. With none, or past its end, the lane is poison.
        """
        raise NotImplementedError


class PrefixMask(Operation):
    """An op whose result is true in the lanes that are below its `mask_bounds` in each dim."""

    is_pure = True

    def mask_bounds(self) -> Sequence[Quantity]:
        """A vector of rank 0 has one too."""
        raise NotImplementedError


class LaneNumbers(Operation):
    """An op whose result holds 0, 1, 2 and so on."""

    is_pure = True


class Factor(NamedTuple):
    """A vector or a scalar, and the loop that runs along each of its dims."""

    value: Value
    loops: Sequence[int]


class Contraction(Operation):
    """An op that multiplies its `factors` at each point of some loops, and combines the products.

    Those at one point of the `result_loops` go into one lane, after that of the `accumulator`.
    A `mask` has a dim for each loop, and leaves out the points at which it is off.
    """

    is_pure = True

    def factors(self) -> Sequence[Factor]:
        raise NotImplementedError

    def result_loops(self) -> Sequence[int]:
        raise NotImplementedError

    @property
    def combiner(self) -> Operator:
        raise NotImplementedError

    @property
    def accumulator(self) -> Value | None:
        raise NotImplementedError

    @property
    def enclosing_mask(self) -> Value | None:
        return None
