"""`--canonicalize-views`

A rewrite that learns a better type casts the result back to the old one. Ops that can take the
better type then drop the cast, and all others, opaque ops among them, keep the type they had.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from memrefkit.dialects import affine, memref
from memrefkit.dialects.memref import (
    CastOp,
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
from memrefkit.dialects.shaped.mixed import split_mixed
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.transforms import Align, Expand, Reinterpret, Retype, Slice
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.rank_reduction import dropped_by_counting
from memrefkit.layout.strided import Groups, Layout, Number
from memrefkit.rewriting.indices import IndexMath, Term, folded
from memrefkit.rewriting.patterns import apply_patterns, pattern
from memrefkit.rewriting.rewriter import Rewriter
from memrefkit.rewriting.views import (
    DERIVING,
    asked_dim,
    has_known_layouts,
    keep_attributes,
    transform_of,
)


def canonicalize_views(module: Operation) -> None:
    """Fold constants into views, compose chains, and remove what does nothing."""
    # First, since the dim of a subview may be an affine symbol where that of its source is not.
    apply_patterns(module, [compose_casts, fold_dim])
    apply_patterns(
        module,
        [
            erase_dead_view,
            erase_idle_copy,
            fold_dim,
            compose_casts,
            skip_cast,
            simplify_subview,
            simplify_collapse,
            simplify_expand,
            simplify_transpose,
            simplify_reinterpret_cast,
            simplify_view,
        ],
    )


# Shared steps


def _replace_with_value(op: Operation, value: Value, rewriter: Rewriter) -> bool:
    """Unless the types contradict each other, as they may after a false cast."""
    type = memref_type(op.results[0])
    if value.type != type and not memref_type(value).is_cast_compatible(type):
        return False
    rewriter.replace(op, rewriter.cast(value, type))
    return True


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
    return _replace_with_value(op, new.results[0], rewriter)


def _before_cast(value: Value) -> Value:
    """The source of a cast that only forgets; any other value itself."""
    op = value.op
    if not (isinstance(op, CastOp) and has_known_layouts(op)):
        return value
    source, result = ranked_type(op.source), ranked_type(value)
    if result.has_identity_layout and source.canonical().layout is not None:
        return value  # it promises that there are no gaps
    before, after = ((*type.shape, *type.strides, type.offset) for type in (source, result))
    only_forgets = all(new in (DYNAMIC, old) for old, new in zip(before, after, strict=True))
    return op.source if only_forgets else value


def _folded(entries: Iterable[Mixed], *, signed: bool = False) -> tuple[Mixed, ...]:
    pairs = [(entry, folded(entry)) for entry in entries]
    return tuple(
        [old if isinstance(new, int) and new < 0 and not signed else new for old, new in pairs]
    )


# Ops that do nothing


@pattern(ViewLike)
def erase_dead_view(op: ViewLike, rewriter: Rewriter) -> None:
    is_dead = op.is_pure and not any(result.is_used for result in op.results)
    if (
        is_dead
        and isinstance(op.source_type, BaseMemRefType)
        and not isinstance(op.transform(), Align)
    ):
        rewriter.erase(op)


@pattern(memref.CopyOp)
def erase_idle_copy(op: memref.CopyOp, rewriter: Rewriter) -> None:
    if op.source is op.target or any(map(_is_empty, op.operands)):
        rewriter.erase(op)


def _is_empty(buffer: Value) -> bool:
    sizes = (_known_size(buffer, dim) for dim in range(getattr(buffer.type, "rank", 0)))
    return any(size is not None and folded(size) == 0 for size in sizes)


@pattern(DimOp)
def fold_dim(op: DimOp, rewriter: Rewriter) -> None:
    if (dim := asked_dim(op)) is None:
        return
    if (size := _known_size(op.source, dim)) is not None:
        rewriter.replace(op, rewriter.index(size))
    elif isinstance(view := op.source.op, CastOp) and isinstance(view.source_type, MemRefType):
        rewriter.set_operand(op, 0, view.source)


def _known_size(buffer: Value, dim: int) -> Mixed | None:
    size, op = ranked_type(buffer).shape[dim], buffer.op
    if isinstance(size, int):
        return size
    if isinstance(op, memref.AllocLikeOp):
        return op.sizes[dim]
    transform = op.transform() if isinstance(op, ViewLike) and buffer is op.results[0] else None
    if not isinstance(transform, Slice | Expand | Reinterpret | Retype):
        return None
    is_slice = isinstance(transform, Slice)
    known = (transform.result_sizes((), (), transform.sizes) if is_slice else transform.sizes)[dim]
    return known if isinstance(known, int | Value) else None


# Casts


@pattern(CastOp)
def compose_casts(op: CastOp, rewriter: Rewriter) -> None:
    if op.source_type == op.result_type:
        rewriter.replace(op, op.source)
    elif isinstance(inner := op.source.op, CastOp):
        if inner.source_type == op.result_type:
            rewriter.replace(op, inner.source)
        elif inner.source_type.cast_conflict(op.result_type) is None:
            rewriter.set_operand(op, 0, inner.source)


@pattern(
    memref.AccessOp,
    memref.CopyOp,
    memref.DeallocOp,
    memref.ExtractAlignedPointerAsIndexOp,
    memref.ExtractStridedMetadataOp,
    affine.LoadOp,
    affine.StoreOp,
)
def skip_cast(op: Operation, rewriter: Rewriter) -> None:
    written = op.operands
    # What is stored may be a memref too, and must keep the type of the elements.
    first = int(isinstance(op, memref.StoreOp | affine.StoreOp))
    operands = (*written[:first], *map(_before_cast, written[first:]))
    if operands == written:
        return
    op.set_operands(operands)
    try:
        op.verify_types()
    except VerifyError:  # a copy whose shapes are now seen to differ
        operands = written
    op.set_operands(written)
    if operands != written:
        rewriter.set_operands(op, operands)


# Subviews


@pattern(SubViewOp)
def simplify_subview(op: SubViewOp, rewriter: Rewriter) -> None:
    if not has_known_layouts(op):
        return
    if _is_whole(op) and _replace_with_value(op, op.source, rewriter):
        return
    written = op.source, op.offsets, op.sizes, op.strides
    source, offsets = _before_cast(op.source), _folded(op.offsets)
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
    inner = op.source.op
    if isinstance(inner, SubViewOp) and has_known_layouts(inner):
        _compose_subviews(inner, op, rewriter)


def _is_whole(op: SubViewOp) -> bool:
    def is_whole_size(dim: int, size: Mixed) -> bool:
        asked = size.op if isinstance(size, Value) else None
        if isinstance(asked, DimOp) and asked.source is op.source and asked_dim(asked) == dim:
            return True
        known = _known_size(op.source, dim)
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
    result = _clear_type(type, SubViewOp.split(offsets, sizes, steps)[0], dropped)
    return SubViewOp.build(source, offsets, sizes, steps, result_type=result)


def _clear_type(source: MemRefType, slices: memref.Slices, dropped: tuple[int, ...]) -> MemRefType:
    """A subview's type, if both we and MLIR's lowerings will read the dropped dims back from it."""
    result = source.subview(*slices, drop=dropped)
    unstepped = Layout(slices.sizes, source.strides)
    if dropped and not (
        source.dropped_dims(*slices, result) == dropped
        and dropped_by_counting(unstepped, Layout(result.shape, result.strides)) == dropped
    ):
        raise VerifyError("the type does not tell which dims are dropped")
    return result


def _compose_subviews(inner: SubViewOp, outer: SubViewOp, rewriter: Rewriter) -> None:
    kept = inner.kept_dims
    dropped = tuple(sorted([*inner.dropped_dims, *[kept[dim] for dim in outer.dropped_dims]]))

    def composed(lift: Callable[[Sequence[Mixed]], Sequence[Number]]) -> list[list[Number]]:
        """Along each dim, a subview is a layout whose addresses are the source's indices."""
        offsets, sizes, steps = (
            list(lift(one)) for one in (inner.offsets, inner.sizes, inner.strides)
        )
        slices = zip(lift(outer.offsets), lift(outer.sizes), lift(outer.strides), strict=True)
        for dim, (offset, size, step) in zip(kept, slices, strict=True):
            line = Layout((sizes[dim],), (steps[dim],), offsets[dim])
            (sizes[dim],), (steps[dim],), offsets[dim] = strided.subview(
                line, [offset], [size], [step]
            )
        return [offsets, sizes, steps]

    # A dry run on the literals, so that nothing is emitted for an op that cannot be built.
    try:
        literals = composed(lambda entries: split_mixed(entries)[0])
        type = _clear_type(inner.source_type, memref.Slices(*map(tuple, literals)), dropped)
    except VerifyError:
        return
    if not type.is_cast_compatible(outer.result_type):
        return
    math = IndexMath(rewriter)
    numbers = composed(
        lambda entries: [Term(e, math) if isinstance(e, Value) else e for e in entries]
    )
    offsets, sizes, steps = map(math.entries, numbers)
    new = SubViewOp.build(inner.source, offsets, sizes, steps, result_type=type)
    keep_attributes(outer, rewriter.insert(new))
    _replace_with_value(outer, new.result, rewriter)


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
        _replace_with_value(op, op.source, rewriter)
    elif (source := _before_cast(op.source)) is not op.source:
        # A group that is known to be all unit dims takes its first stride, and not its last.
        if _unit_groups(ranked_type(source), groups) == _unit_groups(op.source_type, groups):
            _replace_with_built(op, rewriter, CollapseShapeOp.build, source, groups)
    elif isinstance(inner, ExpandShapeOp) and has_known_layouts(inner):
        if inner.reassociation == groups:
            _replace_with_value(op, inner.source, rewriter)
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
        _replace_with_value(op, op.source, rewriter)
        return
    for source in dict.fromkeys([_before_cast(op.source), op.source]):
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
            _replace_with_value(op, inner.source, rewriter)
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
        _replace_with_value(op, op.source, rewriter)
    elif (source := _before_cast(op.source)) is not op.source:
        _replace_with_built(op, rewriter, TransposeOp.build, source, order)
    elif isinstance(inner, TransposeOp) and has_known_layouts(inner):
        merged = [inner.permutation[dim] for dim in order]
        _replace_with_built(op, rewriter, TransposeOp.build, inner.source, merged)


