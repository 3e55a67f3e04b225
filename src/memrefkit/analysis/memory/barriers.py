"""When two iterations of a parallel loop can be at two ops with no barrier between them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memrefkit.analysis.events import Entry
from memrefkit.analysis.integers.conditions import Condition, all_of, at_most, equal
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.log import Barrier, Log, Scope

#: Gives a term as one of the two iterations has it.
Side = Callable[[Term], Term]


class Stretch(NamedTuple):
    """A way with no barrier from the op `start` to another, through loops that have barriers."""

    start: Entry
    #: Both are in the same trip of these loops.
    shared: Sequence[Scope]
    #: The way goes from one trip of this loop into the next.
    repeated: Scope | None
    #: It leaves these after their last trips, and enters those.
    left: Sequence[Scope]
    entered: Sequence[Scope]

    def condition(self, start: Side, end: Side) -> Condition:
        tests = [equal(start(loop.trips[0]), end(loop.trips[0])) for loop in self.shared]
        for trip in self.repeated.trips if self.repeated else ():
            tests.append(equal(start(trip) + 1, end(trip)))
        for trip in (loop.trips[0] for loop in self.left):
            tests.append(at_most(start(trip.span), start(trip + 1) * trip.step))
        return all_of(*tests, *[equal(end(loop.trips[0]), 0) for loop in self.entered])


class Barriers:
    """Those in one parallel loop. Whatever may be a barrier is taken for one."""

    def __init__(self, log: Log, loop: Scope) -> None:
        self._all = [one for one in log.barriers_in(loop) if _may_order(one, loop)]
        self._numbers = [one.number for one in self._all]
        inner = {scope for one in self._all for scope in one.scope.chain(loop)}
        self._loops = {one for one in inner if one.order not in ("once", "unrolled")}
        self._loop = loop

    def phase(self, entry: Entry) -> int:
        """How many barriers stand before it."""
        return bisect_right(self._numbers, entry.number)

    def stretches(self, earlier: Entry, later: Entry) -> list[Stretch]:
        if not self._all:
            return [Stretch(earlier, (), None, (), ())]
        before, after = self._around(earlier, later)
        if before and after and not (before.is_sure or after.is_sure):
            return []  # they may take and release a lock
        ours, theirs = self._loops_around(earlier), self._loops_around(later)
        if not all(map(_counts_plainly, (*ours, *theirs))):
            return []
        count = sum(one in theirs for one in ours)
        found = []
        if self.phase(earlier) == self.phase(later):
            found.append(Stretch(earlier, ours[:count], None, ours[count:], theirs[count:]))
        for depth, loop in enumerate(ours[:count]):
            if not any(one and loop in one.scope.chain() for one in (before, after)):
                inner = depth + 1
                found.append(Stretch(later, ours[:depth], loop, theirs[inner:], ours[inner:]))
        return found

    def _around(self, earlier: Entry, later: Entry) -> tuple[Barrier | None, Barrier | None]:
        first, last = self.phase(earlier), self.phase(later)
        after = self._all[last] if last < len(self._all) else None
        return self._all[first - 1] if first else None, after

    def _loops_around(self, entry: Entry) -> list[Scope]:
        """Those that have a barrier, from the outermost."""
        return [one for one in entry.scope.chain(self._loop) if one in self._loops][::-1]


def _may_order(barrier: Barrier, loop: Scope) -> bool:
    """One that is sure orders no blocks, nor the loops around their launch."""
    scopes = barrier.scope.chain(loop.parent)
    return not (barrier.is_sure and any(one.order == "unsynchronized" for one in scopes))


def _counts_plainly(loop: Scope) -> bool:
    return loop.order == "sequential" and [trip.spacing for trip in loop.trips] == [1]
