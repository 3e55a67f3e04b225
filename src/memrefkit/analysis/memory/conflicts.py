"""Where two trips of a loop may touch one element, and one of them writes it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from memrefkit.analysis.buffers import Allocation
from memrefkit.analysis.events import Access, Entry
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import Condition, Unknown, all_of, conjuncts
from memrefkit.analysis.integers.path import Path
from memrefkit.analysis.integers.substitution import Substitution
from memrefkit.analysis.integers.terms import Atom, Term
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.barriers import Barriers, Stretch
from memrefkit.analysis.memory.digits import own_bands, tells_apart
from memrefkit.analysis.memory.footprints import Footprint, Frame, Steps, atoms_of, tests_input
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.effects import Signal
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.threads import Launch, owner_of

_MOST_PAIRS = 2000
#: With more, a question to isl for each costs less than those for their pairs.
_FEW_FOOTPRINTS = 8


class Conflict(NamedTuple):
    """On the path `steps`, a trip is at `first` and another at `second`; they meet if `fault`."""

    first: Footprint
    second: Footprint
    #: Gives terms as they are in the other trip.
    other: Substitution
    #: The loop's variable in which the two differ.
    trip: Trip
    steps: Steps
    fault: Condition


def shared_accesses(
    loop: Scope, entries: Iterable[Entry]
) -> dict[tuple[Allocation, Value | None], list[Access]]:
    """Those to what is older than a loop, by allocation; tiles also by the tensor they go into."""
    shared: dict[tuple[Allocation, Value | None], list[Access]] = {}
    for entry in entries:
        if isinstance(entry, Access) and not isinstance(entry.effect, Signal):
            target = entry.effect.value if entry.buffer.is_tensor else None
            for _, allocation in entry.buffer.places:
                if _is_tile(entry, loop) if target else _is_shared(entry, allocation, loop):
                    shared.setdefault((allocation, target), []).append(entry)
    return shared


def _is_shared(entry: Access, allocation: Allocation, loop: Scope) -> bool:
    is_launch = isinstance(loop.op, Launch | FunctionLike)
    owner = owner_of(entry.buffer.value.type) if is_launch else None
    is_own = owner == "thread" or (owner == "block" and loop.order == "unsynchronized")
    return allocation.depth < loop.trips[0].depth and not is_own


def _is_tile(entry: Access, loop: Scope) -> bool:
    """Whether the loop's terminator writes it into a tensor that all iterations share."""
    parent = entry.op.parent_op
    is_change = entry.is_write and entry.effect.data is not entry.effect.value
    return is_change and bool(parent and parent.is_terminator and parent.parent_op is loop.op)


def conflicts(
    path: Path,
    loop: Scope,
    allocation: Allocation | None,
    accesses: Sequence[Access],
    barriers: Barriers | None,
) -> Iterator[Conflict | None]:
    """Those among some accesses in the loop that a first look does not rule out.

    None stands for pairs that cannot be compared. With no `allocation`, all the buffers are taken
    to have one base pointer. The path must be empty.
    """
    if not any(one.is_write for one in accesses):
        return
    distinct = list({_likeness(one, barriers): one for one in accesses[::-1]}.values())[::-1]
    frame = Frame(allocation, distinct)
    footprints = [one for one in map(frame.footprint, distinct) if one is not None]
    if len(footprints) < len(distinct):
        yield None
    if not footprints:
        return
    trips = [one for one in loop.trips if one.high > 0 and not tells_apart(one, loop, footprints)]
    if not trips:
        return
    pairs = _pairs(footprints)
    are_many = len(footprints) > _FEW_FOOTPRINTS
    bands = cache(lambda trip, place: own_bands(path, trip, footprints[place], are_many))
    for places in islice(pairs, _MOST_PAIRS):
        pair = earlier, later = footprints[places[0]], footprints[places[1]]
        if earlier.is_plainly_apart_from(later):
            continue
        ways = barriers.stretches(earlier.entry, later.entry) if barriers else [None]
        for trip in trips if ways else ():
            if tells_apart(trip, loop, pair) or bands(trip, places[0]) & bands(trip, places[1]):
                continue
            for stretch in ways:
                yield from _in_two_trips(loop, trip, allocation, pair, stretch)
    if next(pairs, None):
        yield None


