"""What a view asserts of its source, with no check at run time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.analysis.buffers import RANKED_TYPES
from memrefkit.analysis.events import View
from memrefkit.analysis.integers.conditions import Condition, all_of, below, differs
from memrefkit.analysis.integers.terms import Term, highest
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.interfaces.transforms import Cast, Factors, Transform
from memrefkit.layout.strided import Layout, product
from memrefkit.rules.context import dims_are_filled


class Claim(NamedTuple):
    field: str
    asserted: Term
    real: Term
    matters: Condition = True

    @property
    def is_false(self) -> Condition:
        return all_of(differs(self.asserted, self.real), self.matters)


def claims_of_cast(event: View) -> Iterator[Claim]:
    source, result = event.source, event.buffer
    if source.sizes is None or result.sizes is None:
        return
    if len(source.sizes) != len(result.sizes):
        yield Claim("the rank", len(result.sizes), len(source.sizes))
        return
    for dim, (asserted, real) in enumerate(zip(result.sizes, source.sizes, strict=True)):
        yield Claim(f"the size of dim {dim}", asserted, real)
    ours, theirs = source.layout, result.layout
    if source.is_tensor:
        return
    if ours is not None and theirs is not None and all(highest(size) > 0 for size in ours.sizes):
        yield Claim("the offset", theirs.offset, ours.offset, dims_are_filled(ours.offset))
        yield from claims_of_strides(theirs.strides, ours)


def claims_of_strides(asserted: Sequence[Term], real: Layout) -> Iterator[Claim]:
    for dim, (size, *strides) in enumerate(zip(real.sizes, asserted, real.strides, strict=True)):
        # No address depends on the stride of a unit dim.
        yield Claim(f"the stride of dim {dim}", strides[0], strides[1], below(1, size))


def failures_of(event: View) -> list[Condition] | None:
    """The ways in which the view may show more than its source; None if too little is known."""
    source, result, transform = event.source, event.buffer, event.transform
    needs_strides = type(transform).stride_conditions is not Transform.stride_conditions
    factors = [one for one in event.conditions if isinstance(one, Factors)]
    before, after = source.value.type, result.value.type
    if not isinstance(after, RANKED_TYPES):
        return []
    if source.sizes is None:
        return None
    if isinstance(transform, Cast):
        is_kept = not isinstance(after, MemRefType) or (
            isinstance(before, MemRefType) and before.layout == after.layout
        )
        is_known = is_kept or (source.layout is not None and result.layout is not None)
        return [claim.is_false for claim in claims_of_cast(event)] if is_known else None
    failures = [differs(one.size, product(one.parts)) for one in factors]
    if needs_strides and not source.is_tensor:
        if (layout := source.layout) is None:
            return None
        for dim, actual, required in transform.stride_conditions(layout):
            failures.append(all_of(differs(actual, required), below(1, layout.sizes[dim])))
    return failures
