"""Loops that go on while a test holds. Where that is `%i < limit`, they count like any other."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.control.branches import run_if, yielded_by
from memrefkit.analysis.control.carried import Carried, find_rotations, invariant, lasting_places
from memrefkit.analysis.control.counters import Counter
from memrefkit.analysis.control.loops import end_trip
from memrefkit.analysis.control.unrolling import may_unroll, unroll_while
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import HIDDEN, Condition, any_of, conjuncts, negation
from memrefkit.analysis.integers.path import varies
from memrefkit.analysis.integers.sizes import as_size
from memrefkit.analysis.ops.quantities import size_of
from memrefkit.analysis.state import State, is_followed, width_of
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Block, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.interfaces.control import WhileLike

_MOST_TESTS = 8
_NEGATED = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


class TestedLoop:
    """A loop whose first block holds its test, so that it runs once more than the others."""

    def __init__(
        self,
        state: State,
        carried: Sequence[Carried],
        test: Value | None = None,
        goes_on_if: bool = True,
        has_other_exits: bool = False,
    ) -> None:
        """Make it before the loop is entered."""
        self._state, self._start = state, len(state.path.steps)
        self._carried = {one.argument: one for one in carried}
        find_rotations(carried)
        self.trips: list[Trip] = []
        tests = [] if test is None else _needed_tests(test, goes_on_if)
        counters = (self._counter_of(one, goes_on_if) for one in tests)
        #: It bounds the trips; and if nothing else can end the loop, it counts them.
        self._bound = next(filter(None, counters), None)
        self.counter = None if has_other_exits or len(tests) > 1 else self._bound

    def _counter_of(self, test: Value, goes_on_if: bool) -> Counter | None:
        state, op = self._state, test.op
        if not isinstance(op, Arithmetic) or op.computes != "cmpi":
            return None
        order = op.predicate[-2:] if goes_on_if else _NEGATED[op.predicate[-2:]]
        variable, limit = op.operands
        if variable not in self._carried:
            variable, limit, order = limit, variable, _MIRRORED[order]
        one = self._carried.get(variable)
        if one is None or one.increment is None or (last := invariant(state, limit)) is None:
            return None
        first, step = one.first_value, one.increment
        is_falling = isinstance(step, int) and step < 0
        if is_falling:
            step, order = -step, _MIRRORED[order]
        if order == "ne" and step == 1:
            distance = first - last if is_falling else last - first
            order = "lt" if state.path.proves_non_negative(distance) else order
        if order not in ("lt", "le") or not state.path.proves_non_negative(step - 1):
            return None
        if width_of(variable.type) == 64:
            last = last if isinstance(last, int) else size_of(state, limit)
            first, step = as_size(first), as_size(step)
        is_unsigned = op.predicate[0] == "u"
        return Counter(
            state.path, variable, first, last, step, is_unsigned, order == "le", is_falling
        )

    def enter(self, first: Block, includes_end: bool = True) -> None:
        """Unless it `includes_end`, the last run of the first block is left out."""
        state, counter = self._state, self.counter
        state.depth += 1
        state.depths[first] = state.depth
        passed = None
        if counter:
            trip, state.meanings[counter.variable] = counter.begin(state.depth, includes_end)
            self.trips, passed = [trip], counter.trips_before(trip)
            state.path.steps += [] if includes_end else self.trips
        for argument, one in self._carried.items():
            if not counter or argument is not counter.variable:
                one.enter(passed, self.trips)
        if self._bound and not counter:
            state.path.assume(self._bound.has_not_turned_back(state.integer(self._bound.variable)))

    def leave(self, asserted: Sequence[Condition]) -> None:
        state, counters = self._state, [self.counter] if self.counter else []
        state.path.leave(self._start)
        if asserted:
            from memrefkit.analysis.control.assertions import keep_assertions

            end_trip(state, self.trips, asserted)
            spans, counts = [one.span for one in counters], [one.count for one in counters]
            keep_assertions(state, self.trips, spans, counts, asserted)
        state.depth -= 1

    def give_last_values(self, targets: Sequence[Value], values: Sequence[Value]) -> None:
        """Give the targets what some values of the first block are when the loop has ended."""
        state, count = self._state, self.counter.count if self.counter else None
        for target, value in zip(targets, values, strict=True):
            if not is_followed(value.type):
                continue
            inner, carried = state.meanings.get(value), self._carried.get(value)
            meaning = None if carried is None else carried.after(count, target)
            if meaning is None and inner is not None:
                if isinstance(inner, Buffer):
                    meaning = state.fresh(target).buffer(lasting_places(inner))
                elif not varies(inner, state.depth + 1):
                    meaning = inner
            state.meanings[target] = state.unknown(target, HIDDEN) if meaning is None else meaning


def _needed_tests(test: Value, outcome: bool) -> list[Value]:
    """Those that must all have the outcome, for this one to have it."""
    tests = [test]
    for one in tests:
        joins = isinstance(one.op, Arithmetic) and one.op.computes == ("andi" if outcome else "ori")
        if joins and one.op and len(tests) < _MOST_TESTS:
            tests += one.op.operands
    return tests


def run_while(state: State, op: WhileLike) -> None:
    before, after = op.before_block, op.after_block
    test, *forwarded = yielded_by(before)
    aliases = dict(zip(forwarded, after.arguments, strict=True))
    carried = [
        Carried(state, argument, state.meaning(initial), passed, aliases.get(argument))
        for argument, initial, passed in zip(
            before.arguments, op.operands, yielded_by(after), strict=True
        )
        if is_followed(argument.type)
    ]
    loop = TestedLoop(state, carried, test)
    scope = state.log.open("unknown")
    loop.enter(before)
    if loop.counter is not None:
        scope.order, scope.op, scope.trips = "sequential", op, loop.trips
    start = len(state.path.steps)
    state.run(before)
    for argument, value in zip(after.arguments, forwarded, strict=True):
        if is_followed(value.type):
            state.meanings[argument] = state.meaning(value)
    goes_on = state.condition(test)
    asserted = run_if(state, goes_on, after)
    survives = True if asserted is None else any_of(negation(goes_on), asserted)
    loop.leave([*state.path.steps[start:], *conjuncts(survives)])
    state.log.close(scope)
    has_frees = scope.oldest_freed <= state.depth
    loop.give_last_values(op.results, forwarded)
    overflows = loop.counter is not None and loop.counter.overflows is True
    is_open = any(one.needs_unrolling or one.argument.type == INDEX for one in carried)
    if (has_frees or is_open or overflows) and may_unroll(state):
        unroll_while(state, op, scope)
