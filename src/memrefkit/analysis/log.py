"""The effects of one function, in the order of its walk.

An entry knows its path, which says when it may happen, and its scope, which says whether it surely
has happened by the time of a later op. Adding one takes constant time.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Final, Literal, TypeVar

from memrefkit.analysis.buffers import Allocation
from memrefkit.analysis.events import Access, Allocate, Call, Entry, Expose, Pass, Release
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import ANY_DEPTH, Condition, all_of, below
from memrefkit.analysis.integers.path import Path, Step, varies
from memrefkit.analysis.integers.ranges import Prover
from memrefkit.analysis.integers.terms import Term
from memrefkit.ir.core import Operation

EntryT = TypeVar("EntryT", bound=Entry)

#: How the runs of a scope follow each other. A barrier orders "parallel" ones, and not those that
#: are "unsynchronized". An "unrolled" scope has all its trips in the log, one after another.
Order = Literal["once", "sequential", "unrolled", "parallel", "unsynchronized", "unknown"]

#: Through how many closed scopes an entry is followed.
_MOST_SCOPES: Final = 64
_NUMBER: Final = attrgetter("number")


def has_trips(spans: Sequence[Term]) -> Condition:
    prover = Prover({})
    return all_of(*[prover.proves_sum_fits(0, 1, span) or below(0, span) for span in spans])


class Scope:
    """One walk of a branch, a loop's body or another region."""

    __slots__ = (
        "_is_live",
        "call",
        "end",
        "is_open",
        "is_repeat",
        "loop_depth",
        "oldest_freed",
        "op",
        "order",
        "parent",
        "ran",
        "spans",
        "start",
        "steps",
        "trips",
    )

    def __init__(self, parent: Scope | None, start: int = 0, steps: int = 0) -> None:
        self.parent = parent
        #: The numbers of its entries, and the length of the path at its beginning.
        self.start, self.end, self.steps = start, start, steps
        self.order: Order = "once"
        #: For a loop, its op and the atoms that count its runs.
        self.op: Operation | None = None
        self.trips: Sequence[Trip] = ()
        self.call: Call | None = None
        #: Another walk of the same ops says all that this one does.
        self.is_repeat = False
        self._is_live: bool | None = None
        self.is_open = True
        #: Once it is closed: when it has surely run. False if that is never sure.
        self.ran: Condition = False
        #: If it stands for all the trips of a loop, how many loops lie around its ops; else 0.
        self.loop_depth = 0
        #: Moreover, it has then run only if each of these is positive.
        self.spans: Sequence[Term] = ()
        #: The least `depth` of the allocations that are freed in it.
        self.oldest_freed = ANY_DEPTH

    def chain(self, outer: Scope | None = None) -> list[Scope]:
        """Itself and those around it, up to `outer` and without that."""
        scopes = []
        scope: Scope | None = self
        while scope is not None and scope is not outer:
            scopes.append(scope)
            scope = scope.parent
        return scopes

    def holds(self, entry: Entry) -> bool:
        return self.start <= entry.number and (self.is_open or entry.number < self.end)

    @property
    def is_live(self) -> bool:
        """Together, the live scopes have each effect once. Ask only after the walk."""
        if self._is_live is None:
            self._is_live = not any(one.is_repeat for one in self.chain())
        return self._is_live


class Barrier:
    def __init__(
        self, op: Operation, site: Operation, number: int, scope: Scope, is_sure: bool
    ) -> None:
        #: As for an entry.
        self.op, self.site = op, site
        #: How many entries came before it.
        self.number, self.scope = number, scope
        #: If not, it is an op with unknown effects, which may as well take or release a lock.
        self.is_sure = is_sure


class Exit:
    """A terminator that leaves its region, after `number` entries."""

    def __init__(self, op: Operation, number: int, path: Step | None, scope: Scope) -> None:
        self.op, self.number, self.path, self.scope = op, number, path, scope


