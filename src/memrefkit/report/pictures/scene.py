"""What a picture shows: a view and its buffer, with an example in the place of each unknown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memrefkit.dialects import memref
from memrefkit.dialects.memref import Mixed
from memrefkit.fixes.overruns import known_number
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, element_bytes
from memrefkit.ir.core import Operation, Value
from memrefkit.layout import rank_reduction, strided
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Layout, Number
from memrefkit.report.places import defined_value, name_of
from memrefkit.report.view_chain import Link, has_valid_types
from memrefkit.report.wording import listed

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


def scene_of_type(type: BaseMemRefType, sizes: Mapping[int, int] = {}) -> Scene | None:
    """None for a type that has no strides. `sizes` are examples for some dims."""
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


class _Follower:
    """Applies each view op to integers. So a cast, which hides numbers, loses none."""

    def __init__(self, start: Scene, first: Link, numbers: Mapping[Value, int]) -> None:
        self._examples = numbers
        self._chosen: dict[Value, int] = {}
        self._start = start._replace(buffer_name=name_of(first.value))
        maker = first.value.op
        if isinstance(maker, memref.AllocLikeOp) and start.is_whole and has_valid_types(maker):
            layout = Layout.row_major(self._numbers(maker.sizes, _EXAMPLE_SIZE))
            self._start = self._start._replace(view=layout, buffer=layout, examples=())
        self._view = self._start.view
        self._element = first.type.element_type
        #: Where the base pointer is in the buffer: `memref.view` moves it.
        self._base = 0

    @property
    def scene(self) -> Scene:
        chosen = [f"{name_of(value)} = {number}" for value, number in self._chosen.items()]
        return self._start._replace(view=self._view, examples=(*self._start.examples, *chosen))

    def follow(self, link: Link) -> bool:
        """Go on to the next value of the chain, if it is known where that lies."""
        view = self._applied(link.value.op, link.type) if link.is_valid else None
        if view is None:
            return False
        if isinstance(link.type, MemRefType) and link.type.rank != view.rank:
            return False
        self._view = view
        return True

    def _applied(self, op: Operation | None, result: BaseMemRefType) -> Layout | None:
        view = self._view
        shape = result.shape if isinstance(result, MemRefType) else None
        if isinstance(op, memref.SubViewOp):
            return self._subview(op, shape or ())
        if isinstance(op, memref.ReinterpretCastOp):
            sizes = self._numbers(op.sizes, _EXAMPLE_SIZE)
            strides = map(self._number, op.strides, strided.row_major_strides(sizes))
            offset = self._base + self._number(op.offsets[0], 0)
            return strided.reinterpret_cast(offset, sizes, list(strides))
        if isinstance(op, memref.CollapseShapeOp):
            return strided.collapse(view, op.reassociation)
        if isinstance(op, memref.ExpandShapeOp):
            return self._expansion(op, shape or ())
        if isinstance(op, memref.TransposeOp):
            return strided.transpose(view, op.permutation)
        if isinstance(op, memref.ExtractStridedMetadataOp):
            return Layout((), (), self._base)
        if isinstance(op, memref.ViewOp):
            return self._retyped(op)
        if isinstance(op, memref.ReshapeOp):
            is_known = shape is not None and DYNAMIC not in shape
            return Layout.row_major(shape or (), view.offset) if is_known else None
        # An example that a cast contradicts was badly chosen, so the picture starts afresh.
        pairs = zip(shape or (), view.sizes, strict=False)
        return view if all(claim in (DYNAMIC, size) for claim, size in pairs) else None

    def _number(self, entry: Mixed, example: int) -> int:
        if isinstance(number := known_number(entry), int):
            return number
        assert isinstance(entry, Value)
        return self._chosen.setdefault(defined_value(entry), self._examples.get(entry, example))

    def _numbers(self, sizes: Sequence[Mixed], example: int) -> list[int]:
        return [max(self._number(size, example), 0) for size in sizes]

    def _subview(self, op: memref.SubViewOp, shape: Sequence[Number]) -> Layout | None:
        dropped = rank_reduction.dropped_by_shape(op.literals.sizes, shape)
        if dropped is None or len(op.sizes) != self._view.rank:
            return None
        offsets, sizes, steps = [], [], [self._number(step, 1) for step in op.strides]
        lists = zip(self._view.sizes, op.offsets, op.sizes, steps, strict=True)
        for extent, offset, size, step in lists:
            offsets.append(self._number(offset, 0 if step >= 0 else max(extent - 1, 0)))
            room = (extent - 1 - offsets[-1] if step >= 0 else offsets[-1]) // (abs(step) or 1) + 1
            sizes += self._numbers([size], min(room, _EXAMPLE_SIZE))
        return strided.drop_dims(strided.subview(self._view, offsets, sizes, steps), dropped)

    def _expansion(self, op: memref.ExpandShapeOp, shape: Sequence[Number]) -> Layout | None:
        if len(op.output_shape) != len(shape):
            return None
        sizes = list(shape)
        for extent, group in zip(self._view.sizes, op.reassociation, strict=True):
            for dim in group:
                if sizes[dim] is DYNAMIC:
                    rest = strided.product([sizes[d] for d in group if sizes[d] is not DYNAMIC])
                    (sizes[dim],) = self._numbers([op.output_shape[dim]], extent // (rest or 1))
            if strided.product([sizes[dim] for dim in group]) != extent:
                return None
        return strided.expand(self._view, op.reassociation, sizes)

    def _retyped(self, op: memref.ViewOp) -> Layout | None:
        """Count the buffer in the view's elements from here on."""
        old, new = element_bytes(self._element), element_bytes(op.result_type.element_type)
        if not old or not new or op.result_type.num_dynamic_dims != len(op.dynamic_sizes):
            return None
        shift = self._view.offset * old + self._number(op.byte_shift, 0)
        if shift % new:
            return None
        buffer = Layout.row_major([self._start.buffer.bounds[1] * old // new])
        self._start = self._start._replace(buffer=buffer)
        self._base, self._element = shift // new, op.result_type.element_type
        return Layout.row_major(self._numbers(op.sizes, _EXAMPLE_SIZE), self._base)
