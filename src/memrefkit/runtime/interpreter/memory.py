"""Memory that knows its bounds, whether it is alive, and which of its bytes have been written."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import cache, cached_property
from math import prod
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np

from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import F32, INDEX, IntegerType, VectorType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.element import Type
from memrefkit.layout.strided import Layout
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.copying import copy
from memrefkit.runtime.dtypes import Array, dtype_of, raw_dtype
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.cells import MOST_DIMS, cells_in, codec_of
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.races import running_in_parallel
from memrefkit.runtime.memory import ALIGNMENT, address_of, allocate

Kind = Literal["heap", "stack", "global", "argument", "tensor"]
#: An element's marks, read as one signed integer, once all its bytes have been written.
WRITTEN = -1
_WRITTEN_BYTE = 0xFF
_MOST_WORK = 100_000

#: If leaks are looked for: how many heap buffers of each op the running program has not freed.
ALIVE: ContextVar[Counter[Operation] | None] = ContextVar("alive", default=None)

_BIRTHS = {
    "heap": "allocated here",
    "stack": "allocated on the stack here",
    "global": "the global is defined here",
    "argument": "the memory is an argument of this function",
    "tensor": "the memory is that of a tensor",
}


@cache
def _machine_bytes() -> int:
    if not hasattr(os, "sysconf"):
        return 2**63
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def zeroed_bytes(size: int, alignment: int | None = None) -> Array:
    """The system may promise more memory than it has, so its word alone is not taken."""
    spare = alignment if alignment and alignment > ALIGNMENT else 0
    try:
        if size + spare <= _machine_bytes():
            memory = allocate(size + spare)
            return memory[-address_of(memory) % spare :][:size] if spare else memory
    except InvalidArgumentError:
        pass
    raise _too_large(size + spare)


def _too_large(size: int) -> Fault:
    return Fault("limit", f"needs {size} bytes, which is more than this machine can give")


def check_byte_count(sizes: Sequence[int], element_size: int) -> None:
    """Before an array of these sizes is made. NumPy counts an empty dim as 1."""
    check_sizes(sizes)
    if len(sizes) > MOST_DIMS:
        raise Fault("limit", f"has {len(sizes)} dims, and at most {MOST_DIMS} can be run")
    size = prod([one or 1 for one in sizes]) * element_size
    if size >= 2**63 or (size > _machine_bytes() and 0 not in sizes):
        raise _too_large(size)


class Allocation:
    """Bytes, and beside them a mark for each, which says whether it has been written."""

    def __init__(self, memory: Array, kind: Kind, birth: Operation) -> None:
        self.memory, self.kind, self.birth = memory, kind, birth
        self.marks = zeroed_bytes(memory.size)
        self.address = address_of(memory)
        #: The op that freed it, or at which its scope ended.
        self.death: Operation | None = None
        #: What a write raises, for an argument that is read-only although its array is not.
        self.refusal: Exception | None = None
        #: If so, all marks are known to be set, and need no look.
        self.is_written = False
        #: The memrefs that it may hold as elements, by the numbers that stand for them.
        self.held: dict[int, MemRef] = {}
        self._windows: dict[tuple[Type, int, int], Window] = {}
        #: For races: those of reads and of writes, by the size and the phase of their elements.
        self.stamps: dict[tuple[int, int], Array] = {}
        self._count(1)

    def _count(self, change: int) -> None:
        if self.kind == "heap" and (alive := ALIVE.get()) is not None:
            alive[self.birth] += change

    def window(self, element: Type, start: int = 0, end: int | None = None) -> Window:
        key = element, start, self.memory.size if end is None else end
        if key not in self._windows:
            self._windows[key] = Window(self, *key)
        return self._windows[key]

    def mark_written(self) -> None:
        self.marks[:] = _WRITTEN_BYTE
        self.note_written(True)

    def note_written(self, is_written: bool) -> None:
        if is_written != self.is_written:
            self.is_written = is_written
            for window in self._windows.values():
                window.is_written = is_written

    def protect(self) -> None:
        """Make it read-only."""
        self.memory.flags.writeable = False
        for window in self._windows.values():
            window.writable = 0

    def release(self, death: Operation) -> None:
        self.death = death
        self.memory = self.marks = allocate(0)
        for window in self._windows.values():
            window.close()
        self._windows.clear()
        self.held.clear()
        self.stamps.clear()
        self._count(-1)

    @property
    def history(self) -> list[Note]:
        notes = [Note(_BIRTHS[self.kind], self.birth.span)]
        if self.death is not None:
            ending = "its scope ended here" if self.kind == "stack" else "freed here"
            notes.insert(0, Note(ending, self.death.span))
        return notes

    def check_alive(self, action: str) -> None:
        if self.death is not None and self.kind == "stack":
            message = f"{action} stack memory whose scope has ended"
            raise Fault("escaping-alloca", message, *self.history)
        if self.death is not None:
            raise Fault("use-after-free", f"{action} memory that has been freed", *self.history)


class Closed:
    """Stands in for a window through which nothing may be read or written."""

    #: 0 at any position.
    marks: Mapping[int, int] = MappingProxyType(Counter())
    writable = 0
    is_written = False


class _MemRefCells:
    """A memref in memory is a number, under which the allocation holds it."""

    def __init__(self, numbers: Any, held: dict[int, MemRef]) -> None:
        self._numbers, self._held = numbers, held

    def __getitem__(self, position: int) -> MemRef:
        if (memref := self._held.get(self._numbers[position])) is None:
            raise Fault("undefined-behavior", "reads a memref from bytes that are not one")
        return memref

    def __setitem__(self, position: int, memref: MemRef) -> None:
        self._held[id(memref)] = memref
        self._numbers[position] = id(memref)


def stored_type(element: Type) -> Type:
    return INDEX if isinstance(element, BaseMemRefType) else element


class Window:
    """Some of an allocation's bytes, seen as elements of one type: what a base pointer reaches."""

    def __init__(self, allocation: Allocation, element: Type, start: int, end: int) -> None:
        self.allocation, self.element, self.start = allocation, element, start
        self.size = codec_of(stored_type(element)).size
        #: How many elements may be read, and written. One comparison thus checks everything.
        self.readable = max(min(end, allocation.memory.size) - start, 0) // self.size
        self.writable = self.readable if allocation.memory.flags.writeable else 0
        memory = self.part_of(allocation.memory)
        self.cells: Any = cells_in(memory, stored_type(element))
        if isinstance(element, BaseMemRefType):
            self.cells = _MemRefCells(self.cells, allocation.held)
        #: The same, but faster, and right for any value but an `f32` NaN.
        self.plain_cells: Any = (
            memory.data.cast("f") if element == F32 and memory.size else self.cells
        )
        self.marks: Any = cells_in(self.part_of(allocation.marks), IntegerType(8 * self.size))
        self.is_written = allocation.is_written

    def close(self) -> None:
        self.readable = self.writable = 0
        self.cells = self.plain_cells = None
        self.marks, self.is_written = Closed.marks, False
        for name in "stamps", "reads", "writes", "arrays":
            vars(self).pop(name, None)

    @cached_property
    def arrays(self) -> tuple[Array, Array]:
        """Its elements and their marks, in one dim."""
        raw, allocation = raw_dtype(self.size), self.allocation
        dtype = raw if isinstance(self.element, VectorType) else dtype_of(stored_type(self.element))
        return self.part_of(allocation.memory).view(dtype), self.part_of(allocation.marks).view(raw)

    @cached_property
    def stamps(self) -> Array:
        """A row for the reads of its elements, and one for the writes."""
        allocation, (first, phase) = self.allocation, divmod(self.start, self.size)
        if (self.size, phase) not in allocation.stamps:
            count = allocation.memory.size // self.size
            allocation.stamps[self.size, phase] = np.zeros((2, count), np.int64)
        return allocation.stamps[self.size, phase][:, first : first + self.readable]

    @cached_property
    def reads(self) -> Any:
        return self.stamps[0].data

    @cached_property
    def writes(self) -> Any:
        return self.stamps[1].data

    def check_alignment(self, alignment: int, position: int, element: str) -> None:
        """An allocation is taken to start aligned, so that no verdict depends on an address."""
        allocation, distance = self.allocation, self.start + position * self.size
        # An argument may be a view itself, and only its address shows where its parent starts.
        starts = (0, allocation.address) if allocation.kind == "argument" else (0,)
        if all((start + distance) % alignment for start in starts):
            message = (
                f"states the alignment {alignment}, but {element} is {distance} bytes into its "
                "memory"
            )
            raise Fault("misaligned", message, *allocation.history)

    def part_of(self, memory: Array) -> Array:
        return memory[self.start : self.start + self.readable * self.size]


