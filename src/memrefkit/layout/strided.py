"""Strided layouts, and the one inference for each view op.

The numbers may be integers, `?`, or anything else with `+` and `*`. Nothing here checks its
arguments or wraps at 64 bits: the type rules and the run-time buffers each do their own checks.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from memrefkit.layout.dynamic import DYNAMIC

Number: TypeAlias = Any
Groups: TypeAlias = Sequence[Sequence[int]]


def product(numbers: Sequence[Number], start: Number = 1) -> Number:
    # Compiled, `math.prod` and a local that begins as 1 both take only an `int`.
    for number in numbers:
        start = start * number
    return start


def row_major_strides(sizes: Sequence[Number], innermost: Number = 1) -> tuple[Number, ...]:
    strides = [innermost] * len(sizes)
    for dim in range(len(sizes) - 1, 0, -1):
        strides[dim - 1] = sizes[dim] * strides[dim]
    return tuple(strides)


class Layout(NamedTuple):
    """Element `i` lies at `offset + sum(i[d] * strides[d])`, counted in elements."""

    sizes: tuple[Number, ...]
    strides: tuple[Number, ...]
    offset: Number = 0

    @classmethod
    def row_major(cls, sizes: Sequence[Number], offset: Number = 0) -> Layout:
        return cls(tuple(sizes), row_major_strides(sizes), offset)

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def num_elements(self) -> Number:
        return product(self.sizes)

    def address(self, indices: Sequence[Number]) -> Number:
        return _address(self, indices)

    @property
    def bounds(self) -> tuple[Number, Number]:
        """The lowest address and one past the highest, for a layout of integers and `?`."""
        if 0 in self.sizes:
            return self.offset, self.offset
        low, high = self.offset, self.offset + 1
        for size, stride in zip(self.sizes, self.strides, strict=True):
            reach = (size - 1) * stride
            if stride is DYNAMIC or stride < 0:
                low += reach
            if stride is DYNAMIC or stride > 0:
                high += reach
        return low, high

    @property
    def span(self) -> Number:
        """How many elements lie from the lowest address to the highest, gaps included."""
        low, high = self._replace(offset=0).bounds
        return high - low

    @property
    def is_contiguous(self) -> bool:
        """Whether the elements are known to lie in row-major order with no gaps."""
        return 0 in self.sizes or all(
            size == 1 or (stride is not DYNAMIC and stride == dense)
            for size, stride, dense in zip(
                self.sizes, self.strides, row_major_strides(self.sizes), strict=True
            )
        )


_new_tuple: Final[Any] = tuple.__new__


def layout_of(sizes: tuple[Number, ...], strides: tuple[Number, ...], offset: Number) -> Layout:
    """`Layout(...)` for hot code, in a third of the time."""
    layout: Layout = _new_tuple(Layout, (sizes, strides, offset))
    return layout


def _address(layout: Layout, indices: Sequence[Number]) -> Number:
    address = layout.offset
    for index, stride in zip(indices, layout.strides):
        if address is DYNAMIC:  # it stays so, and arithmetic on it is slow
            break
        address = address + index * stride
    return address


def subview(
    source: Layout, offsets: Sequence[Number], sizes: Sequence[Number], steps: Sequence[Number]
) -> Layout:
    strides = tuple([step * stride for step, stride in zip(steps, source.strides)])
    return layout_of(tuple(sizes), strides, _address(source, offsets))


def drop_dims(source: Layout, dropped: Collection[int]) -> Layout:
    """Rank reduction: the layout without the given unit dims."""
    sizes, strides = list(source.sizes), list(source.strides)
    for dim in sorted(dropped, reverse=True):
        del sizes[dim], strides[dim]
    return Layout(tuple(sizes), tuple(strides), source.offset)


def transpose(source: Layout, permutation: Sequence[int]) -> Layout:
    """Dim `i` of the result is dim `permutation[i]` of the source."""
    sizes, strides, offset = source
    return Layout(
        tuple([sizes[dim] for dim in permutation]),
        tuple([strides[dim] for dim in permutation]),
        offset,
    )


def _collapsed_stride(source: Layout, group: Sequence[int]) -> Number:
    innermost = next((dim for dim in reversed(group) if source.sizes[dim] != 1), group[0])
    # A `?` size may turn out to be 1, and then the stride of that dim means nothing.
    if source.sizes[innermost] is DYNAMIC and innermost != group[0]:
        return DYNAMIC
    return source.strides[innermost]


def collapse(source: Layout, groups: Groups) -> Layout:
    """Merge each group of dims into one. That is right only if `collapse_conditions` hold."""
    sizes = [product([source.sizes[dim] for dim in group]) for group in groups]
    strides = [_collapsed_stride(source, group) for group in groups]
    return Layout(tuple(sizes), tuple(strides), source.offset)


class StrideCondition(NamedTuple):
    """Dim `dim` has the stride `actual`, and must have `required`."""

    dim: int
    actual: Number
    required: Number


def collapse_conditions(source: Layout, groups: Groups) -> Iterator[StrideCondition]:
    """What must hold for each group to be evenly spaced in memory."""
    for group in groups:
        sizes = [source.sizes[dim] for dim in group]
        required = row_major_strides(sizes, _collapsed_stride(source, group))
        for dim, size, stride in zip(group[:-1], sizes, required):
            if size != 1:
                yield StrideCondition(dim, source.strides[dim], stride)


def expand(source: Layout, groups: Groups, sizes: Sequence[Number]) -> Layout:
    """Split source dim `i` into the dims `groups[i]` of a result with these sizes."""
    strides: list[Number] = [] if groups else [1] * len(sizes)
    for group, stride in zip(groups, source.strides, strict=True):
        strides += row_major_strides([sizes[dim] for dim in group], stride)
    return Layout(tuple(sizes), tuple(strides), source.offset)


def reinterpret_cast(offset: Number, sizes: Sequence[Number], strides: Sequence[Number]) -> Layout:
    """The source's layout plays no part: the offset counts from the start of the allocation."""
    return Layout(tuple(sizes), tuple(strides), offset)


def view(sizes: Sequence[Number]) -> Layout:
    """The byte shift moves the base pointer, so the result's own offset is 0."""
    return Layout.row_major(sizes)
