"""How numbers are held while a program runs.

An integer is a Python int in its type's signed range, so a true `i1` is -1; only `ui` types are
unsigned. A float is a Python float that its type can hold exactly; a NaN's payload is in the high
bits of the fraction. A vector is a pair of arrays: see `arrays.Lanes`.
"""

from __future__ import annotations

import math
import struct
from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar, cast

from memrefkit.ir.builtin.attributes import FloatAttr, IntegerAttr
from memrefkit.ir.builtin.floats import from_bits, to_bits
from memrefkit.ir.builtin.types import (
    F32,
    F64,
    BaseTensorType,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    VectorType,
)
from memrefkit.ir.element import Type

Ints = Sequence[int]
TypeT = TypeVar("TypeT", bound=Type)

#: The fraction bits of the types whose NaNs have a sign and a payload, which must not get lost.
_PAYLOAD_BITS = {"f8E3M4": 4, "f8E4M3": 3, "f8E4M3FN": 3, "f8E5M2": 2}
_PAYLOAD_BITS |= {"f16": 10, "bf16": 7, "tf32": 10, "f32": 23, "f64": 52}
_DOUBLE, _DOUBLE_BITS = struct.Struct("d"), struct.Struct("Q")


def is_number(type: Type) -> bool:
    return isinstance(type, FloatType | IntegerType | IndexType | ComplexType)


def lane_type(type: Type) -> Any:
    """The element type of a vector or a tensor; any other type itself."""
    return type.element_type if isinstance(type, VectorType | BaseTensorType) else type


def scaled(type: TypeT, vscale: int) -> TypeT:
    """A scalable vector type as one of fixed size; any other type itself."""
    if not (isinstance(type, VectorType) and type.scalable):
        return type
    shape = [size * vscale if dim in type.scalable else size for dim, size in enumerate(type.shape)]
    return cast("TypeT", VectorType(shape, type.element_type))


def wrapper(type: IntegerType | IndexType) -> Callable[[int], int]:
    """The function that keeps the low bits of a number, as a value of the type."""
    mask = (1 << type.width) - 1
    half = 0 if type.signedness == "u" else mask + 1 >> 1
    return lambda number: (number + half & mask) - half


def float_from_bits(bits: int, type: FloatType) -> float:
    value = from_bits(bits, type.name)
    if value == value or type.name not in _PAYLOAD_BITS:
        return value
    count = _PAYLOAD_BITS[type.name]
    wide = bits >> type.width - 1 << 63 | 0x7FF << 52 | bits % 2**count << 52 - count
    return float(_DOUBLE.unpack(_DOUBLE_BITS.pack(wide))[0])


def float_to_bits(value: float, type: FloatType) -> int:
    if value == value or type.name not in _PAYLOAD_BITS:
        return to_bits(value, type.name)
    count = _PAYLOAD_BITS[type.name]
    wide: int = _DOUBLE_BITS.unpack(_DOUBLE.pack(value))[0]
    payload = wide % 2**52 >> 52 - count or 1 << count - 1
    return to_bits(math.copysign(math.inf, value), type.name) | payload


@lru_cache(maxsize=32)
def rounder(type: FloatType) -> Callable[[float], float]:
    """The function that gives the nearest value of the type.

    A double has more than twice the digits of any narrower type, so rounding the double result of
    `+`, `-`, `*`, `/` or a square root once more gives the correctly rounded result.
    """
    if type == F64:
        return float

    def by_bits(value: float) -> float:
        return float_from_bits(float_to_bits(value, type), type)

    if type == F32:  # the processor would quiet a signalling NaN
        return lambda value: array("f", [value])[0] if value == value else by_bits(value)
    if type.name not in _PAYLOAD_BITS:
        return by_bits
    digits = _PAYLOAD_BITS[type.name] + 1
    least_normal = from_bits(1 << digits - 1, type.name)
    largest = from_bits(to_bits(math.inf, type.name) - 1, type.name)

    def nearest(value: float) -> float:
        if not least_normal <= abs(value) <= largest:
            return value and by_bits(value)
        fraction, exponent = math.frexp(value)
        return math.ldexp(round(fraction * (1 << digits)), exponent - digits)

    return nearest


def exact_rounder(type: FloatType) -> Callable[[int | Fraction], float]:
    """Like `rounder`, for a number that no double may hold."""
    narrow = rounder(type)

    def round_once(exact: int | Fraction) -> float:
        try:
            near = float(exact)
        except OverflowError:
            return narrow(math.inf if exact > 0 else -math.inf)
        # Of the two doubles around it, the second rounding cannot take the odd one for a tie.
        if near != exact and type != F64 and float_to_bits(near, F64) % 2 == 0:
            near = math.nextafter(near, math.inf if exact > near else -math.inf)
        return narrow(near)

    return round_once


def directed_rounder(type: FloatType, mode: str) -> Callable[[float], float]:
    """Rounding by one of `arith.truncf`'s modes."""
    nearest = rounder(type)

    def round_by_mode(value: float) -> float:
        near = nearest(value)
        if near == value or not math.isfinite(value) or near != near:
            return near
        step = 1 if abs(near) < abs(value) else -1
        bits = float_to_bits(abs(near), type) + step
        other = math.copysign(float_from_bits(max(bits, 0), type), value)
        if mode == "to_nearest_away":
            return other if step > 0 and other - value == value - near else near
        is_down = mode == "downward" or (mode == "toward_zero" and value > 0)
        return min(near, other) if is_down else max(near, other)

    return nearest if mode == "to_nearest_even" else round_by_mode


def decoder(type: Any) -> Callable[[int], Any]:
    """The function from a scalar's bits to its value."""
    if isinstance(type, FloatType):
        return lambda bits: float_from_bits(bits % 2**type.width, type)
    return wrapper(type)


def number_of(attribute: IntegerAttr | FloatAttr, type: Type) -> Any:
    return decoder(type)(attribute.value if isinstance(attribute, IntegerAttr) else attribute.bits)


def encoder(type: Any) -> Callable[[Any], int]:
    """The function from a scalar's value to its bits."""
    if isinstance(type, FloatType):
        return lambda value: float_to_bits(value, type)
    mask = (1 << type.width) - 1
    return lambda value: int(value & mask)
