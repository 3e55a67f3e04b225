"""Telling a changed result from one that is only rounded in another way."""

from __future__ import annotations

import re
from collections.abc import Container
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from memrefkit.runtime.dtypes import Array, float_info, is_float, precision_of

_NUMBER = r"(-?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan))"
#: Where a memref lies, and how it is laid out, is no part of what a program prints.
_PLACE = r"base@ = \w+|offset = -?\d+|strides = \[.*?\]"
_PRINTED_DIGITS = 6
#: No product of a few of our exact inputs has a smaller part.
_FINEST_GRID = 2.0**-12


class Tolerance(NamedTuple):
    #: In bits, of the narrowest float type of the first side.
    precision: int | None
    rtol: float | None = None
    atol: float | None = None

    @property
    def is_default(self) -> bool:
        return self.rtol is None and self.atol is None

    @property
    def relative(self) -> float:
        """By default three fifths of the bits must be right."""
        if self.rtol is not None:
            return self.rtol
        return float(2 ** (0.6 * (1 - self.precision))) if self.precision else 0.0

    def allowed(self, expected: Array) -> Array:
        """An element may be what is left when numbers of the usual size cancel."""
        size = np.abs(np.nan_to_num(expected, nan=0, posinf=0, neginf=0))
        usual = float(np.median(size[size > 0])) if size.any() else 0.0
        absolute = self.relative * usual if self.atol is None else self.atol
        return np.asarray(self.relative * size + absolute)


def widened(array: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def unequal(expected: Array, actual: Array) -> Array:
    """A NaN equals a NaN, and a zero a zero, whatever their bits."""
    if not is_float(expected):
        return np.asarray(expected != actual.view(expected.dtype))
    with np.errstate(invalid="ignore"):
        return np.asarray((expected != actual) & ~(np.isnan(expected) & np.isnan(actual)))


def beyond(expected: Array, actual: Array, allowed: Array | float) -> Array:
    with np.errstate(all="ignore"):
        is_near = np.abs(widened(expected) - widened(actual)) <= allowed
    return np.asarray(unequal(expected, actual) & ~is_near)


def look_exact(expected: Array, actual: Array, precision: int) -> bool:
    """Whether all their values leave so many bits unused that nothing can have been rounded."""
    values = np.concatenate([widened(expected).ravel(), widened(actual).ravel()])
    values = np.concatenate([values.real, values.imag])
    values = values[np.isfinite(values)]
    largest = np.abs(values).max(initial=_FINEST_GRID)
    grid = max(
        2.0 ** (np.floor(np.log2(largest)) + 1 - precision + max(precision // 3, 2)), _FINEST_GRID
    )
    return not np.fmod(values, grid).any()


def may_have_overflowed(expected: Array, actual: Array) -> Array:
    """On made-up inputs, the same operations in another order can give NaN or infinity."""
    huge = float(float_info(expected.dtype).max) ** 0.5
    first, second = widened(expected), widened(actual)
    return np.asarray(np.isnan(first) | ~((np.abs(first) < huge) | (np.abs(second) < huge)))


def nudged(array: Array, precision: int, salt: int) -> Array:
    """Each float moved by about a rounding error. Equal ones stay equal."""
    if not is_float(array):
        return array
    wide = widened(array)
    with np.errstate(all="ignore"):
        chance = np.nan_to_num(np.sin(np.abs(wide + 0.37) * 1e4 * (salt + 1)))
        step = 2.0 ** (1 - min(precision, precision_of(array.dtype)))
        return np.asarray(wide * (1 + 2 * step * chance)).astype(array.dtype)


def _lines_of(text: str) -> list[str]:
    return re.sub(_PLACE, "...", text).split("\n")


def differing_lines(
    expected: str, actual: str, tolerance: Tolerance, unstable: Container[int] = ()
) -> list[tuple[int, str | None, str | None]]:
    """The number of each, from 0, and both texts; None past the last line."""
    pairs = list(enumerate(zip_longest(_lines_of(expected), _lines_of(actual))))
    pairs = [(at, pair) for at, pair in pairs if pair[0] != pair[1] and at not in unstable]
    return [(at, old, new) for at, (old, new) in pairs if not _are_close(old, new, tolerance)]


def _are_close(old: str | None, new: str | None, tolerance: Tolerance) -> bool:
    if old is None or new is None or not tolerance.precision:
        return False
    olds, news = re.split(_NUMBER, old), re.split(_NUMBER, new)
    if olds[::2] != news[::2]:
        return False
    expected, actual = (np.array(list(map(float, words[1::2]))) for words in (olds, news))
    allowed = tolerance.allowed(expected) + np.abs(expected) * 10.0 ** (1 - _PRINTED_DIGITS)
    # A float is not printed with so many digits.
    is_integer = [
        one.lstrip("-").isdigit() and len(one) > _PRINTED_DIGITS + 1 for one in olds[1::2]
    ]
    if any(a != b for a, b, check in zip(olds[1::2], news[1::2], is_integer, strict=True) if check):
        return False
    return not beyond(expected, actual, np.nan_to_num(allowed, posinf=0)).any()
