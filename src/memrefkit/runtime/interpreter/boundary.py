"""Arguments from NumPy, and results for it."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from memrefkit.dialects.func import FuncOp
from memrefkit.ir.attributes import fits
from memrefkit.ir.element import Type
from memrefkit.ir.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.types import (
    I1,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    TensorType,
    VectorType,
)
from memrefkit.layout.dynamic import DYNAMIC, may_equal
from memrefkit.layout.strided import Layout
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.copying import copy
from memrefkit.runtime.dtypes import dtype_of
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import numbers
from memrefkit.runtime.interpreter.cells import cells_in
from memrefkit.runtime.interpreter.faults import Fault, error_at
from memrefkit.runtime.interpreter.memory import WRITTEN_BYTE, Allocation, MemRef, zeroed_bytes
from memrefkit.runtime.interpreter.views import layout_conflict, strided_reading


class Arguments:
    """A context that gives the values for a call.

    An array is shared if it is laid out as its parameter's type says. If not, the function gets a
    copy that is, and what it wrote there goes back to the array at the end.
    """

    def __init__(self, function: FuncOp, given: Sequence[Any]) -> None:
        self._function, self._given = function, given
        self._copies: list[tuple[Buffer, Buffer]] = []

    def __enter__(self) -> list[Any]:
        function, values = self._function, []
        name, types = f"@{function.symbol_name}", function.signature.inputs
        if len(self._given) != len(types):
            listed = ", ".join(map(str, types))
            count = f"{len(types)} argument{'s' * (len(types) != 1)}"
            raise InvalidArgumentError(f"{name}({listed}) takes {count}, not {len(self._given)}")
        for number, (given, type) in enumerate(zip(self._given, types, strict=True), 1):
            try:
                values.append(self._value(given, type))
            except (InvalidArgumentError, Fault) as error:
                message = f"argument {number} of {name} must be a '{type}': {error}"
                raise InvalidArgumentError(message) from None
        return values

    def __exit__(self, *error: object) -> None:
        for private, original in self._copies:
            if original.is_writable:
                copy(private, original)

    def _value(self, given: Any, type: Type) -> Any:
        if isinstance(type, BaseMemRefType):
            return self._memref(_buffer(given, type.element_type), type)
        if isinstance(type, VectorType | TensorType):
            array = _buffer(given, type.element_type).to_numpy()
            _check_shape(array.shape, type.shape)
            cells = cells_in(np.frombuffer(array.tobytes(), np.uint8), type.element_type)
            return tuple(cells[position] for position in range(array.size))
        return _scalar(given, type)

    def _memref(self, buffer: Buffer, type: BaseMemRefType) -> MemRef:
        if isinstance(type, MemRefType):
            _check_shape(buffer.shape, type.shape)
            if layout_conflict(buffer.layout, type):
                buffer = self._copy(buffer, strided_reading(type))
        allocation = Allocation(buffer.memory, "argument", self._function)
        allocation.marks[:] = WRITTEN_BYTE
        return MemRef(allocation.window(type.element_type), buffer.layout)

    def _copy(self, original: Buffer, type: MemRefType) -> Buffer:
        layout = _layout_for(type, original.shape)
        if layout.bounds[0] < 0:
            raise InvalidArgumentError("that layout reaches below the start of its memory")
        memory = zeroed_bytes(layout.bounds[1] * original.dtype.itemsize)
        private = Buffer(memory, layout, original.element_type)
        copy(original, private)
        if private.to_numpy().tobytes() != original.to_numpy().tobytes():
            raise InvalidArgumentError("elements that share an address in that layout differ")
        memory.flags.writeable = original.is_writable
        self._copies.append((private, original))
        return private


def _layout_for(type: MemRefType, sizes: Sequence[int]) -> Layout:
    """The type's layout, with numbers for each `?` that keep the elements apart."""
    if type.has_identity_layout:
        return Layout.row_major(sizes)
    strides: list[Any] = [0 if stride is DYNAMIC else stride for stride in type.strides]
    for dim in reversed(range(type.rank)):
        if type.strides[dim] is DYNAMIC:
            strides[dim] = Layout(tuple(sizes), tuple(strides)).span
    layout = Layout(tuple(sizes), tuple(strides))
    return layout._replace(offset=-layout.bounds[0] if type.offset is DYNAMIC else type.offset)


def _buffer(given: Any, element: Type) -> Buffer:
    if not isinstance(given, Buffer):
        return Buffer.from_numpy(given, element_type=element)
    if given.dtype != dtype_of(element):
        raise InvalidArgumentError(f"the buffer's elements are of type {given.element_type}")
    return given


def _check_shape(shape: Sequence[int], wanted: Sequence[Any]) -> None:
    if len(shape) != len(wanted) or not all(map(may_equal, shape, wanted)):
        raise InvalidArgumentError(f"the array has the shape {tuple(shape)}")


def _scalar(given: Any, type: Type) -> Any:
    is_array = isinstance(given, np.ndarray | np.generic)
    if is_array and given.shape:
        raise InvalidArgumentError(f"the array has the shape {given.shape}")
    number = given.item() if is_array else given
    if isinstance(type, IntegerType | IndexType) and isinstance(number, int):
        if not fits(number, type):
            raise InvalidArgumentError("the number is out of range")
        return numbers.wrapper(type)(operator.index(number))
    if isinstance(type, FloatType) and isinstance(number, int):
        return numbers.exact_rounder(type)(number)
    if isinstance(type, FloatType) and isinstance(number, float):
        return numbers.rounder(type)(number)
    if isinstance(type, ComplexType) and isinstance(number, int | float | complex):
        return complex(*[_scalar(part, type.element_type) for part in (number.real, number.imag)])
    raise InvalidArgumentError(f"it is of type {number.__class__.__name__}")


def exported(value: Any, type: Type) -> Any:
    """A result as a NumPy array or a Python number."""
    if isinstance(value, MemRef):
        return value.buffer().to_numpy()
    if isinstance(type, VectorType | TensorType):
        return as_array(value, type)
    return bool(value) if type == I1 else value


def as_array(value: Any, type: Type) -> Any:
    """Any result as a NumPy array; a number has no dims."""
    if isinstance(value, MemRef):
        return exported(value, type)
    if isinstance(type, FunctionType):
        raise InvalidArgumentError("a function cannot be turned into an array")
    element = numbers.lane_type(type)
    buffer = Buffer.allocate(getattr(type, "shape", ()), element)
    cells = cells_in(buffer.memory, element)
    for position, lane in enumerate([value] if element is type else value):
        cells[position] = lane
    return buffer.to_numpy()


def check_results(function: FuncOp, results: Sequence[Any]) -> None:
    """The caller reads every memref that it is given."""
    for memref in results:
        try:
            if isinstance(memref, MemRef):
                memref.window.allocation.check_alive("returns")
                memref.check_all()
        except Fault as fault:
            raise error_at(function, fault) from None