class MemRef(NamedTuple):
    """The value of a ranked or an unranked memref."""

    window: Window
    layout: Layout

    @property
    def address(self) -> int:
        """The aligned pointer."""
        return self.window.allocation.address + self.window.start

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
        action = f"{'writes' if is_write else 'reads'} element {list(indices)} of"
        window.allocation.check_alive(action)
        for dim, (index, size) in enumerate(zip(indices, sizes, strict=True)):
            if not 0 <= index < size:
                raise Fault(
                    "out-of-bounds",
                    f"{action} a memref of sizes {list(sizes)}: index {index} is out of bounds "
                    f"for dim {dim}",
                )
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
        for window, layout in self, other:
            low, high = layout.bounds
            if not 0 <= low < high <= window.readable:
                return False
        return share_bytes(self.buffer(), other.buffer()) is True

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
        copy(self.buffer(), target.buffer())
        target.window.allocation.held.update(self.window.allocation.held)
        if not self.window.is_written:
            target.window.allocation.note_written(False)
        if not target.window.is_written:
            copy(self.buffer(of_marks=True), target.buffer(of_marks=True))


def checked_dim(dim: int, rank: int) -> int:
    if not 0 <= dim < rank:
        raise Fault("out-of-bounds", f"asks for dim {dim}, which is out of bounds for rank {rank}")
    return dim


def release_all(allocas: Iterable[Allocation], scope: Operation) -> None:
    for allocation in allocas:
        allocation.release(scope)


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


def check_sizes(sizes: Sequence[int]) -> None:
    if sizes and min(sizes) < 0:
        raise Fault("shape-mismatch", f"has a negative size in {list(sizes)}")
