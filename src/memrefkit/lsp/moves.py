"""Carrying findings from one version of a text to the next."""

from __future__ import annotations

import re
from copy import copy

from memrefkit.ir.diagnostics import Diagnostic, Edit, Note
from memrefkit.ir.source import Source, Span
from memrefkit.report.wording import details
from memrefkit.syntax.chunks import Chunk
from memrefkit.syntax.outline import FunctionText

_names_a_line = re.compile(r"\blines? \d|:\d+:\d").search
_NO_EDIT = Edit(0, 0, "")


def shifted(function: FunctionText, distance: int) -> FunctionText:
    return FunctionText(*[edge + distance for edge in function]) if distance else function


class _Overwritten(Exception):
    pass


class Move:
    """Carries places from a chunk to its next version. `edit` counts from the chunk's start."""

    def __init__(
        self, old: Source, old_chunk: Chunk, new: Source, chunk: Chunk, edit: Edit = _NO_EDIT
    ) -> None:
        self._old, self._new = old, new
        self._start, self._end = old_chunk.start + edit.start, old_chunk.start + edit.end
        self._is_edited = edit.start != edit.end or bool(edit.text)
        self._ahead = chunk.start - old_chunk.start
        self._behind = self._ahead + len(edit.text) - (edit.end - edit.start)

    def _distance(self, start: int, end: int) -> int | None:
        if end < self._start or not self._is_edited:
            return self._ahead
        return self._behind if start > self._end else None

    def function(self, function: FunctionText) -> FunctionText | None:
        distance = self._distance(function.start, function.end)
        return None if distance is None else shifted(function, distance)

    def findings(self, findings: list[Diagnostic]) -> list[Diagnostic] | None:
        """None if one of them points into the edit, or has words that the edit makes untrue."""
        try:
            return [self._finding(one) for one in findings]
        except _Overwritten:
            return None

    def _finding(self, old: Diagnostic) -> Diagnostic:
        words = [old.message, *details(old), *(note.message for note in old.notes)]
        if any(map(_names_a_line, words)) and not self._keeps_lines(old):
            raise _Overwritten
        new = copy(old)
        new.span = self._span(old.span)
        new.label = old.label and self._note(old.label)
        new.notes = list(map(self._note, old.notes))
        return new

    def _keeps_lines(self, finding: Diagnostic) -> bool:
        old = finding.span
        new = self._span(old)
        is_as_long = len(self._old.line_starts) == len(self._new.line_starts)
        return is_as_long and (old and old.location.line) == (new and new.location.line)

    def _note(self, note: Note) -> Note:
        return Note(note.message, self._span(note.span))

    def _span(self, span: Span | None) -> Span | None:
        if span is None:
            return None
        if (distance := self._distance(span.start, span.end)) is None:
            raise _Overwritten
        return Span(self._new, span.start + distance, span.end + distance)
