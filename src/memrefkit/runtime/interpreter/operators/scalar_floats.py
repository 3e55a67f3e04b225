"""What the float operators compute, in doubles. The caller rounds the result."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from memrefkit.ir.builtin.types import FloatType
from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.runtime.interpreter.values.numbers import exact_rounder, float_from_bits, rounder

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


def _to_integer(value: float) -> int:
    return int(value) if math.isfinite(value) else 0


def _extreme(pick: Function, *, keeps_nan: bool) -> Function:
    def compute(left: float, right: float) -> Any:
        if left != left or right != right:
            return left if (left != left) == keeps_nan else right
        if left == right:  # as zeros of two signs are
            return pick(left, right, key=lambda value: math.copysign(1, value))
        return pick(left, right)

    return compute


_divide, _sqrt = _total(operator.truediv, np.divide), _total(math.sqrt, np.sqrt)
_sin, _cos = _total(math.sin, np.sin), _total(math.cos, np.cos)
_maximum, _minimum = _extreme(max, keeps_nan=True), _extreme(min, keeps_nan=True)
_SAME_NAMES: tuple[Operator, ...] = ("cbrt", "cosh", "sinh", "tan", "tanh", "exp", "exp2", "expm1")
_SAME_NAMES += "log", "log10", "log1p", "log2"
_INVERSES: tuple[Operator, ...] = ("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh")

_FUNCTIONS: dict[Operator, Function] = {
    "addf": operator.add,
    "subf": operator.sub,
    "mulf": operator.mul,
    "negf": operator.neg,
    "divf": _divide,
    "remf": _total(math.fmod, np.fmod),
    "maximumf": _maximum,
    "minimumf": _minimum,
    "maxnumf": _extreme(max, keeps_nan=False),
    "minnumf": _extreme(min, keeps_nan=False),
    "absf": abs,
    "copysign": math.copysign,
    "clampf": lambda value, low, high: _maximum(_minimum(value, high), low),
    "ceil": _integral(math.ceil),
    "floor": _integral(math.floor),
    "trunc": _integral(math.trunc),
    "round": _integral(_round_away),
    "roundeven": _integral(round),
    "erf": math.erf,
    "erfc": math.erfc,
    "powf": _total(math.pow, np.power),
    "sqrt": _sqrt,
    "sin": _sin,
    "cos": _cos,
    "sincos": lambda value: (_sin(value), _cos(value)),
    "isnan": math.isnan,
    "isinf": math.isinf,
    "isfinite": math.isfinite,
    "fptosi": _to_integer,
    "fptoui": _to_integer,
    **{f: _total(getattr(math, f), getattr(np, f)) for f in _SAME_NAMES},
    **{f: _total(getattr(math, f), getattr(np, f"arc{f[1:]}")) for f in _INVERSES},
}


def float_functions(type: FloatType) -> dict[Operator, Function]:
    """By operator, the result for operands of this type."""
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
        "fma": fused,
        "fpowi": power,
        "rsqrt": lambda value: _divide(1.0, narrow(_sqrt(value))),
        "isnormal": lambda value: least_normal <= abs(value) <= sys.float_info.max,
    }


def _least_normal(type: FloatType) -> float:
    """Subnormal numbers are evenly spaced up to twice this, where the spacing first grows."""
    spacing = float_from_bits(1, type)
    for bit in range(1, type.width):
        if float_from_bits(2**bit + 1, type) != (2**bit + 1) * spacing:
            return float_from_bits(2 ** (bit - 1), type)
    return spacing


def read_predicate(predicate: str) -> tuple[Function, bool]:
    """What `cmpf` tests of two numbers, and what it gives if one is a NaN."""
    if_unordered = predicate[0] == "u" or predicate == "true"
    fixed = {"false": False, "uno": False, "true": True, "ord": True}.get(predicate)
    holds: Function = getattr(operator, predicate[1:]) if fixed is None else lambda *values: fixed
    return holds, if_unordered


def float_comparison(predicate: str) -> Callable[[float, float], bool]:
    holds, if_unordered = read_predicate(predicate)
    if holds(math.nan, math.nan) == if_unordered:
        return holds
    return lambda left, right: (
        holds(left, right) if left == left and right == right else if_unordered
    )