def _likeness(entry: Access, barriers: Barriers | None) -> object:
    """It is equal for accesses that would give the same conflicts."""
    if entry.lanes is not None or entry.reach is not None or entry.indices is None:
        return entry
    effect, phase = entry.effect, barriers and barriers.phase(entry)
    deed = type(effect), effect.is_atomic, entry.is_write and effect.data
    when = entry.scope, id(entry.path), phase
    return entry.buffer, *entry.indices, *(entry.lengths or ()), deed, when


def _pairs(footprints: Sequence[Footprint]) -> Iterator[tuple[int, int]]:
    """The places of those with a write, each pair in the order of the log."""
    writes: list[int] = []
    for later, footprint in enumerate(footprints):
        if footprint.entry.is_write:
            writes.append(later)
        for earlier in range(later + 1) if footprint.entry.is_write else writes:
            yield earlier, later


def _in_two_trips(
    loop: Scope,
    trip: Trip,
    allocation: Allocation | None,
    pair: tuple[Footprint, Footprint],
    stretch: Stretch | None,
) -> Iterator[Conflict | None]:
    first, second = pair
    inner = [*first.steps[loop.steps :], *second.steps[loop.steps :]]
    places = [*first.coordinates, *second.coordinates]
    # What a trip loads for an index may be the same as in another, or not.
    if atoms_of(inner, *places) is None or any(tests_input(one, trip.depth) for one in places):
        yield None
        return
    if any(tests_input(one, trip.depth) for one in second.steps[loop.steps :]):
        first, second = second, first  # all runs that reach it must have the conflict
    together = [one.trips[0] for one in stretch.shared] if stretch else []
    is_symmetric = first is second and not (stretch and stretch.repeated)
    for sign in (1,) if is_symmetric else (1, -1):
        other, gap = _another_trip(loop, trip, sign, together)
        steps: Steps = [*first.steps, gap]
        coordinates = other.terms(second.coordinates)
        tests = [first.is_at(coordinates)]
        if allocation is not None:
            tests.append(first.entry.buffer.lies_in(allocation))
            tests.append(other.condition(second.entry.buffer.lies_in(allocation)))
        for step in second.steps[loop.steps :]:
            new = [] if step is trip else other.steps([step])
            # That the loop has two trips which get there is granted, but not that data lets them.
            if isinstance(step, Trip) or (new != [step] and not tests_input(step, trip.depth)):
                steps += new
            else:
                tests += [one for one in new if one not in steps]
        if stretch is not None:
            sides = (_same, other.term) if stretch.start is first.entry else (other.term, _same)
            steps += conjuncts(stretch.condition(*sides))
        if False not in steps and (fault := all_of(*tests)) is not False:
            yield Conflict(first, second, other, trip, steps, fault)


def _same(term: Term) -> Term:
    return term


def _another_trip(
    loop: Scope, trip: Trip, sign: int, together: Sequence[Atom]
) -> tuple[Substitution, Trip]:
    """One with a later `trip`, or an earlier, and the atom that counts those between.

    The inner loops that the two go through `together` keep their atoms.
    """
    spacing, step = trip.spacing, trip.step
    room = trip.span - (trip + spacing) * step if sign > 0 else (trip - spacing) * step + 1
    gap = Trip(room, step, trip.depth, spacing=spacing)

    def replace(atom: Atom) -> Term | None:
        if atom is trip:
            return trip + (gap + spacing) * sign
        if isinstance(atom, Trip | Unknown) and atom.rank >= loop.trips[0].rank:
            return other.twin(atom) if atom.depth >= trip.depth and atom not in together else None
        return None

    other = Substitution(replace)
    return other, gap
