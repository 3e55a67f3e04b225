"""Which reads of a new allocation may come before every write of their element."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from memrefkit.analysis.events import Access, Allocate, Entry, is_exposure
from memrefkit.analysis.integers.atoms import Trip, quotient
from memrefkit.analysis.integers.conditions import (
    INPUT,
    Condition,
    Unknown,
    all_of,
    any_of,
    at_most,
    below,
    conjuncts,
    differs,
    equal,
    negation,
)
from memrefkit.analysis.integers.path import Path, steps_to
from memrefkit.analysis.integers.substitution import Substitution, independent
from memrefkit.analysis.integers.terms import Atom, Parts, Term, linear, next_rank
from memrefkit.analysis.integers.wrapping import is_beyond_isl
from memrefkit.analysis.log import Log, Scope
from memrefkit.analysis.memory.copies import copies_of, is_same_lane, scopes_before
from memrefkit.analysis.memory.digits import own_bands
from memrefkit.analysis.memory.footprints import (
    Footprint,
    Frame,
    Steps,
    atoms_of,
    may_be_skipped,
    tests_input,
)
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.opaque import OpaqueOp

#: How many of the latest writes are tried alone for a read, and how many all together.
_MOST_WRITES_ALONE = 8
_MOST_WRITES = 64
#: Through how many copies an element is followed, and to how many of the ops after each.
_MOST_COPIES = 3
_MOST_USES = 4


class OpenRead(NamedTuple):
    """The element is unwritten if no values of the atoms from `first_rank` on meet an excuse."""

    read: Footprint
    excuses: Sequence[Condition]
    first_rank: int
    #: The copies that take the element to the op that uses it, and that op's read.
    onward: Sequence[Footprint] = ()

    @property
    def steps(self) -> Steps:
        reads = self.read, *self.onward
        return list(dict.fromkeys(one for read in reads for one in read.steps_within_bounds))


def may_write(entry: Entry) -> bool:
    if isinstance(entry, Access):
        return entry.is_write
    return is_exposure(entry)


def has_untraced_writes(log: Log) -> bool:
    """Whether a memref that the walk has lost track of, and that may be any, is written."""
    writes = [one.buffer for one in log.entries if may_write(one) and one.scope.is_live]
    return any(one.rests_on and one.is_untraced and not one.is_tensor for one in writes)


def open_reads(log: Log, path: Path, made: Allocate) -> Iterator[OpenRead]:
    """Those that no one write plainly covers. The path must be empty."""
    entries = log.live_on(made.allocation)
    if not any(_is_read(one) for one in entries):
        return
    writes = _Writes(made, entries)
    for entry in entries:
        if writes.have_filled(entry):
            if not entry.buffer.is_tensor:
                return
        elif may_write(entry):
            writes.add(entry)
        elif isinstance(entry, Access) and _is_read(entry):
            read = writes.frame.footprint(entry)
            if read and not (
                writes.plainly_cover(path, read)
                or writes.together_cover(read)
                or may_be_skipped(read)
            ):
                for onward in islice(_ways_to_uses(log, read, _MOST_COPIES), _MOST_USES):
                    yield from _open_read(path, writes, read, onward)


class _Hop(NamedTuple):
    """A `copy` leaves an element for a `read`, unless one of the other `writes` comes between."""

    copy: Footprint
    read: Footprint
    writes: _Writes


def _ways_to_uses(log: Log, read: Footprint, copies_left: int) -> Iterator[list[_Hop]]:
    """The way is empty for a read that itself uses its elements."""
    copies = copies_of(log, read.entry)
    if copies is None:
        yield []
    for copy in copies if copies and copies_left else ():
        for hop in _hops(log, copy):
            yield from ([hop, *rest] for rest in _ways_to_uses(log, hop.read, copies_left - 1))


def _hops(log: Log, write: Access) -> Iterator[_Hop]:
    """To the first reads of a copy's target, if that is an allocation of the function's."""
    (is_there, allocation), *_ = write.buffer.places
    if is_there is not True or not (made := log.on(allocation, Allocate)):
        return
    entries = log.live_on(allocation)
    later = [one for one in entries if one.number > write.number][:_MOST_USES]
    for entry in (one for one in later if isinstance(one, Access) and _is_read(one)):
        writes = _Writes(made[0], entries)
        copy, read = writes.frame.footprint(write), writes.frame.footprint(entry)
        if copy is None or read is None or may_be_skipped(read) or copy.is_plainly_apart_from(read):
            continue
        if (scopes := scopes_before(copy, entry)) is not None:
            writes.begin_at(scopes[-1].start if scopes else write.number, write)
            yield _Hop(copy, read, writes)


def _open_read(
    path: Path, writes: _Writes, read: Footprint, hops: Sequence[_Hop]
) -> Iterator[OpenRead]:
    """Nothing, if there is too much to ask about."""
    sources = [read, *[hop.read for hop in hops]]
    arrives = [
        all_of(is_same_lane(source, hop.copy), hop.read.is_at(hop.copy.coordinates))
        for source, hop in zip(sources, hops, strict=False)
    ]
    first_rank, excuses = next_rank(), [negation(one) for one in arrives]
    for others, one in zip([writes, *[hop.writes for hop in hops]], sources, strict=True):
        if (some := others.excuses_of(path, one)) is None:
            return
        excuses += some
    yield OpenRead(read, excuses, first_rank, [one for hop in hops for one in (hop.copy, hop.read)])


def _is_read(entry: Entry) -> bool:
    if not isinstance(entry, Access) or not isinstance(entry.effect, effects.Read):
        return False
    op = entry.op
    return not (isinstance(op, StructuredOp) and _is_left_to_opaque_ops(op, entry.effect.value))


def _is_left_to_opaque_ops(op: StructuredOp, operand: Value) -> bool:
    """They may ignore the elements that the body hands them."""
    pairs = zip(op.operands, op.body.arguments, strict=False) if op.regions else ()
    users = [user for value, argument in pairs if value is operand for user in argument.users]
    return bool(users) and all(isinstance(user, OpaqueOp) for user in users)


class _Writes:
    """All that may write to one allocation. They are added in the order of the log."""

    def __init__(self, made: Allocate, entries: Sequence[Entry]) -> None:
        self._made, self._allocation = made, made.allocation
        self._all = [one for one in entries if may_write(one)]
        self.frame = Frame(self._allocation, [one for one in entries if isinstance(one, Access)])
        self._so_far: list[Footprint] = []
        self._by_coordinates: dict[tuple[Term, ...], Footprint] = {}
        #: Those that the first writes list, and how many writes those are.
        self._elements: set[tuple[int, ...]] = set()
        self._listed = 0
        #: A write of every element, and the number of the first entry after its loops.
        self._fill: tuple[Entry, int] | None = None

    def _footprint(self, write: Entry) -> Footprint | None:
        return self.frame.footprint(write) if isinstance(write, Access) else None

    def add(self, write: Entry) -> None:
        footprint = self._footprint(write)
        if footprint is not None and self._is_unsure(footprint):
            footprint = None
        if self._fill is None and (footprint is None or self._fills(footprint)):
            indices = footprint.coordinates if footprint else ()
            loops = [one for one in write.scope.chain() if any(n in indices for n in one.trips)]
            self._fill = write, loops[-1].end if loops else write.number
        if footprint is not None:
            self._so_far.append(footprint)
            self._by_coordinates[tuple(footprint.coordinates)] = footprint

    def _is_unsure(self, write: Footprint) -> bool:
        """Whether its place comes from what is not followed, or is loaded anew in each trip."""
        atoms, depth = atoms_of([], *write.coordinates), self._allocation.depth
        return atoms is None or any(
            isinstance(one, Unknown) and (one.origin is not INPUT or one.depth > depth)
            for one in atoms
        )

    def _fills(self, write: Footprint) -> bool:
        """Whether it has a loop or a lane for each dim, and no test on its way."""
        root = self.frame.root
        if root is not self._made.buffer or root.sizes is None:
            return False
        pairs = [pair for pair in zip(write.coordinates, root.sizes, strict=True) if pair != (0, 1)]
        return (
            all(isinstance(n, Trip) and (n.span, n.step) == (size, 1) for n, size in pairs)
            and len(dict(pairs)) == len(pairs)
            and all(
                isinstance(step, Trip) and step.spacing == 1
                for step in write.steps[len(steps_to(self._made.path)) :]
            )
        )

    def have_filled(self, entry: Entry) -> bool:
        fill = self._fill
        return fill is not None and entry.number >= fill[1] and entry.buffer.may_hold(fill[0])

    def plainly_cover(self, path: Path, read: Footprint) -> bool:
        same = self._by_coordinates.get(tuple(read.coordinates))
        writes = [*[same] * bool(same), *self._so_far[: -_MOST_WRITES_ALONE - 1 : -1]]
        with path.extended(read.steps):
            return any(
                read.entry.buffer.may_hold(one.entry) and _covers(path, one, read.coordinates)
                for one in filter(None, writes)
            )

    def together_cover(self, read: Footprint) -> bool:
        """Whether it has few elements, all of which earlier loops and ops list among theirs."""
        elements = None if read.entry.buffer.is_tensor else read.listed((), 0)
        while elements and self._listed < len(self._so_far):
            write = self._so_far[self._listed]
            if any(
                one.trips and self._repeats(one) and one.holds(read.entry)
                for one in write.entry.scope.chain()
            ):
                break
            own = write.steps[len(steps_to(self._made.path)) :]
            tests = [one for one in own if not isinstance(one, Trip)]
            self._elements |= write.listed(tests, self._allocation.depth) or set()
            self._listed += 1
        return elements is not None and elements <= self._elements

    def begin_at(self, number: int, copy: Entry) -> None:
        """Leave out a copy, and the writes that it overwrites. What was exposed stays so."""
        self._all = [
            one
            for one in self._all
            if one is not copy and (one.number >= number or not isinstance(one, Access))
        ]

    def excuses_of(self, path: Path, read: Footprint) -> list[Condition] | None:
        """For each write, that it comes first. None if one surely may, or if they are too many."""
        excuses = [negation(read.entry.buffer.lies_in(self._allocation))]
        loops = [one for one in read.entry.scope.chain() if self._repeats(one)]
        if (
            any(map(is_beyond_isl, atoms_of([], *read.coordinates) or ()))
            and all(one.number > read.entry.number for one in self._all)
            and all(one.order != "unknown" for one in loops)
        ):  # wherever the writes go, none comes before the first trip
            return [*excuses, *[below(0, trip) for one in loops for trip in one.trips]]
        for write in self._all:
            common = [one for one in loops if one.holds(write)]
            if read.entry.buffer.may_hold(write) and (common or write.number < read.entry.number):
                excuse = self._comes_first(path, write, read, common)
                excuses += [excuse] * (excuse is not False)
                if excuse is True or len(excuses) > _MOST_WRITES:
                    return None
        return excuses

    def _repeats(self, scope: Scope) -> bool:
        """Whether it may run several times in the life of the allocation."""
        return scope.order == "unknown" or (bool(scope.trips) and not scope.holds(self._made))

    def _comes_first(
        self, path: Path, write: Entry, read: Footprint, loops: Sequence[Scope]
    ) -> Condition:
        """That some run of the write has the read's element. The `loops` are around both."""
        footprint, depth = self._footprint(write), self._allocation.depth
        steps = footprint.steps if footprint else steps_to(write.path)
        coordinates = footprint.coordinates if footprint else ()
        if footprint and footprint.is_plainly_apart_from(read):
            return False
        if atoms_of(steps, *coordinates) is None:
            return True
        # No depth tells what changes from one run of an unknown region to the next.
        is_open = any(one.order == "unknown" for one in write.scope.chain())
        same = _same_trips(path, [footprint, read], loops) if footprint and not is_open else []
        its = independent(
            lambda one: (
                one not in same and (one.depth > depth or (is_open and isinstance(one, Unknown)))
            )
        )
        free = 0 if is_open else depth + 1  # an unknown from here on may be whatever suits
        steps = [one for one in steps if isinstance(one, Trip) or not tests_input(one, free)]
        tests = [its.is_real(one) if isinstance(one, Trip) else its.condition(one) for one in steps]
        for ours, theirs in zip(read.coordinates, coordinates, strict=False):
            tests += [] if tests_input(theirs, free) else [equal(its.term(theirs), ours)]
        is_earlier: Condition = write.number < read.entry.number
        for loop in loops:
            if loop.order == "unknown":
                is_earlier = True
            elif loop.order == "sequential" and len(loop.trips) == 1:
                now, then = loop.trips[0], its.term(loop.trips[0])
                is_earlier = any_of(below(then, now), all_of(at_most(then, now), is_earlier))
            else:
                is_earlier = any_of(is_earlier, *[differs(its.term(n), n) for n in loop.trips])
        return all_of(*tests, is_earlier, its.condition(write.buffer.lies_in(self._allocation)))


