"""Before release 18 a parallel loop had an `scf.reduce` for each value, and then a yield."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memrefkit.fixes.statement_text import StatementText, Upgrade
from memrefkit.ir.core import Operation, Region
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.edits import indent_before, line_end_at, removal
from memrefkit.syntax.tokens import COMMENT, GAP, STRING, VALUE, tokens_at

_HEADER = rf"scf\.reduce{GAP}\({GAP}({VALUE}){GAP}\){GAP}:{GAP}"
_LANDMARK = rf"{COMMENT}|{STRING}|(?<![\w$.%@])(?:{_HEADER}|scf\.yield\b)|\{{"


class _OldReduce(NamedTuple):
    whole: Span
    value: str
    type: str
    region: str


def merged_reductions(loop: StatementText) -> Iterator[Upgrade]:
    source, body = loop.source, loop.op.regions[0]
    last = body.blocks[0].last if len(body.blocks) == 1 else None
    if last is None or last.name != "scf.reduce":
        return
    reduces, end = _find_old_ops(source, body, last)
    first = reduces[0].whole if reduces else end
    if first is None:
        return
    head = "scf.reduce"
    if reduces:
        values = ", ".join(one.value for one in reduces)
        head += f"({values} : {', '.join(one.type for one in reduces)})"
    statement = head + ",".join(f" {one.region}" for one in reduces)
    if end is None:
        closing = body.end - 1
        indent, outer = indent_before(source, first.start), indent_before(source, closing)
        if indent is not None and outer is not None:
            closing -= len(outer)
            statement = indent + statement + line_end_at(source.text, closing)
        end = Span(source, closing, closing)
    edits = [*(removal(one.whole) for one in reduces), Edit(end.start, end.end, statement)]
    problem = "in release 22 the body of 'scf.parallel' ends with one 'scf.reduce' for all values"
    yield Upgrade(first, problem, f"end it with {head}", edits)


def _find_old_ops(
    source: Source, body: Region, merged: Operation
) -> tuple[list[_OldReduce], Span | None]:
    """The reduces and the yield. The reader has merged them, so they are sought in the text."""
    text, at = source.text, body.start + 1
    reducers = {region.start for region in merged.regions}
    region_ends = {region.start: region.end for op in body.blocks[0] for region in op.regions}
    reduces, end = [], None
    while match := re.compile(_LANDMARK).search(text, at, body.end):
        at = region_ends.get(match.start()) or match.end()
        if match[0] == "scf.yield":
            end = Span(source, *match.span())
        elif match[1]:
            tokens = tokens_at(text, at, body.end, body.end)
            (type, _), (_, brace) = next(tokens, ("", 0)), next(tokens, ("", 0))
            if brace in reducers:
                whole = Span(source, match.start(), region_ends[brace])
                reduces.append(_OldReduce(whole, match[1], type, text[brace : whole.end]))
    return reduces, end
