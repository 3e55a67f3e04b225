"""The meaning of the ops that allocate, free, read and write."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memrefkit.analysis.arithmetic import apply_map, floor_divide
from memrefkit.analysis.buffers import (
    Allocation,
    Buffer,
    Free,
    Kind,
    Place,
    has_plain_layout,
    natural_alignment,
)
from memrefkit.analysis.conditions import HIDDEN, Unknown
from memrefkit.analysis.events import Access, Allocate, Copy, Escape, Release
from memrefkit.analysis.quantities import size_of
from memrefkit.analysis.state import Handler, State
from memrefkit.analysis.terms import Term, lowest
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, element_bytes
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.layout.dynamic import DYNAMIC, INT64_MAX
from memrefkit.layout.strided import product

if TYPE_CHECKING:
    from memrefkit.dialects.affine.accesses import Access as AffineAccess
    from memrefkit.dialects.memref.access import LoadOp
    from memrefkit.dialects.memref.allocation import AllocatingOp
    from memrefkit.dialects.memref.dma import DmaStartOp, DmaWaitOp
    from memrefkit.dialects.memref.globals import GetGlobalOp, GlobalOp

_STORES = ("memref.store", "affine.store")
_READERS = ("memref.load", "affine.load", "memref.reshape", "memref.dealloc")
_SCOPES = (
    "func.func",
    "memref.alloca_scope",
    "scf.for",
    "scf.forall",
    "scf.parallel",
    "affine.for",
    "affine.parallel",
)
_MOST_SHAPE_USERS = 64


def sizes_of(state: State, type: MemRefType, dynamic: Sequence[Value]) -> list[Term]:
    """The sizes of a type, given an operand for each `?`."""
    values = (size_of(state, value) for value in dynamic)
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
    alignment: int | None = None,
) -> None:
    """An access to the operand at `position`. A stored value comes before it."""
    buffer = state.meaning(op.operands[position])
    state.emit(Access(op, buffer, position == 1, indices, vector, alignment))
    if position and (contents := buffer.places[0].allocation.contents) is not None:
        if not isinstance(indices[0], int):
            contents.clear()
        contents[indices[0]] = state.integer(op.operands[0])


def _load(state: State, op: LoadOp) -> None:
    access(state, op, 0, state.indices(op.operands[1:]), None, op.alignment)


def _store(state: State, op: Operation) -> None:
    access(state, op, 1, state.indices(op.operands[2:]), None, getattr(op, "alignment", None))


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


def _copy(state: State, op: Operation) -> None:
    source, target = map(state.buffer, op.operands)
    state.emit(Access(op, source, False))
    state.emit(Access(op, target, True))
    state.emit(Copy(op, target, source))


def _dma_access(state: State, op: Operation, place: Any, is_write: bool) -> Access:
    memref, where = place
    if hasattr(where, "map"):
        indices = apply_map(where.map, state.indices(where.operands))
    else:
        indices = state.indices(where)
    buffer = state.buffer(memref)
    # MLIR does not hold the results of an `affine.dma_start`'s maps to the ranks.
    return Access(op, buffer, is_write, indices if len(indices) == memref.type.rank else None)


def _dma_start(state: State, op: DmaStartOp) -> None:
    """The stride applies in the slower memory, whose space has the lower number."""
    count, *striding = state.indices([op.num_elements, *op.striding])
    runs = [count, count]
    if striding:
        stride, length = striding
        spaces = [getattr(end.memref.type, "memory_space", None) for end in (op.source, op.target)]
        numbers = [0 if space is None else getattr(space, "value", None) for space in spaces]
        for side in 0, 1:
            if None in numbers or numbers[0] == numbers[1] or lowest(stride) < 0:
                runs[side] = Unknown(None, HIDDEN, state.depth, 0, INT64_MAX)
            elif numbers[side] == min(numbers):  # type: ignore[type-var]
                runs[side] = (floor_divide(count, length) - 1) * stride + length
    for side, end in enumerate((op.source, op.target)):
        event = _dma_access(state, op, end, is_write=side == 1)
        event.run = runs[side]
        state.emit(event)
    _dma_wait(state, op)


def _dma_wait(state: State, op: DmaStartOp | DmaWaitOp) -> None:
    event = _dma_access(state, op, op.tag, False)
    event.verb = "uses"
    state.emit(event)


def scope_around(op: Operation) -> Operation | None:
    """The op with whose region a stack allocation here would end. An opaque one may be that."""
    scopes = (one for one in op.ancestors() if one.name in _SCOPES or isinstance(one, OpaqueOp))
    return next(scopes, None)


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
    "affine.dma_wait": _dma_wait,
    "memref.dma_wait": _dma_wait,
    "scf.yield": _hand_out,
    "scf.reduce": _hand_out,
    "affine.yield": _hand_out,
    "func.return": _hand_out,
}
