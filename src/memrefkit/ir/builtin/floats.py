"""Bit patterns of MLIR's float types: rounding to them, reading them and spelling them."""

from __future__ import annotations

import math
from functools import lru_cache

from memrefkit.ir.builtin.types import FLOAT_WIDTHS

# How a format spends its special bit patterns.
_IEEE = "infinities and NaNs in the top exponent"
_ONES_NAN = "all ones is NaN"
_ZERO_NAN = "negative zero is NaN"
_FINITE = "every pattern is a number"

#: Exponent bits, fraction bits, exponent bias and special patterns.
_FORMATS = {
    "f4E2M1FN": (2, 1, 1, _FINITE),
    "f6E2M3FN": (2, 3, 1, _FINITE),
    "f6E3M2FN": (3, 2, 3, _FINITE),
    "f8E3M4": (3, 4, 3, _IEEE),
    "f8E4M3": (4, 3, 7, _IEEE),
    "f8E4M3B11FNUZ": (4, 3, 11, _ZERO_NAN),
    "f8E4M3FN": (4, 3, 7, _ONES_NAN),
    "f8E4M3FNUZ": (4, 3, 8, _ZERO_NAN),
    "f8E5M2": (5, 2, 15, _IEEE),
    "f8E5M2FNUZ": (5, 2, 16, _ZERO_NAN),
    "f8E8M0FNU": (8, 0, 127, _ONES_NAN),
    "bf16": (8, 7, 127, _IEEE),
    "f16": (5, 10, 15, _IEEE),
    "tf32": (8, 10, 127, _IEEE),
    "f32": (8, 23, 127, _IEEE),
    "f64": (11, 52, 1023, _IEEE),
    "f80": (15, 63, 16383, _IEEE),
    "f128": (15, 112, 16383, _IEEE),
}
_POWERS_OF_TWO = "f8E8M0FNU"  # no sign, no zero, no fraction
_STORES_LEADING_BIT = "f80"


def to_bits(value: float, name: str) -> int:
    """The nearest value of the named type, ties to even, as a bit pattern."""
    if math.isnan(value):
        return _nan(name)
    negative = math.copysign(1, value) < 0
    if math.isinf(value):
        return _overflow(negative, name)
    return _round(negative, *abs(value).as_integer_ratio(), name)


def from_bits(bits: int, name: str) -> float:
    """The value of a bit pattern; f80 and f128 are rounded to a Python float."""
    negative, significand, exponent = _split(bits, name)
    try:
        magnitude = math.ldexp(significand, exponent)
    except OverflowError:
        magnitude = math.inf
    return -magnitude if negative else magnitude


