"""`--expand-strided-metadata`

A view is worked out from an `extract_strided_metadata` of its source, and that from the one before.
"""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.dialects import memref
from memrefkit.dialects.memref import ExtractStridedMetadataOp, ReinterpretCastOp
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.quantities import sizes_of
from memrefkit.ir.interfaces.transforms import (
    Align,
    Cast,
    Collapse,
    Reinterpret,
    Reshape,
    Retype,
    Transform,
)
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Groups, Layout, Number
from memrefkit.passes.common.indices import IndexMath, number, numbers, refined
from memrefkit.passes.common.sweeps import SHORT_CHAIN, from_below, tidied
from memrefkit.passes.common.views import DERIVING, keep_attributes, through_view, transform_of
from memrefkit.rewriting.rewriter import Rewriter

#: `from_below` cuts no chain of casts, which are not expanded.
_LONGEST_FOLLOWED = 4 * SHORT_CHAIN


def expand_strided_metadata(module: Operation) -> None:
    """Turn views into a base buffer, offset and stride arithmetic, and reinterpret_cast."""
    with tidied(module) as rewriter:
        for op in from_below(module):
            if isinstance(op, ExtractStridedMetadataOp):
                _resolve(op, rewriter)
            elif isinstance(op, memref.ExtractAlignedPointerAsIndexOp):
                _ask_the_source(op, rewriter)
            elif (transform := transform_of(op)) and _is_expanded(transform):
                _expand(op, transform, rewriter)


class _Descriptor(NamedTuple):
    base: Value
    layout: Layout
    #: The new op that it rests on.
    source: ExtractStridedMetadataOp | None = None


def _is_expanded(transform: Transform) -> bool:
    """Not if it keeps or ignores the layout, moves the base pointer, or reads sizes from memory."""
    kept = Cast, Align, Reinterpret, Retype, Reshape
    return type(transform) is not Transform and not isinstance(transform, kept)


def _expand(op: Operation, transform: Transform, rewriter: Rewriter) -> None:
    math, type = IndexMath(rewriter, op), ranked_type(op.results[0])
    base, layout, source = _of_view(op, transform, math)
    sizes, steps = math.entries(layout.sizes, 0), math.entries(layout.strides)
    (offset,) = math.entries([layout.offset], 0)
    stated = type
    if type.offset is not DYNAMIC and offset != type.offset:
        # No literal may be negative, so the type can state such an offset only after a cast.
        stated = type.with_layout(Layout(type.shape, type.strides, DYNAMIC))
    new = ReinterpretCastOp.build(base, offset, sizes, steps, result_type=stated)
    keep_attributes(op, rewriter.insert(new))
    rewriter.replace(op, rewriter.cast(new.result, type))
    _resolve(source, rewriter)


def _resolve(op: ExtractStridedMetadataOp | None, rewriter: Rewriter) -> None:
    for _ in range(_LONGEST_FOLLOWED):
        if op is None or not (known := _described(op.source, math := IndexMath(rewriter, op))):
            return
        sizes, strides = math.settled(known.layout.sizes), math.settled(known.layout.strides)
        offset = known.layout.offset
        rewriter.replace(op, [known.base, *map(math.value, [offset, *sizes, *strides])])
        op = known.source


def _described(buffer: Value, math: IndexMath) -> _Descriptor | None:
    """From the op that defines it."""
    op, type = buffer.op, ranked_type(buffer)
    if isinstance(op, ExtractStridedMetadataOp):
        return _Descriptor(buffer, Layout((), ()))
    if isinstance(op, memref.AllocLikeOp | memref.GetGlobalOp):
        if type.layout is not None or len(type.readings()) > 1:
            return None
        sizes = op.sizes if isinstance(op, memref.AllocLikeOp) else sizes_of(buffer)
        if type.rank:
            cast = ReinterpretCastOp.build(buffer, 0, (), (), result_type=type.with_shape(()))
            buffer = math.rewriter.insert(cast).result
        return _Descriptor(buffer, Layout.row_major(numbers(sizes)))
    if (
        isinstance(op, memref.MemorySpaceCastOp)
        and _is_strided(op.source_type)
        and _is_strided(type)
    ):
        base, layout, source = _of_view(op, op.transform(), math)
        return _Descriptor(math.rewriter.memory_space_cast(base, type.memory_space), layout, source)
    transform = transform_of(op)
    if op is None or transform is None or isinstance(transform, Retype | Reshape):
        return None
    return _of_view(op, transform, math)


def _is_strided(type: BaseMemRefType) -> bool:
    return isinstance(type, MemRefType) and type.is_strided


def _of_view(op: Operation, transform: Transform, math: IndexMath) -> _Descriptor:
    parts, type = math.metadata(op.operands[0]), ranked_type(op.operands[0])
    source = Layout(numbers(parts.sizes), numbers(parts.strides), number(parts.base_offset))
    source = _as_typed(source, type)
    (layout,) = through_view(op, transform, [source])
    if isinstance(transform, Collapse) and not type.has_identity_layout:
        layout = layout._replace(strides=_collapsed(transform.groups, source, layout, math))
    return _Descriptor(parts.base_buffer, _as_typed(layout, ranked_type(op.results[0])), parts)


def _collapsed(
    groups: Groups, source: Layout, result: Layout, math: IndexMath
) -> tuple[Number, ...]:
    """A `?` size may turn out to be 1, and then the stride of the next dim out is the one."""
    strides = list(result.strides)
    for position, group in enumerate(groups):
        moving = [dim for dim in group if source.sizes[dim] != 1]
        if moving and not isinstance(source.sizes[moving[-1]], int):
            stride = source.strides[moving[-1]]
            for dim in moving:
                stride = math.if_unit(source.sizes[dim], stride, source.strides[dim])
            strides[position] = stride
    return tuple(strides)


def _as_typed(layout: Layout, type: MemRefType) -> Layout:
    (offset,) = refined([layout.offset], [type.offset])
    return Layout(refined(layout.sizes, type.shape), refined(layout.strides, type.strides), offset)


def _ask_the_source(op: Operation, rewriter: Rewriter) -> None:
    """These views keep the base pointer."""
    for _ in range(_LONGEST_FOLLOWED):
        view = op.operands[0].op
        if not isinstance(view, ViewLike) or len(view.results) > 1:
            return
        if not isinstance(view.transform(), (*DERIVING, Reinterpret, Align, Reshape)):
            return
        rewriter.set_operand(op, 0, view.operands[0])
