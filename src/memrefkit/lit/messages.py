"""Errors and their notes, each at the place that MLIR gives it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Span, may_have_locations

#: A path and a line; None for an unknown location.
Place = tuple[str, int] | None


class Message(NamedTuple):
    severity: str
    text: str
    #: Where it is in the text.
    span: Span | None
    place: Place


def messages_of(diagnostics: Sequence[Diagnostic], module: Operation | None) -> Iterator[Message]:
    """What is said of an op of the `module` goes to its `loc(...)`. Syntax errors have none."""
    ops = sorted(module.walk(), key=_offset) if module and diagnostics else []
    for one in diagnostics:
        notes = [("note", note.message, note.span or one.span) for note in one.notes]
        notes += [(one.severity, text, one.span) for text in one.follow_ups]
        for severity, text, span in (one.severity, one.message, one.span), *notes:
            yield Message(severity, text, span, _place_of(span, ops) if span else None)


def _offset(op: Operation) -> int:
    return op.offset if op.origin else -1


def _place_of(span: Span, ops: list[Operation]) -> Place:
    if span.source.derived(may_have_locations) and ops:
        from memrefkit.syntax import places

        # An implicit terminator has the offset of the op around it, which comes first.
        offset = _offset(ops[bisect_right(ops, span.start, key=_offset) - 1])
        statement = places.of(ops[bisect_left(ops, offset, key=_offset)])
        if statement and statement.name == span:
            place = statement.op.loc.place
            return place[:2] if place else None
    return span.location[:2]
