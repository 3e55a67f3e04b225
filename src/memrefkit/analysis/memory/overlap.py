"""When two buffers share an element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import (
    LANE_DEPTH,
    Condition,
    all_of,
    any_of,
    are_positive,
    below,
)
from memrefkit.analysis.integers.terms import Symbolic, Term, highest
from memrefkit.layout.strided import Layout


class Overlap(NamedTuple):
    """If `condition` holds, the element `first` of one buffer meets `second` of the other."""

    condition: Condition
    first: Sequence[Term]
    second: Sequence[Term]
    #: That neither buffer is empty.
    has_elements: Condition


def overlap(first: Buffer, second: Buffer) -> Overlap | None:
    """None if they are not known to lie in one allocation, or where in it."""
    pairs = [(ours, theirs) for ours in first.places for theirs in second.places]
    shared = any_of(*[all_of(a[0], b[0]) for a, b in pairs if a.allocation is b.allocation])
    if shared is False or first.sizes is None or second.sizes is None:
        return None
    sizes = (*first.sizes, *second.sizes)
    if any(highest(size) < 1 for size in sizes):
        return None
    has_elements = are_positive(sizes)
    if first is second:
        return Overlap(True, [0] * len(first.sizes), [0] * len(first.sizes), has_elements)
    ours, theirs = first.layout, second.layout
    if ours is None or theirs is None:
        return None
    distance = theirs.offset - ours.offset
    here, there = _candidates(ours, distance), _candidates(theirs, -distance)
    start, other_start = first.byte_position(here), second.byte_position(there)
    width, other_width = first.element_bytes, second.element_bytes
    if start is None or other_start is None or width is None or other_width is None:
        return None
    gap = other_start - start
    exist = [below(n, size) for n, size in zip(here + there, sizes, strict=True) if type(n) is int]
    condition = all_of(shared, below(gap, width), below(-other_width, gap), *exist)
    return Overlap(condition, here, there, has_elements)


def _candidates(layout: Layout, distance: Term) -> list[Term]:
    """The indices of elements that may lie about `distance` after the first."""
    indices: list[Term] = []
    for size, stride in zip(layout.sizes, layout.strides, strict=True):
        if size == 1:
            indices.append(0)
        elif isinstance(stride, int):
            indices.append(Trip(size, 1, LANE_DEPTH))
        else:
            # An index times such a stride is not linear, so read the index off the distance.
            atom, factor = next(iter(stride.parts.items()))
            strides_apart = distance.parts.get(atom, 0) if isinstance(distance, Symbolic) else 0
            indices.append(max(strides_apart // factor, 0))
    return indices
