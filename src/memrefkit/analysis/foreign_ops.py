"""Calls and opaque ops. Their results are unknown, and their regions may or may not run."""

from __future__ import annotations

import re
from functools import lru_cache

from memrefkit.analysis.blocks import run_region
from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import FOREIGN, unknown_condition
from memrefkit.analysis.events import Pass
from memrefkit.analysis.memory_ops import access
from memrefkit.analysis.state import State, width_of
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.types import INDEX, UNKNOWN, VectorType

#: Where the memref stands among the operands.
_VECTOR_ACCESSES = {"vector.load": 0, "vector.store": 1}
_ENDINGS = frozenset(["abort", "exit", "fail", "fatal", "panic", "throw", "trap", "unreachable"])
_CHECKS = frozenset(["assert", "assume", "require"])


def run_foreign(state: State, op: Operation) -> None:
    if op.regions:
        _run_regions(state, op)
    elif op.name in _VECTOR_ACCESSES and isinstance(op, OpaqueOp):
        _vector_access(state, op, _VECTOR_ACCESSES[op.name])
    elif not op.results:
        _heed_name(state, op, op.name)


def run_call(state: State, op: Operation) -> None:
    for operand in op.operands if state.frees else ():
        if isinstance(operand.type, BaseMemRefType):
            state.emit(Pass(op, state.buffer(operand)))
    _heed_name(state, op, getattr(op.attributes["callee"], "root", ""))


def _run_regions(state: State, op: Operation) -> None:
    start, frees, scope = len(state.path.steps), len(state.frees), state.stack_scope
    state.stack_scope = op
    for region in op.regions:
        if state.depth or state.unrolled:
            # The op may be a guard that lets only some trips of the loops around it through.
            state.path.assume(unknown_condition(None, FOREIGN, state.depth))
        run_region(state, region)
        state.path.leave(start)
        state.forget_frees(frees)
    state.stack_scope = scope


@lru_cache(maxsize=1024)
def _words(name: str) -> frozenset[str]:
    return frozenset(re.split(r"[._]", name.lower()))


def _heed_name(state: State, op: Operation, name: str) -> None:
    """`@abort` may not come back, and an `assert` only if its operand holds."""
    words = _words(name)
    if not words.isdisjoint(_ENDINGS):
        state.path.assume(False)
    elif not words.isdisjoint(_CHECKS):
        for operand in op.operands[:1]:
            if width_of(operand.type) == 1:
                state.path.assume(state.meaning(operand))


def _vector_access(state: State, op: OpaqueOp, position: int) -> None:
    if len(op.operands) <= position:
        return
    base, indices = op.operands[position], op.operands[position + 1 :]
    types = [value.type for value in (base, *(op.operands if position else op.results)[:1])]
    if (len(types) < 2 or UNKNOWN in types) and op.origin is not None:
        types = [written.type for written in op.origin.written_types(op)][-2:]
    if len(types) < 2 or base.type not in (UNKNOWN, types[0]):
        return
    memref, vector = types
    if not (isinstance(memref, MemRefType) and isinstance(vector, VectorType)):
        return
    if base.type is UNKNOWN and base not in state.meanings:
        # Only opaque ops use it, so this op's text is all that tells its type.
        state.meanings[base] = state.unknown(Value(memref, base.owner, base.name), FOREIGN)
    buffer = state.meaning(base)
    if (
        isinstance(buffer, Buffer)
        and buffer.value.type == memref
        and len(indices) == memref.rank
        and all(index.type in (UNKNOWN, INDEX) for index in indices)
    ):
        terms = state.indices(indices)
        if not any(isinstance(index, Buffer) for index in terms):
            access(state, op, position, terms, vector)
