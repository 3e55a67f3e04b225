"""Division on terms, and the results of affine maps."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Final

from memrefkit.analysis.integers.atoms import quotient, remainder
from memrefkit.analysis.integers.terms import (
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
from memrefkit.analysis.integers.wrapping import multiply, wrapped
from memrefkit.layout.affine import AffineConstant, AffineDim, AffineExpr, AffineMap, AffineSymbol
from memrefkit.layout.terms import read_plain_sum


class Modulo(Computed):
    """The remainder by a divisor that is not constant, and not negative."""

    __slots__ = ()

    def __init__(self, dividend: Term, divisor: Term) -> None:
        super().__init__(operator.mod, (dividend, divisor), 0, max(highest(divisor) - 1, 0))

    def bounds(self, upper: bool) -> list[Bound]:
        return [(1, self.operands[1] - 1)] if upper else []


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


_AFFINE: Final[dict[str, Callable[[Term, Term], Term]]] = {
    "+": operator.add,
    "*": lambda left, right: multiply(left, right, 64),
    "floordiv": floor_divide,
    "ceildiv": ceil_divide,
    "mod": modulo,
}

#: A constant, and the position and factor of each operand.
_PlainSum = tuple[int, list[tuple[int, int]]]


def apply_result(map: AffineMap, position: int, operands: Sequence[Term]) -> Term:
    plan = _plans(map)[position]
    if isinstance(plan, AffineExpr):
        return plan.fold(operands[: map.num_dims], operands[map.num_dims :], int, _combined)
    constant, factors = plan
    parts: Parts = {}
    for place, factor in factors:
        constant += accumulate(parts, operands[place], factor)
    return wrapped(linear(parts, constant), 64)


def _combined(kind: str, left: Term, right: Term) -> Term:
    return wrapped(_AFFINE[kind](left, right), 64)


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
