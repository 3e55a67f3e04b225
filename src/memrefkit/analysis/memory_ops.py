"""The meaning of the ops that allocate, free, read and write."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memrefkit.analysis.arithmetic import apply_map
from memrefkit.analysis.buffers import (
    Allocation,
    Buffer,
    Free,
    Kind,
    Place,
    has_plain_layout,
    natural_alignment,
)
from memrefkit.analysis.events import Access, Allocate, Copy, Escape, Release
from memrefkit.analysis.state import Handler, State
from memrefkit.analysis.terms import Term
from memrefkit.ir.attributes import IntegerAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.memref_type import BaseMemRefType, MemRefType, element_bytes
from memrefkit.ir.types import VectorType
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import product

if TYPE_CHECKING:
    from memrefkit.dialects.affine.accesses import Access as AffineAccess
    from memrefkit.dialects.memref.allocation import AllocatingOp
    from memrefkit.dialects.memref.dma import DmaStartOp
    from memrefkit.dialects.memref.globals import GetGlobalOp, GlobalOp

_STORES = ("memref.store", "affine.store")
_READERS = ("memref.load", "affine.load", "memref.reshape", "memref.dealloc")
_MOST_SHAPE_USERS = 64


def sizes_of(state: State, type: MemRefType, dynamic: Sequence[Value]) -> list[Term]:
    """The sizes of a type, given an operand for each `?`."""
    values = iter(state.indices(dynamic))
    return [size if isinstance(size, int) else next(values) for size in type.shape]


def _allocation(
    kind: Kind, op: Operation, depth: int, type: MemRefType, sizes: Sequence[Term]
) -> Allocation:
    allocation = Allocation(kind, op, depth)
    width = element_bytes(type.element_type)
    if width is not None and has_plain_layout(type):
        allocation.byte_size = product(sizes) * width
    stated = op.attributes.get("alignment")
    alignment = stated.value if isinstance(stated, IntegerAttr) else 0
    allocation.alignment = alignment if alignment > 0 else natural_alignment(type.element_type)
    return allocation


def _allocate(state: State, op: AllocatingOp, kind: Kind, dynamic: Sequence[Value]) -> None:
    result, type = op.results[0], op.result_type
    sizes = sizes_of(state, type, dynamic)
    allocation = _allocation(kind, op, state.depth, type, sizes)
    allocation.scope = state.stack_scope
    if type.rank == 1 and _is_plain_shape(result):
        allocation.contents = {}
    buffer = Buffer(result, [Place(True, allocation)], sizes, state.blanks(result).layout(sizes))
    state.meanings[result] = buffer
    state.emit(Allocate(op, buffer))


def _is_plain_shape(value: Value) -> bool:
    """Whether it is the shape of a reshape, and only stores in its own block can change it."""
    users, block = value.users, value.owner.parent
    return (
        len(users) <= _MOST_SHAPE_USERS
        and any(user.name == "memref.reshape" for user in users)
        and all(
            (user.name in _STORES and user.parent is block and user.operands[0] is not value)
            or user.name in _READERS
            for user in users
        )
        and not any(user.name == "memref.reshape" and user.operands[0] is value for user in users)
    )


def _dealloc(state: State, op: Operation) -> None:
    buffer = state.buffer(op.operands[0])
    state.emit(Release(op, buffer))
    for condition, allocation in buffer.places:
        if allocation.kind in ("heap", "argument", "unknown"):
            free = Free(allocation, condition, op)
            allocation.frees.append(free)
            state.frees.append(free)


def _realloc(state: State, op: AllocatingOp) -> None:
    _dealloc(state, op)
    _allocate(state, op, "heap", op.operands[1:])


def _global(state: State, op: GlobalOp) -> None:
    if DYNAMIC not in op.type.shape:
        state.emit(Allocate(op, Buffer(Value(op.type, op), (), sizes_of(state, op.type, ()))))


def _get_global(state: State, op: GetGlobalOp) -> None:
    result, definition = op.results[0], op.definition(state.symbols)
    buffer = state.meanings[result] = state.blanks(result).buffer(kind="global")
    if definition is None or not isinstance(result.type, MemRefType) or buffer.sizes is None:
        return
    if definition not in state.globals:
        kind: Kind = "constant" if definition.is_constant else "global"
        allocation = _allocation(kind, definition, 0, result.type, buffer.sizes)
        if definition.is_declaration:
            allocation.byte_size = None  # the real one lies elsewhere, and may be larger
        state.globals[definition] = allocation
    buffer.places = [Place(True, state.globals[definition])]


def access(
    state: State,
    op: Operation,
    position: int,
    indices: Sequence[Term],
    vector: VectorType | None = None,
) -> None:
    """An access to the operand at `position`. A stored value comes before it."""
    buffer = state.meaning(op.operands[position])
    state.emit(Access(op, buffer, position == 1, indices, vector))
    if position and (contents := buffer.places[0].allocation.contents) is not None:
        if not isinstance(indices[0], int):
            contents.clear()
        contents[indices[0]] = state.integer(op.operands[0])


def _load(state: State, op: Operation) -> None:
    access(state, op, 0, state.indices(op.operands[1:]))


def _store(state: State, op: Operation) -> None:
    access(state, op, 1, state.indices(op.operands[2:]))


def _generic_atomic(state: State, op: Operation) -> None:
    state.emit(Access(op, state.buffer(op.operands[0]), True, state.indices(op.operands[1:])))
    for block in op.regions[0].blocks[:1]:
        state.run(block)


def _affine_access(state: State, op: AffineAccess) -> None:
    position = op.memref_position
    indices = apply_map(op.map_attr.map, state.indices(op.operands[position + 1 :]))
    moved = (op.operands if position else op.results)[0].type
    is_vector = "vector" in op.name and isinstance(moved, VectorType)
    access(state, op, position, indices, moved if is_vector else None)  # type: ignore[arg-type]


def _transfer(state: State, op: Operation, source: Value, target: Value) -> None:
    state.emit(Access(op, state.buffer(source), False))
    state.emit(Access(op, state.buffer(target), True))


def _copy(state: State, op: Operation) -> None:
    source, target = op.operands
    _transfer(state, op, source, target)
    state.emit(Copy(op, state.buffer(target), state.buffer(source)))


def _dma_start(state: State, op: DmaStartOp) -> None:
    _transfer(state, op, op.source.memref, op.target.memref)


def _hand_out(state: State, op: Operation) -> None:
    for operand in op.operands:
        if isinstance(operand.type, BaseMemRefType):
            state.emit(Escape(op, state.buffer(operand)))


HANDLERS: dict[str, Handler] = {
    "memref.alloc": lambda state, op: _allocate(state, op, "heap", op.operands),
    "memref.alloca": lambda state, op: _allocate(state, op, "stack", op.operands),
    "memref.realloc": _realloc,
    "memref.dealloc": _dealloc,
    "memref.global": _global,
    "memref.get_global": _get_global,
    "memref.load": _load,
    "memref.store": _store,
    "memref.atomic_rmw": _store,
    "memref.generic_atomic_rmw": _generic_atomic,
    "memref.copy": _copy,
    "memref.dma_start": _dma_start,
    "memref.alloca_scope.return": _hand_out,
    "affine.load": _affine_access,
    "affine.store": _affine_access,
    "affine.vector_load": _affine_access,
    "affine.vector_store": _affine_access,
    "affine.dma_start": _dma_start,
    "func.return": _hand_out,
}
