"""Diagnostics as one JSON array. Lines and columns count from 1, and an end is exclusive."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TextIO

from memrefkit.ir.diagnostics import Diagnostic, Fix, Note
from memrefkit.ir.source import Source, Span

Record = dict[str, object]


def write_json(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    opening = "["
    for diagnostic in diagnostics:
        stream.write(f"{opening}\n  {json.dumps(_record(diagnostic))}")
        opening = ","
    stream.write("[]\n" if opening == "[" else "\n]\n")


def _record(diagnostic: Diagnostic) -> Record:
    span, fix = diagnostic.span, diagnostic.fix
    return {
        "path": span and span.source.path,
        **_place(span),
        "severity": diagnostic.severity,
        "rule": diagnostic.rule,
        "message": diagnostic.message,
        "pass": diagnostic.after_pass,
        "label": diagnostic.label and _note(diagnostic.label),
        "notes": list(map(_note, diagnostic.notes)),
        "explanation": diagnostic.explanation,
        "help": diagnostic.help,
        "fix": _fix(fix, span.source) if fix and span else None,
    }


def _place(span: Span | None) -> Record:
    numbers = (*span.location[1:], *span.source.locate(span.end)[1:]) if span else [None] * 4
    return dict(zip(("line", "column", "end_line", "end_column"), numbers, strict=True))


def _note(note: Note) -> Record:
    return {**_place(note.span), "message": note.message}


def _fix(fix: Fix, source: Source) -> Record:
    edits = [{**_place(Span(source, start, end)), "text": text} for start, end, text in fix.edits]
    return {"title": fix.title, "edits": edits}
