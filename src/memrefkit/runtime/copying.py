"""Copying between any two layouts."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Iterator, Sequence
from math import gcd, prod
from typing import cast

import numpy as np
from numpy.lib.stride_tricks import as_strided

from memrefkit.layout import packing
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.dtypes import Array, raw_dtype
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.memory import array_in

_CACHE_LINE = 64
_CACHE_WAYS = 8
_PAGE = 4096
_TILE_EDGE = 256  # elements; a square tile of 8-byte elements fits a level 2 cache
_TILE = _TILE_EDGE**2
_WORTH_A_THREAD = 2**22  # bytes
_SHORT_ROW = 4  # NumPy spends more on starting a row this short than on copying it


def copy(source: Buffer | Array, target: Buffer | Array) -> None:
    """`memref.copy`. If the two overlap, the result is that of reading all of `source` first.

    Where elements of `target` share an address, the last in row-major order wins.
    """
    source, target = _as_buffer(source, target), _as_buffer(target, source)
    _check(source, target)
    if 0 in source.shape:
        return
    raw = raw_dtype(source.dtype.itemsize)
    read, write = (array_in(side.memory, side.layout, raw) for side in (source, target))
    if not write.flags.forc and packing.may_repeat(target.layout):
        _scatter(read, target)
        return
    if np.may_share_memory(read, write):
        if (source.address, source.strides) == (target.address, target.strides):
            return
        read = read.copy("K")
    if write.size < _TILE // 4 or _has_long_unbroken_rows(read, write):
        write[...] = read
    else:
        _copy_large(*_in_target_order(read, write))


def _has_long_unbroken_rows(read: Array, write: Array) -> bool:
    size = write.itemsize
    return read.strides[-1] == write.strides[-1] == size and write.shape[-1] * size > _CACHE_LINE


def _as_buffer(given: Buffer | Array, other: Buffer | Array) -> Buffer:
    """An array takes the other's element type where its dtype allows, as `int64` does `index`."""
    if isinstance(given, Buffer):
        return given
    if not isinstance(given, np.ndarray):
        raise InvalidArgumentError(f"expected a Buffer or an array, but got {type(given).__name__}")
    is_alike = isinstance(other, Buffer) and other.dtype == given.dtype
    return Buffer.from_numpy(
        given, element_type=cast("Buffer", other).element_type if is_alike else None
    )


def _check(source: Buffer, target: Buffer) -> None:
    if source.element_type != target.element_type:
        reason = "the element types differ"
    elif source.shape != target.shape:
        reason = "the shapes differ"
    elif not target.is_writable and 0 not in target.shape:
        reason = "the target is read-only"
    else:
        return
    raise InvalidArgumentError(f"cannot copy {source.type} to {target.type}: {reason}")


def _scatter(read: Array, target: Buffer) -> None:
    """Write to a layout that repeats addresses, where NumPy's order of writes is not defined."""
    # Along a zero stride only the last element counts.
    last = tuple(slice(None) if stride else slice(-1, None) for stride in target.strides)
    target, read = target[last], read[last]
    if not packing.may_repeat(target.layout):
        target.to_numpy().view(read.dtype)[...] = read.copy()
        return
    addresses = target.layout.address(np.indices(target.shape, sparse=True)).ravel()
    addresses, from_end = np.unique(addresses[::-1], return_index=True)
    target.memory[: target.byte_range[1]].view(read.dtype)[addresses] = read.ravel()[::-1][from_end]


def _outermost_first(array: Array) -> list[int]:
    """A dim that is broadcast costs no reads, so it counts as outermost."""
    return sorted(range(array.ndim), key=lambda dim: -abs(array.strides[dim] or array.nbytes << 32))


def _in_target_order(read: Array, write: Array) -> tuple[Array, Array]:
    """The same copy with the fewest dims, in the order of the target's memory."""
    read, write = read.squeeze(), write.squeeze()
    order = _outermost_first(write)
    read, write = read.transpose(order), write.transpose(order)
    shape = [write.shape[0]]
    for dim, size in enumerate(write.shape[1:], 1):
        if all(side.strides[dim - 1] == side.strides[dim] * size for side in (read, write)):
            shape[-1] *= size
        else:
            shape.append(size)
    read, write = read.reshape(shape), write.reshape(shape)
    row = shape[-1] * write.itemsize
    if row <= _CACHE_LINE and read.strides[-1] == write.strides[-1] == write.itemsize:
        # A short unbroken row, such as a pixel, moves as one element.
        return read.view(raw_dtype(row))[..., 0], write.view(raw_dtype(row))[..., 0]
    return read, write


