"""Integers as linear sums of atoms, each with a range. Equal sums compare equal."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar, Token
from itertools import count
from math import gcd, prod
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from memrefkit.analysis.integers.conditions import Condition

Term: TypeAlias = "int | Symbolic"
Parts: TypeAlias = "dict[Atom, int]"
Point: TypeAlias = "Mapping[Atom, int]"
#: `(factor, term)` says that `factor * atom` is at most, or at least, `term`.
Bound: TypeAlias = "tuple[int, Term]"
#: A bound that holds where none of the terms before it is negative.
ConditionalBound: TypeAlias = "tuple[Sequence[Term], int, Term]"
#: One of the values that an atom may have, and when.
Case: TypeAlias = "tuple[Condition, Term]"

#: No value of a real run comes near this; it keeps the numbers of a hostile file short.
HUGE = 2**256
_MOST_PARTS = 24
_MOST_FACTORS = 8


class AtomTable:
    """The atoms of one walk. Terms are made within `with table:`, and mix with no other's."""

    def __init__(self) -> None:
        self.interned: dict[tuple[object, ...], Atom] = {}
        #: The odd ones are left to products.
        self.ranks = count(0, 2)
        self._outer: list[Token[AtomTable]] = []

    def __enter__(self) -> None:
        self._outer.append(_TABLE.set(self))

    def __exit__(self, *exception: object) -> None:
        _TABLE.reset(self._outer.pop())


#: Terms are made by operators, which have no other way to know their table.
_TABLE: ContextVar[AtomTable] = ContextVar("atoms")


def next_rank() -> int:
    return next(_TABLE.get().ranks)


class Symbolic:
    """`constant` plus a multiple of each atom in `parts`. It lies in `low..high`."""

    __slots__ = ("high", "low")
    low: int
    high: int
    parts: Parts
    constant: int

    def __add__(self, other: Term) -> Term:
        return add(self, other, 1)

    def __sub__(self, other: Term) -> Term:
        return add(self, other, -1)

    def __rsub__(self, other: int) -> Term:
        return add(other, self, -1)

    def __neg__(self) -> Term:
        return add(0, self, -1)

    def __mul__(self, other: Term) -> Term:
        return add(0, self, other) if isinstance(other, int) else _multiply(self, other)

    __radd__ = __add__
    __rmul__ = __mul__


class Atom(Symbolic):
    """A value that is no sum of others. Its rank is above those of the atoms that define it."""

    __slots__ = ("rank",)
    rank: int
    constant = 0
    operands: Sequence[Term] = ()

    @property
    def parts(self) -> Parts:  # type: ignore[override]
        return {self: 1}

    def bounds(self, upper: bool) -> Sequence[Bound]:
        """Bounds in terms of lower ranks, all of which hold."""
        return ()

    def conditional_bounds(self, upper: bool) -> Sequence[ConditionalBound]:
        return ()

    def cases(self, upper: bool) -> Sequence[Case]:
        """Values, one of which it has; given only where they say more than `bounds`."""
        return ()

    def definition(self) -> Condition:
        """What ties it to its operands, as far as that is linear."""
        return True

    def compute(self, point: Point) -> int:
        """Its value, from those of its operands."""
        raise NotImplementedError


class Sum(Symbolic):
    __slots__ = ("_hash", "constant", "parts")

    def __init__(self, parts: Parts, constant: int) -> None:
        self.parts = parts
        self.constant = constant
        self.low, self.high = range_of_sum(parts, constant)
        self._hash = 0

    def __eq__(self, other: object) -> bool:
        return type(other) is Sum and self.constant == other.constant and self.parts == other.parts

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(frozenset(self.parts.items())) ^ hash(self.constant)
        return self._hash


class Computed(Atom):
    """A function of other terms that is not linear, so that isl cannot follow it."""

    __slots__ = ("function", "operands")

    def __init__(
        self, function: Callable[..., int], operands: tuple[Term, ...], low: int, high: int
    ) -> None:
        self.function, self.operands = function, operands
        self.low, self.high, self.rank = max(low, -HUGE), min(high, HUGE), next_rank()

    def compute(self, point: Point) -> int:
        return self.function(*[evaluate(operand, point) for operand in self.operands])


