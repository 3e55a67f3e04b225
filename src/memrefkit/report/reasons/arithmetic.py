"""How a view's sizes, strides and offset follow from its source, in the author's own numbers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from memrefkit.dialects.memref import Slices
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.quantities import Formula, Quantity
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.interfaces.values import RankedType, ViewLike
from memrefkit.layout.dynamic import Size
from memrefkit.layout.strided import Layout
from memrefkit.report.wording import listed, name_of


def shown(entry: Quantity | Size | str) -> str:
    if isinstance(entry, Value):
        return name_of(entry)
    return "?" if isinstance(entry, Formula) else str(entry)


def shown_list(entries: Iterable[Quantity | Size]) -> str:
    return listed(map(shown, entries))


def times(*factors: Quantity | Size | str) -> str:
    """`2*(-4)`"""
    texts = map(shown, factors)
    return "*".join(f"({text})" if text[0] == "-" and len(factors) > 1 else text for text in texts)


def shaped(type: Type) -> RankedType:
    """For a view whose kind needs ranks."""
    return cast("RankedType", type)


def ranked(type: Type) -> MemRefType:
    """The same for one that is known to be of a memref."""
    return cast("MemRefType", type)


def literals(op: ViewLike, window: Slice) -> Slices:
    return Slices(*map(tuple, op.static_lists(window, shaped(op.source_type))))


def full_layout(op: ViewLike, window: Slice) -> Layout | None:
    """The slice's layout with every dim kept."""
    if not isinstance(op.source_type, MemRefType):
        return None
    source, lists = op.source_type.strided, literals(op, window)
    if source is None or any(len(entries) != source.rank for entries in lists):
        return None
    return rules.subview_layout(source, *lists)


def offset_sum(source: MemRefType, window: Slice, full: Layout) -> str:
    """`0*64 + 2*4 + 0*1 = 8`"""
    terms = [times(*pair) for pair in zip(window.offsets, source.strides, strict=True)]
    start = [] if source.offset == 0 and terms else [f"{source.offset} (the source's)"]
    return f"{' + '.join(start + terms)} = {full.offset}"


def stride_products(source: MemRefType, window: Slice, full: Layout) -> str:
    strides, steps = listed(source.strides), shown_list(window.steps)
    return f"the source's {strides} times the steps {steps} = {listed(full.strides)}"


def meaning_of_plain(type: MemRefType) -> str:
    if type.rank > 1 and not type.with_shape(type.shape[1:]).has_static_shape:
        return "a type with no layout means row-major order with no gaps, at offset 0"
    return f"a type with no layout means strides {listed(type.strides)} and offset 0"
