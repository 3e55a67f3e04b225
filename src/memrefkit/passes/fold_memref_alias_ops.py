"""`--fold-memref-alias-ops`

Each index of a view's source is a linear function of the view's indices: a strided layout. So the
inference for layouts gives it, for one view or a chain. Only a collapse can need division.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.dialects import affine, memref
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.accesses import IndexedAccess, Redirection
from memrefkit.ir.interfaces.control import LoopLike
from memrefkit.ir.interfaces.effects import Access, Burst, Elements
from memrefkit.ir.interfaces.quantities import Quantity, sizes_of
from memrefkit.ir.interfaces.transforms import Collapse, Expand, Transform
from memrefkit.layout.affine import AffineDim
from memrefkit.layout.dynamic import Size
from memrefkit.layout.strided import Layout, Number, row_major_strides
from memrefkit.passes.common.folding import verifies
from memrefkit.passes.common.indices import IndexMath, folded, number, numbers, refined
from memrefkit.passes.common.sweeps import SHORT_CHAIN, from_below, tidied
from memrefkit.passes.common.views import (
    DERIVING,
    compose_subviews,
    keep_attributes,
    through_view,
    transform_of,
)
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.rewriter import Rewriter

#: What an affine access becomes if its new indices are not affine.
_PLAIN: dict[type[Operation], type[Operation]] = {
    affine.LoadOp: memref.LoadOp,
    affine.StoreOp: memref.StoreOp,
}


def fold_memref_alias_ops(module: Operation) -> None:
    """Make loads and stores go through views to their source."""
    with tidied(module) as rewriter:
        steps: dict[Value, _Step] = {}
        for op in in_definition_order(module):
            if isinstance(op, IndexedAccess):
                _fold_accesses(op, steps, rewriter)
            elif isinstance(transform := transform_of(op), DERIVING):
                steps[op.results[0]] = _step(op, transform, steps.get(op.operands[0]), rewriter)
        for op in from_below(module):
            subview = op if isinstance(op, memref.SubViewOp) else None
            while subview:
                subview = compose_subviews(subview, rewriter)


# From a view to its source


class _Step(NamedTuple):
    """Index `d` of `source` is `rows[d].address(indices)`. A collapse may have no such rows."""

    source: Value
    sizes: tuple[Number, ...]
    rows: Sequence[Layout] | None
    #: None if the step stands for several views.
    transform: Transform | None = None
    #: How many steps there are, from this one to the end of the chain.
    length: int = 1


def _step(op: Operation, transform: Transform, before: _Step | None, rewriter: Rewriter) -> _Step:
    if before and before.rows is not None and before.length >= SHORT_CHAIN:
        math = IndexMath(rewriter, op)
        is_linear = not isinstance(transform, Collapse) or all(
            math.literal(condition.actual - condition.required) == 0
            for row in before.rows
            for condition in transform.stride_conditions(row)
        )
        if is_linear:
            sizes, rows = _through(op, transform, before.sizes, before.rows)
            rows = [Layout(sizes, math.settled(r.strides), *math.settled([r.offset])) for r in rows]
            return _Step(before.source, math.settled(sizes), rows, None, before.length)
    source = op.operands[0]
    sizes = numbers(sizes_of(source))
    dims = range(len(sizes))
    units = [Layout(sizes, tuple([int(each == row) for each in dims])) for row in dims]
    sizes, rows = _through(op, transform, sizes, units)
    is_split = isinstance(transform, Collapse)
    return _Step(
        source, sizes, None if is_split else rows, transform, before.length + 1 if before else 1
    )


def _through(
    op: Operation, transform: Transform, sizes: tuple[Number, ...], rows: Sequence[Layout]
) -> tuple[tuple[Number, ...], list[Layout]]:
    # A row of zeros carries the sizes, since a source of rank 0 has no rows.
    layouts = [Layout(sizes, (0,) * len(sizes)), *[row._replace(sizes=sizes) for row in rows]]
    zeros, *rows = through_view(op, transform, layouts)
    return zeros.sizes, rows


def _source_indices(op: IndexedAccess, at: Elements, step: _Step, math: IndexMath) -> list[Value]:
    """The ops promise that their indices are in bounds only where the access needs that too.

    An affine access gets maps alone, which the affine passes can compose with its own.
    """
    indices, transform = numbers(at.indices), step.transform
    starts_inside, is_affine = not (op.is_hint or at.masks), isinstance(op, affine.Access)
    if isinstance(transform, Expand) and not is_affine:
        disjoint = starts_inside and not at.extents
        return [
            _linearized(_picked(indices, group), _picked(step.sizes, group), disjoint, math)
            for group in transform.groups
        ]
    if step.rows is not None:
        return [math.value(row.address(indices)) for row in step.rows]
    assert isinstance(transform, Collapse)
    sizes = numbers(sizes_of(step.source))
    if not is_affine:
        sizes = refined(numbers(math.metadata(step.source).sizes), ranked_type(step.source).shape)
    split: list[Number] = [] if transform.groups else [0] * len(sizes)
    for index, group in zip(indices, transform.groups, strict=True):
        basis = _picked(sizes, group)
        if is_affine or len(group) == 1:
            outermost, *inner = (
                index // one if one != 1 else index for one in row_major_strides(basis)
            )
            split += [outermost, *map(operator.mod, inner, basis[1:])]
        else:
            split += numbers(_delinearized(index, basis, starts_inside, math))
    return [*map(math.value, split)]


def _picked(entries: Sequence[Number], group: Sequence[int]) -> list[Number]:
    return [entries[dim] for dim in group]


def _linearized(
    indices: Sequence[Number], sizes: Sequence[Number], disjoint: bool, math: IndexMath
) -> Value:
    values, basis = [*map(math.value, indices)], [*map(folded, math.entries(sizes))]
    if len(values) == 1:
        return values[0]
    op = affine.LinearizeIndexOp.build(values, basis, disjoint=disjoint)
    return math.rewriter.insert(op).result


def _delinearized(
    index: Number, sizes: Sequence[Number], bounded: bool, math: IndexMath
) -> Sequence[Value]:
    basis = math.entries(sizes if bounded else sizes[1:], 1)
    op = affine.DelinearizeIndexOp.build(math.value(index), basis, has_outer_bound=bounded)
    return math.rewriter.insert(op).results


# Lanes


def _lane_dims(view: Value, at: Elements, step: _Step, math: IndexMath) -> dict[int, int] | None:
    """The source's dim for each that a map names. None if the lanes would be other elements."""
    if at.clipped or at.offsets:
        return None
    source, rank = ranked_type(step.source), len(at.indices)
    if not at.map and at.extents and at.extents[-1] != 1:
        # MLIR lowers these only if the type shows that the lanes follow each other in memory.
        if _has_unit_stride(view) and not _has_unit_stride(step.source):
            return None
        if not rank and len(at.extents) == 1:
            return {}
    if at.map:
        lanes = [(dim, one) for dim, one in enumerate(at.map.results) if isinstance(one, AffineDim)]
        counts = {dim: at.extents[lane.position] for dim, lane in lanes}
    elif len(at.extents) <= min(rank, source.rank):
        last = enumerate(at.extents, rank - len(at.extents))
        counts = {dim: count for dim, count in last if count != 1}
    else:
        return None
    dims = {}
    for dim, count in counts.items():
        along = _along(dim, at.indices[dim], count, step, math)
        if along is None or (not at.map and along != dim + source.rank - rank):
            return None
        dims[dim] = along
    # A mask has its dims in the order of the buffer's.
    order = list(dims.values())
    return (
        dims if len(set(order)) == len(order) and (not at.masks or order == sorted(order)) else None
    )