class Product(Computed):
    """A product of atoms, in the order of their ranks."""

    __slots__ = ()
    operands: tuple[Atom, ...]

    def __init__(self, *factors: Atom) -> None:
        super().__init__(_product, factors, *_range_of_product(factors))
        self.rank = factors[-1].rank + 1


def range_of_sum(parts: Parts, constant: int) -> tuple[int, int]:
    low = high = constant
    for atom, factor in parts.items():
        if factor > 0:
            low += factor * atom.low
            high += factor * atom.high
        else:
            low += factor * atom.high
            high += factor * atom.low
    return low, high


def interned(kind: Callable[..., Atom], *arguments: Any) -> Atom:
    """The one atom of a kind with these arguments, so that equal expressions cancel."""
    atoms, key = _TABLE.get().interned, (kind, *arguments)
    if (atom := atoms.get(key)) is None:
        atom = atoms[key] = kind(*arguments)
    return atom


def linear(parts: Parts, constant: int) -> Term:
    """The sum, in its simplest form. No factor may be 0."""
    if len(parts) == 1 and not constant:
        for atom, factor in parts.items():
            if factor == 1:
                return atom
    elif not parts:
        return constant
    total = Sum(parts, constant)
    if len(parts) > _MOST_PARTS:  # or a long chain of additions would take quadratic time
        return Computed(int, (total,), total.low, total.high)
    return total


def accumulate(parts: Parts, term: Symbolic, scale: int) -> None:
    """Add `scale` times the atoms of `term` to `parts`."""
    if type(term) is Sum:
        for atom, factor in term.parts.items():
            if total := parts.get(atom, 0) + scale * factor:
                parts[atom] = total
            else:
                del parts[atom]
    elif total := parts.get(term, 0) + scale:  # type: ignore[call-overload]
        parts[term] = total  # type: ignore[index]
    else:
        del parts[term]  # type: ignore[arg-type]


def add(first: Term, second: Term, scale: int) -> Term:
    """`first + scale * second`"""
    if isinstance(second, int):
        if isinstance(first, int):
            return first + scale * second
        return linear(first.parts, first.constant + scale * second) if second else first
    if not scale:
        return first
    parts, constant = ({}, first) if isinstance(first, int) else ({**first.parts}, first.constant)
    accumulate(parts, second, scale)
    return linear(parts, constant + scale * second.constant)


def _multiply(first: Symbolic, second: Symbolic) -> Term:
    pairs = [
        ((*_factors(left), *_factors(right)), left_scale * right_scale)
        for left, left_scale in first.parts.items()
        for right, right_scale in second.parts.items()
    ]
    if len(pairs) > _MOST_PARTS or any(len(factors) > _MOST_FACTORS for factors, _ in pairs):
        return interned(Computed, _product, (first, second), *_range_of_product((first, second)))
    total = first * second.constant + (second - second.constant) * first.constant
    for factors, scale in pairs:
        total = add(total, interned(Product, *sorted(factors, key=rank_of)), scale)
    return total


def _factors(atom: Atom) -> Sequence[Atom]:
    return atom.operands if isinstance(atom, Product) else (atom,)


def _product(*factors: int) -> int:
    return prod(factors)


def _range_of_product(factors: Sequence[Symbolic]) -> tuple[int, int]:
    low = high = 1
    for factor in factors:
        corners = low * factor.low, low * factor.high, high * factor.low, high * factor.high
        low, high = min(corners), max(corners)
    return low, high


def rank_of(atom: Atom) -> int:
    return atom.rank


def lowest(term: Term) -> int:
    return term if isinstance(term, int) else term.low


def highest(term: Term) -> int:
    return term if isinstance(term, int) else term.high


def common_factor(term: Term) -> int:
    """The largest number that plainly divides the term."""
    return abs(term) if isinstance(term, int) else gcd(term.constant, *term.parts.values())


def divided(term: Term, divisor: int) -> Term:
    """The quotient, rounded down, by a divisor of all the factors of the term's atoms."""
    if isinstance(term, int):
        return term // divisor
    parts = {atom: factor // divisor for atom, factor in term.parts.items()}
    return linear(parts, term.constant // divisor)


def evaluate(term: Term, point: Point) -> int:
    if isinstance(term, int):
        return term
    total = term.constant
    for atom, factor in term.parts.items():
        total += factor * point[atom]
    return total
