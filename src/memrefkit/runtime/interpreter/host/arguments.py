"""The arguments of a run, from NumPy arrays and Python's numbers."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from memrefkit.ir.builtin.attributes import fits
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import (
    BaseTensorType,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    VectorType,
)
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.layout import packing
from memrefkit.phrasing import counted
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.copying import copy
from memrefkit.runtime.dtypes import dtype_of
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values import numbers
from memrefkit.runtime.interpreter.values.arrays import scalars_of
from memrefkit.runtime.interpreter.values.layouts import (
    layout_conflict,
    layout_for,
    strided_reading,
)
from memrefkit.runtime.interpreter.values.memory import Allocation
from memrefkit.runtime.interpreter.values.memrefs import MemRef, share_bytes
from memrefkit.runtime.interpreter.values.quota import check_empty_sizes, zeroed_bytes
from memrefkit.runtime.interpreter.values.tensors import Tensor, fits_shape


class _LostWrite(Exception):
    """A write to an argument that another element or argument should see, and would not."""


class _View:
    """An array that is given for one memref parameter or for several."""

    def __init__(self, original: Buffer) -> None:
        self.original = original
        #: What the function works on: the original, or a copy in another layout.
        self.buffer = original
        #: By the position of each parameter.
        self.types: dict[int, BaseMemRefType] = {}

    @property
    def is_copied(self) -> bool:
        return self.buffer is not self.original

    def take(self, position: int, type: BaseMemRefType) -> bool:
        """Serve one more parameter, if some layout suits it and all the others."""
        buffer = self.buffer
        if _conflicts(buffer, type):
            buffer = _copy_as(self.original, strided_reading(cast("MemRefType", type)))
            if any(_conflicts(buffer, other) for other in self.types.values()):
                return False
        self.buffer, self.types[position] = buffer, type
        return True


class Arguments:
    """A context that gives the values for a call.

    An array is shared if it is laid out as its parameter's type says. If not, the function gets a
    copy that is, and what it wrote there goes back to the array at the end. Arrays that overlap
    and cannot share one copy may be read, but not written.
    """

    def __init__(self, function: FunctionLike, given: Sequence[Any], vscale: int) -> None:
        self._function, self._given, self._vscale = function, given, vscale
        self._views: list[_View] = []
        self._written_back: list[_View] = []

    def __enter__(self) -> list[Any]:
        function, values = self._function, []
        name, types = f"@{function.symbol_name}", function.signature.inputs
        if len(self._given) != len(types):
            listed = ", ".join(map(str, types))
            count = counted(len(types), "argument")
            raise InvalidArgumentError(f"{name}({listed}) takes {count}, not {len(self._given)}")
        for position, (given, type) in enumerate(zip(self._given, types, strict=True)):
            try:
                values.append(self._value(position, given, numbers.scaled(type, self._vscale)))
            except (InvalidArgumentError, Fault) as error:
                message = f"argument {position + 1} of {name} must be a '{type}': {error}"
                raise InvalidArgumentError(message) from None
        for view in self._views:
            allocation = self._allocation(view)
            for position, type in view.types.items():
                values[position] = MemRef(allocation.window(type.element_type), view.buffer.layout)
        return values

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        for view in self._written_back:
            copy(view.buffer, view.original)
        if isinstance(error, _LostWrite):
            raise InvalidArgumentError(str(error)) from None

    def _value(self, position: int, given: Any, type: Type) -> Any:
        """None for a memref, whose memory is settled once all of them are known."""
        if not isinstance(type, BaseMemRefType):
            return imported(given, type, self._function)
        buffer = _fitting_buffer(given, type)
        for view in self._views:
            if _is_same_view(view.original, buffer) and view.take(position, type):
                return None
        self._views.append(_View(buffer))
        self._views[-1].take(position, type)
        return None

    def _allocation(self, view: _View) -> Allocation:
        memory, is_writable = view.buffer.memory.view(), view.original.is_writable
        alias = self._lost_alias(view) if is_writable else None
        memory.flags.writeable = is_writable and alias is None
        allocation = Allocation(memory, "argument", self._function)
        allocation.mark_written()
        if alias is not None:
            other = "itself" if alias is view else f"argument {min(alias.types) + 1}"
            allocation.refusal = _LostWrite(
                f"@{self._function.symbol_name} writes argument {min(view.types) + 1}, which "
                f"overlaps {other} but cannot go on doing so in the layouts of the parameters; "
                "pass a copy, or give the parameters strided layouts"
            )
        elif is_writable and view.is_copied:
            self._written_back.append(view)
        return allocation

    def _lost_alias(self, view: _View) -> _View | None:
        """A view, perhaps itself, that would not see a write to this one."""
        if view.is_copied and packing.may_repeat(view.original.layout):
            return view
        for other in self._views:
            is_apart = other is not view and (view.is_copied or other.is_copied)
            if is_apart and share_bytes(view.original, other.original) is not False:
                return other
        return None


def imported(given: Any, type: Type, birth: Operation) -> Any:
    """The interpreter's value for an array or a number. A memref is a copy, on the heap."""
    if not isinstance(type, BaseMemRefType | VectorType | BaseTensorType):
        return _scalar(given, type)
    buffer = _fitting_buffer(given, type)
    if isinstance(type, BaseTensorType):
        if 0 in buffer.shape:
            check_empty_sizes(buffer.shape, buffer.dtype.itemsize)
        return Tensor(buffer.to_numpy().copy())
    if not isinstance(type, BaseMemRefType):
        return buffer.to_numpy().copy(), None
    plain = MemRefType(buffer.shape, type.element_type)
    own = _copy_as(buffer, strided_reading(type) if isinstance(type, MemRefType) else plain)
    allocation = Allocation(own.memory, "heap", birth)
    allocation.mark_written()
    return MemRef(allocation.window(type.element_type), own.layout)


