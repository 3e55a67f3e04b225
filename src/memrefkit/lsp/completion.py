"""The types that may follow `to` or `into`."""

from __future__ import annotations

import re
from itertools import islice

from memrefkit.dialects.memref import CastOp, CopyOp, ViewLikeOp
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Edit, VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.source import Source
from memrefkit.lsp.incremental import checked_at
from memrefkit.report.inference import PLACEHOLDER, result_types, safe_casts
from memrefkit.report.places import defined_value
from memrefkit.syntax.edits import apply_edits
from memrefkit.syntax.places import op_at

_MOST_TYPES = 32
_LOOK_BEHIND = 1000
#: The word, the space after it, and as much of a type as has been typed.
_before_cursor = re.compile(
    r"(?<![\w%.])(?:to|into)\b(\s*)(\w*|memref<(?:(?!\bto\b|\binto\b).)*)\Z"
)
#: The rest of that type: up to a comment, a location, a brace or the end of the line.
_after_cursor = re.compile(r"[^\r\n]*?(?=[ \t]*(?://|\bloc\(|[}\r\n]|\Z))")


def completions(source: Source, offset: int) -> list[Edit]:
    """Each edit puts one valid type in the place of what is written there."""
    text = source.text
    before = _before_cursor.search(text, max(offset - _LOOK_BEHIND, 0), offset)
    after = _after_cursor.match(text, offset)
    if before is None or after is None or (not before[1] and after[0]):
        return []
    start, end, space = before.start(2), after.end(), "" if before[1] else " "
    completed = Source(apply_edits(text, [Edit(start, end, space + PLACEHOLDER)]), source.path)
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
    if isinstance(op, CastOp):
        return [*safe_casts(op.source_type)]
    try:
        return [*islice(result_types(op), _MOST_TYPES)] if isinstance(op, ViewLikeOp) else []
    except VerifyError:
        return []
