"""Where an op's types and lists are written. Each answer is None for what is not in the text."""

from __future__ import annotations

from memrefkit.ir.builtin.memref_type import Conflict
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.source import Span
from memrefkit.syntax import places
from memrefkit.syntax.places import Node


def written_operand(op: Operation, operand: Value) -> Node | None:
    statement = places.of(op)
    return statement.operand_type(op.operands.index(operand)) if statement else None


def written_result(op: Operation, position: int = 0) -> Node | None:
    statement = places.of(op)
    return statement.result_type(position) if statement else None


def field_span(written: Node | None, conflict: Conflict) -> Span | None:
    """The field; or if that is left out, the layout or the type in which it is missing."""
    if written is None:
        return None
    source, start, end = _field_in(written.twin, conflict)
    shift = written.span.start - written.twin.span.start
    return Span(source, start + shift, end + shift)


def _field_in(written: Node, conflict: Conflict) -> Span:
    if (parts := places.type_parts(written)) is None:
        return written.span
    if conflict.field == "rank" and parts.sizes:
        return parts.sizes[0].span._replace(end=parts.sizes[-1].span.end)
    by_dim = {"size": parts.sizes, "stride": parts.strides}.get(conflict.field, [])
    if conflict.dim is not None and conflict.dim < len(by_dim):
        return by_dim[conflict.dim].span
    found = {
        "element type": parts.element_type,
        "memory space": parts.memory_space,
        "encoding": parts.memory_space,
        "offset": parts.offset or parts.layout,
        "stride": parts.layout,
        "layout": parts.layout,
    }.get(conflict.field)
    return (found or written).span


def list_span(op: Operation, attribute: str, entry: int | None = None) -> Span | None:
    """The list that an attribute is written as in the custom form, or one entry of that."""
    statement = places.of(op)
    if statement is None or statement.is_generic or not (whole := statement.attribute(attribute)):
        return None
    entries = whole.children if whole.rule == "square_mixed_list" else []
    return (entries[entry] if entry is not None and entry < len(entries) else whole).span


def values_span(op: Operation, brackets: str) -> Span | None:
    """The first list of values that the op's custom form has in `paren` or `square` brackets."""
    statement = places.of(op)
    if statement is None or statement.is_generic:
        return None
    found = statement.tree.find(f"{brackets}_value_list")
    return found.span if found else None
