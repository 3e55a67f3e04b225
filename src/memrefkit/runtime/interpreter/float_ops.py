"""What the float ops of arith and math compute, in doubles. The caller rounds the result."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from memrefkit.ir.types import FloatType
from memrefkit.runtime.interpreter.numbers import exact_rounder, float_from_bits, rounder

Function = Callable[..., Any]


def _total(function: Function, fallback: Function) -> Function:
    """Python raises where IEEE 754 has an infinity or a NaN, which NumPy gives."""

    def compute(*values: float) -> Any:
        try:
            return function(*values)
        except (ValueError, ArithmeticError):
            with np.errstate(all="ignore"):
                return float(fallback(*values))

    return compute


def _integral(function: Callable[[float], float]) -> Function:
    return lambda value: math.copysign(function(value), value) if math.isfinite(value) else value


def _round_away(value: float) -> int:
    return math.trunc(value) + math.trunc(2 * math.fmod(value, 1))


def _extreme(pick: Function, *, keeps_nan: bool) -> Function:
    def compute(left: float, right: float) -> Any:
        if left != left or right != right:
            return left if (left != left) == keeps_nan else right
        return pick(left, right, key=lambda value: (value, math.copysign(1, value)))

    return compute


_divide, _sqrt = _total(operator.truediv, np.divide), _total(math.sqrt, np.sqrt)
_sin, _cos = _total(math.sin, np.sin), _total(math.cos, np.cos)
_maximum, _minimum = _extreme(max, keeps_nan=True), _extreme(min, keeps_nan=True)
_SAME_NAMES = "cbrt cosh exp exp2 expm1 log log10 log1p log2 sinh tan tanh"
_INVERSES = "acos acosh asin asinh atan atan2 atanh"

_FUNCTIONS: dict[str, Function] = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.negf": operator.neg,
    "arith.divf": _divide,
    "arith.remf": _total(math.fmod, np.fmod),
    "arith.maximumf": _maximum,
    "arith.minimumf": _minimum,
    "arith.maxnumf": _extreme(max, keeps_nan=False),
    "arith.minnumf": _extreme(min, keeps_nan=False),
    "math.absf": abs,
    "math.copysign": math.copysign,
    "math.clampf": lambda value, low, high: _maximum(_minimum(value, high), low),
    "math.ceil": _integral(math.ceil),
    "math.floor": _integral(math.floor),
    "math.trunc": _integral(math.trunc),
    "math.round": _integral(_round_away),
    "math.roundeven": _integral(round),
    "math.erf": math.erf,
    "math.erfc": math.erfc,
    "math.powf": _total(math.pow, np.power),
    "math.sqrt": _sqrt,
    "math.sin": _sin,
    "math.cos": _cos,
    "math.sincos": lambda value: (_sin(value), _cos(value)),
    "math.isnan": math.isnan,
    "math.isinf": math.isinf,
    "math.isfinite": math.isfinite,
    **{f"math.{f}": _total(getattr(math, f), getattr(np, f)) for f in _SAME_NAMES.split()},
    **{
        f"math.{f}": _total(getattr(math, f), getattr(np, f"arc{f[1:]}")) for f in _INVERSES.split()
    },
}


def float_functions(type: FloatType) -> dict[str, Function]:
    """By op, the result for operands of this type."""
    narrow, round_once = rounder(type), exact_rounder(type)
    least_normal = _least_normal(type)

    def fused(left: float, right: float, addend: float) -> float:
        if not (math.isfinite(left) and math.isfinite(right)):
            return left * right + addend
        if not math.isfinite(addend):
            return addend
        exact = Fraction(left) * Fraction(right) + Fraction(addend)
        return round_once(exact) if exact else left * right + addend

    def power(base: float, exponent: int) -> Any:
        # By squaring, with each product rounded, as compiled code does.
        result = 1.0
        for bit in reversed(f"{abs(exponent):b}"):
            result = narrow(result * base) if bit == "1" else result
            base = narrow(base * base)
        return _divide(1.0, result) if exponent < 0 else result

    return _FUNCTIONS | {
        "math.fma": fused,
        "math.fpowi": power,
        "math.rsqrt": lambda value: _divide(1.0, narrow(_sqrt(value))),
        "math.isnormal": lambda value: least_normal <= abs(value) <= sys.float_info.max,
    }


def _least_normal(type: FloatType) -> float:
    """Subnormal numbers are evenly spaced up to twice this, where the spacing first grows."""
    spacing = float_from_bits(1, type)
    for bit in range(1, type.width):
        if float_from_bits(2**bit + 1, type) != (2**bit + 1) * spacing:
            return float_from_bits(2 ** (bit - 1), type)
    return spacing


def float_comparison(predicate: str) -> Callable[[float, float], int]:
    if_unordered = -1 if predicate[0] == "u" or predicate == "true" else 0
    fixed = {"false": False, "uno": False, "true": True, "ord": True}.get(predicate)
    holds = getattr(operator, predicate[1:]) if fixed is None else lambda left, right: fixed

    def compare(left: float, right: float) -> int:
        if left != left or right != right:
            return if_unordered
        return -1 if holds(left, right) else 0

    return compare
