"""An open text, and places in what is checked of it."""

from __future__ import annotations

import asyncio
from bisect import bisect_left
from collections.abc import Iterable

from lsprotocol import types

from memrefkit.ir.diagnostics import Diagnostic, Edit, ParseError
from memrefkit.ir.source import Source, Span
from memrefkit.lsp.incremental import Snapshot
from memrefkit.lsp.positions import Positions
from memrefkit.syntax.chunks import may_be_log
from memrefkit.syntax.logs import as_log


class Document:
    """Its offsets are those of `source`, which for a log lacks the timestamps and colours."""

    def __init__(self, uri: str, version: int, positions: Positions) -> None:
        self.uri = uri
        self.snapshot = Snapshot(Source(""), frozenset())
        self.pending: asyncio.TimerHandle | None = None
        #: How long the last check of an edit took.
        self.seconds = 0.0
        self._set_text(version, positions)

    def change(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        positions = self._positions
        for change in changes:
            positions = positions.after(change)
        self._set_text(version, positions)

    def _set_text(self, version: int, positions: Positions) -> None:
        self.version, self._positions, self.source = version, positions, positions.source
        #: Why it is a log that cannot be read.
        self.refusal: Diagnostic | None = None
        try:
            if may_be_log(self.source.text):
                self.source = as_log(self.source) or self.source
        except ParseError as error:
            self.refusal = error.diagnostic
            self.source = self.refusal.span.source if self.refusal.span else self.source

    @property
    def can_be_fixed(self) -> bool:
        """As with `--fix`, edits to a text that has lost its timestamps would not fit."""
        return self.source is self._positions.source and self.refusal is None

    def offset(self, position: types.Position) -> int:
        return _carried(self._positions.offset(position), self._positions.source, self.source)

    def range(self, stretch: Span | Edit) -> types.Range:
        written = self._positions.source
        ends = (_carried(edge, self.source, written) for edge in (stretch.start, stretch.end))
        return types.Range(*map(self._positions.position, ends))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(edit), edit.text) for edit in edits]


def _carried(offset: int, old: Source, new: Source) -> int:
    """The offset in `new` that has the same line and column, or else the next."""
    if old is new:
        return offset
    _, line, column = old.locate(min(offset, len(old.text)))
    offsets = range(new.line_starts[line - 1], new.line_starts[line] - 1)
    return offsets.start + bisect_left(offsets, column, key=lambda at: new.locate(at).column)
