"""What the integer operators compute. Where the result is poison, it is some number."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.runtime.interpreter.faults import Fault


def _quotient(left: int, right: int) -> int:
    """Rounded towards zero."""
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def integer_functions(width: int) -> dict[Operator, Callable[..., Any]]:
    """By operator, the exact result for operands of this width. The caller keeps its low bits."""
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
        "addi": operator.add,
        "subi": operator.sub,
        "muli": operator.mul,
        "andi": operator.and_,
        "ori": operator.or_,
        "xori": operator.xor,
        "maxs": max,
        "mins": min,
        "maxu": unsigned(max),
        "minu": unsigned(min),
        "divs": dividing(_quotient),
        "floordivs": dividing(operator.floordiv),
        "ceildivs": dividing(lambda left, right: -(-left // right)),
        "rems": lambda left, right: left - right * _quotient(left, right),
        "divu": unsigned(operator.floordiv),
        "ceildivu": unsigned(lambda left, right: -(-left // right)),
        "remu": unsigned(operator.mod),
        "shl": lambda value, count: value << min(count % modulus, width),
        "shrs": lambda value, count: value >> min(count % modulus, width),
        "shru": lambda value, count: value % modulus >> min(count % modulus, width),
        "addu_extended": unsigned(lambda left, right: halves(left + right)),
        "mulu_extended": unsigned(lambda left, right: halves(left * right)),
        "muls_extended": lambda left, right: halves(left * right),
        "absi": abs,
        "ctlz": lambda value: width - (value % modulus).bit_length(),
        "cttz": lambda value: (value & -value).bit_length() - 1 if value else width,
        "ctpop": lambda value: (value % modulus).bit_count(),
        "ipowi": power,
        "casts": int,
        "castu": lambda value: value % modulus,
    }


def integer_comparison(predicate: str, width: int) -> Callable[[int, int], bool]:
    holds: Callable[[int, int], bool] = getattr(operator, predicate[-2:])
    modulus = 1 << width
    if predicate[0] == "u":
        return lambda left, right: holds(left % modulus, right % modulus)
    return holds
