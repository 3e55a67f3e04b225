"""What the passes on views share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

from memrefkit.dialects.arith import constant_integer
from memrefkit.dialects.memref import (
    CastOp,
    CollapseShapeOp,
    DimOp,
    ExpandShapeOp,
    SubViewOp,
    TransposeOp,
)
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation
from memrefkit.layout import strided
from memrefkit.layout.strided import Layout
from memrefkit.rewriting.indices import IndexMath, refined

#: A view whose sizes, strides and offset follow from its source's.
DerivedView = SubViewOp | CollapseShapeOp | ExpandShapeOp | TransposeOp | CastOp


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


def is_derived_view(op: Operation | None) -> TypeGuard[DerivedView]:
    return isinstance(op, DerivedView) and has_known_layouts(op)


def through_view(op: DerivedView, sources: Sequence[Layout], math: IndexMath) -> list[Layout]:
    """What a view makes of each of these layouts over its source's dims."""
    if isinstance(op, SubViewOp):
        lists = math.numbers(op.offsets), math.numbers(op.sizes), math.numbers(op.strides)
        dropped = op.dropped_dims
        results = [strided.drop_dims(strided.subview(one, *lists), dropped) for one in sources]
    elif isinstance(op, CollapseShapeOp):
        groups = op.reassociation
        results = [strided.collapse(one, groups) for one in sources]
    elif isinstance(op, ExpandShapeOp):
        groups, sizes = op.reassociation, math.numbers(op.output_shape)
        results = [strided.expand(one, groups, sizes) for one in sources]
    elif isinstance(op, TransposeOp):
        results = [strided.transpose(one, op.permutation) for one in sources]
    else:
        results = list(sources)
    assert isinstance(op.result_type, MemRefType)
    return [one._replace(sizes=refined(one.sizes, op.result_type.shape)) for one in results]


def asked_dim(op: DimOp) -> int | None:
    """The dim that a `memref.dim` asks for, if that is a constant within the rank."""
    dim, type = constant_integer(op.index), op.source.type
    is_valid = dim is not None and isinstance(type, MemRefType) and 0 <= dim < type.rank
    return dim if is_valid else None


def keep_attributes(old: Operation, new: Operation) -> None:
    """Hand on the attributes that are not the op's own, such as a compiler's annotations."""
    for name, value in old.attributes.items():
        if name not in old.schema.attribute_names and name not in new.schema.attribute_names:
            new.set_attribute(name, value)
