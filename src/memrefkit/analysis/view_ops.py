"""The meaning of views, casts and the ops that read a descriptor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memrefkit.analysis.atoms import choice
from memrefkit.analysis.buffers import Allocation, Buffer, Promise
from memrefkit.analysis.conditions import equal
from memrefkit.analysis.events import (
    Access,
    AlignmentClaim,
    ByteView,
    Cast,
    Collapse,
    DistinctClaim,
    Reinterpretation,
    Reshape,
    Slice,
)
from memrefkit.analysis.memory_ops import sizes_of
from memrefkit.analysis.sizes import as_size
from memrefkit.analysis.state import Handler, State
from memrefkit.analysis.terms import Term
from memrefkit.analysis.wrapping import unwrapped
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, INT64_MIN
from memrefkit.layout.strided import Layout

if TYPE_CHECKING:
    from memrefkit.dialects.memref.metadata import AssumeAlignmentOp, ExtractStridedMetadataOp
    from memrefkit.dialects.memref.reassociation import CollapseShapeOp, ExpandShapeOp
    from memrefkit.dialects.memref.subview import SubViewOp
    from memrefkit.dialects.memref.views import TransposeOp, ViewOp

_MOST_DIMS_TO_CHOOSE_FROM = 8
_MOST_NEIGHBOURS = 16


def _three_lists(state: State, op: Operation) -> list[list[Term]]:
    """Offsets, sizes and strides."""
    values = iter(state.indices(op.operands[1:]))
    attributes: Any = op.attributes
    return [
        [next(values) if entry == DYNAMIC_SENTINEL else entry for entry in attributes[name].values]
        for name in ("static_offsets", "static_sizes", "static_strides")
    ]


def _as_written(value: Value, sizes: Sequence[Term] | None) -> Sequence[Term] | None:
    """The sizes of a value: those that its type states, and else the given ones."""
    type = value.type
    if not isinstance(type, MemRefType):
        return sizes
    if sizes is None or len(sizes) != type.rank:
        return None
    return [a if isinstance(a, int) else b for a, b in zip(type.shape, sizes, strict=True)]


def _subview(state: State, op: SubViewOp) -> None:
    source = state.meaning(op.operands[0])
    offsets, sizes, steps = _three_lists(state, op)
    kept, dropped = sizes, tuple[int, ...]()
    if len(sizes) != len(op.result_type.shape):
        dropped = op.dropped_dims
        kept = [size for dim, size in enumerate(sizes) if dim not in dropped]

    def infer(layout: Layout) -> Layout:
        starts = [unwrapped(offset, 64) for offset in offsets]  # as addresses wrap too
        return strided.drop_dims(strided.subview(layout, starts, sizes, steps), dropped)

    result = op.results[0]
    view = state.meanings[result] = source.view(result, kept, None, infer)
    event = Slice(op, view, source)
    event.offsets, event.sizes, event.steps = offsets, sizes, steps
    state.emit(event)


def _reinterpret_cast(state: State, op: Operation) -> None:
    source, result = state.buffer(op.operands[0]), op.results[0]
    offsets, sizes, strides = _three_lists(state, op)
    sizes, strides = [*map(as_size, sizes)], [*map(as_size, strides)]
    layout = strided.reinterpret_cast(offsets[0], sizes, strides)
    view = state.meanings[result] = source.view(result, sizes, layout)
    state.emit(Reinterpretation(op, view, source))


def _view(state: State, op: ViewOp) -> None:
    source, result = state.buffer(op.operands[0]), op.results[0]
    sizes = sizes_of(state, op.result_type, op.dynamic_sizes)
    view = state.meanings[result] = source.view(result, sizes, strided.view(sizes))
    event = ByteView(op, view, source)
    event.byte_shift = state.integer(op.byte_shift)
    view.shift = None if source.shift is None else source.shift + event.byte_shift
    state.emit(event)


def _transpose(state: State, op: TransposeOp) -> None:
    source, result, order = state.buffer(op.operands[0]), op.results[0], op.permutation
    sizes = source.sizes and [source.sizes[dim] for dim in order]
    view = source.view(result, sizes, None, lambda layout: strided.transpose(layout, order))
    state.meanings[result] = view


def _collapse_shape(state: State, op: CollapseShapeOp) -> None:
    source, result, groups = state.buffer(op.operands[0]), op.results[0], op.reassociation
    before, blanks = source.sizes or (), state.blanks(result)
    sizes = [as_size(strided.product([before[dim] for dim in group])) for group in groups]

    def infer(layout: Layout) -> Layout:
        collapsed = strided.collapse(layout, groups)
        strides = list(collapsed.strides)
        for dim, group in enumerate(groups):
            # Unless the dims plainly touch, the stride depends on which of them are 1 at run time.
            if any(c.actual != c.required for c in strided.collapse_conditions(layout, [group])):
                strides[dim] = blanks.fill(DYNAMIC, f"stride {dim}", INT64_MIN)
        known = collapsed._replace(strides=tuple(strides))
        return blanks.layout(sizes, known) or known

    view = state.meanings[result] = source.view(result, sizes, None, infer)
    event = Collapse(op, view, source)
    event.groups = groups
    state.emit(event)


def _expand_shape(state: State, op: ExpandShapeOp) -> None:
    source, result, groups = state.buffer(op.operands[0]), op.results[0], op.reassociation
    listed = [*map(as_size, state.mixed(op.static_output_shape.values, op.dynamic_sizes))]
    sizes = _as_written(result, listed) or state.blanks(result).sizes() or ()
    view = source.view(result, sizes, None, lambda layout: strided.expand(layout, groups, sizes))
    state.meanings[result] = view
    event = Reshape(op, view, source)
    event.groups = groups
    state.emit(event)


def _reshape(state: State, op: Operation) -> None:
    source, shape = map(state.buffer, op.operands)
    result = op.results[0]
    state.emit(Access(op, shape, False))
    sizes = _as_written(result, _elements_of(shape)) or state.blanks(result).sizes()
    layout = None if sizes is None else Layout.row_major(sizes)
    view = state.meanings[result] = source.view(result, sizes, layout)
    event = Reshape(op, view, source)
    event.groups = None
    state.emit(event)


def _elements_of(shape: Buffer) -> list[Term] | None:
    """What the shape operand of a reshape holds, if all of it is known."""
    length = shape.sizes[0] if shape.sizes else None
    if len(shape.places) != 1 or shape.source is not None or not isinstance(length, int):
        return None
    allocation = shape.places[0].allocation
    if allocation.kind == "constant" and allocation.op and shape.shift == 0 and length <= 64:
        values = list(getattr(allocation.op.attributes.get("initial_value"), "values", ()))
        if len(values) in (1, length) and all(type(value) is int for value in values):
            return values * (length // len(values))
    known = allocation.contents or {}
    if len(known) == length and all(index in known for index in range(length)):
        return [known[index] for index in range(length)]
    return None


def _cast(state: State, op: Operation) -> None:
    source, result = state.buffer(op.operands[0]), op.results[0]
    blanks = state.blanks(result, source.origin)
    sizes = _as_written(result, source.sizes)
    known = None if sizes is None else source.layout
    sizes = blanks.sizes() if sizes is None else sizes
    view = state.meanings[result] = source.view(result, sizes, blanks.layout(sizes, known))
    state.emit(Cast(op, view, source))


def _alias(state: State, op: Operation) -> None:
    for operand, result in zip(op.operands, op.results, strict=True):
        state.meanings[result] = state.buffer(operand).alias(result)


def _distinct_objects(state: State, op: Operation) -> None:
    _alias(state, op)
    by_allocation: dict[Allocation, list[Buffer]] = {}
    for buffer in map(state.buffer, op.operands):
        for _, allocation in buffer.places:
            earlier = by_allocation.setdefault(allocation, [])
            for other in earlier[-_MOST_NEIGHBOURS:]:
                state.emit(DistinctClaim(op, buffer, other))
            earlier.append(buffer)


def _assume_alignment(state: State, op: AssumeAlignmentOp) -> None:
    source = state.buffer(op.operands[0])
    view = source.alias((op.results or op.operands)[0])
    if (position := source.byte_position()) is not None:
        view.promise = Promise(position, op.alignment, op)
    state.meanings.update(dict.fromkeys(op.results, view))
    event = AlignmentClaim(op, view, source)
    event.alignment = op.alignment
    state.emit(event)


def _metadata(state: State, op: ExtractStridedMetadataOp) -> None:
    source = state.buffer(op.operands[0])
    base, offset, *others = op.results
    state.meanings[base] = source.view(base, (), Layout((), ()))
    state.meanings.update(zip(others, source.sizes or (), strict=False))
    if (layout := source.layout) is not None:
        state.meanings[offset] = layout.offset
        state.meanings.update(zip(others[layout.rank :], layout.strides, strict=True))


def _known_sizes(state: State, value: Value) -> Sequence[Term] | None:
    return state.buffer(value).sizes if isinstance(value.type, BaseMemRefType) else None


def _dim(state: State, op: Operation) -> None:
    sizes, index = _known_sizes(state, op.operands[0]), state.integer(op.operands[1])
    if not sizes:
        return
    if isinstance(index, int):
        if 0 <= index < len(sizes):
            state.meanings[op.results[0]] = sizes[index]
    elif len(sizes) <= _MOST_DIMS_TO_CHOOSE_FROM:
        size = sizes[-1]
        for dim, other in enumerate(sizes[:-1]):
            size = choice(equal(index, dim), other, size)
        state.meanings[op.results[0]] = size


def _rank(state: State, op: Operation) -> None:
    if (sizes := _known_sizes(state, op.operands[0])) is not None:
        state.meanings[op.results[0]] = len(sizes)


HANDLERS: dict[str, Handler] = {
    "memref.subview": _subview,
    "memref.reinterpret_cast": _reinterpret_cast,
    "memref.view": _view,
    "memref.transpose": _transpose,
    "memref.collapse_shape": _collapse_shape,
    "memref.expand_shape": _expand_shape,
    "memref.reshape": _reshape,
    "memref.cast": _cast,
    "memref.memory_space_cast": _alias,
    "memref.distinct_objects": _distinct_objects,
    "memref.assume_alignment": _assume_alignment,
    "memref.extract_strided_metadata": _metadata,
    "memref.dim": _dim,
    "memref.rank": _rank,
}
