"""What a fix must know of the file around it: its aliases, and the errors that it announces."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

from memrefkit.ir.source import Source, Span
from memrefkit.syntax.chunks import Chunk, split_for_checking
from memrefkit.syntax.tokens import ALIAS, COMMENT, GAP, STRING, tokens_at


class Alias(NamedTuple):
    #: The offsets of its value.
    start: int
    end: int
    uses: int


class Surroundings:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._aliases: dict[Chunk, dict[str, Alias]] = {}

    def alias(self, use: Span) -> Alias | None:
        """The alias whose name the span holds, if it has just one definition."""
        chunks = self._chunks
        chunk = chunks[max(bisect_right(chunks, use.start, key=lambda one: one.start) - 1, 0)]
        if chunk not in self._aliases:
            self._aliases[chunk] = _aliases_in(self._source.text, chunk)
        return self._aliases[chunk].get(use.text)

    @cached_property
    def _chunks(self) -> list[Chunk]:
        return split_for_checking(self._source.text)


@lru_cache(maxsize=1)
def surroundings_of(source: Source) -> Surroundings:
    """All chunks of a source share one, or each would search the whole text again."""
    return Surroundings(source)


def _aliases_in(text: str, chunk: Chunk) -> dict[str, Alias]:
    values: dict[str, list[int]] = {}
    uses: dict[str, int] = {}
    mention = re.compile(rf"{COMMENT}|{STRING}|({ALIAS})({GAP}={GAP})?")
    for match in mention.finditer(text, chunk.start, chunk.end):
        if match[2]:
            values.setdefault(match[1], []).append(match.end())
        elif match[1]:
            uses[match[1]] = uses.get(match[1], 0) + 1
    found = {}
    for name, (start, *others) in values.items():
        token, _ = next(tokens_at(text, start, chunk.end, chunk.end), ("", 0))
        if token and not others:
            found[name] = Alias(start, start + len(token), uses.get(name, 0))
    return found
