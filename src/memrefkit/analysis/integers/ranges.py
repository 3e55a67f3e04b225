"""Cheap proofs: replace the newest atom of a sum by one of its bounds, until ranges settle it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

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
    evaluate,
    range_of_sum,
    rank_of,
)
from memrefkit.analysis.integers.wrapping import Wrapped

_STEPS = 120
_MOST_FACTS_PER_ATOM = 6


class Fact(NamedTuple):
    """`term` is not negative, if none of the `needed` is."""

    term: Symbolic
    needed: Sequence[Term] = ()


#: By their newest atom.
Facts = Mapping[Atom, Sequence[Fact]]


def newest_atom(term: Symbolic) -> Atom:
    return max(term.parts, key=rank_of)


def facts_from(inequality: Symbolic) -> Iterator[Fact]:
    """It may also say something of older atoms than its newest."""
    yield Fact(inequality)
    newest = newest_atom(inequality)
    if type(newest) is Trip and (own := inequality.parts[newest]) < 0:
        if isinstance(at_first := inequality - own * newest, Symbolic):
            yield Fact(at_first)
        return
    plain: Term = inequality
    needed: list[Term] = []
    for atom, factor in inequality.parts.items():
        if type(atom) is Wrapped:
            ((terms, _, inner),) = atom.conditional_bounds(factor > 0)
            plain += (inner - atom) * factor
            needed += terms
    if needed and isinstance(plain, Symbolic):
        yield Fact(plain, needed)


class Prover:
    """A `False` from it means only that it found no proof within its steps."""

    __slots__ = ("_facts", "_fixed", "_nesting", "_steps")

    def __init__(self, facts: Facts, fixed: Mapping[Atom, int] | None = None) -> None:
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
        constant = 0
        for term, sign in (limit, 1), (start, -1), (length, -1):
            if isinstance(term, int):
                constant += sign * term
            else:
                constant += sign * term.constant
                accumulate(parts, term, sign)
        self._steps = _STEPS
        return self._is_non_negative(parts, constant, ())

    def refutes(self, condition: Condition, given: Sequence[Condition] = ()) -> bool:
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
            self.refutes(member, [*given, *members[:position], *members[position + 1 :]])
            for position, member in enumerate(members)
        )

    def _is_non_negative(self, parts: Parts, constant: int, given: Sequence[Condition]) -> bool:
        """It may change `parts`."""
        if fixed := self._fixed:
            for atom in [atom for atom in parts if atom in fixed]:
                constant += parts.pop(atom) * fixed[atom]
        low, high = range_of_sum(parts, constant)
        self._steps -= 1
        if low >= 0 or high < 0 or self._steps < 0:
            return low >= 0
        newest = max(parts, key=rank_of)
        factor = parts.pop(newest)
        upper = factor < 0
        for needed, divisor, bound in self._bounds(newest, upper, given):
            is_valid = not needed or self._all_hold(needed, given)
            if is_valid and self._holds_with(parts, constant, factor, divisor, bound, given):
                return True
        if cases := newest.cases(upper):
            for test, value in cases:
                known = given if test is True else [*given, *conjuncts(test)]
                if not self._holds_with(parts, constant, factor, 1, value, known):
                    break
            else:
                return True
        worst = factor * (newest.high if upper else newest.low)
        return self._is_non_negative(parts, constant + worst, given)

    def _bounds(
        self, atom: Atom, upper: bool, given: Sequence[Condition]
    ) -> Iterator[ConditionalBound]:
        # A test of a trip, such as that of a `while` loop, is tighter than the trip's own bound.
        is_trip = type(atom) is Trip
        for divisor, bound in () if is_trip else atom.bounds(upper):
            yield (), divisor, bound
        for fact, needed in self._facts_on(atom, given) if given or self._facts else ():
            own = fact.parts[atom]
            # In the proof of what it needs, a fact would be tried again without end.
            if (own < 0) is upper and not (needed and self._nesting):
                rest = fact - own * atom
                yield needed, abs(own), rest if upper else -rest
        for divisor, bound in atom.bounds(upper) if is_trip else ():
            yield (), divisor, bound
        yield from atom.conditional_bounds(upper)
        if type(atom) is Product:
            *others, last = atom.operands
            signs = [other for other in others if other.low < 0]
            if last not in others:
                scale: Any = prod(others)
                for needed, divisor, bound in self._bounds(last, upper, given):
                    yield [*signs, *needed], divisor, scale * bound
            if not upper and atom.low < 0:
                yield [*signs, last], 1, 0

    def _all_hold(self, terms: Sequence[Term], given: Sequence[Condition]) -> bool:
        self._nesting += 1
        hold = all(self._holds_with({}, 0, 1, 1, term, given) for term in terms)
        self._nesting -= 1
        return hold

    def _facts_on(self, atom: Atom, given: Sequence[Condition]) -> list[Fact]:
        local = [one for one in given if isinstance(one, Symbolic) and newest_atom(one) is atom]
        return [*map(Fact, local), *self._facts.get(atom, ())[: -_MOST_FACTS_PER_ATOM - 1 : -1]]

    def _holds_with(
        self,
        others: Parts,
        constant: int,
        factor: int,
        divisor: int,
        bound: Term,
        given: Sequence[Condition],
    ) -> bool:
        """Whether `others + constant + factor * bound / divisor` is above -1."""
        if self._fixed and isinstance(bound, Symbolic) and bound.parts.keys() <= self._fixed.keys():
            value = evaluate(bound, self._fixed)
            bound, divisor = value // divisor if factor < 0 else -(-value // divisor), 1
        if divisor == 1:
            parts = {**others}
        else:
            parts = {atom: scale * divisor for atom, scale in others.items()}
            constant = constant * divisor + divisor - 1
        if isinstance(bound, int):
            constant += factor * bound
        else:
            constant += factor * bound.constant
            accumulate(parts, bound, factor)
        return self._is_non_negative(parts, constant, given) if parts else constant >= 0
