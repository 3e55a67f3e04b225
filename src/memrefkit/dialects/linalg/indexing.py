"""Checking indexing maps against each other and against the shapes of their operands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from memrefkit.dialects.linalg.causes import RankConflict, SizeConflict
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.element import Type
from memrefkit.layout.affine import AffineDim, AffineExpr, AffineMap, dim, dims_by_input
from memrefkit.layout.dynamic import DYNAMIC_SENTINEL, Size

Shape = tuple[Size, ...]


class Fault(NamedTuple):
    message: str
    cause: Any = None


def shape_of(type: Type) -> Shape:
    """What a structured op indexes of an operand. It takes a vector as one element."""
    return type.shape if isinstance(type, (MemRefType, TensorType)) else ()


def element_of(type: Type) -> Type:
    return type.element_type if isinstance(type, (MemRefType, TensorType)) else type


def stored_sizes(shape: Shape) -> list[int]:
    """As MLIR's messages show them."""
    return [size if isinstance(size, int) else DYNAMIC_SENTINEL for size in shape]


@lru_cache(maxsize=1024)
def projection(loops: int, kept: tuple[int, ...]) -> AffineMap:
    return AffineMap(loops, 0, map(dim, kept))


def identity(loops: int) -> AffineMap:
    return projection(loops, tuple(range(loops)))


def plain_dims(map: AffineMap) -> list[int]:
    return [result.position for result in map.results if isinstance(result, AffineDim)]


def is_projected_permutation(map: AffineMap) -> bool:
    return not map.num_symbols and map.projection is not None


def mentions(expr: AffineExpr, position: int) -> bool:
    return any(isinstance(node, AffineDim) and node.position == position for node in expr.walk())


@lru_cache(maxsize=4096)
def first_fault(maps: tuple[AffineMap, ...], loops: int, shapes: tuple[Shape, ...]) -> Fault | None:
    if len(maps) != len(shapes):
        return Fault(
            f"expected the number of indexing_map ({len(maps)}) to be equal to the number of "
            f"input/output operands ({len(shapes)})"
        )
    for position, (map, shape) in enumerate(zip(maps, shapes)):
        if map.num_symbols:
            return Fault(f"unexpected symbols in indexing_map #{position}")
        if len(map.results) != len(shape):
            return Fault(
                f"expected operand #{position} rank ({len(shape)}) to match the result rank of "
                f"indexing_map ({len(map.results)})",
                RankConflict(position),
            )
    tied = dims_by_input(maps)
    if not all(tied):
        joined = AffineMap(len(tied), 0, [result for map in maps for result in map.results])
        return Fault(f"invalid indexing maps are non-invertible: ({joined})")
    sizes = [shapes[places[0][0]][places[0][1]] for places in tied]
    # MLIR compares no sizes at all if the first size of any loop is dynamic.
    last = [size - 1 for size in sizes if isinstance(size, int)]
    if len(last) == len(sizes) and (fault := _first_wrong_size(maps, shapes, last)):
        return fault
    for position, map in enumerate(maps):
        if map.num_dims != loops:
            return Fault(
                f"expected indexing_map #{position} to have {loops} dim(s) to match the number "
                "of loops"
            )
    return None


def _first_wrong_size(
    maps: Sequence[AffineMap], shapes: Sequence[Shape], last: Sequence[int]
) -> Fault | None:
    for position, (map, shape) in enumerate(zip(maps, shapes)):
        for axis, (result, size) in enumerate(zip(map.results, shape)):
            if isinstance(result, AffineDim) and size == last[result.position] + 1:
                continue
            ends = corner_indices(result, last)
            if not isinstance(size, int) or size == 0 or not ends:
                continue
            cause = SizeConflict(position, axis)
            if min(ends) < 0:
                return Fault(f"unexpected result less than 0 at expression #{axis} in {map}", cause)
            needed, is_exact = max(ends) + 1, isinstance(result, AffineDim)
            if needed > size or (is_exact and needed != size):
                least = "" if is_exact else "greater than or equal to "
                return Fault(
                    f"inferred input/output operand #{position} has shape's dimension #{axis} to "
                    f"be {least}{needed}, but found {size}",
                    cause,
                )
    return None


def corner_indices(result: AffineExpr, last: Sequence[int]) -> tuple[int, ...]:
    """The index at the first and at the last point of the loops, which is all that MLIR tries."""
    try:
        return result.evaluate([0] * len(last)), result.evaluate(last)
    except ZeroDivisionError:
        return ()
