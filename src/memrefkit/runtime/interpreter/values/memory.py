"""Memory that knows its bounds, whether it is alive, and which of its bytes have been written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import F32, INDEX, IntegerType, VectorType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array, dtype_of, raw_dtype
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.cells import cells_in, codec_of
from memrefkit.runtime.interpreter.values.quota import current_quota
from memrefkit.runtime.memory import address_of, allocate

if TYPE_CHECKING:
    from memrefkit.runtime.interpreter.values.memrefs import MemRef

Kind = Literal["heap", "stack", "global", "argument", "tensor"]
#: An element's marks, read as one signed integer, once all its bytes have been written.
WRITTEN = -1
_WRITTEN_BYTE = 0xFF

_BIRTHS = {
    "heap": "allocated here",
    "stack": "allocated on the stack here",
    "global": "the global is defined here",
    "argument": "the memory is an argument of this function",
    "tensor": "the memory is that of a tensor",
}


class Allocation:
    """Bytes, and beside them a mark for each, which says whether it has been written."""

    def __init__(self, memory: Array, kind: Kind, birth: Operation) -> None:
        self.memory, self.kind, self.birth = memory, kind, birth
        self.marks = allocate(memory.size)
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
        if self.kind == "heap":
            current_quota().unfreed[self.birth] += change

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


def release_all(allocas: Iterable[Allocation], scope: Operation) -> None:
    for allocation in allocas:
        allocation.release(scope)