def _fitting_buffer(given: Any, type: BaseMemRefType | VectorType | BaseTensorType) -> Buffer:
    buffer = _buffer(given, type.element_type)
    if not fits_shape(buffer.shape, getattr(type, "shape", buffer.shape)):
        raise InvalidArgumentError(f"the array has the shape {buffer.shape}")
    if isinstance(type, MemRefType) and not type.is_strided:
        layout_for(type, buffer.shape)  # which refuses one that cannot be held
    return buffer


def _is_same_view(first: Buffer, second: Buffer) -> bool:
    ours, theirs = ((b.address, b.dtype, b.shape, b.is_writable) for b in (first, second))
    return ours == theirs and packing.same_steps(first.layout, second.layout)


def _conflicts(buffer: Buffer, type: BaseMemRefType) -> bool:
    return isinstance(type, MemRefType) and layout_conflict(buffer.layout, type) is not None


def _copy_as(original: Buffer, type: MemRefType) -> Buffer:
    layout = layout_for(type, original.shape)
    if layout.bounds[0] < 0:
        raise InvalidArgumentError("that layout reaches below the start of its memory")
    memory = zeroed_bytes(layout.bounds[1] * original.dtype.itemsize)
    private = Buffer(memory, layout, original.element_type)
    copy(original, private)
    if private.to_numpy().tobytes() != original.to_numpy().tobytes():
        raise InvalidArgumentError("elements that share an address in that layout differ")
    return private


def _buffer(given: Any, element: Type) -> Buffer:
    if not isinstance(given, Buffer):
        return Buffer.from_numpy(given, element_type=element)
    if given.dtype != dtype_of(element):
        raise InvalidArgumentError(f"the buffer's elements are of type {given.element_type}")
    return given


def _scalar(given: Any, type: Type) -> Any:
    is_array = isinstance(given, np.ndarray | np.generic)
    if is_array and given.shape:
        raise InvalidArgumentError(f"the array has the shape {given.shape}")
    if is_array and isinstance(type, FloatType | ComplexType) and given.dtype == dtype_of(type):
        return scalars_of(given, type)[0]  # by its bits, which may be those of a signalling NaN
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
