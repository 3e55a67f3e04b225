"""Opaque ops, and regions of which no interface says whether they run."""

from __future__ import annotations

from contextlib import suppress

from memrefkit.analysis.blocks import run_region
from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import FOREIGN, unknown_condition
from memrefkit.analysis.memory_ops import access, expose
from memrefkit.analysis.state import State
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX, UNKNOWN, VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.lanes import extents_of
from memrefkit.ir.opaque import OpaqueOp

#: Where the memref stands among the operands.
VECTOR_ACCESSES = {"vector.load": 0, "vector.store": 1}


def run_opaque(state: State, op: OpaqueOp) -> None:
    if op.name in VECTOR_ACCESSES and not op.regions and (effect := _vector_effect(state, op)):
        access(state, op, effect)
        return
    state.log.add_barrier(is_sure=False)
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


def _written_alignment(op: OpaqueOp) -> int | None:
    if op.origin is not None and not any("alignment" in token for token in op.origin.tokens):
        return None
    from memrefkit.syntax import places

    found = (op.properties and op.properties.get("alignment")) or op.attributes.get("alignment")
    if op.template is not None and (statement := places.of(op)) is not None:
        for node in statement.tree.children:
            if node.rule == "attribute_list":
                with suppress(SyntaxFault):  # an opaque op may use braces in its own way
                    found = node.value.get("alignment")
    return found.value if isinstance(found, IntegerAttr) else None


def _vector_effect(state: State, op: OpaqueOp) -> effects.Access | None:
    position = VECTOR_ACCESSES[op.name]
    if len(op.operands) <= position:
        return None
    base, indices = op.operands[position], op.operands[position + 1 :]
    types = [value.type for value in (base, *(op.operands if position else op.results)[:1])]
    if (len(types) < 2 or UNKNOWN in types) and op.origin is not None:
        from memrefkit.syntax import places

        statement = places.of(op)
        types = list(statement.type_values.values())[-2:] if statement else []
    if len(types) < 2 or base.type not in (UNKNOWN, types[0]):
        return None
    memref, vector = types
    if not (isinstance(memref, MemRefType) and isinstance(vector, VectorType)):
        return None
    if base.type is UNKNOWN and base not in state.meanings:
        # Only opaque ops use it, so this op's text is all that tells its type.
        state.meanings[base] = state.unknown(Value(memref, base.owner, base.name), FOREIGN)
    buffer = state.meaning(base)
    if not isinstance(buffer, Buffer) or buffer.value.type != memref or len(indices) != memref.rank:
        return None
    for index in indices:
        if index.type not in (UNKNOWN, INDEX) or isinstance(state.meanings.get(index), Buffer):
            return None
    extents = () if isinstance(memref.element_type, VectorType) else extents_of(vector)
    kind = effects.Write if position else effects.Read
    return kind(base, effects.Elements(indices, extents), Value(vector, op), _written_alignment(op))
