"""Lines that are added to a program: to stop it early, fill its memory or watch an element."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from memrefkit.comparing.traits import is_shift
from memrefkit.dialects.ub import PoisonOp
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import IndexType, IntegerType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Allocate, Write
from memrefkit.ir.interfaces.quantities import AddressOf, Quantity
from memrefkit.ir.interfaces.values import Computation
from memrefkit.runtime.interpreter.compiler import Compiler, Probe
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.interfaces.quantities import numbers
from memrefkit.runtime.interpreter.values.memory import Allocation
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.numbers import decoder
from memrefkit.runtime.interpreter.values.tensors import Tensor

#: Bytes that make a huge positive number of any type, a NaN or -1, and 0.
GARBAGE = (0x7B, 0xFF, 0)


def _allocations(op: Operation) -> Iterator[Allocate]:
    if any(hasattr(result.type, "shape") for result in op.results):
        yield from (effect for effect in op.effects() if isinstance(effect, Allocate))


class StopAtPoison(Probe):
    """Stops where a result would be poison, which the interpreter takes for some number."""

    def watches(self, op: Operation) -> bool:
        return bool(_promises_of(op))

    def before(self, compiler: Compiler, op: Operation) -> None:
        for pair in _promises_of(op):
            compiler.code.line(compiler.code.call(_check_promise, *numbers(compiler, pair)))


def _promises_of(op: Operation) -> Sequence[tuple[Quantity, Quantity]]:
    """Of a scalar op: each index, and the size that it must be below."""
    if is_shift(op) and isinstance(type := op.results[0].type, IntegerType | IndexType):
        return [(op.operands[1], type.width)]
    promises = op.promises() if isinstance(op, Computation) else ()
    return () if promises and hasattr(op.results[0].type, "shape") else promises


def _check_promise(index: int, size: int) -> None:
    if not 0 <= index < size:
        raise Fault("undefined-behavior", f"gives poison, as {index} is not from 0 up to {size}")


class OtherUndefined(StopAtPoison):
    """What changes when poison is not the interpreter's usual 0, or with an address, is undefined.

    A second run alone does not show the latter: it may well be given the same memory.
    """

    @staticmethod
    def bears_on(op: Operation) -> bool:
        return isinstance(op, PoisonOp) or bool(_addresses_from(op))

    def after(self, compiler: Compiler, op: Operation) -> None:
        if isinstance(op, PoisonOp) and not hasattr(op.result.type, "shape"):
            compiler.define_constant(op.result, decoder(op.result.type)(0x4B4B4B4B4B4B4B4B))
        if not compiler.program.options.externals:  # one of those may follow an address
            for name in compiler.names(_addresses_from(op)):
                compiler.code.line(f"{name} = {compiler.code.call(_other_address, name)}")


def _addresses_from(op: Operation) -> list[Value]:
    formulas = op.formulas() if isinstance(op, Computation) else {}
    return [value for value, formula in formulas.items() if isinstance(formula, AddressOf)]


def _other_address(address: int) -> int:
    """An odd factor keeps each alignment, and which addresses are equal."""
    return address * 0x4B4B4B4B % 2**62


class Garbage(Probe):
    """Fills new memory with one byte, as compiled code may find it, and lets it be read."""

    byte = GARBAGE[0]

    def after(self, compiler: Compiler, op: Operation) -> None:
        for effect in _allocations(op):
            name = compiler.name(effect.value)
            compiler.code.line(f"{name} = {compiler.code.call(self._filled, name)}")

    def _filled(self, new: Any) -> Any:
        if isinstance(new, MemRef):
            allocation = new.window.allocation
            allocation.memory[allocation.marks == 0] = self.byte
            allocation.mark_written()
        elif isinstance(new, Tensor):
            values, unwritten = new.arrays()
            if unwritten is not None and values.dtype != object:
                garbage = np.frombuffer(bytes([self.byte]) * values.itemsize, values.dtype)
                return Tensor(np.where(unwritten, garbage[0], values))
        return new


class LastWriter(Probe):
    """Finds the op that last changed an element, whatever code it has for its stores."""

    def __init__(self, memref: MemRef, indices: Sequence[int]) -> None:
        """The `memref` is what an earlier run on the same inputs has given."""
        window = memref.window
        start = window.start + memref.position(indices[: memref.layout.rank]) * window.size
        self._birth, self._bytes = window.allocation.birth, slice(start, start + window.size)
        self._seen: WeakKeyDictionary[Allocation, tuple[bytes, Operation | None]]
        self._seen = WeakKeyDictionary()

    def watches(self, op: Operation) -> bool:
        return any(isinstance(effect, Write) for effect in op.effects())

    def writer_of(self, memref: MemRef) -> Operation | None:
        return self._seen.get(memref.window.allocation, (b"", None))[1]

    def before(self, compiler: Compiler, op: Operation) -> None:
        self._write_look(compiler, op, None)

    def after(self, compiler: Compiler, op: Operation) -> None:
        self._write_look(compiler, op, op)

    def _write_look(self, compiler: Compiler, op: Operation, writer: Operation | None) -> None:
        memrefs = [one for one in op.operands if isinstance(one.type, BaseMemRefType)]
        if memrefs and not op.is_pure:
            code = compiler.code
            made = [one for one in op.results if writer and isinstance(one.type, BaseMemRefType)]
            code.line(code.call(self._look, code.constant(writer), *compiler.names(memrefs + made)))

    def _look(self, writer: Operation | None, *memrefs: MemRef) -> None:
        for memref in memrefs:
            allocation = memref.window.allocation
            if allocation.birth is self._birth:
                now = (
                    allocation.memory[self._bytes].tobytes()
                    + allocation.marks[self._bytes].tobytes()
                )
                if allocation not in self._seen or self._seen[allocation][0] != now:
                    self._seen[allocation] = now, writer
