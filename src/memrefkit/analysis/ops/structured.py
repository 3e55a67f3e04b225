"""Structured ops: the sizes that their loops tie, and their bodies."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.analysis.buffers import BUFFER_TYPES
from memrefkit.analysis.control.loops import end_trip
from memrefkit.analysis.events import Tie
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import Condition, conjuncts, equal, negation
from memrefkit.analysis.integers.path import varies
from memrefkit.analysis.ops.quantities import term_of, terms_of
from memrefkit.analysis.state import State, is_followed
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.effects import SameSize
from memrefkit.ir.interfaces.structured import LoopIndex, StructuredOp


def tie(state: State, op: Operation, effect: SameSize) -> Condition:
    """Tell the listeners of two sizes that must agree. Gives the condition that they do."""
    size, needed = term_of(state, effect.size), term_of(state, effect.needed)
    if size == needed or not isinstance(effect.size.dim, int):
        return True
    state.emit(Tie(op, state.buffer(effect.size.value), effect, effect.size.dim, needed))
    return equal(size, needed)


def assume_ties(state: State, ties: Iterable[Condition]) -> None:
    """After the op its sizes agree, since the run has no meaning otherwise.

    One that surely fails would hide all later faults; one that differs from trip to trip would
    pass for an assertion that may end the loop.
    """
    path = state.path
    for condition in ties:
        if not path.refutes(condition) and not (state.depth and varies(condition, 1)):
            path.steps += [one for one in conjuncts(condition) if not path.refutes(negation(one))]


def run_body(state: State, op: StructuredOp) -> None:
    """Once, with a variable for each loop. An implied body only computes."""
    if not op.regions:
        return
    body, path = op.body, state.path
    start = len(path.steps)
    state.depth += 1
    scope = state.log.open("sequential")
    scope.op = op
    scope.spans = terms_of(state, op.loop_sizes())
    scope.trips = [Trip(span, 1, state.depth) for span in scope.spans]
    path.steps += scope.trips
    for argument, operand in zip(body.arguments, op.operands, strict=False):
        if not isinstance(operand.type, BUFFER_TYPES) and is_followed(operand.type):
            state.meanings[argument] = state.meaning(operand)
    entered = len(path.steps)
    state.run(body)
    if asserted := path.steps[entered:]:
        path.leave(entered)
        end_trip(state, scope.trips, asserted)
    path.leave(start)
    if asserted:
        from memrefkit.analysis.control.assertions import keep_assertions

        keep_assertions(state, scope.trips, scope.spans, scope.spans, asserted)
    state.log.close(scope, ran=True)
    scope.loop_depth = state.depth
    state.depth -= 1


def run_index(state: State, op: LoopIndex) -> None:
    scope = state.log.scope
    if scope.op is op.parent_op and op.loop < len(scope.trips):
        trip = state.meanings[op.results[0]] = scope.trips[op.loop]
        trip.variable = trip.variable or op.results[0]
