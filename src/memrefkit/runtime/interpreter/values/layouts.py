"""The layouts of new memory.

One that is not strided, such as a tiled one, is held in row-major order. No view can be taken of
it, so as long as each element has an address of its own, a program cannot tell.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC, may_equal
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.faults import Fault, division_by_zero
from memrefkit.runtime.interpreter.values.quota import check_byte_count


def strided_reading(type: MemRefType) -> MemRefType:
    """The type, with an attribute that may be a layout or a memory space taken as a space."""
    return next((reading for reading in type.readings() if reading.is_strided), type)


def allocated_layout(type: MemRefType, sizes: Sequence[int], symbols: Sequence[int]) -> Layout:
    """With a number for each symbol of the type's map."""
    if not type.is_strided:
        _check_one_to_one(type.affine_map, tuple(sizes), tuple(symbols))
    if type.has_identity_layout or not type.is_strided:
        return Layout.row_major(sizes)
    (address,), origin = type.affine_map.results, [0] * type.rank
    offset = address.evaluate(origin, symbols)
    units = [[int(dim == unit) for dim in range(type.rank)] for unit in range(type.rank)]
    strides = [address.evaluate(unit, symbols) - offset for unit in units]
    return Layout(tuple(sizes), tuple(strides), offset)


def layout_for(type: MemRefType, sizes: Sequence[int]) -> Layout:
    """The type's layout, with numbers for each `?` that keep the elements apart."""
    type = strided_reading(type)
    if not type.is_strided and not type.affine_map.num_symbols:
        return allocated_layout(type, sizes, ())
    if type.has_identity_layout or not type.is_strided:
        return Layout.row_major(sizes)
    return spaced_layout(type, sizes)


def spaced_layout(type: MemRefType, sizes: Sequence[int], gap: int = 0) -> Layout:
    """For a strided type. A `?` leaves a `gap` after each row, and three before the first."""
    strides: list[Any] = [0 if stride is DYNAMIC else stride for stride in type.strides]
    for dim in reversed(range(type.rank)):
        if type.strides[dim] is DYNAMIC:
            strides[dim] = Layout(tuple(sizes), tuple(strides)).span + gap
    layout = Layout(tuple(sizes), tuple(strides))
    start = 3 * gap - layout.bounds[0]
    return layout._replace(offset=start if type.offset is DYNAMIC else type.offset)


@lru_cache(maxsize=256)
def _check_one_to_one(layout: AffineMap, sizes: tuple[int, ...], symbols: tuple[int, ...]) -> None:
    check_byte_count(sizes, 16 * (len(layout.results) + 1))
    if layout.is_permutation or 0 in sizes:
        return
    try:
        with np.errstate(divide="raise"):
            results = layout.evaluate(np.indices(sizes, sparse=True), symbols)  # type: ignore[arg-type]
    except (FloatingPointError, ZeroDivisionError):
        raise division_by_zero() from None
    places = np.array([np.broadcast_to(one, sizes).ravel() for one in (0, *results)])
    places = places[:, np.lexsort(places)]
    if (places[:, 1:] == places[:, :-1]).all(axis=0).any():
        message = f"cannot be run: the layout {layout} gives two elements one address"
        raise Fault("limit", message)


def layout_conflict(layout: Layout, type: MemRefType) -> str | None:
    """What the type says that is not true of the layout. A stride that no address needs is free."""
    if layout.rank != type.rank:
        return f"the rank is {layout.rank}, not {type.rank}"
    for dim, (size, stated) in enumerate(zip(layout.sizes, type.shape, strict=True)):
        if not may_equal(size, stated):
            return f"the size of dim {dim} is {size}, not {stated}"
    type = strided_reading(type)
    wanted = Layout.row_major(layout.sizes) if type.has_identity_layout else type.strided
    if wanted is None or 0 in layout.sizes:
        return None
    for dim, (stride, stated) in enumerate(zip(layout.strides, wanted.strides, strict=True)):
        if layout.sizes[dim] > 1 and not may_equal(stride, stated):
            return f"the stride of dim {dim} is {stride}, not {stated}"
    if not may_equal(layout.offset, wanted.offset):
        return f"the offset is {layout.offset}, not {wanted.offset}"
    return None
