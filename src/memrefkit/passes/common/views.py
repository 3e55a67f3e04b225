"""What the passes on views share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

from memrefkit.dialects.memref import Mixed, Slices, SubViewOp
from memrefkit.dialects.memref.base import memref_type, ranked_type
from memrefkit.dialects.shaped.mixed import split_mixed
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.quantities import Quantity, SizeOf
from memrefkit.ir.interfaces.transforms import Cast, Collapse, Expand, Slice, Transform, Transpose
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.rank_reduction import dropped_by_counting
from memrefkit.layout.strided import Layout, Number
from memrefkit.passes.common.indices import IndexMath, folded, number, numbers, refined
from memrefkit.rewriting.rewriter import Rewriter

#: The result's sizes, strides and offset follow from the source's, and nothing more is promised.
DERIVING = Slice, Collapse, Expand, Transpose, Cast


def has_known_layouts(op: Operation) -> bool:
    """Whether a view's source and result are both strided, beyond doubt.

    A lone dialect attribute may be a layout. It is a memory space if either type shows that.
    """
    source, result = op.operands[0].type, op.results[0].type
    return (
        isinstance(source, MemRefType)
        and isinstance(result, MemRefType)
        and source.is_strided
        and result.is_strided
        and source.memory_space == result.memory_space
        and (len(source.readings()) == 1 or len(result.readings()) == 1)
    )


def transform_of(op: Operation | None) -> Transform | None:
    """That of a view which does nothing else, and whose layouts are known."""
    if isinstance(op, ViewLike) and op.is_pure and len(op.results) == 1 and has_known_layouts(op):
        return op.transform()
    return None


def through_view(op: Operation, transform: Transform, sources: Sequence[Layout]) -> list[Layout]:
    """What a view makes of each of these layouts over its source's dims."""

    def worked_out(quantity: Quantity) -> Number:
        dim = asked_dim(quantity, op.operands[0])
        return number(quantity) if dim is None else sources[0].sizes[dim]

    lists = [tuple(map(worked_out, cast("Sequence[Quantity]", one))) for one in transform.lists]
    results = [transform.apply(source, *lists) for source in sources]
    shape = ranked_type(op.results[0]).shape
    return [one._replace(sizes=refined(one.sizes, shape)) for one in results]


def asked_dim(quantity: Quantity, buffer: Value) -> int | None:
    """The dim of the buffer whose size it is, if that is a constant within the rank."""
    if not (isinstance(quantity, SizeOf) and quantity.value is buffer):
        return None
    dim, rank = folded(quantity.dim), getattr(buffer.type, "rank", 0)
    return dim if isinstance(dim, int) and 0 <= dim < rank else None


def keep_attributes(old: Operation, new: Operation) -> None:
    """Hand on the attributes that are not the op's own, such as a compiler's annotations."""
    for name, value in old.attributes.items():
        if name not in old.schema.attribute_names and name not in new.schema.attribute_names:
            new.set_attribute(name, value)


def replace_view(op: Operation, value: Value, rewriter: Rewriter) -> bool:
    """With a cast if need be; unless the types contradict each other, as after a false cast."""
    type = memref_type(op.results[0])
    if value.type != type and not memref_type(value).is_cast_compatible(type):
        return False
    rewriter.replace(op, rewriter.cast(value, type))
    return True


def clear_subview_type(source: MemRefType, slices: Slices, dropped: tuple[int, ...]) -> MemRefType:
    """A subview's type, if both we and MLIR's lowerings will read the dropped dims back from it."""
    result = source.subview(*slices, drop=dropped)
    unstepped = Layout(slices.sizes, source.strides)
    if dropped and not (
        source.dropped_dims(*slices, result) == dropped
        and dropped_by_counting(unstepped, Layout(result.shape, result.strides)) == dropped
    ):
        raise VerifyError("the type does not tell which dims are dropped")
    return result


def compose_subviews(outer: SubViewOp, rewriter: Rewriter) -> SubViewOp | None:
    """Replace a subview of a subview by one, and give that."""
    inner = outer.source.op
    if not (isinstance(inner, SubViewOp) and has_known_layouts(inner) and has_known_layouts(outer)):
        return None
    kept = inner.kept_dims
    dropped = tuple(sorted([*inner.dropped_dims, *[kept[dim] for dim in outer.dropped_dims]]))

    def composed(lift: Callable[[Sequence[Mixed]], Sequence[Number]]) -> list[list[Number]]:
        """Along each dim, a subview is a layout whose addresses are the source's indices."""
        offsets, sizes, steps = (list(lift(tuple(one))) for one in inner.mixed_lists)
        slices = zip(*[lift(tuple(one)) for one in outer.mixed_lists], strict=True)
        for dim, (offset, size, step) in zip(kept, slices, strict=True):
            line = Layout((sizes[dim],), (steps[dim],), offsets[dim])
            (sizes[dim],), (steps[dim],), offsets[dim] = strided.subview(
                line, [offset], [size], [step]
            )
        return [offsets, sizes, steps]

    # A dry run on the literals, so that nothing is emitted for an op that cannot be built.
    literals = composed(lambda entries: split_mixed(entries)[0])
    try:
        type = clear_subview_type(inner.source_type, Slices(*map(tuple, literals)), dropped)
    except VerifyError:
        return None
    if not type.is_cast_compatible(outer.result_type):
        return None
    math = IndexMath(rewriter, outer)
    offsets, sizes, steps = (
        [math.value(one) if known is DYNAMIC else known for one, known in zip(*pair, strict=True)]
        for pair in zip(composed(numbers), literals, strict=True)
    )
    new = SubViewOp.build(inner.source, offsets, sizes, steps, result_type=type)
    keep_attributes(outer, rewriter.insert(new))
    replace_view(outer, new.result, rewriter)
    return new
