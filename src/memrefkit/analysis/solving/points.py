"""Running a question on concrete numbers: one point, a few trial inputs, or every trip."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Final

from memrefkit.analysis.integers.atoms import Trip, UnlessOverflowed
from memrefkit.analysis.integers.conditions import (
    Condition,
    Unknown,
    holds_at,
    inequalities,
    negation,
    unknowns_among,
)
from memrefkit.analysis.integers.path import Path, Region
from memrefkit.analysis.integers.terms import HUGE, Atom, Point, Term, evaluate
from memrefkit.analysis.integers.wrapping import unwrapped

_LAST_FEW: Final = 1000
_ROOMY: Final = 2**16 * 315 * 25  # many tile sizes divide it, and it fits 32 bits
#: A value for the inputs that should be large, and one for the others.
_LIKELY: Final = [(_ROOMY, 1), (_ROOMY, 0), (_ROOMY, 64), (1, 1), (64, 64), (_ROOMY, _ROOMY)]


def complete(
    atoms: Sequence[Atom], chosen: Point, progress: int = 0, is_draft: bool = False
) -> dict[Atom, int] | None:
    """The point with these unknowns and trips, or None if no run has it.

    A trip that is not chosen is the first, the middle or the last, for a progress of 0, 1 or 2.
    In a draft, a loop that does not run is at its first trip all the same.
    """
    point: dict[Atom, int] = {}
    try:
        for atom in atoms:
            if isinstance(atom, Trip):
                trips = atom.values(point)
                last = max(trips.stop - 1, 0) // trips.step
                value = chosen.get(atom, last * progress // 2 * trips.step)
                if value not in trips and not is_draft:
                    return None
            elif not isinstance(atom, Unknown):
                value = _computed(atom, point)
            elif not atom.low <= (value := chosen[atom]) <= atom.high:
                return None
            point[atom] = value
    except ArithmeticError:
        return None
    return point


def _computed(atom: Atom, point: Point) -> int:
    value = atom.compute(point)
    if abs(value) > HUGE:
        raise OverflowError
    return value


def passes(guards: Sequence[Condition], point: Point) -> bool:
    return all(holds_at(guard, point) for guard in guards)


def every_point(
    atoms: Sequence[Atom], backwards: bool, inputs: Point | None = None
) -> Iterator[Point | None]:
    """Each trip of some loops whose unknowns are the `inputs`, in one dict that changes.

    None stands for a dead end. Raises `ArithmeticError` at a division by zero.
    """
    point = dict(inputs or {})

    def extend(start: int) -> Iterator[Point | None]:
        for position in range(start, len(atoms)):
            atom = atoms[position]
            if isinstance(atom, Trip):
                trips = atom.values(point)
                if not trips:
                    yield None
                for trip in trips[::-1] if backwards else trips:
                    point[atom] = trip
                    yield from extend(position + 1)
                return
            if not isinstance(atom, Unknown):
                point[atom] = _computed(atom, point)
        yield point

    return extend(0)


def every_tuple(region: Region, terms: Sequence[Term], most: int) -> set[tuple[int, ...]] | None:
    """The values of terms in a region; None if that has inputs, or more than `most` points."""
    if any(isinstance(atom, Unknown | UnlessOverflowed) for atom in region.atoms):
        return None
    values = set()
    try:
        for count, point in enumerate(every_point(region.atoms, False)):
            if count == most:
                return None
            if point is not None and passes(region.guards, point):
                values.add(tuple([evaluate(term, point) for term in terms]))
    except ArithmeticError:
        return None
    return values


def every_value(region: Region, term: Term, most: int) -> set[int] | None:
    found = every_tuple(region, [term], most)
    return None if found is None else {value for (value,) in found}


def last_point(region: Region, inputs: Point) -> Point | None:
    """The last trip that passes the guards, if it is among the last few."""
    with suppress(ArithmeticError):
        for point in islice(every_point(region.atoms, True, inputs), _LAST_FEW):
            if point is not None and passes(region.guards, point):
                return point
    return None


def has_harmless_input(
    path: Path, region: Region, fault: Condition, given: Collection[Atom]
) -> bool:
    """Whether some likely values of the `given` atoms reach the op with no fault.

    That settles most questions about inputs, with no need to load isl.
    """
    settled = _settled_by(given, region.atoms)
    wishes = [*region.guards, negation(fault)]
    for inputs in _likely_inputs(region, fault):
        changed: set[Atom] = set()
        for progress in 0, 2, 1:
            point = _nudged(region.atoms, inputs, progress, wishes, changed)
            if point is not None and (
                len(settled) == len(point)
                or path.prover({atom: point[atom] for atom in settled}).refutes(fault)
            ):
                return True
    return False


def _nudged(
    atoms: Sequence[Atom],
    inputs: dict[Atom, int],
    progress: int,
    wishes: Sequence[Condition],
    changed: set[Atom],
) -> Point | None:
    """A point that meets the wishes, if changing each input at most once gives one."""
    while (point := complete(atoms, inputs, progress, is_draft=True)) is not None:
        unmet = next((wish for wish in wishes if not holds_at(wish, point)), None)
        if unmet is None:
            return complete(atoms, inputs, progress)
        for atom, value in _remedies(unmet, point):
            if atom in inputs and atom not in changed and atom.low <= value <= atom.high:
                inputs[atom] = value
                changed.add(atom)
                break
        else:
            break
    return None


def _remedies(wish: Condition, point: Point) -> Iterator[tuple[Atom, int]]:
    """Changes of one atom that would make an inequality hold. Increases come first."""
    for term in inequalities(wish):
        # The change is likely to be too small to wrap.
        plain = unwrapped(term, 0)
        if (lack := -evaluate(term, point)) > 0 and not isinstance(plain, int):
            for atom, factor in sorted(plain.parts.items(), key=lambda part: part[1] < 0):
                distance = -(-lack // abs(factor))
                yield atom, point[atom] + (distance if factor > 0 else -distance)


def _settled_by(given: Collection[Atom], atoms: Sequence[Atom]) -> set[Atom]:
    settled = set(given)
    for atom in atoms:
        terms = [term for term in atom.operands if not isinstance(term, int)]
        if not isinstance(atom, Trip) and all(settled.issuperset(term.parts) for term in terms):
            settled.add(atom)
    return settled


def _likely_inputs(region: Region, fault: Condition) -> Iterator[dict[Atom, int]]:
    unknowns = unknowns_among(region.atoms)
    terms = inequalities(fault)
    # What counts only against the fault, such as the size of the memref, is best large.
    signs = {(atom, factor > 0) for term in terms for atom, factor in term.parts.items()}
    roomy = {atom for atom, _ in signs if (atom, True) not in signs}
    for large, other in _LIKELY if unknowns else _LIKELY[:1]:
        yield {atom: atom.nearest_to(large if atom in roomy else other) for atom in unknowns}
