"""MLIR 22's rules for the types of views, on top of the exact algebra in `layout`.

Its quirks live here: 64-bit wrapping, `?` strides beside a zero size, and its own bounds checks.
Each `check_` function raises `VerifyError` in MLIR's words.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout import rank_reduction, strided
from memrefkit.layout.affine import AffineDim, AffineMap, constant, symbol
from memrefkit.layout.dynamic import (
    DYNAMIC,
    DYNAMIC_SENTINEL,
    Size,
    may_equal,
    stored,
    wrap64,
    wrap_size,
)
from memrefkit.layout.strided import Groups, Layout, Number, StrideCondition
from memrefkit.layout.symbolic import canonical_map

Sizes = Sequence[Size]


def _with_stored_strides(layout: Layout) -> Layout:
    return layout._replace(strides=tuple(map(stored, layout.strides)))


def _wrapped(layout: Layout) -> Layout:
    return Layout(layout.sizes, tuple(map(wrap_size, layout.strides)), wrap_size(layout.offset))


def _default_strides(shape: Sizes) -> tuple[Number, ...]:
    return strided.row_major_strides([size or DYNAMIC for size in shape])


def default_layout(shape: Sizes) -> Layout:
    """The layout of a type that has none written. Strides to the left of a zero size are `?`."""
    strides = tuple([wrap_size(stride) for stride in _default_strides(shape)])
    return strided.layout_of(tuple(shape), strides, 0)


def default_map(shape: Sizes) -> AffineMap:
    """`default_layout` as a map. Unlike a written layout, it numbers its `?` from the right."""
    expr, num_symbols = constant(0), 0
    strides = _default_strides(shape)
    for position in range(len(shape) - 1, -1, -1):
        stride = strides[position]
        expr += AffineDim(position) * (symbol(num_symbols) if stride is DYNAMIC else stride)
        num_symbols += stride is DYNAMIC
    return canonical_map(AffineMap(len(shape), num_symbols, [expr]))


def check_indices(shape: Sequence[Number], indices: Sequence[Number]) -> None:
    for dim, (index, size) in enumerate(zip(indices, shape, strict=True)):
        if index is not DYNAMIC and (index < 0 or (size is not DYNAMIC and index >= size)):
            raise VerifyError(f"index {index} is out of bounds for dim {dim} of size {size}")


def address_in_map(layout: AffineMap, indices: Sequence[Number]) -> Size:
    if len(layout.results) != 1:
        raise VerifyError(f"the layout {layout} does not map to one address")
    if layout.num_symbols or DYNAMIC in indices:
        return DYNAMIC
    try:
        return layout.evaluate(indices)[0]
    except ZeroDivisionError:
        raise VerifyError(f"the layout {layout} divides by zero") from None


def check_slice_lists(rank: int, offsets: Sizes, sizes: Sizes, strides: Sizes) -> None:
    """The lists of a subview have one entry for each dim, and no negative offset or size."""
    if not rank == len(offsets) == len(sizes) == len(strides):
        for name, entries in ("offset", offsets), ("size", sizes), ("stride", strides):
            if len(entries) != rank:
                raise VerifyError(f"expected {rank} {name} values, got {len(entries)}")
    check_non_negative("offsets", offsets)
    check_non_negative("sizes", sizes)


def check_non_negative(name: str, entries: Sequence[Number]) -> None:
    for entry in entries:
        if entry is not DYNAMIC and entry < 0:
            raise VerifyError(f"expected {name} to be non-negative, but got {entry}")


def check_slice_bounds(
    shape: Sequence[Number], offsets: Sequence[Number], sizes: Sizes, strides: Sizes
) -> None:
    """MLIR's bounds check, which has no lower bound and refuses an empty slice at the end."""
    for dim, (extent, offset) in enumerate(zip(shape, offsets)):
        if extent is DYNAMIC or offset is DYNAMIC:
            continue
        if offset >= extent:
            raise VerifyError(f"offset {dim} is out-of-bounds: {offset} >= {extent}")
        size, stride = sizes[dim], strides[dim]
        if not (isinstance(size, int) and isinstance(stride, int)):
            continue
        if (last := wrap64(offset + (size - 1) * stride)) >= extent:
            raise VerifyError(f"slice along dimension {dim} runs out-of-bounds: {last} >= {extent}")


def is_everyday_slice(source: Layout, offsets: Number, sizes: Number, steps: Number) -> bool:
    """One quick pass that most subviews survive: no check can fail, and nothing can wrap."""
    shape, strides, base = source
    try:
        if not len(shape) == len(offsets) == len(sizes) == len(steps):
            return False
        for dim, extent in enumerate(shape):
            offset, size, step, stride = offsets[dim], sizes[dim], steps[dim], strides[dim]
            start: Number
            if type(offset) is int and 0 <= offset < 2**20:
                start = offset
            elif offset is DYNAMIC:
                start = 0
            else:
                return False
            if not (
                ((type(size) is int and 0 <= size < 2**40) or size is DYNAMIC)
                and ((type(step) is int and 0 <= step < 2**20) or step is DYNAMIC)
                and (stride is DYNAMIC or -(2**32) < stride < 2**32)
            ):
                return False
            if size and size is not DYNAMIC and step is not DYNAMIC:
                start += (size - 1) * step
            if extent is not DYNAMIC and start >= extent:
                return False
    except (TypeError, LookupError):
        return False
    return base is DYNAMIC or -(2**60) < base < 2**60


