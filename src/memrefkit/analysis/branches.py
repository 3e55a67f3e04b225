"""The meaning of the ops that run one of several regions, and of assertions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memrefkit.analysis.arithmetic import apply_expression
from memrefkit.analysis.conditions import (
    Condition,
    all_of,
    any_of,
    differs,
    equal,
    negation,
    non_negative,
)
from memrefkit.analysis.state import Handler, State, is_followed, renamed
from memrefkit.analysis.terms import Term
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.opaque import OpaqueOp

if TYPE_CHECKING:
    from memrefkit.dialects.affine.control import IfOp as AffineIfOp
    from memrefkit.dialects.scf.branches import IndexSwitchOp

#: One way to get somewhere: when it is taken, and the values that it brings.
Arrival = tuple[Condition, Sequence[Value]]


def run_if(state: State, test: Condition, block: Block) -> Condition | None:
    """Walk a block that runs only if `test` holds. Gives what it asserts; None if it never runs."""
    path = state.path
    if path.refutes(test):
        return None
    start, frees = len(path.steps), len(state.frees)
    path.assume(test)
    entered = len(path.steps)
    state.run(block)
    asserted = all_of(*path.steps[entered:])
    path.leave(start)
    for free in state.frees[frees:]:
        free.condition = all_of(test, free.condition)
    return asserted


def receive(state: State, values: Sequence[Value], arrivals: Sequence[Arrival]) -> None:
    """Give `values` the meanings that come with whichever of the arrivals happens."""
    if not arrivals or any(len(passed) != len(values) for _, passed in arrivals):
        return
    meanings = {}
    for position, value in enumerate(values):
        if is_followed(value.type):
            meaning = state.meaning(arrivals[-1][1][position])
            for test, passed in reversed(arrivals[:-1]):
                meaning = state.merged(value, test, state.meaning(passed[position]), meaning)
            meanings[value] = renamed(meaning, value)
    state.meanings.update(meanings)


def yielded_by(block: Block) -> Sequence[Value]:
    """Nothing, for an opaque terminator: what it hands on need not be its operands."""
    return () if block.last is None or isinstance(block.last, OpaqueOp) else block.last.operands


def switch_tests(flag: Term, cases: Sequence[int]) -> list[Condition]:
    """When the default is taken, and when each case."""
    return [all_of(*[differs(flag, case) for case in cases]), *[equal(flag, c) for c in cases]]


def _run_one_of(state: State, op: Operation, tests: Sequence[Condition]) -> None:
    arrivals: list[Arrival] = []
    survivals = []
    for test, region in zip(tests, op.regions, strict=True):
        if region.blocks and (asserted := run_if(state, test, region.blocks[0])) is not None:
            arrivals.append((test, yielded_by(region.blocks[0])))
            if asserted is not True:
                survivals.append(any_of(negation(test), asserted))
    for survival in survivals:
        state.path.assume(survival)
    receive(state, op.results, arrivals)


def _scf_if(state: State, op: Operation) -> None:
    test = state.meaning(op.operands[0])
    _run_one_of(state, op, [test, negation(test)])


def _affine_if(state: State, op: AffineIfOp) -> None:
    constraints, operands = op.condition, state.indices(op.operands)
    tests = []
    for expression, is_zero in zip(constraints.constraints, constraints.is_equality, strict=True):
        term = apply_expression(expression, constraints.num_dims, operands)
        tests.append(equal(term, 0) if is_zero else non_negative(term))
    test = all_of(*tests)
    _run_one_of(state, op, [test, negation(test)])


def _index_switch(state: State, op: IndexSwitchOp) -> None:
    _run_one_of(state, op, switch_tests(state.integer(op.flag), op.cases))


HANDLERS: dict[str, Handler] = {
    "scf.if": _scf_if,
    "scf.index_switch": _index_switch,
    "affine.if": _affine_if,
    "memref.alloca_scope": lambda state, op: _run_one_of(state, op, [True]),
    "cf.assert": lambda state, op: state.path.assume(state.meaning(op.operands[0])),
}
