"""Cheap proofs: replace the newest atom of a sum by one of its bounds, until ranges settle it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, Final, TypeAlias

from mypy_extensions import mypyc_attr

from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import Condition, Junction, conjuncts
from memrefkit.analysis.integers.terms import (
    Atom,
    ConditionalBound,
    Parts,
    Product,
    Symbolic,
    Term,
    accumulate,
    add,
    evaluate,
    newest_of,
    range_of_sum,
)
from memrefkit.analysis.integers.wrapping import Wrapped

_STEPS: Final = 120
_MOST_FACTS_PER_ATOM: Final = 6


class Fact:
    """`term` is not negative, if none of the `needed` is."""

    __slots__ = ("needed", "term")

    def __init__(self, term: Symbolic, needed: Sequence[Term] = ()) -> None:
        self.term, self.needed = term, needed


#: By their newest atom.
Facts: TypeAlias = dict[Atom, list[Fact]]


def facts_from(inequality: Symbolic) -> list[Fact]:
    """It may also say something of older atoms than its newest."""
    facts, parts = [Fact(inequality)], inequality.parts
    newest = newest_of(parts)
    if isinstance(newest, Trip) and parts[newest] < 0:
        at_first = add(inequality, newest, -parts[newest])
        return [*facts, Fact(at_first)] if isinstance(at_first, Symbolic) else facts
    plain: Term = inequality
    needed: list[Term] = []
    for atom, factor in parts.items():
        if isinstance(atom, Wrapped):
            ((terms, _, inner),) = atom.conditional_bounds(factor > 0)
            plain += (inner - atom) * factor
            needed += terms
    return [*facts, Fact(plain, needed)] if needed and isinstance(plain, Symbolic) else facts


@mypyc_attr(allow_interpreted_subclasses=True)
class Prover:
    """A `False` from it means only that it found no proof within its steps."""

    __slots__ = ("_facts", "_fixed", "_nesting", "_steps")

    def __init__(self, facts: Facts, fixed: dict[Atom, int] | None = None) -> None:
        self._facts = facts
        self._fixed = fixed
        self._steps = 0
        self._nesting = 0

    @property
    def facts(self) -> Facts:
        return self._facts

    def proves_sum_fits(self, start: Term, length: Term, limit: Term) -> bool:
        """Whether `start + length <= limit`."""
        parts: Parts = {}
        constant = accumulate(parts, limit, 1)
        constant += accumulate(parts, start, -1) + accumulate(parts, length, -1)
        self._steps = _STEPS
        return self._is_non_negative(parts, constant, ())

    def refutes(self, condition: Condition, given: tuple[Condition, ...] = ()) -> bool:
        if isinstance(condition, bool):
            return not condition
        if not isinstance(condition, Junction):
            self._steps = _STEPS
            opposite = {atom: -factor for atom, factor in condition.parts.items()}
            return self._is_non_negative(opposite, -1 - condition.constant, given)
        members = condition.members
        if not condition.is_all:
            return all(self.refutes(member, given) for member in members)
        return any(
            self.refutes(member, given + members[:position] + members[position + 1 :])
            for position, member in enumerate(members)
        )

    def _is_non_negative(self, parts: Parts, constant: int, given: tuple[Condition, ...]) -> bool:
        """It may change `parts`."""
        if fixed := self._fixed:
            for atom in [atom for atom in parts if atom in fixed]:
                constant += parts.pop(atom) * fixed[atom]
        low, high = range_of_sum(parts, constant)
        self._steps -= 1
        if low >= 0 or high < 0 or self._steps < 0:
            return low >= 0
        newest = newest_of(parts)
        factor = parts.pop(newest)
        upper = factor < 0
        for needed, divisor, bound in self._bounds(newest, upper, given):
            is_valid = not needed or self._all_hold(needed, given)
            if is_valid and self._holds_with(parts, constant, factor, divisor, bound, given):
                return True
        if cases := newest.cases(upper):
            for test, value in cases:
                known = given if test is True else given + conjuncts(test)
                if not self._holds_with(parts, constant, factor, 1, value, known):
                    break
            else:
                return True
        worst = factor * (newest.high if upper else newest.low)
        return self._is_non_negative(parts, constant + worst, given)

    def _bounds(
        self, atom: Atom, upper: bool, given: tuple[Condition, ...]
    ) -> Iterator[ConditionalBound]:
        # A test of a trip, such as that of a `while` loop, is tighter than the trip's own bound.
        is_trip = isinstance(atom, Trip)
        if not is_trip:
            for divisor, bound in atom.bounds(upper):
                yield (), divisor, bound
        for fact in self._facts_on(atom, given):
            own, needed = fact.term.parts[atom], fact.needed
            # In the proof of what it needs, a fact would be tried again without end.
            if (own < 0) == upper and not (needed and self._nesting):
                rest = add(fact.term, atom, -own)
                yield needed, abs(own), rest if upper else -rest
        if is_trip:
            for divisor, bound in atom.bounds(upper):
                yield (), divisor, bound
        yield from atom.conditional_bounds(upper)
        if isinstance(atom, Product):
            *others, last = atom.factors
            signs = [other for other in others if other.low < 0]
            if last not in others:
                scale: Any = prod(others)
                for needed, divisor, bound in self._bounds(last, upper, given):
                    yield [*signs, *needed], divisor, scale * bound
                if upper and isinstance(last, Trip) and isinstance(last.span, int):
                    yield signs, 1, scale * last.high
            if not upper and atom.low < 0:
                yield [*signs, last], 1, 0

    def _all_hold(self, terms: Sequence[Term], given: tuple[Condition, ...]) -> bool:
        self._nesting += 1
        hold = all(self._holds_with({}, 0, 1, 1, term, given) for term in terms)
        self._nesting -= 1
        return hold

    def _facts_on(self, atom: Atom, given: tuple[Condition, ...]) -> list[Fact]:
        found = [Fact(n) for n in given if isinstance(n, Symbolic) and newest_of(n.parts) is atom]
        known = self._facts.get(atom)
        return found + known[: -_MOST_FACTS_PER_ATOM - 1 : -1] if known else found

    def _holds_with(
        self,
        others: Parts,
        constant: int,
        factor: int,
        divisor: int,
        bound: Term,
        given: tuple[Condition, ...],
    ) -> bool:
        """Whether `others + constant + factor * bound / divisor` is above -1."""
        if self._fixed and isinstance(bound, Symbolic) and bound.parts.keys() <= self._fixed.keys():
            value = evaluate(bound, self._fixed)
            bound, divisor = value // divisor if factor < 0 else -(-value // divisor), 1
        if divisor == 1:
            parts = others.copy()
        else:
            parts = {atom: scale * divisor for atom, scale in others.items()}
            constant = constant * divisor + divisor - 1
        constant += accumulate(parts, bound, factor)
        return self._is_non_negative(parts, constant, given) if parts else constant >= 0
