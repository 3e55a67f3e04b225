"""What a view asserts of its source, with no check at run time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.analysis.conditions import Condition, all_of, below, differs
from memrefkit.analysis.events import Cast, Collapse, Reshape
from memrefkit.analysis.terms import Term, highest
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.layout.strided import Layout, collapse_conditions, product
from memrefkit.rules.context import dims_are_filled, name_of


class Claim(NamedTuple):
    field: str
    asserted: Term
    real: Term
    matters: Condition = True

    @property
    def is_false(self) -> Condition:
        return all_of(differs(self.asserted, self.real), self.matters)


def claims_of_cast(event: Cast) -> Iterator[Claim]:
    source, result = event.source, event.buffer
    if source.sizes is None or result.sizes is None:
        return
    if len(source.sizes) != len(result.sizes):
        yield Claim("the rank", len(result.sizes), len(source.sizes))
        return
    for dim, (asserted, real) in enumerate(zip(result.sizes, source.sizes, strict=True)):
        yield Claim(f"the size of dim {dim}", asserted, real)
    ours, theirs = source.layout, result.layout
    if ours is not None and theirs is not None and all(highest(size) > 0 for size in ours.sizes):
        yield Claim("the offset", theirs.offset, ours.offset, dims_are_filled(ours.offset))
        yield from claims_of_strides(theirs.strides, ours)


def claims_of_strides(asserted: Sequence[Term], real: Layout) -> Iterator[Claim]:
    for dim, (size, *strides) in enumerate(zip(real.sizes, asserted, real.strides, strict=True)):
        # No address depends on the stride of a unit dim.
        yield Claim(f"the stride of dim {dim}", strides[0], strides[1], below(1, size))


def reshaped_sizes(event: Reshape) -> list[tuple[str, Term, Sequence[Term]]]:
    """Each part of the source, its size, and the sizes that should multiply to that."""
    source, sizes = event.source, event.buffer.sizes
    if source.sizes is None or sizes is None:
        return []
    if event.groups is None:
        return [(name_of(source), product(source.sizes), sizes)]
    return [
        (f"dim {dim} of {name_of(source)}", size, [sizes[one] for one in group])
        for dim, (size, group) in enumerate(zip(source.sizes, event.groups, strict=True))
    ]


def failures_of(event: Cast | Reshape | Collapse) -> list[Condition] | None:
    """The ways in which the view may show more than its source; None if too little is known."""
    source, result = event.source, event.buffer
    before, after = source.value.type, result.value.type
    if not isinstance(after, MemRefType):
        return []
    if source.sizes is None:
        return None
    if isinstance(event, Reshape):
        return [differs(size, product(parts)) for _, size, parts in reshaped_sizes(event)]
    if source.layout is None or result.layout is None:
        is_same = isinstance(before, MemRefType) and before.layout == after.layout
        if not is_same:
            return None
    if isinstance(event, Cast):
        return [claim.is_false for claim in claims_of_cast(event)]
    if (layout := source.layout) is None:
        return []
    return [
        all_of(differs(one.actual, one.required), below(1, layout.sizes[one.dim]))
        for one in collapse_conditions(layout, event.groups)
    ]
