"""Offsets in a text, and the protocol's lines and columns.

pygls has its own conversion, but it ends a line at a form feed and at U+2028 too, which no editor
does. An edit would then land in the wrong place.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types

from memrefkit.ir.source import Source

#: The codec for each of the protocol's encodings, and the bytes in one of its columns.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, source: Source, encoding: str) -> None:
        self.source, self.encoding = source, encoding

    @cached_property
    def _starts(self) -> list[int]:
        text = self.source.text
        if "\r" in text:  # the protocol ends a line at a lone one too
            return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text) + 1]
        return [0, *self.source.line_starts[1:]]

    def _columns(self, text: str) -> int:
        codec, unit = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // unit

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, is at that end."""
        if position.line >= len(self._starts) - 1:
            return len(self.source.text)
        start, end = self._starts[position.line : position.line + 2]
        line = self.source.text[start : min(end, start + position.character)].rstrip("\r\n")
        lengths = range(1, len(line) + 1)
        return start + bisect_right(
            lengths, position.character, key=lambda n: self._columns(line[:n])
        )

    def position(self, offset: int) -> types.Position:
        offset = min(offset, len(self.source.text))
        line = bisect_right(self._starts, offset) - 1
        return types.Position(line, self._columns(self.source.text[self._starts[line] : offset]))

    def after(self, change: types.TextDocumentContentChangeEvent) -> Positions:
        text = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(map(self.offset, (change.range.start, change.range.end)))
            text = self.source.text[:start] + text + self.source.text[end:]
        return Positions(Source(text, self.source.path), self.encoding)
