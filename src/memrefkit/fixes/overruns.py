"""Slices that leave their source once constants count as their numbers, which MLIR does not see."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.dialects.shaped.slices import Slices
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.interfaces.values import RankedType, ViewLike
from memrefkit.layout.dynamic import DYNAMIC, Size


class Overrun(NamedTuple):
    """A dim along which a slice leaves its source. `last` is the index at which it does."""

    dim: int
    last: int
    extent: Size
    offset: int
    size: Size
    step: Size


def known_number(entry: Quantity) -> Size:
    """A literal, or the number of a constant; `?` for anything else."""
    if isinstance(entry, int):
        return entry
    op = entry.op if isinstance(entry, Value) else None
    constant = op.constant if isinstance(op, ConstantLike) and op.is_well_formed else None
    return constant.value if isinstance(constant, IntegerAttr) else DYNAMIC


def known_slices(window: Slice) -> Slices:
    lists = window.offsets, window.sizes, window.steps
    return Slices(*[tuple(map(known_number, one)) for one in lists])


def first_overrun(source: RankedType, slices: Slices) -> Overrun | None:
    for dim, (extent, offset, size, step) in enumerate(zip(source.shape, *slices, strict=False)):
        if not isinstance(offset, int):
            continue
        for index in offset, offset + (size - 1) * step if size else offset:
            if isinstance(index, int) and (
                index < 0 or (isinstance(extent, int) and index >= extent)
            ):
                return Overrun(dim, index, extent, offset, size, step)
    return None


def overrun_of(op: ViewLike) -> Overrun | None:
    """A slice with no elements has none, and nor has any other view."""
    window, source = op.transform(), op.source_type
    if not (isinstance(window, Slice) and isinstance(source, RankedType)):
        return None
    slices = known_slices(window)
    is_empty = any(isinstance(size, int) and size <= 0 for size in slices.sizes)
    return None if is_empty else first_overrun(source, slices)
