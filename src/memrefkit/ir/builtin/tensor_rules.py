"""The shapes of a tensor's slices and reshapes. Where there is none, `VerifyError` says why."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex

from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.sizes import as_groups, as_sizes
from memrefkit.ir.builtin.view_rules import Conflict, Sizes
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout import rank_reduction
from memrefkit.layout.dynamic import wrap_size
from memrefkit.layout.strided import Groups, Layout, drop_dims


def shape_conflict(source: Sizes | None, target: Sizes | None) -> Conflict | None:
    """None stands for the shape of an unranked type."""
    if source is None or target is None:
        return None
    if len(source) != len(target):
        return Conflict("rank", len(source), len(target))
    return rules.first_conflict("size", source, target)


def sliced(
    shape: Sizes, offsets: Sizes, sizes: Sizes, strides: Sizes | None, drop: Iterable[int] = ()
) -> Sizes:
    offsets, sizes = as_sizes(offsets, "offsets"), as_sizes(sizes, "sizes")
    strides = (1,) * len(shape) if strides is None else as_sizes(strides, "strides")
    rules.check_slice_lists(len(shape), offsets, sizes, strides)
    rules.check_slice_bounds(shape, offsets, sizes, strides)
    rules.check_dropped(sizes, dropped := as_sizes(drop, "the dims to drop"))
    return [size for dim, size in enumerate(sizes) if dim not in dropped]


def reduced_shapes(sizes: Sizes, rank: SupportsIndex | None = None) -> Iterator[Sizes]:
    """Each shape that dropping unit dims leaves, highest rank first."""
    full = Layout(tuple(sizes), (0,) * len(sizes))
    wanted: Any = None if rank is None else as_sizes([rank], "the rank")[0]
    choices = rank_reduction.rank_reductions(full, wanted if isinstance(wanted, int) else None)
    return (drop_dims(full, dropped).sizes for dropped in choices)


def dropped_dims(sizes: Sizes, reduced: Sizes) -> tuple[int, ...] | None:
    """Of unit dims side by side, MLIR drops the last of a tensor, and the first of a memref."""
    mirrored = rank_reduction.dropped_by_shape(sizes[::-1], reduced[::-1])
    return mirrored and tuple([len(sizes) - 1 - dim for dim in reversed(mirrored)])


def collapsed(shape: Sizes, groups: Groups) -> Sizes:
    groups = as_groups(groups)
    _check_groups(None, shape, groups)
    return [rules.collapsed_size([shape[dim] for dim in group]) for group in groups]


def expanded(shape: Sizes, groups: Groups, sizes: Sizes) -> Sizes:
    _check_groups(shape, sizes := as_sizes(sizes, "sizes"), as_groups(groups))
    return sizes


def _check_groups(collapsed: Sizes | None, expanded: Sizes, groups: Groups) -> None:
    if not groups and any(size != 1 for size in expanded):
        raise VerifyError("a tensor of rank 0 pairs only with sizes of 1")
    rules.check_reassociation(collapsed, expanded, groups)


def padded(shape: Sizes, low: Sizes, high: Sizes) -> Sizes:
    low, high = as_sizes(low, "the low padding"), as_sizes(high, "the high padding")
    if not len(shape) == len(low) == len(high):
        raise VerifyError(f"expected a low and a high padding for each of {len(shape)} dims")
    return [wrap_size(sum(parts)) for parts in zip(shape, low, high, strict=True)]
