"""Slices that leave their source once constants count as their numbers, which MLIR does not see."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.dialects.memref import Slices, SubViewOp
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.layout.dynamic import DYNAMIC, Size


class Overrun(NamedTuple):
    """A dim along which a slice leaves its source. `last` is the index at which it does."""

    dim: int
    last: int
    extent: Size
    offset: int
    size: Size
    step: Size


def known_number(entry: Value | int) -> Size:
    """A literal, or the number of an `arith.constant`; `?` for any other value."""
    if not isinstance(entry, Value):
        return entry
    op = None if isinstance(entry, UnresolvedValue) else entry.op
    constant = op.attributes.get("value") if op and op.name == "arith.constant" else None
    return constant.value if isinstance(constant, IntegerAttr) else DYNAMIC


def known_slices(op: SubViewOp) -> Slices:
    return Slices(*[tuple(map(known_number, one)) for one in (op.offsets, op.sizes, op.strides)])


def first_overrun(source: MemRefType, slices: Slices) -> Overrun | None:
    for dim, (extent, offset, size, step) in enumerate(zip(source.shape, *slices, strict=False)):
        if not isinstance(offset, int):
            continue
        for index in offset, offset + (size - 1) * step if size else offset:
            if isinstance(index, int) and (
                index < 0 or (isinstance(extent, int) and index >= extent)
            ):
                return Overrun(dim, index, extent, offset, size, step)
    return None


def overrun_of(op: SubViewOp) -> Overrun | None:
    """A slice with no elements has none."""
    slices = known_slices(op)
    is_empty = any(isinstance(size, int) and size <= 0 for size in slices.sizes)
    return None if is_empty else first_overrun(op.source_type, slices)