def _has_unit_stride(buffer: Value) -> bool:
    return ranked_type(buffer).strides[-1:] in ((), (1,))


def _along(dim: int, start: Quantity, count: Quantity, step: _Step, math: IndexMath) -> int | None:
    """The one dim of the source in which `count` elements of this dim follow each other."""
    if step.rows is None:
        assert isinstance(step.transform, Collapse)
        *outer, last = step.transform.groups[dim]
        width = ranked_type(step.source).shape[last]
        return last if not outer or _stays_in_row(start, count, width, math) else None
    strides = [math.literal(row.strides[dim]) for row in step.rows]
    moved = [along for along, stride in enumerate(strides) if stride != 0]
    return moved[0] if len(moved) == 1 and 1 in (strides[moved[0]], count) else None


def _stays_in_row(start: Quantity, count: Quantity, width: Size, math: IndexMath) -> bool:
    """MLIR does not say what a lane is that lies past the end of its row."""
    if count == 1 or not (isinstance(count, int) and isinstance(width, int) and width):
        return count == 1
    first, owner = number(start), start.owner if isinstance(start, Value) else None
    loop = owner.parent_op if isinstance(owner, Block) else None
    if isinstance(loop, LoopLike):
        for variable, trips in zip(loop.induction_variables, loop.ranges(), strict=True):
            if variable is start:
                first = number(trips.lower) + first * number(trips.step)
    if (column := math.literal(first % width)) is not None:
        return column + count <= width
    return width % count == 0 and math.literal(first % count) == 0


# Accesses


def _fold_accesses(op: IndexedAccess, steps: dict[Value, _Step], rewriter: Rewriter) -> None:
    if not any(value in steps for value in op.operands):
        return
    for position in range(len(op.accesses())):
        while (access := op.accesses()[position]).value in steps:
            changed = _fold_access(op, access, steps[access.value], rewriter)
            if changed is None:
                break
            op = changed


def _fold_access(
    op: IndexedAccess, access: Access, step: _Step, rewriter: Rewriter
) -> IndexedAccess | None:
    """Go through one step, if the op can. Gives the op, or the one that takes its place."""
    math, at = IndexMath(rewriter, op.outermost()), access.elements
    assert isinstance(at, Elements | Burst)
    at = at if isinstance(at, Elements) else Elements(at.indices)
    dims = _lane_dims(access.value, at, step, math)
    if dims is None:
        return None
    indices = _source_indices(op, at, step, math)
    operands, attributes = op.operands, op.attributes
    op.redirect(access.value, at.indices, Redirection(step.source, indices, dims))
    rewriter.release(operands)
    stays_affine = not isinstance(op, affine.Access) or all(
        affine.is_valid_dim(index, op, if_unknown=False) for index in indices
    )
    if stays_affine and verifies(op):
        return op
    if not stays_affine and type(op) in _PLAIN:
        plain = _PLAIN[type(op)](op.operands, [result.type for result in op.results])
        keep_attributes(op, plain)
        rewriter.replace(op, plain)
        assert isinstance(plain, IndexedAccess)
        return plain
    op.set_operands(operands)
    op.attributes = attributes
    return None