# Views that ignore their source's layout


@pattern(ReinterpretCastOp)
def simplify_reinterpret_cast(op: ReinterpretCastOp, rewriter: Rewriter) -> None:
    inner = op.source.op
    if inner and isinstance(transform_of(inner), (*DERIVING, Reinterpret)):
        rewriter.set_operand(op, 0, inner.operands[0])
        return
    if len(op.result_type.readings()) > 1 or not op.result_type.is_strided:
        return
    lists = _folded(op.offsets), _folded(op.sizes), _folded(op.strides, signed=True)
    literals = ReinterpretCastOp.split(*lists)[0]
    layout = strided.reinterpret_cast(literals.offsets[0], literals.sizes, literals.strides)
    is_static = not any(DYNAMIC in entries for entries in literals)
    if is_static and has_known_layouts(op) and ranked_type(op.source).strided == layout:
        _replace_with_value(op, op.source, rewriter)
    elif lists != (op.offsets, op.sizes, op.strides):
        (offset,), sizes, strides = lists
        _replace_with_built(
            op, rewriter, ReinterpretCastOp.build, op.source, offset, sizes, strides
        )


@pattern(ViewOp)
def simplify_view(op: ViewOp, rewriter: Rewriter) -> None:
    source, sizes = _before_cast(op.source), _folded(op.sizes)
    if has_known_layouts(op) and (source is not op.source or sizes != op.sizes):
        element = op.result_type.element_type
        _replace_with_built(op, rewriter, ViewOp.build, source, op.byte_shift, sizes, element)
