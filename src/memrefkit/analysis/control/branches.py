"""Blocks that may or may not run, and the values that they bring."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.integers.conditions import Condition, all_of, any_of, negation
from memrefkit.analysis.ops.quantities import conditions_of
from memrefkit.analysis.state import Meaning, State, is_followed, renamed
from memrefkit.ir.core import Block, Region, Value
from memrefkit.ir.interfaces.control import RegionChoice
from memrefkit.ir.opaque import OpaqueOp

#: One way to get somewhere: when it is taken, and the values that it brings.
Arrival = tuple[Condition, Sequence[Value]]


def run_region(state: State, region: Region) -> list[Arrival]:
    """Walk a region. Gives the ways out of it, with the operands of their terminators."""
    if len(region.blocks) > 1:
        from memrefkit.analysis.control.blocks import run_blocks

        return run_blocks(state, region)
    for block in region.blocks:
        state.run(block)
    return [(True, yielded_by(block)) for block in region.blocks]


def run_if(state: State, test: Condition, block: Block) -> Condition | None:
    """Walk a block that runs only if `test` holds. Gives what it asserts; None if it never runs."""
    path = state.path
    if path.refutes(test):
        return None
    start, scope = len(path.steps), state.log.open()
    path.assume(test)
    entered = len(path.steps)
    state.run(block)
    asserted = all_of(*path.steps[entered:])
    path.leave(start)
    state.log.close(scope, ran=test)
    return asserted


def receive(state: State, values: Sequence[Value], arrivals: Sequence[Arrival]) -> None:
    """Give `values` the meanings that come with whichever of the arrivals happens."""
    if not arrivals or any(len(passed) != len(values) for _, passed in arrivals):
        return
    followed = [(position, one) for position, one in enumerate(values) if is_followed(one.type)]
    state.meanings.update({one: arriving(state, one, place, arrivals) for place, one in followed})


def arriving(state: State, value: Value, position: int, arrivals: Sequence[Arrival]) -> Meaning:
    meaning = state.meaning(arrivals[-1][1][position])
    for test, passed in reversed(arrivals[:-1]):
        meaning = state.merged(value, test, state.meaning(passed[position]), meaning)
    return renamed(meaning, value)


def yielded_by(block: Block) -> Sequence[Value]:
    """Nothing, for an opaque terminator: what it hands on need not be its operands."""
    return () if block.last is None or isinstance(block.last, OpaqueOp) else block.last.operands


def run_choice(state: State, op: RegionChoice) -> None:
    """Each region has one block, or none."""
    arrivals: list[Arrival] = []
    survivals = []
    for test, region in zip(conditions_of(state, op.guards()), op.regions, strict=True):
        if region.blocks and (asserted := run_if(state, test, region.blocks[0])) is not None:
            arrivals.append((test, yielded_by(region.blocks[0])))
            if asserted is not True:
                survivals.append(any_of(negation(test), asserted))
    for survival in survivals:
        state.path.assume(survival)
    receive(state, op.results, arrivals)
