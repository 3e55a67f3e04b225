"""The integer operators on whole arrays, for types of up to 64 bits."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.interpreter.operators.scalar_floats import Function
from memrefkit.runtime.interpreter.operators.scalar_integers import integer_functions

_WRAPPING: dict[str, Any] = {
    "addi": np.add,
    "subi": np.subtract,
    "muli": np.multiply,
    "andi": np.bitwise_and,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
    "maxs": np.maximum,
    "mins": np.minimum,
    "absi": np.abs,
}


def _truncated(left: Array, right: Array) -> Any:
    return (left - np.fmod(left, right)) // right


def _rounded_up(left: Array, right: Array) -> Any:
    return left // right + (left % right != 0)


#: For each, whether it reads its operands as signed.
DIVISIONS: dict[str, tuple[bool, Function]] = {
    "divs": (True, _truncated),
    "floordivs": (True, np.floor_divide),
    "ceildivs": (True, _rounded_up),
    "rems": (True, np.fmod),
    "divu": (False, np.floor_divide),
    "ceildivu": (False, _rounded_up),
    "remu": (False, np.remainder),
}


class Integers:
    """Arrays of one integer type, read as NumPy's signed or unsigned numbers, and made of them."""

    def __init__(self, type: Any) -> None:
        self.width: int = type.width
        self._stored = dtype_of(type)
        size = self._stored.itemsize
        self._signed, self._unsigned = np.dtype(f"i{size}"), np.dtype(f"u{size}")
        self._spare_bits = 8 * size - self.width
        self._is_zero_extended = type.signedness == "u" or self.width == 1

    def signed(self, stored: Array) -> Any:
        spare, numbers = self._spare_bits, stored.view(self._signed)
        return (numbers << np.int8(spare)) >> np.int8(spare) if spare else numbers

    def unsigned(self, stored: Array) -> Any:
        numbers = stored.view(self._unsigned)
        return numbers & self._unsigned.type(2**self.width - 1) if self._spare_bits else numbers

    def wrapped(self, numbers: Array) -> Any:
        """The low bits of any integers."""
        low = numbers.astype(self._signed, copy=False)
        return (self.unsigned if self._is_zero_extended else self.signed)(low).view(self._stored)

    def reader(self, is_signed: bool) -> Callable[[Array], Any]:
        return self.signed if is_signed else self.unsigned

    def lifted(self, function: Function, is_signed: bool = True) -> Function:
        if is_signed and self._stored == self._signed and not self._spare_bits:
            return function
        read = self.reader(is_signed)
        return lambda *stored: self.wrapped(function(*map(read, stored)))

    def comparison(self, predicate: str) -> Function:
        holds, read = getattr(operator, predicate[-2:]), self.reader(predicate[0] != "u")
        return lambda left, right: holds(read(left), read(right))

    def function(self, name: Any) -> Function | None:
        """For an operator whose result has the type of its operands. None if it has none."""
        if name in _WRAPPING:
            is_logic = self.width == 1 and name in ("andi", "ori", "xori")
            return _WRAPPING[name] if is_logic else self.lifted(_WRAPPING[name])
        if name in ("maxu", "minu"):
            return self.lifted(np.maximum if name == "maxu" else np.minimum, is_signed=False)
        if name in DIVISIONS:
            return self._division(name)
        if name in ("shl", "shrs", "shru"):
            return self._shift(name)
        return None

    def _division(self, name: Any) -> Function:
        is_signed, divide = DIVISIONS[name]
        least, scalar = -(1 << self.width - 1), integer_functions(self.width)[name]

        def checked(left: Array, right: Array) -> Any:
            if not right.all() and np.broadcast(left, right).size:
                raise ZeroDivisionError
            if is_signed and (right == -1).any() and ((left == least) & (right == -1)).any():
                scalar(least, -1)  # which says what is wrong, if anything is
            return divide(left, right)

        return self.lifted(checked, is_signed)

    def _shift(self, name: str) -> Function:
        """NumPy shifts every bit out if the count is the whole width or more."""
        read, width = self.reader(name == "shrs"), self._unsigned.type(self.width)
        shift = np.left_shift if name == "shl" else np.right_shift

        def shifted(value: Array, count: Array) -> Any:
            numbers = read(value)
            limited = np.minimum(self.unsigned(count), width).astype(numbers.dtype)
            return self.wrapped(shift(numbers, limited))

        return shifted
