"""The atoms that isl can follow exactly: trip counters, extremes, quotients and choices."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import TYPE_CHECKING

from memrefkit.analysis.integers.conditions import (
    Condition,
    all_of,
    any_of,
    holds_at,
    inequalities,
    negation,
    non_negative,
)
from memrefkit.analysis.integers.terms import (
    Atom,
    Bound,
    Case,
    Point,
    Symbolic,
    Term,
    common_divisor,
    common_factor,
    divided,
    evaluate,
    highest,
    interned,
    linear,
    lowest,
)

if TYPE_CHECKING:
    from memrefkit.ir.core import Value


class Trip(Atom):
    """Counts the trips of a loop from 0, for as long as `step * trip < span`.

    With a step that is not constant, only the multiples of `spacing` are real trips.
    """

    __slots__ = ("_bounds", "depth", "spacing", "span", "start", "step", "variable")

    def __init__(
        self,
        span: Term,
        step: int,
        depth: int,
        start: Term = 0,
        variable: Value | None = None,
        spacing: Term = 1,
    ) -> None:
        super().__init__(0, (highest(span) - 1) // step, (span, spacing))
        self.span, self.step, self.spacing, self.depth = span, step, spacing, depth
        #: The loop's variable is `start + step * trip`.
        self.start, self.variable = start, variable
        self._bounds: list[Bound] | None = None

    def bounds(self, upper: bool) -> list[Bound]:
        span, step = self.span, self.step
        if not upper or isinstance(span, int):
            return []
        if self._bounds is None:
            factor = common_divisor(span, step)
            self._bounds = [
                (step // factor, span - 1 if factor == 1 else divided(span - 1, factor))
            ]
        return self._bounds

    def definition(self) -> Condition:
        return all_of(self, _exactly(self.span - 1 - self.step * self))

    def values(self, point: Point) -> range:
        spacing = evaluate(self.spacing, point)
        if spacing < 1:
            raise ArithmeticError
        return range(0, -(-evaluate(self.span, point) // self.step), spacing)


class Extreme(Atom):
    """The least or the greatest of its operands."""

    __slots__ = ("is_least",)

    def __init__(self, is_least: bool, operands: tuple[Term, ...]) -> None:
        low, high = lowest(operands[0]), highest(operands[0])
        for one in operands:
            low = min(low, lowest(one)) if is_least else max(low, lowest(one))
            high = min(high, highest(one)) if is_least else max(high, highest(one))
        super().__init__(low, high, operands)
        self.is_least = is_least

    def bounds(self, upper: bool) -> list[Bound]:
        return [(1, one) for one in self.operands] if upper == self.is_least else []

    def cases(self, upper: bool) -> list[Case]:
        return [] if upper == self.is_least else [(True, one) for one in self.operands]

    def definition(self) -> Condition:
        gaps = [one - self if self.is_least else self - one for one in self.operands]
        return all_of(*map(_exactly, gaps), any_of(*[_exactly(-gap) for gap in gaps]))

    def compute(self, point: Point) -> int:
        values = [evaluate(one, point) for one in self.operands]
        return min(values) if self.is_least else max(values)


class Quotient(Atom):
    """A term divided by a positive constant, rounded down."""

    __slots__ = ("divisor",)

    def __init__(self, dividend: Symbolic, divisor: int) -> None:
        super().__init__(dividend.low // divisor, dividend.high // divisor, (dividend,))
        self.divisor = divisor

    def bounds(self, upper: bool) -> list[Bound]:
        return [(self.divisor, self.operands[0] - (0 if upper else self.divisor - 1))]

    def definition(self) -> Condition:
        rest = self.operands[0] - self.divisor * self
        return all_of(_exactly(rest), _exactly(self.divisor - 1 - rest))

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0], point) // self.divisor


class Narrowed(Atom):
    """A sum whose range is narrower than those of its atoms suggest, such as a remainder."""

    __slots__ = ()

    def __init__(self, term: Symbolic, low: int, high: int) -> None:
        super().__init__(low, high, (term,))

    def bounds(self, upper: bool) -> list[Bound]:
        return [(1, self.operands[0])]

    def definition(self) -> Condition:
        return _is(self, self.operands[0])

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0], point)


class Choice(Atom):
    __slots__ = ("test",)

    def __init__(self, test: Condition, if_true: Term, if_false: Term) -> None:
        low, high = min(lowest(if_true), lowest(if_false)), max(highest(if_true), highest(if_false))
        super().__init__(low, high, (if_true, if_false, *inequalities(test)))
        self.test = test

    def cases(self, upper: bool) -> list[Case]:
        return [(self.test, self.operands[0]), (negation(self.test), self.operands[1])]

    def definition(self) -> Condition:
        return any_of(*[all_of(test, _is(self, value)) for test, value in self.cases(True)])

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0 if holds_at(self.test, point) else 1], point)


class UnlessOverflowed(Atom):
    """A term that holds until a loop's counter overflows; from then on, any in `low..ceiling`."""

    __slots__ = ("overflows",)

    def __init__(self, term: Term, overflows: Condition, low: int, ceiling: Term) -> None:
        super().__init__(low, highest(ceiling), (term, ceiling, *inequalities(overflows)))
        self.overflows = overflows

    @property
    def has_not_overflowed(self) -> Condition:
        """Only then is it known that a run has the value."""
        return _is(self, self.operands[0])

    def bounds(self, upper: bool) -> list[Bound]:
        return [(1, self.operands[1])] if upper else []

    def definition(self) -> Condition:
        within = _exactly(self - self.low), _exactly(self.operands[1] - self)
        return any_of(self.has_not_overflowed, all_of(self.overflows, *within))

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0], point)


