"""The bytes behind a buffer, as a flat array of `uint8`, and arrays that look into them."""

from __future__ import annotations

import numpy as np

from memrefkit.layout.strided import Layout
from memrefkit.runtime.dtypes import Array, DType
from memrefkit.runtime.errors import InvalidArgumentError

ALIGNMENT = 64


class _Foreign:
    """Shows NumPy a range of addresses, and keeps the owner of that memory alive."""

    def __init__(self, address: int, size: int, is_writable: bool, owner: object) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "shape": (size,),
            "data": (address, not is_writable),
        }


def address_of(array: Array) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


def memory_at(address: int, size: int, owner: object, *, is_writable: bool = True) -> Array:
    if not address:
        return allocate(0)
    return np.asarray(_Foreign(address, size, is_writable, owner))


def allocate(size: int) -> Array:
    """Zeroed bytes, aligned for any element."""
    try:
        block = np.zeros(size + ALIGNMENT, np.uint8)
    except (MemoryError, ValueError):
        raise InvalidArgumentError(f"cannot allocate {size} bytes on this machine") from None
    start = -address_of(block) % ALIGNMENT
    return block[start : start + size]


def memory_of(array: Array) -> tuple[Array, Layout]:
    """The bytes from an array's lowest element to its highest, and its layout within them."""
    size = array.itemsize
    if not array.size and not any(array.strides):  # how NumPy lays out any new empty array
        return allocate(0), Layout.row_major(array.shape)
    for extent, stride in zip(array.shape, array.strides, strict=True):
        if stride % size and extent > 1 and array.size:
            raise InvalidArgumentError(
                f"a memref counts strides in elements, but the byte strides {array.strides} "
                f"are not multiples of {size}; copy the array first"
            )
    layout = Layout(array.shape, tuple(stride // size for stride in array.strides))
    low, high = layout.bounds
    memory = memory_at(
        address_of(array) + low * size,
        (high - low) * size,
        array,
        is_writable=array.flags.writeable,
    )
    return memory, layout._replace(offset=-low)


def array_in(memory: Array, layout: Layout, dtype: DType) -> Array:
    """An array over `memory`. NumPy checks once more that it stays inside."""
    size = dtype.itemsize
    # A stride that no address depends on may be too large to count in bytes.
    strides = [stride * size if abs(stride * size) < 2**63 else 0 for stride in layout.strides]
    offset = 0 if 0 in layout.sizes else layout.offset * size
    try:
        return np.ndarray(layout.sizes, dtype, memory, offset, strides)
    except ValueError as error:
        raise InvalidArgumentError(f"NumPy cannot hold this buffer: {error}") from None
