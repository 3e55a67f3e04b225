"""Does a fault happen here? Never, certainly, for some inputs, or we cannot tell.

A fault is certain if every input that reaches the op meets it in some trip of the loops around.
An unknown value inside a loop may be another in each trip, so the trips of that loop count as
inputs too: `if mask[i] { a[i] }` is no finding, however far `i` runs.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from math import prod
from typing import TYPE_CHECKING, Final, TypeVar

from memrefkit.analysis.integers.atoms import Trip, UnlessOverflowed, atoms_in
from memrefkit.analysis.integers.conditions import (
    HIDDEN,
    INPUT,
    Condition,
    Unknown,
    all_of,
    at_most,
    conjuncts,
    equal,
    holds_at,
    inequalities,
    negation,
    unknowns_among,
)
from memrefkit.analysis.integers.path import MOST_ATOMS, Path, Region
from memrefkit.analysis.integers.terms import Atom, Point, Term, evaluate, highest, lowest, rank_of
from memrefkit.analysis.integers.wrapping import Wrapped, is_beyond_isl, may_wrap
from memrefkit.analysis.solving.points import (
    complete,
    every_point,
    every_value,
    has_harmless_input,
    passes,
)

if TYPE_CHECKING:
    from memrefkit.analysis.solving.integer_sets import Exclusion, Space

T = TypeVar("T")

#: Up to here, trying each trip is faster than asking isl.
_FEW_POINTS: Final = 64
#: For what isl cannot follow: the points tried for one question, and for one function.
_MANY_POINTS: Final = 10_000
_POINTS_PER_FUNCTION: Final = 100_000
#: How often isl may spend its whole budget in one function.
_FAILURES_PER_FUNCTION: Final = 8
#: An op that is right only where a larger size wraps in 32 bits is at fault.
_COMMON_SIZE: Final = 2**30
_MOST_SHOWN_ATOMS: Final = 8 * MOST_ATOMS


class Witness:
    """A moment of a run at which the fault happens."""

    def __init__(self, point: Point, is_certain: bool, named: Sequence[Atom] = ()) -> None:
        self.point = point
        #: Whether every input that reaches the op has such a moment.
        self.is_certain = is_certain
        #: The atoms that bear on the fault.
        self.named = named

    def value(self, term: Term) -> int:
        return evaluate(term, self.point)


class Answer:
    def __init__(
        self, is_safe: bool = False, witness: Witness | None = None, fault: Condition = False
    ) -> None:
        self.is_safe, self.witness = is_safe, witness
        #: What was asked about, if it has not been ruled out.
        self.fault = fault

    @property
    def is_settled(self) -> bool:
        return self.is_safe or (self.witness is not None and self.witness.is_certain)


SAFE: Final = Answer(is_safe=True)
UNDECIDED: Final = Answer()


class Questions:
    """Answers for the op at the end of a path."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._points_left = _POINTS_PER_FUNCTION
        self._failures_left = _FAILURES_PER_FUNCTION

    def ask(
        self,
        fault: Condition,
        shown: Sequence[Term] = (),
        assumed: Condition = True,
        for_any_input: bool = False,
    ) -> Answer:
        """A witness gives values to the terms in `shown`.

        `assumed` counts as one more guard on the way to the op. `for_any_input` also asks for a
        witness of a fault that is not certain.
        """
        path = self._path
        if path.refutes(fault):
            return SAFE
        length = len(path.steps)
        path.assume(assumed)
        try:
            if assumed is not True and (path.refutes(assumed) or path.refutes(fault)):
                return SAFE
            answer = self._decide(fault, shown, for_any_input)
            return answer if answer.is_safe else Answer(False, answer.witness, fault)
        finally:
            path.leave(length)

    def ask_unless(
        self, excuses: Sequence[Condition], first_rank: int, shown: Sequence[Term]
    ) -> Witness | None:
        """A witness, if it is certain that at some moment none of the excuses can be met.

        An excuse may choose the values of its atoms from `first_rank` on.
        """
        excluded, shared = [], list(shown)
        for excuse in (one for one in excuses if one is not False):
            atoms = atoms_in(inequalities(excuse), 2 * MOST_ATOMS)
            if atoms is None:
                return None
            own = sorted((one for one in atoms if one.rank >= first_rank), key=rank_of)
            excluded.append((own, excuse))
            shared += [one for one in atoms if one.rank < first_rank]
        taken: set[int] = set()
        if (region := self._path.region_of(shared, taken)) is None:
            return None
        if excluded:
            atoms = dict.fromkeys([*region.atoms, *[one for own, _ in excluded for one in own]])
            if any(map(may_wrap, atoms)):
                return None  # isl would take seconds
            depth = max(self._varying_depth(region), _nonlinear_depth(region.atoms))
            given = _given_atoms(region.atoms, depth)
            point = self._with_isl(lambda: _unexcused_point(region, excluded, given))
        else:
            point = self.reach(region)
        return None if point is None else self._whole(Witness(point, True), region, taken, shown)

    def extremes(self, term: Term) -> tuple[int, int] | None:
        """Bounds of a term, as tight as can be found. None if the op is never reached."""
        low, high = lowest(term), highest(term)
        region = self._path.region_of([term], set())
        if region is None or not (region.guards or any(map(_leans_on_others, region.atoms))):
            return low, high
        most = _MANY_POINTS if any(map(_is_nonlinear, region.atoms)) else _FEW_POINTS
        if (values := every_value(region, term, most)) is not None:
            return (min(values), max(values)) if values else None
        found = self._with_isl(lambda: [_space(region.atoms, region).extremes(term)])
        if found == [None]:
            return None
        least, greatest = (found and found[0]) or (None, None)
        low = low if least is None else max(low, least)
        return low, high if greatest is None else min(high, greatest)

    def is_never_reached(self) -> bool:
        """Whether it can be shown that no run takes the path."""
        path = self._path
        if any(one is False or (isinstance(one, Trip) and one.high < 0) for one in path.steps):
            return True
        unsure = [one for one in path.other_regions(set()) if one and self.reach(one) is None]
        return bool(unsure) and bool(
            self._with_isl(lambda: any(_space(one.atoms, one).sample() is None for one in unsure))
        )

    def _varying_depth(self, region: Region) -> int:
        unknowns = unknowns_among(region.atoms)
        return max([self._path.varying_depth, *[atom.depth for atom in unknowns]])

    def _decide(self, fault: Condition, shown: Sequence[Term], for_any_input: bool) -> Answer:
        path = self._path
        if path.may_skip_this_trip:
            return UNDECIDED
        taken: set[int] = set()
        region = path.region_of(inequalities(fault), taken)
        if region is None:
            return UNDECIDED
        depth, answer = self._varying_depth(region), None
        if not _given_atoms(region.atoms, depth):
            answer = self._try_each_trip(region, fault)
        if answer is None:
            depth = max(depth, _nonlinear_depth(region.atoms))
            given = _given_atoms(region.atoms, depth)
            if given and not for_any_input and has_harmless_input(path, region, fault, given):
                return UNDECIDED
            answer = self._with_isl(lambda: _ask_isl(region, fault, given, for_any_input))
        if answer is None:
            return UNDECIDED
        if answer.witness is None:
            return answer
        return Answer(False, self._whole(answer.witness, region, taken, shown))

    def _whole(
        self, witness: Witness, region: Region, taken: set[int], shown: Sequence[Term]
    ) -> Witness | None:
        """The witness of one region, if the rest of the path can be passed too."""
        point = dict(witness.point)
        for other in self._path.other_regions(taken):
            if other is None or (reached := self.reach(other)) is None:
                return None
            point = {**reached, **point}
        mentioned = atoms_in(shown, MOST_ATOMS) or {}
        if any(type(one) is Unknown and one.operands and one not in point for one in mentioned):
            # A carried value that only the message mentions must be one that it really has.
            point = {**(self.reach(Region([], mentioned)) or {}), **point}
        whole = _with_values_for([*shown, *region.atoms], point)
        named = list({**dict.fromkeys(region.atoms), **mentioned})
        return None if whole is None else Witness(whole, witness.is_certain, named)

    def _try_each_trip(self, region: Region, fault: Condition) -> Answer | None:
        """None if that is no use, or takes too long."""
        if prod(atom.high + 1 for atom in region.atoms if type(atom) is Trip) <= _FEW_POINTS:
            most = 2 * _FEW_POINTS
        elif any(map(_is_nonlinear, region.atoms)):
            most = max(min(_MANY_POINTS, self._points_left), 0)
        else:
            return None
        for backwards in False, True:
            tried = 0
            try:
                for point in islice(every_point(region.atoms, backwards), most):
                    tried += 1
                    if (
                        point is not None
                        and holds_at(fault, point)
                        and passes(region.guards, point)
                    ):
                        return Answer(False, Witness(point, True))
            except ArithmeticError:
                return None
            finally:
                self._points_left -= tried
            if tried < most:
                return SAFE if _before_overflow(region.atoms) is True else None
        return None

    def reach(self, region: Region) -> Point | None:
        """A point that passes the guards."""
        unknowns = unknowns_among(region.atoms)
        if not unknowns and (answer := self._try_each_trip(region, True)) is not None:
            return answer.witness.point if answer.witness else None
        starts = _known_states(region)
        if starts is False:
            return None
        point = complete(region.atoms, {atom: atom.nearest_to(1) for atom in unknowns})
        if point is not None and passes([starts, *region.guards], point):
            return point
        return self._with_isl(lambda: _real_point(_space(region.atoms, region), region, True))

    def _with_isl(self, work: Callable[[], T]) -> T | None:
        """None if it is too hard, if too much in this function has been, or if there is no isl."""
        if not self._failures_left:
            return None
        try:
            from memrefkit.analysis.solving.integer_sets import TooHard
        except ImportError:
            self._failures_left = 0
            return None
        try:
            return work()
        except TooHard:
            self._failures_left -= 1
            return None


