"""The meaning of loops over ranges. A body is walked once, with a variable for its trips."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from memrefkit.analysis.buffers import Buffer, merged_places
from memrefkit.analysis.control.branches import run_if
from memrefkit.analysis.control.carried import Carried, find_rotations, lasting_places
from memrefkit.analysis.control.counters import Counter
from memrefkit.analysis.control.unrolling import may_unroll, unroll_for
from memrefkit.analysis.events import EarlyEnd
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import (
    Condition,
    all_of,
    any_of,
    below,
    hidden_condition,
)
from memrefkit.analysis.integers.path import varies
from memrefkit.analysis.log import Scope, has_trips
from memrefkit.analysis.ops.quantities import size_of
from memrefkit.analysis.state import State, is_followed, renamed, width_of
from memrefkit.ir.core import Block, Value
from memrefkit.ir.interfaces.control import LoopLike

_MOST_REPLAYS: Final = 32


def run_loop(state: State, op: LoopLike) -> None:
    body, is_unsigned = op.body, op.is_unsigned
    counters: list[Counter] = []
    for one in op.ranges():
        variable = body.arguments[len(counters)]
        if width_of(variable.type) <= 1:
            scope = state.log.open("unknown")
            state.depth += 1
            run_if(state, hidden_condition(), body)
            state.depth -= 1
            state.log.close(scope)
            return
        lower, upper = size_of(state, one.lower), size_of(state, one.upper)
        step = size_of(state, one.step)
        counters.append(Counter(state.path, variable, lower, upper, step, is_unsigned))
    loop = _Loop(state, op, body, counters)
    if any(counter.never_runs for counter in counters):
        for result, carried in loop.carried.items():
            state.meanings[result] = renamed(carried.initial, result)
        return
    scope = loop.run()
    is_open = any(one.needs_unrolling for one in loop.carried.values())
    if len(counters) == 1 and (is_open or counters[0].overflows is True) and may_unroll(state):
        unroll_for(state, op, counters[0], scope)


def end_trip(state: State, trips: Sequence[Trip], asserted: Sequence[Condition]) -> None:
    """The loop goes on to its next trip only if all that its body has asserted holds."""
    tests = [test for test in asserted if test is False or varies(test, state.depth)]
    state.emit(EarlyEnd(trips, all_of(*tests)))


def needs_replay(state: State, loop: Scope) -> bool:
    """What a body frees of older buffers is gone in later trips."""
    return loop.oldest_freed < state.depth and not state.is_replay and state.replays < _MOST_REPLAYS


@contextmanager
def replay(state: State) -> Iterator[None]:
    """For the second walk of a loop's body."""
    state.is_replay = True
    state.replays += 1
    scope = state.log.open()
    scope.is_repeat = True
    yield
    state.log.close(scope)
    state.is_replay = False


class _Loop:
    def __init__(self, state: State, op: LoopLike, body: Block, counters: list[Counter]) -> None:
        self._state, self._op, self._body, self._counters = state, op, body, counters
        self._spans = [counter.span for counter in counters]
        self._asserted: Sequence[Condition] = ()
        #: By the result that each ends as.
        self.carried: dict[Value, Carried] = {}
        if len(body.arguments) > len(counters):
            state.depths.pop(body, None)
            lists = op.results, op.iter_args, op.initial_values, op.yielded_values
            for result, argument, initial, passed in zip(*lists, strict=False):
                if is_followed(argument.type):
                    self.carried[result] = Carried(state, argument, state.meaning(initial), passed)
            find_rotations(self.carried.values())

    def run(self) -> Scope:
        state = self._state
        state.depth += 1
        scope = state.log.open("parallel" if self._op.is_parallel else "sequential")
        scope.op = self._op
        scope.trips = trips = self._run_body()
        state.log.close(scope)
        if needs_replay(state, scope):
            state.forget_inside(self._op)
            with replay(state):
                self._run_body(scope, trips)
        scope.ran, scope.loop_depth, scope.spans = True, state.depth, self._spans
        if self._asserted:
            from memrefkit.analysis.control.assertions import keep_assertions

            counts = [counter.count for counter in self._counters]
            keep_assertions(state, trips, self._spans, counts, self._asserted)
        state.depth -= 1
        for result, carried in self.carried.items():
            self._give_result(result, carried)
        return scope

    def _run_body(self, first: Scope | None = None, earlier: Sequence[Trip] = ()) -> list[Trip]:
        """The `first` walk of the body, if there was one, stands for the `earlier` trips."""
        state, body, trips = self._state, self._body, []
        start = len(state.path.steps)
        for counter in self._counters:
            trip, state.meanings[counter.variable] = counter.begin(state.depth)
            state.path.steps.append(trip)
            trips.append(trip)
        if first is not None:
            first.ran = any_of(*map(below, earlier, trips))
        if self.carried:
            state.depths[body] = state.depth
            passed = self._counters[0].trips_before(trips[0]) if len(trips) == 1 else None
            for one in self.carried.values():
                one.enter(passed, trips)
        entered = len(state.path.steps)
        state.run(body)
        if len(state.path.steps) > entered:
            asserted = state.path.steps[entered:]
            self._asserted = asserted if first is None else self._asserted
            state.path.leave(entered)
            end_trip(state, trips, asserted)
        state.path.leave(start)
        return trips

    def _give_result(self, result: Value, carried: Carried) -> None:
        state, counters = self._state, self._counters
        meaning = carried.after(counters[0].count if len(counters) == 1 else None, result)
        if (
            meaning is None
            and isinstance(carried.initial, Buffer)
            and not carried.initial.is_tensor
        ):
            last = lasting_places(state.buffer(self._op.yielded_values[result.position]))
            places = last and merged_places(has_trips(self._spans), last, carried.initial.places)
            meaning = state.fresh(result).buffer(places)
        if meaning is not None:
            state.meanings[result] = meaning
