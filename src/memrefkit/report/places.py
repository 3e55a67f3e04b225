"""From a place in the text to the op and the values that are written there."""

from __future__ import annotations

from collections.abc import Iterator

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.unresolved import UnresolvedValue


def written_ops(module: Operation) -> Iterator[Operation]:
    """The ops that stand in the text, in order: not the terminators that were left out."""
    for op in module.walk():
        parent = op.parent_op
        if op.origin and not (parent and parent.origin is op.origin and parent.offset == op.offset):
            yield op


def op_at(module: Operation, offset: int) -> Operation | None:
    """The innermost op whose statement, regions included, holds the offset."""
    latest = None
    for op in written_ops(module):
        if op.offset > offset:
            break
        latest = op
    for op in [latest, *latest.ancestors()] if latest else []:
        if op.origin and offset <= op.origin.token_spans(op)[-1].end:
            return op
    return None


def defined_value(value: Value) -> Value:
    """The value that an operand names, even if the operand is written with another type."""
    return value.actual if isinstance(value, UnresolvedValue) and value.actual else value


def name_of(value: Value) -> str:
    return value.name or "the result"
