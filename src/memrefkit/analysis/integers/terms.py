"""Integers as linear sums of atoms, each with a range. Equal sums compare equal."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar, Token
from math import gcd, prod
from typing import TYPE_CHECKING, Any, Final, TypeAlias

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
HUGE: Final = 2**256
_MOST_PARTS: Final = 24
_MOST_FACTORS: Final = 8
_HASHES: Final = 2**61 - 1


class AtomTable:
    """The atoms of one walk. Terms are made within `with table:`, and mix with no other's."""

    def __init__(self) -> None:
        self.interned: dict[tuple[object, ...], Atom] = {}
        self.last_rank = 0
        self._outer: list[Token[AtomTable]] = []

    def __enter__(self) -> None:
        self._outer.append(_TABLE.set(self))

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _TABLE.reset(self._outer.pop())


#: Terms are made by operators, which have no other way to know their table.
_TABLE: Final[ContextVar[AtomTable]] = ContextVar("atoms")


def next_rank() -> int:
    table = _TABLE.get()
    table.last_rank += 2  # the odd ones are left to products
    return table.last_rank


class Symbolic:
    """`constant` plus a multiple of each atom in `parts`. It lies in `low..high`."""

    __slots__ = ("constant", "high", "low")
    constant: int
    low: int
    high: int

    @property
    def parts(self) -> Parts:
        raise NotImplementedError

    def __add__(self, other: Term) -> Term:
        return add(self, other, 1)

    def __radd__(self, other: int) -> Term:
        return add(self, other, 1)

    def __sub__(self, other: Term) -> Term:
        return add(self, other, -1)

    def __rsub__(self, other: int) -> Term:
        return add(other, self, -1)

    def __neg__(self) -> Term:
        return add(0, self, -1)

    def __mul__(self, other: Term) -> Term:
        return add(0, self, other) if isinstance(other, int) else _multiply(self, other)

    def __rmul__(self, other: int) -> Term:
        return add(0, self, other)


class Atom(Symbolic):
    """A value that is no sum of others. Its rank is above those of its `operands`."""

    __slots__ = ("operands", "rank")

    def __init__(self, low: int, high: int, operands: tuple[Term, ...] = ()) -> None:
        self.constant, self.low, self.high = 0, low, high
        self.operands, self.rank = operands, next_rank()

    @property
    def parts(self) -> Parts:
        return {self: 1}

    def nearest_to(self, number: int) -> int:
        """The closest number in its range."""
        return min(max(number, self.low), self.high)

    def bounds(self, upper: bool) -> list[Bound]:
        """Bounds in terms of lower ranks, all of which hold."""
        return []

    def conditional_bounds(self, upper: bool) -> list[ConditionalBound]:
        return []

    def cases(self, upper: bool) -> list[Case]:
        """Values, one of which it has; given only where they say more than `bounds`."""
        return []

    def definition(self) -> Condition:
        """What ties it to its operands, as far as that is linear."""
        return True

    def compute(self, point: Point) -> int:
        """Its value, from those of its operands."""
        raise NotImplementedError


class Sum(Symbolic):
    __slots__ = ("_hash", "_parts")

    def __init__(self, parts: Parts, constant: int) -> None:
        self._parts, self.constant, self._hash = parts, constant, 0
        self.low, self.high = range_of_sum(parts, constant)

    @property
    def parts(self) -> Parts:
        return self._parts

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sum):
            return False
        return self.constant == other.constant and self._parts == other._parts

    def __hash__(self) -> int:
        if not self._hash:
            total = self.constant
            for atom, factor in self._parts.items():  # in any order
                total += (atom.rank * atom.rank * 8191 + 131) * factor
            self._hash = total % _HASHES
        return self._hash


class Computed(Atom):
    """A function of other terms that is not linear, so that isl cannot follow it."""

    __slots__ = ("function",)

    def __init__(
        self, function: Callable[..., int], operands: tuple[Term, ...], low: int, high: int
    ) -> None:
        super().__init__(max(low, -HUGE), min(high, HUGE), operands)
        self.function = function

    def compute(self, point: Point) -> int:
        return self.function(*[evaluate(operand, point) for operand in self.operands])


class Product(Computed):
    """A product of atoms, in the order of their ranks."""

    __slots__ = ("factors",)

    def __init__(self, *factors: Atom) -> None:
        low, high = _range_of_product(factors)
        super().__init__(_product, factors, low, high)
        self.factors, self.rank = factors, factors[-1].rank + 1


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


def accumulate(parts: Parts, term: Term, scale: int) -> int:
    """Add `scale` times the atoms of `term` to `parts`. Gives `scale` times its constant."""
    if isinstance(term, int):
        return scale * term
    if isinstance(term, Atom):
        _add_part(parts, term, scale)
        return 0
    for atom, factor in term.parts.items():
        _add_part(parts, atom, scale * factor)
    return scale * term.constant


def _add_part(parts: Parts, atom: Atom, factor: int) -> None:
    if total := parts.get(atom, 0) + factor:
        parts[atom] = total
    else:
        del parts[atom]


def add(first: Term, second: Term, scale: int) -> Term:
    """`first + scale * second`"""
    if isinstance(second, int):
        if isinstance(first, int):
            return first + scale * second
        return linear(first.parts, first.constant + scale * second) if second else first
    if not scale:
        return first
    parts: Parts = {}
    constant = accumulate(parts, first, 1) + accumulate(parts, second, scale)
    return linear(parts, constant)


def _multiply(first: Symbolic, second: Symbolic) -> Term:
    pairs = [
        ((*factors_of(left), *factors_of(right)), left_scale * right_scale)
        for left, left_scale in first.parts.items()
        for right, right_scale in second.parts.items()
    ]
    if len(pairs) > _MOST_PARTS or any(len(factors) > _MOST_FACTORS for factors, _ in pairs):
        return interned(Computed, _product, (first, second), *_range_of_product((first, second)))
    total = first * second.constant + (second - second.constant) * first.constant
    for factors, scale in pairs:
        total = add(total, interned(Product, *sorted(factors, key=rank_of)), scale)
    return total


def factors_of(atom: Atom) -> tuple[Atom, ...]:
    return atom.factors if isinstance(atom, Product) else (atom,)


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


def newest_of(parts: Parts) -> Atom:
    newest = None
    for atom in parts:
        if newest is None or atom.rank > newest.rank:
            newest = atom
    assert newest is not None
    return newest


def lowest(term: Term) -> int:
    return term if isinstance(term, int) else term.low


def highest(term: Term) -> int:
    return term if isinstance(term, int) else term.high


def common_factor(term: Term) -> int:
    """The largest number that plainly divides the term."""
    return abs(term) if isinstance(term, int) else common_divisor(term, term.constant)


def common_divisor(term: Symbolic, number: int = 0) -> int:
    """The greatest of a number and the factors of a term's atoms."""
    if isinstance(term, Atom):
        return 1
    for factor in term.parts.values():
        number = 1 if factor == 1 or factor == -1 or number == 1 else gcd(number, factor)
    return number


def divided(term: Term, divisor: int) -> Term:
    """The quotient, rounded down, by a divisor of all the factors of the term's atoms."""
    if isinstance(term, int):
        return term // divisor
    parts = {atom: factor // divisor for atom, factor in term.parts.items()}
    return linear(parts, term.constant // divisor)


def evaluate(term: Term, point: Point) -> int:
    if isinstance(term, int):
        return term
    if isinstance(term, Atom):
        return point[term]
    total = term.constant
    for atom, factor in term.parts.items():
        total += factor * point[atom]
    return total
