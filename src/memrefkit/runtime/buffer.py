"""A memref with data behind it. Every view shares its parent's memory and stays inside it."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.memref_type import MemRefType, StridedLayout
from memrefkit.ir.builtin.sizes import as_groups
from memrefkit.ir.builtin.types import I8
from memrefkit.ir.element import Attribute, Type
from memrefkit.layout import packing, strided
from memrefkit.layout.indexing import select
from memrefkit.layout.strided import Groups, Layout
from memrefkit.runtime import descriptors, dlpack
from memrefkit.runtime.descriptors import Described, UnrankedDescriptor
from memrefkit.runtime.dtypes import Array, DType, as_element_type, dtype_of, element_type_of
from memrefkit.runtime.errors import (
    InvalidArgumentError,
    NotContiguousError,
    checking_arguments,
    integers,
)
from memrefkit.runtime.memory import address_of, allocate, array_in, memory_at, memory_of

Ints = Sequence[int]


class Buffer:
    """Elements at `layout` within `memory`, the flat bytes from the base pointer on.

    Two buffers are equal when they are the same view of the same memory.
    """

    __slots__ = ("_allocated", "_layout", "_memory", "_origin", "_type")
    __iter__ = None  # or Python would iterate by `__getitem__`

    def __init__(
        self,
        memory: Array,
        layout: Layout,
        element_type: Type | str,
        memory_space: Attribute | int | None = None,
        origin: Ints | None = None,
        *,
        show_layout: bool = False,
        allocated: int | None = None,
    ) -> None:
        """The type has no layout if it needs none, unless `show_layout` asks for one."""
        if not (isinstance(memory, np.ndarray) and memory.dtype == np.uint8 and memory.ndim == 1):
            raise InvalidArgumentError("expected a flat array of uint8 as the memory")
        element = as_element_type(element_type)
        is_plain = not show_layout and layout == Layout.row_major(layout.sizes)
        with checking_arguments():
            attribute = None if is_plain else StridedLayout(layout.strides, layout.offset)
            self._type = MemRefType(layout.sizes, element, attribute, memory_space)
        self._memory = memory
        self._layout = layout
        self._origin = None if origin is None else integers(origin, "coordinates", layout.rank)
        self._allocated = allocated
        start, end = self.byte_range
        if start < end and (start < 0 or end > memory.size):
            raise InvalidArgumentError(
                f"{self._type} covers the bytes {start} to {end} of a memory of {memory.size}"
            )

    @classmethod
    def allocate(
        cls,
        shape: Ints,
        element_type: Type | str,
        memory_space: Attribute | int | None = None,
        origin: Ints | None = None,
    ) -> Buffer:
        """A new row-major buffer of zeros."""
        layout = Layout.row_major(_sizes(shape))
        memory = allocate(layout.num_elements * dtype_of(element_type).itemsize)
        return cls(memory, layout, element_type, memory_space, origin)

    @classmethod
    def from_numpy(
        cls,
        array: Array,
        origin: Ints | None = None,
        *,
        element_type: Type | str | None = None,
        memory_space: Attribute | int | None = None,
    ) -> Buffer:
        """Share an array's memory. `element_type` picks among types of one dtype, like `index`."""
        if not isinstance(array, np.ndarray):
            raise InvalidArgumentError(f"expected a NumPy array, but got {type(array).__name__}")
        if element_type is None:
            element_type = element_type_of(array.dtype)
        elif (wanted := dtype_of(element_type)) != array.dtype:
            raise InvalidArgumentError(f"{element_type} is held as {wanted}, not as {array.dtype}")
        return cls(*memory_of(array), element_type, memory_space, origin)

    @classmethod
    def from_dlpack(cls, producer: Any, origin: Ints | None = None) -> Buffer:
        """Share the memory of any CPU tensor that has `__dlpack__`."""
        if not hasattr(producer, "__dlpack__"):
            raise InvalidArgumentError(f"{type(producer).__name__} does not support DLPack")
        return cls.from_numpy(dlpack.receive(producer), origin)

    @classmethod
    def from_descriptor(cls, descriptor: Any, element_type: Type | str) -> Buffer:
        """Share the memory that a ranked or unranked C descriptor points to. It is never freed."""
        allocated, aligned, layout = descriptors.read(descriptor)
        size = dtype_of(element_type).itemsize
        low, high = layout.bounds if layout.num_elements else (0, 0)
        low = min(low, 0)
        if aligned + low * size < 0 or aligned + high * size >= 2**63:
            raise InvalidArgumentError("the descriptor reaches outside the address space")
        memory = memory_at(aligned + low * size, (high - low) * size, descriptor)
        layout = layout._replace(offset=layout.offset - low)
        return cls(memory, layout, element_type, allocated=allocated)

    @property
    def type(self) -> MemRefType:
        """The memref type, with every size, stride and offset static."""
        return self._type

    @property
    def memory(self) -> Array:
        return self._memory

    @property
    def layout(self) -> Layout:
        return self._layout

    @property
    def origin(self) -> tuple[int, ...] | None:
        """The coordinates of the first element, if it has any."""
        return self._origin

    @property
    def element_type(self) -> Type:
        return self._type.element_type

    @property
    def dtype(self) -> DType:
        return dtype_of(self._type.element_type)

    @property
    def rank(self) -> int:
        return self._layout.rank

    @property
    def shape(self) -> tuple[int, ...]:
        return self._layout.sizes

    @property
    def strides(self) -> tuple[int, ...]:
        return self._layout.strides

    @property
    def offset(self) -> int:
        return int(self._layout.offset)

    @property
    def dimension_order(self) -> tuple[int, ...]:
        """The dims of a size above 1, from the outermost in memory to the innermost."""
        return tuple(dim for dim in packing.dimension_order(self._layout) if self.shape[dim] > 1)

    @property
    def is_contiguous(self) -> bool:
        return self._layout.is_contiguous

    @property
    def is_writable(self) -> bool:
        return self._memory.flags.writeable

    @property
    def address(self) -> int:
        """The machine address of the first element."""
        return address_of(self._memory) + self.offset * self.dtype.itemsize

    @property
    def byte_range(self) -> tuple[int, int]:
        """The first byte of `memory` that the elements cover, and one past the last."""
        (low, high), size = self._layout.bounds, self.dtype.itemsize
        return low * size, high * size

    def _identity(self) -> tuple[object, ...]:
        return self.address, self._type.with_shape(self.shape), self.strides, self._origin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Buffer) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        origin = "" if self._origin is None else f" at {self._origin}"
        return f"<Buffer {self._type}{origin}>"

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        # A copy has memory of its own, so the foreign allocation is not its to free.
        return None, {**{name: getattr(self, name) for name in self.__slots__}, "_allocated": None}

    # Sharing

    def to_numpy(self) -> Array:
        return array_in(self._memory, self._layout, self.dtype)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        array = self.to_numpy()
        return np.asarray(array, dtype) if copy is None else np.array(array, dtype, copy=copy)

    def __dlpack__(self, **options: Any) -> Any:
        return dlpack.export(self.to_numpy(), **options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._memory.__dlpack_device__()

    def to_descriptor(self) -> ctypes.Structure:
        """MLIR's ranked C descriptor. It keeps the memory alive."""
        aligned = address_of(self._memory)
        if aligned % self.dtype.alignment:
            raise InvalidArgumentError(
                f"the buffer's address is not aligned for {self.element_type}"
            )
        return descriptors.make_ranked(Described(self._allocation(), aligned, self._layout), self)

    def _allocation(self) -> int:
        return address_of(self._memory) if self._allocated is None else self._allocated

    def to_unranked_descriptor(self) -> UnrankedDescriptor:
        return descriptors.make_unranked(self.to_descriptor())

    # Views

    def _view(self, layout: Layout, origin: Ints | None, *, show_layout: bool) -> Buffer:
        return Buffer(
            self._memory,
            layout,
            self.element_type,
            self._type.memory_space,
            origin,
            show_layout=show_layout,
            allocated=self._allocated,
        )

    def _reshaped(self, layout: Layout) -> Buffer:
        return self._view(layout, None, show_layout=not self._type.has_identity_layout)

    def _origin_at(self, offsets: Ints, dims: Iterable[int]) -> list[int] | None:
        return None if self._origin is None else [self._origin[d] + offsets[d] for d in dims]

    def with_origin(self, origin: Ints | None) -> Buffer:
        return self._view(self._layout, origin, show_layout=self._type.layout is not None)

    def _select(self, offsets: Ints, sizes: Ints, steps: Ints) -> Layout:
        for dim, (extent, first, size) in enumerate(zip(self.shape, offsets, sizes, strict=True)):
            last = first + (size - 1) * steps[dim]
            if not (0 <= first < extent and 0 <= last < extent if size else 0 <= first <= extent):
                raise InvalidArgumentError(
                    f"{size} elements from index {first} in steps of {steps[dim]} are out of "
                    f"bounds for dim {dim} of size {extent}"
                )
        return strided.subview(self._layout, offsets, sizes, steps)

    def subview(
        self, offsets: Ints, sizes: Ints, strides: Ints | None = None, drop: Iterable[int] = ()
    ) -> Buffer:
        """`memref.subview`. Offsets count from 0, and the origin moves by them."""
        offsets = integers(offsets, "offsets", self.rank)
        steps = integers([1] * self.rank if strides is None else strides, "strides", self.rank)
        full = self._select(offsets, _sizes(sizes, "sizes", self.rank), steps)
        dropped = integers(drop, "the dims to drop")
        with checking_arguments():
            rules.check_dropped(full.sizes, dropped)
        origin = self._origin_at(offsets, (d for d in range(self.rank) if d not in dropped))
        return self._view(strided.drop_dims(full, dropped), origin, show_layout=True)

    def __getitem__(self, key: object) -> Buffer:
        """NumPy's slicing, as a subview. Integers alone give a buffer of rank 0."""
        with checking_arguments():
            selection: Any = select(self.shape, key)
        return self.subview(*selection)

    def slice(self, starts: Ints, lengths: Ints) -> Buffer:
        """The box at `starts`, which must fill one range of bytes with no gaps."""
        starts = integers(starts, "starts", self.rank)
        lengths = _sizes(lengths, "lengths", self.rank)
        layout = self._select(starts, lengths, [1] * self.rank)
        if not packing.is_dense(layout):
            raise NotContiguousError(
                f"the slice of lengths {list(lengths)} at {list(starts)} of {self._type} is not "
                "contiguous; use subview for a strided view"
            )
        origin = self._origin_at(starts, range(self.rank))
        return self._view(layout, origin, show_layout=self._type.layout is not None)

    def transpose(self, permutation: Ints | None = None) -> Buffer:
        """`memref.transpose`. With no permutation the dims are reversed."""
        order = integers(range(self.rank)[::-1] if permutation is None else permutation, "dims")
        with checking_arguments():
            rules.check_permutation(self.rank, order)
        origin = self._origin_at([0] * self.rank, order)
        return self._view(strided.transpose(self._layout, order), origin, show_layout=True)

    def collapse(self, groups: Groups) -> Buffer:
        """`memref.collapse_shape`. The result has no origin."""
        with checking_arguments():
            groups = as_groups(groups)
            rules.check_reassociation(None, self.shape, groups)
        for dim, actual, required in strided.collapse_conditions(self._layout, groups):
            if actual != required and 0 not in self.shape:
                raise NotContiguousError(
                    f"cannot collapse {groups} of {self._type}: dim {dim} has the stride {actual}, "
                    f"and would need {required}"
                )
        return self._reshaped(strided.collapse(self._layout, groups))

    def expand(self, groups: Groups, shape: Ints) -> Buffer:
        """`memref.expand_shape`. The result has no origin."""
        shape = _sizes(shape)
        with checking_arguments():
            groups = as_groups(groups)
            rules.check_reassociation(self.shape, shape, groups)
        return self._reshaped(strided.expand(self._layout, groups, shape))

    def reshape(self, shape: Ints) -> Buffer:
        """`memref.reshape`, for a contiguous buffer. The result has no origin."""
        layout = Layout.row_major(_sizes(shape), self.offset)
        if layout.num_elements != self._layout.num_elements:
            raise InvalidArgumentError(f"cannot reshape {self._type} to {list(layout.sizes)}")
        self._require_contiguous("reshape")
        return self._reshaped(layout)

    def reinterpret(self, offset: int, sizes: Ints, strides: Ints) -> Buffer:
        """`memref.reinterpret_cast`: the offset counts from the start of `memory`."""
        sizes = _sizes(sizes)
        steps = integers(strides, "strides", len(sizes))
        layout = strided.reinterpret_cast(_sizes([offset], "offsets")[0], sizes, steps)
        return self._view(layout, None, show_layout=True)

    def view(self, byte_shift: int, shape: Ints, element_type: Type | str) -> Buffer:
        """`memref.view`: other elements in this flat buffer of `i8`."""
        if self.rank != 1 or self.element_type != I8:
            raise InvalidArgumentError(f"view needs a 1D buffer of i8, not {self._type}")
        self._require_contiguous("view")
        shift = _sizes([byte_shift], "byte shifts")[0]
        if shift > self.shape[0]:
            raise InvalidArgumentError(f"the byte shift {shift} is past the end of {self._type}")
        start, end = self.byte_range
        memory = self._memory[start + shift : end]
        if address_of(memory) % dtype_of(element_type).alignment and memory.size:
            raise InvalidArgumentError(f"the byte shift {shift} misaligns {element_type}")
        layout, space = strided.view(_sizes(shape)), self._type.memory_space
        return Buffer(memory, layout, element_type, space, allocated=self._allocation())

    def cast(self, target: MemRefType) -> Buffer:
        """`memref.cast`: this same buffer, once its numbers are seen to fit `target`."""
        with checking_arguments():
            conflict = self._type.with_layout(self._layout).cast_conflict(target)
        if conflict:
            raise InvalidArgumentError(f"cannot cast {self._type} to {target}: {conflict}")
        return self

    def _require_contiguous(self, operation: str) -> None:
        if not self.is_contiguous:
            raise NotContiguousError(f"{operation} needs a contiguous buffer, not {self._type}")


def _sizes(values: Ints, what: str = "sizes", count: int | None = None) -> tuple[int, ...]:
    sizes = integers(values, what, count)
    with checking_arguments():
        rules.check_non_negative(what, sizes)
    return sizes
