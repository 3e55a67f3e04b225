"""Machine integers: what is left of a term in so many bits."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING, Final

from memrefkit.analysis.integers.terms import (
    HUGE,
    Atom,
    Computed,
    ConditionalBound,
    Point,
    Symbolic,
    Term,
    divided,
    evaluate,
    highest,
    interned,
    linear,
    lowest,
    range_of_sum,
)

if TYPE_CHECKING:
    from memrefkit.analysis.integers.path import Path

_FEW_LAPS: Final = 16


class Wrapped(Atom):
    """A term, moved by a multiple of `modulus` into the range that starts at `least`."""

    __slots__ = ("least", "modulus", "term")

    def __init__(self, term: Symbolic, least: int, modulus: int) -> None:
        super().__init__(least, least + modulus - 1, (term,))
        self.term, self.least, self.modulus = term, least, modulus

    @property
    def laps(self) -> range:
        """How often the modulus may be taken off. Ranges may have narrowed since it was made."""
        low, high = range_of_sum(self.term.parts, self.term.constant - self.least)
        return range(low // self.modulus, high // self.modulus + 1)

    def is_scrambled(self, laps: int = _FEW_LAPS) -> bool:
        """Whether it is like a hash. On those, isl can take minutes within its budget."""
        factors = self.term.parts.values()
        return bool(self.laps[laps:]) and any(abs(factor) > 1 for factor in factors)

    def conditional_bounds(self, upper: bool) -> list[ConditionalBound]:
        term = self.term
        room = term - self.least if upper else self.least + self.modulus - 1 - term
        return [([room], 1, term)]

    def compute(self, point: Point) -> int:
        return (evaluate(self.term, point) - self.least) % self.modulus + self.least


def may_wrap(atom: Atom) -> bool:
    """Whether it is wrapped, and its ranges do not show that nothing is cut off."""
    return isinstance(atom, Wrapped) and atom.laps != range(1)


def is_beyond_isl(atom: Atom) -> bool:
    """Whether isl is told only its range."""
    return isinstance(atom, Computed) or (isinstance(atom, Wrapped) and atom.is_scrambled())


def moved_into(term: Term, least: int, modulus: int) -> Term:
    """The number in `least..least + modulus - 1` that is congruent to the term."""
    laps = (lowest(term) - least) // modulus
    if isinstance(term, int) or laps == (term.high - least) // modulus:
        return term - laps * modulus
    # A factor that is kept outside tells later divisions what divides the result.
    factor = gcd(least, modulus, *term.parts.values())
    atom = interned(Wrapped, divided(term, factor), least // factor, modulus // factor)
    return atom * factor + term.constant % factor


def unwrapped(term: Term, width: int) -> Term:
    """A term with the same low `width` bits, without the wrapping that leaves those alone."""
    if not isinstance(term, int):
        for atom, factor in term.parts.items():
            if type(atom) is Wrapped and factor * atom.modulus % (1 << width) == 0:
                term += (atom.term - atom) * factor
    return term


def fits(number: int, width: int) -> bool:
    """Whether so many bits hold it, as signed."""
    return number >> (width - 1) == (-1 if number < 0 else 0)


def wrapped(term: Term, width: int, path: Path | None = None) -> Term:
    """The signed value of the low `width` bits. A path may show that nothing is cut off."""
    if fits(lowest(term), width) and fits(highest(term), width):
        return term
    half = 1 << (width - 1)
    plain = unwrapped(term, width)
    if isinstance(plain, int):
        return moved_into(plain, -half, 2 * half)
    if path is not None and path.proves_within(plain, -half, half - 1):
        return plain
    if path is not None and plain is not term and path.proves_within(term, -half, half - 1):
        return term
    # Short factors keep a long chain of multiplications from growing.
    factors = {atom: (n + half) % (2 * half) - half for atom, n in plain.parts.items()}
    parts = {atom: factor for atom, factor in factors.items() if factor}
    return moved_into(linear(parts, (plain.constant + half) % (2 * half) - half), -half, 2 * half)


def multiply(left: Term, right: Term, width: int) -> Term:
    """A product that is still to be wrapped. `(i * n + j) * k` stays a polynomial."""
    if isinstance(left, int) or isinstance(right, int):
        return left * right
    product = unwrapped(left, width) * unwrapped(right, width)
    return product if lowest(product) > -HUGE and highest(product) < HUGE else left * right


def unsigned(term: Term, width: int, path: Path) -> Term:
    """The same bits as those of a signed value, read as unsigned."""
    if path.proves_non_negative(term):
        return term
    plain = unwrapped(term, width)
    is_unsigned = lowest(plain) >= 0 and highest(plain) < 1 << width
    return plain if is_unsigned else moved_into(term, 0, 1 << width)