def _space(atoms: Sequence[Atom], region: Region) -> Space:
    from memrefkit.analysis.solving.integer_sets import Space

    return Space(atoms, region.guards)


def _is_nonlinear(atom: Atom) -> bool:
    return is_beyond_isl(atom) or (isinstance(atom, Trip) and atom.spacing != 1)


def _leans_on_others(atom: Atom) -> bool:
    return not all(isinstance(one, int) for one in atom.operands) or _is_nonlinear(atom)


def _nonlinear_depth(atoms: Sequence[Atom]) -> int:
    """To isl such atoms are unknowns, which vary with the loops that they depend on."""
    sources = atoms_in([atom for atom in atoms if _is_nonlinear(atom)], MOST_ATOMS) or ()
    return max([atom.depth for atom in sources if isinstance(atom, Trip)], default=0)


def _given_atoms(atoms: Sequence[Atom], depth: int) -> list[Atom]:
    """The atoms whose values we may not choose."""
    return [
        atom
        for atom in atoms
        if isinstance(atom, Unknown) or (isinstance(atom, Trip) and atom.depth <= depth)
    ]


def _ask_isl(region: Region, fault: Condition, given: list[Atom], for_any_input: bool) -> Answer:
    given = given + [atom for atom in region.atoms if is_beyond_isl(atom)]
    space = _space(list(dict.fromkeys(given + region.atoms)), region)
    if space.sample(fault) is None:
        return SAFE
    fault = all_of(fault, _before_overflow(region.atoms))
    unknowns = unknowns_among(given)
    common = _has_common_sizes(region)
    is_certain = not given or _is_certain(space, region, fault, given, common)
    if not (is_certain or (for_any_input and all(atom.origin is INPUT for atom in unknowns))):
        return UNDECIDED
    point = _real_point(space, region, all_of(fault, common) if is_certain else fault)
    return UNDECIDED if point is None else Answer(False, Witness(point, is_certain))


