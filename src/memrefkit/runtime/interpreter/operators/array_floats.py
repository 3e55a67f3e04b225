"""The float operators on whole arrays, for `f16`, `bf16`, `f32` and `f64`."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from memrefkit.ir.builtin.types import BF16, F16, F32, F64, FloatType
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.interpreter.operators.scalar_floats import (
    Function,
    float_functions,
    read_predicate,
)

TYPES = F16, BF16, F32, F64


def _extreme(is_max: bool, keeps_nan: bool) -> Function:
    """NumPy's own leave it open which of two zeros they give."""
    beats = operator.gt if is_max else operator.lt

    def pick(left: Array, right: Array) -> Any:
        is_tie_won = (left == right) & (np.signbit(left) != is_max)
        is_nan = left != left if keeps_nan else (right != right) & (left == left)
        return np.where(beats(left, right) | is_tie_won | is_nan, left, right)

    return pick


_maximum, _minimum = _extreme(True, True), _extreme(False, True)


def _round_away(value: Array) -> Any:
    whole = np.trunc(value)
    return np.where(abs(value - whole) >= 0.5, whole + np.sign(value), whole)


#: These give the correctly rounded result in any precision.
_EXACT: dict[str, Function] = {
    "addf": np.add,
    "subf": np.subtract,
    "mulf": np.multiply,
    "divf": np.divide,
    "remf": np.fmod,
    "sqrt": np.sqrt,
    "ceil": np.ceil,
    "floor": np.floor,
    "trunc": np.trunc,
    "roundeven": np.rint,
    "round": _round_away,
    "maximumf": _maximum,
    "minimumf": _minimum,
    "maxnumf": _extreme(True, False),
    "minnumf": _extreme(False, False),
    "clampf": lambda value, low, high: _maximum(_minimum(value, high), low),
}
#: ml_dtypes computes these in `f32`, which has digits enough to be rounded once more.
_NATIVE_BF16 = "addf", "subf", "mulf"
_TESTS = "isnan", "isinf", "isfinite"
_SAME_NAMES = "cbrt sin cos tan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p"
#: In doubles, these may be a last bit away from the C library's, which a narrower type rounds off.
_CLOSE: dict[str, Function] = {
    "powf": np.power,
    **{name: getattr(np, name) for name in _SAME_NAMES.split()},
    **{
        f"a{name}": getattr(np, f"arc{name}")
        for name in ["sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh"]
    },
}


def doubles(stored: Array) -> Array:
    return stored.astype(np.float64, copy=False)


def _to_odd(nearest: Array, error: Array) -> Array:
    """Of the two floats around an inexact result, the odd one. It can then be rounded once more."""
    is_even = nearest.view(f"i{nearest.itemsize}") % 2 == 0
    if not (is_off := is_even & (abs(error) > 0)).any():
        return nearest
    further = np.nextafter(nearest, np.copysign(np.inf, error).astype(nearest.dtype))
    return np.where(is_off, further, nearest)


def _exact_sum(left: Array, right: Array) -> tuple[Array, Array]:
    """The nearest float, and what that lacks."""
    total = left + right
    part = total - left
    return total, (left - (total - part)) + (right - part)


def _halves(value: Array) -> tuple[Array, Array]:
    scaled = value * (2.0**27 + 1)
    high = scaled - (scaled - value)
    return high, value - high


class Floats:
    """Arrays of one of the `TYPES`."""

    def __init__(self, type: FloatType) -> None:
        self._type, self._stored = type, dtype_of(type)
        self._scalar = float_functions(type)

    def rounded(self, exact: Array) -> Array:
        """From doubles."""
        if self._type == BF16:  # to which the way is through `f32`
            single = exact.astype(np.float32)
            exact = _to_odd(single, exact - doubles(single))
        return exact.astype(self._stored, copy=False)

    def of_integers(self, integers: Array) -> Array:
        if integers.itemsize < 8 or self._type == F64:
            return self.rounded(doubles(integers))
        low = integers & integers.dtype.type(2**32 - 1)
        return self.rounded(_to_odd(*_exact_sum(doubles(integers - low), doubles(low))))

    def function(self, name: Any) -> Function | None:
        """For an operator whose operands are all of this type. None if it has no such form."""
        if name in _EXACT:
            exact = _EXACT[name]
            is_native = self._type in (F32, F64) or (self._type == BF16 and name in _NATIVE_BF16)
            return exact if is_native else self._in_doubles(exact)
        if name in _TESTS:
            test: Function = getattr(np, name)
            return test
        if name in _CLOSE and self._type != F64:
            return self._in_doubles(_CLOSE[name])
        if name in _CLOSE or name in ("erf", "erfc"):
            each = np.frompyfunc(self._scalar[name], 1 + (name in ("powf", "atan2")), 1)
            return self._in_doubles(lambda *values: np.asarray(each(*values), np.float64))
        if name == "rsqrt":
            root = self._in_doubles(np.sqrt)
            return lambda value: self.rounded(np.reciprocal(doubles(root(value))))
        if name == "fma":
            return self._fused_doubles if self._type == F64 else self._fused
        return self._on_sign(name) if name in ("negf", "absf", "copysign") else None

    def _in_doubles(self, function: Function) -> Function:
        return lambda *stored: self.rounded(function(*map(doubles, stored)))

    def _on_sign(self, name: str) -> Function:
        """By the bits, so that a NaN stays as it is."""
        bits, stored = np.dtype(f"u{self._stored.itemsize}"), self._stored
        sign = bits.type(1 << self._type.width - 1)
        if name == "negf":
            return lambda value: (value.view(bits) ^ sign).view(stored)
        if name == "absf":
            return lambda value: (value.view(bits) & ~sign).view(stored)
        return lambda value, other: (value.view(bits) & ~sign | other.view(bits) & sign).view(
            stored
        )

    def _fused(self, left: Array, right: Array, addend: Array) -> Array:
        total, error = _exact_sum(doubles(left) * doubles(right), doubles(addend))
        return self.rounded(_to_odd(total, error) if np.count_nonzero(error) else total)

    def _fused_doubles(self, left: Array, right: Array, addend: Array) -> Array:
        """Boldo and Melquiond's emulation, which holds unless some part overflows or underflows."""
        product = left * right
        (a, b), (c, d) = _halves(left), _halves(right)
        lack = ((a * c - product) + a * d + b * c) + b * d
        total, error = _exact_sum(addend, product)
        rest = _to_odd(*_exact_sum(error, lack))
        result = np.where(rest == 0, total, total + rest)
        is_tiny = (abs(product) < 2.0**-900) & (left != 0) & (right != 0)
        if (is_extreme := is_tiny | ~np.isfinite(result)).any():
            operands = [
                one[is_extreme].tolist() for one in np.broadcast_arrays(left, right, addend)
            ]
            result[is_extreme] = list(map(self._scalar["fma"], *operands))
        return result

    def comparison(self, predicate: str) -> Function:
        holds, if_unordered = read_predicate(predicate)
        if hasattr(operator, predicate[1:]) and holds(np.nan, np.nan) == if_unordered:
            return holds
        return lambda left, right: np.where(
            (left == left) & (right == right), holds(left, right), if_unordered
        )


def to_integers(stored: Array) -> Any:
    """The low 64 bits of each whole part; 0 for what is not finite."""
    whole = np.trunc(doubles(stored))
    if (abs(whole) < 2.0**63).all():
        return whole.astype(np.int64)
    low = np.fmod(np.where(np.isfinite(whole), whole, 0), 2.0**64)
    size = abs(low).astype(np.uint64)
    return np.where(low < 0, -size, size)
