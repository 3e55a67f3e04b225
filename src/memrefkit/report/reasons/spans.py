"""Where an op's types and lists are written. Each answer is None for what is not in the text."""

from __future__ import annotations

import re

from memrefkit.fixes.type_fields import type_fields
from memrefkit.ir.builtin.memref_type import Conflict
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.origin import WrittenType
from memrefkit.ir.source import Span

_entries = re.compile(r"//[^\n]*|([^\s,\[\]]+)").finditer


def written_operand(op: Operation, operand: Value) -> WrittenType | None:
    alike = _written_as(op, operand.type)
    rivals = [value for value in op.operands if value.type == operand.type]
    return alike[min(rivals.index(operand), len(alike) - 1)] if alike else None


def written_result(op: Operation, position: int = 0) -> WrittenType | None:
    type = op.results[position].type
    alike = _written_as(op, type)
    later = sum(value.type == type for value in op.results[position:])
    return alike[-min(later, len(alike))] if alike else None


def _written_as(op: Operation, type: Type) -> list[WrittenType]:
    return [one for one in op.origin.written_types(op) if one.type == type] if op.origin else []


def field_span(written: WrittenType | None, conflict: Conflict) -> Span | None:
    """The field; or if that is left out, the layout or the type in which it is missing."""
    if written is None or (fields := type_fields(written)) is None:
        return written.span if written else None
    found = None
    if conflict.field in ("size", "stride"):
        spans = fields.sizes if conflict.field == "size" else fields.strides
        if conflict.dim is not None and conflict.dim < len(spans):
            found = spans[conflict.dim]
    elif conflict.field == "rank" and fields.sizes:
        found = fields.sizes[0]._replace(end=fields.sizes[-1].end)
    elif conflict.field in ("offset", "element type", "memory space"):
        found = getattr(fields, conflict.field.replace(" ", "_"))
    if found is None and conflict.field in ("stride", "offset", "layout"):
        found = fields.layout
    return found or written.span


def list_span(op: Operation, position: int, brackets: str = "[]") -> Span | None:
    """One of the outermost bracketed lists in the op's custom form."""
    if op.origin is None or op.origin.written_name.startswith('"'):
        return None
    lists: list[Span] = []
    depth = 0
    for token, span in zip(op.origin.tokens, op.origin.token_spans(op), strict=True):
        if depth:
            lists[-1] = lists[-1]._replace(end=span.end)
        elif token[0] == brackets[0]:
            lists.append(span)
        depth += (token == brackets[0]) - (token == brackets[1])
    return lists[position] if position < len(lists) else None


def entry_span(op: Operation, position: int, index: int) -> Span | None:
    """One entry of such a list."""
    if (whole := list_span(op, position)) is None:
        return None
    entries = [match for match in _entries(whole.source.text, whole.start, whole.end) if match[1]]
    return Span(whole.source, *entries[index].span()) if index < len(entries) else whole
