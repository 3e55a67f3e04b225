"""The meaning of structured loops. A body is walked once, with a variable for its trips."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memrefkit.analysis.arithmetic import apply_map, ceil_divide, truncated
from memrefkit.analysis.atoms import Trip, atoms_in, extreme
from memrefkit.analysis.branches import run_if, yielded_by
from memrefkit.analysis.buffers import Buffer, Place, merged_places
from memrefkit.analysis.carried import Carried, find_rotations, tested_trip
from memrefkit.analysis.conditions import (
    Condition,
    Unknown,
    all_of,
    any_of,
    below,
    inequalities,
)
from memrefkit.analysis.events import EarlyEnd
from memrefkit.analysis.integer_ops import unsigned
from memrefkit.analysis.path import MOST_ATOMS
from memrefkit.analysis.ranges import Prover
from memrefkit.analysis.state import Handler, State, is_followed, renamed, width_of
from memrefkit.analysis.terms import Term, common_factor, divided, highest, linear
from memrefkit.analysis.unrolling import may_unroll, unroll_for, unroll_while
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Block, Operation, Value

if TYPE_CHECKING:
    from memrefkit.dialects.affine.application import Application
    from memrefkit.dialects.affine.control import ForOp as AffineForOp
    from memrefkit.dialects.affine.parallel import ParallelOp as AffineParallelOp
    from memrefkit.dialects.scf.forall import ForallOp
    from memrefkit.dialects.scf.loops import WhileOp
    from memrefkit.dialects.scf.parallel import ParallelOp

#: A lower bound, an upper bound and a step.
Range = tuple[Term, Term, Term]

_MOST_REPLAYS = 32


def _run_loop(
    state: State, op: Operation, ranges: Sequence[Range], initial: Sequence[Value] = ()
) -> None:
    body = op.regions[0].blocks[0]
    carried = _carried_by(state, body, initial) if initial else {}
    start, frees = len(state.path.steps), len(state.frees)
    state.depth += 1
    trips = _run_trip(state, body, ranges, carried)
    state.path.leave(start)
    if trips is not None and len(state.frees) > frees:
        _carry_frees(state, op, ranges, carried, trips, frees)
    state.depth -= 1
    for position, one in carried.items():
        _give_result(state, op.results[position], one, yielded_by(body)[position], trips)
    if trips and any(one.needs_unrolling for one in carried.values()) and may_unroll(state):
        unroll_for(state, op, ranges[0], initial, frees)


def _carried_by(state: State, body: Block, initial: Sequence[Value]) -> dict[int, Carried]:
    state.depths.pop(body, None)
    triples = zip(body.arguments[1:], initial, yielded_by(body), strict=False)
    carried = {
        position: Carried(state, *triple)
        for position, triple in enumerate(triples)
        if is_followed(triple[0].type)
    }
    find_rotations(carried.values())
    return carried


def _enter(state: State, body: Block, ranges: Sequence[Range]) -> list[Trip] | None:
    """Give meanings to the loop's variables. None if it never runs."""
    trips = []
    for variable, (lower, upper, step) in zip(body.arguments, ranges, strict=False):
        span = upper - lower if lower else upper
        if highest(span) <= 0 or highest(step) <= 0:
            return None
        if isinstance(step, int):
            trip = Trip(span, step, state.depth, lower, variable)
        else:
            trip = Trip(span, common_factor(step), state.depth, lower, variable)
            trip.spacing = divided(step, trip.step)
        value: Term = trip if trip.step == 1 else linear({trip: trip.step}, 0)
        state.meanings[variable] = value + lower if lower else value
        state.path.steps.append(trip)
        trips.append(trip)
    return trips


def _run_trip(
    state: State,
    body: Block,
    ranges: Sequence[Range],
    carried: dict[int, Carried],
    earlier: Sequence[Trip] = (),
    frees: int = 0,
) -> list[Trip] | None:
    """With `earlier`, the frees from position `frees` on were made in those earlier trips."""
    trips = _enter(state, body, ranges)
    if trips is None:
        return None
    if earlier:
        is_later = any_of(*map(below, earlier, trips))
        for free in state.frees[frees:]:
            free.condition = all_of(free.condition, is_later)
    if carried:
        state.depths[body] = state.depth
        for one in carried.values():
            one.enter(trips[0])
    if "unsignedCmp" in getattr(body.parent_op, "attributes", ()):
        variable = body.arguments[0]
        state.meanings[variable] = truncated(state.meanings[variable], width_of(variable.type))
    entered = len(state.path.steps)
    state.run(body)
    if len(state.path.steps) > entered:
        tests = [t for t in state.path.steps[entered:] if t is False or _varies(t, state.depth)]
        state.path.leave(entered)
        state.emit(EarlyEnd(trips, all_of(*tests)))
    return trips


def _runs(trips: Sequence[Trip]) -> Condition:
    prover = Prover({})
    return all_of(*[prover.proves_sum_fits(0, 1, t.span) or below(0, t.span) for t in trips])


def _carry_frees(
    state: State,
    op: Operation,
    ranges: Sequence[Range],
    carried: dict[int, Carried],
    trips: list[Trip],
    first: int,
) -> None:
    """What the body frees of older buffers is gone in later trips, and after the loop."""
    outer = [free for free in state.frees[first:] if free.allocation.depth < state.depth]
    conditions = [free.condition for free in outer]
    state.forget_frees(first)
    state.frees += outer
    if outer and not state.is_replay and state.replays < _MOST_REPLAYS:
        for free, condition in zip(outer, conditions, strict=True):
            free.condition = condition
        _replay(state, op, ranges, carried, trips, first)
        state.forget_frees(first + len(outer))
    runs = _runs(trips)
    for free, condition in zip(outer, conditions, strict=True):
        # A trip that stays in the condition stands for "in some trip", so there must be one.
        if runs is True or not _varies(condition, state.depth):
            free.condition = all_of(runs, condition)
        else:
            free.condition = False


