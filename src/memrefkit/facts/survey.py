"""One walk of a function by the rules, with all that it knew on the way."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

from memrefkit.analysis.buffers import Allocation, Buffer
from memrefkit.analysis.calls.callees import Callees, is_unit, unit_of, with_dependencies
from memrefkit.analysis.events import Entry
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import Condition
from memrefkit.analysis.integers.path import Step, steps_to
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.footprints import Steps
from memrefkit.analysis.solving.questions import Questions
from memrefkit.analysis.state import Listener, Meaning, State, is_followed
from memrefkit.analysis.walk import spoiled_by, walk_unit
from memrefkit.facts.snapshot import Snapshot
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.symbols import SymbolTables
from memrefkit.rules.engine import Judge
from memrefkit.rules.reports import Verdict

#: Those whose findings bear on whether an access is in bounds.
_RULES = "out-of-bounds", "bad-cast", "shape-mismatch", "size-overflow"


class LiveRange(NamedTuple):
    """The first and the last op that may use a buffer's elements, both in one block."""

    first: Operation
    last: Operation


class Sighting(NamedTuple):
    """A value in one walk of its definition."""

    meaning: Meaning
    path: Step | None
    scope: Scope
    #: Which trip it is, of each loop around it that was walked trip by trip.
    unrolled: dict[Operation | None, int]

    @property
    def steps(self) -> Steps:
        return steps_to(self.path)

    @property
    def buffer(self) -> Buffer:
        assert isinstance(self.meaning, Buffer)
        return self.meaning


class Surroundings:
    """An op and all that it names, as they are now."""

    def __init__(self, unit: Operation) -> None:
        self.symbols = SymbolTables()
        roots, faulty = with_dependencies(unit, self.symbols)
        self.snapshot = Snapshot(roots)
        self.skipped = spoiled_by(faulty)
        self.faulty_units = {unit_of(one) for one in self.skipped}
        self.callees = Callees(self.symbols, [unit], self.skipped)


class Survey:
    """If the function does not verify, it has seen nothing."""

    def __init__(self, unit: Operation, around: Surroundings) -> None:
        self.unit, self.around = unit, around
        self.judge = Judge(_RULES)
        self.reached: set[Operation] = set()
        #: Those that were asked for. All the views of an allocation share one.
        self.live_ranges: dict[frozenset[Allocation], LiveRange | None] = {}
        self._sightings: dict[Value, list[Sighting]] = defaultdict(list)
        self._trips: Counter[Operation | None] = Counter()
        self.is_valid = unit not in around.faulty_units and _is_closed(unit)
        if self.is_valid:
            self.state = walk_unit(
                unit, around.symbols, around.callees, around.skipped, self._listen
            )
            self.state.path.leave(0)

    def _listen(self, state: State) -> Listener:
        for op in self.unit.walk()[1:]:
            state.watch(op, partial(self._look, op))
        return self.judge.listen(state)

    def _look(self, op: Operation, state: State) -> None:
        """Note the values that have been defined since the op before."""
        self.reached.add(op)
        if op.previous in self.around.skipped:
            return
        parent = op.parent_op
        if state.unrolled and parent and any(op is one.first for one in parent.regions[0].blocks):
            self._trips[parent] += 1
        unrolled = {one.parent_op: self._trips[one.parent_op] for one in state.unrolled}
        where = state.path.last_step(), state.log.scope, unrolled
        new = op.previous.results if op.previous else op.parent.arguments if op.parent else ()
        for value in new:
            if is_followed(value.type):
                self._sightings[value].append(Sighting(state.meaning(value), *where))

    @cached_property
    def nested(self) -> dict[Operation, Survey]:
        """Those of the units inside this one. They share one budget for calls, as in a check."""
        units = [one for one in self.unit.walk()[1:] if is_unit(one)]
        return {one: Survey(one, self.around) for one in units}

    def sightings(self, value: Value) -> list[Sighting]:
        """Together they stand for each time that a run defines it."""
        return [one for one in self._sightings.get(value, ()) if one.scope.is_live]

    def pairs_of(self, a: Value, b: Value) -> list[tuple[Sighting, Sighting]]:
        """Those of the same trips."""
        return [
            (ours, theirs)
            for ours, theirs in product(self.sightings(a), self.sightings(b))
            if all(theirs.unrolled.get(loop, trip) == trip for loop, trip in ours.unrolled.items())
        ]

    @cached_property
    def _by_op(self) -> dict[Operation, list[Entry]]:
        entries = defaultdict(list)
        for entry in self.state.log.entries:
            if entry.scope.is_live:
                entries[entry.site].append(entry)
        return entries

    @cached_property
    def unfollowed(self) -> dict[Operation, list[Operation]]:
        """The calls and the other ops that the walk has passed over, by the op that leads there."""
        ops = defaultdict(list)
        for barrier in self.state.log.barriers:
            if not barrier.is_sure and barrier.scope.is_live:
                ops[barrier.site].append(barrier.op)
        return ops

    @cached_property
    def loops(self) -> dict[Operation | None, list[Scope]]:
        """The walks of each loop."""
        walks = defaultdict(list)
        for scope in self.state.log.loops:
            if scope.parent and scope.parent.is_live:
                walks[scope.op].append(scope)
        return walks

    @cached_property
    def untraced(self) -> list[Entry]:
        entries = self.state.log.entries
        return [one for one in entries if one.buffer.is_untraced and one.scope.is_live]

    @cached_property
    def verdicts(self) -> dict[Operation, Verdict]:
        """A call has the worst of its callee's."""
        worst: dict[Operation, Verdict] = {}
        for walk in self.judge.walks:
            for (site, op), verdict in walk.verdicts.items():
                worst[site or op] = max(verdict, worst.get(site or op, verdict))
        return worst

    def entries_of(self, op: Operation) -> Sequence[Entry]:
        return self._by_op.get(op, ())

    @cached_property
    def positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.unit.walk())}

    @contextmanager
    def asking(self, steps: Iterable[Trip | Condition] = ()) -> Iterator[Questions]:
        """Each question has a budget of its own, so that no answer depends on earlier ones."""
        with self.state.atoms, self.state.path.extended(steps):
            yield Questions(self.state.path)


def joined(first: Steps, second: Steps) -> Steps:
    """The path to two ops, in the same trip of the loops around both."""
    return list(dict.fromkeys([*first, *second]))


def _is_closed(unit: Operation) -> bool:
    """Whether all its operands are its own, as those of an op that is in no module may not be."""
    ops = set(unit.walk())
    owners = {value.owner for op in ops for value in op.operands}
    return all((one if isinstance(one, Operation) else one.parent_op) in ops for one in owners)
