"""MLIR's C descriptors of a memref, as ctypes structures."""

from __future__ import annotations

import ctypes
from functools import lru_cache
from typing import Any, NamedTuple

from memrefkit import limits
from memrefkit.layout.strided import Layout
from memrefkit.runtime.errors import InvalidArgumentError, integers

_HEAD = [("allocated", ctypes.c_void_p), ("aligned", ctypes.c_void_p), ("offset", ctypes.c_int64)]


class UnrankedDescriptor(ctypes.Structure):
    """`UnrankedMemRefType` in MLIR's `CRunnerUtils.h`: a rank and a ranked descriptor's address."""

    _fields_ = (("rank", ctypes.c_int64), ("descriptor", ctypes.c_void_p))


@lru_cache(limits.RANK + 1)
def descriptor_type(rank: int) -> type[ctypes.Structure]:
    """`StridedMemRefType<T, rank>`: allocated, aligned, offset, sizes and strides."""
    (rank,) = integers([rank], "the rank")
    if not 0 <= rank <= limits.RANK:
        raise InvalidArgumentError(f"a descriptor cannot have the rank {rank}")
    fields = [*_HEAD, ("sizes", ctypes.c_int64 * rank), ("strides", ctypes.c_int64 * rank)]
    return type(f"Descriptor{rank}D", (ctypes.Structure,), {"_fields_": fields})


class Described(NamedTuple):
    """What a descriptor says."""

    allocated: int
    aligned: int
    layout: Layout


def make_ranked(described: Described, owner: object) -> ctypes.Structure:
    """A descriptor that keeps `owner` alive."""
    allocated, aligned, (sizes, strides, offset) = described
    descriptor = descriptor_type(len(sizes))(allocated, aligned, offset, sizes, strides)
    descriptor.owner = owner
    return descriptor


def make_unranked(ranked: ctypes.Structure) -> UnrankedDescriptor:
    descriptor = UnrankedDescriptor(len(ranked.sizes), ctypes.addressof(ranked))
    descriptor.owner = ranked
    return descriptor


def read(descriptor: Any) -> Described:
    """Read a descriptor of either kind, or a pointer to one. Others' ctypes classes will do."""
    if isinstance(descriptor, ctypes._Pointer) and descriptor:
        descriptor = descriptor.contents
    if hasattr(descriptor, "rank") and hasattr(descriptor, "descriptor"):
        rank, address = descriptor.rank, ctypes.cast(descriptor.descriptor, ctypes.c_void_p).value
    elif isinstance(descriptor, ctypes.Structure) and hasattr(descriptor, "aligned"):
        rank = (ctypes.sizeof(descriptor) - ctypes.sizeof(descriptor_type(0))) // 16
        address = ctypes.addressof(descriptor)
    else:
        raise InvalidArgumentError(f"expected a memref descriptor, but got {descriptor!r}")
    if not address:
        raise InvalidArgumentError("the unranked descriptor holds a null pointer")
    ranked = descriptor_type(rank).from_address(address)
    layout = Layout(tuple(ranked.sizes), tuple(ranked.strides), ranked.offset)
    if any(size < 0 for size in layout.sizes):
        raise InvalidArgumentError(f"the descriptor has the negative sizes {list(layout.sizes)}")
    if not ranked.aligned and layout.num_elements:
        raise InvalidArgumentError("the descriptor has elements, but its aligned pointer is null")
    return Described(ranked.allocated or 0, ranked.aligned or 0, layout)
