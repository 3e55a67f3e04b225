"""Lists with too many entries, or too few."""

from __future__ import annotations

from memrefkit.dialects import memref
from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.dialects.shaped.slices import SliceLists
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.values import RankedType
from memrefkit.phrasing import counted
from memrefkit.report.reasons.spans import list_span, values_span

_LISTS = ("offsets", "sizes", "strides")


def explain_count(diagnostic: Diagnostic, op: Operation, cause: CountMismatch) -> None:
    what, expected, actual = cause
    is_tensor = any(isinstance(one.type, BaseTensorType) for one in op.operands)
    kind = "tensor" if is_tensor else "memref"
    if what == "dynamic sizes":
        span = values_span(op, "paren") or values_span(op, "square")
        rule = f"there is one size operand for each ? in the shape of {op.results[0].type}"
    elif what == "symbols":
        span = values_span(op, "square")
        rule = "each ? or symbol in the layout takes an operand, in [...] after the sizes"
    elif what == "indices":
        has_list = isinstance(op, memref.AccessOp) or op.dialect in ("tensor", "vector")
        span = values_span(op, "square") if has_list else None
        rule = f"there is one index for each dim, and the {kind} has rank {expected}"
    elif what == "block arguments":
        span, rule = None, "the region gets an index for each dim of the result"
    elif not isinstance(op, memref.ReinterpretCastOp):
        span = list_span(op, f"static_{what}")
        whole = "destination" if getattr(op, "leading_operands", 1) == 2 else "source"
        rule = f"each list has an entry for each dim of the {whole}, even for one that is dropped"
    else:
        span = list_span(op, f"static_{what}")
        rule = "there is one offset, and a size and a stride for each dim of the result"
    message = f"{counted(actual, 'entry', 'entries')}, should be {expected}"
    diagnostic.label = Note(message, span)
    diagnostic.explanation.append(rule)


def explain_lists(diagnostic: Diagnostic, op: SliceLists) -> None:
    """Lists of unequal lengths, and negative entries."""
    is_subview = not isinstance(op, memref.ReinterpretCastOp)
    type = (op.operands[op.leading_operands - 1] if is_subview else op.results[0]).type
    assert isinstance(type, RankedType)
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
