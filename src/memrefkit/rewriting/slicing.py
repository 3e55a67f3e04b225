"""NumPy's basic indexing with values in it, as the lists of a subview."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from memrefkit.dialects.shaped.mixed import Mixed
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.indexing import entries_of, select
from memrefkit.rewriting.numbers import NumberBuilder


def slice_lists(
    builder: NumberBuilder, shape: Sequence[Size], key: object, size_of: Callable[[int], Value]
) -> tuple[list[Mixed], list[Mixed], list[Mixed], list[int]]:
    """The offsets, sizes and steps, and the dims to drop. They are literals where a type's are.

    A value counts from the start and is taken to fit; as a step, it is taken to be positive.
    """
    try:
        entries = entries_of(key, len(shape))
        static = select(shape, tuple(map(_as_in_types, entries)))
    except IndexError as error:
        raise VerifyError(str(error)) from None
    offsets: list[Mixed] = []
    sizes: list[Mixed] = []
    steps: list[Mixed] = []
    for dim, entry in enumerate(entries):
        axis = _Axis(builder, shape[dim], dim, size_of)
        is_slice = isinstance(entry, slice)
        offset, size, step = static.offsets[dim], static.sizes[dim], static.steps[dim]
        steps.append(step if isinstance(step, int) else entry.step)
        is_backward = isinstance(step, int) and step < 0
        start = entry.start if is_slice else entry
        if start is None:
            start = -1 if is_backward else 0
        first = offset if isinstance(offset, int) else axis.position(start, is_backward)
        offsets.append(first if isinstance(offset, int) else builder.index(first))
        if not isinstance(size, int):
            distance = axis.end(entry.stop, is_backward)
            distance = distance if first == 0 else builder.sub(distance, first)
            count = distance if steps[-1] == 1 else builder.ceildiv(distance, steps[-1])
        sizes.append(size if isinstance(size, int) else builder.index(count))
    return offsets, sizes, steps, static.dropped


def _as_in_types(entry: Any) -> Any:
    if isinstance(entry, slice):
        return slice(*map(_as_in_types, (entry.start, entry.stop, entry.step)))
    if entry is DYNAMIC:
        raise IndexError("expected an integer or a value in the place of '?'")
    return DYNAMIC if isinstance(entry, Value) else entry


class _Axis:
    def __init__(
        self, builder: NumberBuilder, extent: Size, dim: int, size_of: Callable[[int], Value]
    ) -> None:
        self._builder, self._dim, self._size_of = builder, dim, size_of
        self._extent: Mixed | None = extent if isinstance(extent, int) else None

    @property
    def extent(self) -> Mixed:
        if self._extent is None:
            self._extent = self._size_of(self._dim)
        return self._extent

    def position(self, index: Any, is_backward: bool) -> Mixed:
        if isinstance(index, Value):
            return index
        if isinstance(self._extent, int):
            return slice(index, None, -1 if is_backward else 1).indices(self._extent)[0]
        return int(index) if index >= 0 else self._builder.add(self.extent, index)

    def end(self, stop: Any, is_backward: bool) -> Mixed:
        if stop is None:
            return -1 if is_backward else self.extent
        return self.position(stop, is_backward)
