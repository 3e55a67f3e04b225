"""Questions for isl. They are put as text with numbered variables, so equal forms share answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeVar, cast

import islpy as isl

from memrefkit.analysis.integers.atoms import Quotient
from memrefkit.analysis.integers.conditions import Condition, Junction, Unknown, inequalities
from memrefkit.analysis.integers.terms import Atom, Computed, Symbolic, Term
from memrefkit.analysis.integers.wrapping import Wrapped, may_wrap

T = TypeVar("T")
#: Some further atoms, and a condition on them.
Exclusion = tuple[Sequence[Atom], Condition]

#: isl's own measure of work, for one question. It is the same on every machine.
_OPERATIONS = 400_000
#: With numbers of 64 bits, each operation can take very much longer.
_OPERATIONS_ON_LONG_NUMBERS = 120_000
#: Factors and divisors that do not suit each other make isl's numbers grow with each operation, so
#: that its whole budget can take minutes. This is divided by one more than the count of such atoms.
_OPERATIONS_ON_GROWING_NUMBERS = 60_000
#: To eliminate an atom with such a factor makes numbers grow too.
_LARGE_FACTOR = 1000
_REMEMBERED = 4096
#: Long numbers are slow, so a range this wide is left out unless something wraps.
_WIDE_RANGE = 2**48
_WIDEST_RANGE = 2**128


class TooHard(Exception):
    """isl ran out of its budget."""


class Space:
    """The points that some atoms can take. Conditions narrow it."""

    def __init__(
        self,
        atoms: Sequence[Atom],
        conditions: Sequence[Condition],
        excluded: Sequence[Exclusion] = (),
    ) -> None:
        """A point is `excluded` if some values of further atoms meet a condition with it."""
        self._names = names = {atom: f"x{number}" for number, atom in enumerate(atoms)}
        self._text = f"[{', '.join(names.values())}] : {_clauses(atoms, conditions, names)}"
        self._budget = _budget(atoms, excluded)
        for own, condition in excluded:
            more = {atom: f"y{number}" for number, atom in enumerate(own)}
            clauses = _clauses(own, [condition], {**names, **more})
            some = f"exists {', '.join(more.values())} : " if own else ""
            self._text += f" and not ({some}{clauses})"

    def sample(self, *conditions: Condition) -> dict[Atom, int] | None:
        """A point that meets the conditions: the first, if there is a first."""
        found = _answer(_sample(self._narrowed(conditions), self._budget))
        return dict(zip(self._names, found[0], strict=True)) if found else None

    def always_allows(self, condition: Condition, given: int, where: Condition) -> bool:
        """Whether any values of the first `given` atoms extend to a point with the condition."""
        whole, part = self._narrowed([where]), self._narrowed([where, condition])
        return _answer(_covers(whole, part, given, self._budget))

    def extremes(self, term: Term) -> tuple[int | None, int | None] | None:
        """The least and the greatest value of a term, each if it has one. None for no points."""
        value = f"{{ [{', '.join(self._names.values())}] -> [{_spell_sum(term, self._names)}] }}"
        found = _answer(_extremes(value, self._narrowed([]), self._budget))
        return found[0] if found else None

    def always_allows_within(self, whole: Space, given: int, where: Condition) -> bool:
        """Whether the values that the first `given` atoms have in `whole` all occur in this."""
        return _answer(
            _covers(whole._narrowed([where]), self._narrowed([where]), given, self._budget)
        )

    def _narrowed(self, conditions: Sequence[Condition]) -> str:
        spelt = [_spell(condition, self._names) for condition in conditions]
        return f"{{ {' and '.join([self._text, *spelt])} }}"


def _budget(shared: Sequence[Atom], excluded: Sequence[Exclusion]) -> int:
    atoms = [*shared, *[atom for own, _ in excluded for atom in own]]
    wraps = sum(map(may_wrap, atoms))
    awkward = sum(map(_is_awkward, atoms)) + max(wraps - 2, 0)
    if awkward or any(_has_large_factor(*one) for one in excluded):
        return _OPERATIONS_ON_GROWING_NUMBERS // (awkward + 1)
    return _OPERATIONS


def _has_large_factor(own: Sequence[Atom], condition: Condition) -> bool:
    sums = [
        term for one in (condition, *[n.definition() for n in own]) for term in inequalities(one)
    ]
    sums += [atom.term for atom in own if isinstance(atom, Wrapped)]
    return any(
        abs(n) >= _LARGE_FACTOR and atom in own for one in sums for atom, n in one.parts.items()
    )


def _is_awkward(atom: Atom) -> bool:
    """Tiles and the digits of a flat index are not: their factors divide the divisor."""
    if isinstance(atom, Quotient):
        divisor = atom.divisor
    elif isinstance(atom, Wrapped) and may_wrap(atom):
        divisor = atom.modulus
    else:
        return False
    factors = cast("Symbolic", atom.operands[0]).parts.values()
    return any(divisor % one and one % divisor not in (1, divisor - 1) for one in factors)


def _clauses(
    atoms: Sequence[Atom], conditions: Sequence[Condition], names: Mapping[Atom, str]
) -> str:
    """What defines some atoms, and the conditions."""
    clauses = []
    wraps = any(map(may_wrap, names))
    widest = _WIDEST_RANGE if wraps else _WIDE_RANGE
    for atom in atoms:
        name = names[atom]
        if isinstance(atom, Wrapped) and not may_wrap(atom):
            clauses.append(f"{name} = {_spell_sum(atom.term, names)}")
        elif isinstance(atom, Wrapped) and not atom.is_scrambled():
            moved = _spell_sum(atom.term - atom.least, names)
            clauses.append(f"{name} = {atom.least} + (({moved}) mod {atom.modulus})")
        elif isinstance(atom, Unknown | Computed | Wrapped):
            clauses += [f"{name} >= {atom.low}"] * (atom.low > -widest)
            clauses += [f"{name} <= {atom.high}"] * (atom.high < widest)
    for condition in (*[atom.definition() for atom in atoms], *conditions):
        if condition is not True:
            clauses.append(_spell(condition, names))
    return " and ".join(clauses) or "0 = 0"


def _spell(condition: Condition, names: Mapping[Atom, str]) -> str:
    if isinstance(condition, bool):
        return "0 = 0" if condition else "0 = 1"
    if isinstance(condition, Junction):
        word = " and " if condition.is_all else " or "
        return f"({word.join([_spell(member, names) for member in condition.members])})"
    return f"{_spell_sum(condition, names)} >= 0"


def _spell_sum(term: Term, names: Mapping[Atom, str]) -> str:
    if isinstance(term, int):
        return str(term)
    if not term.parts.keys() <= names.keys():
        raise TooHard  # a condition has grown so large that an unknown stands for it
    parts = "".join([f" {factor:+}{names[atom]}" for atom, factor in term.parts.items()])
    return f"{term.constant}{parts}"


def _answer(result: T | None) -> T:
    if result is None:
        raise TooHard
    return result


def _within_budget(work: Callable[..., T], budget: int, *texts: str) -> T | None:
    context = isl.Context()  # one is cheap, and must not be shared between threads
    has_long_numbers = re.search(r"\d{15}", texts[-1])
    context.set_max_operations(
        min(_OPERATIONS_ON_LONG_NUMBERS, budget) if has_long_numbers else budget
    )
    try:
        return work(*[isl.Set(text, context) for text in texts])
    except (isl.Error, TooHard):
        return None


def _number(value: Any) -> int:
    """Printing is work too, so the budget may end here."""
    return int(_answer(value.to_str()))


def _filled_parts(points: Any) -> list[Any]:
    """isl gets the extremes of a union wrong if one of its parts is empty."""
    return [isl.Set.from_basic_set(part) for part in points.get_basic_sets() if not part.is_empty()]


@lru_cache(_REMEMBERED)
def _sample(text: str, budget: int) -> list[list[int]] | None:
    """One point, or none."""

    def work(points: Any) -> list[list[int]]:
        if points.is_empty():
            return []
        dims = range(points.dim(isl.dim_type.set))
        for dim in dims:
            # Bring each variable in turn as close to 0 as it goes, from above if possible.
            positive = points.lower_bound_val(isl.dim_type.set, dim, isl.Val.zero(points.get_ctx()))
            if above := _filled_parts(positive):
                value = reduce(isl.Val.min, [part.dim_min_val(dim) for part in above])
            else:
                value = reduce(isl.Val.max, [one.dim_max_val(dim) for one in _filled_parts(points)])
            points = points.fix_val(isl.dim_type.set, dim, value)
        point = points.sample_point()
        return [[_number(point.get_coordinate_val(isl.dim_type.set, dim)) for dim in dims]]

    return _within_budget(work, budget, text)


@lru_cache(_REMEMBERED)
def _extremes(function: str, text: str, budget: int) -> list[tuple[int | None, int | None]] | None:
    def work(points: Any) -> list[tuple[int | None, int | None]]:
        parts = _filled_parts(points.apply(isl.Map(function, points.get_ctx())))
        if not parts:
            return []
        low = reduce(isl.Val.min, [one.dim_min_val(0) for one in parts])
        high = reduce(isl.Val.max, [one.dim_max_val(0) for one in parts])
        least, greatest = (_number(one) if one.is_int() else None for one in (low, high))
        return [(least, greatest)]

    return _within_budget(work, budget, text)


@lru_cache(_REMEMBERED)
def _covers(whole: str, part: str, given: int, budget: int) -> bool | None:
    def work(*sets: Any) -> bool:
        others = sets[0].dim(isl.dim_type.set) - given
        inputs, covered = (one.project_out(isl.dim_type.set, given, others) for one in sets)
        return bool(inputs.is_subset(covered))

    return _within_budget(work, budget, whole, part)