class Log:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._scope = Scope(None)
        self.entries: list[Entry] = []
        #: The call whose callee is being walked.
        self.call: Call | None = None
        self.frees = 0
        self.allocations: list[Allocate] = []
        self.barriers: list[Barrier] = []
        #: Those since the first allocation.
        self.exits: list[Exit] = []
        #: The scopes that have trips, each after those inside it.
        self.loops: list[Scope] = []
        self._index: dict[tuple[Allocation, type], list[Entry]] = {}
        self._indexed = 0

    def add(self, entry: Entry) -> None:
        entry.path, entry.scope = self._path.last_step(), self._scope
        entry.number, entry.call = len(self.entries), self.call
        self.entries.append(entry)
        if isinstance(entry, Release):
            self.frees += 1
            depths = [allocation.depth for _, allocation in entry.buffer.places]
            self._scope.oldest_freed = min(self._scope.oldest_freed, *depths)
        elif isinstance(entry, Allocate):
            self.allocations.append(entry)

    @property
    def scope(self) -> Scope:
        """The innermost that is open."""
        return self._scope

    def add_exit(self, op: Operation) -> None:
        self.exits.append(Exit(op, len(self.entries), self._path.last_step(), self._scope))

    def add_barrier(self, op: Operation, is_sure: bool) -> None:
        site: Operation = op if self.call is None else self.call.site
        self.barriers.append(Barrier(op, site, len(self.entries), self._scope, is_sure))

    def open(self, order: Order = "once") -> Scope:
        """Begin a scope, for the entries up to its `close`."""
        self._scope = Scope(self._scope, len(self.entries), len(self._path.steps))
        self._scope.order, self._scope.call = order, self.call
        return self._scope

    def close(self, scope: Scope, ran: Condition = False) -> None:
        assert scope is self._scope and scope.parent is not None
        scope.is_open, scope.ran, self._scope = False, ran, scope.parent
        scope.end = len(self.entries)
        if scope.trips:
            self.loops.append(scope)
        if self.frees:
            scope.parent.oldest_freed = min(scope.parent.oldest_freed, scope.oldest_freed)

    def on(self, allocation: Allocation, kind: type[EntryT]) -> Sequence[EntryT]:
        """The entries of a kind whose buffer may lie in an allocation."""
        for entry in self.entries[self._indexed :]:
            for place in entry.buffer.places:
                self._index.setdefault((place.allocation, type(entry)), []).append(entry)
        self._indexed = len(self.entries)
        return self._index.get((allocation, kind), ())  # type: ignore[return-value]

    def live_on(self, allocation: Allocation) -> list[Entry]:
        """What may read or write an allocation, in order and with no repeats."""
        entries = [
            *self.on(allocation, Access),
            *self.on(allocation, Pass),
            *self.on(allocation, Expose),
        ]
        return sorted((one for one in entries if one.scope.is_live), key=_NUMBER)

    def live_in(self, scope: Scope) -> list[Entry]:
        return [one for one in self.entries[scope.start : scope.end] if one.scope.is_live]

    def barriers_in(self, scope: Scope) -> list[Barrier]:
        first = bisect_left(self.barriers, scope.start, key=_NUMBER)
        near = self.barriers[first : bisect_right(self.barriers, scope.end, key=_NUMBER)]
        return [one for one in near if one.scope.is_live and scope in one.scope.chain()]

    def has_happened(self, entry: Entry, allocation: Allocation) -> Condition:
        """When an entry has surely happened to an allocation by now.

        A trip that stays in the condition stands for "in some trip".
        """
        condition = entry.buffer.lies_in(allocation)
        scope = entry.scope
        for _ in range(_MOST_SCOPES):
            if scope.is_open or scope.parent is None or condition is False:
                return condition
            if depth := scope.loop_depth:
                if allocation.depth >= depth:
                    return False  # each trip has its own
                runs = has_trips(scope.spans)
                if runs is not True and varies(condition, depth):
                    return False
                condition = all_of(runs, condition)
            condition, scope = all_of(scope.ran, condition), scope.parent
        return False
