"""What the passes on views share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from memrefkit.dialects.memref import DimOp
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.quantities import Quantity, SizeOf
from memrefkit.ir.interfaces.transforms import Cast, Collapse, Expand, Slice, Transform, Transpose
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout.strided import Layout, Number
from memrefkit.rewriting.indices import IndexMath, folded, refined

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


def through_view(
    op: Operation, transform: Transform, sources: Sequence[Layout], math: IndexMath
) -> list[Layout]:
    """What a view makes of each of these layouts over its source's dims."""

    def number(quantity: Quantity) -> Number:
        dim = _dim_of(quantity, op.operands[0])
        return math.number(quantity) if dim is None else sources[0].sizes[dim]

    lists = [tuple(map(number, cast("Sequence[Quantity]", one))) for one in transform.lists]
    results = [transform.apply(source, *lists) for source in sources]
    shape = ranked_type(op.results[0]).shape
    return [one._replace(sizes=refined(one.sizes, shape)) for one in results]


def asked_dim(op: DimOp) -> int | None:
    return _dim_of(op.formulas()[op.result], op.source)


def _dim_of(quantity: Quantity, buffer: Value) -> int | None:
    """The dim of the buffer whose size it is, if that is a constant within the rank."""
    if not (isinstance(quantity, SizeOf) and quantity.value is buffer):
        return None
    dim, type = folded(quantity.dim), buffer.type
    return (
        dim
        if isinstance(dim, int) and isinstance(type, MemRefType) and 0 <= dim < type.rank
        else None
    )


def keep_attributes(old: Operation, new: Operation) -> None:
    """Hand on the attributes that are not the op's own, such as a compiler's annotations."""
    for name, value in old.attributes.items():
        if name not in old.schema.attribute_names and name not in new.schema.attribute_names:
            new.set_attribute(name, value)
