"""Lists with too many entries, or too few."""

from __future__ import annotations

from memrefkit.dialects import memref
from memrefkit.dialects.memref.causes import CountMismatch
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.report.reasons.spans import list_span, values_span
from memrefkit.report.wording import counted

_LISTS = ("offsets", "sizes", "strides")


def explain_count(diagnostic: Diagnostic, op: Operation, cause: CountMismatch) -> None:
    what, expected, actual = cause
    if what == "dynamic sizes":
        span = values_span(op, "paren") or values_span(op, "square")
        rule = f"there is one size operand for each ? in the shape of {op.results[0].type}"
    elif what == "symbols":
        span = values_span(op, "square")
        rule = "each ? or symbol in the layout takes an operand, in [...] after the sizes"
    elif what == "indices":
        span = values_span(op, "square") if isinstance(op, memref.AccessOp) else None
        rule = f"there is one index for each dim, and the memref has rank {expected}"
    elif isinstance(op, memref.SubViewOp):
        span = list_span(op, f"static_{what}")
        rule = "each list has an entry for each dim of the source, even for one that is dropped"
    else:
        span = list_span(op, f"static_{what}")
        rule = "there is one offset, and a size and a stride for each dim of the result"
    message = f"{counted(actual, 'entry', 'entries')}, should be {expected}"
    diagnostic.label = Note(message, span)
    diagnostic.explanation.append(rule)


def explain_lists(diagnostic: Diagnostic, op: memref.SlicingOp) -> None:
    """Lists of unequal lengths, and negative entries."""
    is_subview = isinstance(op, memref.SubViewOp)
    type = op.source_type if is_subview else op.result_type
    assert isinstance(type, MemRefType)
    lengths = (type.rank if is_subview else 1, type.rank, type.rank)
    for what, expected, entries in zip(_LISTS, lengths, op.literals, strict=True):
        if len(entries) != expected:
            explain_count(diagnostic, op, CountMismatch(what, expected, len(entries)))
            return
    for what, entries in zip(_LISTS[:2], op.literals, strict=False):
        for dim, entry in enumerate(entries):
            if isinstance(entry, int) and entry < 0:
                diagnostic.label = Note("negative", list_span(op, f"static_{what}", dim))
                diagnostic.explanation.append(
                    "nothing counts from the end; to run backwards, start at the last index and "
                    "make the third list negative"
                )
                return
