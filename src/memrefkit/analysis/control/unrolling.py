"""Walking a loop trip by trip, for carried values that follow no formula.

Only trips that surely run are walked, so each is straight-line code. This comes after the walk
with a variable for the trips, and adds to what that has found.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from memrefkit.analysis.control.branches import yielded_by
from memrefkit.analysis.control.counters import Counter
from memrefkit.analysis.integers.conditions import Condition, below
from memrefkit.analysis.log import Scope
from memrefkit.analysis.state import Meaning, State, is_followed, renamed
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.control import LoopLike, WhileLike

_MOST_TRIPS = 128
#: Of a loop that is too long to finish: enough to see buffers change places.
_FIRST_TRIPS = 4


class _Unrolling:
    """One loop. `values` go to the next block, with None for those that are not followed."""

    def __init__(self, state: State, op: Operation, initial: Sequence[Value], first: Scope) -> None:
        """What the `first` walk has logged gives way to the trips, if those are all."""
        self._state, self._op, self._first = state, op, first
        self._size = sum(1 for _ in islice(op.walk(), state.ops_to_unroll + 1))
        self.affordable_trips = min(state.ops_to_unroll // self._size, _MOST_TRIPS)
        self.values = self._meanings(initial)
        self._first_ran, first.ran = first.ran, False
        self._scope = state.log.open("unrolled")
        self._start = len(state.path.steps)

    def _meanings(self, values: Sequence[Value]) -> list[Meaning | None]:
        return [self._state.meaning(one) if is_followed(one.type) else None for one in values]

    def _give(self, targets: Sequence[Value]) -> None:
        for target, meaning in zip(targets, self.values, strict=True):
            if meaning is not None:
                self._state.meanings[target] = renamed(meaning, target)

    def begin_trip(self) -> bool:
        state = self._state
        if state.ops_to_unroll < self._size:
            return False
        state.ops_to_unroll -= self._size
        state.forget_inside(self._op)
        return True

    def run(self, block: Block) -> None:
        state = self._state
        self._give(block.arguments)
        state.unrolled.append(block)
        state.run(block)
        state.unrolled.pop()
        self.values = self._meanings(yielded_by(block))

    def finish(self, is_complete: bool, runs: Condition = True) -> None:
        state = self._state
        is_complete &= len(state.path.steps) == self._start  # else an assertion may have ended it
        state.path.leave(self._start)
        state.log.close(self._scope, runs)
        self._first.is_repeat, self._scope.is_repeat = is_complete, not is_complete
        if is_complete:
            self._give(self._op.results)
        else:
            self._first.ran = self._first_ran


def may_unroll(state: State) -> bool:
    return state.ops_to_unroll > 0 and not state.is_replay


def unroll_for(state: State, op: LoopLike, counter: Counter, first: Scope) -> None:
    if not len(op.initial_values) == len(yielded_by(op.body)) == len(op.body.arguments) - 1:
        return  # one trip does not hand its values to the next, as in a parallel loop
    loop = _Unrolling(state, op, op.initial_values, first)
    values, is_complete = counter.sure_values(max(loop.affordable_trips + 1, _FIRST_TRIPS + 1))
    if len(values) > max(loop.affordable_trips, _FIRST_TRIPS):
        values, is_complete = values[:_FIRST_TRIPS], False
    runs = below(0, counter.span)
    state.path.assume(runs)
    with state.path.one_trip_at_a_time(state.depth):
        for value in values:
            if not loop.begin_trip():
                is_complete = False
                break
            loop.values.insert(0, counter.as_signed(value))
            loop.run(op.body)
    loop.finish(is_complete, runs)


def unroll_while(state: State, op: WhileLike, first: Scope) -> None:
    before, after = op.before_block, op.after_block
    loop = _Unrolling(state, op, op.operands, first)
    goes_on = None
    with state.path.one_trip_at_a_time(state.depth):
        for _ in range(loop.affordable_trips):
            if not loop.begin_trip():
                break
            loop.run(before)
            goes_on = loop.values.pop(0)
            if goes_on is not True:
                break
            loop.run(after)
    loop.finish(goes_on is False)
