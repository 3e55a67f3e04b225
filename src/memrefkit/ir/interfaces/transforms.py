"""How a view's layout follows from its source's, and what must hold for that.

A transform names the `lists` of quantities that it depends on. Whoever asks works them out in its
own kind of number (integers, `?`, symbolic terms or new ops) and passes them to each method.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from memrefkit.layout import strided
from memrefkit.layout.strided import Groups, Layout, Number, StrideCondition
from memrefkit.record import Record

if TYPE_CHECKING:
    from memrefkit.ir.interfaces.quantities import Quantities, Quantity

Numbers: TypeAlias = Sequence[Number]


class Within(Record):
    """`count` indices, from `first` on in steps of `step`, lie in a `dim` of this `extent`."""

    __slots__ = ("dim", "first", "count", "step", "extent")

    def __init__(self, dim: int, first: Number, count: Number, step: Number, extent: Number):
        self.dim, self.first, self.count, self.step, self.extent = dim, first, count, step, extent


class Factors(Record):
    """The product of the `parts` is the `size` of a `dim`; for None, the number of elements."""

    __slots__ = ("dim", "parts", "size")

    def __init__(self, dim: int | None, parts: Numbers, size: Number) -> None:
        self.dim, self.parts, self.size = dim, parts, size


class Transform(Record):
    """By itself: the same sizes, strides and offset."""

    __slots__ = ()

    @property
    def lists(self) -> Sequence[Quantities]:
        return ()

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        return source

    def result_sizes(self, source: Numbers, *lists: Numbers) -> Numbers:
        """For a source that has no strides, or none that are known."""
        return self.apply(Layout(tuple(source), (0,) * len(source)), *lists).sizes

    def conditions(self, source: Numbers, *lists: Numbers) -> Iterable[Within | Factors]:
        """What the view needs of the source's sizes."""
        return ()

    def stride_conditions(self, source: Layout) -> Iterable[StrideCondition]:
        return ()


class Cast(Transform):
    """The same layout, of which the result's type may claim more than the source's does."""

    __slots__ = ()


class Align(Transform):
    """The same layout, with the promise that `alignment` divides the first element's address."""

    __slots__ = ("alignment",)

    def __init__(self, alignment: int) -> None:
        self.alignment = alignment


class Slice(Transform):
    """A window. The lists have an entry for each dim of the source; `dropped` dims have size 1."""

    __slots__ = ("offsets", "sizes", "steps", "dropped")

    def __init__(
        self,
        offsets: Sequence[Quantity],
        sizes: Sequence[Quantity],
        steps: Sequence[Quantity] | None = None,
        dropped: Collection[int] = (),
    ) -> None:
        self.offsets, self.sizes, self.dropped = offsets, sizes, dropped
        self.steps = (1,) * len(sizes) if steps is None else steps

    @property
    def lists(self) -> Sequence[Quantities]:
        return self.offsets, self.sizes, self.steps

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        window = strided.subview(source, *lists)
        return strided.drop_dims(window, self.dropped) if self.dropped else window

    def result_sizes(self, source: Numbers, *lists: Numbers) -> Numbers:
        if not self.dropped:
            return lists[1]
        return [size for dim, size in enumerate(lists[1]) if dim not in self.dropped]

    def conditions(self, source: Numbers, *lists: Numbers) -> Iterable[Within]:
        return map(Within, range(len(source)), *lists, source)


class Transpose(Transform):
    """Dim `i` of the result is dim `permutation[i]` of the source."""

    __slots__ = ("permutation",)

    def __init__(self, permutation: Sequence[int]) -> None:
        self.permutation = permutation

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        return strided.transpose(source, self.permutation)


class Collapse(Transform):
    __slots__ = ("groups",)

    def __init__(self, groups: Groups) -> None:
        self.groups = groups

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        return strided.collapse(source, self.groups)

    def stride_conditions(self, source: Layout) -> Iterable[StrideCondition]:
        return strided.collapse_conditions(source, self.groups)


class Expand(Transform):
    __slots__ = ("groups", "sizes")

    def __init__(self, groups: Groups, sizes: Sequence[Quantity]) -> None:
        self.groups, self.sizes = groups, sizes

    @property
    def lists(self) -> Sequence[Quantities]:
        return (self.sizes,)

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        return strided.expand(source, self.groups, lists[0])

    def conditions(self, source: Numbers, *lists: Numbers) -> Iterable[Factors]:
        for dim, group in enumerate(self.groups):
            yield Factors(dim, [lists[0][part] for part in group], source[dim])


class Reshape(Transform):
    """The same elements in row-major order, under other sizes."""

    __slots__ = ("sizes",)

    def __init__(self, sizes: Quantities) -> None:
        self.sizes = sizes

    @property
    def lists(self) -> Sequence[Quantities]:
        return (self.sizes,)

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        return Layout.row_major(lists[0], source.offset)

    def conditions(self, source: Numbers, *lists: Numbers) -> Iterable[Factors]:
        yield Factors(None, lists[0], strided.product(source))

    def stride_conditions(self, source: Layout) -> Iterable[StrideCondition]:
        dense = strided.row_major_strides(source.sizes)
        for dim, size in enumerate(source.sizes):
            if size != 1:
                yield StrideCondition(dim, source.strides[dim], dense[dim])


class Reinterpret(Transform):
    """A layout of its own over the source's base pointer. The source's layout plays no part."""

    __slots__ = ("offset", "sizes", "strides")

    def __init__(
        self, offset: Quantity, sizes: Sequence[Quantity], strides: Sequence[Quantity]
    ) -> None:
        self.offset, self.sizes, self.strides = offset, sizes, strides

    @property
    def lists(self) -> Sequence[Quantities]:
        return (self.offset,), self.sizes, self.strides

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        (offset,), sizes, strides = lists
        return strided.reinterpret_cast(offset, sizes, strides)


class Base(Reinterpret):
    """The base pointer alone, which need not point at an element."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(0, (), ())


class Retype(Transform):
    """Bytes seen as other elements. The base pointer moves to the byte `shift` of the source."""

    __slots__ = ("shift", "sizes")

    def __init__(self, shift: Quantity, sizes: Sequence[Quantity]) -> None:
        self.shift, self.sizes = shift, sizes

    @property
    def lists(self) -> Sequence[Quantities]:
        return (self.shift,), self.sizes

    def apply(self, source: Layout, *lists: Numbers) -> Layout:
        return strided.view(lists[1])


class Regroup(Retype):
    """The same scalars, of which more or fewer dims make up one vector element."""

    __slots__ = ()

    def __init__(self, sizes: Sequence[Quantity]) -> None:
        super().__init__(0, sizes)
