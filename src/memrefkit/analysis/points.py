"""Running a question on concrete numbers: one point, a few trial inputs, or every trip."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from memrefkit.analysis.atoms import Trip
from memrefkit.analysis.conditions import Condition, Unknown, holds_at, inequalities
from memrefkit.analysis.path import Path, Region
from memrefkit.analysis.terms import HUGE, Atom, Point

_ROOMY = 2**20 * 315  # many tile sizes divide it


def complete(atoms: Sequence[Atom], chosen: Point, progress: int = 0) -> dict[Atom, int] | None:
    """The point with these unknowns and trips, or None if no run has it.

    A trip that is not chosen is the first, the middle or the last, for a progress of 0, 1 or 2.
    """
    point: dict[Atom, int] = {}
    try:
        for atom in atoms:
            if isinstance(atom, Trip):
                trips = atom.values(point)
                last = (trips.stop - 1) // trips.step
                value = chosen.get(atom, last * progress // 2 * trips.step)
                if value not in trips:
                    return None
            else:
                value = chosen[atom] if isinstance(atom, Unknown) else _computed(atom, point)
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


def every_point(atoms: Sequence[Atom], backwards: bool) -> Iterator[Point | None]:
    """Each trip of some loops with no unknowns, in one dict that changes.

    None stands for a dead end. Raises `ArithmeticError` at a division by zero.
    """
    point: dict[Atom, int] = {}

    def extend(start: int) -> Iterator[Point | None]:
        for position in range(start, len(atoms)):
            atom = atoms[position]
            if isinstance(atom, Trip):
                trips = atom.values(point)
                if not trips:
                    yield None
                for point[atom] in trips[::-1] if backwards else trips:
                    yield from extend(position + 1)
                return
            point[atom] = _computed(atom, point)
        yield point

    return extend(0)


def has_harmless_input(
    path: Path, region: Region, fault: Condition, given: Collection[Atom]
) -> bool:
    """Whether one of a few likely values of the `given` atoms reaches the op with no fault."""
    settled = _settled_by(given, region.atoms)
    for inputs in _trial_inputs(region, fault):
        for progress in range(3):
            point = complete(region.atoms, inputs, progress)
            if point is not None and passes(region.guards, point):
                if not holds_at(fault, point) and (
                    len(settled) == len(point)
                    or path.prover({atom: point[atom] for atom in settled}).refutes(fault)
                ):
                    return True
                break
    return False


def _settled_by(given: Collection[Atom], atoms: Sequence[Atom]) -> set[Atom]:
    settled = set(given)
    for atom in atoms:
        terms = [term for term in atom.operands if not isinstance(term, int)]
        if not isinstance(atom, Trip) and all(settled.issuperset(term.parts) for term in terms):
            settled.add(atom)
    return settled


def _trial_inputs(region: Region, fault: Condition) -> Iterator[dict[Atom, int]]:
    unknowns = [atom for atom in region.atoms if isinstance(atom, Unknown)]
    terms = inequalities(fault)
    # A size that counts against the fault is best large.
    roomy = {atom for term in terms for atom, n in term.parts.items() if n < 0 and atom.low == 0}
    trials = [(_ROOMY, 1), (_ROOMY, 0), (_ROOMY, 64), (1, 1), (64, 64), (0, 0), (_ROOMY, _ROOMY)]
    for term in terms[:4]:
        for factor in term.parts.values():
            # Where the inequality just fails, were this its only atom.
            trials.append(((-1 - term.constant) // factor,) * 2)
    for large, other in dict.fromkeys(trials if unknowns else trials[:1]):
        yield {
            atom: min(max(large if atom in roomy else other, atom.low), atom.high)
            for atom in unknowns
        }
