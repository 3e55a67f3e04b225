"""Machine arithmetic on terms.

Values that come from inputs are taken to be of everyday size, so `%n + 1` does not wrap. All
other wrapping is exact.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

from memrefkit.analysis.atoms import quotient, remainder
from memrefkit.analysis.terms import (
    HUGE,
    Bound,
    Computed,
    Parts,
    Term,
    accumulate,
    highest,
    interned,
    linear,
    lowest,
)
from memrefkit.layout.affine import AffineConstant, AffineDim, AffineExpr, AffineMap, AffineSymbol
from memrefkit.layout.dynamic import INT64_MAX, INT64_MIN
from memrefkit.layout.terms import read_plain_sum

_EVERYDAY_FACTOR = 2**31
#: A range that reaches this far comes from an input.
_OPEN_ENDED = 2**48


def wrapped(term: Term, width: int) -> Term:
    """The signed value of the low `width` bits."""
    half = 1 << (width - 1)
    if lowest(term) >= -half and highest(term) < half:
        return term
    if not isinstance(term, int) and width >= 32:
        is_size = term.low >= -half and term.high > _OPEN_ENDED
        numbers = term.constant, *term.parts.values()
        if (width >= 64 or is_size) and max(map(abs, numbers)) < _EVERYDAY_FACTOR:
            return term
    return truncated(term, width)


def truncated(term: Term, width: int) -> Term:
    half = 1 << (width - 1)
    return remainder(term + half, 2 * half) - half


class Modulo(Computed):
    """The remainder by a divisor that is not constant, and not negative."""

    __slots__ = ()

    def __init__(self, dividend: Term, divisor: Term) -> None:
        super().__init__(operator.mod, (dividend, divisor), 0, max(highest(divisor) - 1, 0))

    def bounds(self, upper: bool) -> Sequence[Bound]:
        return [(1, self.operands[1] - 1)] if upper else ()


def floor_divide(dividend: Term, divisor: Term) -> Term:
    if isinstance(divisor, int) and divisor:
        return quotient(dividend, divisor) if divisor > 0 else quotient(-dividend, -divisor)
    reach = max(abs(lowest(dividend)), abs(highest(dividend)))
    low = 0 if lowest(dividend) >= 0 and lowest(divisor) >= 0 else -reach
    return computed(operator.floordiv, (dividend, divisor), low, reach)


def ceil_divide(dividend: Term, divisor: Term) -> Term:
    if isinstance(divisor, int) and divisor > 0:
        return quotient(dividend + (divisor - 1), divisor)
    return -floor_divide(-dividend, divisor)


def modulo(dividend: Term, divisor: Term) -> Term:
    """With the sign of the divisor."""
    if isinstance(divisor, int) and divisor > 0:
        return remainder(dividend, divisor)
    if lowest(divisor) >= 0:
        return interned(Modulo, dividend, divisor)
    return computed(operator.mod, (dividend, divisor), lowest(divisor), max(highest(divisor), 0))


def computed(function: Callable[..., int], operands: tuple[Term, ...], low: int, high: int) -> Term:
    if all(isinstance(operand, int) for operand in operands):
        try:
            return function(*operands)
        except ArithmeticError:
            pass  # an atom that never has a value, so that nothing is concluded from it
    return interned(Computed, function, operands, low, high)


_AFFINE: dict[str, Callable[[Term, Term], Term]] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": floor_divide,
    "ceildiv": ceil_divide,
    "mod": modulo,
}

#: A constant, and the position and factor of each operand.
_PlainSum = tuple[int, list[tuple[int, int]]]


def apply_map(map: AffineMap, operands: Sequence[Term]) -> list[Term]:
    results = []
    for plan in _plans(map):
        if isinstance(plan, AffineExpr):
            results.append(apply_expression(plan, map.num_dims, operands))
            continue
        constant, factors = plan
        parts: Parts = {}
        for position, factor in factors:
            operand = operands[position]
            if isinstance(operand, int):
                constant += factor * operand
            else:
                constant += factor * operand.constant
                accumulate(parts, operand, factor)
        result = linear(parts, constant)
        fits = lowest(result) >= INT64_MIN and highest(result) <= INT64_MAX
        results.append(result if fits else wrapped(result, 64))
    return results


def apply_expression(expression: AffineExpr, num_dims: int, operands: Sequence[Term]) -> Term:
    def combine(kind: str, left: Term, right: Term) -> Term:
        result = _AFFINE[kind](left, right)
        return wrapped(result, 64) if kind == "*" or abs(lowest(result)) > HUGE else result

    return wrapped(expression.fold(operands[:num_dims], operands[num_dims:], int, combine), 64)


@lru_cache(maxsize=4096)
def _plans(map: AffineMap) -> list[_PlainSum | AffineExpr]:
    return [_plain_sum(result, map.num_dims) or result for result in map.results]


def _plain_sum(expression: AffineExpr, num_dims: int) -> _PlainSum | None:
    terms = read_plain_sum(expression)
    if terms is None:
        return None
    constant, factors = 0, []
    for term, factor in terms.items():
        if isinstance(term, AffineConstant):
            constant = factor
        elif not isinstance(term, AffineDim | AffineSymbol):
            return None
        elif factor:
            factors.append((term.position + num_dims * term.is_symbolic, factor))
    return constant, factors
