"""What a picture shows: a view and its buffer, with an example in the place of each unknown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from memrefkit.fixes.overruns import known_number
from memrefkit.ir.builtin.memref_type import MemRefType, element_bytes
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces import quantities, transforms
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.interfaces.transforms import Numbers
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.ir.unresolved import defined_value
from memrefkit.ir.verification.verifier import first_error
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, may_equal
from memrefkit.layout.strided import Layout, Number
from memrefkit.report.view_chain import Link
from memrefkit.report.wording import listed, name_of

_EXAMPLE_SIZE = 4
_EXAMPLE_PADDING = 2
_EXAMPLE_OFFSET = 1


class Scene(NamedTuple):
    """Both layouts are of integers, and count from the same base."""

    view: Layout
    #: The first value of the chain, by whose dims the memory is cut into rows.
    buffer: Layout
    buffer_name: str | None = None
    #: Whether the memory is known to end where `buffer` does.
    is_whole: bool = False
    #: The numbers that stand in for what is known only at run time, such as `%i = 0`.
    examples: tuple[str, ...] = ()


def scene_of_type(type: BufferType, sizes: Mapping[int, int] = {}) -> Scene | None:
    """None for a type that has no strides. `sizes` are examples for some dims."""
    if isinstance(type, TensorType):  # drawn in row-major order
        type = MemRefType(type.shape, type.element_type)
    if not isinstance(type, MemRefType) or type.strided is None:
        return None
    shape = tuple(sizes.get(dim, size) for dim, size in enumerate(type.strided.sizes))
    layout = _example_layout(type, type.strided._replace(sizes=shape))
    fields = zip(Layout._fields, type.strided, layout, strict=True)
    examples = [
        f"{name} {listed(chosen) if isinstance(chosen, tuple) else chosen}"
        for name, written, chosen in fields
        if written != chosen
    ]
    return Scene(layout, layout, None, type.has_identity_layout, tuple(examples))


def scene_of_chain(
    chain: Sequence[Link], numbers: Mapping[Value, int] = {}, sizes: Mapping[int, int] = {}
) -> Scene | None:
    """The last value in the buffer, or in the first view from which the way to it is known.

    `numbers` are examples for some values, and `sizes` for some dims of the buffer.
    """
    follower = None
    for link in chain:
        if follower is None or not follower.follow(link):
            start = scene_of_type(link.type, sizes if link is chain[0] else {})
            follower = _Follower(start, link, numbers) if start else None
    return follower.scene if follower else None


def _example_layout(type: MemRefType, layout: Layout) -> Layout:
    if type.has_identity_layout:
        return Layout.row_major([_EXAMPLE_SIZE if n is DYNAMIC else n for n in layout.sizes])
    known = [abs(stride) for stride in layout.strides if stride is not DYNAMIC]
    sizes = []
    for size, stride in zip(layout.sizes, layout.strides, strict=True):
        step = 1 if stride is DYNAMIC else abs(stride) or 1
        room = min((outer // step for outer in known if outer > step), default=_EXAMPLE_SIZE)
        sizes.append(min(room, _EXAMPLE_SIZE) if size is DYNAMIC else size)
    strides = [0 if stride is DYNAMIC else stride for stride in layout.strides]
    reach = Layout(tuple(sizes), tuple(strides)).span or 1
    for dim in reversed(range(layout.rank)):
        if layout.strides[dim] is DYNAMIC:
            strides[dim] = reach + _EXAMPLE_PADDING if reach > 1 else 1
            reach = strides[dim] * max(sizes[dim], 1)
    example = Layout(tuple(sizes), tuple(strides))
    is_open = layout.offset is DYNAMIC
    return example._replace(
        offset=_EXAMPLE_OFFSET - example.bounds[0] if is_open else layout.offset
    )


class _Lost(Exception):
    """It is not known where a view lies."""


class _Follower:
    """Applies each view op to integers. So a cast, which hides numbers, loses none."""

    def __init__(self, start: Scene, first: Link, numbers: Mapping[Value, int]) -> None:
        self._examples = numbers
        self._chosen: dict[Value, int] = {}
        self._start = start._replace(buffer_name=name_of(first.value))
        self._source, self._view = first.value, start.view
        maker = first.value.op
        for effect in (
            maker.effects() if maker and start.is_whole and not first_error(maker) else ()
        ):
            if isinstance(effect, Allocate) and effect.value is first.value and effect.sizes:
                self._view = Layout.row_major(self._sizes(effect.sizes))
                self._start = self._start._replace(view=self._view, buffer=self._view, examples=())
        self._element = first.type.element_type
        #: Where the base pointer is in the buffer: `memref.view` moves it.
        self._base = 0

    @property
    def scene(self) -> Scene:
        chosen = [f"{name_of(value)} = {number}" for value, number in self._chosen.items()]
        return self._start._replace(view=self._view, examples=(*self._start.examples, *chosen))

    def follow(self, link: Link) -> bool:
        """Go on to the next value of the chain, if it is known where that lies."""
        op, shape = link.value.op, getattr(link.type, "shape", None)
        try:
            if not link.is_valid:
                raise _Lost
            view = self._applied(op, shape) if isinstance(op, ViewLike) else self._view
        except _Lost:
            return False
        # An example that a type contradicts was badly chosen, so the picture starts afresh.
        if shape is not None and not (
            len(shape) == view.rank and all(map(may_equal, shape, view.sizes))
        ):
            return False
        self._source, self._view = link.value, view
        return True

    def _applied(self, op: ViewLike, shape: Numbers | None) -> Layout:
        """Each kind of transform has its own examples, which keep the view inside its source."""
        lists: Sequence[Numbers]
        match transform := op.transform():
            case transforms.Slice():
                lists = self._slices(transform)
            case transforms.Expand():
                lists = [self._expanded_sizes(transform, shape or ())]
            case transforms.Reinterpret():
                sizes = self._sizes(transform.sizes)
                offset = self._base + self._number(transform.offset, 0)
                strides = map(self._number, transform.strides, strided.row_major_strides(sizes))
                lists = [offset], sizes, list(strides)
            case transforms.Retype():
                return self._retyped(op, transform)
            case transforms.Reshape():
                if shape is None or DYNAMIC in shape:
                    raise _Lost
                lists = [shape]
            case _:
                lists = [
                    [self._number(one, 0) for one in cast("Any", entries)]
                    for entries in transform.lists
                ]
        is_tensor = isinstance(op.source_type, TensorType)
        if is_tensor and any(a != b for _, a, b in transform.stride_conditions(self._view)):
            raise _Lost  # a tensor with gaps can be reshaped, which no strides describe
        return transform.apply(self._view, *lists)

    def _number(self, quantity: Quantity, example: int) -> Number:
        match quantity:
            case int() if quantity == DYNAMIC_SENTINEL:  # the op lacks an operand for it
                raise _Lost
            case int() | Value() if isinstance(number := known_number(quantity), int):
                return number
            case Value():
                example = self._examples.get(quantity, example)
                return self._chosen.setdefault(defined_value(quantity), example)
            case quantities.SizeOf(value=self._source, dim=int(dim)) if dim < self._view.rank:
                return self._view.sizes[dim]
            case quantities.Extreme(choices=choices):
                pick = min if isinstance(quantity, quantities.Smallest) else max
                return pick(self._number(choice, example) for choice in choices)
            case quantities.AffineResult(map=map, position=position, operands=operands):
                inputs = [self._number(operand, example) for operand in operands]
                with suppress(ZeroDivisionError):
                    return map.results[position].evaluate(inputs, inputs[map.num_dims :])
        raise _Lost

    def _sizes(self, sizes: Sequence[Quantity], example: int = _EXAMPLE_SIZE) -> list[int]:
        return [max(self._number(size, example), 0) for size in sizes]

    def _slices(self, window: transforms.Slice) -> Sequence[Numbers]:
        if len(window.sizes) != self._view.rank:
            raise _Lost
        offsets, sizes, steps = [], [], [self._number(step, 1) for step in window.steps]
        lists = zip(self._view.sizes, window.offsets, window.sizes, steps, strict=True)
        for extent, offset, size, step in lists:
            offsets.append(self._number(offset, 0 if step >= 0 else max(extent - 1, 0)))
            room = (extent - 1 - offsets[-1] if step >= 0 else offsets[-1]) // (abs(step) or 1) + 1
            sizes += self._sizes([size], min(room, _EXAMPLE_SIZE))
        return offsets, sizes, steps

    def _expanded_sizes(self, expansion: transforms.Expand, shape: Numbers) -> Numbers:
        if len(expansion.sizes) != len(shape):
            raise _Lost
        sizes = list(shape)
        for extent, group in zip(self._view.sizes, expansion.groups, strict=True):
            for dim in group:
                if sizes[dim] is DYNAMIC:
                    rest = strided.product([sizes[d] for d in group if sizes[d] is not DYNAMIC])
                    (sizes[dim],) = self._sizes([expansion.sizes[dim]], extent // (rest or 1))
            if strided.product([sizes[dim] for dim in group]) != extent:
                raise _Lost
        return sizes

    def _retyped(self, op: ViewLike, transform: transforms.Retype) -> Layout:
        """Count the buffer in the view's elements from here on."""
        old, new = element_bytes(self._element), element_bytes(op.result_type.element_type)
        if not old or not new:
            raise _Lost
        shift = self._view.offset * old + self._number(transform.shift, 0)
        if shift % new:
            raise _Lost
        buffer = Layout.row_major([self._start.buffer.bounds[1] * old // new])
        self._start = self._start._replace(buffer=buffer)
        self._base, self._element = shift // new, op.result_type.element_type
        return Layout.row_major(self._sizes(transform.sizes), self._base)