def _replay(
    state: State,
    op: Operation,
    ranges: Sequence[Range],
    carried: dict[int, Carried],
    trips: list[Trip],
    first: int,
) -> None:
    body, start = op.regions[0].blocks[0], len(state.path.steps)
    state.forget_inside(op)
    state.is_replay = True
    state.replays += 1
    _run_trip(state, body, ranges, carried, trips, first)
    state.is_replay = False
    state.path.leave(start)


def _varies(condition: Condition, depth: int) -> bool:
    atoms = atoms_in(inequalities(condition), MOST_ATOMS)
    return atoms is None or any(isinstance(a, Trip | Unknown) and a.depth >= depth for a in atoms)


def _give_result(
    state: State, result: Value, carried: Carried, passed: Value, trips: list[Trip] | None
) -> None:
    if trips is None:
        state.meanings[result] = renamed(carried.initial, result)
        return
    trip = trips[0]
    count = extreme([ceil_divide(trip.span, trip.step), 0], False) if trip.spacing == 1 else None
    meaning = carried.after(count, result)
    if meaning is None and isinstance(carried.initial, Buffer):
        last = _lasting_places(state.buffer(passed))
        places = last and merged_places(_runs(trips), last, carried.initial.places)
        meaning = state.blanks(result).buffer(places)
    if meaning is not None:
        state.meanings[result] = meaning


def _lasting_places(buffer: Buffer) -> Sequence[Place] | None:
    """The allocation of a buffer that leaves a loop, unless that depends on the trip."""
    is_plain = len(buffer.places) == 1 and buffer.places[0].condition is True
    return buffer.places if is_plain else None


def _scf_for(state: State, op: Operation) -> None:
    lower, upper, step = state.indices(op.operands[:3])
    width = width_of(op.operands[0].type)
    if width <= 1:
        return  # no loop over memory counts in such a type
    if "unsignedCmp" in op.attributes:
        lower, upper, step = (unsigned(state, term, width) for term in (lower, upper, step))
    _run_loop(state, op, [(lower, upper, step)], op.operands[3:])


def _scf_parallel(state: State, op: ParallelOp) -> None:
    lists = map(state.indices, (op.lower_bounds, op.upper_bounds, op.steps))
    _run_loop(state, op, list(zip(*lists, strict=True)))


def _scf_forall(state: State, op: ForallOp) -> None:
    lower = state.mixed(op.static_lower_bounds.values, op.dynamic_lower_bounds)
    upper = state.mixed(op.static_upper_bounds.values, op.dynamic_upper_bounds)
    steps = state.mixed(op.static_steps.values, op.dynamic_steps)
    _run_loop(state, op, list(zip(lower, upper, steps, strict=True)))


def _affine_range(state: State, lower: Application, upper: Application, step: int) -> Range:
    starts = apply_map(lower.map, state.indices(lower.operands))
    ends = apply_map(upper.map, state.indices(upper.operands))
    if not (starts and ends):
        return 0, 0, step
    return extreme(starts, False), extreme(ends, True), step


def _affine_for(state: State, op: AffineForOp) -> None:
    _run_loop(state, op, [_affine_range(state, op.lower_bound, op.upper_bound, op.step)], op.inits)


def _affine_parallel(state: State, op: AffineParallelOp) -> None:
    dims = zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True)
    _run_loop(state, op, [_affine_range(state, *dim) for dim in dims])


def _scf_while(state: State, op: WhileOp) -> None:
    before, after = op.before_block, op.after_block
    test, *forwarded = yielded_by(before)
    aliases = dict(zip(forwarded, after.arguments, strict=True))
    triples = zip(before.arguments, op.inits, yielded_by(after), strict=True)
    carried = [
        Carried(state, *triple, aliases.get(triple[0]))
        for triple in triples
        if is_followed(triple[0].type)
    ]
    trip = tested_trip(state, test, carried)
    start, frees = len(state.path.steps), len(state.frees)
    state.depth += 1
    state.depths[before] = state.depth
    for one in carried:
        one.enter(trip)
    state.run(before)
    for argument, value in zip(after.arguments, forwarded, strict=True):
        if is_followed(value.type):
            state.meanings[argument] = state.meaning(value)
    run_if(state, state.meaning(test), after)
    state.depth -= 1
    state.path.leave(start)
    has_frees = any(free.allocation.depth <= state.depth for free in state.frees[frees:])
    state.forget_frees(frees)
    for result, value in zip(op.results, forwarded, strict=True):
        meaning = state.meanings.get(value)
        if isinstance(meaning, Buffer):
            state.meanings[result] = state.blanks(result).buffer(_lasting_places(meaning))
    is_open = any(one.needs_unrolling or one.argument.type == INDEX for one in carried)
    if (has_frees or is_open) and may_unroll(state):
        unroll_while(state, op, frees)


HANDLERS: dict[str, Handler] = {
    "scf.for": _scf_for,
    "scf.parallel": _scf_parallel,
    "scf.forall": _scf_forall,
    "scf.while": _scf_while,
    "affine.for": _affine_for,
    "affine.parallel": _affine_parallel,
}
