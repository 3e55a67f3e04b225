"""Following a view: its descriptor, from its source's and the transform that the op declares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Final

from memrefkit.analysis.buffers import BUFFER_TYPES, RANKED_TYPES, AlignmentPromise, Buffer, Window
from memrefkit.analysis.events import View
from memrefkit.analysis.integers.sizes import as_size
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.integers.wrapping import unwrapped
from memrefkit.analysis.ops.quantities import size_of, terms_of
from memrefkit.analysis.state import State
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces import transforms
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.quantities import Contents
from memrefkit.ir.interfaces.transforms import Transform
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC, INT64_MIN
from memrefkit.layout.strided import Layout

#: The terms of a transform's lists. One that is not known is None.
Lists = list[Any]
_Follower = Callable[[State, Buffer, Value, Any, Lists], Buffer | None]

_NO_LAYOUT: Final = Layout((), ())
_WINDOWS: Final = transforms.Slice, transforms.Transpose, transforms.Expand


def run_view(state: State, op: ViewLike) -> None:
    operand, results = op.operands[0], op.results
    if not isinstance(operand.type, BUFFER_TYPES):
        return
    source, transform = state.buffer(operand), op.transform()
    result = results[0] if results else operand  # an older `assume_alignment` has none
    lists: Lists = [
        _contents(state, one) if isinstance(one, Contents) else terms_of(state, one)
        for one in transform.lists
    ]
    kind: type = type(transform)
    are_known = all(one is not None for one in lists)
    can_follow = are_known or isinstance(transform, transforms.Reshape)
    view = _follower(kind)(state, source, result, transform, lists) if can_follow else None
    if view is None or not _has_rank(view):
        state.meanings[result] = state.fresh(result).buffer(source.places)
        return
    if results:
        state.meanings[result] = view
    if all(one is not None for one in lists) and not isinstance(transform, transforms.Base):
        state.emit(View(op, view, source, transform, lists))


def _contents(state: State, contents: Contents) -> list[Term] | None:
    from memrefkit.analysis.ops.contents import known_elements

    return known_elements(state, contents.value)


def window_of(state: State, op: Operation, source: Buffer, window: transforms.Slice) -> Buffer:
    """The part of a buffer that an op accesses, which has no value of its own."""
    lists = [terms_of(state, one) for one in (window.offsets, window.sizes, window.steps)]
    name = source.value.name and f"the slice of {source.value.name}"
    view = _derived(state, source, Value(source.value.type, op, name), window, lists)
    state.emit(View(op, view, source, window, lists))
    return view


def forward(state: State, op: Forwarding) -> None:
    """For an op with no regions that gives its operands back."""
    for flow in op.flows():
        for received in flow.received if len(flow.passed) == 1 else ():
            for passed, value in zip(flow.passed[0], received, strict=True):
                if isinstance(value.type, BUFFER_TYPES):
                    state.meanings[value] = state.buffer(passed).alias(value)


@cache
def _follower(kind: type) -> _Follower:
    return next(_FOLLOWERS[base] for base in kind.__mro__ if base in _FOLLOWERS)


def _has_rank(view: Buffer) -> bool:
    type = view.value.type
    return not isinstance(type, RANKED_TYPES) or len(view.sizes or ()) == len(type.shape)


def _as_written(value: Value, sizes: Sequence[Term] | None) -> Sequence[Term] | None:
    """The sizes of a value: those that its type states, and else the given ones."""
    type = value.type
    if not isinstance(type, RANKED_TYPES):
        return sizes
    if sizes is None or len(sizes) != type.rank:
        return None
    return [a if isinstance(a, int) else b for a, b in zip(type.shape, sizes, strict=True)]


def _derived(
    state: State, source: Buffer, result: Value, transform: Transform, lists: Lists
) -> Buffer:
    sizes = None if source.sizes is None else transform.result_sizes(source.sizes, *lists)

    def infer(layout: Layout) -> Layout:
        if isinstance(transform, transforms.Slice):  # an address wraps just as its offsets do
            return transform.apply(layout, [unwrapped(one, 64) for one in lists[0]], *lists[1:])
        return transform.apply(layout, *lists)

    view = source.view(result, sizes, None, infer)
    if isinstance(transform, _WINDOWS):
        view.window = Window(source, transform, lists)
    return view


def _reinterpreted(
    state: State, source: Buffer, result: Value, transform: Transform, lists: Lists
) -> Buffer:
    lists[0] = [unwrapped(offset, 64) for offset in lists[0]]  # as addresses wrap too
    lists[1:] = [[*map(as_size, terms)] for terms in lists[1:]]
    layout = transform.apply(_NO_LAYOUT, *lists)
    return source.view(result, layout.sizes, layout)


def _retyped(
    state: State, source: Buffer, result: Value, transform: transforms.Retype, lists: Lists
) -> Buffer:
    lists[:2] = [unwrapped(lists[0][0], 64)], [size_of(state, size) for size in transform.sizes]
    view = source.view(result, lists[1], transform.apply(_NO_LAYOUT, *lists))
    view.shift = None if source.shift is None else source.shift + lists[0][0]
    return view


def _reshaped(
    state: State, source: Buffer, result: Value, transform: Transform, lists: Lists
) -> Buffer | None:
    listed = lists[0] and [*map(as_size, lists[0])]
    lists[0] = sizes = _as_written(result, listed) or state.fresh(result).sizes()
    if isinstance(transform, transforms.Expand):
        return _derived(state, source, result, transform, lists)
    if source.is_tensor and not (source.layout and source.layout.is_contiguous):
        return source.view(result, sizes)
    return source.view(result, sizes, None if sizes is None else Layout.row_major(sizes))


def _collapsed(
    state: State, source: Buffer, result: Value, transform: transforms.Collapse, lists: Lists
) -> Buffer:
    fresh, sizes = state.fresh(result), [*map(as_size, transform.result_sizes(source.sizes or ()))]

    def infer(layout: Layout) -> Layout:
        collapsed = transform.apply(layout)
        strides = list(collapsed.strides)
        for dim, group in enumerate(transform.groups):
            # Unless the dims plainly touch, the stride depends on which of them are 1 at run time.
            if any(c.actual != c.required for c in strided.collapse_conditions(layout, [group])):
                strides[dim] = fresh.fill(DYNAMIC, f"stride {dim}", INT64_MIN)
        known = collapsed._replace(strides=tuple(strides))
        return fresh.layout(sizes, known) or known

    return source.view(result, sizes, None, infer)


def _cast(
    state: State, source: Buffer, result: Value, transform: Transform, lists: Lists
) -> Buffer:
    fresh = state.fresh(result, source.origin)
    sizes = _as_written(result, source.sizes)
    known = None if sizes is None else source.layout
    window = None if sizes is None else source.whole
    sizes = fresh.sizes() if sizes is None else sizes
    view = source.view(result, sizes, fresh.layout(sizes, known))
    view.window = window
    return view


def _aligned(
    state: State, source: Buffer, result: Value, transform: transforms.Align, lists: Lists
) -> Buffer:
    view = source.alias(result)
    if (position := source.byte_position()) is not None:
        view.promise = AlignmentPromise(position, transform.alignment, result.op)
    return view


_FOLLOWERS: Final[dict[type, _Follower]] = {
    Transform: _derived,
    transforms.Reinterpret: _reinterpreted,
    transforms.Retype: _retyped,
    transforms.Expand: _reshaped,
    transforms.Reshape: _reshaped,
    transforms.Collapse: _collapsed,
    transforms.Cast: _cast,
    transforms.Align: _aligned,
}
