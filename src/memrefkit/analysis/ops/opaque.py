"""Opaque ops, and regions of which no interface says whether they run."""

from __future__ import annotations

from memrefkit.analysis.control.branches import run_region
from memrefkit.analysis.integers.conditions import FOREIGN, unknown_condition
from memrefkit.analysis.ops.effects import expose
from memrefkit.analysis.state import State
from memrefkit.ir.core import Operation
from memrefkit.ir.opaque import OpaqueOp


def run_opaque(state: State, op: OpaqueOp) -> None:
    state.log.add_barrier(op, is_sure=False)
    expose(state, op, op.operands)
    if op.regions:
        run_unknown_regions(state, op)


def run_unknown_regions(state: State, op: Operation) -> None:
    start, whole = len(state.path.steps), state.log.open("unknown")
    for region in op.regions:
        if state.depth or state.unrolled:
            # The op may be a guard that lets only some trips of the loops around it through.
            state.path.assume(unknown_condition(None, FOREIGN, state.depth))
        scope = state.log.open()
        run_region(state, region)
        state.log.close(scope)
        state.path.leave(start)
    state.log.close(whole)