def subview_layout(source: Layout, offsets: Sizes, sizes: Sizes, strides: Sizes) -> Layout:
    """The layout of a subview before any rank reduction."""
    source = Layout(source.sizes, source.strides, stored(source.offset))
    return _wrapped(strided.subview(source, offsets, sizes, strides))


def check_dropped(sizes: Sizes, dropped: Sequence[Number]) -> None:
    for dim in dropped:
        if dim is DYNAMIC or not 0 <= dim < len(sizes):
            raise VerifyError(f"cannot drop dim {dim} of a subview of rank {len(sizes)}")
        if sizes[dim] != 1:
            raise VerifyError(f"cannot drop dim {dim}, whose size is {sizes[dim]} and not 1")
    if len(set(dropped)) != len(dropped):
        raise VerifyError(f"the dims to drop, {list(dropped)}, repeat a dim")


def reduced_layout(full: Layout, dropped: Sequence[Number]) -> Layout:
    """A subview's layout without the given unit dims, if MLIR accepts that."""
    check_dropped(full.sizes, dropped)
    reduced = strided.drop_dims(full, dropped)
    drops_all_units = 1 not in reduced.sizes
    if not drops_all_units and rank_reduction.mlir_dropped_dims(full, reduced) is None:
        raise VerifyError(
            f"dropping the dims {list(dropped)} is sound, but MLIR 22 refuses it: it mistakes them "
            "for other unit dims with equal strides; drop all unit dims, or none"
        )
    return reduced


def collapsed_size(sizes: Sizes) -> Size:
    """One `?` makes the group `?`, even beside a zero size."""
    return DYNAMIC if DYNAMIC in sizes else wrap_size(strided.product(sizes))


def check_reassociation(collapsed: Sizes | None, expanded: Sizes, groups: Groups) -> None:
    """The groups split `expanded` into runs, whose sizes give `collapsed` if that is known."""
    if collapsed is not None and len(collapsed) != len(groups):
        raise VerifyError(
            f"invalid number of reassociation groups: found {len(groups)}, "
            f"expected {len(collapsed)}"
        )
    next_dim = 0
    for position, group in enumerate(groups):
        for dim in group:
            if dim != next_dim:
                raise VerifyError("reassociation indices must be contiguous")
            if dim >= len(expanded):
                raise VerifyError(f"reassociation index {dim} is out of bounds")
            next_dim += 1
        if collapsed is not None:
            _check_group_size(position, collapsed[position], [expanded[dim] for dim in group])
    if not groups:
        if any(size != 1 for size in expanded):
            raise VerifyError("rank 0 memrefs can only be extended/collapsed with/from ones")
    elif next_dim != len(expanded):
        raise VerifyError(
            f"expanded rank ({len(expanded)}) inconsistent with number of "
            f"reassociation indices ({next_dim})"
        )
    for position, group in enumerate(groups):
        if not group:
            raise VerifyError(f"reassociation group {position} is empty")


def _check_group_size(position: int, size: Size, sizes: Sizes) -> None:
    if (size is DYNAMIC) != (DYNAMIC in sizes):
        raise VerifyError(
            f"collapsed dim ({position}) must be dynamic if and only if "
            "reassociation group is dynamic"
        )
    if size != (product := collapsed_size(sizes)):
        shown = DYNAMIC_SENTINEL if product is DYNAMIC else product
        raise VerifyError(
            f"collapsed dim size ({size}) must equal reassociation group size ({shown})"
        )


def collapse_gap(source: Layout, groups: Groups) -> StrideCondition | None:
    """The first stride that is known to keep a group from being collapsed."""
    for dim, actual, required in strided.collapse_conditions(source, groups):
        if not may_equal(actual, required if required is DYNAMIC else wrap64(required)):
            return StrideCondition(dim, actual, wrap64(required))
    return None


def collapsed_layout(source: Layout, groups: Groups) -> Layout:
    sizes = [collapsed_size([source.sizes[dim] for dim in group]) for group in groups]
    return strided.collapse(source, groups)._replace(sizes=tuple(sizes))


def expanded_layout(source: Layout, groups: Groups, shape: Sizes) -> Layout:
    return _wrapped(strided.expand(_with_stored_strides(source), groups, shape))


def check_permutation(rank: int, permutation: Sequence[int]) -> None:
    if set(permutation) != set(range(len(permutation))):
        raise VerifyError("expected a permutation map")
    if len(permutation) != rank:
        raise VerifyError("expected a permutation map of same rank as the input")


class Conflict(NamedTuple):
    """A field on which two types contradict each other.

    `field` is "element type", "memory space", "rank", "size", "stride", "offset" or "layout".
    """

    field: str
    source: Any
    target: Any
    dim: int | None = None

    def __str__(self) -> str:
        field = self.field if self.dim is None else f"{self.field} of dim {self.dim}"
        source, target = ("none" if side is None else side for side in (self.source, self.target))
        return f"the {field} is {source} in the source and {target} in the target"


def first_conflict(field: str, source: Sizes, target: Sizes) -> Conflict | None:
    """The first dim at which two lists hold different static numbers."""
    for dim, (ours, theirs) in enumerate(zip(source, target, strict=True)):
        if not may_equal(ours, theirs):
            return Conflict(field, ours, theirs, dim)
    return None