def _same_trips(path: Path, pair: Sequence[Footprint], loops: Sequence[Scope]) -> list[Trip]:
    """Those that two accesses share wherever they meet. isl cannot see that of products."""
    atoms = atoms_of([], *pair[0].coordinates, *pair[1].coordinates) or ()
    trips = (
        [trip for loop in loops for trip in loop.trips] if any(map(is_beyond_isl, atoms)) else []
    )
    return [
        one for one in trips if set.intersection(*[own_bands(path, one, n, False) for n in pair])
    ]


def _covers(path: Path, write: Footprint, target: Sequence[Term]) -> bool:
    """Whether an earlier write has the element, in a trip that can be read off its coordinates."""
    steps = write.steps
    shared = sum(1 for _ in takewhile(bool, map(operator.is_, steps, path.steps)))
    kept, own = steps[:shared], steps[shared:]
    if not own:
        return list(write.coordinates) == list(target)
    if atoms_of(own, *write.coordinates) is None:
        return False
    solved: dict[Atom, Term] = {}
    for rest, coordinate in zip(target, write.coordinates, strict=True):
        parts = {} if isinstance(coordinate, int) else coordinate.parts
        digits: Parts = {a: n for a, n in parts.items() if type(a) is Trip and a not in kept}
        rest -= coordinate - linear(digits, 0)
        for trip, factor in sorted(digits.items(), key=lambda part: -abs(part[1])):
            solved.setdefault(trip, quotient(rest if factor > 0 else -rest, abs(factor)))
            rest -= solved[trip] * factor
    solved |= {one: 0 for one in own if isinstance(one, Trip) and one not in solved}
    at = Substitution(solved.get)
    tests = [at.is_real(one) if isinstance(one, Trip) else at.condition(one) for one in own]
    tests += map(equal, at.terms(write.coordinates), target)
    return all(path.refutes(negation(one)) for test in tests for one in conjuncts(test))
