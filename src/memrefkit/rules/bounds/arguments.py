"""Whether a view stays within the buffer that was handed over, whose allocation is not known."""

from __future__ import annotations

from collections import Counter
from math import prod

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.integers.conditions import Condition, all_of, any_of, at_most, below
from memrefkit.analysis.integers.terms import Atom, Term, factors_of, lowest
from memrefkit.analysis.memory.footprints import tests_input
from memrefkit.analysis.solving.questions import SAFE, UNDECIDED, Answer
from memrefkit.layout.strided import Layout
from memrefkit.rules.bounds.verdicts import are_filled
from memrefkit.rules.context import Context


def ask_if_handed_over(context: Context, view: Buffer, start: Term, end: Term) -> Answer:
    """The view has the bytes `start` up to `end`. It is no fault if those reach further."""
    root = view
    while root.source is not None:
        root = root.source
    layout, width, first = root.layout, root.element_bytes, root.byte_position()
    if layout is None or width is None or first is None:
        return UNDECIDED
    is_filled, fault = are_filled(context, view.sizes or ()), None
    if min(map(lowest, layout.strides), default=0) >= 0:
        last = first + (layout.address([size - 1 for size in layout.sizes]) - layout.offset) * width
        empty = [at_most(size, 0) for size in layout.sizes]
        fault = any_of(below(start, first), below(last + width, end), *empty)
        if context.path.refutes(all_of(is_filled, fault)):
            return SAFE
    if view.layout is not None and (view.shift, view.element_bytes) == (root.shift, width):
        by_dims = _leaves_dims(view.layout, layout)
        fault = fault if by_dims is None else by_dims
    if fault is None or fault is True:
        return UNDECIDED
    fault = all_of(is_filled, fault)
    if context.path.refutes(fault):
        return SAFE
    if tests_input(fault, 0):
        return Answer(False, None, fault)
    return SAFE if context.questions.ask(fault).is_safe else UNDECIDED  # no promise would help


def _leaves_dims(tile: Layout, whole: Layout) -> Condition | None:
    """None unless it has strides of the whole, as a subview that was lowered does."""
    counts: list[Term] = [1] * whole.rank
    for size, stride in zip(tile.sizes, tile.strides, strict=True):
        dims = [n for n, one in enumerate(whole.strides) if one == stride and counts[n] == 1]
        if size != 1 and not dims:
            return None
        if size != 1:
            counts[max(dims, key=lambda dim: whole.sizes[dim] != 1)] = size
    rest, faults = tile.offset - whole.offset, []
    for size, stride, count in zip(whole.sizes, whole.strides, counts, strict=True):
        index = 0 if size == 1 else _multiples_in(rest, stride)
        rest -= index * stride
        faults += [below(index, 0), below(size, index + count)]
    return any_of(*faults) if rest == 0 else None


def _multiples_in(term: Term, stride: Term) -> Term:
    """How many strides the parts of a sum make that are plainly multiples of one."""
    if not isinstance(stride, int) and (stride.constant or len(stride.parts) > 1):
        return 0
    scale, unit = (
        (stride, None) if isinstance(stride, int) else next(iter(stride.parts.items()))[::-1]
    )
    if not scale:
        return 0
    total: Term = (term if isinstance(term, int) else term.constant) // scale if unit is None else 0
    needed = _factors(unit)
    for atom, factor in {} if isinstance(term, int) else term.parts.items():
        if factor % scale == 0 and needed <= (own := _factors(atom)):
            total += prod((own - needed).elements(), start=factor // scale)
    return total


def _factors(atom: Atom | None) -> Counter[Atom]:
    return Counter(factors_of(atom) if atom else ())
