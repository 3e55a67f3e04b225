"""Following a call: the callee is walked with the call's arguments, into the caller's log."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from itertools import takewhile
from typing import Final

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.control.branches import Arrival, arriving, run_region
from memrefkit.analysis.events import Call, Expose, Pass, argument_for
from memrefkit.analysis.integers.conditions import FOREIGN, Unknown, at_most
from memrefkit.analysis.state import Meaning, State, is_followed, renamed, width_of
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.interfaces.threads import Launch
from memrefkit.limits import PYTHON_FRAMES

#: About how many of Python's frames the walk needs to get into each.
_FRAMES_OF_CALL: Final = 4
_FRAMES_OF_BLOCKS: Final = 4
_FRAMES_OF_REGION: Final = 11
#: Of the recursion limit. The rest is for the regions of the last callee.
_SHARE_OF_FRAMES: Final = 0.6


def run_call(state: State, op: CallLike) -> None:
    callee = state.callees.followable(op)
    call = None if callee is None else _afforded(state, op, callee)
    for position, value in enumerate(op.call_arguments):
        if isinstance(value.type, BaseMemRefType):
            state.record(Pass(op, state.buffer(value), position, is_followed=call is not None))
    if call is None:
        _pass_over(state, op)
        return
    frees = state.log.frees
    state.calls.active.add(call.callee)
    _follow(state, call)
    state.calls.active.remove(call.callee)
    if call.likeness is not None and state.log.frees == frees:
        state.calls.earlier[call.likeness] = call.steps, call.path


def _afforded(state: State, op: CallLike, callee: FunctionLike) -> Call | None:
    """None if the call is not to be followed."""
    calls, outer, size = state.calls, state.log.call, state.callees.body(callee).size
    call = Call(op, callee, outer, _frames(op, callee) + (outer.frames if outer else 0), state.path)
    can_enter = callee not in calls.active
    can_enter &= call.frames < _SHARE_OF_FRAMES * min(sys.getrecursionlimit(), PYTHON_FRAMES)
    if state.is_replay or state.unrolled:  # the first walk of the loop has dealt with the proofs
        can_enter &= size <= state.ops_to_unroll
        state.ops_to_unroll -= size * can_enter
        return call if can_enter else None
    if can_enter and (allowance := calls.allowance) is not None:
        call.likeness = _likeness(state, op, callee)
        if _is_repeat(state, call.likeness):
            calls.covered.add(op)
            return None
        can_enter = size <= allowance
        calls.spent += size * can_enter
    if not can_enter:
        calls.missed.add(callee)
        return None
    calls.covered.add(op)
    return call


def _frames(op: CallLike, callee: FunctionLike) -> int:
    regions = sum(1 for _ in takewhile(lambda one: not one.is_isolated, op.ancestors()))
    has_blocks = len(callee.regions[0].blocks) > 1
    return _FRAMES_OF_CALL + _FRAMES_OF_BLOCKS * has_blocks + _FRAMES_OF_REGION * regions


def _likeness(state: State, op: CallLike, callee: FunctionLike) -> Hashable:
    """It is equal for calls in which the same bounds hold and the same memory has been freed."""
    parts: list[Hashable] = [callee, state.log.frees, state.grid, isinstance(op, Launch) and op]
    for value, meaning in zip(op.call_arguments, _meanings(state, op.call_arguments), strict=True):
        if isinstance(value.type, VectorType):  # its lanes are worked out from the op that makes it
            parts.append(argument_for(value, state.log.call))
        if isinstance(meaning, Buffer):
            sizes = None if meaning.sizes is None else tuple(meaning.sizes)
            parts += *meaning.places, sizes, meaning.layout, meaning.shift, meaning.rests_on
        else:
            parts.append(meaning)
    return tuple(parts)


def _is_repeat(state: State, likeness: Hashable) -> bool:
    """Whether a like call has been followed on the way here."""
    earlier = state.calls.earlier.get(likeness)
    return earlier is not None and state.path.begins_with(*earlier)


def _meanings(state: State, values: Sequence[Value]) -> list[Meaning | None]:
    return [state.meaning(v) if is_followed(v.type) else state.meanings.get(v) for v in values]


def _follow(state: State, call: Call) -> None:
    op, callee = call.op, call.callee
    given = zip(callee.arguments, _meanings(state, op.call_arguments), strict=True)
    call.meanings = {one: renamed(meaning, one) for one, meaning in given if meaning is not None}
    call.depths[callee.regions[0].blocks[0]] = state.depth
    call.depths[op.parent] = state.depth  # for the results
    if isinstance(op, Launch):
        from memrefkit.analysis.ops.threads import launch_grid, run_body

        grid = launch_grid(state, op)
        with state.inside(call):
            run_body(state, callee, grid)
        return
    with state.inside(call):
        exits = run_region(state, callee.regions[0])
        results = _returned(state, call, [one for one in exits if one[0] is not False])
    state.meanings.update(results)


def _returned(state: State, call: Call, exits: Sequence[Arrival]) -> dict[Value, Meaning]:
    results = call.op.results
    if not exits or any(len(values) != len(results) for _, values in exits):
        # A buffer that the call gives may then be any that the callee has.
        for meaning in [*call.meanings.values()] if results else ():
            if isinstance(meaning, Buffer) and not meaning.is_tensor:
                state.record(Expose(call.op, meaning))
        return {}
    found: dict[Value, Meaning] = {}
    for position, result in enumerate(results):
        if is_followed(result.type):
            found[result] = arriving(state, result, position, exits)
        elif len(exits) == 1 and exits[0][1][position] in state.meanings:
            found[result] = state.meanings[exits[0][1][position]]
    return found


def _pass_over(state: State, op: CallLike) -> None:
    state.log.add_barrier(op, is_sure=False)
    if (callee := state.callees.of(op)) is None:
        return
    if callee.is_declaration:
        state.calls.answers += [state.integer(one) for one in op.results if width_of(one.type)]
    if state.callees.never_returns(callee):
        state.path.assume(False)
    elif state.callees.may_stop(callee):
        # It may let only some trips through, or only some values of its arguments.
        given = [state.integer(value) for value in op.call_arguments if width_of(value.type)]
        goes_on = Unknown(None, FOREIGN, state.depth, 0, 1)
        goes_on.operands = tuple([term for term in given if not isinstance(term, int)])
        if state.depth or state.unrolled or goes_on.operands:
            state.path.assume(at_most(1, goes_on))
