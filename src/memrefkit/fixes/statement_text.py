"""The text of one op, for edits that are not about its types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.edits import indent_before, line_end_at
from memrefkit.syntax.kinds import BRACES
from memrefkit.syntax.tokens import CLOSERS, tokens_at


class Upgrade(NamedTuple):
    """A spelling to warn of, and its fix."""

    span: Span
    problem: str
    advice: str
    #: Empty where only a person can tell what to write.
    edits: Sequence[Edit]


class Entry(NamedTuple):
    """`name = value` in a dictionary."""

    name: Span
    value: Span


class StatementText:
    def __init__(self, op: Operation) -> None:
        assert op.origin is not None
        self.op, self.origin = op, op.origin
        self.source = op.origin.source
        self.name = op.origin.name_span(op)
        self.is_generic = op.origin.written_name[0] == '"'

    @cached_property
    def whole(self) -> list[Span]:
        return self.origin.token_spans(self.op)

    @cached_property
    def parts(self) -> list[Span]:
        """What follows the name, less the regions. Each pair of brackets is one part."""
        pairs = zip(self.origin.tokens, self.whole, strict=True)
        regions = {region.start for region in self.op.regions}
        tokens = [
            (token, span.start, span.end)
            for token, span in pairs
            if span.start >= self.name.end and not (token == BRACES and span.start in regions)
        ]
        return list(_folded(self.source, tokens))

    def index(self, word: str) -> int | None:
        texts = (self.source.text[start : min(end, start + 99)] for _, start, end in self.parts)
        return next((number for number, text in enumerate(texts) if text == word), None)

    @cached_property
    def dictionaries(self) -> list[Span]:
        """The attributes, and the properties of the generic form."""
        return [part for part in self.parts if self.source.text[part.start] == "{"]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        found = {}
        for dictionary in self.dictionaries:
            item: list[Span] = []
            for part in [*inside(dictionary), None]:
                if part is not None and part.text != ",":
                    item.append(part)
                    continue
                if len(item) > 2:
                    value = Span(self.source, item[2].start, item[-1].end)
                    found[item[0].text.strip('"')] = Entry(item[0], value)
                item = []
        return found

    def insertion_before(self, statements: list[str]) -> Edit:
        """Each gets a line of its own if this op has one."""
        text, start = self.source.text, self.whole[0].start
        indent = indent_before(self.source, start)
        separator = " " if indent is None else line_end_at(text, start) + indent
        return Edit(start, start, "".join(statement + separator for statement in statements))


def inside(brackets: Span) -> list[Span]:
    """The parts between two brackets."""
    source, start, end = brackets
    tokens = tokens_at(source.text, start + 1, end - 1, end - 1)
    return list(_folded(source, [(token, at, at + len(token)) for token, at in tokens]))


def addition_to(brackets: Span, item: str) -> Edit:
    """Put one more item at the end of a list or a dictionary."""
    parts = inside(brackets)
    end = parts[-1].end if parts else brackets.start + 1
    return Edit(end, end, f", {item}" if parts else item)


def _folded(source: Source, tokens: list[tuple[str, int, int]]) -> Iterator[Span]:
    depth = first = 0
    for token, start, end in tokens:
        first = first if depth else start
        if token != "<":
            depth += (token in CLOSERS) - (token in (")", "]", "}"))
        if not depth:
            yield Span(source, first, end)
