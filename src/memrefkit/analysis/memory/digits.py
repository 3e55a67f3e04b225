"""Reading a loop's trip off the place of an element, which shows that no other trip has it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import gcd, prod

from memrefkit.analysis.integers.atoms import Narrowed, Trip
from memrefkit.analysis.integers.conditions import Condition, any_of, at_most, below
from memrefkit.analysis.integers.path import Path, varies
from memrefkit.analysis.integers.terms import Computed, Parts, Product, Term, range_of_sum
from memrefkit.analysis.integers.wrapping import Wrapped
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.footprints import Footprint, atoms_of
from memrefkit.analysis.solving.questions import Questions


def tells_apart(trip: Trip, loop: Scope, footprints: Sequence[Footprint]) -> bool:
    """Whether ranges alone show that footprints which meet have the same `trip`."""
    dims = zip(*[one.coordinates for one in footprints], strict=True)
    first_rank = loop.trips[0].rank
    if any(_has_digit(trip, first_rank, terms) for terms in dims):
        return True
    sizes = footprints[0].entry.buffer.root.sizes or ()
    return _has_digit(trip, first_rank, [_flattened(one.coordinates, sizes) for one in footprints])


def _flattened(coordinates: Sequence[Term], sizes: Sequence[Term]) -> Term:
    """A sum of the coordinates, in which a quotient and its remainder give their dividend."""
    total: Term = 0
    for index, size in zip(coordinates, sizes, strict=False):
        total = index + total * (size if isinstance(size, int) else 0)
    for atom, factor in () if isinstance(total, int) else total.parts.items():
        total += (atom.operands[0] - atom) * factor if isinstance(atom, Narrowed) else 0
    return total


def _has_digit(trip: Trip, first_rank: int, terms: Sequence[Term]) -> bool:
    """Whether the trip can be read off each of the terms in one same way, like a digit.

    Atoms below `first_rank` are the same in all trips.
    """
    shared: Parts | None = None
    lows, highs, period, has_rounds = [], [], 0, False
    for term in terms:
        if isinstance(term, int) or not (unit := abs((parts := term.parts).get(trip, 0))):
            return False
        fixed, smaller = {}, {}
        for atom, factor in parts.items():
            if atom is trip or atom.rank < first_rank:
                fixed[atom] = factor
            elif abs(factor) < unit or atom.low == atom.high:
                smaller[atom] = factor
            elif isinstance(atom, Trip) and atom.spacing == trip.span and factor % unit == 0:
                has_rounds = True  # an inner loop steps over all the trips, as over a grid
            else:
                period = gcd(period, factor)
        if shared is not None and fixed != shared:
            return False
        shared, (low, high) = fixed, range_of_sum(smaller, term.constant)
        lows.append(low)
        highs.append(high)
    spread = max(highs) - min(lows)
    return spread < unit and (not period or (spread + unit * trip.high < period and not has_rounds))


def _isl_refutes(path: Path, condition: Condition) -> bool:
    atoms = atoms_of([condition])
    is_plain = atoms is not None and not any(isinstance(one, Computed | Wrapped) for one in atoms)
    return is_plain and Questions(path).ask(condition, for_any_input=True).is_safe


def own_bands(path: Path, trip: Trip, footprint: Footprint, is_thorough: bool) -> set[Hashable]:
    """The bands of a dim, one for each trip, in which its path shows the footprint to stay.

    Footprints with an equal band meet only in the same trip. The path must be empty.
    `is_thorough` lets isl help.
    """
    bands: set[Hashable] = set()
    for dim, index in enumerate(footprint.coordinates):
        start: Term = 0
        width: Term = 0
        for atom, factor in () if isinstance(index, int) else index.parts.items():
            others = [one for one in atom.operands if one is not trip]
            is_scaled = isinstance(atom, Product) and len(others) == len(atom.operands) - 1
            if atom is trip or (is_scaled and not any(varies(one, trip.depth) for one in others)):
                width += factor if atom is trip else prod(others) * factor
            elif not varies(atom, trip.depth):
                start += atom * factor
        if width != 0:
            rest = index - start - width * trip
            with path.extended(footprint.steps):
                strays = any_of(below(rest, 0), at_most(width, rest))
                if path.refutes(strays) or (is_thorough and _isl_refutes(path, strays)):
                    bands.add((dim, start, width))
    return bands