def _has_common_sizes(region: Region) -> Condition:
    if not any(isinstance(atom, Wrapped | UnlessOverflowed) for atom in region.atoms):
        return True
    unknowns = unknowns_among(region.atoms)
    sizes = [atom for atom in unknowns if atom.is_size or atom.has_range_of_size]
    return all_of(*[all_of(at_most(-_COMMON_SIZE, n), at_most(n, _COMMON_SIZE)) for n in sizes])


def _unexcused_point(
    region: Region, excluded: Sequence[Exclusion], given: list[Atom]
) -> Point | None:
    from memrefkit.analysis.solving.integer_sets import Space

    given = list(dict.fromkeys([*given, *filter(is_beyond_isl, region.atoms)]))
    atoms, common = list(dict.fromkeys(given + region.atoms)), _has_common_sizes(region)
    faulty = Space(atoms, [*region.guards, _before_overflow(region.atoms)], excluded)
    if faulty.sample() is None or (
        given and not faulty.always_allows_within(_space(atoms, region), len(given), common)
    ):
        return None
    point = _real_point(faulty, region, common)
    # What is not linear has only now got its real value.
    if point is None or faulty.sample(*[equal(atom, point[atom]) for atom in atoms]) is None:
        return None
    return point


def _is_certain(
    space: Space, region: Region, fault: Condition, given: list[Atom], where: Condition
) -> bool:
    """Two searches for a point settle most cases, and are much safer than a projection."""
    harmless = space.sample(where, negation(fault))
    if harmless is None:
        return True
    if space.sample(fault, *[equal(atom, harmless[atom]) for atom in given]) is None:
        return False
    if any(isinstance(atom, Wrapped) and atom.is_scrambled(laps=1) for atom in region.atoms):
        return False
    return space.always_allows(fault, len(given), where)


