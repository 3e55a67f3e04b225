"""How a view's sizes, strides and offset follow from its source, in the author's own numbers."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.dialects.memref import Mixed, SubViewOp
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.layout.dynamic import Size
from memrefkit.layout.strided import Layout
from memrefkit.report.places import name_of
from memrefkit.report.wording import listed


def shown(entry: Mixed | Size | str) -> str:
    return name_of(entry) if isinstance(entry, Value) else str(entry)


def shown_list(entries: Iterable[Mixed | Size]) -> str:
    return listed(map(shown, entries))


def times(*factors: Mixed | Size | str) -> str:
    """`2*(-4)`"""
    texts = map(shown, factors)
    return "*".join(f"({text})" if text[0] == "-" and len(factors) > 1 else text for text in texts)


def full_layout(op: SubViewOp) -> Layout | None:
    """The subview's layout with every dim kept."""
    source = op.source_type.strided
    if source is None or any(len(entries) != source.rank for entries in op.literals):
        return None
    return rules.subview_layout(source, *op.literals)


def offset_sum(op: SubViewOp, full: Layout) -> str:
    """`0*64 + 2*4 + 0*1 = 8`"""
    source = op.source_type
    terms = [times(*pair) for pair in zip(op.offsets, source.strides, strict=True)]
    start = [] if source.offset == 0 and terms else [f"{source.offset} (the source's)"]
    return f"{' + '.join(start + terms)} = {full.offset}"


def stride_products(op: SubViewOp, full: Layout) -> str:
    strides, steps = listed(op.source_type.strides), shown_list(op.strides)
    return f"the source's {strides} times the steps {steps} = {listed(full.strides)}"


def meaning_of_plain(type: MemRefType) -> str:
    if type.rank > 1 and not type.with_shape(type.shape[1:]).has_static_shape:
        return "a type with no layout means row-major order with no gaps, at offset 0"
    return f"a type with no layout means strides {listed(type.strides)} and offset 0"
