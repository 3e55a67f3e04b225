"""What the integer ops of arith and math compute. Where the result is poison, it is some number."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from memrefkit.runtime.interpreter.faults import Fault


def _quotient(left: int, right: int) -> int:
    """Rounded towards zero."""
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def integer_functions(width: int) -> dict[str, Callable[..., Any]]:
    """By op, the exact result for operands of this width. The caller keeps its low bits."""
    modulus = 1 << width

    def unsigned(function: Callable[[int, int], Any]) -> Callable[[int, int], Any]:
        return lambda left, right: function(left % modulus, right % modulus)

    def dividing(function: Callable[[int, int], int]) -> Callable[[int, int], int]:
        def divide(left: int, right: int) -> int:
            if right == -1 and 2 * left == -modulus:
                message = f"divides {left} by -1, which overflows {width} bits"
                raise Fault("undefined-behavior", message)
            return function(left, right)

        return divide

    def power(base: int, exponent: int) -> int:
        if exponent >= 0:
            return pow(base, exponent, modulus)
        return pow(_quotient(1, base), -exponent, modulus)

    def halves(product: int) -> tuple[int, int]:
        return product, product >> width

    return {
        "arith.addi": operator.add,
        "arith.subi": operator.sub,
        "arith.muli": operator.mul,
        "arith.andi": operator.and_,
        "arith.ori": operator.or_,
        "arith.xori": operator.xor,
        "arith.maxsi": max,
        "arith.minsi": min,
        "arith.maxui": unsigned(max),
        "arith.minui": unsigned(min),
        "arith.divsi": dividing(_quotient),
        "arith.floordivsi": dividing(operator.floordiv),
        "arith.ceildivsi": dividing(lambda left, right: -(-left // right)),
        "arith.remsi": lambda left, right: left - right * _quotient(left, right),
        "arith.divui": unsigned(operator.floordiv),
        "arith.ceildivui": unsigned(lambda left, right: -(-left // right)),
        "arith.remui": unsigned(operator.mod),
        "arith.shli": lambda value, count: value << min(count % modulus, width),
        "arith.shrsi": lambda value, count: value >> min(count % modulus, width),
        "arith.shrui": lambda value, count: value % modulus >> min(count % modulus, width),
        "arith.addui_extended": unsigned(lambda left, right: halves(left + right)),
        "arith.mului_extended": unsigned(lambda left, right: halves(left * right)),
        "arith.mulsi_extended": lambda left, right: halves(left * right),
        "math.absi": abs,
        "math.ctlz": lambda value: width - (value % modulus).bit_length(),
        "math.cttz": lambda value: (value & -value).bit_length() - 1 if value else width,
        "math.ctpop": lambda value: (value % modulus).bit_count(),
        "math.ipowi": power,
    }


def integer_comparison(predicate: str, width: int) -> Callable[[int, int], int]:
    holds, modulus = getattr(operator, predicate[-2:]), 1 << width
    if predicate[0] == "u":
        return lambda left, right: -1 if holds(left % modulus, right % modulus) else 0
    return lambda left, right: -1 if holds(left, right) else 0