@lru_cache(maxsize=4096)
def spell(bits: int, name: str) -> str:
    """Six digits if they read back exactly, else all that the type needs, else hexadecimal."""
    negative, significand, exponent = _split(bits, name)
    sign = "-" if negative else ""
    if significand == 0:
        return f"{sign}0.000000e+00"
    if isinstance(significand, int):
        digits, scale = _decimal(significand, exponent, 6)
        numerator, denominator = int(digits) * 10 ** max(scale, 0), 10 ** max(-scale, 0)
        if _round(negative, numerator, denominator, name) == bits:
            return f"{sign}{digits[0]}.{digits[1:]:0<6}e{scale + len(digits) - 1:+03}"
        text = _all_digits(significand, exponent, 2 + (_FORMATS[name][1] + 1) * 59 // 196)
        if "." in text:
            return sign + text
    return f"0x{bits:X}"


def _all_digits(significand: int, exponent: int, precision: int) -> str:
    digits, scale = _decimal(significand, exponent, precision)
    whole = scale + len(digits)
    if scale > 3 or whole > precision or whole < -2:
        return f"{digits[0]}.{digits[1:] or 0}E{whole - 1:+}"
    if scale >= 0:
        return digits + "0" * scale
    return f"{digits[:whole]}.{digits[whole:]}" if whole > 0 else f"0.{'0' * -whole}{digits}"


def _decimal(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """At most `precision` digits and their power of ten.

    LLVM first truncates to about that many digits and only then rounds half up, so the last digit
    is not always the one that Python's formatting gives. 196/59 stands for log2(10).
    """
    zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> zeros, exponent + zeros
    number = significand << exponent if exponent >= 0 else significand * 5**-exponent
    truncated = max(number.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196
    number //= 10**truncated
    rounded = max(len(str(number)) - precision, 0)
    text = str((number + 10**rounded // 2) // 10**rounded)
    digits = text.rstrip("0")
    return digits, min(exponent, 0) + truncated + rounded + len(text) - len(digits)


def _split(bits: int, name: str) -> tuple[bool, int | float, int]:
    """Sign, significand and power of two. The significand is a float if it is infinite or NaN."""
    exponent_bits, fraction_bits, bias, special = _FORMATS[name]
    if name == _POWERS_OF_TWO:
        return False, math.nan if bits == 0xFF else 1, bits - bias
    sign = 1 << FLOAT_WIDTHS[name] - 1
    negative, magnitude = bits >= sign, bits & sign - 1
    field = magnitude >> FLOAT_WIDTHS[name] - 1 - exponent_bits
    fraction = magnitude & (1 << fraction_bits) - 1
    leading = bits >> fraction_bits & 1 if name == _STORES_LEADING_BIT else int(field > 0)
    if special is _IEEE and (field == (1 << exponent_bits) - 1 or (field and not leading)):
        return negative, math.nan if fraction or not leading else math.inf, 0
    if (special is _ONES_NAN and magnitude == sign - 1) or (special is _ZERO_NAN and bits == sign):
        return negative, math.nan, 0
    return negative, leading << fraction_bits | fraction, max(field, 1) - bias - fraction_bits


def _round(negative: bool, numerator: int, denominator: int, name: str) -> int:
    exponent_bits, fraction_bits, bias, special = _FORMATS[name]
    if numerator == 0:
        return _with_sign(negative, 0, name)
    exponent = numerator.bit_length() - denominator.bit_length()
    if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
        exponent -= 1
    lowest = -bias if name == _POWERS_OF_TWO else 1 - bias
    exponent = max(exponent, lowest)
    shift = fraction_bits - exponent
    denominator <<= max(-shift, 0)
    significand, rest = divmod(numerator << max(shift, 0), denominator)
    if 2 * rest + (significand & 1) > denominator:
        significand += 1
    # The leading bit, and a carry out of it, add themselves to the exponent field.
    magnitude = (exponent - lowest << fraction_bits) + significand
    if name == _POWERS_OF_TWO:
        magnitude = max(magnitude - 1, 0)
    reserved = 1 << fraction_bits if special is _IEEE else int(special is _ONES_NAN)
    if magnitude >= (1 << exponent_bits + fraction_bits) - reserved:
        return _overflow(negative, name)
    return _with_sign(negative, magnitude, name)


def _overflow(negative: bool, name: str) -> int:
    exponent_bits, fraction_bits, _, special = _FORMATS[name]
    if special is _ZERO_NAN:
        return _nan(name)
    ones = (1 << exponent_bits + fraction_bits) - 1
    infinity = ones >> fraction_bits << fraction_bits
    return _with_sign(negative, infinity if special is _IEEE else ones, name)


def _nan(name: str) -> int:
    _, fraction_bits, _, special = _FORMATS[name]
    if special is _ZERO_NAN:
        return 1 << FLOAT_WIDTHS[name] - 1
    return _overflow(False, name) | (1 << fraction_bits - 1 if special is _IEEE else 0)


def _with_sign(negative: bool, magnitude: int, name: str) -> int:
    if name == _POWERS_OF_TWO or (magnitude == 0 and _FORMATS[name][3] is _ZERO_NAN):
        return magnitude
    if name == _STORES_LEADING_BIT:
        field, fraction = divmod(magnitude, 1 << 63)
        magnitude = field << 64 | (field > 0) << 63 | fraction
    return negative << FLOAT_WIDTHS[name] - 1 | magnitude
