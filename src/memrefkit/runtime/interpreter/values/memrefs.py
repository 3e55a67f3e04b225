"""The value of a memref: a layout in a window of memory, and the checks of each access."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.layout.packing import may_repeat
from memrefkit.layout.strided import Layout
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.copying import copy
from memrefkit.runtime.dtypes import Array, DType, raw_dtype
from memrefkit.runtime.interpreter.faults import Fault, action_on, check_indices
from memrefkit.runtime.interpreter.values.cells import MOST_DIMS, codec_of
from memrefkit.runtime.interpreter.values.memory import (
    WRITTEN,
    Allocation,
    Closed,
    Kind,
    Window,
    stored_type,
)
from memrefkit.runtime.interpreter.values.quota import check_empty_sizes, check_sizes, zeroed_bytes
from memrefkit.runtime.interpreter.values.races import running_in_parallel

#: To copy fewer takes less than to make a `Buffer`.
_FEW_ELEMENTS = 2**14
_MOST_WORK = 100_000


class MemRef(NamedTuple):
    """The value of a ranked or an unranked memref."""

    window: Window
    layout: Layout

    @property
    def address(self) -> int:
        """The aligned pointer."""
        return self.window.allocation.address + self.window.start

    @property
    def is_in_memory(self) -> bool:
        """It has elements, and all of them lie in its window."""
        low, high = self.layout.bounds
        return bool(0 <= low < high <= self.window.readable)

    def describe(self) -> str:
        sizes, strides, offset = self.layout
        return f"sizes {list(sizes)}, strides {list(strides)} and offset {offset}"

    def unpacked(self) -> tuple[object, Layout]:
        """For code that checks only the indices, the marks and `writable`."""
        window, layout = self
        sizes, strides, low = layout
        high = low
        for dim, stride in enumerate(strides):
            if stride < 0:
                low += (sizes[dim] - 1) * stride
            else:
                high += (sizes[dim] - 1) * stride
        return window if low >= 0 and high < window.readable else Closed, layout

    def checked_dim(self, dim: int) -> int:
        return checked_dim(dim, len(self.layout.sizes))

    def position(self, indices: Sequence[int], is_write: bool = False) -> int:
        """Where an element lies in the window, if it may be accessed."""
        window, (sizes, strides, offset) = self
        position: int = offset
        for dim, index in enumerate(indices):
            if not 0 <= index < sizes[dim]:
                break
            position += index * strides[dim]
        else:
            if 0 <= position < (window.writable if is_write else window.readable):
                return position
        action = action_on(indices, is_write)
        window.allocation.check_alive(action)
        check_indices(indices, "memref", sizes, is_write)
        self._check_range(action, position, position + 1, is_write)
        return position

    def check_all(self, is_write: bool = False) -> None:
        """Check that every element may be accessed."""
        action = "writes" if is_write else "reads"
        self.window.allocation.check_alive(action)
        if 0 not in self.layout.sizes:
            self._check_range(action, *self.layout.bounds, is_write)

    def _check_range(self, action: str, low: int, high: int, is_write: bool) -> None:
        window = self.window
        if low < 0 or high > window.readable:
            raise Fault(
                "out-of-bounds",
                f"{action} a memref of {self.describe()}: position {low if low < 0 else high - 1} "
                f"is out of bounds for the {window.readable} elements of its memory",
                *window.allocation.history,
            )
        if is_write and not window.writable:
            fault = Fault(
                "write-to-constant", f"{action} a read-only memref", *window.allocation.history
            )
            raise window.allocation.refusal or fault

    def check_alignment(self, alignment: int, indices: Sequence[int], is_write: bool) -> None:
        position = self.position(indices, is_write)
        self.window.check_alignment(alignment, position, f"element {list(indices)}")

    def overlaps(self, other: MemRef) -> bool:
        """Whether they are seen to share a byte. One that is not all in its memory shares none."""
        is_inside = self.is_in_memory and other.is_in_memory
        return is_inside and share_bytes(self.buffer(), other.buffer()) is True

    def load(self, indices: Sequence[int]) -> Any:
        window, position = self.window, self.position(indices)
        if (races := running_in_parallel()) and races.read(window, position):
            races.refuse(indices)
        if not window.is_written and window.marks[position] != WRITTEN:
            self.refuse_unwritten(indices)
        value = window.plain_cells[position]
        return value if value == value else window.cells[position]

    def refuse_unwritten(self, indices: Sequence[int]) -> NoReturn:
        message = f"reads element {list(indices)}, which has never been written"
        raise Fault("uninitialized-read", message, *self.window.allocation.history)

    def store(self, indices: Sequence[int], value: Any) -> None:
        window, position = self.window, self.position(indices, True)
        if (races := running_in_parallel()) and races.write(window, position, value):
            races.refuse(indices)
        (window.plain_cells if value == value else window.cells)[position] = value
        window.marks[position] = WRITTEN

    def stamps(self) -> tuple[Array, Array]:
        """Those of the reads and of the writes of its elements, which must all be in bounds."""
        sizes, strides, offset = self.layout
        steps = [8 * stride * (size > 1) for size, stride in zip(sizes, strides, strict=True)]
        window = self.window
        return (
            np.ndarray(sizes, np.int64, window.reads, 8 * offset, steps),
            np.ndarray(sizes, np.int64, window.writes, 8 * offset, steps),
        )

    def array(self, dtype: DType | None = None, *, of_marks: bool = False) -> Array:
        """A view of its elements or their marks, by default as raw bytes. All must be in bounds."""
        window, (sizes, strides, offset) = self
        dtype = raw_dtype(window.size) if dtype is None else dtype
        if 0 in sizes:
            check_empty_sizes(sizes, window.size)
            return np.empty(sizes, dtype)
        memory = window.allocation.marks if of_marks else window.allocation.memory
        steps = [one * window.size * (size > 1) for size, one in zip(sizes, strides, strict=True)]
        return np.ndarray(sizes, dtype, memory.data, window.start + offset * window.size, steps)

    def buffer(self, *, of_marks: bool = False) -> Buffer:
        window = self.window
        memory = window.allocation.marks if of_marks else window.allocation.memory
        return Buffer(window.part_of(memory), self.layout, stored_type(window.element))

    def copy_to(self, target: MemRef) -> None:
        """What has not been written in the source has not been in the target afterwards."""
        self.check_all()
        target.check_all(is_write=True)
        if 0 in self.layout.sizes:
            return
        if races := running_in_parallel():
            races.read_all(*self.stamps())
            races.write_all(*target.stamps(), target.buffer().to_numpy(), self.buffer().to_numpy())
        self._copy(target, of_marks=False)
        target.window.allocation.held.update(self.window.allocation.held)
        if not self.window.is_written:
            target.window.allocation.note_written(False)
        if not target.window.is_written:
            self._copy(target, of_marks=True)

    def _copy(self, target: MemRef, of_marks: bool) -> None:
        layout = target.layout
        if (
            layout.num_elements < _FEW_ELEMENTS
            and layout.rank < MOST_DIMS
            and not may_repeat(layout)
        ):
            target.array(of_marks=of_marks)[...] = self.array(of_marks=of_marks).copy()
        else:
            copy(self.buffer(of_marks=of_marks), target.buffer(of_marks=of_marks))


def checked_dim(dim: int, rank: int) -> int:
    if not 0 <= dim < rank:
        raise Fault("out-of-bounds", f"asks for dim {dim}, which is out of bounds for rank {rank}")
    return dim


def check_not_returned(allocas: Container[Allocation], *results: MemRef) -> None:
    for memref in results:
        if (allocation := memref.window.allocation) in allocas:
            message = "returns the function's own stack memory"
            raise Fault("escaping-alloca", message, *allocation.history)


def share_bytes(first: Buffer, second: Buffer) -> bool | None:
    """None if it would take too long to tell."""
    try:
        return np.shares_memory(first.to_numpy(), second.to_numpy(), max_work=_MOST_WORK)  # type: ignore[arg-type]
    except np.exceptions.TooHardError:
        return None


def new_memref(
    layout: Layout, element: Type, kind: Kind, birth: Operation, alignment: int | None = None
) -> MemRef:
    check_sizes(layout.sizes)
    count = 0 if 0 in layout.sizes else max(layout.bounds[1], 0)
    size = count * codec_of(stored_type(element)).size
    if size >= 2**63:
        message = f"needs {size} bytes for the sizes {list(layout.sizes)}, which overflows 64 bits"
        raise Fault("size-overflow", message)
    return MemRef(Allocation(zeroed_bytes(size, alignment), kind, birth).window(element), layout)
