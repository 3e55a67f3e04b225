"""The types that may follow `to` or `into`."""

from __future__ import annotations

from itertools import islice, takewhile

from memrefkit.dialects.memref import CopyOp
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Edit, VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.source import Source, Span
from memrefkit.ir.unresolved import defined_value
from memrefkit.lsp.incremental import checked_at
from memrefkit.report.inference import BEFORE_RESULT, PLACEHOLDERS, result_types
from memrefkit.syntax.edits import apply_edits
from memrefkit.syntax.places import loose_node, op_at

_MOST_TYPES = 32
_LOOK_BEHIND = 1000


def completions(source: Source, offset: int) -> list[Edit]:
    """Each edit puts one valid type in the place of what is written there."""
    text, line = source.text, source.locate(offset).line
    line_start = source.line_starts[line - 1]
    first = max(source.line_starts[max(line - 2, 0)], offset - _LOOK_BEHIND)
    before = loose_node(Span(source, first, offset)).tokens
    word = next((one.span for one in reversed(before) if one.text in BEFORE_RESULT), None)
    if word is None:
        return []
    # As much of a type as has been typed; and the rest of it, up to a location or a brace.
    typed = [one for one in before if one.span.start > word.start]
    start = typed[0].span.start if typed else offset
    after = loose_node(Span(source, offset, line_start + len(source.line(line)))).tokens
    rest = list(takewhile(lambda one: one.text.partition("(")[0] not in ("}", "loc"), after))
    end, space = rest[-1].span.end if rest else offset, " " * (start == word.end)
    is_word = not typed or (len(typed) == 1 and text[start:offset].isidentifier())
    if (
        (space and rest)
        or start < line_start
        or not (is_word or text.startswith(("memref<", "tensor<"), start))
    ):
        return []
    source_types = [one.text for one in before if one.span.start < word.start][-1:]
    kind = "tensor" if any(one.startswith("tensor<") for one in source_types) else "memref"
    completed = Source(
        apply_edits(text, [Edit(start, end, space + PLACEHOLDERS[kind])]), source.path
    )
    op = op_at(checked_at(completed, start).module, start)
    return [Edit(start, end, f"{space}{type}") for type in _types_for(op)] if op else []


def _types_for(op: Operation) -> list[Type]:
    if not op.is_well_formed:
        return []
    if isinstance(op, CopyOp):
        target = defined_value(op.target)
        return (
            [target.type]
            if target.owner is not op and isinstance(target.type, BaseMemRefType)
            else []
        )
    if not isinstance(op, ViewLike):
        return []
    try:
        return [*islice(result_types(op, offers_casts=True), _MOST_TYPES)]
    except VerifyError:
        return []
