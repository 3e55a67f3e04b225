"""Terms and conditions with some of their atoms replaced."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import prod

from memrefkit.analysis.integers.arithmetic import Modulo, computed, modulo
from memrefkit.analysis.integers.atoms import (
    Choice,
    Extreme,
    Narrowed,
    Quotient,
    Trip,
    UnlessOverflowed,
    choice,
    extreme,
    quotient,
)
from memrefkit.analysis.integers.conditions import (
    Condition,
    Junction,
    Unknown,
    all_of,
    any_of,
    at_most,
    below,
    conjuncts,
    non_negative,
)
from memrefkit.analysis.integers.terms import Atom, Computed, Product, Term, interned
from memrefkit.analysis.integers.wrapping import Wrapped, moved_into


class Substitution:
    """An atom that is defined by replaced ones is made again from their replacements.

    It recurses through definitions, so first see with `atoms_in` that there are not too many.
    """

    def __init__(self, replace: Callable[[Atom], Term | None]) -> None:
        """`replace` is asked once for each atom, and gives None to keep it."""
        self._replace = replace
        self._done: dict[Atom, Term] = {}

    def term(self, term: Term) -> Term:
        if not isinstance(term, int):
            for atom in term.parts:
                if atom not in self._done:
                    given = self._replace(atom)
                    self._done[atom] = self._rebuilt(atom) if given is None else given
            if any(self._done[atom] is not atom for atom in term.parts):
                parts = [self._done[atom] * factor for atom, factor in term.parts.items()]
                return sum(parts, term.constant)
        return term

    def terms(self, terms: Iterable[Term]) -> list[Term]:
        return [self.term(one) for one in terms]

    def condition(self, condition: Condition) -> Condition:
        if isinstance(condition, Junction):
            join = all_of if condition.is_all else any_of
            return join(*map(self.condition, condition.members))
        return condition if isinstance(condition, bool) else non_negative(self.term(condition))

    def is_real(self, trip: Trip) -> Condition:
        """That the loop has the trip which replaces this one."""
        new = self.term(trip)
        return all_of(at_most(0, new), below(new * trip.step, self.term(trip.span)))

    def steps(self, steps: Iterable[Trip | Condition]) -> list[Trip | Condition]:
        """A path, each of whose loops is kept or is replaced by another loop."""
        new: list[Trip | Condition] = []
        for step in steps:
            if isinstance(step, Trip):
                trip = self.term(step)
                new += [trip] if isinstance(trip, Trip) else conjuncts(self.is_real(step))
            else:
                new += conjuncts(self.condition(step))
        return new

    def twin(self, atom: Trip | Unknown) -> Atom:
        """A new atom that may take the same values, independently of the old one."""
        if isinstance(atom, Trip):
            span, spacing, start = self.terms((atom.span, atom.spacing, atom.start))
            return Trip(span, atom.step, atom.depth, start, atom.variable, spacing)
        unknown = Unknown(atom.name, atom.origin, atom.depth, atom.low, atom.high)
        unknown.is_size, unknown.has_range_of_size = atom.is_size, atom.has_range_of_size
        unknown.is_external = atom.is_external
        self._done[atom] = unknown  # its first state is said of itself
        unknown.first = self.condition(atom.first)
        unknown.operands = tuple(self.terms(atom.operands))
        return unknown

    def _rebuilt(self, atom: Atom) -> Term:
        if isinstance(atom, Unknown):
            return atom
        operands = self.terms(atom.operands)
        is_kept = all(new is old for new, old in zip(operands, atom.operands, strict=True))
        if isinstance(atom, Trip):
            return atom if is_kept else self.twin(atom)
        if is_kept:
            return atom
        first = operands[0]
        if isinstance(atom, Extreme):
            return extreme(operands, atom.is_least)
        if isinstance(atom, Quotient):
            return quotient(first, atom.divisor)
        if isinstance(atom, Narrowed):
            return (
                first if isinstance(first, int) else interned(Narrowed, first, atom.low, atom.high)
            )
        if isinstance(atom, Choice):
            return choice(self.condition(atom.test), first, operands[1])
        if isinstance(atom, UnlessOverflowed):
            return UnlessOverflowed(first, self.condition(atom.overflows), atom.low, operands[1])
        if isinstance(atom, Wrapped):
            return moved_into(first, atom.least, atom.modulus)
        if isinstance(atom, Product):
            return prod(operands)
        if isinstance(atom, Modulo):
            return modulo(first, operands[1])
        assert isinstance(atom, Computed)
        return computed(atom.function, tuple(operands), atom.low, atom.high)


def independent(is_private: Callable[[Trip | Unknown], bool]) -> Substitution:
    """It gives a twin for each private trip and unknown: the same code, in another run of it."""

    def replace(atom: Atom) -> Term | None:
        return new.twin(atom) if isinstance(atom, Trip | Unknown) and is_private(atom) else None

    new = Substitution(replace)
    return new