def _before_overflow(atoms: Sequence[Atom]) -> Condition:
    return all_of(*[one.has_not_overflowed for one in atoms if isinstance(one, UnlessOverflowed)])


def _known_states(region: Region) -> Condition:
    """What the hidden values in the guards must be, for us to know that a run gets there."""
    terms = [term for guard in region.guards for term in inequalities(guard)]
    tested = atoms_in(terms, MOST_ATOMS) or ()
    return all_of(
        *[
            atom.first
            for atom in region.atoms
            if isinstance(atom, Unknown)
            and atom.origin is HIDDEN
            and (atom in tested or atom.first is not False)
        ]
    )


def _real_point(space: Space, region: Region, fault: Condition) -> Point | None:
    """A point of isl's that holds up when it is computed, with telling inputs if possible."""
    needed = [fault, _before_overflow(region.atoms), *conjuncts(_known_states(region))]
    wide = [atom for atom in region.atoms if isinstance(atom, Unknown) and atom.high > 4]
    # What wraps has huge solutions too, which tell less than small ones.
    wraps = any(isinstance(atom, Wrapped) for atom in region.atoms)
    small = [at_most(atom, _COMMON_SIZE) for atom in wide if wraps]
    for least in (4, 1, *[-_COMMON_SIZE] * wraps, None) if wide else (None,):
        wishes = [] if least is None else [*small, *[at_most(least, atom) for atom in wide]]
        chosen = space.sample(*needed, *wishes)
        point = None if chosen is None else complete(region.atoms, chosen)
        if point is not None and passes([*needed, *region.guards], point):
            return point
    return None


def _with_values_for(terms: Sequence[Term], point: Point) -> Point | None:
    """The point, with the atoms that only a message mentions."""
    named = atoms_in(terms, _MOST_SHOWN_ATOMS) or ()
    starts = [atom.start for atom in named if isinstance(atom, Trip)]
    atoms = atoms_in([*terms, *starts], _MOST_SHOWN_ATOMS)
    if atoms is None:
        return None
    defaults: dict[Atom, int] = {
        atom: atom.nearest_to(1) for atom in atoms if isinstance(atom, Unknown)
    }
    more = complete(sorted(atoms, key=rank_of), {**defaults, **point})
    return None if more is None else {**more, **point}
