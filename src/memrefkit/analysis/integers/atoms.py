"""The atoms that isl can follow exactly: trip counters, extremes, quotients and choices."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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
    common_factor,
    divided,
    evaluate,
    highest,
    interned,
    linear,
    lowest,
    next_rank,
)

if TYPE_CHECKING:
    from memrefkit.ir.core import Value


class Trip(Atom):
    """Counts the trips of a loop from 0, for as long as `step * trip < span`.

    With a step that is not constant, only the multiples of `spacing` are real trips.
    """

    __slots__ = ("_bounds", "depth", "spacing", "span", "start", "step", "variable")

    def __init__(
        self, span: Term, step: int, depth: int, start: Term = 0, variable: Value | None = None
    ) -> None:
        self.span = span
        self.step = step
        self.depth = depth
        #: The loop's variable is `start + step * trip`.
        self.start = start
        self.variable = variable
        self.spacing: Term = 1
        self.low = 0
        self.high = ((span if isinstance(span, int) else span.high) - 1) // step
        self.rank = next_rank()
        self._bounds: Sequence[Bound] = ()

    @property
    def operands(self) -> Sequence[Term]:  # type: ignore[override]
        return self.span, self.spacing

    def bounds(self, upper: bool) -> Sequence[Bound]:
        span, step = self.span, self.step
        if not upper or isinstance(span, int):
            return ()
        if not self._bounds:
            factor = gcd(step, *span.parts.values())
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

    __slots__ = ("is_least", "operands")

    def __init__(self, is_least: bool, *operands: Term) -> None:
        pick = min if is_least else max
        self.is_least, self.operands = is_least, operands
        self.low, self.high = pick(map(lowest, operands)), pick(map(highest, operands))
        self.rank = next_rank()

    def bounds(self, upper: bool) -> Sequence[Bound]:
        return [(1, one) for one in self.operands] if upper is self.is_least else ()

    def cases(self, upper: bool) -> Sequence[Case]:
        return () if upper is self.is_least else [(True, one) for one in self.operands]

    def definition(self) -> Condition:
        gaps = [one - self if self.is_least else self - one for one in self.operands]
        return all_of(*map(_exactly, gaps), any_of(*[_exactly(-gap) for gap in gaps]))

    def compute(self, point: Point) -> int:
        values = [evaluate(one, point) for one in self.operands]
        return min(values) if self.is_least else max(values)


class Quotient(Atom):
    """A term divided by a positive constant, rounded down."""

    __slots__ = ("divisor", "operands")

    def __init__(self, dividend: Symbolic, divisor: int) -> None:
        self.operands, self.divisor = (dividend,), divisor
        self.low, self.high = dividend.low // divisor, dividend.high // divisor
        self.rank = next_rank()

    def bounds(self, upper: bool) -> Sequence[Bound]:
        return [(self.divisor, self.operands[0] - (0 if upper else self.divisor - 1))]

    def definition(self) -> Condition:
        rest = self.operands[0] - self.divisor * self
        return all_of(_exactly(rest), _exactly(self.divisor - 1 - rest))

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0], point) // self.divisor


class Narrowed(Atom):
    """A sum whose range is narrower than those of its atoms suggest, such as a remainder."""

    __slots__ = ("operands",)

    def __init__(self, term: Symbolic, low: int, high: int) -> None:
        self.operands, self.low, self.high, self.rank = (term,), low, high, next_rank()

    def bounds(self, upper: bool) -> Sequence[Bound]:
        return [(1, self.operands[0])]

    def definition(self) -> Condition:
        return _is(self, self.operands[0])

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0], point)


class Choice(Atom):
    __slots__ = ("operands", "test")

    def __init__(self, test: Condition, if_true: Term, if_false: Term) -> None:
        self.test, self.operands = test, (if_true, if_false, *inequalities(test))
        self.low = min(lowest(if_true), lowest(if_false))
        self.high = max(highest(if_true), highest(if_false))
        self.rank = next_rank()

    def cases(self, upper: bool) -> Sequence[Case]:
        return (self.test, self.operands[0]), (negation(self.test), self.operands[1])

    def definition(self) -> Condition:
        return any_of(*[all_of(test, _is(self, value)) for test, value in self.cases(True)])

    def compute(self, point: Point) -> int:
        return evaluate(self.operands[0 if holds_at(self.test, point) else 1], point)


class UnlessOverflowed(Atom):
    """A term that holds until a loop's counter overflows; from then on, any in `low..ceiling`."""

    __slots__ = ("operands", "overflows")

    def __init__(self, term: Term, overflows: Condition, low: int, ceiling: Term) -> None:
        self.overflows, self.operands = overflows, (term, ceiling, *inequalities(overflows))
        self.low, self.high, self.rank = low, highest(ceiling), next_rank()

    @property
    def has_not_overflowed(self) -> Condition:
        """Only then is it known that a run has the value."""
        return _is(self, self.operands[0])

    def bounds(self, upper: bool) -> Sequence[Bound]:
        return [(1, self.operands[1])] if upper else ()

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


def extreme(terms: Sequence[Term], is_least: bool) -> Term:
    if len(terms) == 1:
        return terms[0]
    if is_least:
        surest = min(terms, key=highest)
        limit = highest(surest)
        kept = [one for one in terms if one is not surest and lowest(one) < limit]
    else:
        surest = max(terms, key=lowest)
        limit = lowest(surest)
        kept = [one for one in terms if one is not surest and highest(one) > limit]
    if not kept:
        return surest
    kept.append(surest)
    # A factor that is kept outside tells later divisions and loops what divides the result.
    factor = gcd(*map(common_factor, kept))
    if factor > 1:
        return interned(Extreme, is_least, *[divided(one, factor) for one in kept]) * factor
    return interned(Extreme, is_least, *kept)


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