def _exactly(term: Term) -> Condition:
    """`term >= 0` in a definition, which must not lean on the ranges that follow from it."""
    return non_negative(term) if isinstance(term, int) else term


def _is(atom: Atom, value: Term) -> Condition:
    return all_of(_exactly(atom - value), _exactly(value - atom))


def extreme(terms: list[Term], is_least: bool) -> Term:
    surest = terms[0]
    for one in terms:
        if highest(one) < highest(surest) if is_least else lowest(one) > lowest(surest):
            surest = one
    kept = [
        one
        for one in terms
        if one is not surest
        and (lowest(one) < highest(surest) if is_least else highest(one) > lowest(surest))
    ]
    if not kept:
        return surest
    kept.append(surest)
    # A factor that is kept outside tells later divisions and loops what divides the result.
    factor = 0
    for one in kept:
        factor = 1 if factor == 1 else gcd(factor, common_factor(one))
    if factor > 1:
        return interned(Extreme, is_least, tuple([divided(one, factor) for one in kept])) * factor
    return interned(Extreme, is_least, tuple(kept))


def quotient(dividend: Term, divisor: int) -> Term:
    """Rounded down. The divisor is positive."""
    if isinstance(dividend, int):
        return dividend // divisor
    whole = {atom: n // divisor for atom, n in dividend.parts.items() if n % divisor == 0}
    parts = {atom: n for atom, n in dividend.parts.items() if n % divisor}
    factor = gcd(divisor, *parts.values())
    outside = linear(whole, dividend.constant // divisor)
    rest = divided(linear(parts, dividend.constant % divisor), factor)
    divisor //= factor
    if isinstance(rest, int) or rest.low // divisor == rest.high // divisor:
        return outside + lowest(rest) // divisor
    return outside + interned(Quotient, rest, divisor)


def remainder(dividend: Term, divisor: int) -> Term:
    """In `0..divisor - 1`. The divisor is positive."""
    rest = dividend - divisor * quotient(dividend, divisor)
    if isinstance(rest, int) or (rest.low >= 0 and rest.high < divisor):
        return rest
    factor = common_factor(rest)
    return interned(Narrowed, divided(rest, factor), 0, (divisor - 1) // factor) * factor


def choice(test: Condition, if_true: Term, if_false: Term) -> Term:
    if test is True or if_true == if_false:
        return if_true
    if test is False:
        return if_false
    if isinstance(test, Symbolic):  # it may only pick the smaller, or the larger
        for is_least, gap in (True, if_false - if_true), (False, if_true - if_false):
            if gap - test in (0, 1):
                return extreme([if_true, if_false], is_least)
    return interned(Choice, test, if_true, if_false)


def atoms_in(terms: Iterable[Term], most: int) -> dict[Atom, None] | None:
    """The atoms of some terms and all that define them; None if there are more than `most`."""
    found: dict[Atom, None] = {}
    pending = list(terms)
    while pending:
        term = pending.pop()
        if not isinstance(term, int):
            for atom in term.parts:
                if atom not in found:
                    found[atom] = None
                    pending += atom.operands
            if len(found) > most:
                return None
    return found
