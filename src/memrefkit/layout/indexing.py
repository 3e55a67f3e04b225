"""NumPy's basic indexing, turned into the arguments of a subview."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from memrefkit.layout.dynamic import DYNAMIC, Dynamic, Size


class Selection(NamedTuple):
    offsets: list[Size]
    sizes: list[Size]
    steps: list[Size]
    dropped: list[int]


def select(shape: Sequence[Size], key: object) -> Selection:
    """What `array[key]` selects. Raises IndexError for a key that NumPy would refuse or copy for.

    A slice of a `?` dim is taken to fit in it.
    """
    entries = entries_of(key, len(shape))
    selection = Selection([], [], [], [])
    for dim, (entry, extent) in enumerate(zip(entries, shape, strict=True)):
        if isinstance(entry, slice):
            offset, size, step = _resolve_slice(entry, extent)
        else:
            index = _number(entry)
            if isinstance(index, int) and isinstance(extent, int) and not -extent <= index < extent:
                raise IndexError(f"index {index} is out of bounds for dim {dim} of size {extent}")
            offset, size, step = _from_start(index, extent), 1, 1
            selection.dropped.append(dim)
        selection.offsets.append(offset)
        selection.sizes.append(size)
        selection.steps.append(step)
    return selection


def entries_of(key: object, rank: int) -> list[Any]:
    """One for each dim."""
    entries = list(key) if isinstance(key, tuple) else [key]
    gaps = [position for position, entry in enumerate(entries) if entry is ...]
    if len(gaps) > 1:
        raise IndexError("an index can have only one '...'")
    given = len(entries) - len(gaps)
    if given > rank:
        raise IndexError(f"too many indices: {given} for rank {rank}")
    gap = gaps[0] if gaps else given
    entries[gap : gap + 1] = [slice(None)] * (rank - given)
    return entries


def _number(value: Any) -> Size:
    if isinstance(value, Dynamic):
        return value
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise IndexError(f"only integers, slices and '...' select a view, not {value!r}")


def _from_start(index: Size, extent: Size) -> Size:
    return index + extent if isinstance(index, int) and index < 0 else index


def _resolve_slice(entry: slice, extent: Size) -> tuple[Size, Size, Size]:
    start, stop = (None if end is None else _number(end) for end in (entry.start, entry.stop))
    step = 1 if entry.step is None else _number(entry.step)
    if step == 0:
        raise IndexError("a slice's step cannot be zero")
    if isinstance(step, Dynamic):
        return DYNAMIC if start is None else _from_start(start, extent), DYNAMIC, step
    first: Size
    last: Size
    if isinstance(extent, int):
        known = [None if end is DYNAMIC else end for end in (start, stop)]
        first, last = slice(known[0], known[1], step).indices(extent)[:2]
    else:
        first, last = (0, DYNAMIC) if step > 0 else (DYNAMIC, -1)
        first = first if start is None else _from_start(start, extent)
        last = last if stop is None else _from_start(stop, extent)
    begin: Size = DYNAMIC if start is DYNAMIC else first
    distance = (DYNAMIC if stop is DYNAMIC else last) - begin
    if isinstance(distance, Dynamic):
        return begin, DYNAMIC, step
    size = max(0, -(-distance // step))
    # MLIR checks the bounds even of an empty slice.
    return (begin, size, step) if size else (0, 0, 1)
