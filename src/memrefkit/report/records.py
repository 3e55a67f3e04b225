"""Diagnostics as one JSON array. Lines and columns count from 1, and an end is exclusive."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import TextIO

from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix, Note
from memrefkit.ir.source import Span

JsonObject = dict[str, object]

_MOST_REPEATED_EDITS = 4096


class ListedFixes:
    """The errors along a chain of views share a fix. To list its edits under each would take the
    square of the chain's length, so there is a limit to how many are repeated.
    """

    def __init__(self) -> None:
        self._by_edits: dict[int, tuple[Sequence[Edit], Span, int]] = {}

    def listed_elsewhere(self, fix: Fix, span: Span) -> Span | None:
        """The earlier finding that has these edits, if they are not to be listed again."""
        edits, first, times = self._by_edits.get(id(fix.edits), (fix.edits, span, 0))
        self._by_edits[id(edits)] = edits, first, times + 1
        return first if times * len(edits) > _MOST_REPEATED_EDITS else None


def write_json(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    opening, listed = "[", ListedFixes()
    for diagnostic in diagnostics:
        stream.write(f"{opening}\n  {json.dumps(_record(diagnostic, listed))}")
        opening = ","
    stream.write("[]\n" if opening == "[" else "\n]\n")


def _record(diagnostic: Diagnostic, listed: ListedFixes) -> JsonObject:
    span, fix = diagnostic.span, diagnostic.fix
    return {
        "path": span and span.source.path,
        **_place(span),
        "severity": diagnostic.severity,
        "rule": diagnostic.rule,
        "message": diagnostic.message,
        "loc": diagnostic.loc,
        "pass": diagnostic.after_pass,
        "later_dumps": diagnostic.later_dumps,
        "label": diagnostic.label and _note(diagnostic.label),
        "notes": list(map(_note, diagnostic.notes)),
        "explanation": diagnostic.explanation,
        "help": diagnostic.help,
        "fix": _fix(fix, span, listed) if fix and span else None,
    }


def _place(span: Span | None) -> JsonObject:
    numbers = (*span.location[1:], *span.source.locate(span.end)[1:]) if span else [None] * 4
    return dict(zip(("line", "column", "end_line", "end_column"), numbers, strict=True))


def _note(note: Note) -> JsonObject:
    return {**_place(note.span), "message": note.message}


def _fix(fix: Fix, span: Span, listed: ListedFixes) -> JsonObject:
    if first := listed.listed_elsewhere(fix, span):
        return {"title": fix.title, "edits": [], "same_as": _place(first)}
    source = span.source
    edits = [{**_place(Span(source, start, end)), "text": text} for start, end, text in fix.edits]
    return {"title": fix.title, "edits": edits}
