"""Following the effects that an op declares, and the globals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from memrefkit.analysis.buffers import BUFFER_TYPES, Allocation, Buffer, Kind, Place
from memrefkit.analysis.events import (
    Access,
    Allocate,
    Copy,
    DistinctClaim,
    Escape,
    Expose,
    Lanes,
    Release,
)
from memrefkit.analysis.integers.arithmetic import apply_result, floor_divide
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import (
    FOREIGN,
    HIDDEN,
    LANE_DEPTH,
    Unknown,
    all_of,
    below,
)
from memrefkit.analysis.integers.terms import Term, lowest
from memrefkit.analysis.ops.quantities import size_of, term_of, terms_of
from memrefkit.analysis.ops.structured import assume_ties, tie
from memrefkit.analysis.ops.vectors import count_of_lanes_on, lane_is_on, lane_term
from memrefkit.analysis.ops.views import window_of
from memrefkit.analysis.state import State
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.symbols import GlobalLike, SymbolReference
from memrefkit.ir.interfaces.threads import owner_of
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.layout.dynamic import INT64_MAX
from memrefkit.layout.strided import Layout

#: With how many earlier operands in its allocation one of a `Distinct` is compared.
_MOST_NEIGHBOURS: Final = 16


def run_effects(state: State, op: Operation) -> None:
    ties = []
    for effect in op.effects():
        if isinstance(effect, effects.Access):
            if isinstance(effect.value.type, BUFFER_TYPES):
                access(state, op, effect)
        elif isinstance(effect, effects.SameSize):
            ties.append(tie(state, op, effect))
        elif isinstance(effect, effects.Require):
            state.path.assume(state.condition(effect.condition))
        elif isinstance(effect, effects.Unreachable):
            state.path.assume(False)
        elif isinstance(effect, effects.Distinct):
            _claim_distinct(state, op, effect.values)
        elif isinstance(effect, effects.Barrier):
            state.log.add_barrier(op, is_sure=True)
        elif isinstance(effect, effects.FreeOwned):
            from memrefkit.analysis.ops.ownership import free_owned

            free_owned(state, op, effect)
        elif not isinstance(effect, effects.MemoryEffect):
            state.log.add_barrier(op, is_sure=False)
            expose(state, op, op.operands)
        elif isinstance(effect, effects.Allocate):
            if isinstance(effect.value.type, BUFFER_TYPES):
                allocate(state, op, effect)
        elif isinstance(effect.value.type, BaseMemRefType):
            if isinstance(effect, effects.Borrow):
                _borrow(state, effect)
                continue
            kind = Release if isinstance(effect, effects.Free) else Expose
            state.record(kind(op, state.buffer(effect.value)))
    if ties:
        assume_ties(state, ties)


def expose(state: State, op: Operation, values: Iterable[Value]) -> None:
    # A tensor is changed only as a destination, or in a terminator's region as a parallel loop's.
    may_update = isinstance(op, DestinationStyle) or (op.parent_op and op.parent_op.is_terminator)
    kinds = BUFFER_TYPES if may_update else BaseMemRefType
    for value in values:
        buffer = state.meanings.get(value)
        if isinstance(buffer, Buffer) and isinstance(buffer.value.type, kinds):
            state.record(Expose(op, buffer))


def expose_operands(state: State, op: Operation) -> None:
    """The results of a pure op may lead to its operands. Its effects say how it updates tensors."""
    is_declared = type(op).effects is not Operation.effects
    kinds = BaseMemRefType if is_declared else BUFFER_TYPES
    expose(state, op, [one for one in op.operands if isinstance(one.type, kinds)])


def hand_out(state: State, terminator: Operation) -> None:
    if terminator.successors:
        return
    if state.log.allocations:
        state.log.add_exit(terminator)
    for operand in terminator.operands:
        if isinstance(operand.type, BaseMemRefType):
            state.record(Escape(terminator, state.buffer(operand)))


def access(state: State, op: Operation, effect: effects.Access) -> None:
    buffer, elements = state.buffer(effect.value), effect.elements
    if isinstance(elements, Slice):
        buffer, elements = window_of(state, op, buffer, elements), None
        effect = type(effect)(effect.value, None, effect.data)
    event = Access(op, buffer, effect)
    # MLIR does not hold the subscripts of an `affine.dma_start` to the ranks.
    if elements is not None and buffer.sizes is not None:
        if len(elements.indices) == len(buffer.sizes) and _has_dims_for(elements):
            event.indices = terms_of(state, elements.indices)
        if isinstance(elements, effects.Burst):
            event.reach = _reach(state, elements)
        elif event.indices is not None:
            if elements.extents and not (elements.map or elements.offsets or elements.is_packed):
                lengths = [*[1] * len(event.indices), *terms_of(state, elements.extents)]
                event.lengths = lengths[len(elements.extents) :]
            if not elements.is_plain:
                event.lanes = _lanes(state, elements, event.indices, buffer.sizes)
    if effect.is_atomic and not event.is_write and _also_writes(op, effect.value):
        state.log.add(event)  # listeners hear of an update once, as a write
        return
    state.record(event)
    if effect.value.owner is op and buffer.is_tensor:  # it fills the tensor that it makes
        state.buffer(effect.value).version = len(state.log.entries)
    data = effect.data
    if data is not None and isinstance(data.type, BUFFER_TYPES) and event.is_write:
        if elements is None:
            state.emit(Copy(op, buffer, state.buffer(data)))
        elif data.type == getattr(effect.value.type, "element_type", None):
            expose(state, op, [data])


def _has_dims_for(block: effects.Elements | effects.Burst) -> bool:
    """MLIR lets a masked load have more dims than its memref."""
    if isinstance(block, effects.Burst) or block.map:
        return True
    return (1 if block.offsets else len(block.extents)) <= len(block.indices)


def _also_writes(op: Operation, value: Value) -> bool:
    return any(isinstance(one, effects.Write) and one.value is value for one in op.effects())


def _unknown_length(state: State) -> Term:
    return Unknown(None, HIDDEN, state.depth, 0, INT64_MAX)


def _lanes(
    state: State, block: effects.Elements, start: Sequence[Term], sizes: Sequence[Term]
) -> Lanes:
    extents, masks = terms_of(state, block.extents), block.masks
    if block.is_packed:
        extents, masks = [count_of_lanes_on(state, masks[0])], ()
    trips = [Trip(extent, 1, LANE_DEPTH) for extent in extents]
    distances: list[Term] = [0] * (len(start) - len(trips))
    distances += trips
    if block.map is not None:
        distances = [apply_result(block.map, dim, trips) for dim in range(len(start))]
    elif block.offsets is not None:
        distances = [*[0] * (len(start) - 1), lane_term(state, block.offsets, trips)]
    indices = [first + distance for first, distance in zip(start, distances, strict=True)]
    are_on = [lane_is_on(state, mask, trips) for mask in masks]
    fits = [below(indices[dim], sizes[dim]) for dim in block.clipped]
    return Lanes(trips, indices, all_of(*are_on, *fits))


def _reach(state: State, burst: effects.Burst) -> Term:
    count = term_of(state, burst.count)
    if not burst.striding:
        return count
    stride, length = terms_of(state, burst.striding)
    if lowest(stride) < 0:
        return _unknown_length(state)
    return (floor_divide(count, length) - 1) * stride + length


def allocate(state: State, op: Operation, effect: effects.Allocate) -> None:
    value, fresh = effect.value, state.fresh(effect.value)
    sizes = fresh.sizes() if effect.sizes is None else [size_of(state, one) for one in effect.sizes]
    kind: Kind = "stack" if effect.on_stack else "heap"
    is_memref = isinstance(value.type, BaseMemRefType)
    allocation = Allocation(kind if is_memref else "empty", op, state.depth)
    if state.log.call is None:
        allocation.value = value
    places = [Place(True, allocation)]
    if is_memref or sizes is None:
        buffer = fresh.of_sizes(places, sizes)
    else:
        buffer = Buffer(value, places, sizes, Layout.row_major(sizes))
    allocation.describe(value.type, sizes, effect.alignment)
    state.meanings[value] = buffer
    state.record(Allocate(op, buffer))
    if value.op is op and owner_of(value.type) == "block":
        # Each thread runs the op, but the threads of a block all get one buffer.
        if state.depth == state.grid.depth > 0:
            allocation.depth -= 1
        else:
            state.record(Expose(op, buffer))


def _borrow(state: State, effect: effects.Borrow) -> None:
    if effect.sizes is not None:
        fresh, sizes = state.fresh(effect.value, FOREIGN), terms_of(state, effect.sizes)
        places = [Place(True, Allocation("unknown", effect.value.op, fresh.depth))]
        state.meanings[effect.value] = fresh.of_sizes(places, sizes)


def _claim_distinct(state: State, op: Operation, values: Sequence[Value]) -> None:
    by_allocation: dict[Allocation, list[Buffer]] = {}
    for buffer in map(state.buffer, values):
        for _, allocation in buffer.places:
            earlier = by_allocation.setdefault(allocation, [])
            for other in earlier[-_MOST_NEIGHBOURS:]:
                state.emit(DistinctClaim(op, buffer, other))
            earlier.append(buffer)


def define_global(state: State, op: GlobalLike) -> None:
    if op.type.has_static_shape:
        value = Value(op.type, op)
        state.emit(Allocate(op, Buffer(value, [], state.fresh(value).sizes())))


def refer_to_global(state: State, op: SymbolReference) -> None:
    result = op.results[0]
    if not isinstance(result.type, MemRefType):
        return
    buffer = state.meanings[result] = state.fresh(result).buffer(kind="global")
    definition = op.definition(state.symbols)
    if not isinstance(definition, GlobalLike):
        return
    if definition not in state.globals:
        kind: Kind = "constant" if definition.is_constant else "global"
        allocation = state.globals[definition] = Allocation(kind, definition, 0)
        # The memory of a declaration lies elsewhere, and may be larger.
        sizes = None if definition.is_declaration else buffer.sizes
        allocation.describe(result.type, sizes, definition.alignment)
    buffer.places = [Place(True, state.globals[definition])]