def _copy_large(read: Array, write: Array) -> None:
    order = _outermost_first(read)
    has_short_rows = write.ndim > 1 and write.shape[-1] <= _SHORT_ROW
    if has_short_rows or _outruns_cache(read, order[-1]):
        _copy_tiles(read, write, order, has_short_rows)
    elif write.nbytes >= _WORTH_A_THREAD and (os.cpu_count() or 1) > 1:
        from concurrent.futures import ThreadPoolExecutor  # slow to import

        # One core cannot keep memory busy with strided reads, and NumPy lets go of the GIL.
        half = len(write) // 2
        with ThreadPoolExecutor(1) as pool:
            other_half = pool.submit(_copy_rows, read[half:], write[half:])
            _copy_rows(read[:half], write[:half])
        other_half.result()
    else:
        _copy_rows(read, write)


def _copy_rows(read: Array, write: Array) -> None:
    if _can_narrow(read, write):
        # Reading each element with the gap after it and truncating is vectorized; striding is not.
        # The last element of a row has no gap after it that is ours to read.
        shape = *read.shape[:-1], read.shape[-1] - 1, read.strides[-1] // read.itemsize
        wide = as_strided(read, shape, (*read.strides, read.itemsize))
        np.copyto(write[..., :-1], wide.view(raw_dtype(read.strides[-1]))[..., 0], "unsafe")
        write[..., -1] = read[..., -1]
    else:
        write[...] = read


def _can_narrow(read: Array, write: Array) -> bool:
    return (
        read.strides[-1] in (2, 4, 8)
        and read.strides[-1] > write.strides[-1] == write.itemsize
        and read.dtype.kind == "u"
        and write.shape[-1] >= _TILE_EDGE
        and sys.byteorder == "little"
    )


def _outruns_cache(read: Array, innermost: int) -> bool:
    """Whether, read in the target's order, a line leaves the level 1 cache before its next use."""
    stride = abs(read.strides[-1])
    if innermost == read.ndim - 1 or stride < _CACHE_LINE // 2:
        return False
    usable_sets = _PAGE // max(gcd(stride, _PAGE), _CACHE_LINE)
    return prod(read.shape[innermost + 1 :]) > usable_sets * _CACHE_WAYS


def _copy_tiles(read: Array, write: Array, order: Sequence[int], has_short_rows: bool) -> None:
    tile = _tile_shape(write.shape, order)
    # Rows that lie a multiple of a large power of two apart evict one another from the cache,
    # so such a tile is first copied, row by row, to where its rows do not.
    stage = _staging_area(tile, order, read) if read.strides[-1] % 256 == 0 else None
    for box in _boxes(write.shape, tile):
        part, place = read[box], write[box]
        if has_short_rows:
            for column in range(place.shape[-1]):
                place[..., column] = part[..., column]
        elif stage is None:
            place[...] = part
        else:
            staged = stage[tuple(map(slice, part.shape))]
            staged[...] = part
            place[...] = staged


def _tile_shape(shape: Sequence[int], source_order: Sequence[int]) -> list[int]:
    """A box that fits the cache, and is long in the innermost dims of both sides."""
    tile = [1] * len(shape)
    target_order = range(len(shape))
    for order in source_order, target_order:
        room = _TILE_EDGE
        for dim in reversed(order):
            tile[dim] = max(tile[dim], min(shape[dim], room))
            room //= tile[dim]
    for dim in reversed(target_order):
        tile[dim] = min(shape[dim], tile[dim] * max(1, _TILE // prod(tile)))
    return tile


def _staging_area(tile: Sequence[int], order: Sequence[int], like: Array) -> Array:
    """An array of the tile's shape, in the source's order, with a cache line between rows."""
    shape = [tile[dim] for dim in order]
    last_dim = order.index(len(order) - 1)
    rows, row = prod(shape[: last_dim + 1]), prod(shape[last_dim + 1 :])
    padded = np.empty((rows, row + -(-_CACHE_LINE // like.itemsize)), like.dtype)
    return padded[:, :row].reshape(shape).transpose(np.argsort(order))


def _boxes(shape: Sequence[int], tile: Sequence[int]) -> Iterator[tuple[slice, ...]]:
    return itertools.product(
        *(
            [slice(start, start + edge) for start in range(0, size, edge)]
            for size, edge in zip(shape, tile, strict=True)
        )
    )
