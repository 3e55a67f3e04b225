"""`--expand-strided-metadata`"""

from __future__ import annotations

from typing import NamedTuple, cast

from memrefkit.dialects.memref import DimOp, ExtractStridedMetadataOp, ReinterpretCastOp
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.transforms import (
    Align,
    Cast,
    Collapse,
    Reinterpret,
    Reshape,
    Retype,
    Transform,
)
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Groups, Layout, Number
from memrefkit.rewriting.indices import IndexMath, refined
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.rewriter import Rewriter
from memrefkit.rewriting.views import (
    asked_dim,
    keep_attributes,
    through_view,
    transform_of,
)


def expand_strided_metadata(module: Operation) -> None:
    """Turn views into a base buffer, offset and stride arithmetic, and reinterpret_cast."""
    expander = _Expander()
    for op in in_definition_order(module):
        expander.visit(op)
    expander.rewriter.erase_orphans()


class _Descriptor(NamedTuple):
    base: Value
    layout: Layout


class _Expander:
    def __init__(self) -> None:
        self.rewriter = Rewriter()
        self._math = IndexMath(self.rewriter)
        self._known: dict[Value, _Descriptor] = {}

    def visit(self, op: Operation) -> None:
        self.rewriter.before(op)
        known = self._known.get(op.operands[0]) if op.operands else None
        transform = transform_of(op)
        if isinstance(transform, Cast):
            if known:
                self._remember(op.results[0], known)
        elif isinstance(transform, Reinterpret) and isinstance(op, ReinterpretCastOp):
            self._rebase(op, transform, known)
        elif transform and _is_expanded(transform):
            self._expand(op, transform)
        elif known and isinstance(op, DimOp) and (dim := asked_dim(op)) is not None:
            self.rewriter.replace(op, self._math.value(known.layout.sizes[dim]))
        elif known and isinstance(op, ExtractStridedMetadataOp):
            sizes, strides, offset = known.layout
            numbers = map(self._math.value, [offset, *sizes, *strides])
            self.rewriter.replace(op, [known.base, *numbers])

    def _remember(self, view: Value, descriptor: _Descriptor) -> None:
        self._known[view] = descriptor._replace(layout=_as_typed(descriptor.layout, view))

    def _descriptor(self, buffer: Value) -> _Descriptor:
        if buffer in self._known:
            return self._known[buffer]
        if isinstance(buffer.op, ExtractStridedMetadataOp):
            return _Descriptor(buffer, Layout((), ()))
        parts = self._math.metadata(buffer)
        sizes, strides = self._math.numbers(parts.sizes), self._math.numbers(parts.strides)
        layout = Layout(sizes, strides, self._math.number(parts.base_offset))
        return _Descriptor(parts.base_buffer, _as_typed(layout, buffer))

    def _expand(self, op: Operation, transform: Transform) -> None:
        math, result, source_type = self._math, op.results[0], ranked_type(op.operands[0])
        base, source = self._descriptor(op.operands[0])
        (layout,) = through_view(op, transform, [source], math)
        if isinstance(transform, Collapse) and not source_type.has_identity_layout:
            strides = self._collapsed_strides(transform.groups, source_type, source, layout)
            layout = layout._replace(strides=strides)
        layout = _as_typed(layout, result)
        offset, *sizes = math.entries([layout.offset, *layout.sizes], signed=False)
        steps, type = math.entries(layout.strides), ranked_type(result)
        if type.offset is not DYNAMIC and offset != type.offset:
            # No literal may be negative, so the type can state such an offset only after a cast.
            type = type.with_layout(Layout(type.shape, type.strides, DYNAMIC))
        new = ReinterpretCastOp.build(base, offset, sizes, steps, result_type=type)
        keep_attributes(op, self.rewriter.insert(new))
        view = self.rewriter.cast(new.result, ranked_type(result))
        self._remember(view, _Descriptor(base, layout))
        self.rewriter.replace(op, view)

    def _collapsed_strides(
        self, groups: Groups, type: MemRefType, source: Layout, result: Layout
    ) -> tuple[Number, ...]:
        """A `?` size may turn out to be 1, and then the stride of the next dim out is the one."""
        strides, shape = list(result.strides), type.shape
        for position, group in enumerate(groups):
            moving = [dim for dim in group if shape[dim] != 1]
            if moving and shape[moving[-1]] is DYNAMIC:
                stride = source.strides[moving[-1]]
                for dim in moving:
                    stride = self._math.if_unit(source.sizes[dim], stride, source.strides[dim])
                strides[position] = stride
        return tuple(strides)

    def _rebase(self, op: Operation, transform: Reinterpret, known: _Descriptor | None) -> None:
        base, source = self._descriptor(op.operands[0])
        (layout,) = through_view(op, transform, [source], self._math)
        self._remember(op.results[0], _Descriptor(base, layout))
        if known:
            self.rewriter.set_operand(op, 0, base)


def _is_expanded(transform: Transform) -> bool:
    """Not if it changes no layout, moves the base pointer, or may read its sizes from memory."""
    return type(transform) is not Transform and not isinstance(transform, Align | Retype | Reshape)


def _as_typed(layout: Layout, buffer: Value) -> Layout:
    type = cast("MemRefType", buffer.type)
    (offset,) = refined([layout.offset], [type.offset])
    return Layout(refined(layout.sizes, type.shape), refined(layout.strides, type.strides), offset)
