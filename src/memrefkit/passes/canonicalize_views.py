"""`--canonicalize-views`

A rewrite that learns a better type casts the result back to the old one. Ops that can take the
better type then drop the cast, and all others, opaque ops among them, keep the type they had.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from memrefkit.dialects import memref
from memrefkit.dialects.memref import (
    CollapseShapeOp,
    DimOp,
    ExpandShapeOp,
    Mixed,
    ReinterpretCastOp,
    SubViewOp,
    TransposeOp,
    ViewOp,
)
from memrefkit.dialects.memref.base import memref_type, ranked_type
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.verification.verifier import memoized
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Groups
from memrefkit.passes.common.folding import (
    REPAIRS,
    before_cast,
    compose_casts,
    fold_numbers,
    known_size,
    skip_cast,
    skip_to_base,
    skip_undone_expansion,
)
from memrefkit.passes.common.indices import folded
from memrefkit.passes.common.sweeps import is_dead, sweep
from memrefkit.passes.common.views import (
    clear_subview_type,
    compose_subviews,
    has_known_layouts,
    keep_attributes,
    replace_view,
)
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.patterns import apply_patterns, pattern
from memrefkit.rewriting.rewriter import Rewriter


def canonicalize_views(module: Operation) -> None:
    """Fold constants into views, compose chains, and remove what does nothing."""
    # First, since the dim of a subview may be an affine symbol where that of its source is not.
    apply_patterns(module, [compose_casts, fold_numbers])
    with memoized():
        apply_patterns(
            module,
            [
                erase_dead_view,
                erase_idle_copy,
                fold_numbers,
                compose_casts,
                skip_cast,
                skip_to_base,
                simplify_subview,
                simplify_collapse,
                skip_undone_expansion,
                simplify_expand,
                simplify_transpose,
                simplify_reinterpret_cast,
                simplify_view,
            ],
        )
    rewriter = Rewriter()
    sweep(in_definition_order(module), REPAIRS, rewriter)
    rewriter.erase_orphans()


# Shared steps


def _replace_with_built(
    op: Operation, rewriter: Rewriter, build: Callable[..., Operation], *arguments: object
) -> bool:
    """Unless MLIR would refuse the new op, which knows more: a constant may be out of bounds."""
    try:
        new = build(*arguments)
    except VerifyError:
        return False
    if not memref_type(new.results[0]).is_cast_compatible(memref_type(op.results[0])):
        new.erase()
        return False
    keep_attributes(op, rewriter.insert(new))
    return replace_view(op, new.results[0], rewriter)


def _folded(entries: Iterable[Mixed], *, signed: bool = False) -> tuple[Mixed, ...]:
    pairs = [(entry, folded(entry)) for entry in entries]
    return tuple(
        [old if isinstance(new, int) and new < 0 and not signed else new for old, new in pairs]
    )


# Ops that do nothing


@pattern(ViewLike)
def erase_dead_view(op: ViewLike, rewriter: Rewriter) -> None:
    if is_dead(op):
        rewriter.erase(op)


@pattern(memref.CopyOp)
def erase_idle_copy(op: memref.CopyOp, rewriter: Rewriter) -> None:
    if op.source is op.target or any(map(_is_empty, op.operands)):
        rewriter.erase(op)


def _is_empty(buffer: Value) -> bool:
    sizes = (known_size(buffer, dim) for dim in range(getattr(buffer.type, "rank", 0)))
    return any(size is not None and folded(size) == 0 for size in sizes)


# Subviews


@pattern(SubViewOp)
def simplify_subview(op: SubViewOp, rewriter: Rewriter) -> None:
    if not has_known_layouts(op):
        return
    if _is_whole(op) and replace_view(op, op.source, rewriter):
        return
    written = op.source, op.offsets, op.sizes, op.strides
    source, offsets = before_cast(op.source), _folded(op.offsets)
    sizes, steps = _folded(op.sizes), _folded(op.strides, signed=True)
    # A new unit dim can make it unclear which dims are dropped.
    no_new_units = tuple(
        [old if new == 1 else new for old, new in zip(op.sizes, sizes, strict=True)]
    )
    for choice in (source, offsets, sizes, steps), (source, offsets, no_new_units, steps):
        if choice != written and _replace_with_built(
            op, rewriter, _subview, *choice, op.dropped_dims
        ):
            return
    compose_subviews(op, rewriter)


def _is_whole(op: SubViewOp) -> bool:
    def is_whole_size(dim: int, size: Mixed) -> bool:
        asked = size.op if isinstance(size, Value) else None
        if isinstance(asked, DimOp) and asked.source is op.source and folded(asked.index) == dim:
            return True
        known = known_size(op.source, dim)
        return known is not None and folded(known) == folded(size)

    return (
        op.source_type.rank == op.result_type.rank
        and all(folded(offset) == 0 for offset in op.offsets)
        and all(folded(step) == 1 for step in op.strides)
        and all(is_whole_size(dim, size) for dim, size in enumerate(op.sizes))
    )


def _subview(
    source: Value,
    offsets: Sequence[Mixed],
    sizes: Sequence[Mixed],
    steps: Sequence[Mixed],
    dropped: tuple[int, ...],
) -> SubViewOp:
    type = ranked_type(source)
    result = clear_subview_type(type, SubViewOp.split(offsets, sizes, steps)[0], dropped)
    return SubViewOp.build(source, offsets, sizes, steps, result_type=result)


# Collapses, expansions and transposes


def _nested(outer: Groups, inner: Groups) -> list[list[int]]:
    """The groups of groups, each as one group."""
    return [[dim for member in group for dim in inner[member]] for group in outer]


@pattern(CollapseShapeOp)
def simplify_collapse(op: CollapseShapeOp, rewriter: Rewriter) -> None:
    if not has_known_layouts(op):
        return
    inner, groups = op.source.op, op.reassociation
    if op.source_type.rank == op.result_type.rank:
        replace_view(op, op.source, rewriter)
    elif (source := before_cast(op.source)) is not op.source:
        # A group that is known to be all unit dims takes its first stride, and not its last.
        if _unit_groups(ranked_type(source), groups) == _unit_groups(op.source_type, groups):
            _replace_with_built(op, rewriter, CollapseShapeOp.build, source, groups)
    elif isinstance(inner, CollapseShapeOp) and has_known_layouts(inner):
        merged = _nested(groups, inner.reassociation)
        _replace_with_built(op, rewriter, CollapseShapeOp.build, inner.source, merged)


def _unit_groups(type: MemRefType, groups: Groups) -> list[bool]:
    return [len(group) > 1 and all(type.shape[dim] == 1 for dim in group) for group in groups]


@pattern(ExpandShapeOp)
def simplify_expand(op: ExpandShapeOp, rewriter: Rewriter) -> None:
    if not has_known_layouts(op):
        return
    inner, groups = op.source.op, op.reassociation
    if op.source_type.rank == op.result_type.rank:
        replace_view(op, op.source, rewriter)
        return
    for source in dict.fromkeys([before_cast(op.source), op.source]):
        sizes = _output_shape(op, ranked_type(source))
        is_better = source is not op.source or sizes != op.output_shape
        if is_better and _replace_with_built(
            op, rewriter, ExpandShapeOp.build, source, groups, sizes
        ):
            return
    if isinstance(inner, CollapseShapeOp) and has_known_layouts(inner):
        # A unit dim's stride is lost in a collapse, so it must be seen to come back.
        type = inner.source_type
        is_clear = type.has_static_shape and (1 not in type.shape or DYNAMIC not in type.strides)
        if is_clear and inner.reassociation == groups and type.strided == op.result_type.strided:
            replace_view(op, inner.source, rewriter)
    elif isinstance(inner, ExpandShapeOp) and has_known_layouts(inner):
        merged, sizes = _nested(inner.reassociation, groups), op.output_shape
        # MLIR 22 cannot lower a group with two dynamic sizes.
        if all(sum(isinstance(sizes[dim], Value) for dim in group) < 2 for group in merged):
            _replace_with_built(op, rewriter, ExpandShapeOp.build, inner.source, merged, sizes)


def _output_shape(op: ExpandShapeOp, source: MemRefType) -> tuple[Mixed, ...]:
    """With constants folded, as far as a group may be static: just where its source dim is."""
    written, sizes = op.output_shape, list(_folded(op.output_shape))
    for size, group in zip(source.shape, op.reassociation, strict=True):
        if size is DYNAMIC and all(isinstance(sizes[dim], int) for dim in group):
            for dim in [dim for dim in group if isinstance(written[dim], Value)][:1]:
                sizes[dim] = written[dim]
    return tuple(sizes)


@pattern(TransposeOp)
def simplify_transpose(op: TransposeOp, rewriter: Rewriter) -> None:
    if not has_known_layouts(op):
        return
    inner, order = op.source.op, op.permutation
    if order == tuple(range(len(order))):
        replace_view(op, op.source, rewriter)
    elif (source := before_cast(op.source)) is not op.source:
        _replace_with_built(op, rewriter, TransposeOp.build, source, order)
    elif isinstance(inner, TransposeOp) and has_known_layouts(inner):
        merged = [inner.permutation[dim] for dim in order]
        _replace_with_built(op, rewriter, TransposeOp.build, inner.source, merged)


# Views that ignore their source's layout


@pattern(ReinterpretCastOp)
def simplify_reinterpret_cast(op: ReinterpretCastOp, rewriter: Rewriter) -> None:
    if len(op.result_type.readings()) > 1 or not op.result_type.is_strided:
        return
    lists = _folded(op.offsets), _folded(op.sizes), _folded(op.strides, signed=True)
    literals = ReinterpretCastOp.split(*lists)[0]
    layout = strided.reinterpret_cast(literals.offsets[0], literals.sizes, literals.strides)
    is_static = not any(DYNAMIC in entries for entries in literals)
    if is_static and has_known_layouts(op) and ranked_type(op.source).strided == layout:
        replace_view(op, op.source, rewriter)
    elif lists != (op.offsets, op.sizes, op.strides):
        (offset,), sizes, strides = lists
        _replace_with_built(
            op, rewriter, ReinterpretCastOp.build, op.source, offset, sizes, strides
        )


@pattern(ViewOp)
def simplify_view(op: ViewOp, rewriter: Rewriter) -> None:
    source, sizes = before_cast(op.source), _folded(op.sizes)
    if has_known_layouts(op) and (source is not op.source or sizes != op.sizes):
        element = op.result_type.element_type
        _replace_with_built(op, rewriter, ViewOp.build, source, op.byte_shift, sizes, element)
